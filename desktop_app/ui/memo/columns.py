"""Where the columns of a memo's table lie."""

from functools import lru_cache
from itertools import accumulate

from desktop_app.ui.memo.lines import Lines, row_around, table_of
from desktop_app.ui.theme import READING, px
from desktop_app.ui.typesetting.columns import column_widths

Edges = tuple[float, ...]
"""The left edge of each column, and then the right edge of the last."""

SAMPLE_ROWS = 12
_STEP = 16
"""Widths go in steps, so that most keys move no column."""


def table_around(lines: Lines, at: int) -> range:
    """Return the indexes of all the cells of the table that has a cell at `at`."""
    row = row_around(lines, at)
    ends = (each for each in range(row.stop, len(lines), len(row)) if not lines[each].style.row)
    return range(_first_cell(lines, at), next(ends, len(lines)))


def edges_of_row(lines: Lines, row: range, width: int) -> Edges:
    """Share the width by what the first rows of the table hold. Any other line has all of it."""
    if len(row) == 1:
        return 0, width
    start = _first_cell(lines, row.start)
    sample = lines[start : start + SAMPLE_ROWS * len(row)]
    return _edges(sample, len(row), width, px(100))


def _first_cell(lines: Lines, at: int) -> int:
    row = row_around(lines, at)
    return max(row.start - lines[at].style.row * len(row), 0)


@lru_cache(maxsize=64)
def _edges(lines: Lines, columns: int, width: int, _zoom: int) -> Edges:
    """Measure the table that `lines` begin with, and fit it to the width: an editor scrolls only down."""
    places = (divmod(at, columns) for at in range(len(lines)))
    end = next(
        (at for at, place in enumerate(places) if (lines[at].style.row, lines[at].style.column) != place),
        len(lines),
    )
    whole_rows = lines[: end - end % columns]
    wanted = column_widths(table_of(whole_rows), READING - 1, width) if whole_rows else (1,) * columns
    steps = [-(-each // px(_STEP)) for each in wanted]
    return tuple(width * edge / sum(steps) for edge in accumulate(steps, initial=0))
