"""The cells of an Excel workbook, as the person who opens it sees them.

The XML is read here because no library gives all of that. openpyxl refuses Strict files and odd styles.
Calamine opens those, but has no number formats or hidden rows, so that `12.5%` comes out as `0.125`.
"""

import io
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, iterparse

from msgspec import Struct

from desktop_app.office.cell_formats import BUILT_IN, shown_moment, shown_number
from desktop_app.office.package import Package, is_on, local_name, value_at
from desktop_app.office.rows import NO_RESULT
from desktop_app.text import marks

_LAST_COLUMN = 16_384
_TRUE = ("1", "true")
# Merges are listed after the rows. Finding them first lets the rows be read one at a time.
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})["']""")
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")


class Worksheet(NamedTuple):
    name: str
    part: str
    is_hidden: bool
    opens_first: bool


class WorksheetRow(Struct, gc=False):
    number: int
    cells: list[str]
    """A cell that is merged downwards stands in each of its rows."""
    is_hidden: bool
    widths: dict[int, int]
    """By position, how many columns each merged cell covers."""


class _Style(NamedTuple):
    number_format: str = "General"
    is_struck: bool = False


class _Merge(NamedTuple):
    width: int
    last_row: int
    text: str = ""


class Workbook:
    """The worksheets of a package, with the strings and styles that they share."""

    def __init__(self, package: Package) -> None:
        self._package = package
        root, relations = package.tree(package.main), package.relations(package.main)
        opening = _setting(root, "bookViews/workbookView", "activeTab") or "0"
        self.sheets = [
            Worksheet(
                sheet.get("name", ""),
                relation.target,
                is_hidden=sheet.get("state", "visible") != "visible",
                opens_first=str(position) == opening,
            )
            for position, sheet in enumerate(root.iterfind("sheets/sheet"))
            if (relation := relations.get(sheet.get("id", ""))) and relation.kind == "worksheet"
        ]
        self._counts_from_1904 = _setting(root, "workbookPr", "date1904") in _TRUE
        # Programs that cannot calculate save 0 for each result, and ask Excel to work it out.
        self._awaits_calculation = _setting(root, "calcPr", "fullCalcOnLoad") in _TRUE
        self._strings = [_rich_text(item) for item in package.companion("sharedStrings").iterfind("si")]
        self._styles = _styles(package.companion("styles"))

    def rows(self, sheet: Worksheet, *, hidden_columns: set[int] | None = None) -> Iterator[WorksheetRow]:
        """Yield the rows that hold anything. The positions of hidden columns are added to the given set."""
        xml = self._package.read(sheet.part)
        merges = _merges(xml)
        hanging: dict[int, _Merge] = {}
        number = 0
        for _, element in iterparse(io.BytesIO(xml)):
            name = local_name(element.tag)
            if name == "col" and hidden_columns is not None and element.get("hidden") in _TRUE:
                first, last = int(element.get("min", 1)), int(element.get("max", 0))
                hidden_columns.update(range(max(first - 1, 0), min(last, _LAST_COLUMN)))
            elif name == "row":
                number = int(element.get("r") or number + 1)
                texts = self._texts(element)
                is_hidden = element.get("hidden") in _TRUE
                element.clear()
                if texts:
                    widths = _merge(texts, number, merges.get(number, {}), hanging)
                    cells = [""] * (max(texts) + 1)
                    for column, text in texts.items():
                        cells[column] = text
                    yield WorksheetRow(number, cells, is_hidden, widths)

    def _texts(self, row: Element) -> dict[int, str]:
        namespace, texts, column = row.tag.removesuffix("row"), {}, -1
        for cell in row:
            place = cell.get("r")
            column = _column(place.rstrip("0123456789")) if place else column + 1
            if len(cell) and (text := self._text(cell, namespace)):
                texts[column] = text
        return texts

    def _text(self, cell: Element, namespace: str) -> str:
        kind, value = cell.get("t", "n"), cell.findtext(f"{namespace}v")
        style = self._styles.get(cell.get("s", "0")) or _Style()
        is_missing = value is None or (not value and kind != "str")
        is_placeholder = value == "0" and kind == "n" and self._awaits_calculation
        if (inline := cell.find(f"{namespace}is")) is not None:
            for element in inline.iter():
                element.tag = local_name(element.tag)
            text = _rich_text(inline)
        elif (is_missing or is_placeholder) and cell.find(f"{namespace}f") is not None:
            return NO_RESULT
        else:
            text = self._shown(kind, value, style.number_format) if value else ""
        return marks.struck(text) if style.is_struck and marks.CLOSING not in text else text

    def _shown(self, kind: str, value: str, number_format: str) -> str:
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return "TRUE" if value in _TRUE else "FALSE"
        try:
            if kind == "n":
                return shown_number(value, number_format, self._moment)
            if kind == "d":  # Strict files write dates out.
                return shown_moment(datetime.fromisoformat(value), number_format)
        except (ValueError, ArithmeticError):
            pass  # It is no number or date after all, so it stands as it is written.
        return _unescaped(value)

    def _moment(self, days: float) -> datetime:
        # Excel counts a 29 February 1900, which never was.
        start_of_1900 = "1899-12-31" if days < 60 else "1899-12-30"
        start = "1904-01-01" if self._counts_from_1904 else start_of_1900
        return datetime.fromisoformat(start) + timedelta(seconds=round(days * 86_400))


def _setting(root: Element, path: str, name: str) -> str:
    element = root.find(path)
    return "" if element is None else element.get(name, "")


def _styles(root: Element) -> dict[str, _Style]:
    own = {each.get("numFmtId", ""): each.get("formatCode", "") for each in root.iterfind("numFmts/numFmt")}
    formats = BUILT_IN | own
    struck = {str(at) for at, font in enumerate(root.iterfind("fonts/font")) if is_on(font.find("strike"))}
    return {
        str(at): _Style(formats.get(style.get("numFmtId", "")) or "General", style.get("fontId") in struck)
        for at, style in enumerate(root.iterfind("cellXfs/xf"))
    }


def _rich_text(item: Element) -> str:
    """Join the runs of a string, without the readings that Japanese text carries."""
    parts = [item.findtext("t") or ""]
    for run in item.findall("r"):
        text, font = run.findtext("t") or "", run.find("rPr")
        if text and font is not None:
            position = value_at(font, "vertAlign")
            text = {"superscript": marks.raised, "subscript": marks.lowered}.get(position, str)(text)
            text = marks.struck(text) if is_on(font.find("strike")) else text
        parts.append(text)
    return _unescaped("".join(parts))


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text).replace("\r\n", "\n")


@lru_cache(maxsize=_LAST_COLUMN)
def _column(letters: str) -> int:
    number = 0
    for letter in letters[:4].upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    if not 0 < number <= _LAST_COLUMN:
        raise ValueError(f"There is no column {letters[:4]}.")
    return number - 1


def _merges(xml: bytes) -> dict[int, dict[int, _Merge]]:
    """Return the merged ranges by their first row, and then by their first column."""
    merges: dict[int, dict[int, _Merge]] = {}
    for left, top, right, bottom in _MERGE.findall(xml):
        first, last = _column(left.decode()), _column(right.decode())
        merges.setdefault(int(top), {})[first] = _Merge(last - first + 1, int(bottom))
    return merges


def _merge(
    texts: dict[int, str], number: int, starting: dict[int, _Merge], hanging: dict[int, _Merge]
) -> dict[int, int]:
    """Put the merged cells that reach this row into `texts`, and return their widths."""
    for column, merge in starting.items():
        hanging[column] = merge._replace(text=texts.get(column, ""))
    widths = {}
    for column, merge in list(hanging.items()):
        if merge.last_row < number:
            del hanging[column]
            continue
        texts[column], widths[column] = merge.text, merge.width
        for covered in range(column + 1, min(column + merge.width, max(texts) + 1)):
            texts.pop(covered, None)  # LibreOffice keeps what a merge hides.
    return widths
