"""Sends the rows of a batch to the service's queue, in submissions that fit the cap, and collects them.

A row goes through these states, and each step is one transaction, so a kill at any point loses nothing:

    WAITING      `announce`, before the request leaves
    UNCONFIRMED  `confirm`, once the service has named the submission
    QUEUED       `land`, when its result is collected and saved as a conversation
    ANSWERING    and from there as any answer: a paused one is continued, and its pages are checked

A row whose submission was never confirmed may have been billed, so only the user can send it again.
Each row holds a reservation, named after its submission and position, until its result comes. A submission is
forgotten only once it has been deleted at the service, so a deletion that fails is tried at the next start.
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
from desktop_app.library.batch import batches, submissions
from desktop_app.library.library import Library
from desktop_app.library.spending import reservations
from desktop_app.model.batch.batch import Batch, Row, Submission
from desktop_app.model.blocks import Block
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.ids import now
from desktop_app.model.jobs import MOST_PARTS, State
from desktop_app.model.turn import Turn, title_from
from desktop_app.research.attachments import AttachedFile
from desktop_app.research.batch.run import HELD_BY_OTHERS, Allowance, BatchRun
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.events import Events
from desktop_app.research.jobs.answers import JobAnswers
from desktop_app.research.questions.asking import tidy_question
from desktop_app.research.spending import Reservation
from desktop_app.system.threads import in_thread

if TYPE_CHECKING:
    from desktop_app.claude.client import Client

_FIRST_WAIT, _LONGEST_WAIT = 0.1, 30.0
_CONFIRMATION_SECONDS = 15.0
"""How long closing waits for the service to confirm a submission that is on its way."""
_SETUP_BYTES, _BYTES_PER_TOKEN = 8_000, 4
_RESULTS_KEPT = timedelta(days=29)
_NOT_DELETED = (
    "The answers are saved, but the service's copy of them could not be deleted. "
    "Quotetrail tries again each time it starts."
)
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
        allowance: Allowance,
        connection: ServiceConnection,
    ) -> None:
        super().__init__(library, events, answers, batch, documents, allowance)
        self._connection = connection
        self._landed: list[tuple[str, str]] = []
        self._undeleted: set[str] = set()
        self._unsent: list[str] = []
        """The reservations of a submission that has not reached the service."""

    async def ask_rows(self) -> None:
        wait = _FIRST_WAIT
        while True:
            batch, client = await self.current(), await self._connection.client()
            sent = await self._send(client, batch)
            stored = await self.library.read(submissions.outstanding, self.job_id)
            outstanding = [each for each in stored if each.id not in self._undeleted]
            if not outstanding and sent is None:
                self.halt = self.halt or (_NOT_DELETED if self._undeleted else "")
                return
            try:
                collected = [await self._collect(client, each, batch.cancelled) for each in outstanding]
                problem = "" if outstanding else HELD_BY_OTHERS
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

    async def _send(self, client: "Client", batch: Batch) -> int | None:
        """Send the rows that there is money for, and count them. Return None if no more will be sent."""
        estimate = await self.estimate(batch)
        most = min(MOST_PARTS, client.platform.most_queued_bytes // self._most_row_bytes())
        room = 1 if self.is_cache_cold else batch.budget.room_for(estimate, most) or 1
        rows = await self.library.read(batches.waiting, self.job_id, room)
        if batch.cancelled or self.halt or not rows:
            return None
        if self.is_cache_cold and batch.progress.count(State.QUEUED):
            return 0
        sample = Turn(question="", options=self.terms.options)
        submission = Submission(sent_at=sample.asked_at, setup=setup_for(sample, (), client.endpoint))
        reserved = await self.reserve([_name(submission, row.position) for row in rows], estimate)
        if not reserved:
            return None if reserved is None else 0
        self._unsent = [each.id for each in reserved]
        try:
            await self._submit(client, submission, rows[: len(reserved)])
        finally:
            await self.spending.give_up(self._unsent, broken=False)
        self.events.library_changed.emit()
        return len(reserved)

    def _most_row_bytes(self) -> int:
        """Guess the size of one request on the high side, allowing for its encoding."""
        attached = sum(len(document.file.body) for document in self.documents)
        question = _BYTES_PER_TOKEN * self.terms.question_tokens
        return 2 * (attached + question + len(self.terms.options.instructions)) + _SETUP_BYTES

    async def _submit(self, client: "Client", submission: Submission, rows: list[Row]) -> None:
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

    async def _create(
        self, client: "Client", submission: Submission, rows: list[Row], bodies: dict[str, Block]
    ) -> None:
        await self.library.write(submissions.announce, submission, rows)
        try:
            service_id = await queue.create(client, bodies)
        except (queue.MaybeQueued, asyncio.CancelledError):
            await self.spending.give_up(self._unsent, broken=True)
            raise
        except RequestFailed:
            await self.library.write(submissions.close, submission, State.WAITING)
            raise
        sent, self._unsent = self._unsent, []
        await self.spending.hand_to_queue(sent)
        confirmed = structs.replace(submission, service_id=service_id)
        await self.library.write(submissions.confirm, self.job_id, confirmed)

    def _turn(self, submission: Submission, row: Row | None) -> Turn:
        return Turn(
            question=tidy_question(self.terms.request(row)) if row else "",
            options=self.terms.options,
            attachments=self.terms.attachments,
            asked_at=submission.sent_at,
            setup=submission.setup,
        )

    def _body(self, submission: Submission, row: Row) -> Block:
        turn, files = self._turn(submission, row), {each.file.sha256: each.file for each in self.documents}
        messages = messages_for(Conversation(), turn, submission.setup, files, queued=True)
        model = self._connection.catalog.info(turn.options.model)
        return request_body(turn, submission.setup, model, messages)

    async def _collect(self, client: "Client", submission: Submission, cancelled: bool) -> bool:
        """Save the results of a submission and delete it. Return False while the service is at work on it."""
        if submission.setup.endpoint != client.endpoint:
            raise QuotetrailError(
                f"These rows were queued at {submission.setup.endpoint}. Go back to it first."
            )
        awaited = await self.library.read(reservations.queued, _name(submission, ""))
        has_rows = await self.library.read(submissions.has_rows, submission)
        if awaited or has_rows:
            if not await self._take_results(client, submission, cancelled):
                return False
            await self.spending.give_up_queued(_name(submission, ""))
            await self.library.write(submissions.release_all, submission, State.UNCONFIRMED)
            self.is_cache_cold = False
        try:
            await client.backoff.run(lambda: queue.delete(client, submission.service_id))
        except QuotetrailError:
            if now() - submission.sent_at < _RESULTS_KEPT:
                self._undeleted.add(submission.id)
                return True
        await self.library.write(submissions.close, submission, State.UNCONFIRMED)
        return True

    async def _take_results(self, client: "Client", submission: Submission, cancelled: bool) -> bool:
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
            has_rows = await self.library.read(submissions.has_rows, submission)
            if has_rows and not cancelled and now() - submission.sent_at < _RESULTS_KEPT:
                raise QuotetrailError(
                    "The service does not know these queued rows. Use the key and workspace that queued "
                    "them, or cancel the batch to give them up."
                ) from error
        return True

    async def _land(self, submission: Submission, position: int, result: Block, cancelled: bool) -> None:
        row = await self.library.read(batches.row_at, self.job_id, position)
        if row and result.get("type") == "canceled":
            await self.spending.give_up([_name(submission, position)], broken=False)
            await self.library.write(submissions.release, submission, row.conversation_id, State.WAITING)
            return
        turn = self._turn(submission, row)
        queue.take_result(turn, result, self._connection.catalog, may_continue=not cancelled)
        # The same id each time, so that the ledger counts a result once however often it is collected.
        turn.charges = [structs.replace(each, id=_name(submission, position)) for each in turn.charges]
        is_exact = all(charge.cost.exact for charge in turn.charges)
        await self.spending.settle(
            Reservation(_name(submission, position), turn.charges), broken=not is_exact
        )
        if row is None:
            return
        if turn.charges:
            turn.notes.append(_QUEUED_NOTE)
        new = await self.new_conversation(row)
        new.title, new.created_at = new.title or title_from(turn.question), submission.sent_at
        turn.annotate(await self.corrections_of(row))
        files = [document.file for document in self.documents]
        if await self.library.write(submissions.land, submission, new, turn, files, self.library.owner.id):
            self._landed.append((new.id, turn.id))
            self.events.library_changed.emit()

    async def _finish_landed(self) -> None:
        landed, self._landed = self._landed, []
        await self.finish(landed)


def _name(submission: Submission, position: int | str) -> str:
    """Name a row's reservation and its charge."""
    return f"{submission.id}-{position}"
