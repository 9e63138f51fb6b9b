"""Decides how a citation or a claim stands, given its check, its second opinion and its review.

An opinion can raise a doubt but never clears one, and the analyst's decision outranks both.
"""

from enum import StrEnum

from desktop_app.model.checks import (
    NOT_CHECKED,
    Check,
    FigureCheck,
    Finding,
    Opinion,
    Reason,
    Review,
    Stance,
    Support,
    Verdict,
)
from desktop_app.model.claims import Citation, Claim, ClaimHolder


class Standing(StrEnum):
    """How a marker, a claim or a remark is shown. Listed from most to least in need of a look."""

    DOUBTED = "doubted"
    UNSOURCED = "unsourced"
    UNCHECKED = "unchecked"
    PLAIN = "plain"  # We have not looked.
    FOUND = "found"
    REJECTED = "rejected"
    ACCEPTED = "accepted"

    @property
    def sign(self) -> str:
        """Return the sign that goes with the colour, so that no state is told by colour alone."""
        return _SIGNS[self]


URGENCY = {standing: rank for rank, standing in enumerate(Standing)}
_SIGNS = {
    Standing.DOUBTED: "!",
    Standing.UNSOURCED: "",
    Standing.UNCHECKED: "?",
    Standing.PLAIN: "",
    Standing.FOUND: "❞",
    Standing.REJECTED: "✕",
    Standing.ACCEPTED: "✓",
}
SUPPORT_BY_STANCE = {
    Stance.SUPPORTS: Support.BACKED,
    Stance.PARTLY: Support.UNBACKED,
    Stance.CONTRADICTS: Support.DIFFERS,
    Stance.UNCLEAR: Support.QUOTED,
}


def check_of(holder: ClaimHolder, citation: Citation) -> Check:
    return holder.checks.get(citation.key, NOT_CHECKED)


def awaits_check(holder: ClaimHolder, claim: Claim) -> bool:
    """Say whether a claim has a page, and its check against that page has been withdrawn."""
    checks = (check_of(holder, citation) for citation in claim.citations)
    return any(check.copy and check.finding == NOT_CHECKED.finding for check in checks)


def review_of(holder: ClaimHolder, claim_id: int) -> Review:
    return holder.reviews.get(claim_id) or Review()


def opinion_of(holder: ClaimHolder, claim_id: int) -> Opinion | None:
    """Return the claim's second opinion, if it has one to show."""
    opinion = holder.opinions.get(claim_id)
    return None if opinion is None or opinion.is_void else opinion


def support_of(finding: Finding, opinion: Opinion | None = None) -> Support:
    """Say how far the page backs the claim. An opinion can raise a doubt, but never clears one."""
    if finding.conflicts or finding.verdict is Verdict.CHANGED:
        return Support.DIFFERS
    lacks_figure = any(check.is_unbacked for check in finding.figures)
    is_lacking = lacks_figure or finding.missing_names or finding.missing_words or finding.resembles_nothing
    is_unbacked = is_lacking or finding.verdict is Verdict.ABSENT
    if not is_unbacked and finding.verdict is Verdict.UNCHECKED and not is_checked_without_quote(finding):
        return Support.UNCHECKED
    by_opinion = SUPPORT_BY_STANCE[opinion.stance] if opinion and opinion.counts else Support.QUOTED
    return Support.UNBACKED if is_unbacked and by_opinion is not Support.DIFFERS else by_opinion


def citation_support(holder: ClaimHolder, citation: Citation) -> Support:
    return support_of(check_of(holder, citation).finding, holder.opinions.get(citation.claim_id))


def is_checked_without_quote(finding: Finding) -> bool:
    return finding.reason is Reason.EMPTY_QUOTE and bool(finding.closest or finding.resembles_nothing)


def finding_standing(finding: Finding, opinion: Opinion | None = None) -> Standing:
    support = support_of(finding, opinion)
    if support.is_doubted:
        return Standing.DOUBTED
    if support is not Support.UNCHECKED:
        return Standing.FOUND
    return Standing.PLAIN if finding.reason is Reason.NOT_CAPTURED else Standing.UNCHECKED


def citation_standing(holder: ClaimHolder, citation: Citation) -> Standing:
    """Return how a citation is shown. The analyst's decision outranks our check."""
    if decision := review_of(holder, citation.claim_id).decision:
        return Standing(decision)
    return finding_standing(check_of(holder, citation).finding, holder.opinions.get(citation.claim_id))


def claim_standing(holder: ClaimHolder, claim: Claim) -> Standing:
    """Return the standing of the citation that is most in need of a look."""
    if not claim.citations:
        return Standing(review_of(holder, claim.id).decision or Standing.UNSOURCED)
    return min((citation_standing(holder, each) for each in claim.citations), key=URGENCY.__getitem__)


def claim_figures(holder: ClaimHolder, claim: Claim) -> tuple[FigureCheck, ...]:
    found = (check_of(holder, citation).finding.figures for citation in claim.citations)
    return max(found, key=len, default=())
