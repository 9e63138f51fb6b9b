"""Gets a page in a way that the user has clicked on: in the browser's window, or from the archive."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from desktop_app.model.check_wording import NO_BROWSER
from desktop_app.model.cited_text import CitedText
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.sources import Source
from desktop_app.research.pages.consent import Consent
from desktop_app.system.tasks import Tasks
from desktop_app.ui.panel.ports import Requests
from desktop_app.ui.widgets.prompts import confirm
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.status import StatusReporter

if TYPE_CHECKING:
    from desktop_app.evidence.browser.driver import BrowserWindow
    from desktop_app.research.checks.other_ways import OtherWays
    from desktop_app.research.pages.browser import Browser

_WHAT_OPENING_DOES = (
    "The page opens in a window of your browser that is Quotetrail's own, without your history or sign-ins. "
    "It runs the page's scripts and contacts its advertisers and other third parties, which see your network "
    "address. If you sign in there, that is remembered for this site until you clear it in Settings."
)
_INSTRUCTION = (
    "{site} is open in the browser. Get to the page there, signing in if need be, then press Capture."
)


class CaptureController:
    """Runs "Open and capture", for one page at a time, and "Look in the Wayback Machine"."""

    def __init__(
        self,
        window: MainWindow,
        panel: Requests,
        status: StatusReporter,
        tasks: Tasks,
        consent: Consent,
        browser: "Callable[[], Browser]",
        other_ways: "Callable[[], OtherWays]",
    ) -> None:
        self._window, self._status, self._tasks = window, status, tasks
        self._consent, self._browser, self._other_ways = consent, browser, other_ways
        self._has_agreed = self._is_open = False
        self._in_archive: set[tuple[str, str]] = set()
        panel.open_requested.connect(lambda text, source: tasks.start(self._open(text, source)))
        panel.archive_requested.connect(lambda text, source: tasks.start(self._from_archive(text, source)))

    async def _from_archive(self, text: CitedText, source: Source) -> None:
        self._refuse_in_demo()
        if (key := (text.id, source.key)) in self._in_archive:
            return
        self._in_archive.add(key)
        try:
            with self._status.working("Looking in the Wayback Machine…"):
                await self._other_ways().from_archive(text, source)
        finally:
            self._in_archive.remove(key)

    async def _open(self, text: CitedText, source: Source) -> None:
        self._refuse_in_demo()
        if self._is_open:
            self._status.say("A page is already open in the browser. Capture or cancel that one first.")
            return
        self._is_open = True
        try:
            if await self._may_open():
                self._window.banners.say("capturing", f"Opening {source.site}…", closable=False)
                async with self._other_ways().opened(text, source) as page:
                    await self._capture_when_told(text, source, page)
        finally:
            self._is_open = False
            self._window.banners.clear("capturing")

    async def _may_open(self) -> bool:
        if not await self._browser().is_installed():
            raise QuotetrailError(NO_BROWSER)
        if not self._has_agreed and not self._consent.browser_choice:
            self._has_agreed = await confirm(self._window, "Open and capture", _WHAT_OPENING_DOES, "Open")
            return self._has_agreed
        return True

    async def _capture_when_told(self, text: CitedText, source: Source, page: "BrowserWindow") -> None:
        """Leave the page open until a capture succeeds, or the user cancels or closes it."""
        presses: asyncio.Queue[bool] = asyncio.Queue()
        closed = self._tasks.start(page.closed())
        closed.add_done_callback(lambda _: presses.put_nowait(False))
        choices = {"Capture": lambda: presses.put_nowait(True), "Cancel": lambda: presses.put_nowait(False)}
        banners, instruction = self._window.banners, _INSTRUCTION.format(site=source.site)
        banners.say("capturing", instruction, choices, closable=False)
        try:
            while await presses.get():
                banners.say("capturing", f"Capturing {source.site}…", closable=False)
                try:
                    await self._other_ways().capture(text, source, page)
                except QuotetrailError as error:
                    banners.say("capturing", f"{error} {instruction}", choices, closable=False)
                else:
                    return
        finally:
            closed.cancel()

    def _refuse_in_demo(self) -> None:
        if self._window.is_demo:
            raise QuotetrailError("The demo's pages are invented, so no browser or archive can show them.")
