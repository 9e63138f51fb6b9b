"""Asks the rows of a batch as ordinary questions, a few at a time."""

import asyncio
import time

from desktop_app.library.batch import batches
from desktop_app.model.batch import Row
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.problems import Remedy
from desktop_app.model.turn import Turn
from desktop_app.research.batch.run import BatchRun
from desktop_app.research.jobs.answers import PARTS_AT_ONCE

_LOOK_SECONDS = 1.0
"""How soon a cancellation from another process is noticed."""
_MOST_FAILURES_IN_A_ROW = 2 * PARTS_AT_ONCE
_FAILS_EVERY_ROW = (Remedy.KEY, Remedy.ACCOUNT, Remedy.CONNECTION, Remedy.SEARCH_OFF, Remedy.REMOVE_SITES)


class RunNow(BatchRun):
    """Keeps a few rows streaming, and halts when a failure would hit every row."""

    _failures = 0
    _halt = ""
    _waiting = ""

    async def ask_rows(self) -> None:
        rows: set[asyncio.Task[None]] = set()
        self.events.turn_waiting.subscribe(self._on_turn_waiting)
        try:
            while True:
                for task in [task for task in rows if task.done()]:
                    rows.remove(task)
                    task.result()
                if (batch := await self.current()).cancelled:
                    return
                if batch.problem != self._waiting:
                    await self.tell(self._waiting)
                room = 0 if self._halt else min(PARTS_AT_ONCE - len(rows), batch.room())
                for row in await self.library.read(batches.waiting, self.job_id, room):
                    task = asyncio.create_task(self._follow(await self._ask(row)))
                    rows.add(task)
                    task.add_done_callback(lambda _: self.woken.set())
                if not rows:
                    break
                await self.doze(_LOOK_SECONDS)
        finally:
            self.events.turn_waiting.unsubscribe(self._on_turn_waiting)
            await asyncio.sleep(0)  # A task that has yet to start could not stop its answer.
            for task in rows:
                task.cancel()
            await asyncio.gather(*rows, return_exceptions=True)
        if self._halt:
            raise QuotetrailError(self._halt)

    async def _ask(self, row: Row) -> CitedAnswer:
        new, question = await self.new_conversation(row), self.terms.question(row.cells) or ""
        return await self.answers.ask(new, question, self.terms.options, self.documents, self.permit)

    async def _follow(self, answer: CitedAnswer) -> None:
        await self.answers.see_through(answer)
        turn = answer.turn
        if self.answers.is_unsaved(turn):
            self._halt = "An answer could not be saved, so no more rows were asked."
        elif turn.problem and not turn.blocks:
            self._failures += 1
            if turn.problem.remedy in _FAILS_EVERY_ROW or self._failures >= _MOST_FAILURES_IN_A_ROW:
                self._halt = str(turn.problem)
        else:
            self._failures = 0

    def _on_turn_waiting(self, conversation: Conversation, turn: Turn, why: str, until: float | None) -> None:
        if conversation.batch_id == self.job_id:
            is_long = until is not None and until - time.monotonic() > _LOOK_SECONDS
            self._waiting = f"{why} Waiting to try again." if is_long else ""
            self.woken.set()
