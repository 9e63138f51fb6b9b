"""Lets a table that is wider than the view scroll sideways by itself, while the text around it stays put.

Qt can only scroll a whole document. So each wide table gets a bar of its own, which lies under the
table, or at the foot of the view if the table runs on.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import partial

from msgspec import Struct
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtWidgets import QScrollBar, QTextEdit

from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import discard


class PlacedTable(Struct, eq=False):
    """A table as a layout has it."""

    first_line: int
    """The number of the line at which it begins. In a saved page, that may be above what is laid out."""
    rows: range
    """Where it stands, as its layout counts."""
    edges: list[int]
    """The left edge of each column, and then the right edge of the last."""
    shift: int = 0
    """How far it is scrolled sideways."""

    def column_at(self, x: float) -> int:
        return max(0, bisect_right(self.edges, x + self.shift) - 1)


class TableBars:
    """The bars of the tables that one view has laid out."""

    def __init__(self, view: QTextEdit, margin: int) -> None:
        self._view, self._margin = view, margin
        self._bars: list[tuple[PlacedTable, QScrollBar]] = []
        self._area_of: Callable[[PlacedTable], QRectF] = lambda _: QRectF()
        self.shifts: dict[int, int] = {}
        """How far each table is scrolled, by the number of its first line. It outlasts a new layout."""

    def clear(self) -> None:
        for _, bar in self._bars:
            discard(bar)
        self._bars = []

    def adopt(self, area_of: Callable[[PlacedTable], QRectF], tables: Iterable[PlacedTable]) -> None:
        """Give a bar to each table that is too wide."""
        self._area_of, room = area_of, self._view.viewport().width() - 2 * self._margin
        for table in tables:
            if (excess := table.edges[-1] + 1 - room) > self._margin:
                bar = QScrollBar(Qt.Orientation.Horizontal, self._view)
                bar.setAccessibleName("Place in the table")
                bar.setRange(0, excess)
                bar.setPageStep(room)
                bar.setSingleStep(px(20))
                bar.valueChanged.connect(partial(self._shift, table))
                bar.setValue(self.shifts.get(table.first_line, 0))
                self._bars.append((table, bar))

    def place(self) -> None:
        """Put each bar where it belongs, after the view has scrolled."""
        sight, margin = self._view.viewport().geometry(), self._margin
        for table, bar in self._bars:
            area, height = self._area(table), bar.sizeHint().height()
            top = min(area.bottom() + px(2), sight.height() - height)
            bar.setGeometry(sight.left() + margin, sight.top() + top, sight.width() - 2 * margin, height)
            bar.setVisible(area.top() < top and top > -height)

    def bar_at(self, height: int) -> QScrollBar | None:
        """Return the bar of the table that is at that height of the view."""
        areas = ((self._area(table), bar) for table, bar in self._bars)
        return next((bar for area, bar in areas if area.top() <= height <= area.bottom()), None)

    def reveal(self, place: QRect, ahead: int = 60) -> None:
        """Bring a place of the view and what is `ahead` of it into sight, if it is off to the side."""
        width = self._view.viewport().width()
        last = width - px(ahead)
        if (bar := self.bar_at(place.center().y())) and not 0 <= place.left() <= last:
            left = bar.value() + place.left()
            bar.setValue(left - width // 2 if left > last else 0)

    def _area(self, table: PlacedTable) -> QRect:
        return self._area_of(table).toRect().translated(0, -self._view.verticalScrollBar().value())

    def _shift(self, table: PlacedTable, shift: int) -> None:
        table.shift = self.shifts[table.first_line] = shift
        self._view.viewport().update()
