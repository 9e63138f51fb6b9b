"""A turn as it is at one moment, ready to store. The live turn changes while the library's thread writes."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct, structs

from desktop_app.model.answer import Answer
from desktop_app.model.check_wording import Standing, claim_standing, review_of
from desktop_app.model.checks import Check, Copy, Opinion, Review
from desktop_app.model.conversation import Conversation
from desktop_app.model.costs import Charge
from desktop_app.model.quotes import display_quote
from desktop_app.model.turn import Status, Turn

Annotation = Check | Review | Opinion | Copy
Annotations = Mapping[str, Annotation] | Mapping[int, Annotation]
ANNOTATIONS: dict[str, type[Annotation]] = {
    "checks": Check,
    "reviews": Review,
    "opinions": Opinion,
    "saved_pages": Copy,
}
"""The fields of `Turn` that are stored apart from its record."""


class ReviewCounts(Struct, frozen=True):
    claims: int
    reviewed: int
    doubts: int

    @classmethod
    def of(cls, turn: Turn, answer: Answer) -> "ReviewCounts":
        return cls(
            claims=len(answer.claims),
            reviewed=sum(review_of(turn, block).decision is not None for block in answer.claims),
            doubts=sum(claim_standing(turn, claim) is Standing.DOUBTED for claim in answer.claims.values()),
        )


class Snapshot(Struct, frozen=True, kw_only=True):
    conversation_id: str
    turn_id: str
    parent_id: str | None
    question: str
    record: bytes
    answering: bool
    charges: tuple[Charge, ...]
    numbers: dict[str, int]
    progress: ReviewCounts
    searchable: str

    @classmethod
    def of(cls, conversation: Conversation, turn: Turn) -> "Snapshot":
        answer, answering = conversation.answer(turn), turn.status is Status.ANSWERING
        return cls(
            conversation_id=conversation.id,
            turn_id=turn.id,
            parent_id=turn.parent_id,
            question=turn.question,
            record=msgspec.json.encode(structs.replace(turn, **{name: {} for name in ANNOTATIONS})),
            answering=answering,
            charges=tuple(turn.charges),
            numbers={citation.source.key: citation.number for citation in answer.citations},
            progress=ReviewCounts.of(turn, answer),
            searchable=turn.question if answering else _searchable(turn, answer),
        )


def _searchable(turn: Turn, answer: Answer) -> str:
    lines = [turn.question, answer.markdown.replace("**", ""), *(each.name for each in turn.attachments)]
    lines += [display_quote(citation.quote) for citation in answer.citations]
    for search in answer.searches:
        lines += [search.query, *(result.title for result in search.results)]
    lines += [citation.source.title for citation in answer.citations]
    return "\n".join(dict.fromkeys(lines))
