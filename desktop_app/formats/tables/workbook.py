"""The table in an Excel workbook."""

from collections.abc import Sequence
from itertools import islice

from desktop_app.model.checks import Reason, Unreadable
from desktop_app.office.headers import HEADER_WITHIN, from_header, holds_names
from desktop_app.office.package import MOST_INFLATED_BYTES, open_package
from desktop_app.office.rows import BadTable, FileRow, filled_rows, tidy_row
from desktop_app.office.workbook import Workbook, Worksheet

_UNREADABLE = "is damaged or is not an Excel workbook. Save it again as .xlsx or CSV."


def read_workbook(body: bytes, wanted: Sequence[str]) -> list[FileRow]:
    """Return the header and the rows below it, hidden ones included."""
    try:
        with open_package(body) as package:
            book = Workbook(package)
            return from_header(_rows(book, _best_sheet(book, wanted)), wanted)
    except Unreadable as failure:
        if failure.reason is Reason.TOO_LARGE:
            limit = MOST_INFLATED_BYTES // 1_000_000
            raise BadTable(f"is too large: the limit is {limit} MB unpacked.") from failure
        raise BadTable(_UNREADABLE) from failure


def _best_sheet(book: Workbook, wanted: Sequence[str]) -> Worksheet:
    """Return the sheet with the wanted names, or else the fullest. Among equals, the one that opens first."""
    visible = [sheet for sheet in book.sheets if not sheet.is_hidden]
    if not visible:
        raise BadTable(_UNREADABLE)
    filled = {}
    for sheet in sorted(visible, key=lambda sheet: not sheet.opens_first):
        top = _rows(book, sheet, 4 * HEADER_WITHIN)
        if holds_names(top, wanted):
            return sheet
        filled[sheet] = sum(row.filled for row in top)
    return max(filled, key=filled.__getitem__)


def _rows(book: Workbook, sheet: Worksheet, most: int | None = None) -> list[FileRow]:
    read = islice(book.rows(sheet), most)
    return filled_rows(FileRow(row.number, tidy_row(row.cells), row.is_hidden, row.widths) for row in read)
