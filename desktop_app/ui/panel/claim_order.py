"""The claims that are under review, and the order in which they come."""

import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum

from msgspec import Struct

from desktop_app.model.checks import Review, Support
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.model.standing import (
    URGENCY,
    check_of,
    claim_standing,
    finding_standing,
    review_of,
    support_of,
)

ClaimKey = tuple[str, int]
"""The id of a text, and the id of one of its claims."""


class Sorting(StrEnum):
    """The orders that the analyst can choose from, by their names in the menu."""

    DOUBTFUL = "Doubtful first"
    AS_WRITTEN = "As written"
    BY_SOURCE = "By source"


def most_doubtful(holder: ClaimHolder, citations: Iterable[Citation]) -> Citation:
    """Return the citation to show first. One whose page says something else comes before other doubts."""

    def rank(citation: Citation) -> tuple[int, bool]:
        finding = check_of(holder, citation).finding
        return URGENCY[finding_standing(finding)], support_of(finding) is not Support.DIFFERS

    return min(citations, key=rank)


class ListedClaim(Struct, frozen=True):
    """A claim with the text that it stands in, since a review can cover several texts."""

    text: CitedText
    claim: Claim

    @property
    def key(self) -> ClaimKey:
        return self.text.id, self.claim.id

    @property
    def review(self) -> Review:
        return review_of(self.text.holder, self.claim.id)

    @property
    def citation(self) -> Citation | None:
        """Return the citation that is most in need of a look, unless the claim has no source."""
        return most_doubtful(self.text.holder, self.claim.citations) if self.claim.citations else None


class ClaimOrder:
    """Sorts claims. Once the analyst has begun, no decision or late check moves one."""

    def __init__(self, sorting: Sorting) -> None:
        self._sorting = sorting
        self._held: dict[ClaimKey, int] = {}
        self._held_with: list[object] = []

    def claims(self, texts: Sequence[CitedText]) -> list[ListedClaim]:
        def place(listed: ListedClaim) -> int:
            held = self._held.get(listed.key)
            if held is not None:
                return held
            return len(self._held) + self._rank(listed)

        listed = (ListedClaim(text, claim) for text in texts for claim in text.claims.values())
        return sorted(listed, key=place)

    def hold(self, texts: Sequence[CitedText]) -> None:
        if not self._held:
            self._held_with = _evidence_of(texts)
        self._held = {listed.key: place for place, listed in enumerate(self.claims(texts))}

    def release_if_stale(self, texts: Sequence[CitedText]) -> None:
        """Sort afresh if checks or opinions have come in since the order was held."""
        if _evidence_of(texts) != self._held_with:
            self._held = {}

    def _rank(self, listed: ListedClaim) -> int:
        """Say how early a claim comes. Those of one rank stay as they were written."""
        if self._sorting is Sorting.DOUBTFUL:
            return URGENCY[claim_standing(listed.text.holder, listed.claim)]
        if self._sorting is Sorting.BY_SOURCE:
            return citation.number if (citation := listed.citation) else sys.maxsize
        return 0


def _evidence_of(texts: Sequence[CitedText]) -> list[object]:
    return [(dict(text.holder.checks), dict(text.holder.opinions)) for text in texts]
