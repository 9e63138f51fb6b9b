"""Writes lines into a `QTextDocument`, and reads back a block that the user has typed in.

A marker is a no-break space whose format names its claim. No typed or pasted character can have that format.
"""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFragment,
)

from desktop_app.text.markdown.runs import MARKER
from desktop_app.text.markdown.tree import Inlines, Marker, Text
from desktop_app.ui.memo.lines import Line, Lines, Style, common_ends, joined
from desktop_app.ui.theme import READING, TITLE, Colours, colours, px
from desktop_app.ui.typesetting.run_layout import Face

_LOOK, _CLAIM, _MARKER = (QTextFormat.Property.UserProperty.value + each for each in (1, 2, 3))
_ROOM = "\u00a0"
_TO_QT = str.maketrans({"\n": "\u2028", **dict.fromkeys("\r\u2029\ufdd0\ufdd1", " ")})
_FROM_QT = str.maketrans({"\u2028": "\n", MARKER: "\ufffd"})
_BARE, _BLOCK = Text(""), QTextBlockFormat()


def face_of(style: Style) -> Face:
    if style.kind == "heading":
        return Face({1: TITLE, 2: READING + 1}.get(style.level, READING), bold=True)
    if style.kind == "cell":
        return Face(READING - 2, bold=True, muted=True) if style.row == 0 else Face(READING - 1)
    return Face()


def offset_in(text: str, units: int) -> int:
    """Return the offset that lies so many of Qt's units into `text`."""
    if text.isascii():
        return units
    return len(text.encode("utf-16-le", "surrogatepass")[: 2 * units].decode("utf-16-le", "surrogatepass"))


def fragments_of(block: QTextBlock) -> Iterator[QTextFragment]:
    """Yield each stretch of a block that has one format."""
    return (piece.fragment() for piece in block.begin())  # type: ignore[attr-defined]


class Renderer:
    """Keeps a document showing some lines, by writing only those that have changed."""

    def __init__(self, document: QTextDocument) -> None:
        self._document = document
        self._looks: list[Text] = [_BARE]
        """Each style of text that has been written. A format holds its index."""

    def write(self, old: Lines, new: Lines) -> range:
        """Change the document from `old` to `new`. Return the indexes of the lines that were written."""
        head, tail = common_ends(old, new)
        gone, come = old[head : len(old) - tail], new[head : len(new) - tail]
        cursor = QTextCursor(self._document)
        if [line.style for line in gone] == [line.style for line in come]:
            for at, line in enumerate(come, head):
                if line != old[at]:
                    self._clear(cursor, at, at)
                    self._write_parts(cursor, line)
            return range(head, head + len(come))
        head, tail = max(0, head - 1), max(0, tail - 1)  # So that there is a block to write in.
        self._clear(cursor, head, len(old) - tail - 1)
        self._write_lines(cursor, new[head : len(new) - tail])
        return range(head, len(new) - tail)

    def write_all(self, lines: Lines) -> None:
        cursor = QTextCursor(self._document)
        self._clear(cursor, 0, self._document.blockCount() - 1)
        self._write_lines(cursor, lines)

    def read(self, block: QTextBlock) -> Inlines:
        parts: list[Text | Marker] = []
        for fragment in fragments_of(block):
            look = fragment.charFormat()
            if look.hasProperty(_MARKER) and fragment.text() == _ROOM:
                parts.append(Marker(look.intProperty(_MARKER)))
            else:
                claim = look.intProperty(_CLAIM) if look.hasProperty(_CLAIM) else None
                text = fragment.text().translate(_FROM_QT)
                parts.append(replace(self._looks[look.intProperty(_LOOK)], text=text, claim=claim))
        return joined(parts)

    def format_of(self, part: Text | Marker, style: Style) -> QTextCharFormat:
        bare = replace(part, text="", claim=None) if isinstance(part, Text) else _BARE
        if bare not in self._looks:
            self._looks.append(bare)
        look = _text_format(bare, self._looks.index(bare), face_of(style), style.kind, colours(), px(100))
        if part.claim is not None:
            look = QTextCharFormat(look)
            look.setProperty(_MARKER if isinstance(part, Marker) else _CLAIM, part.claim)
        return look

    def _clear(self, cursor: QTextCursor, first: int, last: int) -> None:
        end = self._document.findBlockByNumber(last)
        cursor.setPosition(self._document.findBlockByNumber(first).position())
        cursor.setPosition(end.position() + end.length() - 1, QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()

    def _write_lines(self, cursor: QTextCursor, lines: Lines) -> None:
        for at, line in enumerate(lines):
            letters = self.format_of(_BARE, line.style)
            if at:
                cursor.insertBlock(_BLOCK, letters)
            else:
                cursor.setBlockCharFormat(letters)
            self._write_parts(cursor, line)

    def _write_parts(self, cursor: QTextCursor, line: Line) -> None:
        for part in line.parts:
            text = part.text.translate(_TO_QT) if isinstance(part, Text) else _ROOM
            cursor.insertText(text, self.format_of(part, line.style))


@lru_cache(maxsize=256)
def _text_format(
    text: Text, index: int, face: Face, kind: str, named: Colours, _zoom: int
) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setProperty(_LOOK, index)
    look.setProperty(QTextFormat.Property.FontPixelSize, px(face.size))
    look.setFontWeight(QFont.Weight.Bold if text.bold or face.bold else QFont.Weight.Normal)
    look.setFontItalic(text.italic)
    look.setFontStrikeOut(text.struck)
    if text.code or kind == "code":
        look.setFontFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
        look.setProperty(QTextFormat.Property.FontPixelSize, px(face.size - 2))
    if text.link or face.muted:
        look.setForeground(QColor(named.accent if text.link else named.muted))
        look.setFontUnderline(bool(text.link))
    return look
