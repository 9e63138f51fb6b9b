"""The rows of a stretch of a page, and the columns of its tables."""

from collections.abc import Sequence
from itertools import accumulate, zip_longest

from msgspec import Struct

from desktop_app.ui.theme import NORMAL, px
from desktop_app.ui.typesetting.measuring import measurer
from desktop_app.ui.typesetting.table_bars import PlacedTable

CELL_PADDING = 4
SHORT_CELL = 16
"""A column with no cell of more characters holds figures, which must not be broken across lines."""
_NARROWEST_WORDS = 130


class PageRow(Struct, frozen=True):
    """A paragraph, or a row of a table with a block for each of its cells."""

    blocks: range
    table: PlacedTable | None = None
    wrapping: tuple[int, ...] = ()
    """The columns whose words do not fit on one line."""


def fit_columns(
    rows: Sequence[list[str]], are_bold: Sequence[bool], width: int
) -> tuple[list[int], list[tuple[int, ...]]]:
    """Return the edges of a table's columns, and for each row the columns that wrap.

    Columns of words share what the figures leave, but stay readable: a wide table scrolls sideways.
    """
    padding = 2 * px(CELL_PADDING) + 3
    measure = {bold: measurer(NORMAL, bold=bold) for bold in (False, True)}
    measured = [list(map(measure[is_bold], cells)) for cells, is_bold in zip(rows, are_bold, strict=True)]
    widths = [round(max(column)) + padding for column in zip_longest(*measured, fillvalue=0.0)]
    columns = enumerate(zip_longest(*rows, fillvalue=""))
    wordy = [at for at, cells in columns if max(map(len, cells)) > SHORT_CELL]
    spare = width - sum(widths) + sum(widths[at] for at in wordy)
    share = max(spare // max(len(wordy), 1) - 2, px(_NARROWEST_WORDS))
    narrowed = [at for at in wordy if widths[at] > share]
    for at in narrowed:
        widths[at] = share
    wrapping = [
        tuple(at for at in narrowed if at < len(row) and row[at] + padding > share) for row in measured
    ]
    return list(accumulate(widths, initial=0)), wrapping
