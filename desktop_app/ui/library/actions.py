"""Renaming, pinning, filing and deleting what is in the library."""

import asyncio
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from desktop_app.model.conversation import Folder
from desktop_app.text.plain import shorten
from desktop_app.ui.controllers.export import ExportController
from desktop_app.ui.library.controller import LibraryController
from desktop_app.ui.library.rows import Entry
from desktop_app.ui.widgets.menus import add_item, passing_menu
from desktop_app.ui.widgets.prompts import ask_text, confirm
from desktop_app.ui.window.navigation import Desk

UNDO_SECONDS = 10.0


class LibraryActions:
    def __init__(self, desk: Desk, browsing: LibraryController, handing_in: ExportController) -> None:
        self._desk, self._browsing, self._handing_in = desk, browsing, handing_in
        self._store, self._maintenance = desk.research.store, desk.research.maintenance
        self._deleting: dict[str, asyncio.Task[None]] = {}
        """The conversations that can still be brought back, with their countdowns."""
        browsing.pane.menu_requested.connect(self._show_menu)
        browsing.pane.rename_requested.connect(lambda entry: desk.start(self._rename_entry(entry)))
        browsing.pane.delete_requested.connect(lambda entry: desk.start(self._delete_entry(entry)))

    @property
    def can_undo(self) -> bool:
        return bool(self._deleting)

    async def rename(self, conversation_id: str, title: str) -> None:
        if typed := await self._ask_title(title):
            await self._store.rename(conversation_id, typed)
            self._desk.show_title()

    async def toggle_pin(self, conversation_id: str) -> None:
        if summary := await self._desk.research.listing.summary_of(conversation_id):
            await self._store.pin(conversation_id, not summary.pinned)

    async def delete(self, conversation_id: str, title: str) -> None:
        desk = self._desk
        await self._maintenance.hide(conversation_id)
        if conversation_id in self._deleting:  # A second countdown would outlive Undo.
            return
        if conversation_id in (desk.open_id, desk.conversation.id):
            desk.begin_new()
        self._deleting[conversation_id] = desk.tasks.start(self._erase_later(conversation_id))
        undo = {"Undo": desk.later(self.undo_delete, conversation_id)}
        desk.window.banners.say(conversation_id, f"Deleted “{shorten(title, 60)}”.", undo)

    async def undo_delete(self, conversation_id: str | None = None) -> None:
        conversation_id = conversation_id or next(reversed(self._deleting), "")
        if countdown := self._deleting.pop(conversation_id, None):
            countdown.cancel()
            self._desk.window.banners.clear(conversation_id)
            await self._maintenance.unhide(conversation_id)
            await self._desk.open(conversation_id)

    async def finish_deleting(self) -> None:
        """When the window closes, the time to undo is over."""
        doomed, self._deleting = self._deleting, {}
        for countdown in doomed.values():
            countdown.cancel()
        if doomed:
            await self._maintenance.erase(list(doomed))

    async def edit_folder(self, folder: Folder | None = None, *, then_move: str | None = None) -> None:
        from desktop_app.ui.dialogs.folder import edit_folder

        profiles = list(self._desk.research.settings.current.profiles())
        if edited := await edit_folder(self._desk.window, folder, profiles):
            await self._store.save_folder(edited)
            if then_move:
                await self._move(then_move, edited.id)

    def fill_move_menu(self, menu: QMenu, conversation_id: str, folder_id: str | None) -> None:
        menu.clear()
        places = [("No folder", None), *((each.name, each.id) for each in self._store.folders.values())]
        for name, place in places:
            add_item(
                menu, name, self._desk.later(self._move, conversation_id, place), checked=place == folder_id
            )
        menu.addSeparator()
        add_item(menu, "New folder…", self._desk.later(self.edit_folder, then_move=conversation_id))

    async def _move(self, conversation_id: str, folder_id: str | None) -> None:
        await self._store.move(conversation_id, folder_id)
        if folder_id:
            self._browsing.unfold(folder_id)

    async def _erase_later(self, conversation_id: str) -> None:
        await asyncio.sleep(UNDO_SECONDS)
        del self._deleting[conversation_id]
        self._desk.window.banners.clear(conversation_id)
        await self._maintenance.erase([conversation_id])

    async def _rename_entry(self, entry: Entry) -> None:
        if entry.kind == "conversation":
            await self.rename(entry.id, entry.title)
        elif entry.kind == "folder":
            await self.edit_folder(self._store.folders[entry.id])
        elif entry.kind == "batch" and (typed := await self._ask_title(entry.title)):
            await self._desk.research.jobs.rename(entry.id, typed)

    async def _ask_title(self, title: str) -> str | None:
        return await ask_text(self._desk.window, "Rename", "Title", "Rename", title)

    async def _delete_entry(self, entry: Entry) -> None:
        window = self._desk.window
        if entry.kind == "conversation":
            await self.delete(entry.id, entry.title)
        elif entry.kind == "folder":
            message = f"The conversations in “{entry.title}” stay in the library."
            if await confirm(window, "Remove this folder?", message, "Remove"):
                await self._store.remove_folder(entry.id)
        elif entry.kind == "batch":
            message = f"“{entry.title}” and the answers of all its rows are deleted. This cannot be undone."
            if await confirm(window, "Delete this batch?", message, "Delete"):
                if entry.id in (self._desk.open_id, self._desk.conversation.batch_id):
                    self._desk.begin_new()
                await self._desk.research.batches.delete(entry.id)

    def _show_menu(self, entry: Entry | None, point: QPoint) -> None:
        later, menu = self._desk.later, passing_menu(self._desk.window)
        if entry and (summary := entry.summary):
            add_item(menu, "Rename…", later(self._rename_entry, entry))
            add_item(menu, "Unpin" if summary.pinned else "Pin", later(self.toggle_pin, entry.id))
            if not summary.batch_id:
                self.fill_move_menu(menu.addMenu("Move to"), entry.id, summary.folder_id)
            add_item(menu, "Export…", later(self._handing_in.export_conversation, entry.id))
            add_item(menu, "Delete", later(self._delete_entry, entry))
        elif entry and entry.kind == "folder":
            add_item(menu, "New question here", partial(self._desk.begin_new, entry.id))
            add_item(menu, "Folder settings…", later(self._rename_entry, entry))
            add_item(menu, "Export…", later(self._handing_in.export_folder, self._store.folders[entry.id]))
            add_item(menu, "Remove folder…", later(self._delete_entry, entry))
        elif entry and entry.kind == "batch":
            add_item(menu, "Rename…", later(self._rename_entry, entry))
            add_item(menu, "Delete…", later(self._delete_entry, entry))
        else:
            add_item(menu, "New folder…", later(self.edit_folder))
        menu.popup(point)
