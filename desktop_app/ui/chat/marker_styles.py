"""How each claim of a text looks, worked out again only where a citation, check or review has changed."""

from collections.abc import Mapping

from desktop_app.model.check_wording import conflict_remark
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Claim, ClaimHolder
from desktop_app.model.per_claim import per_claim
from desktop_app.model.standing import Standing, check_of, citation_standing, claim_standing
from desktop_app.ui.typesetting.claim_look import ClaimLook, MarkerPill, NoSource


def claim_looks(text: CitedText) -> Mapping[int, ClaimLook]:
    """Return each claim's look. One that has not changed is the same object as last time."""
    return per_claim(text, _look)


def _look(holder: ClaimHolder, claim: Claim) -> ClaimLook:
    standing = claim_standing(holder, claim)
    if not claim.citations:
        pill = MarkerPill(NoSource(claim.id), standing)
        return ClaimLook((pill,), is_unsourced=standing is Standing.UNSOURCED)
    pills = (MarkerPill(citation, citation_standing(holder, citation)) for citation in claim.citations)
    return ClaimLook(tuple(pills), _doubts(holder, claim) if standing is Standing.DOUBTED else ())


def _doubts(holder: ClaimHolder, claim: Claim) -> tuple[tuple[str, str], ...]:
    """List the words of a claim that its checks doubt, each with the reason."""
    findings = [check_of(holder, citation).finding for citation in claim.citations]
    differing = {each.claim: conflict_remark(each).text for found in findings for each in found.conflicts}
    for change in (each for found in findings for each in found.differences if each.quoted and each.on_page):
        differing.setdefault(change.quoted, f"The page says {change.on_page}.")
    missing = {
        words: f"{words} is not on the cited page."
        for found in findings
        for words in (*found.missing_figures, *found.missing_names, *found.missing_words)
        if not any(words in longer for longer in differing)
    }
    return tuple((words, reason) for words, reason in (differing | missing).items() if words.strip())
