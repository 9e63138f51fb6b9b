"""The left pane: what can be started, a search field, the list and Settings. It shows what it is given."""

from collections.abc import Callable

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from desktop_app.ui.icons import icon, icon_button
from desktop_app.ui.library.entry_list import EntryList
from desktop_app.ui.library.rows import HEADING, Entry
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, column, frame, label, restyle, row
from desktop_app.ui.widgets.forms import line
from desktop_app.ui.widgets.shortcuts import bind

SEARCH_KEYS = "Ctrl+K"
_ROOM_FOR_HINT = 214


class Place(QWidget):
    """A line above the list that leads to a page, with a few words at its right. It starts out hidden."""

    def __init__(self, icon_name: str, title: str, clicked: Callable[[], object] | None = None) -> None:
        super().__init__()
        self.button = icon_button(icon_name, title, clicked, role="place")
        self._note = label(role="muted")
        self._note.setContentsMargins(0, 0, 8, 0)
        self.button.setLayout(row(STRETCH, self._note))
        self.setLayout(column(self.button))
        self.hide()

    def set_open(self, is_open: bool) -> None:
        restyle(self.button, open=is_open)

    def say(self, note: str) -> None:
        self._note.setText(note)
        self.button.setAccessibleDescription(note)


class LibraryPane(QWidget):
    """Lays out the library. Search and the Library line appear once there is something to find."""

    def __init__(self) -> None:
        super().__init__()
        self.new = icon_button("plus", "New question", role="start")
        self.others = icon_button("chevron-down", role="start", name="Start something else")
        starts = row(self.new, self.others, spacing=0, margin=1)
        starts.setStretch(0, 1)
        self.search = line("", "Search everything", name="Search the library")
        self.search.setProperty("role", "place")
        self.search.setClearButtonEnabled(True)
        self.search.setMaxLength(200)
        self._glass = self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self._hint = label(
            QKeySequence(SEARCH_KEYS).toString(QKeySequence.SequenceFormat.NativeText), "muted"
        )
        self.search.setLayout(row(STRETCH, self._hint))
        self._hint.setContentsMargins(0, 0, 8, 0)
        self.search.textChanged.connect(self._show_hint)
        self.list = EntryList("Library")
        self.settings = icon_button("sliders-horizontal", "Settings", role="place")
        self.everything = Place("library", "Library")
        self.places = column(self.everything, spacing=0)
        self.top = column(frame("starts", starts), self.search, self.places, spacing=0)
        self.top.insertSpacing(1, 6)
        self.top.setContentsMargins(10, 10, 10, 0)
        bottom = column(self.settings)
        bottom.setContentsMargins(10, 2, 10, 8)
        self.setLayout(column(self.top, self.list, bottom, spacing=0))
        self.search.hide()

        self.search.returnPressed.connect(self._open_first)
        bind(self.search, "Down", self.focus_list)
        bind(self, "Esc", self.search.clear)

    def focus_list(self) -> None:
        if self.list.current is None and (first := self._first()):
            self.list.set_current(first.key)
        self.list.setFocus()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.StyleChange:
            self._glass.setIcon(icon("search"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_hint()

    def _show_hint(self) -> None:
        self._hint.setVisible(not self.search.text() and self.width() >= px(_ROOM_FOR_HINT))

    def _first(self) -> Entry | None:
        return next((entry for entry in self.list.rows if entry.kind != HEADING), None)

    def _open_first(self) -> None:
        if self.search.text() and (first := self._first()):
            self.list.chosen.emit(first)
