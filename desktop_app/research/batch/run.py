"""What asking now and asking through the queue have in common."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from desktop_app.library import conversations
from desktop_app.library.batch import batches
from desktop_app.library.conversations import NoSuchConversation
from desktop_app.model.batch import Batch, Row
from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Status, Turn
from desktop_app.research.attachments import AttachedFile

if TYPE_CHECKING:
    from desktop_app.research.research import Research

ROWS_AT_ONCE = 4


class Run(ABC):
    """One spell of work on a batch that this process has claimed.

    All its state is in the library, so it can be killed at any moment, and another process can cancel it.
    """

    def __init__(self, research: "Research", batch: Batch, documents: Sequence[AttachedFile]) -> None:
        self.research, self.library = research, research.library
        self.batch_id, self.terms, self.documents = batch.id, batch.terms, documents
        self.woken = asyncio.Event()
        """Set when there may be something new to do."""

    @abstractmethod
    async def work(self) -> None:
        """Returns when nothing more may be sent. Raises what halted it."""

    async def current(self) -> Batch:
        self.woken.clear()
        return await self.research.batches.load(self.batch_id)

    async def doze(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.woken.wait()

    async def tell(self, problem: str) -> None:
        await self.library.write(batches.change, self.batch_id, problem=problem)
        self.research.events.library_changed.emit()

    async def new_conversation(self, row: Row) -> Conversation:
        conversation = Conversation(
            id=row.conversation_id, batch_id=self.batch_id, capture=self.terms.capture
        )
        if row.earlier_id:
            with suppress(NoSuchConversation):
                original = await self.library.read(conversations.load, row.earlier_id)
                conversation.again_of = (original.id, original.branch()[0].id)
        return conversation

    async def finish(self, turns: Sequence[tuple[str, str]]) -> None:
        """Continue these saved answers where they paused, and check their pages. Each is named by two ids."""
        left = iter(turns)

        async def work_through() -> None:
            for conversation_id, turn_id in left:
                with suppress(NoSuchConversation):
                    conversation = await self.research.store.open(conversation_id)
                    turn = conversation.turns[turn_id]
                    await self.research.checks.check_stored(conversation, turn)
                    if turn.status is Status.ANSWERING:
                        await self._continue(conversation, turn)
                    await self.see_through(conversation, turn)

        await asyncio.gather(*(work_through() for _ in range(ROWS_AT_ONCE)))

    async def see_through(self, conversation: Conversation, turn: Turn) -> None:
        """Waits for the answer and its checks. If this is cancelled, the answer is stopped and saved."""
        research = self.research
        try:
            await research.settled(turn)
        finally:
            research.asking.stop(turn)
            await research.asking.finished(turn)
        if conversation.again_of:
            research.rechecking.start(conversation, turn)
            await research.rechecking.finished(turn)

    async def _continue(self, conversation: Conversation, turn: Turn) -> None:
        batch = await self.research.batches.load(self.batch_id)
        self.research.asking.answer(conversation, turn)
        if batch.cancelled or (batch.cap_usd is not None and batch.progress.cost.usd >= batch.cap_usd):
            self.research.asking.stop(turn)  # Before it has sent anything.
