"""The one way in for a user's table."""

import re
from collections.abc import Sequence

from desktop_app.formats.tables import MOST_BYTES
from desktop_app.formats.tables.json_lines import read_json_rows
from desktop_app.formats.tables.sheet import Sheet, sheet_from
from desktop_app.model.errors import QuotetrailError
from desktop_app.office.delimited import read_delimited
from desktop_app.office.rows import NO_RESULT, BadTable, FileRow, column_key
from desktop_app.text.decoding import decode_text, is_binary
from desktop_app.text.plain import counted, one_line, shorten

__all__ = ["Sheet", "read_table"]

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_CODE_FENCE = re.compile(r"\A```\w*(\n.*\n)```\s*\Z", re.DOTALL)  # Around a table copied from a chat.
_MOST_NAMES_SHOWN = 20


def read_table(name: str, body: bytes, *, wanted: Sequence[str] = (), optional: Sequence[str] = ()) -> Sheet:
    """Read CSV, TSV, a plain list, XLSX or JSON Lines.

    `wanted` names columns that must be there. They also find the header under a title, and the worksheet.
    `optional` names those that are used if they are there.
    """
    try:
        rows = _read_rows(name, body, wanted)
        if not rows:
            raise BadTable("is empty.")
        sheet = _visible(rows)
        _check_columns(sheet, wanted)
        _check_results(sheet, [*wanted, *optional])
        if not sheet.rows:
            raise BadTable("has only hidden rows." if len(rows) > 1 else "has a header but no rows.")
    except BadTable as error:
        raise QuotetrailError(f"{one_line(name)} {error}") from error
    return sheet


def _read_rows(name: str, body: bytes, wanted: Sequence[str]) -> list[FileRow]:
    if len(body) > MOST_BYTES:
        raise BadTable(f"is too large: the limit is {MOST_BYTES // 1_000_000} MB.")
    if body.startswith(_OLD_OFFICE):
        raise BadTable("is an old Excel file or has a password. Save it as .xlsx or CSV, with no password.")
    if body.startswith(_ZIP):
        from desktop_app.formats.tables.workbook import read_workbook

        return read_workbook(body, wanted)
    text = _CODE_FENCE.sub(r"\1", decode_text(body))
    if is_binary(text) or text.startswith("%PDF"):
        raise BadTable("is not text that we can read. Save it as .xlsx, or as CSV in UTF-8.")
    if name.lower().endswith(_JSON_SUFFIXES) or text.lstrip().startswith('{"'):
        return read_json_rows(text)
    return read_delimited(text, wanted)


def _visible(rows: Sequence[FileRow]) -> Sheet:
    shown = [rows[0], *(row for row in rows[1:] if not row.is_hidden)]
    if len(shown) == len(rows):
        return sheet_from(rows)
    hidden = counted(len(rows) - len(shown), "row is", "rows are")
    return sheet_from(shown, [f"{hidden} hidden or filtered out in the workbook, and will be left out."])


def _check_results(sheet: Sheet, used: Sequence[str]) -> None:
    for name in used:
        at = sheet.find(name)
        if at is not None and any(row[at] == NO_RESULT for row in sheet.rows):
            raise BadTable(
                f"has formulas with no saved results in the column “{name}”. "
                "Open it in Excel or LibreOffice and save it, so that they are worked out."
            )


def _check_columns(sheet: Sheet, wanted: Sequence[str]) -> None:
    keys = [column_key(column) for column in sheet.columns]
    if missing := [f"“{name}”" for name in wanted if column_key(name) not in keys]:
        there = ", ".join(f"“{shorten(column, 40)}”" for column in sheet.columns[:_MOST_NAMES_SHOWN])
        more = " and more" if len(keys) > _MOST_NAMES_SHOWN else ""
        raise BadTable(f"has no column {' or '.join(missing)}. Its header names {there}{more}.")
    for name in wanted:
        if keys.count(column_key(name)) > 1:
            raise BadTable(f"has more than one column “{name}”. Rename those that are not meant.")
