"""A table's cells as a spreadsheet: typed values on one sheet, and their quotes and sources on another."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from desktop_app.formats.report import build_section
from desktop_app.formats.tables.sheet import CellMark, Sheet, TypedText
from desktop_app.formats.tables.writing import write_table, write_workbook
from desktop_app.model.batch.batch import Row, Terms
from desktop_app.model.batch.cells import Cell
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.standing import Standing
from desktop_app.model.table.columns import Column, ColumnType
from desktop_app.office.rows import column_key

_ABOUT_A_ROW = ("To look at", "Status", "Cost (USD)", "Conversation")
_SOURCE_COLUMNS = ("Row", "Subject", "Column", "Value", "Unit", "Quote", "Source", "Address", "Check")
_WITHHELD = "The reason is left out, since it comes from an attached file."
_SIGNS = {"EUR": "€", "GBP": "£", "$": "$", "USD": "US$", "INR": "₹", "¥": "¥"}
_FIRST_EXCEL_DAY = "1900-03"
_MOST_DECIMALS = 10


def write_cells(suffix: str, terms: Terms, rows: Sequence[Row], sources: Sequence[tuple[str, ...]]) -> bytes:
    """Write a workbook, or CSV, which has one sheet and so gives each row's sources in a column."""
    names = [*terms.columns]
    for name in (*(column.heading for column in terms.asked), *_ABOUT_A_ROW):
        names.append(f"{name} (Quotetrail)" if column_key(name) in map(column_key, names) else name)
    lines = [_line(terms, row) for row in rows]
    if suffix.lower() == ".xlsx":
        table = Sheet(tuple(names), tuple(lines))
        return write_workbook({"Results": table, "Sources": Sheet(_SOURCE_COLUMNS, tuple(sources))})
    cited: dict[str, list[str]] = {}
    for number, _, column, _, _, _, title, address, _ in sources:
        if title or address:
            cited.setdefault(number, []).append(f"{column}: {address or title}")
    listed = ("\n".join(dict.fromkeys(cited.get(str(row.position + 1), ()))) for row in rows)
    whole = tuple((*line, each) for line, each in zip(lines, listed, strict=True))
    return write_table(suffix, Sheet((*names, "Sources"), whole))


def source_lines(terms: Terms, row: Row, conversation: Conversation) -> Iterator[tuple[str, ...]]:
    """Yield a line for each citation of the row's cells, and one for each cell that has none."""
    turns = {cell.turn_id for cell in row.values.values()} & conversation.turns.keys()
    sections = {each: build_section(CitedAnswer(conversation, conversation.turns[each])) for each in turns}
    number = TypedText(str(row.position + 1), row.position + 1)
    for column in terms.asked:
        cell = row.values.get(column.name)
        if cell is None or cell.turn_id not in sections:
            continue
        start = (number, terms.subject(row.cells), column.heading, cell.text, cell.unit)
        cited = sections[cell.turn_id].by_claim.get(cell.claim_id, ())
        for each in cited:
            remarks = " ".join(remark.text for remark in each.remarks)
            yield (*start, each.quotation, each.title, each.address, remarks)
        if not cited:
            yield (*start, "", "", "", cell.remark)


def status_cell(row: Row) -> str:
    return f"{row.state.label}: {row.remark}" if row.remark else row.state.label


def cost_cell(row: Row) -> str:
    """Write what a row cost: a number if all of it is known, and nothing if it has not been asked."""
    if row.outcome is None:
        return ""
    usd = row.cost.known_usd
    return str(row.cost) if usd is None else TypedText(f"{usd:.4f}", usd, "0.0000")


def _line(terms: Terms, row: Row) -> tuple[str, ...]:
    cells = {column: row.values.get(column.name) for column in terms.asked}
    notes = (f"{column.heading}: {note}" for column, cell in cells.items() if cell and (note := _note(cell)))
    return (
        *row.cells,
        *(_typed(cell, column) if cell else "" for column, cell in cells.items()),
        "\n".join(notes),
        status_cell(row),
        cost_cell(row),
        row.conversation_id if row.outcome else "",
    )


def _note(cell: Cell) -> str:
    """Say in words what the cell's colour says, and what else a reader must know of it."""
    notes = []
    may_name_figures = cell.standing in (Standing.DOUBTED, Standing.PLAIN)
    remark = _WITHHELD if cell.cites_file and may_name_figures else cell.remark
    if cell.is_doubted:
        notes.append(f"Doubted. {remark}")
    elif not cell.fits:
        notes.append(remark)
    if cell.standing is Standing.REJECTED:
        notes.append("Rejected by the analyst.")
    if cell.replaced is not None:
        notes.append(f"Corrected by the analyst. Claude said {cell.replaced}.")
    if cell.before is not None:
        notes.append(f"Changed: the run before said {cell.before}.")
    return " ".join(notes)


def _typed(cell: Cell, column: Column) -> TypedText:
    value, note = cell.value, _note(cell)
    if cell.standing is Standing.REJECTED:  # As text, so that no sum takes it in.
        return TypedText(f"{cell.text} [rejected]", mark=CellMark.REJECTED, note=note)
    number: float | date | None = None
    number_format = "General"
    if isinstance(value, int | float) and not isinstance(value, bool):
        number, number_format = _number(value, cell.unit, is_money=column.type is ColumnType.MONEY)
    elif isinstance(value, str) and cell.fits and column.type is ColumnType.DATE:
        number, number_format = _day(value)
    return TypedText(cell.text, number, number_format, _mark(cell), note)


def _mark(cell: Cell) -> CellMark | None:
    if cell.is_doubted or not cell.fits:
        return CellMark.DOUBTED
    return None if cell.is_found else CellMark.EMPTY


def _number(value: float, unit: str, *, is_money: bool) -> tuple[float, str]:
    decimals = min(max(0, -int(Decimal(str(value)).as_tuple().exponent)), _MOST_DECIMALS)
    currency, _, rest = unit.partition(" ")
    if is_money and decimals == 1:
        decimals = 2
    digits = "#,##0" + ("." + "0" * decimals if decimals else "")
    if currency == "%":
        return float(Decimal(str(value)) / 100), f"{digits}%{_literal(' ' + rest) if rest else ''}"
    if currency in _SIGNS:
        return value, f"{_literal(_SIGNS[currency])}{digits}{_literal(' ' + rest) if rest else ''}"
    return value, digits + (_literal(f" {unit}") if unit else "")


def _literal(words: str) -> str:
    return '"' + "".join(each for each in words[:60] if each.isprintable() and each not in '"\\') + '"'


def _day(iso: str) -> tuple[float | date | None, str]:
    """Return a date's value and number format.

    A year alone is a number, since 1 January would say more than the source does.
    """
    if len(iso) == len("2019"):
        return int(iso), "0"
    if iso < _FIRST_EXCEL_DAY:
        return None, "General"
    if len(iso) == len("2019-03"):
        return date.fromisoformat(f"{iso}-01"), "mmm yyyy"
    return date.fromisoformat(iso), "d mmm yyyy"
