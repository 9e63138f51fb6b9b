"""Text with claims in it, as the checks, the side panel and the exporters see it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from desktop_app.model.answer import Answer
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.model.conversation import Conversation
from desktop_app.model.searches import Result, Search
from desktop_app.model.turn import Status, Turn
from desktop_app.text.markdown.piece import Piece


class Filed(Protocol):
    """Something in the library, with the user's choice about downloading its pages."""

    @property
    def id(self) -> str: ...
    @property
    def folder_id(self) -> str | None: ...
    @property
    def capture(self) -> bool | None: ...


class CitedText(ABC):
    """A live view of a holder and its claims. A new place for claims implements this, and gets the rest."""

    @property
    @abstractmethod
    def holder(self) -> ClaimHolder:
        """Return what keeps the checks, reviews and opinions."""

    @property
    @abstractmethod
    def filed_in(self) -> Filed:
        """Return the entry of the library that this is part of."""

    @property
    @abstractmethod
    def pieces(self) -> Sequence[Piece]:
        """Return the whole text as Markdown, cut at its claims."""

    @property
    @abstractmethod
    def claims(self) -> Mapping[int, Claim]:
        """Return the claims by their ids, in reading order."""

    @property
    @abstractmethod
    def written_at(self) -> datetime: ...

    def __eq__(self, other: object) -> bool:
        """Say whether both are views of the very same holder. Views are made freely, so never use `is`."""
        return isinstance(other, CitedText) and other.holder is self.holder

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def id(self) -> str:
        return self.holder.id

    @property
    def citations(self) -> list[Citation]:
        return [citation for claim in self.claims.values() for citation in claim.citations]

    @property
    def question(self) -> str:
        """Return what the text responds to. Figures that it gives need no source."""
        return ""

    @property
    def is_arriving(self) -> bool:
        return False

    def is_whole(self, claim: Claim) -> bool:
        """Say whether all the words and citations of `claim` have arrived."""
        return True

    def find_result(self, url: str | None) -> tuple[Search, Result] | None:
        """Return the search that found a cited page, if one did."""
        return None


@dataclass(frozen=True, eq=False)
class CitedAnswer(CitedText):
    """The answer of one turn."""

    conversation: Conversation
    turn: Turn

    @property
    def answer(self) -> Answer:
        return self.conversation.answer(self.turn)

    @property
    def holder(self) -> Turn:
        return self.turn

    @property
    def filed_in(self) -> Conversation:
        return self.conversation

    @property
    def pieces(self) -> Sequence[Piece]:
        return self.answer.pieces

    @property
    def claims(self) -> Mapping[int, Claim]:
        return self.answer.claims

    @property
    def written_at(self) -> datetime:
        return self.turn.asked_at

    @property
    def question(self) -> str:
        return self.turn.question

    @property
    def is_arriving(self) -> bool:
        return self.turn.status is Status.ANSWERING

    def is_whole(self, claim: Claim) -> bool:
        return not self.is_arriving or claim.id < len(self.turn.blocks) - 1

    def find_result(self, url: str | None) -> tuple[Search, Result] | None:
        return self.conversation.find_result(self.turn, url)
