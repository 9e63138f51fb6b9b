"""Looking after the library as a whole: deleting for good, backing up and restoring."""

import asyncio
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_app.library import backups, erasing
from desktop_app.library.compacting import compact
from desktop_app.system.threads import in_thread

if TYPE_CHECKING:
    from desktop_app.research.research import Research


class Maintenance:
    def __init__(self, research: "Research") -> None:
        self._research, self._library = research, research.library
        self._scrubbing = asyncio.Lock()

    async def hide(self, conversation_id: str) -> None:
        """Take a conversation off the list, in a way that `unhide` undoes until it is erased."""
        research = self._research
        for turn in (await research.store.open(conversation_id)).turns.values():
            research.asking.stop(turn)
            await research.asking.finished(turn)
        research.checks.cancel(conversation_id)
        await self._library.write(erasing.hide, conversation_id, self._library.owner.id)
        research.events.library_changed.emit()

    async def unhide(self, conversation_id: str) -> None:
        await self._library.write(erasing.hide, conversation_id, None)
        await self._research.store.refresh(force=True)

    async def erase(self, conversation_ids: Collection[str]) -> bool:
        """False if traces are left for a later `scrub`."""
        await self._library.write(erasing.erase, conversation_ids)
        await self._research.store.refresh(force=True)  # Ask again may have copied from them.
        return await self.scrub()

    async def scrub(self) -> bool:
        """Remove the last traces of what was erased, in steps so that answers go on being saved."""
        async with self._scrubbing:
            if not (due := await self._library.read(erasing.scrubs_due)):
                return True
            first = True
            while not await self._library.write(erasing.merge_index, first=first):
                first = False
            is_compacted = await self._library.maintain(compact, self._library, self._library.writes)
            done = due if is_compacted else []  # Otherwise they stay due, for the next deletion or start.
            is_emptied = await self._library.maintain(erasing.finish_scrubbing, self._library.path, done)
            return is_compacted and is_emptied

    async def back_up(self, destination: Path) -> None:
        await self._library.maintain(lambda db: None)  # Whatever is queued belongs in the backup.
        await in_thread(backups.back_up, self._library.path, destination)

    async def restore(self, backup: Path) -> int:
        restored = await self._library.maintain(backups.restore, self._library.path, backup)
        await self._research.batches.after_restoring()
        await self._research.store.refresh(force=True)
        return restored

    async def start_anew(self) -> Path:
        """Returns where the damaged library now is."""
        await self._library.disconnect()
        kept = await in_thread(backups.set_aside, self._library.path)
        await self._research.store.refresh(force=True)
        return kept
