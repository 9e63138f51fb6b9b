"""A stretch of a page as a Qt document, with the map between the two.

It is built with a cursor and not from HTML, so nothing on a page can become markup or load anything.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby, zip_longest

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextLength,
    QTextListFormat,
    QTextOption,
    QTextTable,
    QTextTableFormat,
)

from desktop_app.model.pages.page import LineKind, Page, PageLine
from desktop_app.text.marks import CLOSING, STRUCK, STRUCK_OPENING
from desktop_app.text.spans import Span
from desktop_app.ui.theme import NORMAL, READING, SMALL, colours, font, px
from desktop_app.ui.widgets.painting import set_direction

_TABLE_KINDS = (LineKind.TABLE_HEADER, LineKind.TABLE_ROW)
_MOST_COLUMNS = 40  # Further cells share the last column.
_SHORT_CELL = 16
_LONGEST_ROW = _MOST_COLUMNS * (_SHORT_CELL + 1)
_MARGIN = 14
_SMALL_PAGE_CHARACTERS, _SMALL_PAGE_BLOCKS = 16_000, 400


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


def selected_cells(cursor: QTextCursor) -> str:
    """Return a block of cells as a spreadsheet reads it."""
    table = cursor.currentTable()
    corners = table.cellAt(cursor.anchor()), table.cellAt(cursor.position())
    top, bottom = sorted(cell.row() for cell in corners)
    left, right = sorted(cell.column() for cell in corners)
    rows = (
        [table.cellAt(row, column) for column in range(left, right + 1)] for row in range(top, bottom + 1)
    )
    return "\n".join("\t".join(cell.firstCursorPosition().block().text() for cell in row) for row in rows)


class PageDocument(QTextDocument):
    """Lays a stretch of a page out as a Qt document, and maps its positions to the page's offsets."""

    def __init__(self, page: Page, stretch: Span, width: int, parent: QObject) -> None:
        super().__init__(parent)
        self.stretch, self.laid_out_for = stretch, width
        # For each paragraph or cell: its text, and where it starts in the page and in this document.
        self._texts: list[str] = []
        self._offsets: list[int] = []
        self._positions: list[int] = []
        self.tables: dict[int, QTextTable] = {}
        """By the number of the line at which each begins in the page, which may be above the stretch."""

        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setDefaultTextOption(option)
        self.setUndoRedoEnabled(False)
        self.setDefaultFont(font(NORMAL + 1))
        self.setDocumentMargin(_MARGIN)
        self.setIndentWidth(px(20))

        self._cursor = QTextCursor(self)
        self._block_is_free, self._is_pdf = True, bool(page.pdf_page_starts)
        self._cursor.beginEditBlock()
        for kind, lines in groupby(self._lines(page), _run_kind):
            if kind is LineKind.TABLE_ROW:
                rows = list(lines)
                above = page.kinds[: page.text.count("\n", 0, rows[0].start)]
                self.tables[len(above.rstrip("".join(_TABLE_KINDS)))] = self._add_table(rows)
            else:
                self._add_paragraphs(kind, lines)
        self._cursor.endEditBlock()

    def position_of(self, offset: int) -> int:
        """Return the position that shows `Page.text[offset]`, or the nearest. Qt counts in UTF-16."""
        index = bisect_right(self._offsets, offset) - 1
        if index < 0:
            return self._positions[0] if self._positions else 0
        before = self._texts[index][: offset - self._offsets[index]]
        return self._positions[index] + len(before.encode("utf-16-le")) // 2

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
        """Yield a cursor for each paragraph or cell, since one across cells takes in whole rows."""
        start, end = span
        for index in range(max(bisect_right(self._offsets, start) - 1, 0), bisect_right(self._offsets, end)):
            first = self._offsets[index]
            low, high = max(start, first), min(end, first + len(self._texts[index]))
            if low < high:
                yield self.cursor_over(low, high)

    def _lines(self, page: Page) -> Iterator[PageLine]:
        start, end = self.stretch
        for line in page.lines(start, end):
            skipped = max(start - line.start, 0)
            if text := line.text[skipped : end - line.start]:
                yield PageLine(line.kind, line.start + skipped, text)

    def _write(self, offset: int, text: str, letters: QTextCharFormat) -> None:
        self._texts.append(text)
        self._offsets.append(offset)
        self._positions.append(self._cursor.position())
        for index, part in enumerate(STRUCK.split(text)):
            if index % 2:
                self._write_struck(part, letters)
            else:
                self._cursor.insertText(part, letters)
        if not text.isascii():
            set_direction(self._cursor.block(), text)

    def _write_struck(self, words: str, letters: QTextCharFormat) -> None:
        """Draw a line through the words. Their label stays, so that a copy of them says so too."""
        label, crossed = QTextCharFormat(letters), QTextCharFormat(letters)
        label.setForeground(QColor(colours().muted))
        crossed.setFontStrikeOut(True)
        for part, look in ((STRUCK_OPENING, label), (words, crossed), (CLOSING, label)):
            self._cursor.insertText(part, look)

    def _begin_block(self, shape: QTextBlockFormat) -> None:
        if self._block_is_free:
            self._cursor.setBlockFormat(shape)
        else:
            self._cursor.insertBlock(shape, QTextCharFormat())
        self._block_is_free = False

    def _add_paragraphs(self, kind: LineKind, lines: Iterator[PageLine]) -> None:
        shape, letters = _formats(kind)
        if self._is_pdf:  # Its lines are printed lines, not paragraphs.
            shape.setBottomMargin(px(2))
        if kind is LineKind.EMBEDDED:
            self._begin_block(_formats(LineKind.HEADING)[0])
            self._cursor.insertText("In the page's code, not shown by a browser", _letters(SMALL, muted=True))
        bullets = None
        for line in lines:
            self._begin_block(shape)
            if kind is LineKind.LIST_ITEM:
                bullets = bullets or self._cursor.createList(QTextListFormat.Style.ListDisc)
                bullets.add(self._cursor.block())
            self._write(line.start, line.text, letters)

    def _add_table(self, lines: list[PageLine]) -> QTextTable:
        rows = [line.text.split("\t", _MOST_COLUMNS - 1) for line in lines]
        longest = [max(map(len, cells)) for cells in zip_longest(*rows, fillvalue="")]
        shape = _table_format(longest, self.laid_out_for - 2 * _MARGIN)
        table = self._cursor.insertTable(len(rows), len(longest), shape)
        plain, bold = _letters(NORMAL), _letters(NORMAL, bold=True)
        unbroken = QTextBlockFormat()
        unbroken.setNonBreakableLines(True)
        for number, (line, cells) in enumerate(zip(lines, rows, strict=True)):
            offset = line.start
            for column, text in enumerate(cells):
                if text:
                    self._cursor.setPosition(table.cellAt(number, column).firstPosition())
                    if len(text) <= _SHORT_CELL:  # A figure must not be broken across lines.
                        self._cursor.setBlockFormat(unbroken)
                    self._write(offset, text, bold if line.kind is LineKind.TABLE_HEADER else plain)
                offset += len(text) + 1
        self._cursor.movePosition(QTextCursor.MoveOperation.End)
        self._block_is_free = True
        return table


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


def _table_format(longest: list[int], width: int) -> QTextTableFormat:
    """Choose the widths of a table's columns.

    Columns of words share what the figures leave, but stay readable: a wide table scrolls sideways.
    """
    needed = [px(7 * characters + 10) for characters in longest]
    wordy = [characters > _SHORT_CELL for characters in longest]
    spare = width - sum(need for need, wraps in zip(needed, wordy, strict=True) if not wraps)
    share = max(spare // max(sum(wordy), 1) - 2, px(130))
    table = QTextTableFormat()
    table.setColumnWidthConstraints(
        [
            QTextLength(QTextLength.Type.FixedLength, min(need, share)) if wraps else QTextLength()
            for need, wraps in zip(needed, wordy, strict=True)
        ]
    )
    table.setBorder(0.5)
    table.setBorderCollapse(False)  # Collapsed borders take Qt twice as long to lay out.
    table.setBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
    table.setBorderBrush(QColor(colours().line))
    table.setCellPadding(px(4))
    table.setCellSpacing(0)
    table.setTopMargin(px(10))
    table.setBottomMargin(px(18))
    table.setAlignment(Qt.AlignmentFlag.AlignLeft)
    return table
