"""The words for what was checked, so that window, terminal and exports say the same.

They state facts about a page. None of them says that a claim is true.
"""

from collections import Counter
from enum import StrEnum

from msgspec import Struct

from desktop_app.model.checks import (
    NOT_CHECKED,
    Check,
    Conflict,
    Copy,
    Decision,
    FigureCheck,
    Finding,
    Opinion,
    Origin,
    Place,
    Reason,
    Recheck,
    Review,
    Stance,
    Support,
    Verdict,
)
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.model.turn import Status, Turn
from desktop_app.text.plain import counted, day_label, one_line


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


class Remark(Struct, frozen=True):
    standing: Standing
    text: str


NO_SOURCE = Remark(Standing.UNSOURCED, "No source is cited for this statement.")
NO_BROWSER = (
    "No browser was found. Install Google Chrome, Microsoft Edge or Chromium, and Quotetrail can read "
    "pages that need scripts or a sign-in."
)
PICTURES_FULL = "The room for pictures of pages is full, so no more are taken. Settings can give them more."
_MOST_BRIEF_REMARKS = 4
_URGENCY = {standing: rank for rank, standing in enumerate(Standing)}
_SIGNS = {
    Standing.DOUBTED: "!",
    Standing.UNSOURCED: "",
    Standing.UNCHECKED: "?",
    Standing.PLAIN: "",
    Standing.FOUND: "❞",
    Standing.REJECTED: "✕",
    Standing.ACCEPTED: "✓",
}
_REASONS = {
    Reason.BLOCKED: "the site refused our download",
    Reason.WALL: "the site showed a paywall or consent wall",
    Reason.NEEDS_SCRIPTS: "the page needs scripts to show its text",
    Reason.SCANNED: "the PDF is a scan with no text",
    Reason.OFFLINE: "the site could not be reached",
    Reason.TOO_LARGE: "the page is too large",
    Reason.EMPTY_QUOTE: "the citation has no quote",
    Reason.GONE: "the page was not found",
    Reason.SITE_ERROR: "the site answered with an error",
    Reason.CERTIFICATE: "the site's certificate is not trusted",
    Reason.TIMED_OUT: "the page took too long",
    Reason.ENCRYPTED: "the file is encrypted",
    Reason.UNREADABLE: "the file could not be read",
    Reason.PRIVATE_ADDRESS: "the address is on a private network that you have not trusted",
    Reason.NOT_WEB: "the address is not a web address",
    Reason.NO_ADDRESS: "the report's mark names no address",
    Reason.NEVER_CONTACT: "the site is on your list of sites never to contact",
    Reason.NOT_CAPTURED: "the page has not been downloaded",
}
_ORIGINS = {
    Origin.DOWNLOADED: "our copy",
    Origin.BROWSER: "our copy from a browser",
    Origin.ARCHIVE: "the Wayback Machine's copy",
    Origin.LIBRARY: "our earlier copy",
    Origin.SUPPLIED: "copy supplied by {user}",
    Origin.ATTACHED: "attached by {user}",
    Origin.FETCHED: "the copy that Claude read",
}
_SUPPORT_BY_STANCE = {
    Stance.SUPPORTS: Support.BACKED,
    Stance.PARTLY: Support.UNBACKED,
    Stance.CONTRADICTS: Support.DIFFERS,
    Stance.UNCLEAR: Support.QUOTED,
}
_STANCES = {
    Stance.SUPPORTS: "the passage supports the claim",
    Stance.PARTLY: "the passage supports part of the claim",
    Stance.CONTRADICTS: "the passage contradicts the claim",
    Stance.UNCLEAR: "the passage does not settle the claim",
}
_UNFINISHED = {
    Status.ANSWERING: "Unfinished: this answer is still being written",
    Status.STOPPED: "Unfinished: this answer was stopped",
    Status.INTERRUPTED: "Unfinished: this answer was interrupted",
    Status.CUT_SHORT: "Unfinished: this answer was cut short",
    Status.REFUSED: "Claude declined to answer",
    Status.FAILED: "No answer: the request failed",
}


def check_of(holder: ClaimHolder, citation: Citation) -> Check:
    return holder.checks.get(citation.key, NOT_CHECKED)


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
    if not is_unbacked and finding.verdict is Verdict.UNCHECKED and not _is_checked_without_quote(finding):
        return Support.UNCHECKED
    by_opinion = _SUPPORT_BY_STANCE[opinion.stance] if opinion and opinion.counts else Support.QUOTED
    return Support.UNBACKED if is_unbacked and by_opinion is not Support.DIFFERS else by_opinion


def citation_support(holder: ClaimHolder, citation: Citation) -> Support:
    return support_of(check_of(holder, citation).finding, holder.opinions.get(citation.claim_id))


def _is_checked_without_quote(finding: Finding) -> bool:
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
    return min((citation_standing(holder, each) for each in claim.citations), key=_URGENCY.__getitem__)


def claim_figures(holder: ClaimHolder, claim: Claim) -> tuple[FigureCheck, ...]:
    found = (check_of(holder, citation).finding.figures for citation in claim.citations)
    return max(found, key=len, default=())


def explain_reason(reason: Reason) -> str:
    return _REASONS[reason]


def check_remarks(check: Check, opinion: Opinion | None, *, is_busy: bool = False) -> list[Remark]:
    """List all that was found out about a citation: the check, a later check, and the opinion."""
    remarks = [] if is_busy and check.copy is None else finding_remarks(check.finding)
    if is_busy:
        remarks.append(Remark(Standing.PLAIN, "Checking the page…"))
    elif check.recheck:
        remarks.append(recheck_remark(check.recheck))
    if opinion and not opinion.is_void:
        remarks.append(opinion_remark(opinion))
    return remarks


def citation_remarks(holder: ClaimHolder, citation: Citation, *, is_busy: bool = False) -> list[Remark]:
    """List the `check_remarks` of one of the holder's citations, with nothing withheld."""
    return check_remarks(check_of(holder, citation), holder.opinions.get(citation.claim_id), is_busy=is_busy)


def brief_remarks(holder: ClaimHolder, citation: Citation) -> list[Remark]:
    """List the few remarks that fit a marker's card: the first findings, the opinion and the decision."""
    remarks = finding_remarks(check_of(holder, citation).finding)[:_MOST_BRIEF_REMARKS]
    if (opinion := opinion_of(holder, citation.claim_id)) and opinion.counts:
        remarks.append(opinion_remark(opinion))
    if decision := review_of(holder, citation.claim_id).decision:
        remarks.append(Remark(Standing(decision), f"You {decision} this claim."))
    return remarks


def review_remarks(review: Review) -> list[Remark]:
    """List the analyst's decision and note, as someone else reads them in a report."""
    remarks = []
    if review.decision:
        remarks.append(Remark(Standing(review.decision), f"{review.decision.capitalize()} by the analyst."))
    if review.note:
        remarks.append(Remark(Standing.PLAIN, f"Note: {one_line(review.note)}"))
    return remarks


def correction_remarks(claim: Claim, user: str = "the analyst") -> list[Remark]:
    """Say who corrected the claim and what it said before, if it has been corrected."""
    words = f"Corrected by {user}. It first read: “{one_line(claim.wording)}”"
    return [Remark(Standing.PLAIN, words)] if claim.correction else []


def finding_remarks(finding: Finding) -> list[Remark]:
    """List where the page differs from the claim, the verdict on the quote, then what the passage lacks."""
    remarks = [conflict_remark(conflict) for conflict in finding.conflicts]
    remarks.append(_verdict_remark(finding))
    in_place_of_quote = finding.closest[0].text if finding.closest and not finding.spans else ""
    for check in finding.figures:
        if any(check.figure in conflict.claim for conflict in finding.conflicts):
            continue
        instead = f" The passage says {check.instead}." if check.instead else ""
        if check.worked_out_from:
            basis = " and ".join(check.worked_out_from)
            words = f"{check.figure} is not on this page, but can be worked out from {basis}."
            remarks.append(Remark(Standing.PLAIN, words))
        elif check.place is Place.MISSING:
            remarks.append(Remark(Standing.DOUBTED, f"{check.figure} is not on this page.{instead}"))
        elif check.place is Place.ELSEWHERE and check.figure not in in_place_of_quote:
            remarks.append(Remark(Standing.PLAIN, f"{check.figure} is elsewhere on the page.{instead}"))
    if finding.missing_names:
        remarks.append(Remark(Standing.DOUBTED, f"The page does not name {_any_of(finding.missing_names)}."))
    if finding.missing_words:
        words = _any_of(tuple(f"“{each}”" for each in finding.missing_words))
        remarks.append(Remark(Standing.DOUBTED, f"The passage does not bear out {words}."))
    return remarks


def conflict_remark(conflict: Conflict) -> Remark:
    return Remark(Standing.DOUBTED, f"The page says {conflict.page}. The claim says {conflict.claim}.")


def _any_of(names: tuple[str, ...]) -> str:
    return f"{', '.join(names[:-1])} or {names[-1]}" if len(names) > 1 else names[0]


def finding_summary(finding: Finding, opinion: Opinion | None = None) -> str:
    return " ".join(remark.text for remark in check_remarks(Check(finding), opinion))


def _verdict_remark(finding: Finding, page: str = "this page") -> Remark:
    match finding.verdict:
        case Verdict.FOUND:
            return Remark(Standing.FOUND, f"The quote is on {page}.")
        case Verdict.ABSENT:
            return Remark(Standing.DOUBTED, f"The quote is not on {page}.")
        case Verdict.CHANGED:
            changes = "; ".join(_difference(each.quoted, each.on_page) for each in finding.differences)
            return Remark(
                Standing.DOUBTED, f"The page differs from the quote{': ' if changes else ''}{changes}."
            )
        case Verdict.UNCHECKED if finding.resembles_nothing:
            return Remark(Standing.DOUBTED, f"Nothing on {page} resembles the claim.")
        case Verdict.UNCHECKED if _is_checked_without_quote(finding):
            return Remark(Standing.FOUND, f"Compared with the closest sentences on {page}.")
        case Verdict.UNCHECKED:
            reason = explain_reason(finding.reason or Reason.NOT_CAPTURED)
            return Remark(Standing.UNCHECKED, f"Not checked: {reason}.")


def _difference(quoted: str, on_page: str) -> str:
    if quoted and on_page:
        return f"it says “{on_page}”, not “{quoted}”"
    return f"it adds “{on_page}”" if on_page else f"it lacks “{quoted}”"


def recheck_remark(recheck: Recheck) -> Remark:
    prefix = f"Checked again on {day_label(recheck.at)}."
    remark = _verdict_remark(recheck.finding, "the live page")
    return Remark(remark.standing, f"{prefix} {remark.text}")


def opinion_remark(opinion: Opinion) -> Remark:
    label = f"Opinion of {opinion.model}"
    if not opinion.counts:
        return Remark(Standing.UNCHECKED, f"{label}, not counted: it points to no sentence on the page.")
    standing = Standing.DOUBTED if _SUPPORT_BY_STANCE[opinion.stance].is_doubted else Standing.PLAIN
    return Remark(standing, f"{label}: {_STANCES[opinion.stance]}. {opinion.explanation}".strip())


def origin_label(copy: Copy, user: str = "you") -> str:
    """Say where a copy came from. `user` is what to call the person who supplied or captured it."""
    if copy.signed_in:
        words = "copy from a browser opened by {user}"
    elif copy.first_origin in (Origin.SUPPLIED, Origin.ARCHIVE):
        words = _ORIGINS[copy.first_origin]
    else:
        return _ORIGINS[copy.origin].format(user=user)
    return words.format(user=user) + (", kept from earlier" if copy.origin is Origin.LIBRARY else "")


def copy_label(copy: Copy) -> str:
    """Describe a copy, as in `our copy, 2 Jan 2027`."""
    return f"{origin_label(copy)}, {day_label(copy.taken_at)}"


def unfinished_label(holder: ClaimHolder) -> str | None:
    """Say why an answer is not whole, if it is not. Only a turn can be left unfinished."""
    return _UNFINISHED.get(holder.status) if isinstance(holder, Turn) else None


def tally(text: CitedText) -> list[Remark]:
    """Count the checks and decisions, for the line under an exported text."""
    holder, claims = text.holder, text.claims
    findings = [check_of(holder, citation).finding for citation in text.citations]
    verdicts = Counter(finding.verdict for finding in findings)
    decisions = Counter(review_of(holder, claim_id).decision for claim_id in claims)
    figures = [check for claim in claims.values() for check in claim_figures(holder, claim)]
    missing = sum(check.is_unbacked for check in figures)
    doubted = sum(claim_standing(holder, claim) is Standing.DOUBTED for claim in claims.values())
    counts = [
        (Standing.DOUBTED, doubted, "claim doubted", "claims doubted"),
        (Standing.FOUND, verdicts[Verdict.FOUND], "quote found", "quotes found"),
        (Standing.DOUBTED, verdicts[Verdict.CHANGED], "quote changed", "quotes changed"),
        (Standing.DOUBTED, verdicts[Verdict.ABSENT], "quote not on its page", "quotes not on their pages"),
        (Standing.DOUBTED, missing, "figure not on its page", "figures not on their pages"),
        (Standing.UNSOURCED, len(text.unsourced), "claim has no source", "claims have no source"),
        (Standing.UNCHECKED, verdicts[Verdict.UNCHECKED], "unchecked", "unchecked"),
        (Standing.ACCEPTED, decisions[Decision.ACCEPTED], "accepted", "accepted"),
        (Standing.REJECTED, decisions[Decision.REJECTED], "rejected", "rejected"),
    ]
    remarks = [Remark(standing, counted(n, one, many)) for standing, n, one, many in counts if n]
    if not findings and not text.is_arriving and text.written:
        remarks.insert(0, Remark(Standing.DOUBTED, "No citations: nothing here points to a source"))
    return remarks
