"""Sees the answers of a job through, from the question to the last check."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import NotInLibrary
from desktop_app.model.options import Options
from desktop_app.model.turn import Status, Turn
from desktop_app.research.attachments import AttachedFile
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.questions.ask_again import AskAgain
from desktop_app.research.questions.asking import Asking
from desktop_app.research.spending import Permit, Reservation

PARTS_AT_ONCE = 4


class JobAnswers:
    """Each part of a job is an ordinary conversation, asked and checked like any other."""

    def __init__(
        self, store: ConversationStore, asking: Asking, checks: CheckRunner, again: AskAgain
    ) -> None:
        self._store, self._asking, self._checks, self._again = store, asking, checks, again

    async def ask(
        self,
        new: Conversation,
        question: str,
        options: Options,
        files: Sequence[AttachedFile],
        permit: Permit,
        reservation: Reservation | None = None,
    ) -> CitedAnswer:
        """Ask a part's question in `new`, or in place of an earlier attempt that is saved under its id.

        Without a `reservation`, this waits for room under the job's cap, or raises `NoBudget`.
        """
        conversation = new
        with suppress(NotInLibrary):
            conversation = await self._store.open(new.id)
        earlier = next(iter(conversation.branch()), None)
        turn = await self._asking.ask(
            conversation, question, options, files, instead_of=earlier, permit=permit, reservation=reservation
        )
        return CitedAnswer(conversation, turn)

    async def see_through(self, answer: CitedAnswer) -> None:
        """Wait for the answer and its checks. If this is cancelled, the answer is stopped and saved."""
        turn = answer.turn
        try:
            await self._asking.finished(turn)
            await self._checks.finished(turn)
        finally:
            self._asking.stop(turn)
            await self._asking.finished(turn)
        # A cell that is asked again follows its own row, whose reviews are newer than the last run's.
        others = (each for each in answer.conversation.versions(turn) if each is not turn)
        if answer.conversation.again_of and all(each.status is not Status.COMPLETE for each in others):
            self._again.look_for_old_quotes(answer.conversation, turn)
            await self._again.finished(turn)

    async def finish(
        self, saved: Sequence[tuple[str, str]], permit: Permit, may_continue: Callable[[], Awaitable[bool]]
    ) -> None:
        """Continue saved answers where they paused, and check them. Each is named by two ids."""
        if not saved:
            return
        await self._store.refresh(force=True)  # A part that was retried may be open.
        left = iter(saved)

        async def work_through() -> None:
            for conversation_id, turn_id in left:
                with suppress(NotInLibrary):
                    conversation = await self._store.open(conversation_id)
                    answer = CitedAnswer(conversation, conversation.turns[turn_id])
                    await self._checks.check_stored(answer)
                    if answer.turn.status is Status.ANSWERING:
                        allowed = permit if await may_continue() else None
                        await self._asking.take_up(conversation, answer.turn, allowed)
                    await self.see_through(answer)

        await asyncio.gather(*(work_through() for _ in range(PARTS_AT_ONCE)))

    def is_unsaved(self, turn: Turn) -> bool:
        """Say whether the library could not take the finished answer."""
        return turn.id in self._asking.unsaved
