"""Keeps the reader's place in a memo as its lines break anew, and scrolls its wide tables sideways."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPaintEvent, QResizeEvent

from desktop_app.ui.chat.width import column_width
from desktop_app.ui.memo.layout import MARGIN, MemoLayout
from desktop_app.ui.theme import px
from desktop_app.ui.typesetting.row_layout import RowEdit
from desktop_app.ui.widgets.soon import Soon

_Place = tuple[int, float]
"""The line at the top of the view, and the share of its row that is above that."""


class MemoScroller(RowEdit):
    """A column of text in the middle of the pane. Only the wide tables in sight have a bar."""

    rows: MemoLayout

    def __init__(self) -> None:
        super().__init__(MARGIN)
        self._seen: _Place | None = None
        self._bars_made_for: object = None
        self._bars_soon = Soon(self, 0, self._follow_tables)
        self._caret_soon = Soon(self, 0, self._follow_caret)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        bar = self.verticalScrollBar()  # It keeps its room, but shows only when there is more to see.
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))

    def show_rows(self) -> None:
        """Show the document that `rows` lays out."""
        self.table_bars.shifts = self.rows.shifts
        self.setDocument(self.rows.document())
        self.rows.documentSizeChanged.connect(self._bars_soon.request)
        self.cursorPositionChanged.connect(self._caret_soon.request)
        self.verticalScrollBar().valueChanged.connect(self.table_bars.place)
        self.verticalScrollBar().valueChanged.connect(self._bars_soon.request)

    def return_to_what_was_seen(self) -> None:
        """Scroll to what was at the top when the view was last painted."""
        self._scroll_to(self._seen)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._seen = self._place()
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        place = self._place() if event.size().width() != event.oldSize().width() else None
        room = self.width() - self.verticalScrollBar().sizeHint().width()
        side = max(0, (room - column_width(room)) // 2)
        if self.viewportMargins().left() != side:
            self.setViewportMargins(side, px(10), side, 0)
        super().resizeEvent(event)
        self._scroll_to(place)
        self._bars_soon.request()

    def _place(self) -> _Place | None:
        if not (top := self.verticalScrollBar().value()):
            return None
        block = self.rows.block_at(QPointF(0, top))
        box = self.rows.blockBoundingRect(block)
        return block.blockNumber(), (top - box.top()) / box.height()

    def _scroll_to(self, place: _Place | None) -> None:
        if place:
            box = self.rows.blockBoundingRect(self.document().findBlockByNumber(place[0]))
            self.rows.announce_moves()
            self.verticalScrollBar().setValue(round(box.top() + place[1] * box.height()))

    def _follow_tables(self) -> None:
        if not self.isVisible():
            return
        sight = QRectF(self.viewport().rect()).translated(0, self.verticalScrollBar().value())
        tables = self.rows.wide_tables_in(sight)
        wanted = sight.width(), [(table.rows, table.edges) for table in tables]
        if wanted != self._bars_made_for:
            self._bars_made_for = wanted
            self.table_bars.clear()
            self.table_bars.adopt(self.rows.area_of, tables)
        self.table_bars.place()

    def _follow_caret(self) -> None:
        room = self.viewport().width() - 2 * MARGIN
        if self.isVisible() and self.rows.blockBoundingRect(self.textCursor().block()).width() > room:
            self._follow_tables()
            self.table_bars.reveal(self.cursorRect(), ahead=MARGIN)
