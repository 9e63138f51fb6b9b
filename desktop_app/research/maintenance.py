"""Looking after the library as a whole: resuming work, keeping up with others, deleting and backing up."""

import asyncio
from collections.abc import Callable, Collection, Coroutine, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from desktop_app.library import erasing, scrubbing
from desktop_app.library.library import Library
from desktop_app.model.conversation import Restored
from desktop_app.model.errors import LibraryError
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.jobs.runner import JobRunner
from desktop_app.research.questions.asking import Asking
from desktop_app.system.tasks import Tasks
from desktop_app.system.threads import in_thread

_POLL_SECONDS = 2.0
_POLLS_PER_SCRUB = 30

Resume = Callable[[], Coroutine[None, None, object]]
"""Takes up one kind of work that an earlier process left unfinished."""


class Maintenance:
    """Does what no single conversation asks for."""

    def __init__(
        self,
        *,
        library: Library,
        events: Events,
        store: ConversationStore,
        asking: Asking,
        checks: CheckRunner,
        jobs: JobRunner,
        resumes: Sequence[Resume],
    ) -> None:
        self._library, self._events, self._store = library, events, store
        self._asking, self._checks, self._jobs, self._resumes = asking, checks, jobs, resumes
        self._tasks = Tasks(events.trouble.emit)
        self.upgrading = events.upgrading
        self._scrubbing = asyncio.Lock()
        self._polling: asyncio.Task[None] | None = None

    async def keep_running(self) -> None:
        """Open the library for a long stay: resume unfinished work, and poll from now on.

        This raises `LibraryError` if the library cannot be opened, and may then be called again.
        """
        await self._store.refresh(force=True)
        for resume in (*self._resumes, self.scrub):
            self._tasks.start(resume())
        self._polling = self._polling or self._tasks.start(self._poll())

    async def hide(self, conversation_id: str) -> None:
        """Take a conversation off the list, in a way that `unhide` undoes until it is erased."""
        for turn in (await self._store.open(conversation_id)).turns.values():
            self._asking.stop(turn)
            await self._asking.finished(turn)
        self._checks.cancel(conversation_id)
        await self._library.write(erasing.hide, conversation_id, self._library.owner.id)
        self._events.library_changed.emit()

    async def unhide(self, conversation_id: str) -> None:
        await self._library.write(erasing.hide, conversation_id, None)
        await self._store.refresh(force=True)

    async def erase(self, conversation_ids: Collection[str]) -> bool:
        """Delete conversations for good. Return False if traces are left for a later `scrub`."""
        await self._library.write(erasing.erase, conversation_ids)
        await self._store.refresh(force=True)  # Ask again may have copied from them.
        return await self.scrub()

    async def scrub(self) -> bool:
        """Remove the last traces of what was erased, in steps so that answers go on being saved."""
        async with self._scrubbing:
            if not await self._library.read(scrubbing.due):
                return True
            return await in_thread(scrubbing.scrub, self._library)

    async def back_up(self, destination: Path) -> None:
        from desktop_app.library.transfer import backups

        await self._library.maintain(lambda db: None)  # Whatever is queued belongs in the backup.
        await in_thread(backups.back_up, self._library.path, destination)

    async def restore(self, backup: Path) -> Restored:
        from desktop_app.library.transfer import backups

        restored = await self._library.maintain(backups.restore, backup)
        await self._jobs.free_stale_claims()
        await self._store.refresh(force=True)
        return restored

    async def start_anew(self) -> Path:
        """Set a damaged library aside, begin a new one, and return where the old one now is."""
        from desktop_app.library.transfer import backups

        await self._library.disconnect()
        kept = await in_thread(backups.set_aside, self._library.path)
        await self._store.refresh(force=True)
        return kept

    async def close(self) -> None:
        self._library.make_way()
        await self._tasks.close()

    async def _poll(self) -> None:
        """Show what other processes add, and save what a full disk held back."""
        for number in count(1):
            await asyncio.sleep(_POLL_SECONDS)
            if self._library.is_only_readable:  # Each look would keep other processes out.
                continue
            with suppress(LibraryError):  # It has been reported where it mattered.
                await self._asking.save_unsaved()
                await self._store.refresh()
                if number % _POLLS_PER_SCRUB == 0 and not self._asking.is_answering:
                    await self.scrub()  # An earlier one may have given way to an answer.
