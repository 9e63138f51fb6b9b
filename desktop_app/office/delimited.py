"""CSV, TSV and plain lists. The separator is whichever one makes a table of the first lines."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from desktop_app.office.headers import HEADER_WITHIN, from_header, holds_names, likely_header
from desktop_app.office.rows import BadTable, FileRow, check_size, tidy_rows

_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t ]*(?=\n)', re.IGNORECASE)


def read_delimited(text: str, wanted: Sequence[str]) -> list[FileRow]:
    """Return the header and the rows below it."""
    separator, rows = split_delimited(text, wanted)
    rows = from_header(rows, wanted)
    for row in rows:
        if any(row.cells[len(rows[0].cells) :]):
            raise BadTable(
                f"has more cells on line {row.number} than its header has names. "
                f"Put quotation marks around any cell that holds {separator!r}."
            )
    return rows


def split_delimited(text: str, wanted: Sequence[str] = ()) -> tuple[str, list[FileRow]]:
    """Return the separator and every row, titles included."""
    check_size(0, text.count("\n"))  # Every line is at least a cell.
    text = "\n".join(line.rstrip(" ") for line in text.split("\n"))
    if (hint := _EXCEL_HINT.match(text)) and hint[1] in _SEPARATORS:
        text, separator = text[hint.end() :], hint[1]
    else:
        separator = _find_separator(text, wanted)
    return separator, _rows(text, separator)


def _find_separator(text: str, wanted: Sequence[str]) -> str:
    tops = {
        separator: tidy_rows(islice(_records(text, separator, strict=False), 4 * HEADER_WITHIN))
        for separator in _SEPARATORS
    }
    widths = {
        separator: len(from_header(rows, wanted)[0].cells)
        for separator, rows in tops.items()
        if holds_names(rows, wanted)
    }
    if widths:
        best = max(widths, key=widths.__getitem__)
        return best if widths[best] > 1 else _NO_SEPARATOR
    fits = {separator: _fit(rows, separator, text) for separator, rows in tops.items() if rows}
    return max((each for each in fits if fits[each][0]), key=fits.__getitem__, default=_NO_SEPARATOR)


def _fit(rows: list[FileRow], separator: str, text: str) -> tuple[float, int]:
    """Return the share of rows that are as wide as the header, and that width. Zero if this is no table."""
    at = likely_header(rows)
    header = rows[at]
    if len(header.cells) < 2:
        return 0, 0
    if at and len(rows[at - 1].cells) == 1 and rows[at - 1].number + 1 == header.number:
        # Under "Company", the line "Acme, Inc." is an entry of a list and not a header below a title.
        line = text.split("\n", header.number)[header.number - 1]
        if f"{separator} " in line:
            return 0, 0
    return sum(len(row.cells) == len(header.cells) for row in rows[at:]) / len(rows[at:]), len(header.cells)


def _rows(text: str, separator: str) -> list[FileRow]:
    try:
        return tidy_rows(_records(text, separator, strict=True))
    except _BadQuoting:
        if separator not in ("\t", _NO_SEPARATOR):
            raise
        # In lists and tab-separated text, a quotation mark is often just part of the cell.
        return tidy_rows((number, line.split(separator)) for number, line in enumerate(text.split("\n"), 1))


class _BadQuoting(BadTable):
    pass


def _records(text: str, separator: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            if cells:
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise _BadQuoting(
                f"has a cell on line {number} that is too long, or whose quotation marks do not pair up. "
                'Put the whole cell in quotation marks and write those inside it twice ("").'
            ) from error
