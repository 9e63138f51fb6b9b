"""A table of text, and how its header is found among the rows of a file."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from statistics import median_low

from msgspec import Struct

from desktop_app.formats.tables import MOST_CELLS, MOST_ROWS
from desktop_app.model.errors import QuotetrailError
from desktop_app.text.plain import printable

HEADER_WITHIN = 50
"""How many rows, blank ones aside, are searched for the header."""


class BadTable(QuotetrailError):
    """Its message goes on from the file's name: `is empty.`"""


class Sheet(Struct, frozen=True):
    """A table of text with named columns, as it is read from a file or written to one."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    """Each has one cell for each column."""

    def find(self, name: str) -> int | None:
        """Return the position of a column, whatever its case and spacing."""
        keys = [column_key(column) for column in self.columns]
        return keys.index(column_key(name)) if column_key(name) in keys else None


class FileRow(Struct, frozen=True):
    """The cells of one row of a file, before the header is known."""

    number: int
    """The line or row as an editor counts it, for messages."""
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


def column_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def tidy_rows(numbered: Iterable[tuple[int, Iterable[str]]]) -> list[FileRow]:
    """Return the rows that hold anything, with their cells trimmed."""
    rows: list[FileRow] = []
    cell_count = 0
    for number, cells in numbered:
        row = FileRow(number, [_tidy(cell) if cell else "" for cell in cells])
        cell_count += len(row.cells)
        if row.filled:
            rows.append(row)
        check_size(len(rows) - 1, cell_count)
    return rows


def check_size(rows: int, cells: int) -> None:
    if rows > MOST_ROWS or cells > MOST_CELLS:
        raise BadTable(f"is too large: the limit is {MOST_ROWS:,} rows and {MOST_CELLS:,} cells.")


def _tidy(cell: str) -> str:
    lines = printable("\n".join(cell.splitlines()))  # Word and PowerPoint break lines with a vertical tab.
    return unicodedata.normalize("NFC", lines).replace("\xa0", " ").strip().strip("\ufeff\u200b")


def named_header(rows: Sequence[FileRow], wanted: Sequence[str]) -> int | None:
    """Return the position of the first row that holds every wanted name."""
    keys = {column_key(name) for name in wanted}
    found = [at for at, row in enumerate(rows[:HEADER_WITHIN]) if keys <= set(map(column_key, row.cells))]
    if not keys or not found or (len(keys) == 1 and _is_inside_table(rows, found)):
        return None
    # A title can be the same word as a column.
    likely = likely_header(rows)
    return likely if likely in found and rows[found[0]].filled == 1 else found[0]


def _is_inside_table(rows: Sequence[FileRow], found: Sequence[int]) -> bool:
    """Tell whether a supposed header is a row of data.

    A single name can also be a value, as `Company` is in a column of legal forms.
    """
    row, above = rows[found[0]], rows[max(found[0] - 2, 0) : found[0]]
    if not above or above[-1].number + 1 < row.number:
        return False
    full_rows_above = sum(each.filled >= row.filled > 1 for each in above)
    return full_rows_above == 2 or (full_rows_above == 1 and len(found) > 1)


def likely_header(rows: Sequence[FileRow]) -> int:
    """Return the position of the first row that is no title, comment or line of group names."""
    top = rows[:HEADER_WITHIN]
    usual = median_low(row.filled for row in top[len(top) // 2 :]) if top else 0
    for at, row in enumerate(top[:-1]):
        below = top[at + 1]
        is_comment = row.filled == 1 and row.cells[0].startswith("# ")
        stands_apart = below.number > row.number + 1 and below.filled > row.filled
        if row.filled * 2 > usual and not is_comment and not stands_apart:
            return at
    return 0


def sheet_from(rows: Sequence[FileRow]) -> Sheet:
    """Make a table whose header is the first row. Columns with no name and no value are dropped."""
    used = sorted({at for row in rows for at, cell in enumerate(row.cells) if cell})
    check_size(len(rows) - 1, len(rows) * len(used))
    header, *body = (tuple(row.cells[at] if at < len(row.cells) else "" for at in used) for row in rows)
    columns = (" ".join(name.split()) or f"Column {at + 1}" for at, name in zip(used, header, strict=True))
    return Sheet(tuple(columns), tuple(body))
