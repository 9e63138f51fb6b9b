"""A table of text with named columns."""

from collections.abc import Sequence
from datetime import date
from enum import Enum, auto

from msgspec import Struct

from desktop_app.office.rows import FileRow, check_size, column_key


class CellMark(Enum):
    """How a workbook sets a cell apart."""

    DOUBTED = auto()
    REJECTED = auto()
    EMPTY = auto()


class TypedText(str):
    """A cell that is this text in CSV, and in a workbook a number or date, perhaps marked and with a note."""

    value: float | date | None
    number_format: str
    mark: CellMark | None
    note: str

    def __new__(
        cls,
        text: str,
        value: float | date | None = None,
        number_format: str = "General",
        mark: CellMark | None = None,
        note: str = "",
    ) -> "TypedText":
        made = super().__new__(cls, text)
        made.value, made.number_format, made.mark, made.note = value, number_format, mark, note
        return made


class Sheet(Struct, frozen=True):
    """A table of text with named columns, as it is read from a file or written to one."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    """Each has one cell for each column."""
    notes: tuple[str, ...] = ()
    """What the user should know about how it was read."""

    def find(self, name: str) -> int | None:
        """Return the position of a column, whatever its case and spacing."""
        keys = [column_key(column) for column in self.columns]
        return keys.index(column_key(name)) if column_key(name) in keys else None


def sheet_from(rows: Sequence[FileRow], notes: Sequence[str] = ()) -> Sheet:
    """Make a table whose header is the first row. Columns with no name and no value are dropped."""
    used = sorted({at for row in rows for at, cell in enumerate(row.cells) if cell})
    check_size(len(rows) - 1, len(rows) * len(used))
    header, *body = (tuple(row.cells[at] if at < len(row.cells) else "" for at in used) for row in rows)
    columns = (" ".join(name.split()) or f"Column {at + 1}" for at, name in zip(used, header, strict=True))
    return Sheet(tuple(columns), tuple(body), tuple(notes))
