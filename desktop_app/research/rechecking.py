"""When a question is asked again, looks for the old answer's quotes on today's pages."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

from desktop_app.library import conversations
from desktop_app.library.conversations import NoSuchConversation
from desktop_app.model.check_wording import check_of
from desktop_app.model.checks import Copy, Origin, Reason
from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Status, Turn
from desktop_app.research.checks.recheck import note_recheck
from desktop_app.system.tasks import Tasks

if TYPE_CHECKING:
    from desktop_app.research.research import Research


async def original_of(research: "Research", conversation: Conversation) -> tuple[Conversation, Turn] | None:
    """None if it has been deleted."""
    conversation_id, turn_id = conversation.again_of or ("", "")
    with suppress(NoSuchConversation, KeyError):
        original = await research.store.open(conversation_id)
        # One that has just been deleted may still be in memory.
        if await research.library.read(conversations.exists, conversation_id):
            return original, original.turns[turn_id]
    return None


class Rechecking:
    def __init__(self, research: "Research") -> None:
        self._research = research
        self._tasks = Tasks(research.events.trouble.emit)
        self._running: dict[str, asyncio.Task[None]] = {}

    def start(self, conversation: Conversation, turn: Turn, *, requested: bool = False) -> None:
        """Once the new `turn` has its answer. If `requested`, the user has just asked for the downloads."""

        def on_done(_: object) -> None:
            del self._running[turn.id]
            self._research.events.checks_running.emit(conversation, turn)

        if turn.id not in self._running:
            self._running[turn.id] = self._tasks.start(self._recheck(conversation, turn, requested))
            self._running[turn.id].add_done_callback(on_done)

    def is_running(self, turn: Turn) -> bool:
        return turn.id in self._running

    async def finished(self, turn: Turn) -> None:
        if task := self._running.get(turn.id):
            await asyncio.wait([task])

    async def close(self) -> None:
        await self._tasks.close()

    async def _recheck(self, conversation: Conversation, turn: Turn, requested: bool) -> None:
        research = self._research
        await research.settled(turn)
        if not (found := await original_of(research, conversation)):
            return
        original, old_turn = found
        # The addresses of an imported turn came from a file, and are never contacted unasked.
        agreed = bool(research.checks.may_download(conversation)) and old_turn.setup is not None
        may_download = requested or (agreed and turn.status is Status.COMPLETE)
        fresh = {
            each.source.url: copy
            for each in conversation.answer(turn).citations
            if (copy := check_of(turn, each).copy) and copy.origin is Origin.DOWNLOADED and not requested
        }

        async def todays(url: str) -> Copy | Reason:
            if (copy := fresh.get(url)) and (file := await research.pages.file(copy)):
                return await research.pages.keep(old_turn, file, copy.final_url, copy.origin)
            return await research.pages.capture(old_turn, url)

        old = original.answer(old_turn)
        cited = {each.source.url for each in old.citations}
        urls = [url for url in cited if url and (may_download or url in fresh)]
        later = dict(zip(urls, await asyncio.gather(*map(todays, urls)), strict=True))
        for claim in old.claims.values():
            if any(each.source.key in later for each in claim.citations):
                await note_recheck(research, original, old_turn, claim, later)
