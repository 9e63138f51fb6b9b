"""Keeps the library list up to date, and opens what is chosen in it."""

from desktop_app.model.conversation import Conversation, Hit, Summary
from desktop_app.model.turn import Turn
from desktop_app.research.batch.batches import Batches
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.listing import Listing
from desktop_app.research.pages.store import PageStore
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import one_line, site_of
from desktop_app.ui.library.pane import LibraryPane
from desktop_app.ui.library.rows import Entry, conversation_entry, found_entries, heading, listed_entries
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

_PAGE, _FIRST_BATCHES = 60, 4
_BATCHES = "batches"
_UPDATE_MS = 120


class LibraryController:
    """Fills the library pane with projects, batches, conversations or search hits, and opens them."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        tasks: Tasks,
        events: Events,
        store: ConversationStore,
        listing: Listing,
        pages: PageStore,
        batches: Batches,
    ) -> None:
        self._window = window
        self._navigator = navigator
        self._tasks = tasks
        self._store = store
        self._listing = listing
        self._pages = pages
        self._batches = batches
        self._limit, self._batch_limit = _PAGE, _FIRST_BATCHES
        self._unfolded: dict[str, int] = {}
        """How many conversations each open project shows."""
        self._updates = 0
        self.pane = LibraryPane()
        self._soon = Soon(self.pane, _UPDATE_MS, self.update)
        window.fill(window.left, self.pane)
        events.library_changed.subscribe(self._soon.request)
        navigator.navigated.subscribe(self.update)
        events.turn_began.subscribe(self._on_turn_began)
        self.pane.new.clicked.connect(lambda: navigator.begin_new())
        self.pane.search.textChanged.connect(self._on_search_changed)
        self.pane.chosen.connect(self._on_chosen)

    def commands(self) -> list[Command]:
        return [
            Command(
                "library.search",
                Group.FIND,
                "Search &everything",
                self._focus_search,
                keys=(
                    "Ctrl+K",
                    "Ctrl+Shift+F",
                ),
            ),
            Command(
                "go.library", Group.GO_TO, "Go to the li&brary", self._focus_list, keys=("Ctrl+Shift+L",)
            ),
        ]

    def _focus_search(self) -> None:
        self._window.left.show()
        self.pane.search.setFocus()
        self.pane.search.selectAll()

    def _focus_list(self) -> None:
        self._window.left.show()
        self.pane.focus_list()

    def update(self) -> None:
        self._tasks.start(self._update())

    async def _update(self) -> None:
        self._updates = mine = self._updates + 1
        words = self.pane.search.text().strip()
        entries = await (self._found(words) if words else self._listed())
        if mine == self._updates:
            self.pane.show_entries(entries)

    async def _found(self, words: str) -> list[Entry]:
        hits = await self._listing.find(words, self._limit)
        return [*found_entries(hits, self._navigator.open_id), *_more(hits, self._limit)]

    async def _listed(self) -> list[Entry]:
        projects = self._store.projects
        summaries = await self._listing.in_project(None, self._limit)
        groups = [heading("Projects")] if projects else []
        for project in list(projects.values()):
            limit = self._unfolded.get(project.id)
            groups.append(Entry("project", project.id, project.name, is_open=bool(limit)))
            if limit:
                inside = await self._listing.in_project(project.id, limit)
                groups += (
                    conversation_entry(each, self._navigator.open_id, indented=True) for each in inside
                )
                groups += _more(inside, limit, project.id)
        if batches := await self._batches.listed():
            groups.append(heading("Batches"))
            for batch in batches[: self._batch_limit]:
                groups.append(
                    Entry(
                        "batch",
                        batch.id,
                        one_line(batch.title),
                        batch.detail,
                        batch.id == self._navigator.open_id,
                    )
                )
            if len(batches) > self._batch_limit:
                groups.append(Entry("more", _BATCHES, "Show more"))
        entries = [
            *listed_entries(summaries, groups, self._navigator.open_id),
            *_more(summaries, self._limit),
        ]
        return entries or [heading("Nothing saved yet")]

    def unfold(self, project_id: str) -> None:
        self._unfolded.setdefault(project_id, _PAGE)
        self.update()

    def _on_turn_began(self, conversation: Conversation, _: Turn) -> None:
        if conversation is self._navigator.conversation and conversation.project_id:
            self.unfold(conversation.project_id)

    def _on_search_changed(self) -> None:
        self._limit = _PAGE
        self.pane.list.scrollToTop()
        self.update()

    def _on_chosen(self, entry: Entry) -> None:
        if entry.kind == "conversation":
            self._tasks.start(self._open(entry.id, entry.hit))
        elif entry.kind == "batch":
            self._navigator.batch_chosen.emit(entry.id)
        else:
            self._show_more_or_less(entry)

    def _show_more_or_less(self, entry: Entry) -> None:
        match entry.kind:
            case "project" if self._unfolded.pop(entry.id, None) is None:
                self._unfolded[entry.id] = _PAGE
            case "more" if entry.id == _BATCHES:
                self._batch_limit += _PAGE
            case "more" if entry.id:
                self._unfolded[entry.id] *= 3
            case "more":
                self._limit *= 3
        self.update()

    async def _open(self, conversation_id: str, hit: Hit | None) -> None:
        if not await self._navigator.open(conversation_id) or not hit:
            return
        conversation = self._navigator.conversation
        if (turn := conversation.turns.get(hit.turn_id or "")) is None:
            return
        if all(each is not turn for each in conversation.branch()):
            await self._store.switch_to(conversation, turn)
        self._navigator.transcript.reveal(turn, words="" if hit.page_sha256 else hit.match)
        if copy := next((each for each in turn.copies() if each.sha256 == hit.page_sha256), None):
            page = await self._pages.page(copy)
            self._window.set_panel_wanted(True)
            self._navigator.panel.show_copy(
                page.title or site_of(copy.final_url) or "Your document", copy.final_url, copy, hit.match
            )


def _more(shown: list[Summary] | list[Hit], limit: int, project_id: str = "") -> list[Entry]:
    return [Entry("more", project_id, "Show more", indented=bool(project_id))] if len(shown) == limit else []
