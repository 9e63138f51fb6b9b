"""Checks a text's claims again in the copies that come by other ways than the plain download."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from desktop_app.model.check_wording import explain_reason
from desktop_app.model.checks import Check, Copy, Origin, Reason, Unreadable, Verdict
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Claim
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.ids import now
from desktop_app.model.sources import Source
from desktop_app.model.standing import check_of
from desktop_app.research.checks.claims import ClaimChecker
from desktop_app.research.pages.browser import Browser
from desktop_app.research.pages.consent import Occasion, Why
from desktop_app.research.pages.finder import PageFinder
from desktop_app.research.pages.gate import DownloadGate
from desktop_app.research.pages.pictures import Pictures
from desktop_app.research.pages.sources import GotPage, Wanted
from desktop_app.research.pages.store import PageStore
from desktop_app.system.threads import in_thread

if TYPE_CHECKING:
    from desktop_app.evidence.browser.driver import BrowserWindow


class OtherWays:
    """Gets a better copy of a source, by itself or at a click, and checks the claims that cite it."""

    def __init__(
        self,
        gate: DownloadGate,
        browser: Browser,
        finder: PageFinder,
        pages: PageStore,
        pictures: Pictures,
        claims: ClaimChecker,
    ) -> None:
        self._gate, self._browser, self._finder = gate, browser, finder
        self._pages, self._pictures, self._claims = pages, pictures, claims
        self._replacing = asyncio.Lock()
        """A claim with two sources must not have both replaced at once, or one would undo the other."""

    async def look_further(self, text: CitedText, source: Source, occasion: Occasion) -> None:
        """Try whichever ways are allowed for a source that has not shown its quotes."""
        wanted, check = Wanted.of(text, source), _wanting_check(text, source)
        if check is None:
            return
        file = await self._pages.file(check.copy) if check.copy else None
        first = GotPage.reused(check.copy, file) if check.copy and file else check.finding.reason
        got = await self._finder.improve(wanted, first or Reason.NOT_CAPTURED, occasion)
        # The user may have supplied or captured the page meanwhile.
        if got and (latest := _wanting_check(text, source)) and latest.copy == check.copy:
            await self._use(text, source, got, _citing(text, source))

    async def from_archive(self, text: CitedText, source: Source) -> None:
        """Check a source against the archive's copy nearest to the day on which the text was written."""
        try:
            occasion = Occasion(Why.CLICKED, text, Origin.ARCHIVE)
            got = await self._finder.from_archive(Wanted.of(text, source), occasion)
        except Unreadable as failure:
            raise QuotetrailError(_why_not_archived(failure.reason)) from failure
        await self._use(text, source, got, _unsettled(text, source))

    @asynccontextmanager
    async def opened(self, text: CitedText, source: Source) -> "AsyncIterator[BrowserWindow]":
        """Show a source in the browser's window, so that the user can get in and `capture` it."""
        try:
            policy = self._gate.admit(Origin.BROWSER, Occasion(Why.CLICKED, text, Origin.BROWSER))
            async with self._browser.window(source.url or "", policy) as window:
                yield window
        except Unreadable as failure:
            raise QuotetrailError(f"The page was not opened: {explain_reason(failure.reason)}.") from failure

    async def capture(self, text: CitedText, source: Source, window: "BrowserWindow") -> None:
        """Keep what the window shows, and the user's sign-in. If this raises, they can try again."""
        try:
            download = await window.copy()
            await self._pages.checker.read(download.file)
            sign_in = await window.sign_in()
        except Unreadable as failure:
            raise QuotetrailError(f"Nothing was captured: {explain_reason(failure.reason)}.") from failure
        await in_thread(self._browser.sign_ins.save, source.url or "", sign_in)
        got = GotPage(download.file, download.final_url, Origin.BROWSER, now(), signed_in=True)
        copy = await self._use(text, source, got, _unsettled(text, source))
        if picture := await window.picture():
            await self._pictures.keep(text, copy, picture)

    async def _use(self, text: CitedText, source: Source, got: GotPage, claims: Iterable[Claim]) -> Copy:
        copy = await self._pages.keep(text.holder, source.url, got)
        async with self._replacing:
            for claim in claims:
                before = _checks(text, claim, source)[0].copy
                await self._claims.check(text, claim, {source.key: copy})
                if got.origin is Origin.ARCHIVE and before and before.origin is not Origin.ARCHIVE:
                    # That the live page says something else by now is worth knowing.
                    await self._claims.note_recheck(text, claim, {source.key: before}, before.taken_at)
        return copy


def _citing(text: CitedText, source: Source) -> list[Claim]:
    return [claim for claim in text.claims.values() if _checks(text, claim, source)]


def _unsettled(text: CitedText, source: Source) -> list[Claim]:
    """List the claims with a quote from the source that has not been found. The others keep their copy."""
    return [
        claim
        for claim in text.claims.values()
        if any(check.finding.verdict is not Verdict.FOUND for check in _checks(text, claim, source))
    ]


def _checks(text: CitedText, claim: Claim, source: Source) -> list[Check]:
    return [check_of(text.holder, each) for each in claim.citations if each.source.key == source.key]


def _wanting_check(text: CitedText, source: Source) -> Check | None:
    checks = (check_of(text.holder, each) for each in text.citations if each.source.key == source.key)
    return next((check for check in checks if check.wants_better_copy), None)


def _why_not_archived(reason: Reason) -> str:
    if reason is Reason.GONE:
        return "The Wayback Machine has no copy of this page."
    if reason is Reason.PRIVATE_ADDRESS:
        return "This address is on a private network, so the Wayback Machine was not told of it."
    return f"The Wayback Machine gave no copy: {explain_reason(reason)}."
