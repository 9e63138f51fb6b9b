"""The rows of a table as a file has them, before its header is known."""

import re
import unicodedata
from collections.abc import Iterable

from msgspec import Struct

from desktop_app.model.errors import QuotetrailError
from desktop_app.text.marks import unreadable
from desktop_app.text.plain import printable

MOST_ROWS = 100_000
MOST_CELLS = 2_000_000
NO_RESULT = unreadable("a formula with no saved result")


class BadTable(QuotetrailError):
    """Its message goes on from the file's name: `is empty.`"""


class FileRow(Struct, frozen=True):
    """The cells of one row of a file."""

    number: int
    """The line or row as an editor counts it, for messages."""
    cells: list[str]
    is_hidden: bool = False
    widths: dict[int, int] = {}
    """By position, how many columns each merged cell covers."""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


def column_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def tidy_rows(numbered: Iterable[tuple[int, Iterable[str]]]) -> list[FileRow]:
    """Return the rows that hold anything, with their cells trimmed."""
    return filled_rows(FileRow(number, tidy_row(cells)) for number, cells in numbered)


def filled_rows(read: Iterable[FileRow]) -> list[FileRow]:
    """Leave out the empty rows, and refuse a table as soon as it is too large."""
    rows: list[FileRow] = []
    cell_count = 0
    for row in read:
        cell_count += len(row.cells)
        if row.filled:
            rows.append(row)
        check_size(len(rows) - 1, cell_count)
    return rows


def tidy_row(cells: Iterable[str]) -> list[str]:
    return [_tidy(cell) if cell else "" for cell in cells]


def check_size(rows: int, cells: int) -> None:
    if rows > MOST_ROWS or cells > MOST_CELLS:
        raise BadTable(f"is too large: the limit is {MOST_ROWS:,} rows and {MOST_CELLS:,} cells.")


def _tidy(cell: str) -> str:
    lines = printable("\n".join(cell.splitlines()))  # Word and PowerPoint break lines with a vertical tab.
    return unicodedata.normalize("NFC", lines).replace("\xa0", " ").strip().strip("\ufeff\u200b")
