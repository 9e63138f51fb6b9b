"""Tables out, as CSV or a workbook. Text stays text, and only a `TypedText` becomes a number or date."""

import csv
import io
from collections.abc import Callable, Mapping
from datetime import date
from functools import cache
from typing import Any

from desktop_app.formats.tables.formula_guard import guard, guard_commas
from desktop_app.formats.tables.sheet import CellMark, Sheet, TypedText
from desktop_app.model.errors import InvalidInput
from desktop_app.text.plain import printable, web_link

TABLE_SUFFIXES = (".xlsx", ".csv")

_NARROWEST, _WIDEST = 9, 48
_LINE_POINTS, _MOST_LINES = 15, 8
# Excel's own limits.
_LONGEST_CELL, _LONGEST_LINK, _MOST_LINKS = 32_767, 2_000, 65_000
_MARKS: dict[CellMark | None, dict[str, object]] = {
    None: {},
    CellMark.DOUBTED: {"bg_color": "#FCE9C7", "font_color": "#8A4B00"},
    CellMark.REJECTED: {"bg_color": "#FBE3E3", "font_color": "#A82424", "font_strikeout": True},
    CellMark.EMPTY: {"font_color": "#596070", "italic": True},
}
_TypedStyle = Callable[[str, CellMark | None], Any]


def write_table(suffix: str, sheet: Sheet) -> bytes:
    match suffix.lower():
        case ".csv":
            # Without the byte-order mark, Excel does not read UTF-8.
            return delimited_text(sheet, ",").encode("utf-8-sig")
        case ".xlsx":
            return write_workbook({"Results": sheet})
        case _:
            raise InvalidInput(f"A table is saved as {' or '.join(TABLE_SUFFIXES)}.")


def delimited_text(sheet: Sheet, separator: str) -> str:
    text = io.StringIO()
    guarded = guard if separator == "," else guard_commas
    plain = csv.writer(text, delimiter=separator)
    quoting = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL)
    for row in (sheet.columns, *sheet.rows):
        cells = [guarded(printable(cell)) for cell in row]
        # Read with another separator, a line such as `-1,5+A1` would be one formula.
        joins_up = separator == "," and len(cells) > 1 and cells[0].startswith(("+", "-"))
        (quoting if joins_up else plain).writerow(cells)
    return text.getvalue()


def write_workbook(sheets: Mapping[str, Sheet]) -> bytes:
    import xlsxwriter  # type: ignore[import-untyped]

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        cell = {"valign": "top", "text_wrap": True}
        styles = {
            "header": book.add_format({**cell, "bold": True, "bg_color": "#E2EAFB", "bottom": 1}),
            "text": book.add_format(cell),
            "link": book.add_format({**cell, "font_color": "#2153B3", "underline": 1}),
        }

        @cache
        def typed_style(number_format: str, mark: CellMark | None) -> Any:
            return book.add_format({**cell, "num_format": number_format, **_MARKS[mark]})

        for name, sheet in sheets.items():
            _fill(book.add_worksheet(name), sheet, styles, typed_style)
    return buffer.getvalue()


def _fill(worksheet: Any, sheet: Sheet, styles: dict[str, Any], typed_style: _TypedStyle) -> None:
    rows = (sheet.columns, *sheet.rows)
    # The header needs room for its filter button.
    widths = [
        min(_WIDEST, max(_NARROWEST, len(name) + 4, *(_width(cell) + 2 for cell in cells)))
        for name, *cells in zip(*rows, strict=True)
    ]
    for column, width in enumerate(widths):
        worksheet.set_column(column, column, width)
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            if isinstance(cell, TypedText):
                style = typed_style(cell.number_format, cell.mark)
                _write_typed(worksheet, (number, column), cell, {**styles, "text": style})
            else:
                _write_cell(worksheet, (number, column), printable(cell), styles)
        # Not every spreadsheet program fits a row to its wrapped text, and none stops at a readable height.
        lines = max(len(cell) // (_WIDEST - 4) + cell.count("\n") + 1 for cell in row)
        if lines > 1:
            worksheet.set_row(number, min(lines, _MOST_LINES) * _LINE_POINTS)
    worksheet.freeze_panes(1, 0)
    worksheet.autofilter(0, 0, len(sheet.rows), len(widths) - 1)
    worksheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    worksheet.set_landscape()
    worksheet.repeat_rows(0)


def _width(cell: str) -> int:
    """Measure a cell for its column. A number that is wider than its column shows as `####`."""
    if isinstance(cell, TypedText) and isinstance(cell.value, int | float):
        return len(f"{cell.value:,}") + len(cell.number_format.strip("#,0."))
    return len(cell)


def _write_typed(worksheet: Any, place: tuple[int, int], cell: TypedText, styles: dict[str, Any]) -> None:
    if isinstance(cell.value, date):
        worksheet.write_datetime(*place, cell.value, styles["text"])
    elif cell.value is None:
        _write_cell(worksheet, place, printable(cell), styles)
    else:
        worksheet.write_number(*place, cell.value, styles["text"])
    if cell.note:
        worksheet.write_comment(*place, printable(cell.note)[:_LONGEST_CELL], {"author": "Quotetrail"})


def _write_cell(worksheet: Any, place: tuple[int, int], text: str, styles: dict[str, Any]) -> None:
    if len(text) > _LONGEST_CELL:
        text = text[: _LONGEST_CELL - 1] + "…"
    style = styles["text" if place[0] else "header"]
    if _is_link(text) and worksheet.hlink_count < _MOST_LINKS:
        worksheet.write_url(*place, text, styles["link"], text)
    elif text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own rich text and writes it unescaped.
        worksheet.write_rich_string(*place, text[0], text[1], text[2:], style)
    elif text:
        worksheet.write_string(*place, text, style)


def _is_link(text: str) -> bool:
    # XlsxWriter escapes some characters, each into three, before it applies Excel's limit.
    escaped_length = len(text) + 2 * sum(map(text.count, "%[]^`{}"))
    return (
        text.startswith(("http://", "https://"))
        and escaped_length <= _LONGEST_LINK
        and web_link(text) == text
    )
