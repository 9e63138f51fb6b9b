"""The whole library on one page, across its projects."""

from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop_app.model.conversation import BATCH, CONVERSATION, MEMO, RUN, Summary
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.listing import LibraryListing
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import day_label
from desktop_app.ui.library.entry_list import EntryList, EntryPage
from desktop_app.ui.library.filter_bar import FilterBar
from desktop_app.ui.library.kinds import EntryKinds
from desktop_app.ui.library.rows import MORE, Entry, entry_of, heading, progress_of, under_dates
from desktop_app.ui.widgets.basic import column, frame, row
from desktop_app.ui.widgets.segments import Segments

_AT_FIRST = 60
_KINDS = {"conversation": CONVERSATION, "table": BATCH, "research run": RUN, "memo": MEMO}


class LibraryPage(QWidget):
    """Lists the latest entries, or those with doubted claims. It reads only as many as it shows."""

    def __init__(
        self, tasks: Tasks, store: ConversationStore, listing: LibraryListing, kinds: EntryKinds
    ) -> None:
        super().__init__()
        self._tasks, self._store, self._listing, self._kinds = tasks, store, listing, kinds
        self._limit, self._is_doubted = _AT_FIRST, False
        self._readings = 0
        self.setWindowTitle("Library")
        views = Segments("Everything", "To look at")
        views.chosen.connect(self._on_view_chosen)
        self._filters = FilterBar(lambda: store.projects, _KINDS)
        self._filters.changed.connect(self._begin_again)
        self.list = EntryList("All your work")
        self.list.chosen.connect(lambda entry: tasks.start(self._open(entry)))
        tools = row(views, self._filters, margin=8)
        tools.setStretchFactor(self._filters, 1)
        tools.setAlignment(self._filters, Qt.AlignmentFlag.AlignVCenter)
        layout = column(frame("header", tools), EntryPage(self.list), spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.list)

    async def read(self) -> None:
        self._readings = mine = self._readings + 1
        limit = self._limit
        found = await self._listing.everything(self._filters.value, limit + 1, is_doubted=self._is_doubted)
        if mine == self._readings:
            entries = list(under_dates([self._entry(each) for each in found[:limit]]))
            if len(found) > limit:
                entries.append(Entry(MORE, "", "Show more"))
            nothing = "No doubted claim waits for you here" if self._is_doubted else "Nothing matches"
            self.list.show_entries(entries or [heading(nothing)])

    def _entry(self, summary: Summary) -> Entry:
        project = self._store.projects.get(summary.project_id or "")
        facts = project.name if project else "", day_label(summary.updated_at), progress_of(summary)
        entry = entry_of(summary, self._kinds[summary.kind].icon, "")
        return structs.replace(entry, detail=" · ".join(filter(None, facts)))

    def _on_view_chosen(self, position: int) -> None:
        self._is_doubted = bool(position)
        self._begin_again()

    def _begin_again(self) -> None:
        self._limit = _AT_FIRST
        self.list.scrollToTop()
        self._tasks.start(self.read())

    async def _open(self, entry: Entry) -> None:
        if entry.kind == MORE:
            self._limit *= 3
            await self.read()
        elif entry.summary:
            await self._kinds[entry.kind].open(entry.id)
