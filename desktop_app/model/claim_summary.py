"""The line that sums up a text's claims, as in `12 claims: 2 differ from their page · 1 has no source`."""

from collections import Counter

from msgspec import Struct

from desktop_app.model.checks import Support
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Claim, ClaimHolder
from desktop_app.model.per_claim import per_claim, standings_of
from desktop_app.model.standing import Standing, citation_support, review_of
from desktop_app.text.plain import counted

TO_FIX = (Standing.DOUBTED, Standing.UNSOURCED, Standing.REJECTED)

_RANKS = {support: rank for rank, support in enumerate(Support)}
_WORDS: dict[Support | Standing, tuple[str, str]] = {
    Support.DIFFERS: ("differs from its page", "differ from their page"),
    Support.UNBACKED: ("unbacked", "unbacked"),
    Standing.UNSOURCED: ("has no source", "have no source"),
    Support.UNCHECKED: ("unchecked", "unchecked"),
    Standing.REJECTED: ("rejected", "rejected"),
    Standing.ACCEPTED: ("accepted", "accepted"),
}
_TO_REVIEW = {
    Standing.DOUBTED: "doubted claim",
    Standing.REJECTED: "rejected claim",
    Standing.UNSOURCED: "unsourced statement",
}


class ClaimSummary(Struct, frozen=True):
    """Counts each claim once, under what most needs saying of it."""

    standing: Standing
    total: str
    details: str
    to_fix: int
    """How many claims are doubted, rejected or without a source."""

    def __str__(self) -> str:
        return f"{self.total}: {self.details}"


def summarise(text: CitedText) -> ClaimSummary | None:
    """Sum up the claims, if there are any."""
    claims = text.claims.values()
    if not claims:
        return None
    states = Counter(per_claim(text, _state).values())
    parts = [counted(states[state], *words) for state, words in _WORDS.items() if states[state]]
    if corrected := sum(bool(claim.correction) for claim in claims):
        parts.append(f"{corrected:,} corrected")
    standings = Counter(standings_of(text).values())
    return ClaimSummary(
        next(standing for standing in Standing if standings[standing]),
        counted(len(claims), "claim"),
        " · ".join(parts) or "the check raises nothing",
        sum(standings[standing] for standing in TO_FIX),
    )


def left_to_review(text: CitedText) -> str:
    """Count what should not go out unseen, as in `2 doubted claims and 1 unsourced statement`."""
    standings = Counter(standings_of(text).values())
    parts = [counted(standings[each], name) for each, name in _TO_REVIEW.items() if standings[each]]
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def _state(holder: ClaimHolder, claim: Claim) -> Support | Standing:
    if decision := review_of(holder, claim.id).decision:
        return Standing(decision)
    supports = (citation_support(holder, citation) for citation in claim.citations)
    return min(supports, key=_RANKS.__getitem__, default=Standing.UNSOURCED)
