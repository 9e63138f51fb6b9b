"""A table of quotes to check: anyone's, or an evidence table of our own."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from desktop_app.formats.tables.formula_guard import unguard
from desktop_app.formats.tables.reading import read_table
from desktop_app.formats.tables.sheet import Sheet
from desktop_app.office.rows import column_key

NO_SOURCE = "no source"
"""The verdict, in our evidence table, of a statement that cites nothing. It has no quote to check."""


class QuoteRow(Struct, frozen=True):
    source: str
    """An address, or a path from the table's folder."""
    quote: str
    claim: str = ""
    question: str = ""


class QuoteTable(Struct, frozen=True):
    """The quotes of a table, with the table itself, whose other columns come back with the results."""

    sheet: Sheet
    rows: list[QuoteRow]

    def other_cells(self) -> list[dict[str, str]]:
        """Return, for each row, the cells of the columns that the check does not read."""
        read = {self.sheet.find(field) for field in QuoteRow.__struct_fields__}
        others = [at for at in range(len(self.sheet.columns)) if at not in read]
        names = _distinct([self.sheet.columns[at] for at in others], taken=())
        return [dict(zip(names, (row[at] for at in others), strict=True)) for row in self.sheet.rows]

    def beside(self, results: Sheet) -> Sheet:
        """Return the user's columns in their order, any of ours that they left out, and then the results."""
        absent = [field for field in QuoteRow.__struct_fields__ if self.sheet.find(field) is None]
        columns = (*_distinct(self.sheet.columns, taken=results.columns), *absent, *results.columns)
        blanks = ("",) * len(absent)
        rows = zip(self.sheet.rows, results.rows, strict=True)
        return Sheet(columns, tuple((*own, *blanks, *found) for own, found in rows))


def read_quote_table(name: str, body: bytes) -> QuoteTable:
    sheet = read_table(name, body, wanted=("source", "quote"), optional=("claim", "question"))
    sheet = replace(sheet, rows=tuple(tuple(map(unguard, row)) for row in sheet.rows))
    verdict, source = sheet.find("verdict"), sheet.find("source")
    if verdict is not None and source is not None:
        sheet = replace(
            sheet, rows=tuple(row for row in sheet.rows if row[source] or row[verdict] != NO_SOURCE)
        )
    positions = [sheet.find(field) for field in QuoteRow.__struct_fields__]
    rows = [QuoteRow(*("" if at is None else row[at] for at in positions)) for row in sheet.rows]
    return QuoteTable(sheet, rows)


def _distinct(names: Sequence[str], taken: Sequence[str]) -> list[str]:
    """Number each name that is in use already, as in `verdict (2)`."""
    counts = dict.fromkeys(map(column_key, taken), 1)
    distinct = []
    for name in names:
        key, numbered = column_key(name), name
        while column_key(numbered) in counts:
            counts[key] += 1
            numbered = f"{name} ({counts[key]})"
        counts[column_key(numbered)] = 1
        distinct.append(numbered)
    return distinct
