"""Renaming, pinning, filing and deleting what is in the library."""

import asyncio
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from desktop_app.model.conversation import Project
from desktop_app.research.batch.batches import Batches
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.jobs.runner import JobRunner
from desktop_app.research.listing import Listing
from desktop_app.research.maintenance import Maintenance
from desktop_app.system.settings import SettingsFile
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import shorten
from desktop_app.ui.controllers.export import ExportController
from desktop_app.ui.library.controller import LibraryController
from desktop_app.ui.library.rows import Entry
from desktop_app.ui.widgets.menus import add_item, passing_menu
from desktop_app.ui.widgets.prompts import ask_text, confirm
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

UNDO_SECONDS = 10.0


class _Deletion(NamedTuple):
    countdown: asyncio.Task[None]
    is_batch: bool


class LibraryActions:
    """Renames, pins, moves and deletes library entries. What is deleted can briefly come back."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        tasks: Tasks,
        settings: SettingsFile,
        store: ConversationStore,
        listing: Listing,
        jobs: JobRunner,
        maintenance: Maintenance,
        batches: Batches,
        export_controller: ExportController,
        library_controller: LibraryController,
    ) -> None:
        self._window = window
        self._navigator = navigator
        self._tasks = tasks
        self._settings = settings
        self._store = store
        self._listing = listing
        self._jobs = jobs
        self._maintenance = maintenance
        self._batches = batches
        self._export_controller = export_controller
        self._library_controller = library_controller
        self._deleting: dict[str, _Deletion] = {}
        """The conversations and batches that can still be brought back."""
        library_controller.pane.menu_requested.connect(self._show_menu)
        library_controller.pane.rename_requested.connect(lambda entry: tasks.start(self._rename_entry(entry)))
        library_controller.pane.delete_requested.connect(lambda entry: tasks.start(self._delete_entry(entry)))

    def commands(self) -> list[Command]:
        navigator = self._navigator
        return [
            Command("project.new", Group.NEW, "New &project…", self.edit_project, keys=("Ctrl+Shift+N",)),
            Command(
                "conversation.rename",
                Group.CONVERSATION,
                "&Rename the conversation…",
                lambda: self.rename(navigator.conversation.id, navigator.conversation.title),
                when=lambda: navigator.is_reading,
            ),
            Command(
                "conversation.pin",
                Group.CONVERSATION,
                "P&in or unpin it",
                lambda: self.toggle_pin(navigator.conversation.id),
                long_title="Pin or unpin the conversation",
                when=lambda: navigator.is_reading,
            ),
            Command(
                "conversation.move",
                Group.CONVERSATION,
                "&Move it to",
                long_title="Move the conversation to a project",
                when=lambda: navigator.is_reading and not navigator.conversation.batch_id,
                fill=lambda menu: self.fill_move_menu(
                    menu, navigator.conversation.id, navigator.conversation.project_id
                ),
            ),
            Command(
                "conversation.delete",
                Group.CONVERSATION,
                "&Delete it",
                lambda: self.delete(navigator.conversation.id, navigator.conversation.title),
                long_title="Delete the conversation",
                when=lambda: navigator.is_reading,
            ),
            Command(
                "conversation.undelete",
                Group.CONVERSATION,
                "U&ndo the deletion",
                self.undo_delete,
                keys=("Ctrl+Shift+T",),
                when=lambda: self.can_undo,
            ),
        ]

    @property
    def can_undo(self) -> bool:
        return bool(self._deleting)

    async def rename(self, conversation_id: str, title: str) -> None:
        if typed := await self._ask_title(title):
            await self._store.rename(conversation_id, typed)
            self._navigator.show_title()

    async def toggle_pin(self, conversation_id: str) -> None:
        if summary := await self._listing.summary_of(conversation_id):
            await self._store.pin(conversation_id, not summary.pinned)

    async def delete(self, conversation_id: str, title: str) -> None:
        await self._maintenance.hide(conversation_id)
        self._offer_undo(conversation_id, title, is_batch=False)

    async def delete_batch(self, batch_id: str, title: str) -> None:
        await self._batches.hide(batch_id)
        self._offer_undo(batch_id, title, is_batch=True)

    async def undo_delete(self, entry_id: str | None = None) -> None:
        entry_id = entry_id or next(reversed(self._deleting), "")
        if (deletion := self._deleting.pop(entry_id, None)) is None:
            return
        deletion.countdown.cancel()
        self._window.banners.clear(entry_id)
        if deletion.is_batch:
            await self._batches.unhide(entry_id)
            self._navigator.batch_chosen.emit(entry_id)
        else:
            await self._maintenance.unhide(entry_id)
            await self._navigator.open(entry_id)

    async def finish_deleting(self) -> None:
        """When the window closes, the time to undo is over."""
        doomed, self._deleting = self._deleting, {}
        for deletion in doomed.values():
            deletion.countdown.cancel()
        if conversation_ids := [each for each, deletion in doomed.items() if not deletion.is_batch]:
            await self._maintenance.erase(conversation_ids)
        for batch_id in doomed.keys() - conversation_ids:
            await self._batches.delete(batch_id)

    async def edit_project(self, project: Project | None = None, *, then_move: str | None = None) -> None:
        from desktop_app.ui.dialogs.project import edit_project

        profiles = list(self._settings.current.profiles())
        if edited := await edit_project(self._window, project, profiles):
            await self._store.save_project(edited)
            if then_move:
                await self._move(then_move, edited.id)

    def fill_move_menu(self, menu: QMenu, conversation_id: str, project_id: str | None) -> None:
        menu.clear()
        places = [("No project", None), *((each.name, each.id) for each in self._store.projects.values())]
        for name, place in places:
            add_item(
                menu, name, self._tasks.later(self._move, conversation_id, place), checked=place == project_id
            )
        menu.addSeparator()
        add_item(menu, "New project…", self._tasks.later(self.edit_project, then_move=conversation_id))

    async def _move(self, conversation_id: str, project_id: str | None) -> None:
        await self._store.move(conversation_id, project_id)
        if project_id:
            self._library_controller.unfold(project_id)

    def _offer_undo(self, entry_id: str, title: str, *, is_batch: bool) -> None:
        if entry_id in self._deleting:  # A second countdown would outlive Undo.
            return
        shown = self._navigator.conversation
        if entry_id in (self._navigator.open_id, shown.id, shown.batch_id):
            self._navigator.begin_new()
        self._deleting[entry_id] = _Deletion(self._tasks.start(self._erase_later(entry_id)), is_batch)
        undo = {"Undo": self._tasks.later(self.undo_delete, entry_id)}
        self._window.banners.say(entry_id, f"Deleted “{shorten(title, 60)}”.", undo)

    async def _erase_later(self, entry_id: str) -> None:
        await asyncio.sleep(UNDO_SECONDS)
        self._window.banners.clear(entry_id)
        if self._deleting.pop(entry_id).is_batch:
            await self._batches.delete(entry_id)
        else:
            await self._maintenance.erase([entry_id])

    async def _rename_entry(self, entry: Entry) -> None:
        if entry.kind == "conversation":
            await self.rename(entry.id, entry.title)
        elif entry.kind == "project":
            await self.edit_project(self._store.projects[entry.id])
        elif entry.kind == "batch" and (typed := await self._ask_title(entry.title)):
            await self._jobs.rename(entry.id, typed)

    async def _ask_title(self, title: str) -> str | None:
        return await ask_text(self._window, "Rename", "Title", "Rename", title)

    async def _delete_entry(self, entry: Entry) -> None:
        window = self._window
        if entry.kind == "conversation":
            await self.delete(entry.id, entry.title)
        elif entry.kind == "project":
            message = f"The conversations in “{entry.title}” stay in the library."
            if await confirm(window, "Remove this project?", message, "Remove"):
                await self._store.remove_project(entry.id)
        elif entry.kind == "batch":
            await self.delete_batch(entry.id, entry.title)

    def _show_menu(self, entry: Entry | None, point: QPoint) -> None:
        later, menu = self._tasks.later, passing_menu(self._window)
        if entry and (summary := entry.summary):
            add_item(menu, "Rename…", later(self._rename_entry, entry))
            add_item(menu, "Unpin" if summary.pinned else "Pin", later(self.toggle_pin, entry.id))
            if not summary.batch_id:
                self.fill_move_menu(menu.addMenu("Move to"), entry.id, summary.project_id)
            add_item(menu, "Export…", later(self._export_controller.export_conversation, entry.id))
            add_item(menu, "Delete", later(self._delete_entry, entry))
        elif entry and entry.kind == "project":
            add_item(menu, "New question here", partial(self._navigator.begin_new, entry.id))
            add_item(menu, "Project settings…", later(self._rename_entry, entry))
            add_item(
                menu, "Export…", later(self._export_controller.export_project, self._store.projects[entry.id])
            )
            add_item(menu, "Remove project…", later(self._delete_entry, entry))
        elif entry and entry.kind == "batch":
            add_item(menu, "Rename…", later(self._rename_entry, entry))
            add_item(menu, "Delete", later(self._delete_entry, entry))
        else:
            add_item(menu, "New project…", later(self.edit_project))
        menu.popup(point)
