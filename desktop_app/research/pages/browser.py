"""The user's browser, as a way to get a page."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_app.model.checks import Origin, Reason, Unreadable
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.ids import now
from desktop_app.research.events import Events
from desktop_app.research.pages.sources import GotPage, Wanted
from desktop_app.system.threads import in_thread

if TYPE_CHECKING:  # Most starts need no browser.
    from desktop_app.evidence.browser.driver import BrowserDriver, BrowserWindow
    from desktop_app.evidence.browser.sign_ins import SignIns
    from desktop_app.evidence.download import DownloadPolicy


class Browser:
    """Holds the one driver, and the sign-ins that the user has made in it."""

    def __init__(self, folder: Path, events: Events) -> None:
        self._folder = folder
        self._driver: BrowserDriver | None = None
        self.unavailable = events.browser_unavailable

    @property
    def driver(self) -> "BrowserDriver":
        from desktop_app.evidence.browser.driver import BrowserDriver

        self._driver = self._driver or BrowserDriver()
        return self._driver

    @property
    def sign_ins(self) -> "SignIns":
        from desktop_app.evidence.browser.sign_ins import SignIns

        return SignIns(self._folder)

    async def is_installed(self) -> bool:
        from desktop_app.evidence.browser.installed import find_browser

        return await in_thread(find_browser) is not None

    @asynccontextmanager
    async def window(self, url: str, policy: "DownloadPolicy") -> "AsyncIterator[BrowserWindow]":
        """Show a page to the user, signed in as they were the last time."""
        async with self.driver.window(url, policy, await in_thread(self.sign_ins.load, url)) as window:
            yield window

    async def close(self) -> None:
        if self._driver:
            await self._driver.aclose()


class BrowserLoad:
    """A page as the browser shows it out of sight, once its scripts have run."""

    origin = Origin.BROWSER

    def __init__(self, browser: Browser, *, signed_in: bool = False, with_picture: bool = False) -> None:
        self._browser, self._signed_in, self._with_picture = browser, signed_in, with_picture

    async def get(self, wanted: Wanted, policy: "DownloadPolicy") -> GotPage:
        sign_in = await in_thread(self._browser.sign_ins.load, wanted.url) if self._signed_in else None
        if self._signed_in and sign_in is None:
            raise Unreadable(Reason.WALL)
        try:
            page = await self._browser.driver.load(
                wanted.url, policy, wanted.quotes, sign_in=sign_in, with_picture=self._with_picture
            )
        except Unreadable:
            raise
        except QuotetrailError as error:
            self._browser.unavailable.emit(str(error))
            raise Unreadable(Reason.NEEDS_SCRIPTS) from error
        file, final_url = page.download.file, page.download.final_url
        return GotPage(file, final_url, self.origin, now(), signed_in=self._signed_in, picture=page.picture)
