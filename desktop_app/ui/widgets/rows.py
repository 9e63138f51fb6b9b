"""A list whose rows paint themselves.

A thousand results cost no widgets, yet each is a real item that the keyboard and screen readers reach.
"""

from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar

from msgspec import Struct
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import tooltip


class RowState(Struct, frozen=True):
    current: bool
    focused: bool
    hovered: bool
    selected: bool = False


class PaintedRow(Protocol):
    @property
    def key(self) -> object:
        """Return what identifies the row while its content changes."""

    def describe(self) -> str:
        """Say all that the row shows, for screen readers and the tooltip."""

    def height(self, width: int) -> int: ...

    def paint(self, painter: QPainter, area: QRect, look: RowState) -> None: ...


RowT = TypeVar("RowT", bound=PaintedRow)


class RowList(QListWidget, Generic[RowT]):
    entered_row = Signal(object)
    """Enter was pressed on this row."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows: Sequence[RowT] = ()
        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self.setItemDelegate(_RowPainter(self))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(20)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)

    @property
    def current(self) -> RowT | None:
        return self.rows[self.currentRow()] if self.currentRow() >= 0 else None

    def set_rows(self, rows: Sequence[RowT]) -> None:
        """Touch only what differs, so that scrolling and the current row hold while an answer streams."""
        if rows == self.rows:
            return
        current, old = self.current, self.rows
        was_in_sight = self._shows_current(self.viewport().size())
        self.blockSignals(True)
        while self.count() > len(rows):
            self.takeItem(self.count() - 1)
        self.rows, width = rows, self.width()
        has_moved = len(rows) != len(old)
        self.addItems([""] * (len(rows) - self.count()))
        for index, row in enumerate(rows):
            if index >= len(old) or row != old[index]:
                has_moved = has_moved or row.height(width) != old[index].height(width)
                words = row.describe()
                self.item(index).setText(words)
                self.item(index).setToolTip(tooltip(words))
        self.blockSignals(False)
        self.viewport().update()  # Updating one row would first lay out all of them.
        self.set_current(current.key if current else None)
        if has_moved:
            self.scheduleDelayedItemsLayout()
            if was_in_sight:  # Or rows that grow above it would push it out of sight.
                self.scrollTo(self.currentIndex())

    def set_current(self, key: object) -> None:
        """Mark the row with `key`, without announcing it as the user's choice."""
        index = next((index for index, row in enumerate(self.rows) if row.key == key), -1)
        if index != self.currentRow():
            self.blockSignals(True)
            self.setCurrentRow(index)
            self.blockSignals(False)

    def sizeHint(self) -> QSize:
        return QSize(px(180), px(120))

    def resizeEvent(self, event: QResizeEvent) -> None:
        was_in_sight = self._shows_current(event.oldSize())
        super().resizeEvent(event)
        self.scheduleDelayedItemsLayout()
        if was_in_sight and event.size().height() < event.oldSize().height():
            self.scrollTo(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current:
            self.entered_row.emit(self.current)
        else:
            super().keyPressEvent(event)

    def _shows_current(self, size: QSize) -> bool:
        return self.currentRow() >= 0 and self.visualRect(self.currentIndex()).intersects(
            QRect(QPoint(), size)
        )


class _RowPainter(QStyledItemDelegate, Generic[RowT]):
    def __init__(self, view: RowList[RowT]) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        # Rows are as wide as the view, with the scroll bar in their margin, so its coming reflows nothing.
        return QSize(1, self._view.rows[index.row()].height(self._view.width()))

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        current = index.row() == self._view.currentRow()
        hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        area = QRect(option.rect)
        area.setWidth(self._view.width())
        painter.save()
        painter.setClipRect(area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        look = RowState(current, current and self._view.hasFocus(), hovered, selected)
        self._view.rows[index.row()].paint(painter, area, look)
        painter.restore()
