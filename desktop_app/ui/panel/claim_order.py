"""The order in which claims are reviewed."""

from collections.abc import Iterable

from desktop_app.model.answer import Answer
from desktop_app.model.check_wording import Standing, check_of, claim_standing, finding_standing
from desktop_app.model.checks import Check
from desktop_app.model.claims import Citation, Claim
from desktop_app.model.turn import Turn

_RANKS = {standing: rank for rank, standing in enumerate(Standing)}


def most_doubtful(turn: Turn, citations: Iterable[Citation]) -> Citation:
    return min(citations, key=lambda each: _RANKS[finding_standing(check_of(turn, each).finding)])


class ClaimOrder:
    """Doubtful claims first. Once the analyst has begun, no decision or late check moves a claim."""

    def __init__(self) -> None:
        self._held: dict[int, int] = {}
        self._checks: dict[str, Check] = {}

    def claims(self, turn: Turn, answer: Answer) -> list[Claim]:
        def place(claim: Claim) -> tuple[int, int]:
            return self._held.get(claim.block, len(self._held)), _RANKS[claim_standing(turn, claim)]

        return sorted(answer.claims.values(), key=place)

    def hold(self, turn: Turn, answer: Answer) -> None:
        if not self._held:
            self._checks = dict(turn.checks)
        self._held = {claim.block: place for place, claim in enumerate(self.claims(turn, answer))}

    def release_if_stale(self, turn: Turn) -> None:
        """Sort afresh if checks have come in since the order was held."""
        if turn.checks != self._checks:
            self._held = {}
