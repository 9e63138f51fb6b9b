"""Text with claims in it, as the checks, the side panel and the exporters see it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Protocol

from msgspec.structs import replace

from desktop_app.model.answer import Answer
from desktop_app.model.checks import Copy
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.model.conversation import Conversation
from desktop_app.model.searches import Result, Search
from desktop_app.model.sources import Source
from desktop_app.model.turn import Status, Turn
from desktop_app.text.markdown.tree import Document

if TYPE_CHECKING:
    from desktop_app.model.statements import Statements


class Filed(Protocol):
    """Something in the library, with the user's choice about downloading its pages."""

    @property
    def id(self) -> str: ...
    @property
    def project_id(self) -> str | None: ...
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
    def written(self) -> Document:
        """Return the text as it was written, with its cited claims marked. It holds no narration."""

    @property
    @abstractmethod
    def cited_claims(self) -> Mapping[int, Claim]:
        """Return the claims that `written` marks, by their ids, in reading order."""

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
    def document(self) -> Document:
        """Return the text as it is shown and exported, with every claim marked and every correction made."""
        return self._statements().document

    @property
    def claims(self) -> Mapping[int, Claim]:
        """Return all the claims with their statements, by their ids, in reading order."""
        return self._statements().claims

    @property
    def unsourced(self) -> list[Claim]:
        """List the statements of fact that cite nothing. While the text arrives, the newest are left out."""
        return [claim for claim in self.claims.values() if not claim.citations]

    @property
    def citations(self) -> list[Citation]:
        return [citation for claim in self.cited_claims.values() for citation in claim.citations]

    @property
    def question(self) -> str:
        """Return what the text responds to. Figures that it gives need no source."""
        return ""

    @property
    def is_arriving(self) -> bool:
        return False

    def is_whole(self, claim: Claim) -> bool:
        """Say whether all the words and citations of `claim` have arrived, and the rest of its sentence."""
        return claim.id not in self._statements().unfinished

    def find_result(self, url: str | None) -> tuple[Search, Result] | None:
        """Return the search that found a cited page, if one did."""
        return None

    def copy_sent(self, source: Source) -> Copy | None:
        """Return our copy of a source, if that is where Claude read it."""
        return None

    def _statements(self) -> "Statements":
        derived = self.holder.derived
        if "statements" not in derived:
            from desktop_app.model.statements import StatementReader  # The parser is slow to import.

            derived["statements"] = StatementReader()
        reader: StatementReader = derived["statements"]
        return reader.read(self.written, self.cited_claims, self.holder.reviews, self.is_arriving)


@dataclass(frozen=True, eq=False)
class CitedAnswer(CitedText):
    """The answer of one turn."""

    conversation: Conversation
    turn: Turn

    @property
    def answer(self) -> Answer:
        answer, reviews = self.conversation.answer(self.turn), self.turn.reviews
        gaps = (cell.claim_id for cell in answer.cells if cell.claim_id not in answer.claims)
        if filled := [gap for gap in gaps if gap in reviews and reviews[gap].correction]:
            from desktop_app.model.table.reply import with_gaps_filled

            body, claims = with_gaps_filled(answer.body, answer.claims, answer.cells, filled)
            return replace(answer, body=body, claims=claims)
        return answer

    @property
    def holder(self) -> Turn:
        return self.turn

    @property
    def filed_in(self) -> Conversation:
        return self.conversation

    @property
    def written(self) -> Document:
        derived = self.turn.derived
        if "parser" not in derived:
            from desktop_app.model.statements import AnswerParser  # The parser is slow to import.

            derived["parser"] = AnswerParser()
        parser: AnswerParser = derived["parser"]
        return parser.parse(self.answer.body, self.is_arriving)

    @property
    def cited_claims(self) -> Mapping[int, Claim]:
        return self.answer.claims

    @property
    def written_at(self) -> datetime:
        return self.turn.asked_at

    @property
    def question(self) -> str:
        return self.turn.headline

    @property
    def is_arriving(self) -> bool:
        return self.turn.status is Status.ANSWERING

    def is_whole(self, claim: Claim) -> bool:
        return not self.is_arriving or (claim.id < len(self.turn.blocks) - 1 and super().is_whole(claim))

    def find_result(self, url: str | None) -> tuple[Search, Result] | None:
        return self.conversation.find_result(self.turn, url)

    def copy_sent(self, source: Source) -> Copy | None:
        turns = self.conversation.lineage(self.turn) if not self.turn.options.search else ()
        sent = (each for turn in turns for each in turn.passages)
        return next((each.copy for each in sent if each.source.key == source.key), None)
