"""A project's page. It shows what it is given, under three tabs that stand in the window's header."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from desktop_app.system.tasks import Tasks
from desktop_app.ui.icons import icon_button
from desktop_app.ui.library.entry_list import EntryList, EntryPage
from desktop_app.ui.library.rows import Entry
from desktop_app.ui.panel.ports import CopyReader
from desktop_app.ui.project.rows import SourceRow
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import column, frame, label, row
from desktop_app.ui.widgets.flow import Flow
from desktop_app.ui.widgets.rows import RowList

if TYPE_CHECKING:
    from desktop_app.ui.project.source_view import SourceView

CONVERSATIONS, MEMOS, SOURCES = range(3)
_TABS = (
    ("Conversations", "Nothing has been asked here yet. Ask a question, or drag one in from the library."),
    ("Memos", "There are no memos here yet."),
    ("Sources", "Pages that are cited in this project gather here. You can also add an address or a file."),
)


class ProjectPage(QWidget):
    """Lists a project's conversations and tables, its memos, and its sources beside the chosen one."""

    source_built = Signal(object)
    """Carries the `SourceView`, which is built when it is first needed."""

    def __init__(self, pages: CopyReader, tasks: Tasks) -> None:
        super().__init__()
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Parts of the project")
        self.add_address = icon_button("globe", "Add an address…")
        self.add_file = icon_button("paperclip", "Add a file…")
        self.starts = Flow(spacing=4)
        """The controller puts here what can be started in the project."""
        self.conversations, self.memos = EntryList("Conversations and tables"), EntryList("Memos")
        self.sources = RowList[SourceRow]("Sources")
        self._pages, self._tasks = pages, tasks
        self._halves = halves = QSplitter(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        halves.addWidget(frame("page", column(self.sources, margin=4)))
        self._lists = (self.conversations, self.memos, self.sources)
        self._parts = (EntryPage(self.conversations), EntryPage(self.memos), halves)
        self._empty = label(role="lead", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.setMargin(px(40))
        self._stack = QStackedWidget()
        for each in (*self._parts, self._empty):
            self._stack.addWidget(each)
        for title, _ in _TABS:
            self.tabs.addTab(title)
        self._counted: set[int] = set()
        tools = row(self.starts, self.add_address, self.add_file, spacing=4, margin=8)
        tools.setStretch(0, 1)
        layout = column(frame("header", tools), self._stack, spacing=0)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        self.tabs.currentChanged.connect(self._show_tab)

    @cached_property
    def source(self) -> "SourceView":
        from desktop_app.ui.project.source_view import SourceView

        view = SourceView(self._pages, self._tasks)
        self._halves.addWidget(view)
        self._halves.setStretchFactor(1, 1)
        self._halves.setSizes([px(320), px(500)])
        self.source_built.emit(view)
        return view

    def clear(self) -> None:
        """Forget the last project, and say nothing of the next until its lists have come."""
        self.conversations.show_entries([])
        self.memos.show_entries([])
        self.sources.set_rows([])
        self._counted.clear()
        self._show_tab()

    def show_entries(self, conversations: Sequence[Entry], memos: Sequence[Entry]) -> None:
        self.conversations.show_entries(conversations)
        self.memos.show_entries(memos)
        if not self._counted and memos and not conversations and self.tabs.currentIndex() == CONVERSATIONS:
            self.tabs.setCurrentIndex(MEMOS)  # A project opens on what it holds.
        self._counted |= {CONVERSATIONS, MEMOS}
        self._show_tab()

    def show_sources(self, sources: Sequence[SourceRow]) -> None:
        self.sources.set_rows(sources)
        if sources and self.sources.current is None:
            self.sources.set_current(sources[0].key)
        self._counted.add(SOURCES)
        self._show_tab()

    def _show_tab(self) -> None:
        for index, (title, _) in enumerate(_TABS):
            count = len(self._lists[index].rows)
            self.tabs.setTabText(index, f"{title} {count:,}" if count else title)
        index = self.tabs.currentIndex()
        self._empty.setText(_TABS[index][1] if index in self._counted else "")
        self._stack.setCurrentWidget(self._parts[index] if self._lists[index].rows else self._empty)
