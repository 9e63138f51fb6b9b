"""The list of entries, in which several can be chosen and dragged to a project."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QItemSelectionModel, QMimeData, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDrag,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QPushButton

from desktop_app.model.conversation import PROJECT, Summary
from desktop_app.ui.icons import icon_button
from desktop_app.ui.library.rows import HEADING, Entry, heading
from desktop_app.ui.theme import colours, px
from desktop_app.ui.widgets.basic import STRETCH, row
from desktop_app.ui.widgets.rows import RowList
from desktop_app.ui.widgets.shortcuts import bind

PROJECTS = heading("Projects")
_PAGE_WIDTH = 760
_ENTRIES = "application/x-quotetrail-entries"
_SELECTING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


class EntryList(RowList[Entry]):
    """Shows entries and says what the user wants of them. Each list that it sends holds summaries."""

    chosen = Signal(object)
    project_wanted = Signal()
    menu_requested = Signal(list, QPoint)
    rename_requested = Signal(object)
    delete_requested = Signal(list)
    dropped = Signal(list, object)
    """Carries the entries and the id of the project, which is None outside all projects."""

    def __init__(self, name: str) -> None:
        self._add_project: QPushButton | None = None
        super().__init__(name)
        self._is_selecting = False
        self._target: str | None = None
        """The project that a drag is over."""
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QListWidget.DragDropMode.DragDrop)
        self.setDropIndicatorShown(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.itemClicked.connect(self._on_clicked)
        self.entered_row.connect(self.chosen)
        self.customContextMenuRequested.connect(self._on_menu_requested)
        bind(self, "F2", self._rename_current)
        bind(self, "Del", lambda: self.delete_requested.emit(self.selected()), repeat=False)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        """Show other lines. The same entries stay selected, wherever they now stand."""
        before = self.rows
        if entries == before:
            return
        selected = {before[index.row()].key for index in self.selectedIndexes()}
        self.set_rows(entries)
        self.scheduleDelayedItemsLayout()
        flag = Qt.ItemFlag
        for position, entry in enumerate(entries):
            item = self.item(position)
            flags = (
                flag.NoItemFlags if entry.kind == HEADING else flag.ItemIsEnabled
            )  # The arrows skip these.
            if entry.summary:
                flags |= flag.ItemIsSelectable | flag.ItemIsDragEnabled
            if item.flags() != flags:
                item.setFlags(flags)
            if item.isSelected() != (entry.key in selected):
                item.setSelected(entry.key in selected)

    def selected(self) -> list[Summary]:
        """List what an action is for: the selected entries, or else the current one."""
        rows = sorted(index.row() for index in self.selectedIndexes())
        entries = [self.rows[row] for row in rows or [self.currentRow()] if row >= 0]
        return [entry.summary for entry in entries if entry.summary]

    def dragged(self) -> QMimeData:
        data = QMimeData()
        data.setData(_ENTRIES, b"selected")
        return data

    def startDrag(self, actions: Qt.DropAction) -> None:
        if any(each.kind != PROJECT for each in self.selected()):
            drag = QDrag(self)
            drag.setMimeData(self.dragged())
            drag.setPixmap(self.viewport().grab(self.visualRect(self.currentIndex())))
            # A drag runs its own event loop, in which tasks go on as long as it does not start from one.
            drag.exec(Qt.DropAction.MoveAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self._is_ours(event))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # It scrolls near the edges.
        self._aim_at(self._project_at(event))
        event.setAccepted(self._is_ours(event))

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._aim_at(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self._aim_at(None)
        self.stopAutoScroll()
        if self._is_ours(event):
            self.dropped.emit(self.selected(), self._project_at(event))
            event.accept()

    def updateGeometries(self) -> None:
        """Keep the button for a new project beside their heading."""
        super().updateGeometries()
        rows = self.rows
        if PROJECTS in rows:
            if self._add_project is None:
                self._add_project = icon_button("plus", "", self.project_wanted.emit, name="New project")
                self._add_project.setParent(self.viewport())
            area, size = self.visualItemRect(self.item(rows.index(PROJECTS))), self._add_project.sizeHint()
            middle = area.top() + px(26)
            self._add_project.setGeometry(
                QRect(QPoint(self.width() - 11 - size.width(), middle - size.height() // 2), size)
            )
        if self._add_project:
            self._add_project.setVisible(PROJECTS in rows)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._is_selecting = bool(event.modifiers() & _SELECTING)
        super().mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        row = next((at for at, each in enumerate(self.rows) if each.id == self._target), None)
        if row is not None:
            with QPainter(self.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(colours().accent), 2))
                area = self.visualItemRect(self.item(row))
                painter.drawRoundedRect(10, area.top() + 1, self.width() - 20, area.height() - 2, 7, 7)

    def _is_ours(self, event: QDropEvent) -> bool:
        return event.mimeData().hasFormat(_ENTRIES) and event.source() in (self, None)

    def _project_at(self, event: QDropEvent) -> str | None:
        row = self.indexAt(event.position().toPoint()).row()
        if row < 0:
            return None
        entry = self.rows[row]
        if entry.summary is None:
            return entry.id if entry.indented else None
        return entry.id if entry.kind == PROJECT else entry.summary.project_id

    def _aim_at(self, project_id: str | None) -> None:
        self._target = project_id
        self.viewport().update()

    def _rename_current(self) -> None:
        if self.current and self.current.summary:
            self.rename_requested.emit(self.current.summary)

    def _on_clicked(self, item: QListWidgetItem) -> None:
        if not self._is_selecting:
            self.chosen.emit(self.rows[self.row(item)])

    def _on_menu_requested(self, point: QPoint) -> None:
        index = self.indexAt(point)
        is_entry = index.isValid() and self.rows[index.row()].summary is not None
        if is_entry and not self.selectionModel().isSelected(index):
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.menu_requested.emit(self.selected() if is_entry else [], self.viewport().mapToGlobal(point))


class EntryPage(QFrame):
    """Sets a list in the middle of a page, no wider than is easy to read."""

    def __init__(self, entries: EntryList) -> None:
        super().__init__()
        self._entries = entries
        entries.setDragDropMode(EntryList.DragDropMode.NoDragDrop)
        entries.setMaximumWidth(px(_PAGE_WIDTH))
        layout = row(STRETCH, entries, STRETCH, margin=8)
        layout.setStretchFactor(entries, 100)
        self.setLayout(layout)
        self.setProperty("role", "page")

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.StyleChange:
            self._entries.setMaximumWidth(px(_PAGE_WIDTH))
