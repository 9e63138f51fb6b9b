"""Renaming, pinning, filing, exporting and deleting entries of any kind, one or several at a time."""

from collections.abc import Awaitable, Callable, Coroutine, Sequence

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from desktop_app.model.conversation import Project, Summary
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.listing import LibraryListing
from desktop_app.system.tasks import Tasks
from desktop_app.ui.controllers.export import ExportController
from desktop_app.ui.library.controller import LibraryController
from desktop_app.ui.library.deleting import Deleter
from desktop_app.ui.library.entry_list import EntryList
from desktop_app.ui.library.kinds import Deletion, EntryKinds
from desktop_app.ui.widgets.menus import add_item, passing_menu
from desktop_app.ui.widgets.prompts import ask_text
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator


class LibraryActions:
    """Offers what the kinds of some entries allow: in the list, in the header and in the Edit menu."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        tasks: Tasks,
        store: ConversationStore,
        listing: LibraryListing,
        kinds: EntryKinds,
        export_controller: ExportController,
        library_controller: LibraryController,
        new_project: Callable[[], Coroutine[None, None, Project | None]],
    ) -> None:
        self._window, self._navigator, self._tasks = window, navigator, tasks
        self._store, self._listing, self._kinds = store, listing, kinds
        self._export_controller, self._library_controller = export_controller, library_controller
        self._new_project = new_project
        self.deleter = Deleter(window, navigator, tasks, kinds)
        self.serve(library_controller.pane.list)
        library_controller.list_built.subscribe(self.serve)

    def commands(self) -> list[Command]:
        def for_what_is_open(
            name: str, label: str, title: str, act: Callable[[Summary], Awaitable[object]]
        ) -> Command:
            async def run() -> None:
                if entry := await self._listing.summary_of(self._navigator.open_id):
                    await act(entry)

            def is_allowed() -> bool:
                entry = self._navigator.entry
                return bool(entry and getattr(self._kinds[entry.kind], name))

            return Command(f"entry.{name}", Group.CONVERSATION, label, run, long_title=title, when=is_allowed)

        def open_entries() -> list[Summary]:
            return [self._navigator.entry] if self._navigator.entry else []

        return [
            Command(
                "entry.export",
                Group.EXPORT,
                "&Export what is open…",
                lambda: self.export(open_entries()),
                keys=("Ctrl+E",),
                when=lambda: self.can_export(open_entries()),
            ),
            for_what_is_open("rename", "&Rename what is open…", "Rename what is open", self.rename),
            for_what_is_open("pin", "P&in or unpin it", "Pin or unpin what is open", self._toggle_pin),
            Command(
                "entry.move",
                Group.CONVERSATION,
                "&Move it to",
                long_title="Move what is open to a project",
                when=lambda: self._movable(open_entries()),
                fill=lambda menu: self._fill_move_menu(menu, open_entries()),
            ),
            for_what_is_open(
                "delete", "&Delete it", "Delete what is open", lambda entry: self.deleter.delete([entry])
            ),
            Command(
                "entry.undelete",
                Group.CONVERSATION,
                "U&ndo the deletion",
                self.deleter.undo,
                keys=("Ctrl+Shift+T",),
                when=lambda: self.deleter.can_undo,
            ),
        ]

    def serve(self, entries: EntryList) -> None:
        """Do what the user asks of the entries in a list."""
        start = self._tasks.start
        entries.menu_requested.connect(self.show_menu)
        entries.rename_requested.connect(lambda entry: start(self.rename(entry)))
        entries.delete_requested.connect(lambda chosen: start(self.deleter.delete(chosen)))
        entries.dropped.connect(lambda chosen, project_id: start(self.move(chosen, project_id)))

    def show_menu(self, entries: Sequence[Summary], point: QPoint) -> None:
        later, menu = self._tasks.later, passing_menu(self._window)
        kinds = [self._kinds[entry.kind] for entry in entries]
        if len(entries) == 1:
            (entry,), (kind,) = entries, kinds
            for text, chosen in (kind.more(entry.id) if kind.more else {}).items():
                add_item(menu, text, chosen)
            if kind.rename:
                add_item(menu, "Rename…", later(self.rename, entry))
            if kind.pin:
                add_item(menu, "Unpin" if entry.pinned else "Pin", later(self._toggle_pin, entry))
        if self._movable(entries):
            self._fill_move_menu(menu.addMenu("Move to"), entries)
        if self.can_export(entries):
            add_item(menu, "Export…", later(self.export, entries))
        if undoable := sum(isinstance(kind.delete, Deletion) for kind in kinds):
            text = "Delete" if len(entries) == 1 else f"Delete {undoable:,}"
            add_item(menu, text, later(self.deleter.delete, entries))
        elif len(kinds) == 1 and kinds[0].delete:
            add_item(menu, "Remove…", later(self.deleter.delete, entries))
        if not entries:
            add_item(menu, "New project…", later(self._new_project))
        menu.popup(point)

    async def rename(self, entry: Summary) -> None:
        rename = self._kinds[entry.kind].rename
        if rename and (typed := await ask_text(self._window, "Rename", "Title", "Rename", entry.title)):
            await rename(entry.id, typed)

    async def move(self, entries: Sequence[Summary], project_id: str | None) -> None:
        for entry in self._movable(entries):
            if (move := self._kinds[entry.kind].move) and entry.project_id != project_id:
                await move(entry.id, project_id)
        if project_id:
            self._library_controller.unfold(project_id)

    def can_export(self, entries: Sequence[Summary]) -> bool:
        return bool(entries) and all(self._kinds[each.kind].export and each.is_exportable for each in entries)

    async def export(self, entries: Sequence[Summary]) -> None:
        """Export entries. Those that can share a file do, oldest first, and each other one gets its own."""
        shared = []
        for entry in sorted(entries, key=lambda each: each.updated_at):
            kind = self._kinds[entry.kind]
            if kind.part and len(entries) > 1:
                shared.append(await kind.part(entry.id))
            elif kind.export:
                await kind.export(entry.id)
        if shared:
            projects = {entry.project_id for entry in entries}
            project = self._store.projects.get(projects.pop() or "") if len(projects) == 1 else None
            await self._export_controller.export_parts(project.name if project else "Research", tuple(shared))

    def _movable(self, entries: Sequence[Summary]) -> list[Summary]:
        """List the entries that can be moved. A row of a batch stays with its batch."""
        return [each for each in entries if self._kinds[each.kind].move and not each.batch_id]

    def _fill_move_menu(self, menu: QMenu, entries: Sequence[Summary]) -> None:
        menu.clear()
        now_in = {entry.project_id for entry in entries}
        places = [("No project", None), *((each.name, each.id) for each in self._store.projects.values())]
        for name, place in places:
            add_item(menu, name, self._tasks.later(self.move, entries, place), checked=now_in == {place})
        menu.addSeparator()
        add_item(menu, "New project…", self._tasks.later(self._move_to_new_project, entries))

    async def _move_to_new_project(self, entries: Sequence[Summary]) -> None:
        if project := await self._new_project():
            await self.move(entries, project.id)

    async def _toggle_pin(self, entry: Summary) -> None:
        if pin := self._kinds[entry.kind].pin:
            await pin(entry.id, not entry.pinned)
