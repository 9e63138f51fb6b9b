"""Keeps the library list up to date, and opens what is chosen in it."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from desktop_app.model.conversation import PROJECT, Hit, Summary
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Event, Events
from desktop_app.research.listing import LibraryListing
from desktop_app.system.tasks import Tasks
from desktop_app.ui.library.entry_list import PROJECTS, EntryList
from desktop_app.ui.library.kinds import EntryKinds
from desktop_app.ui.library.pane import SEARCH_KEYS, LibraryPane
from desktop_app.ui.library.rows import MORE, Entry, entry_of, found_entry, heading, under_dates
from desktop_app.ui.widgets.menus import add_item, passing_menu
from desktop_app.ui.widgets.shortcuts import bind
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.commands import Command, CommandTable, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

if TYPE_CHECKING:
    from desktop_app.ui.library.filter_bar import FilterBar
    from desktop_app.ui.library.page import LibraryPage

_PAGE, _FIRST_OF_A_PROJECT = 60, 8
_UPDATE_MS = 120
_MOST_COUNTED = 999
_PAGE_ID = "library"


class LibraryController:
    """Fills the library pane with projects and recent entries, or with search hits, and opens them."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        tasks: Tasks,
        events: Events,
        store: ConversationStore,
        listing: LibraryListing,
        kinds: EntryKinds,
        table: CommandTable,
    ) -> None:
        self._window, self._navigator, self._tasks = window, navigator, tasks
        self._store, self._listing, self._kinds, self._table = store, listing, kinds, table
        self._limit = _PAGE
        self._unfolded: dict[str, int] = {}
        """How many entries each open project shows."""
        self._updates = 0
        self.list_built = Event[EntryList]()
        """The page of the whole library has a list whose entries need their menu and keys."""
        self.pane = pane = LibraryPane()
        self._soon = Soon(pane, _UPDATE_MS, self.update)
        window.fill(window.left, pane)
        events.library_changed.subscribe(self._soon.request)
        navigator.navigated.subscribe(self._on_navigated)
        pane.new.clicked.connect(lambda: navigator.begin_new())
        pane.others.clicked.connect(self._offer_starts)
        pane.everything.button.clicked.connect(tasks.later(self._show_everything))
        pane.settings.clicked.connect(lambda: table["settings.edit"].start(tasks))
        pane.list.project_wanted.connect(lambda: table["project.new"].start(tasks))
        pane.search.textChanged.connect(self._on_search_changed)
        pane.list.chosen.connect(self._on_chosen)
        bind(pane.list, "Left", partial(self._fold_current, is_folded=True))
        bind(pane.list, "Right", partial(self._fold_current, is_folded=False))

    def commands(self) -> list[Command]:
        keys = (SEARCH_KEYS, "Ctrl+Shift+F")
        return [
            Command("library.search", Group.FIND, "Search &everything", self._focus_search, keys=keys),
            Command(
                "go.library", Group.GO_TO, "Go to the li&brary", self._focus_list, keys=("Ctrl+Shift+L",)
            ),
            Command(
                "library.list",
                Group.GO_TO,
                "List all your &work",
                self._show_everything,
                when=lambda: not self.pane.everything.isHidden(),
            ),
        ]

    def update(self) -> None:
        self._tasks.start(self._update())

    def unfold(self, project_id: str) -> None:
        self._unfolded.setdefault(project_id, _FIRST_OF_A_PROJECT)
        self.update()

    @cached_property
    def _filters(self) -> "FilterBar":
        from desktop_app.ui.library.filter_bar import FilterBar

        bar = FilterBar(lambda: self._store.projects)
        bar.changed.connect(self._on_search_changed)
        self.pane.top.insertWidget(self.pane.top.indexOf(self.pane.search) + 1, bar)
        return bar

    @cached_property
    def _page(self) -> "LibraryPage":
        from desktop_app.ui.library.page import LibraryPage

        page = LibraryPage(self._tasks, self._store, self._listing, self._kinds)
        self.list_built.emit(page.list)
        return page

    async def _show_everything(self) -> None:
        is_still_wanted = self._navigator.set_out()
        await self._page.read()
        if is_still_wanted():
            self._navigator.show_other(self._page, _PAGE_ID)

    def _focus_search(self) -> None:
        self._window.left.show()
        self.pane.search.show()
        self.pane.search.setFocus()
        self.pane.search.selectAll()

    def _focus_list(self) -> None:
        self._window.left.show()
        self.pane.focus_list()

    def _offer_starts(self) -> None:
        menu = passing_menu(self._window)
        for command in self._table.all():
            if (command.group is Group.NEW or command.starts) and command.applies():
                add_item(menu, command.label.replace("&", ""), partial(command.start, self._tasks))
        menu.popup(self.pane.new.mapToGlobal(self.pane.new.rect().bottomLeft()))

    async def _update(self) -> None:
        self._updates = mine = self._updates + 1
        words = self.pane.search.text().strip()
        entries = await (self._found(words) if words else self._listed())
        if mine == self._updates:
            self.pane.list.show_entries(entries)
            if entries:
                self.pane.search.show()
        count = await self._listing.count(_MOST_COUNTED + 1)
        self.pane.everything.say(f"{_MOST_COUNTED}+" if count > _MOST_COUNTED else str(count))
        self.pane.everything.setVisible(count > 0)
        if self._navigator.open_id == _PAGE_ID:
            await self._page.read()

    async def _found(self, words: str) -> list[Entry]:
        hits = await self._listing.find(words, self._limit, self._filters.value, grouped=True)
        open_id, kinds = self._navigator.open_id, self._kinds
        shown = [hit for hit in hits if hit.summary.kind in kinds]
        entries = [found_entry(hit, kinds[hit.summary.kind].icon, open_id) for hit in shown]
        return [
            heading("Found, newest first" if shown else "Nothing matches"),
            *entries,
            *_more(hits, self._limit),
        ]

    async def _listed(self) -> list[Entry]:
        """Put pins and projects first, since the dates go on without end."""
        summaries = await self._listing.entries(None, self._limit)
        pinned = self._entries([each for each in summaries if each.pinned])
        entries = [heading("Pinned"), *pinned] if pinned else []
        if projects := list(self._store.projects.values()):
            entries.append(PROJECTS)
        for project in projects:
            limit = self._unfolded.get(project.id)
            icon = "folder-open" if limit else "folder"
            entries.append(entry_of(project.summary, icon, self._navigator.open_id))
            if limit:
                held = await self._listing.entries(project.id, limit + 1)
                entries += [*self._entries(held[:limit], indented=True), *_more(held, limit + 1, project.id)]
        recent = self._entries([each for each in summaries if not each.pinned])
        return [*entries, *under_dates(recent), *_more(summaries, self._limit)]

    def _entries(self, summaries: list[Summary], *, indented: bool = False) -> list[Entry]:
        kinds, open_id = self._kinds, self._navigator.open_id
        known = (each for each in summaries if each.kind in kinds)
        return [entry_of(each, kinds[each.kind].icon, open_id, indented=indented) for each in known]

    def _on_navigated(self) -> None:
        self.pane.everything.set_open(self._navigator.open_id == _PAGE_ID)
        if [each.id for each in self.pane.list.selected()] != [self._navigator.open_id]:
            self.pane.list.clearSelection()  # Or what was left would still look open.
        self.update()

    def _on_search_changed(self) -> None:
        self._limit = _PAGE
        is_searching = bool(self.pane.search.text())
        self._filters.setVisible(is_searching)
        if not is_searching:
            self._filters.reset()
        self.pane.list.scrollToTop()
        self.update()

    def _on_chosen(self, entry: Entry) -> None:
        if entry.kind == MORE:
            self._show_more(entry.id)
        elif entry.kind == PROJECT and entry.is_open:
            self._fold(entry.id, is_folded=entry.id in self._unfolded)
        else:
            self._tasks.start(self._open(entry))

    async def _open(self, entry: Entry) -> None:
        kind = self._kinds[entry.kind]
        await (kind.open_hit(entry.hit) if entry.hit and kind.open_hit else kind.open(entry.id))

    def _show_more(self, project_id: str) -> None:
        if project_id:
            self._unfolded[project_id] *= 3
        else:
            self._limit *= 3
        self.update()

    def _fold_current(self, *, is_folded: bool) -> None:
        if (entry := self.pane.list.current) and entry.kind == PROJECT:
            self._fold(entry.id, is_folded=is_folded)

    def _fold(self, project_id: str, *, is_folded: bool) -> None:
        if is_folded:
            self._unfolded.pop(project_id, None)
            self.update()
        else:
            self.unfold(project_id)


def _more(shown: list[Summary] | list[Hit], limit: int, project_id: str = "") -> list[Entry]:
    return [Entry(MORE, project_id, "Show more", indented=bool(project_id))] if len(shown) >= limit else []
