"""What a turn shows, derived from its blocks by this one piece of code for live and saved turns alike."""

from collections.abc import Callable, Iterator
from functools import cache

from msgspec import Struct

from desktop_app.model.blocks import (
    Block,
    count_at,
    is_thinking,
    is_tool_result,
    is_tool_use,
    objects_at,
    text_at,
)
from desktop_app.model.searches import Search, read_searches
from desktop_app.model.sources import Source, document_source, documents_in, web_source
from desktop_app.model.turn import Status, Turn, is_in_history
from desktop_app.text.markdown.piece import Piece


class Citation(Struct, frozen=True):
    block: int
    position: int
    number: int
    source: Source
    quote: str
    """`cited_text` as received. `quotes.display_quote` makes it readable."""
    pdf_page: int | None = None
    """The PDF page that the service names, counted from 0."""

    @property
    def key(self) -> str:
        """Names the citation within its turn."""
        return f"{self.block}.{self.position}"


class Claim(Struct, frozen=True):
    """A block of the answer that the service cited."""

    block: int
    markdown: str
    citations: tuple[Citation, ...]

    @property
    def text(self) -> str:
        """The claim as it reads, without Markdown."""
        from desktop_app.text.markdown.parse import plain_text  # The parser is slow to import.

        return plain_text(self.markdown)


class Answer(Struct, frozen=True):
    pieces: tuple[Piece, ...]
    claims: dict[int, Claim]
    """By `Claim.block`, in reading order."""
    searches: tuple[Search, ...]
    thinking: str

    @property
    def markdown(self) -> str:
        return "".join(piece.markdown for piece in self.pieces)

    @property
    def citations(self) -> list[Citation]:
        return [citation for claim in self.claims.values() for citation in claim.citations]


def read_answer(
    turn: Turn, lineage: Callable[[Turn], Iterator[Turn]], numbers: dict[str, int], so_far: Answer | None
) -> Answer:
    """Derive the answer, adding to `numbers` any source that is cited for the first time.

    `so_far` is the answer at an earlier revision. A stream only adds, so most of that still holds.
    """

    @cache
    def documents() -> list[Source]:
        return documents_in(filter(is_in_history, reversed(list(lineage(turn)))))

    def cite(index: int, position: int, cited: Block) -> Citation:
        source = web_source(cited) if text_at(cited, "url") else document_source(cited, documents())
        if (number := numbers.get(source.key)) is None:
            number = numbers[source.key] = max(numbers.values(), default=0) + 1
        page = count_at(cited, "start_page_number")
        return Citation(
            index, position, number, source, text_at(cited, "cited_text"), page - 1 if page else None
        )

    pieces: list[Piece] = []
    claims: dict[int, Claim] = {}
    known = so_far.claims if so_far else {}
    after_gap = False
    # The service asks that what came before a refusal be discarded.
    for index, block in enumerate(turn.blocks if turn.status is not Status.REFUSED else ()):
        if block.get("type") != "text":
            after_gap = after_gap or is_tool_use(block) or is_tool_result(block) or is_thinking(block)
            continue
        text, cited = text_at(block, "text"), objects_at(block, "citations")
        if not text and not cited:
            continue
        if after_gap and pieces:  # Text on either side of a search has no space between it.
            pieces.append(Piece("\n\n"))
        after_gap = False
        pieces.append(Piece(text, index if cited else None))
        if cited:
            claim = known.get(index)
            if claim is None or claim.markdown != text or len(claim.citations) != len(cited):
                claim = Claim(index, text, tuple(cite(index, *each) for each in enumerate(cited)))
            claims[index] = claim

    thoughts = (text_at(block, "thinking").strip() for block in turn.blocks if is_thinking(block))
    searches = read_searches(turn, so_far.searches if so_far else ())
    return Answer(tuple(pieces), claims, searches, "\n\n".join(filter(None, thoughts)))
