"""One run of a watch.

The run's conversation or table is named in the library before anything is sent. Whoever comes after a kill
finds it there, keeps what was answered, and asks only the rest under what is left of the cap. A failure that
may pass, such as being offline, leaves the watch due. Anything else moves it on to its next day.
"""

import asyncio
from contextlib import suppress
from typing import Protocol

from msgspec import Struct

from desktop_app.library import jobs, watches
from desktop_app.library.library import Library
from desktop_app.model.batch.batch import RowChange
from desktop_app.model.comparison import Comparison
from desktop_app.model.errors import OverCap, QuotetrailError
from desktop_app.model.ids import today
from desktop_app.model.watch import Watch
from desktop_app.research.events import Events
from desktop_app.research.jobs.run import Run
from desktop_app.text.plain import counted

_LOOK_SECONDS = 1.0
"""How soon a cancellation from another process is noticed."""


class RunOutcome(Struct, frozen=True):
    """How a run ended, once there is no point in trying it again."""

    run_id: str | None = None
    shortfall: str = ""
    """Why it is not whole, in which case the next run is compared with the one before."""
    comparison: Comparison | None = None
    rows: tuple[RowChange, ...] = ()
    """A question has the one and a table the other, and either only if something really changed."""

    @property
    def summary(self) -> str:
        """Say what changed, or nothing."""
        if self.comparison:
            return self.comparison.summary()
        return counted(len(self.rows), "change") if self.rows else ""


class Watchable(Protocol):
    """A kind of thing that can be watched."""

    async def ask(self, watch: Watch) -> RunOutcome:
        """Finish the pending run or begin one. Raises `QuotetrailError` if it is worth trying again."""

    async def cancel(self, watch: Watch) -> None:
        """Stop whatever would go on after `ask` has been cancelled."""


class WatchRun(Run):
    """Asks the subject again, and notes when it is next due."""

    def __init__(
        self, library: Library, events: Events, watch_id: str, subject: Watchable, *, early: bool
    ) -> None:
        """An `early` run is one that the user asked for, due or not."""
        super().__init__(library, events, watch_id)
        self._subject, self._early = subject, early
        self.outcome = RunOutcome()

    async def work(self) -> None:
        watch = await self.library.read(watches.load, self.job_id)
        if not (self._early or watch.is_due(today())):  # Another process has just done it.
            return
        try:
            outcome = await self._unless_cancelled(watch)
        except OverCap:
            outcome = RunOutcome(shortfall="The cap is too low for this run. Raise it to get an answer.")
        values: dict[str, object] = {"pending_id": None}
        if watch.due_on:
            values["due_on"] = watch.every.next_after(watch.due_on, today()).isoformat()
        if outcome.run_id and not outcome.shortfall:
            values["latest_id"] = outcome.run_id
        if outcome.summary:
            values["news_id"] = outcome.run_id
        await self.library.write(watches.change, watch.id, **values)
        self.outcome = outcome
        if outcome.shortfall:
            raise QuotetrailError(outcome.shortfall)

    async def _unless_cancelled(self, watch: Watch) -> RunOutcome:
        asking = asyncio.create_task(self._subject.ask(watch))
        asking.add_done_callback(lambda _: self.woken.set())
        try:
            while True:
                self.woken.clear()
                if asking.done():
                    return asking.result()
                if await self.library.read(jobs.is_cancelled, self.job_id):
                    await self._subject.cancel(await self.library.read(watches.load, self.job_id))
                    return RunOutcome(shortfall="This run was cancelled.")
                await self.doze(_LOOK_SECONDS)
        finally:
            asking.cancel()
            with suppress(asyncio.CancelledError, QuotetrailError):
                await asking
