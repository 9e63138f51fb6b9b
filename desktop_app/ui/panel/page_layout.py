"""Lays out and draws a stretch of a page.

Paragraphs, and the cells that must wrap, are laid out at once, since they decide the heights. Any other cell
is one line high, and waits until it comes into sight. So a wide table costs no more than a narrow one.
"""

from bisect import bisect_right
from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QTextBlock, QTextDocument

from desktop_app.ui.panel.page_table import CELL_PADDING, PageRow
from desktop_app.ui.theme import NORMAL, colours, font, px
from desktop_app.ui.typesetting.row_layout import FAR, PaintContext, RowLayout, Selected, selections_in
from desktop_app.ui.typesetting.run_layout import text_option
from desktop_app.ui.typesetting.table_bars import PlacedTable

MARGIN = 14
_ABOVE_TABLE, _BELOW_TABLE, _LIST_INDENT = 10, 18, 20


class PageLayout(RowLayout):
    """The layout of a document that never changes, but for its width and how far its tables are scrolled."""

    def __init__(self, document: QTextDocument, rows: list[PageRow]) -> None:
        super().__init__(document)
        self._rows, self._firsts = rows, [row.blocks.start for row in rows]
        self._width = 0.0
        """That for which `_tops` and `_bottoms`, which go by row, were worked out."""
        self._tops: list[int] = []
        self._bottoms: list[int] = []
        self._laid_out: set[int] = set()

    def area_of(self, table: PlacedTable) -> QRectF:
        self._arrange()
        top, bottom = self._tops[table.rows[0]], self._bottoms[table.rows[-1]]
        return QRectF(MARGIN - table.shift, top, table.edges[-1], bottom - top)

    def block_of_cells(self, start: int, end: int) -> list[range] | None:
        """Return the blocks, row by row, of a selection whose ends lie in different cells of one table."""
        blocks = [self.document().findBlock(position).blockNumber() for position in (start, end)]
        top, bottom = map(self._index_of, blocks)
        if (
            blocks[0] == blocks[1]
            or not self._rows[top].table
            or self._rows[top].table is not self._rows[bottom].table
        ):
            return None
        left, right = sorted((blocks[0] - self._firsts[top], blocks[1] - self._firsts[bottom]))
        return [row.blocks[left : right + 1] for row in self._rows[top : bottom + 1]]

    def row_of(self, block: int) -> range:
        return self._rows[self._index_of(block)].blocks

    def block_at(self, point: QPointF) -> QTextBlock:
        row = self._rows[self._index_at(point.y())]
        column = row.table.column_at(point.x() - MARGIN) if row.table else 0
        return self.document().findBlockByNumber(row.blocks[min(column, len(row.blocks) - 1)])

    def blockBoundingRect(self, block: QTextBlock) -> QRectF:
        self._arrange()
        number = max(block.blockNumber(), 0)
        index = self._index_of(number)
        row, top = self._rows[index], self._tops[index]
        if row.table is None:
            return QRectF(MARGIN, top, self._width, self._bottoms[index] - top)
        column = number - row.blocks.start
        left, right = row.table.edges[column : column + 2]
        if number not in self._laid_out:
            self._lay_out_cell(row, column)
        return QRectF(MARGIN + left - row.table.shift, top, right - left, self._bottoms[index] - top)

    def documentSize(self) -> QSizeF:
        self._arrange()
        return QSizeF(
            self.document().textWidth(),
            self._bottoms[-1] + px(_BELOW_TABLE if self._rows[-1].table else 0) + MARGIN,
        )

    def documentChanged(self, _position: int, _removed: int, _added: int) -> None:
        self.repaint(QRectF(0, 0, FAR, FAR))

    def draw(self, painter: QPainter, context: PaintContext) -> None:
        area, document, ink = context.clip, self.document(), context.palette.text().color()
        selections = list(self._by_cell(selections_in(context)))
        for index in range(self._index_at(area.top()), self._index_at(area.bottom()) + 1):
            row = self._rows[index]
            blocks = row.blocks
            if row.table:
                self._draw_grid(painter, index, row.table, area)
                first, last = (row.table.column_at(x - MARGIN) for x in (area.left(), area.right()))
                blocks = blocks[first : last + 1]
            for block in map(document.findBlockByNumber, blocks):
                box = self.blockBoundingRect(block)
                if row.table is None:
                    _draw_behind_paragraph(painter, block, box, ink)
                painter.setPen(ink)
                self.draw_block(painter, block, box.topLeft(), selections, context.cursorPosition)

    def _by_cell(self, selections: list[Selected]) -> Iterator[Selected]:
        for start, end, look in selections:
            if (rows := self.block_of_cells(start, end)) is None:
                yield start, end, look
            for blocks in filter(None, rows or ()):
                first, last = map(self.document().findBlockByNumber, (blocks[0], blocks[-1]))
                yield first.position(), last.position() + last.length(), look

    def _draw_grid(self, painter: QPainter, index: int, table: PlacedTable, area: QRectF) -> None:
        left, top, line = MARGIN - table.shift, self._tops[index], QColor(colours().line)
        height = self._bottoms[index] - top
        for y in (top, top + height):
            painter.fillRect(left, y, table.edges[-1] + 1, 1, line)
        for edge in table.edges:
            if area.left() - 1 <= left + edge <= area.right():
                painter.fillRect(left + edge, top, 1, height, line)

    def _index_of(self, block: int) -> int:
        return bisect_right(self._firsts, block) - 1

    def _index_at(self, y: float) -> int:
        self._arrange()
        return min(bisect_right(self._bottoms, y), len(self._rows) - 1)

    def _arrange(self) -> None:
        """Work out where each row is, unless that is known for this width."""
        width = max(self.document().textWidth() - 2 * MARGIN, 1)
        if width == self._width:
            return
        self._width, self._tops, self._bottoms = width, [], []
        y, gap, table = MARGIN, 0, None
        one_line = QFontMetrics(font(NORMAL)).height() + 2 * px(CELL_PADDING) + 1
        for row in self._rows:
            if row.table:
                above, below = (0, 0) if row.table is table else (px(_ABOVE_TABLE), 0)
                height = max([one_line, *(self._lay_out_cell(row, column) for column in row.wrapping)])
            else:
                block = self.document().findBlockByNumber(row.blocks.start)
                shape = block.blockFormat()
                above, below = round(shape.topMargin()), round(shape.bottomMargin())
                height = _lay_out_paragraph(block, width)
            if table and row.table is not table:
                gap = px(_BELOW_TABLE)
            y += max(gap, above) if self._tops else 0
            self._tops.append(y)
            y, gap, table = y + height, below, row.table
            self._bottoms.append(y)

    def _lay_out_cell(self, row: PageRow, column: int) -> int:
        """Break a cell into lines, and return its height."""
        self._laid_out.add(row.blocks[column])
        left, right = row.table.edges[column : column + 2] if row.table else (0, 0)
        padding, block = px(CELL_PADDING) + 1, self.document().findBlockByNumber(row.blocks[column])
        area = QRectF(padding, padding, right - left - 2 * padding + 1, 0)
        return _break_lines(block, area, wraps=column in row.wrapping) + padding - 1


def _lay_out_paragraph(block: QTextBlock, width: float) -> int:
    shape = block.blockFormat()
    indent = shape.leftMargin() + (px(_LIST_INDENT) if shape.objectIndex() >= 0 else 0)
    area = QRectF(0 if _is_backwards(block) else indent, 0, width - indent, 0)
    return _break_lines(block, area, round(shape.lineHeight()), shape.textIndent())


def _break_lines(
    block: QTextBlock, area: QRectF, least_height: int = 0, first_indent: float = 0, *, wraps: bool = True
) -> int:
    """Lay a block out in an area, and return where it ends."""
    layout, is_backwards = block.layout(), _is_backwards(block)
    left, width, y = area.left(), area.width(), round(area.top())
    layout.setTextOption(text_option("left", is_backwards, wraps=wraps))
    layout.setCacheEnabled(True)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(max(width - first_indent, 1))
        height = round(line.height())
        y += max(height, least_height)
        line.setPosition(QPointF(left + (0 if is_backwards else first_indent), y - height))
        first_indent = 0
    layout.endLayout()
    return y


def _draw_behind_paragraph(painter: QPainter, block: QTextBlock, box: QRectF, ink: QColor) -> None:
    shape = block.blockFormat()
    if shape.background().style() is not Qt.BrushStyle.NoBrush:
        painter.fillRect(box, shape.background())
    if shape.objectIndex() >= 0:  # It is in a list.
        x = box.right() - px(10) if _is_backwards(block) else box.left() + px(10)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink)
        painter.drawEllipse(QPointF(x, box.top() + px(12)), px(5) / 2, px(5) / 2)
        painter.restore()


def _is_backwards(block: QTextBlock) -> bool:
    return block.textDirection() is Qt.LayoutDirection.RightToLeft
