"""Opening and arranging saved conversations. Each is in memory once, for as long as anything uses it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from msgspec import structs

from desktop_app.claude.endings import end_abandoned
from desktop_app.library import conversations, listing, recovery
from desktop_app.library.database import Database
from desktop_app.library.library import Library
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.conversation import Conversation, Project
from desktop_app.model.errors import InvalidInput, LibraryError, NotInLibrary
from desktop_app.model.turn import Turn
from desktop_app.research.events import Events
from desktop_app.text.plain import one_line, shorten

_LONGEST_NAME = 200


class ConversationStore:
    """Keeps one object for each open conversation, and keeps it in step with other processes."""

    def __init__(self, library: Library, events: Events) -> None:
        self.projects: dict[str, Project] = {}
        self._library, self._events = library, events
        self._held: WeakValueDictionary[str, Conversation] = WeakValueDictionary()
        self._seen_version: int | None = None
        self._busy_tests: list[Callable[[Turn], bool]] = []
        events.annotated.subscribe(self._on_annotated)

    def protect(self, is_busy: Callable[[Turn], bool]) -> None:
        """Never reload a turn while `is_busy` says that this process is changing it."""
        self._busy_tests.append(is_busy)

    def hold(self, conversation: Conversation) -> Conversation:
        """Return the one object for this conversation, which is `conversation` unless there is another."""
        return self._held.setdefault(conversation.id, conversation)

    async def open(self, conversation_id: str) -> Conversation:
        held = self._held.get(conversation_id)
        return held or self.hold(await self._library.read(conversations.load, one_line(conversation_id)))

    async def open_to_read(self, conversation_id: str) -> Conversation:
        """Do as `open`, and work out the last answer on the library's thread, since it may be very long."""
        held = self._held.get(conversation_id)
        return held or self.hold(await self._library.read(_load_to_read, one_line(conversation_id)))

    async def add(self, conversation: Conversation) -> None:
        """Save a conversation that was answered elsewhere. Nothing of it is checked yet."""
        owner = self._library.owner.id
        await self._library.write(conversations.add_whole, conversation, {}, owner)
        self._events.library_changed.emit()

    async def exists(self, conversation_id: str) -> bool:
        """Ask the library, since a conversation that has just been deleted may still be in memory."""
        return await self._library.read(conversations.exists, conversation_id)

    async def refresh(self, *, force: bool = False) -> None:
        """Catch up with other processes, living and dead. Cheap when there is nothing new."""
        library = self._library
        if await library.read(recovery.has_work_of_others, library.owner):
            with suppress(LibraryError):  # A full disk must not keep anyone from reading.
                force |= await library.write(recovery.settle_abandoned, library.owner, end_abandoned)
        version = await library.outside_version()
        if version == self._seen_version and not force:
            return
        self.projects = await library.read(listing.projects)
        for conversation in list(self._held.values()):
            await self._reload(conversation)
        self._seen_version = version
        self._events.caught_up.emit()
        self._events.library_changed.emit()

    async def switch_to(self, conversation: Conversation, turn: Turn) -> None:
        conversation.switch_to(turn)
        self._events.reloaded.emit(conversation)
        await self._changed(
            self._library.write(conversations.set_tip, conversation.id, conversation.tip_id or turn.id)
        )

    async def rename(self, conversation_id: str, typed: str) -> None:
        title = tidy_name(typed)
        if held := self._held.get(conversation_id):
            held.title = title
        await self._changed(self._library.write(listing.rename, conversation_id, title))

    async def pin(self, conversation_id: str, pinned: bool) -> None:
        await self._changed(self._library.write(listing.pin, conversation_id, pinned))

    async def move(self, conversation_id: str, project_id: str | None) -> None:
        if held := self._held.get(conversation_id):
            held.project_id = project_id
        await self._changed(self._library.write(listing.move, conversation_id, project_id))

    async def set_capture(self, conversation: Conversation, capture: bool | None) -> None:
        conversation.capture = capture
        await self._changed(self._library.write(listing.set_capture, conversation.id, capture))

    async def save_project(self, project: Project) -> None:
        await self._library.write(
            listing.save_project, structs.replace(project, name=tidy_name(project.name))
        )
        await self.refresh(force=True)

    async def remove_project(self, project_id: str) -> None:
        await self._library.write(listing.remove_project, project_id)
        await self.refresh(force=True)

    async def draft(self, conversation_id: str) -> str:
        """Return the unsent question of a conversation. An empty id stands for a new one."""
        return await self._library.read(listing.draft, conversation_id)

    async def save_draft(self, conversation_id: str, text: str) -> None:
        await self._library.write(listing.save_draft, conversation_id, text)

    def _on_annotated(self, text: CitedText) -> None:
        if isinstance(text, CitedAnswer):
            self._events.turn_changed.emit(text.conversation, text.turn)

    def _is_busy(self, turn: Turn) -> bool:
        return any(is_busy(turn) for is_busy in self._busy_tests)

    async def _changed(self, saving: asyncio.Future[None]) -> None:
        await saving
        self._events.library_changed.emit()

    async def _reload(self, held: Conversation) -> None:
        try:
            stored = await self._library.read_latest(conversations.load, held.id)
        except NotInLibrary:
            return
        for turn_id, turn in held.turns.items():
            if self._is_busy(turn):  # It is ahead of the library, unless its context has been erased.
                turn.parent_id = turn.parent_id if turn.parent_id in stored.turns else None
                for citation in held.answer(turn).citations:
                    stored.numbers.setdefault(citation.source.key, citation.number)
            if self._is_busy(turn) or stored.turns.get(turn_id) == turn:
                stored.turns[turn_id] = turn
        if stored != held:
            for name in held.__struct_fields__:
                setattr(held, name, getattr(stored, name))
            self._events.reloaded.emit(held)


def tidy_name(typed: str) -> str:
    if name := shorten(typed, _LONGEST_NAME):
        return name
    raise InvalidInput("The name is empty.")


def _load_to_read(db: Database, conversation_id: str) -> Conversation:
    conversation = conversations.load(db, conversation_id)
    if conversation.tip:
        _ = CitedAnswer(conversation, conversation.tip).claims
    return conversation
