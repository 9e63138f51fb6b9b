"""The one way in for a user's table."""

import io
import re
from collections.abc import Sequence

from desktop_app.formats.tables import MOST_BYTES
from desktop_app.formats.tables.delimited import read_delimited
from desktop_app.formats.tables.json_lines import read_json_rows
from desktop_app.formats.tables.sheet import BadTable, FileRow, Sheet, column_key, sheet_from
from desktop_app.model.errors import QuotetrailError
from desktop_app.text.plain import one_line, shorten

__all__ = ["Sheet", "read_table"]

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
# Given more to choose from, detection misreads short tables: "Müller" comes out in Cyrillic or Urdu.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Five letters or signs in a row from the top half of Windows-1252 are another code page's word.
_OTHER_SCRIPT = re.compile(r"(?:([^\x00-\x7f\xa0])(?!\1)){5}")
_CODE_FENCE = re.compile(r"\A```\w*(\n.*\n)```\s*\Z", re.DOTALL)  # Around a table copied from a chat.
_MOST_NAMES_SHOWN = 20


def read_table(name: str, body: bytes, *, wanted: Sequence[str] = ()) -> Sheet:
    """Read CSV, TSV, a plain list, XLSX or JSON Lines.

    `wanted` names columns that must be there. They also find the header under a title, and the worksheet.
    """
    try:
        rows = _read_rows(name, body, wanted)
        if not rows:
            raise BadTable("is empty.")
        sheet = sheet_from(rows)
        _check_columns(sheet, wanted)
        if not sheet.rows:
            raise BadTable("has a header but no rows.")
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
    text = _CODE_FENCE.sub(r"\1", _decode(body))
    if name.lower().endswith(_JSON_SUFFIXES) or text.lstrip().startswith('{"'):
        return read_json_rows(text)
    return read_delimited(text, wanted)


def _decode(body: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(body, cp_isolation=_ENCODINGS, threshold=0.5, preemptive_behaviour=False)
    match = min(matches, key=lambda each: each.encoding == "cp1252", default=None)  # Unicode if it fits.
    is_misread = match is not None and match.encoding == "cp1252" and _OTHER_SCRIPT.search(str(match))
    if match is None or is_misread or body.startswith(b"%PDF"):
        raise BadTable("is not text that we can read. Save it as .xlsx, or as CSV in UTF-8.")
    return io.StringIO(str(match), newline=None).read()


def _check_columns(sheet: Sheet, wanted: Sequence[str]) -> None:
    keys = [column_key(column) for column in sheet.columns]
    if missing := [f"“{name}”" for name in wanted if column_key(name) not in keys]:
        there = ", ".join(f"“{shorten(column, 40)}”" for column in sheet.columns[:_MOST_NAMES_SHOWN])
        more = " and more" if len(keys) > _MOST_NAMES_SHOWN else ""
        raise BadTable(f"has no column {' or '.join(missing)}. Its header names {there}{more}.")
    for name in wanted:
        if keys.count(column_key(name)) > 1:
            raise BadTable(f"has more than one column “{name}”. Rename those that are not meant.")
