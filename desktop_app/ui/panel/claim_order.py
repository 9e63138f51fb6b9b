"""The order in which claims are reviewed."""

from collections.abc import Iterable

from desktop_app.model.check_wording import Standing, check_of, claim_standing, finding_standing
from desktop_app.model.checks import Check
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation, Claim, ClaimHolder

_RANKS = {standing: rank for rank, standing in enumerate(Standing)}


def most_doubtful(holder: ClaimHolder, citations: Iterable[Citation]) -> Citation:
    return min(citations, key=lambda each: _RANKS[finding_standing(check_of(holder, each).finding)])


class ClaimOrder:
    """Puts doubtful claims first. Once the analyst has begun, no decision or late check moves a claim."""

    def __init__(self) -> None:
        self._held: dict[int, int] = {}
        self._checks: dict[str, Check] = {}

    def claims(self, text: CitedText) -> list[Claim]:
        def place(claim: Claim) -> tuple[int, int]:
            return self._held.get(claim.id, len(self._held)), _RANKS[claim_standing(text.holder, claim)]

        return sorted((claim for claim in text.claims.values() if claim.citations), key=place)

    def hold(self, text: CitedText) -> None:
        if not self._held:
            self._checks = dict(text.holder.checks)
        self._held = {claim.id: place for place, claim in enumerate(self.claims(text))}

    def release_if_stale(self, holder: ClaimHolder) -> None:
        """Sort afresh if checks have come in since the order was held."""
        if holder.checks != self._checks:
            self._held = {}
