"""Keeps the header on what is open."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from desktop_app.model.conversation import PROJECT, Summary
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.listing import LibraryListing
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import one_line
from desktop_app.ui.library.actions import LibraryActions
from desktop_app.ui.library.controller import LibraryController
from desktop_app.ui.library.kinds import EntryKinds
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

_UPDATE_MS = 120


class HeaderController:
    """Looks up the entry that is open, names it in the header, and offers what its kind allows."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        tasks: Tasks,
        events: Events,
        store: ConversationStore,
        listing: LibraryListing,
        kinds: EntryKinds,
        library_controller: LibraryController,
        actions: LibraryActions,
    ) -> None:
        self._window, self._navigator, self._tasks = window, navigator, tasks
        self._store, self._listing, self._kinds = store, listing, kinds
        self._library_controller, self._actions = library_controller, actions
        self._place: tuple[str, str | None] | None = None
        """The open entry and its project, when that was last unfolded."""
        self._header = header = navigator.header
        self._soon = Soon(header, _UPDATE_MS, tasks.later(self._look_up))
        events.library_changed.subscribe(self._soon.request)
        navigator.navigated.subscribe(self._on_navigated)
        navigator.opened.subscribe(lambda _: self._on_navigated())
        header.project.clicked.connect(tasks.later(self._open_project))
        header.title.clicked.connect(lambda: navigator.entry and tasks.start(actions.rename(navigator.entry)))
        header.export.clicked.connect(lambda: tasks.start(actions.export(self._entries())))
        header.more.clicked.connect(lambda: actions.show_menu(self._entries(), _under(header.more)))

    def _entries(self) -> list[Summary]:
        return [self._navigator.entry] if self._navigator.entry else []

    def _on_navigated(self) -> None:
        """Show at once what is known without the library, so that the page below does not jump."""
        navigator, conversation = self._navigator, self._navigator.conversation
        if navigator.entry is None or navigator.entry.id != navigator.open_id:
            is_saved = conversation.id == navigator.open_id and conversation.turns
            navigator.entry = conversation.summary if is_saved else None
        self._show()
        self._tasks.start(self._look_up())

    async def _look_up(self) -> None:
        open_id = self._navigator.open_id
        project = self._store.projects.get(open_id)
        entry = project.summary if project else await self._listing.summary_of(open_id)
        if open_id == self._navigator.open_id and entry and entry.kind in self._kinds:
            self._navigator.entry = entry
        self._show()

    def _show(self) -> None:
        navigator, header, page = self._navigator, self._header, self._window.pages.currentWidget()
        entry, is_new = navigator.entry, page is navigator.welcome
        project = self._store.projects.get(navigator.project_id or "")
        above = project.name if project and project.id != navigator.open_id else ""
        title = entry.title if entry else page.windowTitle() if page else ""
        header.show_place(page, above, "New question" if is_new else one_line(title))
        header.title.setEnabled(entry is not None)
        header.export.setVisible(self._actions.can_export(self._entries()))
        header.more.setVisible(entry is not None)
        header.setVisible(bool(project) or not is_new)
        navigator.show_title()
        if project and entry and self._place != (entry.id, project.id):
            self._place = entry.id, project.id
            self._library_controller.unfold(project.id)

    async def _open_project(self) -> None:
        if project_id := self._navigator.project_id:
            await self._kinds[PROJECT].open(project_id)


def _under(widget: QWidget) -> QPoint:
    return widget.mapToGlobal(widget.rect().bottomLeft())
