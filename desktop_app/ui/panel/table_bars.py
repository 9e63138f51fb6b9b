"""Lets a table that is wider than the view scroll sideways by itself, while the text around it stays put.

Qt can only scroll a whole document. So each wide table gets a bar of its own, which lies under the
table, or at the foot of the view if the table runs on.
"""

from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QScrollBar, QTextEdit

from desktop_app.ui.panel.page_layout import MARGIN, PageLayout
from desktop_app.ui.panel.page_table import PageTable
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import discard


class TableBars:
    """The bars of the tables that one view has laid out."""

    def __init__(self, view: QTextEdit) -> None:
        self._view = view
        self._bars: list[tuple[PageTable, QScrollBar]] = []
        self._layout: PageLayout | None = None
        self.shifts: dict[int, int] = {}
        """How far each table is scrolled, by the number of its first line. It outlasts a new layout."""

    def clear(self) -> None:
        for _, bar in self._bars:
            discard(bar)
        self._bars = []

    def adopt(self, layout: PageLayout, tables: list[PageTable]) -> None:
        """Give a bar to each table that is too wide."""
        self._layout, room = layout, self._view.viewport().width() - 2 * MARGIN
        for table in tables:
            if (excess := table.edges[-1] + 1 - room) > MARGIN:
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
        sight = self._view.viewport().geometry()
        for table, bar in self._bars:
            area, height = self._area(table), bar.sizeHint().height()
            top = min(area.bottom() + px(2), sight.height() - height)
            bar.setGeometry(sight.left() + MARGIN, sight.top() + top, sight.width() - 2 * MARGIN, height)
            bar.setVisible(area.top() < top and top > -height)

    def bar_at(self, height: int) -> QScrollBar | None:
        """Return the bar of the table that is at that height of the view."""
        areas = ((self._area(table), bar) for table, bar in self._bars)
        return next((bar for area, bar in areas if area.top() <= height <= area.bottom()), None)

    def reveal(self, place: QRect) -> None:
        """Bring a place of the view into sight, if it is off to the side in a table."""
        width = self._view.viewport().width()
        if (bar := self.bar_at(place.center().y())) and not 0 <= place.left() <= width - px(60):
            left = bar.value() + place.left()
            bar.setValue(left - width // 2 if left > width - px(60) else 0)

    def _area(self, table: PageTable) -> QRect:
        area = self._layout.area_of(table).toRect() if self._layout else QRect()
        return area.translated(0, -self._view.verticalScrollBar().value())

    def _shift(self, table: PageTable, shift: int) -> None:
        table.shift = self.shifts[table.first_line] = shift
        self._view.viewport().update()
