"""A list whose rows paint themselves.

A thousand results cost no widgets, yet each is a real item that the keyboard and screen readers reach.
An item is due until it has been given its row's words and height. Those in sight get them at once, and the
others in idle moments, so that a long list appears as soon as a short one.
"""

from collections.abc import Sequence
from itertools import compress, count
from operator import ne
from typing import Generic, Protocol, TypeVar

from msgspec import Struct
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import tooltip

_ROWS_AT_ONCE = 40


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
        self._due = bytearray()
        """By row, 1 or 0."""
        self._measured_for = (0, 0)
        self._top_row = 0
        self._idle = QTimer(self, singleShot=True, interval=1)
        self._idle.timeout.connect(self._catch_up)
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
        self.rows = rows
        del self._due[len(rows) :]
        for index in compress(count(), map(ne, rows, old)):
            self._due[index] = 1
        self._add_items()
        self.blockSignals(False)
        self.viewport().update()  # Updating one row would first lay out all of them.
        self.set_current(current.key if current else None)
        if self._write_some() or len(rows) != len(old):
            self.scheduleDelayedItemsLayout()
            if was_in_sight:  # Or rows that grow above it would push it out of sight.
                self.scrollTo(self.currentIndex())

    def move_row(self, start: int, end: int) -> None:
        """Move a row ahead of `set_rows`, which would otherwise write every row between anew."""
        self.blockSignals(True)
        self.setCurrentRow(-1)
        moved = list(self.rows)
        moved.insert(end, moved.pop(start))
        self._due.insert(end, self._due.pop(start))
        self.insertItem(end, self.takeItem(start))
        self.rows = moved
        self.blockSignals(False)

    def set_current(self, key: object) -> None:
        """Mark the row with `key`, without announcing it as the user's choice."""
        if key == (self.current.key if self.current else None):
            return
        index = next((index for index, row in enumerate(self.rows) if row.key == key), -1)
        if index != self.currentRow():
            self.blockSignals(True)
            self.setCurrentRow(index)
            self.blockSignals(False)

    def doItemsLayout(self) -> None:
        self._write_in_sight()
        super().doItemsLayout()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._top_row = max(0, self.indexAt(QPoint()).row())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._idle.start()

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

    def _add_items(self) -> None:
        """Give each new row an item, which is guessed to be as high as the last row."""
        if new := len(self.rows) - self.count():
            self._due += b"\1" * new
            self.scheduleDelayedItemsLayout()  # Until then, Qt does not look where a changed item is.
            self.addItems([""] * new)
            guess = QSize(1, self.rows[-1].height(self.width()))
            for index in range(len(self.rows) - new, len(self.rows)):
                self.item(index).setSizeHint(guess)

    def _catch_up(self) -> None:
        """Write some more items, and hold still what is in sight."""
        if not self.isVisible() or 1 not in self._due:
            return
        is_at_current = self._shows_current(self.viewport().size())
        anchor = self.currentIndex() if is_at_current else self.indexAt(QPoint())
        top, bar = self.visualRect(anchor).top(), self.verticalScrollBar()
        if self._write_some():
            self.doItemsLayout()
            bar.setValue(bar.value() + self.visualRect(anchor).top() - top)

    def _write_some(self) -> bool:
        """Write the items in sight and a few others. Say whether any height has changed."""
        has_moved = self._write_in_sight()
        for _ in range(_ROWS_AT_ONCE):
            if (index := self._due.find(1)) >= 0:
                has_moved |= self._write(index)
        return has_moved

    def _write_in_sight(self) -> bool:
        if self._measured_for != (self.width(), px(100)):
            self._measured_for, self._due = (self.width(), px(100)), bytearray(b"\1" * len(self.rows))
        if 1 not in self._due or self.count() != len(self.rows):
            return False
        self._idle.start()
        current, has_moved = max(0, self.currentRow()), False
        for first, step in ((self._top_row, 1), (current, 1), (current, -1)):
            index, room = first, self.height()
            while room > 0 and 0 <= index < len(self.rows):
                has_moved |= self._write(index)
                room, index = room - max(px(16), self.item(index).sizeHint().height()), index + step
        return has_moved

    def _write(self, index: int) -> bool:
        """Bring an item up to date, and say whether its height has changed."""
        if not self._due[index]:
            return False
        self._due[index] = 0
        row, item = self.rows[index], self.item(index)
        # Rows are as wide as the view, with the scroll bar in their margin, so its coming reflows nothing.
        words, size, before = row.describe(), QSize(1, row.height(self.width())), item.sizeHint()
        item.setText(words)
        item.setToolTip(tooltip(words))
        item.setSizeHint(size)
        return size != before

    def _shows_current(self, size: QSize) -> bool:
        return self.currentRow() >= 0 and self.visualRect(self.currentIndex()).intersects(
            QRect(QPoint(), size)
        )


class _RowPainter(QStyledItemDelegate, Generic[RowT]):
    def __init__(self, view: RowList[RowT]) -> None:
        super().__init__(view)
        self._view = view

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
