"""The table in an Excel workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import Any

import openpyxl

from desktop_app.formats.archives import inflated_size, is_plainly_packed
from desktop_app.formats.tables import MOST_INFLATED_BYTES
from desktop_app.formats.tables.cell_formats import shown
from desktop_app.formats.tables.sheet import (
    HEADER_WITHIN,
    BadTable,
    FileRow,
    likely_header,
    named_header,
    tidy_rows,
)

_LAST_ROW = 1_048_576
_UNREADABLE = "is damaged or is not an Excel workbook. Save it again as .xlsx or CSV."


def read_workbook(body: bytes, wanted: Sequence[str]) -> list[FileRow]:
    """Return the header and the rows below it."""
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            if not is_plainly_packed(archive):
                raise BadTable(_UNREADABLE)
            if inflated_size(archive) > MOST_INFLATED_BYTES:
                raise BadTable(f"is too large: the limit is {MOST_INFLATED_BYTES // 1_000_000} MB unpacked.")
        # openpyxl warns of features that it would lose in saving, and we only read.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(io.BytesIO(body), read_only=True, data_only=True)) as book,
        ):
            return _read_best_sheet(book, wanted)
    except BadTable:
        raise
    except Exception as error:  # openpyxl has no error of its own: a damaged file can raise anything.
        raise BadTable(_UNREADABLE) from error


def _read_best_sheet(book: Any, wanted: Sequence[str]) -> list[FileRow]:
    """Return the sheet with the wanted names, or else the fullest. Among equals, the one that opens first."""
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    visible.sort(key=lambda sheet: sheet is not book.active)
    tops = [(sheet, tidy_rows(islice(_records(sheet), 4 * HEADER_WITHIN))) for sheet in visible]
    for sheet, top in tops:
        if (at := named_header(top, wanted)) is not None:
            return tidy_rows(_records(sheet))[at:]
    sheet, top = max(tops, key=lambda each: sum(row.filled for row in each[1]))
    return tidy_rows(_records(sheet))[likely_header(top) :]


def _records(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # Some programs declare a wrong size, which would drop rows.
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > _LAST_ROW:
            raise BadTable(_UNREADABLE)
        if cells:
            yield number, [_text(cell) for cell in cells]


def _text(cell: Any) -> str:
    return "" if cell.value is None else shown(cell.value, cell.number_format)
