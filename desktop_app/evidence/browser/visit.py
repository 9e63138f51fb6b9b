"""One page in the browser: loading it, waiting for its text, and taking its copy and its picture."""

import asyncio
import base64
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

from playwright.async_api import Browser, BrowserContext, Error, Frame, Page, Request, Response

from desktop_app.evidence.browser.guard import Guard
from desktop_app.evidence.browser.launch import THROUGH_PROXY_TOO
from desktop_app.evidence.browser.limits import BrowserLimits
from desktop_app.evidence.content_types import is_pdf
from desktop_app.evidence.download import Download, DownloadPolicy
from desktop_app.evidence.transport import Transport, refusal_for
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.pages.page import PDF_TYPE, PageFile
from desktop_app.model.quotes import clean_quote
from desktop_app.model.sites import host_name
from desktop_app.system.bundled import resource
from desktop_app.system.network import USER_AGENT

_WIDTH, _HEIGHT = 1200, 900
_SHEET_HEIGHT = 1700
_MOST_SHEETS = 40
_MOST_FRAMES = 20
_FRAME_SECONDS = 2
_LOOK_SECONDS = 0.1
_STILL_SECONDS = 0.3
"""How long a page that shows all that is wanted must stay unchanged."""
_TELLING_LETTERS = 40


@asynccontextmanager
async def visiting(
    browser: Browser, policy: DownloadPolicy, limits: BrowserLimits, sign_in: Any, *, visible: bool = False
) -> AsyncIterator["Visit"]:
    """Open an empty page behind a guard of its own. It shares nothing with others, and leaves nothing."""
    async with AsyncExitStack() as stack:
        guard = Guard(policy, float("inf") if visible else limits.traffic)
        proxy = await guard.start()
        stack.push_async_callback(guard.close)
        context = await browser.new_context(
            proxy={"server": proxy, "bypass": THROUGH_PROXY_TOO},
            user_agent=await _user_agent(browser),
            storage_state=sign_in,
            accept_downloads=False,
            service_workers="block",
            viewport=None if visible else {"width": _WIDTH, "height": _HEIGHT},
            no_viewport=visible,
        )
        stack.push_async_callback(_close, context)
        yield Visit(await context.new_page(), guard, limits, visible=visible)


class Visit:
    """A page and its requests. Its methods raise `Unreadable`, or Playwright's `Error` if the page dies."""

    def __init__(self, page: Page, guard: Guard, limits: BrowserLimits, *, visible: bool) -> None:
        self._page, self._guard, self._limits = page, guard, limits
        self._is_visible = visible
        self._pending: set[Request] = set()
        self._destination, self._status = "", 200
        self.closed = asyncio.Event()
        """Set once the user has closed the page."""
        page.on("close", lambda _: self.closed.set())
        page.context.on("request", self._on_request)
        page.context.on("response", self._on_response)
        page.context.on("requestfinished", lambda request: self._pending.discard(request))
        page.context.on("requestfailed", lambda request: self._pending.discard(request))
        if visible:
            page.on("dialog", lambda _: None)  # Or Playwright would dismiss what is for the user to answer.
        else:
            page.context.on("page", _close)

    async def go_to(self, url: str) -> None:
        address = Transport.locate(url)
        route = url.strip().partition("#")[2]  # An app's pages may differ in nothing else.
        try:
            await self._page.goto(f"{address}#{route}" if route else str(address), wait_until="commit")
        except Error as error:
            raise Unreadable(self._why_not_loaded(error.message)) from error

    async def settle(self, quotes: Sequence[str]) -> None:
        """Wait until the page shows the quotes, or has stopped changing, or has had its time."""
        wanted = [_telling_part(quote) for quote in quotes]
        patience = self._limits.quiet_seconds if wanted else self._limits.quiet_seconds / 3
        began = changed = time.monotonic()
        before, state = None, {}
        while (moment := time.monotonic()) < began + self._limits.settle_seconds:
            if self._guard.is_spent:
                raise Unreadable(Reason.TOO_LARGE)
            with suppress(Error):  # The page may be on its way to another.
                state = await self._run(self._page.main_frame, "look", wanted)
            if state != before or (self._pending and not state.get("showsAll")):
                before, changed = state, moment
            if state.get("isParsed") and moment - changed > (
                _STILL_SECONDS if state["showsAll"] else patience
            ):
                return
            await asyncio.sleep(_LOOK_SECONDS)
        if not state.get("isParsed") and not state.get("showsAll"):
            raise Unreadable(Reason.TIMED_OUT)  # Part of a page would make true quotes look absent.

    async def copy(self) -> Download:
        """Return the page as it stands, with its frames, and without its scripts or what was typed in it."""
        if self._is_visible:  # The user may have pressed before the page was whole.
            await self._page.wait_for_load_state("domcontentloaded")
        if self._page.url.startswith("chrome-error:") and self._status < 300:
            raise Unreadable(self._why_not_loaded(""))
        if refusal := refusal_for(self._status):
            raise Unreadable(refusal)
        if self._guard.is_spent:
            raise Unreadable(Reason.TOO_LARGE)
        final_url = str(Transport.locate(self._page.url))
        main = self._page.main_frame
        if "html" in (content_type := await main.evaluate("document.contentType")):
            frames = await asyncio.gather(*map(self._frame_text, self._page.frames[1 : _MOST_FRAMES + 1]))
            markup = await self._run(main, "markup", {"frames": frames, "most": self._limits.size})
            body, content_type = (markup or "").encode(errors="replace"), "text/html; charset=utf-8"
        else:
            body = base64.b64decode(await self._run(main, "bytes", self._limits.size) or "")
        if not body or len(body) > self._limits.size:
            raise Unreadable(Reason.TOO_LARGE)
        return Download(final_url, PageFile.of(body, PDF_TYPE if is_pdf(body) else content_type))

    async def picture(self) -> PageFile | None:
        """Print the page as a screen shows it. There is none of a PDF, or of a page that is too heavy."""
        with suppress(Error, TimeoutError):
            async with asyncio.timeout(self._limits.picture_seconds):
                if "html" not in await self._page.evaluate("document.contentType"):
                    return None
                await self._page.emulate_media(media="screen")
                await self._run(self._page.main_frame, "pose", None)
                body = await self._page.pdf(
                    width=f"{_WIDTH}px",
                    height=f"{_SHEET_HEIGHT}px",
                    print_background=True,
                    page_ranges=f"1-{_MOST_SHEETS}",
                )
                return PageFile.of(body, PDF_TYPE) if len(body) <= self._limits.picture_size else None
        return None

    async def sign_in(self) -> Any:
        """Return the cookies and storage that the visit has gathered."""
        return await self._page.context.storage_state()

    async def _frame_text(self, frame: Frame) -> str:
        if frame.url.startswith("chrome-error:"):
            return ""
        with suppress(Error, TimeoutError):
            markup = self._run(frame, "markup", {"frames": None, "most": self._limits.size // _MOST_FRAMES})
            return await asyncio.wait_for(markup, _FRAME_SECONDS) or ""
        return ""

    async def _run(self, frame: Frame, script: str, argument: object) -> Any:
        return await frame.evaluate(resource("browser", f"{script}.js").read_text("utf-8"), argument)

    def _on_request(self, request: Request) -> None:
        self._guard.expect(request.url)
        if request.resource_type in ("document", "script", "xhr", "fetch"):
            self._pending.add(request)
        if self._is_the_page(request):
            self._destination = request.url
            # A WebSocket is reported only once it is connected, so those of the page's own site are expected.
            self._guard.expect(request.url, whole_site=True)

    def _on_response(self, response: Response) -> None:
        if self._is_the_page(response.request):
            self._status = 200 if response.status == 304 else response.status

    def _is_the_page(self, request: Request) -> bool:
        with suppress(Error):  # The first request of a new window has no frame yet.
            return request.is_navigation_request() and request.frame is self._page.main_frame
        return False

    def _why_not_loaded(self, message: str) -> Reason:
        if "ERR_CERT" in message:
            return Reason.CERTIFICATE
        refusal = self._guard.refusals.get(host_name(self._destination))
        return refusal or refusal_for(self._status) or Reason.SITE_ERROR


async def _user_agent(browser: Browser) -> str:
    """Add our name to the browser's. The contact address stays out, as every third party would get it."""
    session = await browser.new_browser_cdp_session()
    version = await session.send("Browser.getVersion")
    await session.detach()
    return f"{version['userAgent']} {USER_AGENT}"


async def _close(opened: BrowserContext | Page) -> None:
    with suppress(Error):
        await opened.close()


def _telling_part(quote: str) -> str:
    """Return enough letters of a quote to tell that it has appeared. Whether it matches is decided later."""
    longest = max(clean_quote(quote)[0].replace("...", " · ").split(" · "), key=len)
    return "".join(filter(str.isalnum, longest.lower()))[:_TELLING_LETTERS]
