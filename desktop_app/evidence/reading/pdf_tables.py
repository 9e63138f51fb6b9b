"""Finds the tables among the rows of a PDF page, and the column of each cell.

The rows with the most cells say where the columns are. A cell of any other row goes to the columns that it
stands in, and a heading over several columns is given all of them.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from desktop_app.evidence.reading.pdf_direction import is_right_to_left
from desktop_app.evidence.reading.pdf_headers import (
    by_level,
    spans_over,
    strays_before,
    with_tall_headings_lowered,
)
from desktop_app.evidence.reading.pdf_rows import Row, Stack, is_figure, is_prose

_LIST_MARK = re.compile(r"\W|\(?(?:\d{1,2}(?:\.\d+)*|[a-zA-Z]|[ivx]{1,4})[.)]|\[\d+\]|[⁰¹²³⁴-⁹]+|o")
_ROW_GAP = 3.5
_MOST_LABELS = 2
_MOST_COLUMNS = 100
_DEEPEST_HEADER = 4


class PlacedStack(Struct, gc=False):
    """A cell, with the first and last column that it covers."""

    stack: Stack
    first: int
    last: int


class PdfTable(Struct, frozen=True):
    """The rows of a table, each with its cells in reading order."""

    rows: list[list[PlacedStack]]


class _Column(Struct, gc=False):
    left: float
    right: float


def blocks_of(rows: list[Row]) -> Iterator[Row | PdfTable]:
    """Yield the tables, and the rows that are in none."""
    start = 0
    loose: list[Row] = []
    while start < len(rows):
        end = _table_end(rows, start)
        series = rows[start:end]
        if len(series) == 1 or (len(series) == 2 and not _is_small_table(*series)):
            loose += series
        elif _is_columns_of_prose(series):
            columns = zip(*series, strict=True)
            loose += ([Stack.of([line for stack in column for line in stack.lines])] for column in columns)
        else:
            depth = _header_depth(series)
            kept = len(loose) - (strays_before(loose, series[:depth], series[depth]) if depth else 0)
            yield from loose[:kept]
            yield _table([*loose[kept:], *series])
            loose = []
        start = end
    yield from loose


def _is_small_table(upper: Row, lower: Row) -> bool:
    return len(upper) == len(lower) or _holds_amount(lower)


def _has_cells(row: Row) -> bool:
    if len(row) == 2 and _LIST_MARK.fullmatch(row[0].lines[0].text):
        return is_figure(row[1].lines[0].text)
    return 1 < len(row) <= _MOST_COLUMNS


def _table_end(rows: list[Row], start: int) -> int:
    """Return where the table that begins at `start` ends. A few labels may stand between its rows."""
    end = start + 1
    if not _has_cells(rows[start]):
        return end
    last = rows[start]
    for index in range(start + 1, len(rows)):
        row, above = rows[index], rows[index - 1]
        size = row[0].lines[0].size
        if not -3 * size < above[-1].bottom - row[-1].top < 20 * size:
            break
        if above[-1].bottom - row[-1].top > _ROW_GAP * size and (
            min(stack.bottom for stack in above) - max(stack.top for stack in row) > _ROW_GAP * size
        ):
            break
        if _has_cells(row):
            if not _lines_up(row, last) or (index > end and _is_new_header(row, last)):
                break
            end, last = index + 1, row
        elif len(row) > 1 or index - end >= _MOST_LABELS or not _is_label(row[0], last):
            break
    return end


def _lines_up(row: Row, other: Row) -> bool:
    """Tell whether two rows have a gutter in common. The wide spaces of justified prose seldom do."""
    if len(row) == len(other) > 2 and row[0].right < other[1].left and other[0].right < row[1].left:
        return True
    if row[0].left > other[-1].right and row[0].top > other[-1].bottom - row[0].lines[0].size:
        return True  # Headings that span rows stand between the header's lines.
    if len(row) != len(other) and (row[0].left > other[0].right or other[0].left > row[0].right):
        return row[0].left < other[-1].right and other[0].left < row[-1].right
    return any(
        max(a.right, c.right) < min(b.left, d.left) for a, b in pairwise(row) for c, d in pairwise(other)
    )


def _is_label(stack: Stack, row: Row) -> bool:
    size = row[0].lines[0].size
    crosses = stack.left < row[0].right and stack.right > row[1].left
    return len(stack.lines) <= 3 and stack.lines[0].size < 1.15 * size and not crosses


def _is_new_header(row: Row, last: Row) -> bool:
    return _holds_amount(last) and not _holds_amount(row)


def _holds_amount(row: Row) -> bool:
    texts = (stack.lines[0].text for stack in row[1:])
    return any(is_figure(text) and not re.search(r"(?:19|20)\d\d|^[A-Z]+\d", text) for text in texts)


def _is_columns_of_prose(rows: list[Row]) -> bool:
    """Tell whether the rows are columns of prose, which the file draws line by line across the page."""
    if any(len(row) != len(rows[0]) or any(len(stack.lines) > 1 for stack in row) for row in rows):
        return False
    columns = ([stack.lines[0] for stack in column] for column in zip(*rows, strict=True))
    return len(rows) > 2 and all(is_prose(lines) and lines[0].text.count(" ") > 1 for lines in columns)


def _table(rows: list[Row]) -> PdfTable:
    rows, under_spans = _with_header_sorted(rows)
    columns, full = _columns(rows)
    placed = []
    for number, row in enumerate(rows):
        if number in full:
            placed.append([PlacedStack(stack, at, at) for at, stack in enumerate(row)])
        else:
            placed.append(_place(row, columns))
            under = rows[number + 1] if number < min(_DEEPEST_HEADER, len(rows) - 1) else []
            if len(under) > len(row) and not (_holds_amount(row) or _holds_amount(under)):
                below = _place(under, columns)
                _spread_headings(placed[-1], [cell for cell in below if cell.stack in under_spans] or below)
    if is_right_to_left("".join(stack.lines[0].text for row in rows[:3] for stack in row)):
        end = max(row[-1].last for row in placed)
        placed = [
            [PlacedStack(cell.stack, end - cell.last, end - cell.first) for cell in reversed(row)]
            for row in placed
        ]
    return PdfTable(placed)


def _header_depth(rows: list[Row]) -> int:
    return next((at for at, row in enumerate(rows[: 2 * _DEEPEST_HEADER]) if _holds_amount(row)), 0)


def _with_header_sorted(rows: list[Row]) -> tuple[list[Row], Row]:
    """Give each level of the header one row. Also return the headings of the last that stand under others."""
    depth = _header_depth(rows)
    width = max(map(len, rows[depth:]))
    header = [level for row in rows[:depth] for level in (by_level(row) if len(row) > width else [row])]
    if not 2 <= len(header) <= _DEEPEST_HEADER + 1:
        return rows, []
    header, under_spans = with_tall_headings_lowered(header)
    return [*header, *rows[depth:]], under_spans


def _columns(rows: list[Row]) -> tuple[list[_Column], set[int]]:
    """Return the columns, and the numbers of the rows that have one cell in each."""
    seed = max(reversed(rows), key=len)
    columns = [_Column(stack.left, stack.right) for stack in seed]
    full = set()
    for number, row in enumerate(rows):
        if len(row) == len(seed) and all(
            row[at].left < seed[at + 1].left and seed[at].right < row[at + 1].right
            for at in range(len(seed) - 1)
        ):
            full.add(number)
            for stack, column in zip(row, columns, strict=True):
                column.left, column.right = min(column.left, stack.left), max(column.right, stack.right)
    for number, row in enumerate(rows):
        if number not in full and len(columns) < _MOST_COLUMNS and _holds_amount(row):
            # Where every row has an empty cell, no one row shows all the columns.
            places = [_nearest(stack, columns) for stack in row]
            for stack, place in zip(row, places, strict=True):
                if places.count(place) > 1 and not any(_shared(stack, each) > 0 for each in columns):
                    columns = sorted([*columns, _Column(stack.left, stack.right)], key=lambda c: c.left)
    return columns, full if len(columns) == len(seed) else set()


def _shared(stack: Stack, column: _Column) -> float:
    """Return the width that they share, which is less than nothing if they stand apart."""
    return min(stack.right, column.right) - max(stack.left, column.left)


def _nearest(stack: Stack, columns: list[_Column]) -> int:
    shares = [_shared(stack, column) for column in columns]
    return shares.index(max(shares))


def _place(row: Row, columns: list[_Column]) -> list[PlacedStack]:
    placed: list[PlacedStack] = []
    for number, stack in enumerate(row):
        earliest = placed[-1].last + 1 if placed else 0
        latest = len(columns) - (len(row) - number)
        column = max(min(_nearest(stack, columns), latest), earliest)
        placed.append(PlacedStack(stack, column, column))
    return placed


def _spread_headings(row: list[PlacedStack], below: list[PlacedStack]) -> None:
    """Give each heading all the columns that it stands over. The corner has none."""
    below = [cell for cell in below if cell.first]
    corner = [cell for cell in row[:1] if not cell.first]
    headings = row[len(corner) :]
    if 0 < len(headings) <= len(below):
        spans = spans_over([cell.stack for cell in headings], [cell.stack for cell in below])
        for cell, (first, last) in zip(headings, spans, strict=True):
            cell.first, cell.last = below[first].first, below[last].last
