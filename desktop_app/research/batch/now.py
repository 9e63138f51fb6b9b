"""Asks the rows of a batch as ordinary questions, a few at a time."""

import asyncio
import time

from desktop_app.library import annotations
from desktop_app.library.batch import batches
from desktop_app.model.batch.batch import Batch, Row
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.ids import new_id
from desktop_app.model.problems import Remedy
from desktop_app.model.turn import Status, Turn
from desktop_app.research.batch.run import HELD_BY_OTHERS, BatchRun
from desktop_app.research.jobs.answers import PARTS_AT_ONCE
from desktop_app.research.spending import Reservation

_LOOK_SECONDS = 1.0
"""How soon a cancellation from another process is noticed."""
_MOST_FAILURES_IN_A_ROW = 2 * PARTS_AT_ONCE
_FAILS_EVERY_ROW = (Remedy.KEY, Remedy.ACCOUNT, Remedy.CONNECTION, Remedy.SEARCH_OFF, Remedy.REMOVE_SITES)


class RunNow(BatchRun):
    """Keeps a few rows streaming, and halts when a failure would hit every row."""

    _failures = 0
    _waiting = ""

    async def ask_rows(self) -> None:
        rows: set[asyncio.Task[None]] = set()
        self.events.turn_waiting.subscribe(self._on_turn_waiting)
        self.events.turn_changed.subscribe(self._on_turn_changed)
        try:
            while True:
                for task in [task for task in rows if task.done()]:
                    rows.remove(task)
                    task.result()
                if (batch := await self.current()).cancelled:
                    return
                is_held = await self._start_rows(batch, rows) and not rows
                if not (rows or is_held):
                    return
                if batch.problem != (problem := HELD_BY_OTHERS if is_held else self._waiting):
                    await self.tell(problem)
                await self.doze(_LOOK_SECONDS)
        finally:
            self.events.turn_waiting.unsubscribe(self._on_turn_waiting)
            self.events.turn_changed.unsubscribe(self._on_turn_changed)
            await asyncio.sleep(0)  # A task that has yet to start could not stop its answer.
            for task in rows:
                task.cancel()
            await asyncio.gather(*rows, return_exceptions=True)

    async def _start_rows(self, batch: Batch, rows: set[asyncio.Task[None]]) -> bool:
        """Start the rows that there is room for. Return whether one is waiting for money to come free."""
        room = 0 if self.halt else (1 if self.is_cache_cold else PARTS_AT_ONCE) - len(rows)
        for row in await self.library.read(batches.waiting, self.job_id, max(room, 0)):
            reserved = await self.reserve([new_id()], await self.estimate(batch))
            if not reserved:
                return reserved is not None
            task = asyncio.create_task(self._follow(await self._ask(row, reserved[0])))
            rows.add(task)
            task.add_done_callback(lambda _: self.woken.set())
        return False

    async def _ask(self, row: Row, reservation: Reservation) -> CitedAnswer:
        question, options = self.terms.request(row), self.terms.options
        try:
            new, corrections = await self.new_conversation(row), await self.corrections_of(row)
            answer = await self.answers.ask(new, question, options, self.documents, self.permit, reservation)
        except BaseException:
            await self.spending.give_up([reservation.id], broken=False)
            raise
        if corrections:
            answer.turn.annotate(corrections)
            # Writes go in order, so these are saved before the answer is. Saving that reports any failure.
            saving = self.library.write(annotations.put, answer.id, corrections)
            saving.add_done_callback(asyncio.Future.exception)
        return answer

    async def _follow(self, answer: CitedAnswer) -> None:
        await self.answers.see_through(answer)
        turn = answer.turn
        if self.answers.is_unsaved(turn):
            self.halt = "An answer could not be saved, so no more rows were asked."
        elif turn.problem and turn.status in (Status.FAILED, Status.INTERRUPTED):
            self._failures += 1
            if turn.problem.remedy in _FAILS_EVERY_ROW or self._failures >= _MOST_FAILURES_IN_A_ROW:
                self.halt = str(turn.problem)
        else:
            self._failures = 0

    def _on_turn_changed(self, conversation: Conversation, turn: Turn) -> None:
        # The cache has an entry once the response that writes it has begun.
        if self.is_cache_cold and conversation.batch_id == self.job_id and turn.blocks:
            self.is_cache_cold = False
            self.woken.set()

    def _on_turn_waiting(self, conversation: Conversation, turn: Turn, why: str, until: float | None) -> None:
        if conversation.batch_id == self.job_id:
            is_long = until is not None and until - time.monotonic() > _LOOK_SECONDS
            self._waiting = f"{why} Waiting to try again." if is_long else ""
            self.woken.set()
