"""Sends the rows of a batch to the service's queue, in submissions that fit the cap, and collects them.

A row goes through these states, and each step is one transaction, so a kill at any point loses nothing:

    WAITING      `announce`, before the request leaves
    UNCONFIRMED  `confirm`, once the service has named the submission
    QUEUED       `land`, when its result is collected and saved as a conversation
    ANSWERING    and from there as any answer: a paused one is continued, and its pages are checked

A row whose submission was never confirmed may have been billed, so only the user can send it again.
"""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing, suppress
from datetime import timedelta
from typing import TYPE_CHECKING

from msgspec import structs

from desktop_app.claude import queue
from desktop_app.claude.errors import RequestFailed, ServiceError
from desktop_app.claude.history import messages_for
from desktop_app.claude.request import request_body, setup_for
from desktop_app.library import ledger
from desktop_app.library.batch import batches, submissions
from desktop_app.library.library import Library
from desktop_app.model.batch import Batch, Row, Submission
from desktop_app.model.blocks import Block
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.ids import now
from desktop_app.model.jobs import State
from desktop_app.model.turn import Turn, title_from
from desktop_app.research.asking import tidy_question
from desktop_app.research.attachments import AttachedFile
from desktop_app.research.batch.run import BatchRun
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.events import Events
from desktop_app.research.jobs.answers import JobAnswers
from desktop_app.research.spending import Permit
from desktop_app.system.threads import in_thread

if TYPE_CHECKING:
    from desktop_app.claude.client import Client

_FIRST_WAIT, _LONGEST_WAIT = 0.1, 30.0
_CONFIRMATION_SECONDS = 15.0
"""How long closing waits for the service to confirm a submission that is on its way."""
_MOST_SUBMISSION_BYTES = 100_000_000
_RESULTS_KEPT = timedelta(days=29)
_QUEUED_NOTE = "Answered through the service's queue, with tokens at half price."


class RunQueued(BatchRun):
    """Sends what the cap has room for, then polls until the service has answered it."""

    needs_this_process = False

    def __init__(
        self,
        library: Library,
        events: Events,
        answers: JobAnswers,
        batch: Batch,
        documents: Sequence[AttachedFile],
        permit: Permit,
        connection: ServiceConnection,
    ) -> None:
        super().__init__(library, events, answers, batch, documents, permit)
        self._connection = connection
        self._landed: list[tuple[str, str]] = []

    async def ask_rows(self) -> None:
        wait = _FIRST_WAIT
        while True:
            batch, client = await self.current(), await self._connection.client()
            sent = await self._send(client, batch)
            outstanding = await self.library.read(submissions.outstanding, self.job_id)
            if not outstanding:
                return
            try:
                collected = [await self._collect(client, each, batch.cancelled) for each in outstanding]
                problem = ""
            except RequestFailed as failure:
                if not failure.retryable:
                    raise
                collected, problem = [], f"{failure.cause} Still trying."
            finally:
                task = asyncio.current_task()
                if task is None or not task.cancelling():
                    await self._finish_landed()
            if problem != batch.problem:
                await self.tell(problem)
            wait = _FIRST_WAIT if sent else min(wait * 1.5, _LONGEST_WAIT)
            if not any(collected):
                await self.doze(wait)

    async def _send(self, client: "Client", batch: Batch) -> bool:
        attached = 2 * sum(len(document.file.body) for document in self.documents)
        room = 0 if batch.cancelled else min(batch.room(), _MOST_SUBMISSION_BYTES // (attached + 1) or 1)
        if not (rows := await self.library.read(batches.waiting, self.job_id, room)):
            return False
        sample = Turn(question="", options=self.terms.options)
        submission = Submission(sent_at=sample.asked_at, setup=setup_for(sample, (), client.endpoint))
        bodies = await in_thread(lambda: {str(row.position): self._body(submission, row) for row in rows})

        async def attempt() -> None:
            sending = asyncio.create_task(self._create(client, submission, rows, bodies))
            try:
                await asyncio.shield(sending)
            except asyncio.CancelledError:
                with suppress(TimeoutError, QuotetrailError):
                    await asyncio.wait_for(sending, _CONFIRMATION_SECONDS)
                raise

        await client.backoff.run(attempt)
        self.events.library_changed.emit()
        return True

    async def _create(
        self, client: "Client", submission: Submission, rows: list[Row], bodies: dict[str, Block]
    ) -> None:
        await self.library.write(submissions.announce, submission, rows)
        try:
            service_id = await queue.create(client, bodies)
        except RequestFailed as failure:
            if not isinstance(failure, queue.MaybeQueued):
                await self.library.write(submissions.close, submission, State.WAITING)
            raise
        confirmed = structs.replace(submission, service_id=service_id)
        await self.library.write(submissions.confirm, self.job_id, confirmed)

    def _turn(self, submission: Submission, row: Row | None) -> Turn:
        return Turn(
            question=tidy_question(self.terms.question(row.cells) or "") if row else "",
            options=self.terms.options,
            attachments=self.terms.attachments,
            asked_at=submission.sent_at,
            setup=submission.setup,
        )

    def _body(self, submission: Submission, row: Row) -> Block:
        turn, files = self._turn(submission, row), {each.file.sha256: each.file for each in self.documents}
        messages = messages_for(Conversation(), turn, submission.setup, files)
        model = self._connection.catalog.info(turn.options.model)
        return request_body(turn, submission.setup, model, messages)

    async def _collect(self, client: "Client", submission: Submission, cancelled: bool) -> bool:
        """Save the results of a submission. Return False while the service is still at work on it."""
        if submission.setup.endpoint != client.endpoint:
            raise QuotetrailError(
                f"These rows were queued at {submission.setup.endpoint}. Go back to it first."
            )
        try:
            if not await queue.has_ended(client, submission.service_id):
                if cancelled:
                    with suppress(ServiceError):  # It is being cancelled already, or has just ended.
                        await queue.cancel(client, submission.service_id)
                return False
            async with aclosing(queue.results(client, submission.service_id)) as results:
                async for name, result in results:
                    if name.isdecimal() and len(name) < 10:
                        await self._land(submission, int(name), result, cancelled)
        except ServiceError as error:
            if error.status != 404:
                raise
            if not cancelled and now() - submission.sent_at < _RESULTS_KEPT:
                raise QuotetrailError(
                    "The service does not know these queued rows. Use the key and workspace that queued "
                    "them, or cancel the batch to give them up."
                ) from error
        await self.library.write(submissions.close, submission, State.UNCONFIRMED)
        return True

    async def _land(self, submission: Submission, position: int, result: Block, cancelled: bool) -> None:
        row = await self.library.read(batches.row_at, self.job_id, position)
        if row and result.get("type") == "canceled":
            await self.library.write(submissions.release, submission, row.conversation_id, State.WAITING)
            return
        turn = self._turn(submission, row)
        queue.take_result(turn, result, self._connection.catalog, may_continue=not cancelled)
        # The same id each time, so that the ledger counts a result once however often it is collected.
        turn.charges = [structs.replace(each, id=f"{submission.id}-{position}") for each in turn.charges]
        if row is None:
            await self.library.write(ledger.record, turn.charges)
            return
        if turn.charges:
            turn.notes.append(_QUEUED_NOTE)
        new = await self.new_conversation(row)
        new.title, new.created_at = title_from(turn.question), submission.sent_at
        files = [document.file for document in self.documents]
        if await self.library.write(submissions.land, submission, new, turn, files, self.library.owner.id):
            self._landed.append((new.id, turn.id))
            self.events.library_changed.emit()

    async def _finish_landed(self) -> None:
        landed, self._landed = self._landed, []
        await self.finish(landed)
