"""A table of text with named columns."""

from collections.abc import Sequence

from msgspec import Struct

from desktop_app.office.rows import FileRow, check_size, column_key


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
