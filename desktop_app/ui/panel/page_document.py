"""A stretch of a page as a Qt document, with the map between the two.

It is built with a cursor and not from HTML, so nothing on a page can become markup or load anything.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from PySide6.QtCore import QObject
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextListFormat,
)

from desktop_app.model.pages.page import LineKind, Page, PageLine
from desktop_app.text.marks import CLOSING, STRUCK, STRUCK_OPENING
from desktop_app.text.spans import Span
from desktop_app.ui.panel.page_layout import MARGIN, PageLayout
from desktop_app.ui.panel.page_table import SHORT_CELL, PageRow, fit_columns
from desktop_app.ui.theme import NORMAL, READING, SMALL, colours, font, px
from desktop_app.ui.typesetting.run_layout import qt_length
from desktop_app.ui.typesetting.table_bars import PlacedTable
from desktop_app.ui.widgets.painting import set_direction

_TABLE_KINDS = (LineKind.TABLE_HEADER, LineKind.TABLE_ROW)
_MOST_COLUMNS = 40  # Further cells share the last column.
_LONGEST_ROW = _MOST_COLUMNS * (SHORT_CELL + 1)
_SMALL_PAGE_CHARACTERS, _SMALL_PAGE_BLOCKS = 16_000, 400
_NO_BREAKS = str.maketrans(dict.fromkeys("\r\u2028\u2029\ufdd0\ufdd1", " "))
"""Qt would start a line or a block at each of these."""


def stretch_around(text: str, offset: int, lines: int, line_length: int) -> Span:
    """Return all of a small page, or about `lines` screen lines on each side of `offset`."""
    if len(text) <= _SMALL_PAGE_CHARACTERS and text.count("\n") + text.count("\t") <= _SMALL_PAGE_BLOCKS:
        return 0, len(text)
    # Rows of figures do not wrap, so a screen of a wide table holds more characters than one of prose.
    nearby = text[max(offset - _LONGEST_ROW, 0) : offset + _LONGEST_ROW].split("\n")
    row_length = min(max((len(line) for line in nearby if "\t" in line), default=0), _LONGEST_ROW)
    characters = lines * max(line_length, row_length // 2)
    before = text[max(offset - characters, 0) : offset].rsplit("\n", lines)
    after = text[offset : offset + characters].split("\n", lines)
    start = offset - len("\n".join(before[-lines:]))
    end = offset + len("\n".join(after[:lines]))
    # Take in the rest of a line that was cut, unless it is very long, so that rows keep their columns.
    reach = characters // 4
    line_start, line_end = text.rfind("\n", max(start - reach, 0), start), text.find("\n", end, end + reach)
    return (line_start + 1 if line_start >= 0 else start), (line_end if line_end >= 0 else end)


class PageDocument(QTextDocument):
    """Lays a stretch of a page out as a Qt document, and maps its positions to the page's offsets."""

    def __init__(self, page: Page, stretch: Span, width: int, parent: QObject) -> None:
        super().__init__(parent)
        self.stretch, self.laid_out_for = stretch, width
        # For each paragraph or row: its text, and where it starts in the page and in this document.
        self._texts: list[str] = []
        self._offsets: list[int] = []
        self._positions: list[int] = []
        self._table_rows: set[int] = set()
        """The indexes of those that are rows of a table."""
        self._rows: list[PageRow] = []
        self.tables: list[PlacedTable] = []
        self.setUndoRedoEnabled(False)
        self.setDefaultFont(font(NORMAL + 1))

        self._cursor = QTextCursor(self)
        self._is_pdf = bool(page.pdf_page_starts)
        self._cursor.beginEditBlock()
        for kind, lines in groupby(self._lines(page), _run_kind):
            if kind is LineKind.TABLE_ROW:
                rows = list(lines)
                above = page.kinds[: page.text.count("\n", 0, rows[0].start)]
                self._add_table(rows, len(above.rstrip("".join(_TABLE_KINDS))))
            else:
                self._add_paragraphs(kind, lines)
        self._cursor.endEditBlock()
        self.rows = PageLayout(self, self._rows or [PageRow(range(1))])
        self.setDocumentLayout(self.rows)

    def position_of(self, offset: int) -> int:
        """Return the position that shows `Page.text[offset]`, or the nearest. Qt counts in UTF-16."""
        index = bisect_right(self._offsets, offset) - 1
        if index < 0:
            return self._positions[0] if self._positions else 0
        before = self._texts[index][: offset - self._offsets[index]]
        return self._positions[index] + qt_length(before)

    def offset_of(self, position: int) -> int:
        index = bisect_right(self._positions, position) - 1
        if index < 0:
            return self.stretch[0]
        before = self._texts[index].encode("utf-16-le")[: 2 * (position - self._positions[index])]
        return self._offsets[index] + len(before.decode("utf-16-le", "ignore"))

    def cursor_over(self, anchor: int, offset: int) -> QTextCursor:
        cursor = QTextCursor(self)
        cursor.setPosition(self.position_of(anchor))
        cursor.setPosition(self.position_of(offset), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def cursors_over(self, span: Span) -> Iterator[QTextCursor]:
        """Yield a cursor for each paragraph or cell, since one across cells would take in whole columns."""
        start, end = span
        for index in range(max(bisect_right(self._offsets, start) - 1, 0), bisect_right(self._offsets, end)):
            first, text = self._offsets[index], self._texts[index]
            for part in text.split("\t") if index in self._table_rows else [text]:
                low, high = max(start, first), min(end, first + len(part))
                if low < high:
                    yield self.cursor_over(low, high)
                first += len(part) + 1

    def selected_cells(self, cursor: QTextCursor) -> str | None:
        """Return a block of cells as a spreadsheet reads it, if that is what is selected."""
        if (rows := self.rows.block_of_cells(cursor.selectionStart(), cursor.selectionEnd())) is None:
            return None
        cells = ([self.findBlockByNumber(each).text() for each in blocks] for blocks in rows)
        width = max(map(len, rows))
        return "\n".join("\t".join([*row, *[""] * (width - len(row))]) for row in cells)

    def _lines(self, page: Page) -> Iterator[PageLine]:
        start, end = self.stretch
        for line in page.lines(start, end):
            skipped = max(start - line.start, 0)
            if text := line.text[skipped : end - line.start]:
                yield PageLine(line.kind, line.start + skipped, text.translate(_NO_BREAKS))

    def _write(self, line: PageLine, cells: list[str], letters: QTextCharFormat) -> None:
        """Write a line as a block for each cell. A paragraph is one cell."""
        self._texts.append(line.text)
        self._offsets.append(line.start)
        self._positions.append(self._cursor.position())
        for index, part in enumerate(STRUCK.split("\n".join(cells))):
            if index % 2:
                self._write_struck(part, letters)
            else:
                self._cursor.insertText(part, letters)
        for number, text in enumerate(() if line.text.isascii() else cells, self.blockCount() - len(cells)):
            if not text.isascii():
                set_direction(self.findBlockByNumber(number), text)

    def _write_struck(self, words: str, letters: QTextCharFormat) -> None:
        """Draw a line through the words. Their label stays, so that a copy of them says so too."""
        label, crossed = QTextCharFormat(letters), QTextCharFormat(letters)
        label.setForeground(QColor(colours().muted))
        crossed.setFontStrikeOut(True)
        for part, look in ((STRUCK_OPENING, label), (words, crossed), (CLOSING, label)):
            self._cursor.insertText(part, look)

    def _begin_row(
        self,
        shape: QTextBlockFormat,
        cells: int = 1,
        table: PlacedTable | None = None,
        wrapping: tuple[int, ...] = (),
    ) -> None:
        if self._rows:
            self._cursor.insertBlock(shape, QTextCharFormat())
        else:
            self._cursor.setBlockFormat(shape)
        first = self.blockCount() - 1
        self._rows.append(PageRow(range(first, first + cells), table, wrapping))

    def _add_paragraphs(self, kind: LineKind, lines: Iterator[PageLine]) -> None:
        shape, letters = _formats(kind)
        if self._is_pdf:  # Its lines are printed lines, not paragraphs.
            shape.setBottomMargin(px(2))
        if kind is LineKind.EMBEDDED:
            self._begin_row(_formats(LineKind.HEADING)[0])
            self._cursor.insertText("In the page's code, not shown by a browser", _letters(SMALL, muted=True))
        bullets = None
        for line in lines:
            self._begin_row(shape)
            if kind is LineKind.LIST_ITEM:
                bullets = bullets or self._cursor.createList(QTextListFormat.Style.ListDisc)
                bullets.add(self._cursor.block())
            self._write(line, [line.text], letters)

    def _add_table(self, lines: list[PageLine], first_line: int) -> None:
        rows = [line.text.split("\t", _MOST_COLUMNS - 1) for line in lines]
        are_bold = [line.kind is LineKind.TABLE_HEADER for line in lines]
        edges, wrapping = fit_columns(rows, are_bold, self.laid_out_for - 2 * MARGIN)
        table = PlacedTable(first_line, range(len(self._rows), len(self._rows) + len(rows)), edges)
        self.tables.append(table)
        shape, letters = QTextBlockFormat(), {bold: _letters(NORMAL, bold=bold) for bold in (False, True)}
        for line, cells, is_bold, columns in zip(lines, rows, are_bold, wrapping, strict=True):
            self._begin_row(shape, len(cells), table, columns)
            self._table_rows.add(len(self._texts))
            self._write(line, cells, letters[is_bold])


def _run_kind(line: PageLine) -> LineKind:
    return LineKind.TABLE_ROW if line.kind in _TABLE_KINDS else line.kind


def _letters(size: int, *, bold: bool = False, muted: bool = False) -> QTextCharFormat:
    letters = QTextCharFormat()
    letters.setFont(font(size, bold=bold))
    if muted:
        letters.setForeground(QColor(colours().muted))
    return letters


def _formats(kind: LineKind) -> tuple[QTextBlockFormat, QTextCharFormat]:
    shape, letters = QTextBlockFormat(), _letters(NORMAL + 1)
    shape.setLineHeight(px(21), QTextBlockFormat.LineHeightTypes.MinimumHeight.value)
    shape.setBottomMargin(px(10))
    match kind:
        case LineKind.HEADING:
            shape.setTopMargin(px(14))
            shape.setBottomMargin(px(6))
            shape.setHeadingLevel(2)
            letters = _letters(READING, bold=True)
        case LineKind.LIST_ITEM:
            shape.setBottomMargin(px(5))
        case LineKind.NUMBERED_ITEM:
            shape.setBottomMargin(px(5))
            shape.setLeftMargin(px(20))
            shape.setTextIndent(-px(16))
        case LineKind.QUOTE:
            shape.setLeftMargin(px(18))
            letters.setFontItalic(True)
        case LineKind.CAPTION:
            shape.setLineHeight(px(17), QTextBlockFormat.LineHeightTypes.MinimumHeight.value)
            shape.setLeftMargin(px(12))
            letters = _letters(SMALL, muted=True)
            letters.setFontItalic(True)
        case LineKind.FOLD:
            letters = _letters(SMALL, muted=True)
        case LineKind.EMBEDDED:
            shape.setLeftMargin(px(12))
            letters = _letters(NORMAL, muted=True)
        case LineKind.CODE:
            shape = QTextBlockFormat()
            shape.setBackground(QColor(colours().panel))
            letters = _letters(NORMAL)
            letters.setFontFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
    return shape, letters
