"""A table of quotes to check: anyone's, or an evidence table of our own."""

from msgspec import Struct

from desktop_app.formats.tables.formula_guard import unguard
from desktop_app.formats.tables.reading import read_table


class QuoteRow(Struct, frozen=True):
    source: str
    """An address, or a path from the table's folder."""
    quote: str
    claim: str = ""
    question: str = ""


def read_quote_rows(name: str, body: bytes) -> list[QuoteRow]:
    sheet = read_table(name, body, wanted=("source", "quote"))
    positions = [sheet.find(field) for field in QuoteRow.__struct_fields__]
    return [QuoteRow(*("" if at is None else unguard(row[at]) for at in positions)) for row in sheet.rows]
