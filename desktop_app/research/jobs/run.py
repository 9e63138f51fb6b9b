"""One spell of work on a job that this process has claimed."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import suppress

from desktop_app.library import jobs
from desktop_app.library.library import Library
from desktop_app.research.events import Events


class Run(ABC):
    """Works on a job until it is done, capped or cancelled.

    All its state is in the library, so it can be killed at any moment, and another process can cancel it.
    """

    needs_this_process = True
    """Whether closing Quotetrail would stop answers that are being paid for."""

    def __init__(self, library: Library, events: Events, job_id: str) -> None:
        self.library, self.events, self.job_id = library, events, job_id
        self.woken = asyncio.Event()
        """Set when there may be something new to do."""

    @abstractmethod
    async def work(self) -> None:
        """Return when nothing more may be sent, or raise what halted the job."""

    async def doze(self, seconds: float) -> None:
        """Wait until there may be something new to do, or for `seconds` at most."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.woken.wait()

    async def tell(self, problem: str) -> None:
        """Show what the job is waiting out, in every process. An empty text clears it."""
        await self.library.write(jobs.change, self.job_id, problem=problem)
        self.events.library_changed.emit()
