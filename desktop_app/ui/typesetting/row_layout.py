"""The common ground of the memo and of a saved page, which are Qt documents with a layout of our own.

Qt lays a table out whole, which takes several frames for a large one. So these documents hold no tables, only
a block for each cell, and their layouts put blocks side by side. A row is such blocks, or any other alone.
"""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextFrame,
    QWheelEvent,
)
from PySide6.QtWidgets import QTextEdit

from desktop_app.ui.typesetting.run_layout import format_range
from desktop_app.ui.typesetting.table_bars import TableBars

PaintContext = QAbstractTextDocumentLayout.PaintContext
Selected = tuple[int, int, QTextCharFormat]
"""Two positions in the document, and how what lies between them looks."""

FAR = 1e9
_Key = QKeySequence.StandardKey
_LINE_STEPS = {
    _Key.MoveToNextLine: 1,
    _Key.SelectNextLine: 1,
    _Key.MoveToPreviousLine: -1,
    _Key.SelectPreviousLine: -1,
}
_PAGE_STEPS = {
    _Key.MoveToNextPage: 1,
    _Key.SelectNextPage: 1,
    _Key.MoveToPreviousPage: -1,
    _Key.SelectPreviousPage: -1,
}


class RowLayout(QAbstractTextDocumentLayout):
    """A subclass says which blocks share a row and where they are, and draws them with `draw_block`."""

    def row_of(self, block: int) -> range:
        """Return the numbers of the blocks in a block's row."""
        raise NotImplementedError

    def block_at(self, point: QPointF) -> QTextBlock:
        """Return the block at a point, or the nearest."""
        raise NotImplementedError

    def position_beyond_row(self, block: int, x: float, step: int) -> int | None:
        """Return the position at `x` in the nearest text of the next row, or with -1 the one before."""
        row = self.row_of(block)
        beyond = self.document().findBlockByNumber(row.stop if step > 0 else row.start - 1)
        if not beyond.isValid():
            return None
        box = self.blockBoundingRect(beyond)
        return self.hitTest(
            QPointF(x, box.top() if step > 0 else box.bottom() - 1), Qt.HitTestAccuracy.FuzzyHit
        )

    def draw_block(
        self,
        painter: QPainter,
        block: QTextBlock,
        corner: QPointF,
        selections: Iterable[Selected],
        caret: int,
    ) -> None:
        layout, first, length = block.layout(), block.position(), block.length()
        marked = [
            format_range(start - first, end - start, look)
            for start, end, look in selections
            if start < first + length and end > first
        ]
        layout.setPosition(corner)  # Screen readers and magnifiers are told of this.
        corner = QPointF()
        layout.draw(painter, corner, marked)
        width = self.property("cursorWidth") or 1
        if first <= caret < first + length:
            layout.drawCursor(painter, corner, caret - first, width)
        elif caret < -1 and layout.preeditAreaText():  # So Qt counts into what an input method is composing.
            layout.drawCursor(painter, corner, layout.preeditAreaPosition() - (caret + 2), width)

    def repaint(self, area: QRectF) -> None:
        self.update[QRectF].emit(area)  # type: ignore[index]

    def hitTest(self, point: QPointF, accuracy: Qt.HitTestAccuracy) -> int:  # type: ignore[override]
        block = self.block_at(point)
        point = point - self.blockBoundingRect(block).topLeft()
        layout = block.layout()
        lines = map(layout.lineAt, range(layout.lineCount()))
        line = min(lines, key=lambda each: abs(each.rect().center().y() - point.y()))
        if accuracy is Qt.HitTestAccuracy.ExactHit and not line.naturalTextRect().contains(point):
            return -1
        return block.position() + line.xToCursor(point.x())

    def frameBoundingRect(self, frame: QTextFrame) -> QRectF:
        return QRectF(QPointF(), self.documentSize())

    def pageCount(self) -> int:
        return 1


class RowEdit(QTextEdit):
    """Shows a document that is laid out in `rows`, and keeps the caret to its column on its way."""

    rows: RowLayout

    def __init__(self, margin: int) -> None:
        super().__init__()
        self.table_bars = TableBars(self, margin)
        self._column: int | None = None
        """Where across the view the caret was when it began to go up or down."""
        self.cursorPositionChanged.connect(self._on_caret_moved)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, has_shift = event.angleDelta(), event.modifiers() == Qt.KeyboardModifier.ShiftModifier
        bar = self.table_bars.bar_at(round(event.position().y()))
        if bar and (has_shift or abs(turn.x()) > abs(turn.y())):
            bar.setValue(bar.value() - (turn.x() or turn.y()) // 2)
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if keys := next(filter(event.matches, _LINE_STEPS), None):
            self._step_line(event, _LINE_STEPS[keys])
        elif keys := next(filter(event.matches, _PAGE_STEPS), None):
            self._step_page(event, _PAGE_STEPS[keys])
        else:
            super().keyPressEvent(event)

    def _step_line(self, event: QKeyEvent, step: int) -> None:
        """Go down or up. Qt goes on to the next block, which in a table is the cell beside this one."""
        before, x = self.textCursor(), self._column or self.cursorRect().center().x()
        after, moves = QTextCursor(before), QTextCursor.MoveOperation
        after.movePosition(moves.Down if step > 0 else moves.Up, QTextCursor.MoveMode.KeepAnchor)
        blocks = {before.blockNumber(), after.blockNumber()}
        if len(blocks) == 1 or all(len(self.rows.row_of(at)) == 1 for at in blocks):
            super().keyPressEvent(event)
        elif (position := self.rows.position_beyond_row(before.blockNumber(), x, step)) is not None:
            self._move_caret(event, position)
        self._column = x

    def _step_page(self, event: QKeyEvent, step: int) -> None:
        """Go a screen down or up, and keep the caret where it is on the screen."""
        bar, point = self.verticalScrollBar(), self.cursorRect().center()
        wanted = bar.value() + step * bar.pageStep()
        bar.setValue(wanted)
        point.setY(point.y() + wanted - bar.value())
        self._move_caret(event, self.cursorForPosition(point).position())

    def _move_caret(self, event: QKeyEvent, position: int) -> None:
        cursor, modes = self.textCursor(), QTextCursor.MoveMode
        selects = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        cursor.setPosition(position, modes.KeepAnchor if selects else modes.MoveAnchor)
        self.setTextCursor(cursor)

    def _on_caret_moved(self) -> None:
        self._column = None


def selections_in(context: PaintContext) -> list[Selected]:
    return [
        (each.cursor.selectionStart(), each.cursor.selectionEnd(), QTextCharFormat(each.format))
        for each in context.selections
    ]
