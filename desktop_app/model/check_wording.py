"""The words for what was checked, so that window, terminal and exports say the same.

They state facts about a page. None of them says that a claim is true.
"""

from collections import Counter

from msgspec import Struct

from desktop_app.model.checks import (
    Check,
    Conflict,
    Copy,
    Decision,
    Finding,
    Opinion,
    Origin,
    Place,
    Reason,
    Recheck,
    Review,
    Stance,
    Verdict,
)
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.model.standing import (
    SUPPORT_BY_STANCE,
    Standing,
    check_of,
    claim_figures,
    claim_standing,
    is_checked_without_quote,
    opinion_of,
    review_of,
)
from desktop_app.model.turn import Status, Turn
from desktop_app.text.plain import counted, day_label, one_line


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
        case Verdict.UNCHECKED if is_checked_without_quote(finding):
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
    standing = Standing.DOUBTED if SUPPORT_BY_STANCE[opinion.stance].is_doubted else Standing.PLAIN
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
