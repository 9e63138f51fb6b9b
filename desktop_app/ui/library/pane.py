"""The left pane: a new question, a search field and the list. It shows what it is given."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt, Signal, SignalInstance
from PySide6.QtWidgets import QListWidgetItem, QWidget

from desktop_app.ui.library.rows import Entry
from desktop_app.ui.widgets.basic import bind, button, column
from desktop_app.ui.widgets.forms import line
from desktop_app.ui.widgets.rows import RowList


class LibraryPane(QWidget):
    chosen = Signal(object)
    menu_requested = Signal(object, QPoint)
    rename_requested = Signal(object)
    delete_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.new = button("+ New question", role="strong")
        self.search = line("", "Search everything", name="Search the library")
        self.search.setClearButtonEnabled(True)
        self.search.setMaxLength(200)
        self.list = RowList[Entry]("Saved conversations")
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        top = column(self.new, self.search)
        top.setContentsMargins(10, 12, 10, 0)
        self.setLayout(column(top, self.list, spacing=2))

        self.list.itemClicked.connect(self._on_clicked)
        self.list.entered_row.connect(self.chosen)
        self.list.customContextMenuRequested.connect(self._on_menu_requested)
        self.search.returnPressed.connect(self._open_first)
        bind(self.search, "Down", self.focus_list)
        bind(self, "Esc", self.search.clear)
        bind(self.list, "F2", lambda: self._emit_current(self.rename_requested))
        bind(self.list, "Del", lambda: self._emit_current(self.delete_requested), repeat=False)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        before = self.list.rows
        self.list.set_rows(entries)
        for position, entry in enumerate(entries):
            if position >= len(before) or before[position].kind != entry.kind:  # The arrows skip headings.
                flags = Qt.ItemFlag.NoItemFlags if entry.kind == "heading" else Qt.ItemFlag.ItemIsEnabled
                self.list.item(position).setFlags(flags)

    def focus_list(self) -> None:
        if self.list.current is None and (first := self._first()):
            self.list.set_current(first.key)
        self.list.setFocus()

    def _emit_current(self, signal: SignalInstance) -> None:
        if self.list.current:
            signal.emit(self.list.current)

    def _first(self) -> Entry | None:
        return next((entry for entry in self.list.rows if entry.kind != "heading"), None)

    def _open_first(self) -> None:
        if self.search.text() and (first := self._first()):
            self.chosen.emit(first)

    def _on_clicked(self, item: QListWidgetItem) -> None:
        self.chosen.emit(self.list.rows[self.list.row(item)])

    def _on_menu_requested(self, point: QPoint) -> None:
        position = self.list.indexAt(point).row()
        entry = self.list.rows[position] if position >= 0 else None
        self.menu_requested.emit(entry, self.list.viewport().mapToGlobal(point))
