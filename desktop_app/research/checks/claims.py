"""Holds one claim against copies that we already have."""

import asyncio
from collections.abc import Mapping, Sequence
from datetime import datetime

from msgspec import structs

from desktop_app.model.checks import Check, Copy, Finding, Opinion, Reason, Recheck
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Claim
from desktop_app.model.ids import now
from desktop_app.model.standing import check_of
from desktop_app.research.annotations import AnnotationStore
from desktop_app.research.pages.store import PageStore

_CLAIMS_AT_ONCE = 4
"""Each holds its pages in memory."""

Copies = Mapping[str, Copy | Reason]
"""Our copy of each source, or why there is none, by `Source.key`."""


class ClaimChecker:
    """Has the worker process examine a claim, and saves what it found. It downloads nothing."""

    def __init__(self, pages: PageStore, annotations: AnnotationStore) -> None:
        self._pages, self._annotations = pages, annotations
        self._examining = asyncio.Semaphore(_CLAIMS_AT_ONCE)

    async def check(self, text: CitedText, claim: Claim, new: Copies) -> None:
        """Replace the claim's checks. Sources that are not in `new` keep the copy that they have.

        An opinion that was given on other words is dropped.
        """
        opinion = text.holder.opinions.get(claim.id)
        if opinion and opinion.claim not in ("", claim.text):
            await self._annotations.put(text, {claim.id: Opinion.void(opinion.model, opinion.cost)})
        earlier = [check_of(text.holder, citation) for citation in claim.citations]
        pages = [
            new.get(citation.source.key) or check.copy or check.finding.reason or Reason.NOT_CAPTURED
            for citation, check in zip(claim.citations, earlier, strict=True)
        ]
        findings = await self._examine(text, claim, pages)
        # Pictures are read only now, since one may have arrived meanwhile.
        pictures = {check.copy: check.picture for check in text.holder.checks.values() if check.picture}
        checks = {
            citation.key: Check(finding, copy := _copy_or_none(page), check.recheck, pictures.get(copy))
            for citation, finding, page, check in zip(claim.citations, findings, pages, earlier, strict=True)
        }
        await self._annotations.put(text, checks)

    async def note_recheck(
        self, text: CitedText, claim: Claim, later: Copies, at: datetime | None = None
    ) -> None:
        """Note what `later` copies of some of the claim's sources say, beside the checks that stand."""
        pages = [
            later.get(each.source.key) or check_of(text.holder, each).copy or Reason.NOT_CAPTURED
            for each in claim.citations
        ]
        findings = await self._examine(text, claim, pages)
        checks = {
            each.key: structs.replace(
                check_of(text.holder, each), recheck=Recheck(at or now(), finding, _copy_or_none(page))
            )
            for each, finding, page in zip(claim.citations, findings, pages, strict=True)
            if each.source.key in later
        }
        await self._annotations.put(text, checks)

    async def _examine(self, text: CitedText, claim: Claim, pages: Sequence[Copy | Reason]) -> list[Finding]:
        """Return a finding for each citation of `claim`, given its page."""
        from desktop_app.evidence.checker import CitedQuote  # It is slow to import.

        async with self._examining:
            quotes = []
            for citation, page in zip(claim.citations, pages, strict=True):
                file = await self._pages.file(page) if isinstance(page, Copy) else page
                quotes.append(CitedQuote(citation.quote, file or Reason.NOT_CAPTURED, citation.pdf_page))
            return await self._pages.checker.check_claim(claim.text, text.question, quotes)


def _copy_or_none(page: Copy | Reason) -> Copy | None:
    return page if isinstance(page, Copy) else None
