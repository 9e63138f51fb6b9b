"""The lines of one PDF page in reading order, and where their characters are drawn."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium_c  # type: ignore[import-untyped]

from desktop_app.evidence.reading.plain import unwrap
from desktop_app.text.plain import one_line, printable

Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in points."""

_HYPHEN_IN_NUMBER = re.compile(r"[\x02\ufffe](?=\d)|(?<=\d)[\x02\ufffe]")  # pdfium's line-end hyphens.
_CELL = re.compile(r"\s*(?=\S{3})[^\s\d]{0,3}\d\S{0,20}\s*")  # Not a line number in the margin.
_NUMBER = re.compile(r"\d\S*")
_SHORTEST_COLUMN = 3


class _Line(NamedTuple):
    start: int
    """In UTF-16 units, as pdfium counts."""
    text: str


class PdfPageText:
    """The text of one PDF page, which can say where on the page a stretch of it is drawn."""

    def __init__(self, pdf_page: pdfium.PdfPage) -> None:
        self._characters = pdf_page.get_textpage()
        raw = _HYPHEN_IN_NUMBER.sub("-", self._characters.get_text_range(errors="replace"))
        lines, start = [], 0
        for text in raw.split("\n"):
            if printable(text).strip():
                lines.append(_Line(start, text))
            start += _units(text) + 1
        self._rows = self._rejoin_columns(lines)
        # Only white space and unprintable characters change from here on: `boxes` relies on that.
        self.lines = [one_line(" ".join(line.text for line in row)).strip() for row in self._rows]
        self.text = unwrap("\n".join(self.lines))

    def boxes(self, start: int, end: int) -> Iterator[Box]:
        """Return the boxes around `text[start:end]`."""
        inked = [(line.start, at) for row in self._rows for line in row for at in self._inked(line)]
        first, last = (len("".join(self.text[: max(edge, 0)].split())) for edge in (start, end))
        for _, in_line in groupby(inked[first:last], key=lambda character: character[0]):
            indexes = [self._index(at) for _, at in in_line]
            count = self._characters.count_rects(indexes[0], indexes[-1] - indexes[0] + 1)
            yield from map(self._characters.get_rect, range(count))

    def _rejoin_columns(self, lines: list[_Line]) -> list[list[_Line]]:
        """Put each cell back beside its row, since some programs draw a column on its own."""
        runs = [list(run) for _, run in groupby(lines, key=lambda line: bool(_CELL.fullmatch(line.text)))]
        columns = [run for run in runs if len(run) >= _SHORTEST_COLUMN and _CELL.fullmatch(run[0].text)]
        rows = {line: [line] for line in lines}
        # Prose that stands beside a chart's axis has too few numbers to be taken for rows.
        homes = {line: self._box(line) for line in lines if columns and len(_NUMBER.findall(line.text)) > 1}
        for column in columns:
            moves = [(cell, home) for cell in column if (home := _level_with(self._box(cell), homes))]
            if len(moves) >= len(column) * 0.8:
                for cell, home in moves:
                    rows[home] = sorted(rows[home] + rows.pop(cell), key=self._box)
        return list(rows.values())

    def _box(self, line: _Line) -> Box:
        """Return the box of the first character."""
        left, bottom, right, top = self._characters.get_charbox(self._index(next(self._inked(line))))
        return left, bottom, right, top

    def _index(self, units: int) -> int:
        return int(pdfium_c.FPDFText_GetCharIndexFromTextIndex(self._characters, units))

    @staticmethod
    def _inked(line: _Line) -> Iterator[int]:
        at = line.start
        for character in line.text:
            if printable(character).strip():
                yield at
            at += _units(character)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _level_with(box: Box, lines: dict[_Line, Box]) -> _Line | None:
    middle = (box[1] + box[3]) / 2
    return next((line for line, (_, bottom, _, top) in lines.items() if bottom <= middle <= top), None)
