"""What is painted behind and beside a memo's lines: grounds, rules, bullets and the bars of quotes."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTextLayout

from desktop_app.ui.memo.lines import Lines
from desktop_app.ui.theme import READING, colours, font, px

INDENT = 22


def paint_backdrop(
    painter: QPainter, lines: Lines, at: int, row: QRectF, text: QTextLayout, gap: int
) -> None:
    """Paint what goes with a line. `row` includes the `gap` above it. A first cell paints for its row."""
    style, named, box = lines[at].style, colours(), row.adjusted(0, gap, 0, 0)
    if style.column:
        return
    is_backwards = text.textOption().textDirection() is Qt.LayoutDirection.RightToLeft

    def place(indent: float, width: float) -> float:
        return box.right() - indent - width if is_backwards else box.left() + indent

    if style.kind == "code" or (style.kind == "cell" and style.row == 0):
        painter.fillRect(box.adjusted(px(INDENT) * len(style.nest), 0, 0, 0), QColor(named.panel))
    if style.kind in ("cell", "rule"):
        y = box.bottom() - 1 if style.kind == "cell" else box.top() + px(9)
        painter.fillRect(QRectF(box.left(), y, box.width(), 1), QColor(named.line))
    for depth, nest in enumerate(style.nest):
        if nest == "quote":
            bar = QRectF(place(px(INDENT) * depth, px(3)), box.top() - px(4), px(3), box.height() + px(4))
            painter.fillRect(bar, QColor(named.line))
    if style.is_item:
        is_numbered = style.nest[style.list_depth] == "number"
        bullet = f"{_number_of(lines, at)}." if is_numbered else "•"
        painter.setFont(font(READING))
        painter.setPen(QColor(named.muted))
        right = px(INDENT) * (style.list_depth + 1) - px(4 if is_numbered else 10)
        width = painter.fontMetrics().horizontalAdvance(bullet)
        left = place(max(-4, right - width), width)
        painter.drawText(QPointF(left, box.top() + text.lineAt(0).ascent()), bullet)


def _number_of(lines: Lines, at: int) -> int:
    style = lines[at].style
    depth, count, start = style.list_depth, 0, style.start
    for earlier in (lines[index].style for index in range(at - 1, -1, -1)):
        if earlier.nest[: depth + 1] != style.nest[: depth + 1]:
            break
        count, start = count + (earlier.is_item and earlier.list_depth == depth), earlier.start
    return start + count
