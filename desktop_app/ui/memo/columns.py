"""Where the columns of a memo's table lie."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from desktop_app.text.markdown.runs import words_of
from desktop_app.text.markdown.tree import Inlines, Marker, Table, Text
from desktop_app.ui.memo.lines import Line, Lines, row_around
from desktop_app.ui.theme import READING, px
from desktop_app.ui.typesetting import columns

Edges = tuple[int, ...]
"""The left edge of each column, and then the right edge of the last."""

CELL_PADDING = 7
_SAMPLE_ROWS = 12
_STEP = 16
"""Widths go in steps, so that most keys move no column."""
_NO_SOURCE_LETTERS = "x" * 11
"""About as wide as that pill."""


def first_cell(lines: Lines, at: int) -> int:
    """Return the index at which the table that has a cell at `at` begins."""
    row = row_around(lines, at)
    return max(row.start - lines[at].style.row * len(row), 0)


def cells_around(lines: Lines, at: int) -> range:
    """Return what `table_around` does, by a step for each row and not for each cell."""
    row = row_around(lines, at)
    ends = (each for each in range(row.stop, len(lines), len(row)) if not lines[each].style.row)
    return range(first_cell(lines, at), next(ends, len(lines)))


def edges_of(cells: Lines, unsourced: Sequence[object], width: int) -> Edges:
    """Share the width by what the first rows hold, but exceed it sooner than break a word in any row.

    `unsourced` says for each cell whether it needs room for a `no source` pill.
    """
    count, has_pill = len(row_around(cells, 0)), tuple(map(bool, unsourced))
    sample = tuple(map(_with_pill, (cell.parts for cell in cells[: _SAMPLE_ROWS * count]), has_pill))
    rows = [sample[at : at + count] for at in range(0, len(sample), count)]
    rows.append(tuple(_neediest(cells[at::count], has_pill[at::count]) for at in range(count)))
    table = Table(tuple(cell.style.alignment for cell in cells[:count]), tuple(rows))
    widths = columns.column_widths(table, READING - 1, width, len(rows) - 1, _stepped)
    *edges, end = accumulate(widths, initial=0)
    return *edges, max(end, width)


def _stepped(width: int) -> int:
    """Turn the width of a column in an answer, whose cells have more padding, into one for a memo."""
    width -= 2 * (px(columns.CELL_PADDING) - px(CELL_PADDING))
    return width + -width % px(_STEP)


def _with_pill(parts: Inlines, has_pill: bool) -> Inlines:
    return (*parts, Marker(0, unsourced=True)) if has_pill else parts


@lru_cache(maxsize=256)
def _neediest(column: Lines, has_pill: tuple[bool, ...]) -> Inlines:
    """Return the cell with the longest word, less its markers, which can go on a line of their own.

    Counting letters is much quicker than measuring every cell.
    """
    lengths = list(map(_longest_word, column, has_pill))
    at = lengths.index(max(lengths))
    return _with_pill((Text(words_of(column[at].parts)),), has_pill[at])


@lru_cache(maxsize=8192)
def _longest_word(cell: Line, has_pill: bool) -> int:
    text = words_of(cell.parts) + _NO_SOURCE_LETTERS * has_pill
    return max(map(len, text.split()), default=0)
