"""Finds a better copy of a page when the plain download does not show its quotes.

The other ways are tried in this order, each only as far as the gate allows, until every quote is found:

1. the browser, for a page that needs scripts, refused us or lacks a quote;
2. the browser with the user's sign-in for that site, if they have made one;
3. our earlier copies, for a page that could not be read;
4. the archive, for a page that is gone or lacks a quote.

A copy takes the place of the one before only if it shows more. So an old copy that lacks a quote, or a wall
that we do not recognise, never turns "could not be read" into "is not on the page".
"""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from msgspec import Struct

from desktop_app.model.checks import Copy, Origin, Reason, Unreadable, Verdict
from desktop_app.model.claims import ClaimHolder
from desktop_app.model.pages.page import PDF_TYPE
from desktop_app.research.pages.browser import Browser, BrowserLoad
from desktop_app.research.pages.consent import Occasion
from desktop_app.research.pages.gate import DownloadGate
from desktop_app.research.pages.sources import ArchiveCopy, GotPage, PageSource, Wanted
from desktop_app.research.pages.store import PageStore

_SHUT_OUT = {Reason.BLOCKED, Reason.WALL, Reason.NEEDS_SCRIPTS}
_VANISHED = {Reason.GONE, Reason.OFFLINE, Reason.SITE_ERROR, Reason.TIMED_OUT, Reason.CERTIFICATE}


class _Showing(Struct, frozen=True):
    """What one copy shows of the quotes."""

    reason: Reason | None = None
    """Why it could not be read, or not all of it."""
    found: frozenset[str] = frozenset()
    has_changed_quote: bool = False
    is_pdf: bool = False


class PageFinder:
    """Knows the ways to a page, and which of two copies is the better."""

    def __init__(self, pages: PageStore, gate: DownloadGate, browser: Browser) -> None:
        self._pages, self._gate = pages, gate
        self._browser_loads = (BrowserLoad(browser), BrowserLoad(browser, signed_in=True))
        self._archive = ArchiveCopy()

    async def get(self, wanted: Wanted, occasion: Occasion, *, live: bool = False) -> GotPage | Reason:
        """Return the best copy that can be had. If `live`, it must show the page as it is now."""
        first = await self._pages.get(wanted.url, occasion)
        return await self.improve(wanted, first, occasion, live=live) or first

    async def capture(
        self, holder: ClaimHolder, wanted: Wanted, occasion: Occasion, *, live: bool = False
    ) -> Copy | Reason:
        """Get the best copy and keep it for `holder`, or say why there is none."""
        got = await self.get(wanted, occasion, live=live)
        return got if isinstance(got, Reason) else await self._pages.keep(holder, wanted.url, got)

    async def from_archive(self, wanted: Wanted, occasion: Occasion) -> GotPage:
        """Return the archive's copy, whatever it shows. Raises `Unreadable`."""
        got = await self._gate.get(self._archive, wanted, occasion)
        await self._pages.checker.read(got.file)
        return got

    async def improve(
        self, wanted: Wanted, first: GotPage | Reason, occasion: Occasion, *, live: bool = False
    ) -> GotPage | None:
        """Return a copy that shows more than `first`, if there is one."""
        may_leave = any(self._gate.allows(way, occasion) for way in (Origin.BROWSER, Origin.ARCHIVE))
        if not may_leave and (live or not await self._pages.earlier_copies(wanted.url)):
            return None
        best, best_page = await self._showing(wanted, first), None
        if _is_complete(wanted, best):
            return None
        async with aclosing(self._candidates(wanted, best, occasion, live)) as candidates:
            async for page in candidates:
                showing = await self._showing(wanted, page)
                if _is_better(wanted, showing, best, is_live=page.origin is Origin.BROWSER):
                    best, best_page = showing, page
                if _is_complete(wanted, best):
                    break
        return best_page

    async def _candidates(
        self, wanted: Wanted, first: _Showing, occasion: Occasion, live: bool
    ) -> AsyncGenerator[GotPage, None]:
        if first.reason in _SHUT_OUT or (first.reason is None and not first.is_pdf):
            for source in self._browser_loads:
                if page := await self._try(source, wanted, occasion):
                    yield page
        if live:
            return
        if first.reason in _SHUT_OUT | _VANISHED:
            for copy in await self._pages.earlier_copies(wanted.url):
                if file := await self._pages.file(copy):
                    yield GotPage.reused(copy, file)
        may_be_archived = first.reason is None or first.reason in _VANISHED
        if may_be_archived and (page := await self._try(self._archive, wanted, occasion)):
            yield page

    async def _try(self, source: PageSource, wanted: Wanted, occasion: Occasion) -> GotPage | None:
        with suppress(Unreadable):  # The reason that the plain download gave stands.
            return await self._gate.get(source, wanted, occasion)
        return None

    async def _showing(self, wanted: Wanted, page: GotPage | Reason) -> _Showing:
        from desktop_app.evidence.checker import CitedQuote  # It is slow to import.

        if isinstance(page, Reason):
            return _Showing(page)
        quotes = wanted.quotes or ("",)
        findings = await self._pages.checker.check_claim("", "", [CitedQuote(q, page.file) for q in quotes])
        reasons = (each.reason for each in findings if each.reason is not Reason.EMPTY_QUOTE)
        verdicts = dict(zip(quotes, (each.verdict for each in findings), strict=True))
        return _Showing(
            next(filter(None, reasons), None),
            frozenset(quote for quote, verdict in verdicts.items() if verdict is Verdict.FOUND),
            Verdict.CHANGED in verdicts.values(),
            page.file.content_type == PDF_TYPE,
        )


def _is_complete(wanted: Wanted, showing: _Showing) -> bool:
    return showing.reason is None and showing.found.issuperset(wanted.quotes)


def _is_better(wanted: Wanted, new: _Showing, old: _Showing, *, is_live: bool) -> bool:
    if new.found != old.found:
        return new.found > old.found
    if new.reason is not None:
        return False
    if not wanted.quotes:
        return old.reason is not None
    has_more = old.reason is Reason.NEEDS_SCRIPTS or (new.has_changed_quote and not old.has_changed_quote)
    return is_live and has_more
