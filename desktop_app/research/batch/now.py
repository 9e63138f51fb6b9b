"""Asks the rows of a batch as ordinary questions, a few at a time."""

import asyncio
import time
from contextlib import suppress

from desktop_app.library.batch import batches
from desktop_app.library.conversations import NoSuchConversation
from desktop_app.model.batch import Row
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.problems import Remedy
from desktop_app.model.turn import Turn
from desktop_app.research.batch.run import ROWS_AT_ONCE, Run

_LOOK_SECONDS = 1.0
"""How soon a cancellation from another process is noticed."""
_MOST_FAILURES_IN_A_ROW = 2 * ROWS_AT_ONCE
_FAILS_EVERY_ROW = (Remedy.KEY, Remedy.ACCOUNT, Remedy.CONNECTION, Remedy.SEARCH_OFF, Remedy.REMOVE_SITES)


class RunNow(Run):
    _failures = 0
    _halt = ""
    _waiting = ""

    async def work(self) -> None:
        rows: set[asyncio.Task[None]] = set()
        self.research.events.turn_waiting.subscribe(self._on_turn_waiting)
        try:
            while True:
                for task in [task for task in rows if task.done()]:
                    rows.remove(task)
                    task.result()
                if (batch := await self.current()).cancelled:
                    return
                if batch.problem != self._waiting:
                    await self.tell(self._waiting)
                room = 0 if self._halt else min(ROWS_AT_ONCE - len(rows), batch.room())
                for row in await self.library.read(batches.waiting, self.batch_id, room):
                    rows.add(task := asyncio.create_task(self._follow(*await self._ask(row))))
                    task.add_done_callback(lambda _: self.woken.set())
                if not rows:
                    break
                await self.doze(_LOOK_SECONDS)
        finally:
            self.research.events.turn_waiting.unsubscribe(self._on_turn_waiting)
            await asyncio.sleep(0)  # A task that has yet to start could not stop its answer.
            for task in rows:
                task.cancel()
            await asyncio.gather(*rows, return_exceptions=True)
        if self._halt:
            raise QuotetrailError(self._halt)

    async def _ask(self, row: Row) -> tuple[Conversation, Turn]:
        conversation = None
        with suppress(NoSuchConversation):
            conversation = await self.research.store.open(row.conversation_id)
        conversation = conversation or await self.new_conversation(row)
        turn = await self.research.asking.ask(
            conversation,
            self.terms.question(row.cells) or "",
            self.terms.options,
            self.documents,
            instead_of=next(iter(conversation.branch()), None),
        )
        return conversation, turn

    async def _follow(self, conversation: Conversation, turn: Turn) -> None:
        await self.see_through(conversation, turn)
        if turn.id in self.research.asking.unsaved:
            self._halt = "An answer could not be saved, so no more rows were asked."
        elif turn.problem and not turn.blocks:
            self._failures += 1
            if turn.problem.remedy in _FAILS_EVERY_ROW or self._failures >= _MOST_FAILURES_IN_A_ROW:
                self._halt = str(turn.problem)
        else:
            self._failures = 0

    def _on_turn_waiting(self, conversation: Conversation, turn: Turn, why: str, until: float | None) -> None:
        if conversation.batch_id == self.batch_id:
            is_long = until is not None and until - time.monotonic() > _LOOK_SECONDS
            self._waiting = f"{why} Waiting to try again." if is_long else ""
            self.woken.set()
