"""One paragraph, heading or cell, broken into lines, with room left for its markers."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, lru_cache
from itertools import accumulate

from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QTextCharFormat,
    QTextLayout,
    QTextLine,
    QTextOption,
)

from desktop_app.text.markdown.runs import spans_of, text_of
from desktop_app.text.markdown.tree import Alignment, Inlines, Marker, Text
from desktop_app.text.plain import is_right_to_left
from desktop_app.text.spans import Span
from desktop_app.ui.theme import READING, colours, font, px
from desktop_app.ui.typesetting.claim_look import ClaimLook, MarkerPill, claim_spans, doubted_words

PILL_HEIGHT, PILL_GAP = 17, 3

# A pill is painted over a widened no-break space. The first clings to its claim; a line may break
# before the others.
_FIRST_PILL, _NEXT_PILL = "\u2060\u00a0", "\u200b\u00a0"
_ALIGNMENTS = {
    "left": Qt.AlignmentFlag.AlignLeft,
    "center": Qt.AlignmentFlag.AlignHCenter,
    "right": Qt.AlignmentFlag.AlignRight,
}


class Face(Struct, frozen=True):
    size: int = READING
    bold: bool = False
    muted: bool = False
    leading: float = 1.6

    @property
    def line_height(self) -> int:
        return px(self.size * self.leading)

    @property
    def colour(self) -> QColor:
        return QColor(colours().muted if self.muted else colours().text)


PILL_FACE = Face(11, bold=True)


class RunLayout:
    """Offsets are those of `runs.text_of`. Qt's own count UTF-16 units and each pill, and stay in here."""

    def __init__(
        self, inlines: Inlines, face: Face, area: QRectF, alignment: Alignment, looks: Mapping[int, ClaimLook]
    ) -> None:
        self.inlines, self.face = inlines, face
        self.text = text_of(inlines)
        self._is_backwards = is_right_to_left(self.text)
        self.doubted: dict[Span, str] = {}
        self.unsourced: list[Span] = []
        self.corrected = [(start, end) for start, end, span in spans_of(inlines) if span.corrected]
        for claim_id, (start, end) in claim_spans(inlines).items():
            if look := looks.get(claim_id):
                self.doubted.update(doubted_words(self.text, start, end, look))
                if look.is_unsourced:
                    self.unsourced.append((start, end))
        self._pills: list[tuple[MarkerPill, int]] = []
        self._shown: list[str] = []
        self.layout = QTextLayout()
        self._fill(looks)
        self.area = QRectF(area.x(), area.y(), area.width(), self._break_lines(area, alignment))

    @cached_property
    def pills(self) -> list[tuple[MarkerPill, QRectF]]:
        gap, height = px(PILL_GAP), px(PILL_HEIGHT)
        placed = []
        for pill, index in self._pills:
            for room in self._rects(index, index + 1):
                left = room.left() + (0 if self._is_backwards else gap)
                top = round(room.center().y() - height / 2)
                placed.append((pill, QRectF(round(left), top, round(room.width() - gap), height)))
        return placed

    def rects(self, start: int, end: int) -> list[QRectF]:
        """Return where the text between two offsets is: a rectangle for each line."""
        return list(self._rects(self._indexes[start], self._indexes[end]))

    def highlight(self, start: int, end: int, background: str, text: str = "") -> QTextLayout.FormatRange:
        look = QTextCharFormat()
        look.setBackground(QColor(background))
        if text:
            look.setForeground(QColor(text))
        start, end = (self._indexes[min(offset, len(self.text))] for offset in (start, end))
        return format_range(start, end - start, look)

    def offset_at(self, point: QPointF) -> int:
        row = int((point.y() - self.area.top()) // self.face.line_height)
        line = self.layout.lineAt(max(0, min(row, self.layout.lineCount() - 1)))
        return bisect_right(self._indexes, line.xToCursor(point.x())) - 1

    def word_at(self, offset: int) -> tuple[int, int]:
        """Return the word at `offset`. A figure such as `$1,200.50` counts as one word."""
        words = re.finditer(r"[$€£¥]?\w+(?:[.,'’]\w+)*%?", self.text)
        return next((word.span() for word in words if word.start() <= offset <= word.end()), (offset, offset))

    @cached_property
    def _indexes(self) -> list[int]:
        lengths: list[int] = []
        for part, shown in zip(self.inlines, self._shown, strict=True):
            lengths += [len(shown)] if isinstance(part, Marker) else map(qt_length, shown)
        return list(accumulate(lengths, initial=0))

    def _fill(self, looks: Mapping[int, ClaimLook]) -> None:
        formats, index = [], 0
        for part in self.inlines:
            if isinstance(part, Text):
                shown = part.text.replace("\n", "\u2028")
                if part.bold or part.italic or part.code or part.struck or part.link:
                    formats.append(format_range(index, qt_length(shown), _text_format(part, self.face)))
            else:
                shown = ""
                for pill in looks.get(part.claim, ClaimLook()).pills:
                    shown += _NEXT_PILL if shown else _FIRST_PILL
                    self._pills.append((pill, index + len(shown) - 1))
                    formats.append(format_range(index + len(shown) - 1, 1, room_for(pill_width(pill.label))))
            self._shown.append(shown)
            index += qt_length(shown)
        self.layout.setText("".join(self._shown))
        self.layout.setFont(font_of(self.face))
        self.layout.setFormats(formats)

    def _break_lines(self, area: QRectF, alignment: Alignment) -> int:
        self.layout.setTextOption(text_option(alignment, self._is_backwards))
        self.layout.setCacheEnabled(True)
        self.layout.beginLayout()
        height = 0
        while (line := self.layout.createLine()).isValid():
            line.setLineWidth(area.width())
            # By the baseline, so that a taller fallback font does not push its line down.
            line.setPosition(QPointF(area.x(), area.y() + height + baseline(self.face) - line.ascent()))
            height += self.face.line_height
        self.layout.endLayout()
        return height

    def _rects(self, start: int, end: int) -> Iterator[QRectF]:
        first, last = (self.layout.lineForTextPosition(index).lineNumber() for index in (start, end - 1))
        for row in range(first, last + 1) if start < end else ():
            if edges := edges_in(self.layout.lineAt(row), start, end):
                top = self.area.top() + row * self.face.line_height
                yield QRectF(min(edges), top, max(edges) - min(edges), self.face.line_height)


def edges_in(line: QTextLine, start: int, end: int) -> list[float]:
    """Return the sides of what a line shows of a span. The caret's places mislead where directions mix."""
    start, end = max(start, line.textStart()), min(end, line.textStart() + line.textLength())
    boxes = (run.boundingRect() for run in line.glyphRuns(start, end - start))
    return [x for box in boxes for x in (box.left(), box.right())]


def font_of(face: Face) -> QFont:
    return _font(face.size, face.bold, px(100))


def baseline(face: Face) -> int:
    """Return how far the baseline is from the top of a line."""
    return round(face.line_height / 2 + px(face.size) * 0.36)


def _text_format(span: Text, face: Face) -> QTextCharFormat:
    look = QTextCharFormat()
    if span.bold:
        look.setFontWeight(QFont.Weight.Bold)
    look.setFontItalic(span.italic)
    look.setFontStrikeOut(span.struck)
    if span.code:
        look.setFontFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
        look.setProperty(QTextCharFormat.Property.FontPixelSize, px(face.size - 2))
        look.setBackground(QColor(colours().panel))
    if span.link:
        look.setForeground(QColor(colours().accent))
        look.setFontUnderline(True)
    return look


@cache
def text_option(alignment: Alignment, backwards: bool, *, wraps: bool = True) -> QTextOption:
    option = QTextOption(_ALIGNMENTS["right" if backwards and alignment == "left" else alignment])
    option.setTextDirection(Qt.LayoutDirection.RightToLeft if backwards else Qt.LayoutDirection.LeftToRight)
    modes = QTextOption.WrapMode
    option.setWrapMode(modes.WrapAtWordBoundaryOrAnywhere if wraps else modes.NoWrap)
    option.setTabStopDistance(32)
    return option


@cache
def _font(size: int, bold: bool, _zoom: int) -> QFont:
    return font(size, bold=bold)


def pill_width(label: str) -> int:
    """Return the room that a pill takes, with the gap before it."""
    return _pill_width(label, px(100))


@lru_cache(maxsize=512)
def _pill_width(label: str, _zoom: int) -> int:
    return round(QFontMetricsF(font_of(PILL_FACE)).horizontalAdvance(label) + px(9 + PILL_GAP))


@lru_cache(maxsize=512)
def room_for(width: int) -> QTextCharFormat:
    """Return the format that leaves room after a character."""
    look = QTextCharFormat()
    look.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
    look.setFontLetterSpacing(width)
    return look


def format_range(start: int, length: int, look: QTextCharFormat) -> QTextLayout.FormatRange:
    made = QTextLayout.FormatRange()
    made.start, made.length, made.format = start, length, look
    return made


def qt_length(text: str) -> int:
    """Return the length in Qt's units, which are those of UTF-16."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2
