"""Text and pills for rows that paint themselves. Painted text is never read as HTML."""

from functools import lru_cache

from msgspec import Struct
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QPainter,
    QPen,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextLayout,
    QTextOption,
)

from desktop_app.model.claims import Citation, ClaimHolder
from desktop_app.model.standing import Standing, citation_standing
from desktop_app.text.plain import is_right_to_left, isolated
from desktop_app.ui.theme import SMALL, colours, font, px

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute


class Pill(Struct, frozen=True):
    """A source's number, as its marker in the answer shows it."""

    number: int
    standing: Standing

    @classmethod
    def of(cls, holder: ClaimHolder, citation: Citation) -> "Pill":
        return cls(citation.number, citation_standing(holder, citation))

    @property
    def text(self) -> str:
        return f"{self.number} {self.standing.sign}".strip()

    @property
    def width(self) -> int:
        return text_width(self.text, font(SMALL - 1, bold=True)) + px(14)

    def paint(self, painter: QPainter, left: int, middle: int) -> None:
        ink, wash = colours().of_standing(self.standing)
        area = QRect(left, middle - px(9), self.width, px(18))
        draw_box(painter, area, px(9), wash)
        draw_centred(painter, area, self.text, font(SMALL - 1, bold=True), ink)


def draw_box(painter: QPainter, area: QRect, radius: int, fill: str, outline: str | None = None) -> None:
    painter.setBrush(QColor(fill))
    painter.setPen(QPen(QColor(outline or fill), 1))
    painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)


def draw_centred(painter: QPainter, area: QRect, text: str, face: QFont, ink: str) -> None:
    painter.setFont(face)
    painter.setPen(QColor(ink))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)


def draw_line(painter: QPainter, area: QRect, text: str, face: QFont, ink: str) -> int:
    """Draw as much of `text` as fits on one line, and return the width that it took."""
    shown = QFontMetrics(face).elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.setFont(face)
    painter.setPen(QColor(ink))
    painter.drawText(area, _LEFT | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, isolated(shown))
    return text_width(shown, face)


def direction_of(text: str) -> Qt.LayoutDirection:
    """Return the direction that exports give the text too. Qt itself would go by the first letter."""
    return Qt.LayoutDirection.RightToLeft if is_right_to_left(text) else Qt.LayoutDirection.LeftToRight


def set_direction(block: QTextBlock, text: str) -> None:
    """Make the block that shows `text` run in its direction. The arrow keys follow."""
    if block.textDirection() is not (direction := direction_of(text)):
        shape = QTextBlockFormat()
        shape.setLayoutDirection(direction)
        QTextCursor(block).mergeBlockFormat(shape)


def text_width(text: str, face: QFont) -> int:
    return QFontMetrics(face).horizontalAdvance(text) + 1


class WrappedText:
    """Wrapped text, laid out once and used both to measure and to paint."""

    def __init__(self, text: str, face: QFont, width: int) -> None:
        option = QTextOption(Qt.AlignmentFlag.AlignLeft)
        option.setTextDirection(direction_of(text))
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._layout = QTextLayout(text, face)
        self._layout.setTextOption(option)
        self.height = 0
        self._layout.beginLayout()
        while text and (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, self.height))
            self.height += max(round(line.height()), round(face.pixelSize() * 1.4))
        self._layout.endLayout()

    def paint(self, painter: QPainter, left: int, top: int, ink: str) -> int:
        """Return where the next thing can start."""
        painter.setPen(QColor(ink))
        self._layout.draw(painter, QPointF(left, top))
        return top + self.height


@lru_cache(maxsize=512)
def paragraph(text: str, face: QFont, width: int) -> WrappedText:
    return WrappedText(text, face, width)
