"""Runs the browser while there is work for it.

Playwright and the guard live on a thread with an event loop of its own, so that the window never waits for
their imports or their traffic. That thread holds the browser open, and both end when the work does. Each
job is a coroutine that is sent over to that loop.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from concurrent.futures import Future
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct

from desktop_app.evidence.browser.installed import find_browser
from desktop_app.evidence.browser.limits import BrowserLimits
from desktop_app.evidence.download import Download, DownloadPolicy
from desktop_app.model.check_wording import NO_BROWSER
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.pages.page import PageFile

if TYPE_CHECKING:
    from playwright.async_api import Browser

    from desktop_app.evidence.browser.visit import Visit

_PAGES_AT_ONCE = 4
_CLOSING_SECONDS = 3

T = TypeVar("T")


class Rendering(Struct, frozen=True):
    """A page as the browser showed it."""

    download: Download
    picture: PageFile | None = None


class _Running:
    """One run of the browser, from its start until `stop`."""

    def __init__(self, program: str, *, visible: bool) -> None:
        self._started: Future[tuple[asyncio.AbstractEventLoop, Browser]] = Future()
        self._stopping: Future[None] = Future()
        self._jobs: set[asyncio.Task[Any]] = set()
        self.ended: Future[None] = Future()
        threading.Thread(target=self._serve, args=(program, visible), daemon=True).start()

    async def run(self, job: "Callable[[Browser], Coroutine[Any, Any, T]]") -> T:
        loop, browser = await _result_of(self._started)
        if self._stopping.done():
            raise Unreadable(Reason.UNREADABLE)
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._do(job, browser), loop))

    @property
    def has_crashed(self) -> bool:
        started = self._started
        return started.done() and not started.exception() and not started.result()[1].is_connected()

    def stop(self) -> None:
        if not self._stopping.done():
            self._stopping.set_result(None)

    def _serve(self, program: str, visible: bool) -> None:
        try:
            asyncio.run(self._hold_open(program, visible))
        except Exception as error:
            if not self._started.done():
                self._started.set_exception(error)
        finally:
            self.ended.set_result(None)

    async def _hold_open(self, program: str, visible: bool) -> None:
        from desktop_app.evidence.browser.launch import launched

        async with launched(program, visible=visible) as browser:
            self._started.set_result((asyncio.get_running_loop(), browser))
            await asyncio.wrap_future(self._stopping)
            if self._jobs:  # Those that were cancelled are still closing their pages.
                await asyncio.wait(self._jobs, timeout=_CLOSING_SECONDS)

    async def _do(self, job: "Callable[[Browser], Coroutine[Any, Any, T]]", browser: "Browser") -> T:
        """Run a job, and give a reason in place of Playwright's errors."""
        from playwright.async_api import Error

        task = asyncio.create_task(job(browser))
        self._jobs.add(task)
        task.add_done_callback(self._jobs.discard)
        try:
            return await task
        except TimeoutError as error:
            raise Unreadable(Reason.TIMED_OUT) from error
        except Error as error:
            raise Unreadable(Reason.UNREADABLE) from error


class BrowserWindow:
    """A page that the user sees and handles."""

    def __init__(self, running: _Running, visit: "Visit", limits: BrowserLimits) -> None:
        self._running, self._visit, self._limits = running, visit, limits

    async def copy(self) -> Download:
        return await self._running.run(lambda _: asyncio.wait_for(self._visit.copy(), self._limits.seconds))

    async def picture(self) -> PageFile | None:
        return await self._running.run(lambda _: self._visit.picture())

    async def sign_in(self) -> Any:
        return await self._running.run(
            lambda _: asyncio.wait_for(self._visit.sign_in(), self._limits.seconds)
        )

    async def closed(self) -> None:
        """Wait until the user closes the window."""
        with suppress(Unreadable):  # It has closed already.
            await self._running.run(lambda _: self._visit.closed.wait())


class BrowserDriver:
    """Loads pages in the installed browser, which starts when it is needed and exits when it is idle.

    A page that cannot be had raises `Unreadable`, and a browser that cannot start `QuotetrailError`.
    """

    def __init__(self, limits: BrowserLimits | None = None) -> None:
        self._limits = limits or BrowserLimits()
        self._hidden: _Running | None = None
        self._runs: list[_Running] = []
        self._jobs = 0
        self._idle: asyncio.TimerHandle | None = None
        self._places = asyncio.Semaphore(_PAGES_AT_ONCE)

    async def load(
        self,
        url: str,
        policy: DownloadPolicy,
        quotes: Sequence[str] = (),
        *,
        sign_in: Any = None,
        with_picture: bool = False,
    ) -> Rendering:
        """Load a page out of sight, and give `quotes` time to appear on it."""

        async def job(browser: "Browser") -> Rendering:
            from desktop_app.evidence.browser.visit import visiting

            async with visiting(browser, policy, self._limits, sign_in) as visit:
                async with asyncio.timeout(self._limits.seconds):
                    await visit.go_to(url)
                    await visit.settle(quotes)
                    download = await visit.copy()
                return Rendering(download, await visit.picture() if with_picture else None)

        # Pictures take no place, so that no page's text waits for one. Their caller asks for few at a time.
        async with nullcontext() if with_picture else self._places, self._in_use() as running:
            return await running.run(job)

    @asynccontextmanager
    async def window(self, url: str, policy: DownloadPolicy, sign_in: Any) -> AsyncIterator[BrowserWindow]:
        """Show a page in a window, until the block is left."""
        stack = AsyncExitStack()

        async def show(browser: "Browser") -> "Visit":
            from desktop_app.evidence.browser.visit import visiting

            opening = visiting(browser, policy, self._limits, sign_in, visible=True)
            visit = await stack.enter_async_context(opening)
            try:
                await visit.go_to(url)
            except Unreadable as failure:
                if failure.reason.is_our_refusal:  # The user may be able to get past any other.
                    raise
            return visit

        running = self._start(visible=True)
        try:
            yield BrowserWindow(running, await running.run(show), self._limits)
        finally:
            with suppress(QuotetrailError):
                await running.run(lambda _: stack.aclose())
            running.stop()

    async def aclose(self) -> None:
        if self._idle:
            self._idle.cancel()
        for running in self._runs:
            running.stop()
        await asyncio.gather(*(_result_of(running.ended) for running in self._runs))
        self._hidden, self._runs = None, []

    @asynccontextmanager
    async def _in_use(self) -> AsyncIterator[_Running]:
        if self._idle:
            self._idle.cancel()
        if self._hidden and self._hidden.has_crashed:
            self._rest()
        running = self._hidden = self._hidden or self._start(visible=False)
        self._jobs += 1
        try:
            yield running
        finally:
            self._jobs -= 1
            if not self._jobs:
                self._idle = asyncio.get_running_loop().call_later(self._limits.idle_seconds, self._rest)

    def _start(self, *, visible: bool) -> _Running:
        program = find_browser()
        if program is None:
            raise QuotetrailError(NO_BROWSER)
        running = _Running(program, visible=visible)
        self._runs = [*(each for each in self._runs if not each.ended.done()), running]
        return running

    def _rest(self) -> None:
        if self._hidden:
            self._hidden.stop()
            self._hidden = None


async def _result_of(shared: Future[T]) -> T:
    """Wait for a future that others need too, and that a cancelled waiter must therefore leave alone."""
    return await asyncio.shield(asyncio.wrap_future(shared))
