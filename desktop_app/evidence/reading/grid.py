"""Turns the rows of a table, from any kind of file, into lines of text that keep its shape.

A reader calls `build_grid`, and hands the result to `page_of` among its other lines. One that joins its
own lines takes `Grid.lines`, and then `Grid.tables_at` for `Page.tables`.

Each cell is first given the range of columns that it covers. Signs in cells of their own join their
numbers. Then the fewest columns are kept that leave every cell one, which drops spacers and puts `$1,200`
above `900`. Only white space is added or removed: all other characters keep their order.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from desktop_app.evidence.reading.headings import (
    PlacedCell,
    PlacedRow,
    RowRole,
    caption_from,
    heading_columns,
    roles_of,
)
from desktop_app.model.pages.page import LineKind, PageTable

TextLine = tuple[LineKind, str]

NOTE_REACH = 3
"""How many lines before or after a table may say what it holds."""
_WIDEST_CELL = 100
_SPARSEST = 40  # Past this many places to a cell, a row is not padded: the text would outgrow the file.
_CURRENCY = re.compile(r"\(?[A-Z]{0,2}[$€£¥₹₩]\(?|\(")
_CLOSERS = {")", "%", ")%", "%)"}
_KINDS = {RowRole.TITLE: LineKind.PARAGRAPH, RowRole.HEADER: LineKind.TABLE_HEADER}


class GridCell(Struct, gc=False):
    """A cell as the file has it. As in HTML, places that a span covers get no cell of their own."""

    text: str
    """With no tab or line break."""
    columns: int = 1
    rows: int = 1
    is_header: bool = False


class Grid(Struct, frozen=True):
    """A table's lines, and its shape as if they began the page."""

    lines: list[TextLine]
    tables: list[PageTable]

    def tables_at(
        self, start: int, before: Sequence[TextLine] = (), after: Sequence[TextLine] = ()
    ) -> list[PageTable]:
        """Return the shape for lines that begin at `start`, with what the lines nearby add to the caption."""
        return [
            replace(
                table,
                start=table.start + start,
                end=table.end + start,
                caption=caption_from(table.caption, before[-NOTE_REACH:], after[:NOTE_REACH]),
            )
            for table in self.tables
        ]


def build_grid(rows: Iterable[Sequence[GridCell | str]], caption: str = "") -> Grid:
    """Lay out the rows, without those that are empty. The caption is not made a line."""
    placed = [row for row in _place(rows) if row.cells]
    _rejoin_signs(placed)
    width = _keep_fewest_columns(placed)
    roles = roles_of(placed, width)
    is_sparse = width * len(placed) > _SPARSEST * sum(len(row.cells) for row in placed)
    lines = [
        (_KINDS.get(role, LineKind.TABLE_ROW), _line(row, width, role is RowRole.TITLE or is_sparse))
        for row, role in zip(placed, roles, strict=True)
    ]
    return Grid(lines, [] if is_sparse else _tables(placed, roles, lines, width, caption))


def _place(rows: Iterable[Sequence[GridCell | str]]) -> Iterable[PlacedRow]:
    hanging: dict[int, tuple[PlacedCell, int]] = {}  # By first column: a cell from above, and its last row.
    for number, cells in enumerate(rows):
        if hanging:
            hanging = {column: held for column, held in hanging.items() if held[1] >= number}
        row = PlacedRow([], [cell for cell, _ in hanging.values() if cell.text])
        column = 0
        for given in cells:
            cell = GridCell(given) if isinstance(given, str) else given
            while column in hanging:
                column = hanging[column][0].last + 1
            width = 1 if cell.columns <= 1 else min(cell.columns, _WIDEST_CELL)
            placed = PlacedCell(cell.text.strip(), column, column + width - 1, cell.is_header)
            if placed.text:
                row.cells.append(placed)
            if cell.rows > 1 and len(hanging) < _WIDEST_CELL:
                hanging[column] = placed, number + cell.rows - 1
            column += width
        yield row


def _rejoin_signs(rows: list[PlacedRow]) -> None:
    """Rejoin `$`, `(1,200` and `)`, which filings put in three cells so that the digits line up."""
    sign_columns = set()
    for row in rows:
        joined = row.cells[:1]
        for cell in row.cells[1:]:
            last = joined[-1]
            if cell.text in _CLOSERS and (last.text[-1].isdigit() or last.text[-1] + cell.text == ")%"):
                last.text += cell.text
            elif len(last.text) < 5 and _CURRENCY.fullmatch(last.text) and _takes_sign(cell.text):
                if last.last + 1 == cell.first:
                    sign_columns.add(last.last)
                last.text, last.last = last.text + cell.text, cell.last
            else:
                joined.append(cell)
        row.cells = joined
    for row in rows if sign_columns else ():
        reached = 0
        for cell in row.cells:
            if cell.first - 1 in sign_columns and cell.first - 1 > reached:
                cell.first -= 1
            reached = cell.last


def _takes_sign(text: str) -> bool:
    return text[0].isdigit() or text[0] in "(.-−–—"


def _keep_fewest_columns(rows: list[PlacedRow]) -> int:
    """Renumber the cells' columns, and return how many there are."""
    kept: list[int] = []
    for last, first in sorted({(cell.last, cell.first) for row in rows for cell in row.cells}):
        if not kept or kept[-1] < first:
            kept.append(last)
    if kept and kept[-1] >= len(kept):
        for row in rows:
            for cell in row.cells:
                cell.first, cell.last = bisect_left(kept, cell.first), bisect_right(kept, cell.last) - 1
    return len(kept)


def _line(row: PlacedRow, width: int, unpadded: bool) -> str:
    if unpadded or len(row.cells) == width:
        return "\t".join([cell.text for cell in row.cells])
    texts = [""] * width
    for cell in row.cells:
        texts[min(cell.first, width - 1)] += cell.text
    return "\t".join(texts)


def _tables(
    rows: list[PlacedRow], roles: list[RowRole], lines: list[TextLine], width: int, caption: str
) -> list[PageTable]:
    """Return one table for each run of rows under the same headings."""
    tables, titles = [], [caption]
    header: list[PlacedRow] = []
    body: list[tuple[int, PlacedRow]] = []
    position = 0
    for row, role, (_, line) in zip(rows, roles, lines, strict=True):
        if role is RowRole.BODY:
            body.append((position, row))
        elif role is RowRole.TITLE:
            titles.append(line)
        else:
            if body:
                tables.append(_table(header, body, position - 1, width, titles))
                header, body = [], []
            header.append(row)
        position += len(line) + 1
    if body:
        tables.append(_table(header, body, position - 1, width, titles))
    return tables


def _table(
    header: list[PlacedRow], body: list[tuple[int, PlacedRow]], end: int, width: int, titles: list[str]
) -> PageTable:
    start = body[0][0]
    leading = heading_columns([row for _, row in body], width)
    above: list[list[str]] = [[] for _ in range(width)]
    notes = []
    for row in header:
        for cell in row.cells:
            if cell.is_unit_note and (cell.first == 0 or len(row.cells) == 1):
                notes.append(cell.text)
            for headings in above[cell.first : cell.last + 1]:
                headings.append(cell.text)
    carried, widths, sections = {}, {}, []
    for position, row in body:
        if row.is_label and width > 1:
            sections.append((position - start, row.cells[0].text))
            if row.cells[0].is_unit_note and position in (start, body[-1][0]):
                notes.append(row.cells[0].text)
        if row.from_above:
            cells = sorted([*row.from_above, *row.cells], key=lambda cell: cell.first)
            carried[position - start] = " ".join(cell.text for cell in cells if cell.first < leading)
        written = position - start
        for cell in row.cells:
            if cell.last > cell.first:
                widths[written + cell.first] = cell.last - cell.first + 1
            written += len(cell.text)
    caption = " ".join(dict.fromkeys(filter(None, [*titles, *notes])))
    return PageTable(start, end, caption, tuple(map(tuple, above)), leading, carried, widths, tuple(sections))
