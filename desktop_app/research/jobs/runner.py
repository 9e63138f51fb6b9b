"""Starts and stops runs, and sees to it that one process at most works on each job."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from desktop_app.library import jobs
from desktop_app.library.database import Database
from desktop_app.library.library import Library
from desktop_app.model.errors import QuotetrailError
from desktop_app.research.conversation_store import tidy_name
from desktop_app.research.events import Events
from desktop_app.research.jobs.run import Run
from desktop_app.system.tasks import Tasks


class JobRunner:
    """Holds the runs of this process. It knows nothing of what they ask."""

    def __init__(self, library: Library, events: Events) -> None:
        self._library, self._events = library, events
        self._tasks = Tasks(events.trouble.emit)
        self._runs: dict[str, tuple[Run, asyncio.Task[None]]] = {}
        self._claiming = asyncio.Lock()

    @property
    def needs_this_process(self) -> bool:
        """Say whether closing now would stop answers. Queued parts go on without us."""
        return any(run.needs_this_process for run, _ in self._runs.values())

    def is_running_here(self, job_id: str) -> bool:
        return job_id in self._runs

    async def start(
        self, run: Run, make_due: Callable[[Database], object] | None = None, *, by_itself: bool = False
    ) -> None:
        """Claim the job and begin `run`, unless one is under way here. Raises `RunningElsewhere`.

        `make_due` puts parts in line. A cancellation is over, unless the work goes on `by_itself`.
        """

        def claim(db: Database) -> None:
            jobs.claim(db, run.job_id, self._library.owner)
            if make_due:
                make_due(db)
            if not by_itself:
                jobs.change(db, run.job_id, cancelled=False)

        async with self._claiming:
            await self._library.write(claim)
            if run.job_id in self._runs:
                self._runs[run.job_id][0].woken.set()
            else:
                self._runs[run.job_id] = run, self._tasks.start(self._work(run))
                await asyncio.sleep(0)  # Cancelled before its first step, it would never let go of the job.
        self._events.library_changed.emit()

    async def cancel(self, job_id: str) -> None:
        """Ask the job to stop, in whichever process it is running."""
        await self._change(job_id, cancelled=True)

    async def set_cap(self, job_id: str, cap_usd: float | None) -> None:
        await self._change(job_id, cap_usd=cap_usd)

    async def rename(self, job_id: str, typed: str) -> None:
        await self._change(job_id, title=tidy_name(typed))

    @asynccontextmanager
    async def halted(self, job_id: str) -> AsyncIterator[None]:
        """Stop the job here and claim it, so that nothing works on it. Raises `RunningElsewhere`."""
        async with self._claiming:
            if job_id in self._runs:
                self._runs[job_id][1].cancel()
                await self.finished(job_id)
            await self._library.write(jobs.claim, job_id, self._library.owner)
            yield

    async def free_stale_claims(self) -> None:
        """Let go of the jobs that a restored backup says we are still working on."""
        async with self._claiming:
            await self._library.write(jobs.free_all_but, self._library.owner, list(self._runs))

    async def finished(self, job_id: str) -> None:
        """Wait until this process is no longer working on the job."""
        if job_id in self._runs:
            await asyncio.wait([self._runs[job_id][1]])

    async def close(self) -> None:
        await self._tasks.close()

    async def _change(self, job_id: str, **values: object) -> None:
        await self._library.write(jobs.change, job_id, **values)
        if job_id in self._runs:
            self._runs[job_id][0].woken.set()
        self._events.library_changed.emit()

    async def _work(self, run: Run) -> None:
        problem = ""
        try:
            await run.work()
        except QuotetrailError as error:
            problem = str(error)
        finally:
            try:
                await self._library.write(jobs.change, run.job_id, run_by=None, problem=problem)
            finally:
                del self._runs[run.job_id]
                self._events.library_changed.emit()
