"""What the user does with watches: add, list, run and remove them."""

import asyncio
import math
from contextlib import suppress

from msgspec import Struct, structs

from desktop_app.library import watches
from desktop_app.library.library import Library
from desktop_app.model.batch.batch import Batch
from desktop_app.model.budget import check_cap_can_be_kept
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.errors import InvalidInput, LibraryError, NotInLibrary, RunningElsewhere
from desktop_app.model.ids import today
from desktop_app.model.turn import Status
from desktop_app.model.watch import Every, Watch
from desktop_app.research.batch.batches import Batches
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.jobs.runner import JobRunner
from desktop_app.research.watches.run import RunOutcome, WatchRun
from desktop_app.research.watches.subjects import WatchedQuestion, WatchedTable

_LOOK_SECONDS = 30 * 60
"""How often an open window looks for what is due, and so tries again after a failure."""


class WatchResult(Struct, frozen=True):
    """A watch as it stands after a run, and what that run found."""

    watch: Watch
    outcome: RunOutcome


class Watches:
    """Keeps the list of watches, and runs those that are due as jobs."""

    def __init__(
        self,
        *,
        library: Library,
        events: Events,
        store: ConversationStore,
        connection: ServiceConnection,
        jobs: JobRunner,
        batches: Batches,
        question: WatchedQuestion,
    ) -> None:
        self._library, self._events, self._store, self._connection = library, events, store, connection
        self._jobs, self._batches = jobs, batches
        self._question, self._table = question, WatchedTable(library, batches, jobs)

    async def add(self, subject: CitedAnswer | Batch, every: Every, cap_usd: float) -> Watch:
        """Watch an answer or a table. It is first due one period after it was last asked."""
        check_cap_can_be_kept(cap_usd)
        watch = Watch(every=every, cap_usd=cap_usd, due_on=None)
        if isinstance(subject, Batch):
            watch = structs.replace(watch, table_id=subject.id)
            asked_at, model, is_answered = (
                subject.updated_at,
                subject.terms.options.model,
                subject.progress.answered > 0,
            )
        else:
            turn = subject.turn
            watch = structs.replace(watch, conversation_id=subject.conversation.id, turn_id=turn.id)
            asked_at, model, is_answered = turn.asked_at, turn.options.model, turn.status is Status.COMPLETE
        if not is_answered:
            raise InvalidInput("There is no whole answer yet that a later one could be compared with.")
        if self._connection.catalog.prices(model, 0) is None:
            raise InvalidInput("The prices of this model are unknown, so a cap could not be kept.")
        for held in await self.listed():
            if (held.turn_id, held.table_id) == (watch.turn_id, watch.table_id):
                return await self.change(held, every, cap_usd)
        watch = structs.replace(watch, due_on=every.after(asked_at.astimezone().date()))
        await self._library.write(watches.add, watch)
        self._events.library_changed.emit()
        return await self.load(watch.id)

    async def change(self, watch: Watch, every: Every, cap_usd: float) -> Watch:
        """Set another rhythm and cap. A new rhythm, or a watch that was paused, counts from today."""
        check_cap_can_be_kept(cap_usd)
        due_on = watch.due_on if watch.due_on and every is watch.every else every.after(today())
        await self._library.write(
            watches.change, watch.id, every=every, cap_usd=cap_usd, due_on=due_on.isoformat()
        )
        self._events.library_changed.emit()
        return await self.load(watch.id)

    def fair_cap(self, subject: CitedAnswer | Batch) -> float:
        """Suggest a cap that a run is unlikely to reach: three times what it cost, in half dollars."""
        cost = subject.progress.cost if isinstance(subject, Batch) else subject.turn.cost
        return max(math.ceil(6 * cost.usd) / 2, 1)

    async def table(self, table_id: str) -> Batch:
        return await self._batches.load(table_id)

    async def listed(self) -> list[Watch]:
        return await self._library.read(watches.listed)

    async def load(self, watch_id: str) -> Watch:
        """Find a watch by its own id, or by that of what it watches."""
        return await self._library.read(watches.load, watch_id)

    async def remove(self, watch: Watch) -> None:
        """Stop watching. The answers of its runs stay in the library."""
        async with self._jobs.halted(watch.id):
            await (self._table if watch.table_id else self._question).cancel(await self.load(watch.id))
            await self._library.write(watches.remove, watch.id)
        self._events.library_changed.emit()

    async def cancel(self, watch: Watch) -> None:
        """Give up the run that is under way, in whichever process. The next is due as usual."""
        await self._jobs.cancel(watch.id)

    async def mark_seen(self, watch: Watch) -> None:
        await self._library.write(watches.change, watch.id, news_id=None)
        self._events.library_changed.emit()

    async def run(self, watch: Watch, *, early: bool = False) -> WatchResult:
        """Run a watch if it is due, or at once if `early`. Raises `RunningElsewhere`."""
        if self._jobs.is_running_here(watch.id):
            raise RunningElsewhere
        subject = self._table if watch.table_id else self._question
        run = WatchRun(self._library, self._events, watch.id, subject, early=early)
        await self._store.refresh()  # It settles what a killed process left.
        await self._jobs.start(run)
        await self._jobs.finished(watch.id)
        return WatchResult(await self.load(watch.id), run.outcome)

    async def run_due(self) -> list[WatchResult]:
        """Run what is due, one at a time, apart from what another process is running."""
        results = []
        for watch in await self.listed():
            if watch.is_due(today()):
                with suppress(RunningElsewhere, NotInLibrary):
                    results.append(await self.run(watch))
        return results

    async def keep_running(self) -> None:
        """Run each watch as it falls due, until this is cancelled. What they find is in the library."""
        while True:
            with suppress(LibraryError):  # It is reported where the user is at work.
                await self.run_due()
            await asyncio.sleep(_LOOK_SECONDS)
