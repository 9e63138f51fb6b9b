"""What the user does with a batch: start, watch, cancel, resume and delete it."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import structs

from desktop_app.claude import queue
from desktop_app.formats.tables.sheet import Sheet
from desktop_app.library import erasing, recovery
from desktop_app.library.batch import batches, growing, submissions
from desktop_app.library.database import Database
from desktop_app.library.library import Library
from desktop_app.model.batch.batch import Batch, BatchSummary, Row, RowChange, changes_in
from desktop_app.model.batch.cells import Cell
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.errors import InvalidInput, NotInLibrary, QuotetrailError, RunningElsewhere
from desktop_app.model.jobs import State, asked_anew
from desktop_app.model.options import Options
from desktop_app.model.table.columns import Column
from desktop_app.research.attachments import load_attached_files
from desktop_app.research.batch.now import RunNow
from desktop_app.research.batch.planning import (
    Plan,
    asking_again,
    check_cap,
    estimate_row,
    fitted,
    latest_of,
    plan_batch,
    priced,
    rows_for,
)
from desktop_app.research.batch.queued import RunQueued
from desktop_app.research.batch.run import Allowance, BatchRun, catch_up
from desktop_app.research.checks.renewal import Renewals
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.jobs.answers import JobAnswers
from desktop_app.research.jobs.runner import JobRunner
from desktop_app.research.maintenance import Maintenance
from desktop_app.research.questions.estimating import DocumentSizes, guess_tokens
from desktop_app.research.spending import Permit, Spending

_FAREWELL_SECONDS = 10


class Batches:
    """Turns tables into jobs. `JobRunner` claims, caps and cancels them."""

    def __init__(
        self,
        *,
        library: Library,
        events: Events,
        store: ConversationStore,
        connection: ServiceConnection,
        spending: Spending,
        checks: CheckRunner,
        renewals: Renewals,
        jobs: JobRunner,
        answers: JobAnswers,
        maintenance: Maintenance,
    ) -> None:
        self._renewals = renewals
        self._library, self._events, self._store = library, events, store
        self._connection, self._spending, self._checks = connection, spending, checks
        self._jobs, self._answers, self._maintenance = jobs, answers, maintenance

    async def listed(self) -> list[BatchSummary]:
        await catch_up(self._library)
        found = await self._library.read(batches.newest)
        return [BatchSummary(each.id, each.title, each.updated_at, each.detail) for each in found]

    async def load(self, batch_id: str) -> Batch:
        await catch_up(self._library)
        return await self._library.read(batches.load, batch_id)

    async def rows(self, batch_id: str, known: Mapping[int, Row] | None = None) -> list[Row]:
        """Return all rows. Those in `known`, by position, are read again only if they have changed."""
        await catch_up(self._library)
        return await self._library.read(batches.rows, batch_id, known)

    async def begin(self, plan: Plan, *, quiet: bool = False) -> str:
        """Save a batch and start it. Without a key, or past the monthly limit, nothing is saved."""
        platform = (await self._connection.client()).platform
        if plan.batch.terms.queued and not platform.has_queue:
            raise InvalidInput(f"{platform.name} has no queue. Ask the rows now instead.")
        tokens = await DocumentSizes(self._connection).tokens(plan.documents, plan.batch.terms.options.model)
        plan = priced(self._connection.catalog, plan, tokens)
        permit = await self._spending.permit(plan.likely_usd, job_id=plan.batch.id, quiet=quiet)
        await self._library.write(batches.add, plan.batch, plan.rows, [each.file for each in plan.documents])
        await self._ask_what_is_due(plan.batch.id, permit, retry_failed=False)
        return plan.batch.id

    async def plan_again(
        self,
        earlier: Batch,
        options: Options,
        *,
        queued: bool,
        cap_usd: float | None,
        capture: bool | None,
        last_run: Batch | None = None,
    ) -> Plan:
        """Plan to ask `earlier` afresh. A row that `last_run` has too is compared with its answer there."""
        rows, terms = await self.rows(earlier.id), earlier.terms
        plan = plan_batch(
            self._connection.catalog,
            Sheet(terms.columns, tuple(row.cells for row in rows)),
            terms.template,
            options,
            await load_attached_files(self._library, terms.attachments),
            queued=queued,
            cap_usd=cap_usd,
            capture=capture,
            columns=terms.asked,
        )
        later = await self.rows(last_run.id) if last_run else []
        return asking_again(plan, earlier, latest_of(rows, later))

    async def changes(self, batch_id: str) -> list[RowChange]:
        """List what a run really says differently from the run that it repeats, by row and column."""
        return changes_in((await self.load(batch_id)).terms, await self.rows(batch_id))

    async def add_columns(self, batch_id: str, columns: Sequence[Column]) -> None:
        """Ask every row of a table for these columns alone."""
        rows = (await self.load(batch_id)).progress.total
        await self._ask_more(batch_id, rows, partial(growing.add_columns, batch_id=batch_id, columns=columns))

    async def rename_column(self, batch_id: str, name: str, typed: str) -> None:
        await self._library.write(growing.rename_column, batch_id, name, typed)
        self._events.library_changed.emit()

    async def remove_column(self, batch_id: str, name: str) -> None:
        await catch_up(self._library)
        await self._library.write(growing.remove_column, batch_id, name)
        self._events.library_changed.emit()

    async def add_rows(self, batch_id: str, sheet: Sheet) -> int:
        """Ask those rows of `sheet` that the batch does not have yet, and count them."""
        terms = (await self.load(batch_id)).terms
        there = {terms.question(row.cells) for row in await self.rows(batch_id)}
        rows, _ = rows_for(terms, fitted(terms, sheet))
        new = [row for row in rows if row.state is State.WAITING and terms.question(row.cells) not in there]
        if not new:
            raise InvalidInput("The batch has all of these rows already.")
        await self._ask_more(batch_id, len(new), partial(growing.add_rows, batch_id=batch_id, rows=new))
        return len(new)

    async def ask_cell(self, batch_id: str, position: int, column: str) -> None:
        """Ask for one cell afresh. What it says now is kept, and the new answer is compared with it."""
        again = partial(growing.ask_cell, batch_id=batch_id, position=position, name=column)
        await self._ask_more(batch_id, 1, again)

    async def go_on(self, batch_id: str, *, retry_failed: bool = False, quiet: bool = False) -> None:
        """Ask the rows that are waiting or were broken off. A row with an answer is never asked again."""
        batch = await self.load(batch_id)
        due = batch.progress.due(retry_failed=retry_failed)
        permit = Permit(job_id=batch_id, quiet=True)
        if due:
            permit = await self._spending.permit(batch.likely_usd(due), job_id=batch_id, quiet=quiet)
        await self._connection.client()
        await self._ask_what_is_due(batch_id, permit, retry_failed=retry_failed)

    async def resume(self) -> None:
        """Collect what is queued, as at a start. Other batches wait for the user."""
        await self._store.refresh()
        for batch_id in await self._library.read(submissions.batches_to_collect):
            await self._collect(batch_id)
        if await self._library.read(recovery.has_hidden_batches):
            for batch_id in await self._library.write(recovery.half_deleted_batches, self._library.owner):
                await self.delete(batch_id)

    async def cancel(self, batch_id: str) -> None:
        """Stop a batch in any process. Queued rows that the service has answered are still collected."""
        await self._jobs.cancel(batch_id)
        if await self._library.read(submissions.outstanding, batch_id):
            await self._collect(batch_id)

    async def set_cap(self, batch_id: str, cap_usd: float | None) -> None:
        check_cap(cap_usd, (await self.load(batch_id)).terms)
        await self._jobs.set_cap(batch_id, cap_usd)

    async def export(self, batch_id: str, path: Path, *, overwrite: bool) -> None:
        """Write the batch as a table, in the format that the name of `path` ends in."""
        from desktop_app.research.batch.results import export_batch  # The writers are slow to import.

        batch, rows = await self.load(batch_id), await self.rows(batch_id)
        for row in (row for row in rows if row.outcome):
            with suppress(NotInLibrary):
                await self._renewals.renew_branch(await self._store.open(row.conversation_id))
        await export_batch(self._library, batch, rows, path, overwrite=overwrite)

    async def answer_of(self, row: Row, cell: Cell) -> CitedAnswer:
        """Return the answer in which a cell's claim stands."""
        conversation = await self._store.open(row.conversation_id)
        if cell.turn_id not in conversation.turns:  # Another process has just asked it.
            await self._store.refresh(force=True)
        return CitedAnswer(conversation, conversation.turns[cell.turn_id])

    async def hide(self, batch_id: str) -> None:
        """Stop a batch and take it off the list, in a way that `unhide` undoes until it is deleted."""
        async with self._jobs.halted(batch_id):
            for row in await self.rows(batch_id):
                self._checks.cancel(row.conversation_id)
            await self._library.write(erasing.hide_batch, batch_id, self._library.owner.id)
        await self._store.refresh(force=True)

    async def unhide(self, batch_id: str) -> None:
        """Bring a batch back. What it has in the queue is collected; other rows wait for the user."""
        await self._library.write(erasing.unhide_batch, batch_id)
        await self._store.refresh(force=True)
        if await self._library.read(submissions.outstanding, batch_id):
            await self._collect(batch_id)

    async def delete(self, batch_id: str) -> bool:
        """Delete a batch with its conversations, and cancel its queue. Say whether no trace is left."""
        async with self._jobs.halted(batch_id):
            outstanding = await self._library.read(submissions.outstanding, batch_id)
            for row in await self.rows(batch_id):
                self._checks.cancel(row.conversation_id)
            await self._library.write(erasing.erase_batch, batch_id)
        await self._store.refresh(force=True)
        left_no_trace = await self._maintenance.scrub()
        for submission in outstanding:
            with suppress(QuotetrailError, TimeoutError):  # Being offline must not prevent a deletion.
                async with asyncio.timeout(_FAREWELL_SECONDS):
                    await queue.withdraw(await self._connection.client(), submission.service_id)
        return left_no_trace

    async def _ask_more(self, batch_id: str, rows: int, make_due: Callable[[Database], None]) -> None:
        """Put more work in line and start it. Without a key, or past the monthly limit, nothing changes."""
        batch = await self.load(batch_id)
        if batch.running and not self._jobs.is_running_here(batch_id):
            raise RunningElsewhere
        await self._connection.client()
        due = rows + batch.progress.count(State.WAITING)
        permit = await self._spending.permit(batch.likely_usd(due), job_id=batch_id)
        await self._library.write(make_due)
        await self._store.refresh()
        await self._jobs.start(await self._run_of(batch_id, permit))

    async def _ask_what_is_due(self, batch_id: str, permit: Permit, *, retry_failed: bool) -> None:
        await self._store.refresh()
        make_due = partial(batches.make_due, batch_id=batch_id, states=asked_anew(retry_failed=retry_failed))
        await self._jobs.start(await self._run_of(batch_id, permit), make_due)

    async def _collect(self, batch_id: str) -> None:
        with suppress(RunningElsewhere):
            run = await self._run_of(batch_id, Permit(job_id=batch_id, quiet=True))
            await self._jobs.start(run, by_itself=True)

    async def _run_of(self, batch_id: str, permit: Permit) -> BatchRun:
        batch = await self.load(batch_id)
        documents = await load_attached_files(self._library, batch.terms.attachments)
        # A batch from an earlier version has no count of its attachments.
        terms = structs.replace(
            batch.terms, attached_tokens=batch.terms.attached_tokens or guess_tokens(documents)
        )
        allowance = Allowance(self._spending, permit, estimate_row(self._connection.catalog, terms))
        shared = (
            self._library,
            self._events,
            self._answers,
            structs.replace(batch, terms=terms),
            documents,
            allowance,
        )
        return RunQueued(*shared, self._connection) if batch.terms.queued else RunNow(*shared)
