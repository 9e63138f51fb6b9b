"""The analyst's corrections, which lie beside the record and are checked like any other wording."""

import asyncio
import re

from msgspec import structs

from desktop_app.model.checks import NOT_CHECKED, Check, Opinion
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Claim
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.standing import check_of, review_of
from desktop_app.research.annotations import AnnotationStore
from desktop_app.research.checks.claims import ClaimChecker
from desktop_app.text.plain import one_line

_LONGEST = 5000


class Corrections:
    """Records a correction, and holds it against the copies that we have. Nothing leaves the computer."""

    def __init__(self, annotations: AnnotationStore, claims: ClaimChecker) -> None:
        self._annotations, self._claims = annotations, claims

    async def correct(self, text: CitedText, claim_id: int, wording: str) -> None:
        """Put `wording` in place of the claim's own. An empty one takes the correction back."""
        if len(wording) > _LONGEST:
            raise QuotetrailError(f"A correction can have up to {_LONGEST:,} characters.")
        # A cell in which nothing was found becomes a claim only by its correction.
        claim, review = text.claims.get(claim_id), review_of(text.holder, claim_id)
        wording = "\n".join(map(one_line, wording.strip().split("\n")))
        correction = "" if claim and wording == claim.wording else wording
        if correction == review.correction:
            return
        # Findings, opinion and decision were about other words. They go first, in case we are killed.
        saving = []
        if stale := _without_findings(text, claim):
            saving.append(self._annotations.put(text, stale))
        if opinion := text.holder.opinions.get(claim_id):
            saving.append(self._annotations.put(text, {claim_id: Opinion.void(opinion.model, opinion.cost)}))
        changed = structs.replace(review, correction=correction, decision=None)
        saving.append(self._annotations.put(text, {claim_id: changed}))
        await asyncio.shield(asyncio.gather(*saving))  # They are written in order, even if we are cancelled.
        if claim and claim.citations:
            await self._claims.check(text, text.claims[claim_id], {})


def _without_findings(text: CitedText, claim: Claim | None) -> dict[str, Check]:
    """Return the claim's checks with their copies alone. Whoever next looks at such a check renews it."""
    checks = {each.key: check_of(text.holder, each) for each in claim.citations} if claim else {}
    return {
        key: structs.replace(check, finding=NOT_CHECKED.finding)
        for key, check in checks.items()
        if check.copy
    }


def in_page_wording(text: CitedText, claim_id: int) -> str | None:
    """Return the claim with the page's words in place of those that differ, or None if none can be."""
    claim = text.claims[claim_id]
    current = claim.correction or claim.wording
    findings = [check_of(text.holder, citation).finding for citation in claim.citations]
    pairs = [(each.claim, each.page) for finding in findings for each in finding.conflicts]
    pairs += [(each.quoted, each.on_page) for finding in findings for each in finding.differences]
    swaps = {ours: theirs for ours, theirs in reversed(pairs) if ours and theirs}
    if not swaps:
        return None
    either = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    # `5%` is no part of `15%` or of `2.5%`. All are swapped in one pass, since two may trade places.
    pattern = rf"(?<![A-Za-z\d])(?<!\d[.,])(?:{either})(?![A-Za-z\d])(?![.,]\d)"
    wording = re.sub(pattern, lambda found: swaps.pop(found[0], found[0]), current)
    return None if wording == current else wording
