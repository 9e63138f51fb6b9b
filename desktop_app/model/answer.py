"""What a turn shows, derived from its blocks by this one piece of code for live and saved turns alike."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from msgspec import Struct

from desktop_app.model.blocks import (
    Block,
    count_at,
    is_thinking,
    is_tool_result,
    is_tool_use,
    object_at,
    objects_at,
    text_at,
)
from desktop_app.model.claims import Citation, Claim
from desktop_app.model.narration import GAP, fold_narration
from desktop_app.model.passages import Passage, cited_passage
from desktop_app.model.searches import Search, read_searches
from desktop_app.model.sources import Source, document_source, web_source
from desktop_app.model.table.columns import CellReply, read_request
from desktop_app.model.turn import Status, Turn, is_in_history
from desktop_app.text.markdown.piece import Piece
from desktop_app.text.plain import one_line, site_of


class Answer(Struct, frozen=True):
    """The text, claims, searches and thinking of one turn."""

    pieces: tuple[Piece, ...]
    """All the text, as it came."""
    body: tuple[Piece, ...]
    narration: tuple[str, ...]
    """The same text, parted into the answer proper and what Claude said about its searching."""
    claims: dict[int, Claim]
    """The cited blocks by `Claim.id`, in reading order. `CitedAnswer.claims` has their statements."""
    searches: tuple[Search, ...]
    thinking: str
    cited_blocks: dict[int, Claim]
    """What the service cited, by block. These are `claims` too, unless cells have been drawn from them."""
    cells: tuple[CellReply, ...] = ()
    """One for each column that was asked, if this answers a row of a table."""

    @property
    def markdown(self) -> str:
        return "".join(piece.markdown for piece in self.pieces)

    @property
    def citations(self) -> list[Citation]:
        return [citation for claim in self.claims.values() for citation in claim.citations]

    @property
    def block_citations(self) -> list[Citation]:
        """List the citations as the record has them: `claim_id` is the index of a block."""
        return [citation for claim in self.cited_blocks.values() for citation in claim.citations]


def read_answer(
    turn: Turn, lineage: Callable[[Turn], Iterator[Turn]], numbers: dict[str, int], so_far: Answer | None
) -> Answer:
    """Derive the answer, adding to `numbers` any source that is cited for the first time.

    `so_far` is the answer at an earlier revision. A stream only adds, so most of that still holds.
    """

    @cache
    def documents() -> list[Source]:
        return _documents_in(filter(is_in_history, reversed(list(lineage(turn)))))

    @cache
    def passages() -> list[Passage]:
        return passages_in(reversed(list(lineage(turn))))

    def cite(index: int, position: int, cited: Block) -> Citation:
        if cited.get("type") == "search_result_location":
            passage = cited_passage(cited, passages())
            source, quote, pdf_page = passage.source, passage.text, passage.pdf_page
        else:
            source = web_source(cited) if text_at(cited, "url") else document_source(cited, documents())
            page = count_at(cited, "start_page_number")
            quote, pdf_page = text_at(cited, "cited_text"), page - 1 if page else None
        if (number := numbers.get(source.key)) is None:
            number = numbers[source.key] = max(numbers.values(), default=0) + 1
        return Citation(index, position, number, source, quote, pdf_page)

    pieces: list[Piece] = []
    claims: dict[int, Claim] = {}
    known = so_far.cited_blocks if so_far else {}
    after_gap = has_searched = False
    before_search, after_search = set(), set()
    # The service asks that what came before a refusal be discarded.
    for index, block in enumerate(turn.blocks if turn.status is not Status.REFUSED else ()):
        if block.get("type") != "text":
            after_gap = after_gap or is_tool_use(block) or is_tool_result(block) or is_thinking(block)
            if is_tool_use(block):
                before_search.add(len(pieces) - 1)
                has_searched = True
            continue
        text, cited = text_at(block, "text"), objects_at(block, "citations")
        if not text and not cited:
            continue
        if after_gap and pieces:
            pieces.append(GAP)
        if after_gap and has_searched:
            after_search.add(len(pieces))
        after_gap = False
        pieces.append(Piece(text, index if cited else None))
        if cited:
            claim = known.get(index)
            if claim is None or claim.markdown != text or len(claim.citations) != len(cited):
                claim = Claim(index, text, tuple(cite(index, *each) for each in enumerate(cited)))
            claims[index] = claim

    thoughts = (text_at(block, "thinking").strip() for block in turn.blocks if is_thinking(block))
    searches = read_searches(turn, so_far.searches if so_far else ())
    body, narration = fold_narration(pieces, before_search, after_search)
    cited_blocks = claims
    cells: tuple[CellReply, ...] = ()
    if request := read_request(turn.question):
        from desktop_app.model.table.reply import read_cells  # Its patterns are slow to compile.

        body, claims, cells = read_cells(request, body, claims, is_whole=turn.status is Status.COMPLETE)
    thinking = "\n\n".join(filter(None, thoughts))
    return Answer(tuple(pieces), body, narration, claims, searches, thinking, cited_blocks, cells)


def passages_in(turns: Iterable[Turn]) -> list[Passage]:
    """List the passages of saved sources that some turns were sent with, as the service counts them."""
    return [passage for turn in turns if is_in_history(turn) for passage in turn.passages]


def _documents_in(turns: Iterable[Turn]) -> list[Source]:
    """List attachments and fetched pages, in the order in which the service counts them."""
    documents = []
    for turn in turns:
        documents += [Source.of_file(attachment) for attachment in turn.attachments]
        for block in turn.blocks:
            fetch = object_at(block, "content")
            if fetch.get("type") == "web_fetch_result":
                url, document = text_at(fetch, "url"), object_at(fetch, "content")
                title = one_line(text_at(document, "title")) or site_of(url)
                documents.append(Source(url, title, url, fetched=object_at(document, "source")))
    return documents
