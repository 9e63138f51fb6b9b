"""The claims that are under review, and the order in which they come."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from itertools import chain
from operator import is_not

from msgspec import Struct

from desktop_app.model.checks import Review, Support
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.model.per_claim import PerClaim, per_claim, standings_of
from desktop_app.model.standing import (
    URGENCY,
    check_of,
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


class ListedClaim(Struct, frozen=True, eq=False):
    """A claim with the text that it stands in, since a review can cover several texts.

    `ClaimOrder` keeps the same object for as long as the claim and its annotations stay the same.
    """

    text: CitedText
    claim: Claim
    key: ClaimKey

    @classmethod
    def of(cls, text: CitedText, claim: Claim) -> "ListedClaim":
        return cls(text, claim, (text.id, claim.id))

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
        self._listed: dict[CitedText, PerClaim[ListedClaim]] = {}
        self._sorted: list[ListedClaim] = []
        self._sorted_from: list[Mapping[int, ListedClaim]] = []

    def claims(self, texts: Sequence[CitedText]) -> list[ListedClaim]:
        self._listed = {text: self._listed.get(text) or _listing(text) for text in texts}
        by_text = [listing.of(text) for text, listing in self._listed.items()]
        if len(by_text) != len(self._sorted_from) or any(map(is_not, by_text, self._sorted_from)):
            held, listed = self._held, [each for claims in by_text for each in claims.values()]
            ranks = chain.from_iterable(map(self._ranks, texts))
            places = [held.get(each.key, len(held) + rank) for each, rank in zip(listed, ranks, strict=True)]
            self._sorted = [listed[at] for at in sorted(range(len(listed)), key=places.__getitem__)]
        self._sorted_from = by_text
        return self._sorted

    def hold(self, texts: Sequence[CitedText]) -> None:
        if not self._held:
            self._held_with = _evidence_of(texts)
        keys = [listed.key for listed in self.claims(texts)]
        if keys != list(self._held):
            self._held = {key: place for place, key in enumerate(keys)}

    def release_if_stale(self, texts: Sequence[CitedText]) -> None:
        """Sort afresh if checks or opinions have come in since the order was held."""
        if _evidence_of(texts) != self._held_with:
            self._held, self._sorted_from = {}, []

    def _ranks(self, text: CitedText) -> Iterable[int]:
        """Say how early each claim comes. Those of one rank stay as they were written."""
        if self._sorting is Sorting.DOUBTFUL:
            return map(URGENCY.__getitem__, standings_of(text).values())
        if self._sorting is Sorting.BY_SOURCE:
            return per_claim(text, _first_number).values()
        return [0] * len(text.claims)


def _listing(text: CitedText) -> PerClaim[ListedClaim]:
    return PerClaim(lambda _, claim: ListedClaim.of(text, claim))


def _first_number(holder: ClaimHolder, claim: Claim) -> int:
    return most_doubtful(holder, claim.citations).number if claim.citations else sys.maxsize


def _evidence_of(texts: Sequence[CitedText]) -> list[object]:
    return [(dict(text.holder.checks), dict(text.holder.opinions)) for text in texts]
