"""Makes the text layer of a PDF hold the characters that were written.

Qt names each glyph in a PDF by the lowest character that its font draws with it. That goes wrong in two ways:

- Some characters share a glyph. `长` comes out as the radical `⻓`, and a space as a tab. `corrected` puts
  the document's own characters into Qt's tables afterwards.
- In scripts that join or stack letters, many glyphs belong to no character. `outline_shaped_words` has those
  words drawn as shapes, and `draw_hidden_text` lays their plain letters over them, invisibly.
"""

import re
from collections.abc import Iterable, Iterator

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import (
    QColor,
    QFont,
    QGlyphRun,
    QPainter,
    QPen,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextLayout,
    QTextLine,
)

_SHAPED = re.compile("[\u0600-\u109f\u1780-\u18af]+")  # Arabic to Myanmar, then Khmer and Mongolian.
_TABLE_OF_CHARACTERS = re.compile(rb"beginbfrange\n.*?endbfrange", re.DOTALL)
_LISTED = re.compile(rb"(?m)^(<(....)> (?:<\2>|<....>(?= \[)) )(.*)")
"""The glyphs of a line, then their characters. A range that gives only its first character is left alone."""
_CODE = re.compile(rb"<([0-9A-F]{4})>")
_UNSEEN = QColor(0, 0, 0, 0)

ShapedWord = tuple[QTextBlock, int, str]
"""A paragraph, a position in it, and the word that starts there."""


def outline_shaped_words(document: QTextDocument) -> list[ShapedWord]:
    """Have Qt draw the words of shaped scripts as outlines, and return them."""
    words = list(_shaped_words(document)) if _SHAPED.search(document.toRawText()) else []
    outlined, cursor = QTextCharFormat(), QTextCursor(document)
    outlined.setTextOutline(QPen(_UNSEEN, 0.01))
    cursor.beginEditBlock()
    for block, start, word in words:
        cursor.setPosition(block.position() + start)
        cursor.setPosition(cursor.position() + len(word), QTextCursor.MoveMode.KeepAnchor)
        cursor.mergeCharFormat(outlined)
    cursor.endEditBlock()
    return words


def hidden_runs(words: Iterable[ShapedWord]) -> Iterator[tuple[QRectF, QGlyphRun]]:
    """Yield each word as unshaped letters, spread over the place that it has in its document."""
    for block, start, word in words:
        corner = block.document().documentLayout().blockBoundingRect(block).topLeft()
        lines = block.layout()
        while word:  # Thai has no spaces, so one stretch can cover several lines.
            line = lines.lineForTextPosition(start)
            letters = word[: max(line.textStart() + line.textLength() - start, 1)]
            for shaped in line.glyphRuns(start, len(letters))[:1]:
                edges = sorted(_x_at(line, at) for at in (start, start + len(letters)))
                place = QRectF(edges[0], line.y(), edges[1] - edges[0], line.height()).translated(corner)
                yield place, _unshaped(shaped, letters, line.ascent())
            start, word = start + len(letters), word[len(letters) :]


def draw_hidden_text(painter: QPainter, runs: Iterable[tuple[QRectF, QGlyphRun]]) -> None:
    painter.setPen(_UNSEEN)
    for place, run in runs:
        natural = run.boundingRect().width()
        painter.save()
        painter.translate(place.topLeft())
        painter.scale(place.width() / natural if natural else 1, 1)
        painter.drawGlyphRun(QPointF(), run)
        painter.restore()


def corrected(pdf: bytes, text: str, font: QFont) -> bytes:
    """Replace each character that `text` lacks with the one of `text` that shares its glyph."""
    written = {each for each in set(text) if each.isprintable() and ord(each) <= 0xFFFF}
    fonts = [run.rawFont() for run in _glyph_runs(" ".join(sorted(written)), font)]
    tables = [(each, {each.glyphIndexesForString(letter)[0]: letter for letter in written}) for each in fonts]

    def character(code: re.Match[bytes]) -> bytes:
        named = chr(int(code[1], 16))
        if named not in written and named != "\0":
            for raw, letters in tables:
                glyph = raw.glyphIndexesForString(named)[0]
                if glyph and glyph in letters:
                    return b"<%04X>" % ord(letters[glyph])  # As long as before, so that no offset moves.
        return code[0]

    def table(found: re.Match[bytes]) -> bytes:
        return _LISTED.sub(lambda listed: listed[1] + _CODE.sub(character, listed[3]), found[0])

    return _TABLE_OF_CHARACTERS.sub(table, pdf)


def _shaped_words(document: QTextDocument) -> Iterator[ShapedWord]:
    block = document.begin()
    while block.isValid():
        # Qt counts a character beyond the basic plane twice.
        text = re.sub("[\U00010000-\U0010ffff]", "  ", block.text())
        for word in _SHAPED.finditer(text):
            yield block, word.start(), word[0]
        block = block.next()


def _x_at(line: QTextLine, position: int) -> float:
    x, _ = line.cursorToX(position)  # type: ignore[misc]  # The stub leaves out the second value.
    return float(x)  # type: ignore[has-type]


def _unshaped(shaped: QGlyphRun, letters: str, baseline: float) -> QGlyphRun:
    font = shaped.rawFont()
    glyphs = font.glyphIndexesForString(letters[::-1] if shaped.isRightToLeft() else letters)
    positions, x = [], 0.0
    for advance in font.advancesForGlyphIndexes(glyphs):
        positions.append(QPointF(x, baseline))
        x += advance.x()
    run = QGlyphRun()
    run.setRawFont(font)
    run.setGlyphIndexes(glyphs)
    run.setPositions(positions)
    run.setBoundingRect(QRectF(0, 0, x, baseline))
    return run


def _glyph_runs(text: str, font: QFont) -> list[QGlyphRun]:
    layout = QTextLayout(text, font)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return layout.glyphRuns()
