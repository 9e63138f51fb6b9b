"""A turn as it is at one moment, ready to store. The live turn changes while the library's thread writes."""

from operator import countOf

import msgspec
from msgspec import Struct, structs

from desktop_app.library.pages import fetched
from desktop_app.model.answer import Answer
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.claims import ANNOTATIONS
from desktop_app.model.conversation import Conversation
from desktop_app.model.costs import Charge
from desktop_app.model.per_claim import standings_of
from desktop_app.model.quotes import display_quote
from desktop_app.model.standing import Standing
from desktop_app.model.turn import Status, Turn


class ReviewCounts(Struct, frozen=True):
    """How far the review of a text has come, for the library list."""

    claims: int
    reviewed: int
    doubts: int
    is_of_row: bool = False
    """Whether `doubts` counts the cells of a table's whole row, which may come from several answers."""

    @property
    def columns(self) -> tuple[int, int, int]:
        return self.claims, self.reviewed, self.doubts

    @classmethod
    def of(cls, text: CitedText) -> "ReviewCounts":
        holder, claims = text.holder, text.claims
        reviewed = sum(key in claims for key, review in holder.reviews.items() if review.decision)
        if isinstance(text, CitedAnswer) and text.turn.parent_id is None and text.answer.cells:
            from desktop_app.model.batch.row_cells import cells_of  # It is slow to import.

            cells = cells_of(text.conversation, None).values()
            return cls(len(claims), reviewed, sum(cell.is_doubted for cell in cells), is_of_row=True)
        doubts = countOf(standings_of(text).values(), Standing.DOUBTED)
        return cls(len(claims), reviewed, doubts)


class Snapshot(Struct, frozen=True, kw_only=True):
    conversation_id: str
    turn_id: str
    parent_id: str | None
    question: str
    record: bytes
    documents: dict[str, str]
    """The fetched PDFs, which `record` is without."""
    answering: bool
    charges: tuple[Charge, ...]
    numbers: dict[str, int]
    progress: ReviewCounts
    searchable: str
    copies_sent: tuple[str, ...]
    """The hashes of the copies that its passages were read from."""

    @classmethod
    def of(cls, conversation: Conversation, turn: Turn) -> "Snapshot":
        answer, answering = conversation.answer(turn), turn.status is Status.ANSWERING
        record, documents = record_of(turn)
        return cls(
            conversation_id=conversation.id,
            turn_id=turn.id,
            parent_id=turn.parent_id,
            question=turn.question,
            record=record,
            documents=documents,
            answering=answering,
            charges=tuple(turn.charges),
            numbers={citation.source.key: citation.number for citation in answer.citations},
            progress=ReviewCounts.of(CitedAnswer(conversation, turn)),
            searchable=turn.headline if answering else _searchable(turn, answer),
            copies_sent=tuple(passage.copy.sha256 for passage in turn.passages if passage.copy),
        )


def record_of(turn: Turn) -> tuple[bytes, dict[str, str]]:
    """Encode a turn without its annotations and fetched PDFs, and return those PDFs with it."""
    blocks, documents = fetched.set_apart(turn.blocks)
    bare = structs.replace(turn, blocks=blocks, **{name: {} for name in ANNOTATIONS})
    return msgspec.json.encode(bare), documents


def _searchable(turn: Turn, answer: Answer) -> str:
    lines = [turn.headline, answer.markdown.replace("**", ""), *(each.name for each in turn.attachments)]
    lines += [display_quote(citation.quote) for citation in answer.citations]
    for search in answer.searches:
        lines += [search.query, *(result.title for result in search.results)]
    lines += [citation.source.title for citation in answer.citations]
    return "\n".join(dict.fromkeys(lines))
