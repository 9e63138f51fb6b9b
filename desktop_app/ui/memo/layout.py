"""Lays a memo's lines out in rows, one under the other. A row is one line, or the cells of a table's row.

A change makes its rows stale, and only those are laid out again. Stale rows are laid out from the top
down, as far as anyone asks, and the rest in idle moments. Until then their heights are guesses.
"""

import time
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import (
    QPainter,
    QTextBlock,
    QTextDocument,
)

from desktop_app.ui.memo.backdrop import INDENT, paint_backdrop
from desktop_app.ui.memo.columns import CELL_PADDING, Edges, cells_around, edges_of, first_cell
from desktop_app.ui.memo.lines import Line, Lines, Style, row_around
from desktop_app.ui.memo.markers import Markers
from desktop_app.ui.theme import px
from desktop_app.ui.typesetting.row_layout import FAR, PaintContext, RowLayout, selections_in
from desktop_app.ui.typesetting.run_layout import text_option
from desktop_app.ui.typesetting.table_bars import PlacedTable

MARGIN = 4
_LEADING, _GUESSED_HEIGHT = 6, 34
_SLICE_SECONDS = 0.003


class MemoLayout(RowLayout):
    """The layout of a document that has one block for each of `lines`, with room for their `markers`."""

    def __init__(self, document: QTextDocument, lines: Callable[[], Lines], markers: Markers) -> None:
        super().__init__(document)
        self._get_lines, self._markers = lines, markers
        self.shifts: dict[int, int] = {}
        """How far each wide table is scrolled sideways, by its first line."""
        self._measured: tuple[range, Edges] = range(0), ()
        """The cells and the columns of the table that was last measured, if nothing has changed since."""
        self._heights: list[int] = []
        """By line. A row's height, with the gap above it, stands at its first line. Its others have 0."""
        self._stale = bytearray()
        """By line, 1 or 0."""
        self._edges: list[Edges] = []
        """By line, the columns that its row was last laid out in."""
        self._summed: list[int] | None = None
        self._moved_from: int | None = None
        """The first line whose height has changed since the view was last told."""
        self._idle = QTimer(self, singleShot=True, interval=1)
        self._idle.timeout.connect(self._lay_out_a_slice)

    def blocks_in(self, area: QRectF) -> Iterator[tuple[int, QTextBlock, QPointF]]:
        """Yield the blocks that reach into an area, each with its index and the corner of its layout."""
        lines, last = self._lines, self._row_at(area.bottom() + px(8))
        for at in range(self._row_at(area.top() - px(8)).start, last.stop):
            corner = QPointF(self._left_of(at), self._tops[at - lines[at].style.column])
            yield at, self.document().findBlockByNumber(at), corner

    def wide_tables_in(self, area: QRectF) -> list[PlacedTable]:
        """Return the tables that reach into an area and are wider than the text. Their `rows` are lines."""
        at, end = self._row_at(area.top() - px(12)).start, self._row_at(area.bottom()).stop
        lines, width, tables = self._lines, self._width, []
        while at < end:
            cells = cells_around(lines, at) if lines[at].is_cell else range(at, at + 1)
            if self._edges[at][-1] > width:
                tables.append(PlacedTable(cells.start, cells, list(self._edges[at])))
            at = cells.stop
        return tables

    def area_of(self, table: PlacedTable) -> QRectF:
        top, bottom = (self._tops[min(at, len(self._heights))] for at in (table.rows.start, table.rows.stop))
        return QRectF(MARGIN - table.shift, top, table.edges[-1], bottom - top)

    def announce_moves(self) -> None:
        """Tell the view of the rows whose heights have changed."""
        at, self._moved_from = self._moved_from, None
        if at is not None:
            self.documentSizeChanged.emit(self.documentSize())
            self.repaint(QRectF(0, self._tops[min(at, len(self._heights))], FAR, FAR))

    def row_of(self, block: int) -> range:
        return row_around(self._lines, block)

    def block_at(self, point: QPointF) -> QTextBlock:
        row = self._row_at(point.y())
        x = point.x() - self._box_of(row.start).left()
        column = bisect_right(self._edges[row.start], x) - 1
        return self.document().findBlockByNumber(row[max(0, min(column, len(row) - 1))])

    def documentChanged(self, position: int, _removed: int, added: int) -> None:
        document, lines = self.document(), self._lines
        ends = position, min(position + added, document.characterCount() - 1)
        first, last = (document.findBlock(each).blockNumber() for each in ends)
        growth = len(lines) - len(self._heights)
        is_typing = first == last and not growth and not self._stale[first]
        self._measured = range(0), ()
        if growth:
            moved = {at + growth * (at > first): shift for at, shift in self.shifts.items()}
            self.shifts.clear()
            self.shifts.update(moved)
            old, new = slice(first, last + 1 - growth), lines[first : last + 1]
            self._heights[old] = [0 if line.style.column else px(_GUESSED_HEIGHT) for line in new]
            self._stale[old] = bytes(len(new))
            self._edges[old] = [()] * len(new)
        end = min(last + 2, len(lines))  # The gap above the next line depends on this one.
        self._stale[first:end] = b"\1" * (end - first)
        if 0 in self._stale:  # While a memo opens, nothing has been laid out yet.
            for at in {max(first - 1, 0), first, last}:
                self._follow_columns(at)
        if is_typing:
            self.repaint(self._box_of(first))
        else:
            self._note_move(row_around(lines, first).start)
        self.announce_moves()
        self._idle.start()

    def documentSize(self) -> QSizeF:
        return QSizeF(self.document().textWidth(), self._tops[-1] + px(6) + MARGIN)

    def blockBoundingRect(self, block: QTextBlock) -> QRectF:
        at = block.blockNumber()
        return self._box_of(at) if 0 <= at < len(self._heights) else QRectF()

    def draw(self, painter: QPainter, context: PaintContext) -> None:
        lines, blocks = self._lines, list(self.blocks_in(context.clip))
        for at, block, corner in blocks:
            box = QRectF(corner, QSizeF(self._edges[at][-1], self._heights[at]))
            paint_backdrop(painter, lines, at, box, block.layout(), _gap_above(lines, at))
        painter.setPen(context.palette.text().color())
        selections = selections_in(context)
        for _, block, corner in blocks:
            self.draw_block(painter, block, corner, selections, context.cursorPosition)

    @property
    def _lines(self) -> Lines:
        """Return a line for each block, even in the moment after Qt has added or removed one by itself."""
        lines, count = self._get_lines(), self.document().blockCount()
        return lines if len(lines) == count else (Line(),) * count

    @property
    def _width(self) -> int:
        return max(1, round(self.document().textWidth()) - 2 * MARGIN)

    @property
    def _tops(self) -> list[int]:
        if self._summed is None:
            self._summed = list(accumulate(self._heights, initial=MARGIN))
        return self._summed

    def _box_of(self, at: int) -> QRectF:
        """Return where the row of a line is."""
        row = row_around(self._lines, at)
        while (stale := self._stale.find(1, 0, row.stop)) >= 0:
            self._lay_out_row(stale)
        return QRectF(self._left_of(at), self._tops[row.start], self._edges[at][-1], self._heights[row.start])

    def _left_of(self, at: int) -> int:
        """Return where the row of a line begins, once it is laid out."""
        if (excess := self._edges[at][-1] - self._width) <= 0:
            return MARGIN
        return MARGIN - min(self.shifts.get(first_cell(self._lines, at), 0), excess)

    def _columns_at(self, at: int) -> tuple[range, Edges]:
        """Return the cells and the columns of a line's table. Any other line has all the width."""
        lines = self._lines
        if not lines[at].is_cell:
            return range(at, at + 1), (0, self._width)
        if at not in self._measured[0]:
            cells = cells_around(lines, at)
            span = slice(cells.start, cells.stop)
            self._measured = cells, edges_of(lines[span], self._markers.unsourced[span], self._width)
        return self._measured

    def _row_at(self, y: float) -> range:
        """Return the row at a height, or the nearest."""
        stale = self._stale.find(1)
        top = self._tops[stale - self._lines[stale].style.column] if stale >= 0 else FAR
        while stale >= 0 and top <= max(y, MARGIN):
            row = self._lay_out_row(stale)
            stale = self._stale.find(1, row.stop)
            top += sum(self._heights[row.start : row_around(self._lines, stale).start])
        return row_around(self._lines, max(0, min(bisect_right(self._tops, y), len(self._heights)) - 1))

    def _lay_out_a_slice(self) -> None:
        until = time.perf_counter() + _SLICE_SECONDS
        while (stale := self._stale.find(1)) >= 0 and time.perf_counter() < until:
            self._lay_out_row(stale)
        self.announce_moves()
        if stale >= 0:
            self._idle.start()

    def _lay_out_row(self, at: int) -> range:
        lines, document = self._lines, self.document()
        row = row_around(lines, at)
        top, edges, bottoms = _gap_above(lines, row.start), self._columns_at(at)[1], []
        self._edges[row.start : row.stop] = [edges] * len(row)
        for index, (left, right) in zip(row, pairwise(edges), strict=True):
            area = QRectF(left, top, right - left, 0)
            line, block = lines[index], document.findBlockByNumber(index)
            room = self._markers.room_after(index, line) if line.parts else 0
            bottoms.append(_break_lines(block, line.style, area, room))
        heights = [max(bottoms), *[0] * (len(row) - 1)]
        if heights != self._heights[row.start : row.stop]:
            self._heights[row.start : row.stop] = heights
            self._note_move(row.start)
        self._stale[row.start : row.stop] = bytes(len(row))
        return row

    def _follow_columns(self, at: int) -> None:
        """Make a whole table stale, if a change at one of its lines has moved its columns."""
        if self._lines[at].is_cell:
            table, edges = self._columns_at(at)
            used = self._edges[table.start : table.stop]
            if used.count(edges) + used.count(()) < len(used):
                self._stale[table.start : table.stop] = b"\1" * len(table)
                self._edges[table.start : table.stop] = [()] * len(table)
                self._note_move(table.start)

    def _note_move(self, at: int) -> None:
        self._summed = None
        self._moved_from = at if self._moved_from is None else min(at, self._moved_from)


def _break_lines(block: QTextBlock, style: Style, area: QRectF, room_after: int) -> int:
    """Lay a block out in an area of its row, and return where it ends. `room_after` lies at the left."""
    is_cell, layout = style.kind == "cell", block.layout()
    is_backwards = block.textDirection() is Qt.LayoutDirection.RightToLeft
    padding, leading = (px(CELL_PADDING), 0) if is_cell else (0, px(_LEADING))
    indent = px(INDENT) * len(style.nest)
    left, right = (0, indent) if is_backwards else (indent, 0)
    area = area.adjusted(padding + left, padding, -padding - right, 0)
    layout.setTextOption(text_option(style.alignment, is_backwards))
    layout.beginLayout()
    y = round(area.top())
    while (text := layout.createLine()).isValid():
        text.setLeadingIncluded(True)
        text.setLineWidth(max(area.width(), 1))
        room = room_after if room_after and text.textStart() + text.textLength() >= block.length() - 1 else 0
        if room:
            text.setLineWidth(max(area.width() - room, 1))
        text.setPosition(QPointF(area.left() + room, y))
        y += round(text.height()) + leading
    layout.endLayout()
    return y + padding + is_cell


def _gap_above(lines: Lines, at: int) -> int:
    style, before = lines[at].style, lines[at - 1].style if at else None
    if before is None or (style.kind == "cell" and style.row):
        return 0
    above = 14 if style.kind == "heading" else 3 if style.nest else 6
    below = 12 if before.kind == "cell" else 3 if before.nest or before.kind == "heading" else 6
    return px(max(above, below))
