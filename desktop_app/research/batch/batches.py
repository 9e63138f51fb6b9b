"""What the user does with a batch: start, watch, cancel, resume and delete it."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from desktop_app.claude import queue
from desktop_app.formats.tables.sheet import Sheet
from desktop_app.library import erasing, recovery
from desktop_app.library.batch import batches, row_summaries, submissions
from desktop_app.library.batch.batches import RunningElsewhere
from desktop_app.model.batch import RETRIABLE, UNFINISHED, Batch, BatchSummary, Row, State
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.options import Options
from desktop_app.research.attachments import load_attached_files
from desktop_app.research.batch.now import RunNow
from desktop_app.research.batch.planning import Plan, asking_again, check_cap, plan_batch
from desktop_app.research.batch.queued import RunQueued
from desktop_app.research.batch.run import Run
from desktop_app.research.conversation_store import tidy_name
from desktop_app.system.tasks import Tasks

if TYPE_CHECKING:
    from desktop_app.research.research import Research

_FAREWELL_SECONDS = 10


class Batches:
    def __init__(self, research: "Research") -> None:
        self._research, self._library = research, research.library
        self._tasks = Tasks(research.events.trouble.emit)
        self._runs: dict[str, tuple[Run, asyncio.Task[None]]] = {}
        self._starting = asyncio.Lock()

    async def listed(self) -> list[BatchSummary]:
        await self._catch_up()
        found = await self._library.read(batches.newest)
        return [BatchSummary(each.id, each.title, each.updated_at, each.detail) for each in found]

    async def load(self, batch_id: str) -> Batch:
        await self._catch_up()
        return await self._library.read(batches.load, batch_id)

    async def rows(self, batch_id: str, known: Mapping[int, Row] | None = None) -> list[Row]:
        await self._catch_up()
        return await self._library.read(batches.rows, batch_id, known)

    def is_running(self) -> bool:
        """Whether closing now would stop answers. Queued rows go on without us."""
        return any(isinstance(run, RunNow) for run, _ in self._runs.values())

    def is_running_here(self, batch_id: str) -> bool:
        return batch_id in self._runs

    async def begin(self, plan: Plan) -> str:
        """Save a batch and start it. Without a key, nothing is saved."""
        await self._research.connection.client()
        await self._library.write(batches.add, plan.batch, plan.rows, [each.file for each in plan.documents])
        await self.go_on(plan.batch.id)
        return plan.batch.id

    async def plan_again(
        self, earlier: Batch, options: Options, *, queued: bool, cap_usd: float | None, capture: bool | None
    ) -> Plan:
        rows, terms = await self.rows(earlier.id), earlier.terms
        plan = plan_batch(
            self._research.connection.catalog,
            Sheet(terms.columns, tuple(row.cells for row in rows)),
            terms.template,
            options,
            await load_attached_files(self._library, terms.attachments),
            queued=queued,
            cap_usd=cap_usd,
            capture=capture,
        )
        return asking_again(plan, earlier, rows)

    async def go_on(self, batch_id: str, *, retry_failed: bool = False) -> None:
        """Ask the rows that are waiting or were broken off. A row with an answer is never asked again."""
        await self._research.connection.client()
        await self._research.store.refresh()
        await self._start(batch_id, due=(*UNFINISHED, *(RETRIABLE if retry_failed else ())))

    async def resume(self) -> None:
        """At start: collect what is queued. Other batches wait for the user."""
        await self._research.store.refresh()
        for batch_id in await self._library.read(submissions.batches_to_collect):
            with suppress(RunningElsewhere):
                await self._start(batch_id)

    async def after_restoring(self) -> None:
        """A backup that was made during a run says that we are still at it."""
        async with self._starting:
            await self._library.write(batches.free_all_but, self._library.owner, list(self._runs))

    async def cancel(self, batch_id: str) -> None:
        """Also reaches another process. Queued rows that the service has answered are still collected."""
        await self._change(batch_id, cancelled=True)
        if await self._library.read(submissions.outstanding, batch_id):
            with suppress(RunningElsewhere):
                await self._start(batch_id)

    async def set_cap(self, batch_id: str, cap_usd: float | None) -> None:
        check_cap(cap_usd, (await self.load(batch_id)).terms)
        await self._change(batch_id, cap_usd=cap_usd)

    async def rename(self, batch_id: str, typed: str) -> None:
        await self._change(batch_id, title=tidy_name(typed))

    async def delete(self, batch_id: str) -> None:
        """For good, with its conversations."""
        research = self._research
        async with self._starting:
            if running := self._runs.get(batch_id):
                running[1].cancel()
                await self.finished(batch_id)
            await self._library.write(batches.claim, batch_id, self._library.owner)
            outstanding = await self._library.read(submissions.outstanding, batch_id)
            for row in await self.rows(batch_id):
                research.checks.cancel(row.conversation_id)
            await self._library.write(erasing.erase_batch, batch_id)
        await research.store.refresh(force=True)
        await research.maintenance.scrub()
        for submission in outstanding:
            with suppress(QuotetrailError, TimeoutError):  # Being offline must not prevent a deletion.
                async with asyncio.timeout(_FAREWELL_SECONDS):
                    await queue.cancel(await research.connection.client(), submission.service_id)

    async def finished(self, batch_id: str) -> None:
        if running := self._runs.get(batch_id):
            await asyncio.wait([running[1]])

    async def close(self) -> None:
        await self._tasks.close()

    async def _catch_up(self) -> None:
        if await self._library.read(row_summaries.any_stale):
            while await self._library.write(row_summaries.refresh_some):
                pass

    async def _change(self, batch_id: str, **values: object) -> None:
        await self._library.write(batches.change, batch_id, **values)
        if running := self._runs.get(batch_id):
            running[0].woken.set()
        self._research.events.library_changed.emit()

    async def _start(self, batch_id: str, due: Sequence[State] | None = None) -> None:
        """With `due`, the user has asked for more: rows in those states join the ones that are waiting."""
        async with self._starting:
            batch = await self.load(batch_id)
            documents = await load_attached_files(self._library, batch.terms.attachments)
            run = (RunQueued if batch.terms.queued else RunNow)(self._research, batch, documents)
            await self._library.write(batches.claim, batch_id, self._library.owner)
            if due is not None:
                await self._library.write(batches.make_due, batch_id, due)
                await self._change(batch_id, cancelled=False)
            if batch_id not in self._runs:
                self._runs[batch_id] = run, self._tasks.start(self._run(run))
                await asyncio.sleep(0)  # Cancelled before its first step, it would never let go of the batch.
        self._research.events.library_changed.emit()

    async def _run(self, run: Run) -> None:
        problem = ""
        try:
            await run.finish(
                await self._library.write(recovery.adopt_checks, self._library.owner, run.batch_id)
            )
            await run.work()
        except QuotetrailError as error:
            problem = str(error)
        finally:
            try:
                await self._library.write(batches.change, run.batch_id, run_by=None, problem=problem)
            finally:
                del self._runs[run.batch_id]
                self._research.events.library_changed.emit()
