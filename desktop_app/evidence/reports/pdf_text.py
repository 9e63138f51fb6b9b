"""The lines of one page of a PDF report, with their links.

ChatGPT draws each citation as a small number in a gap of its line, after all the page's other text, and so do
some programs with bullets. These are put back into their lines before rows and tables are looked for.
"""

import ctypes
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium_c  # type: ignore[import-untyped]
from msgspec import Struct

from desktop_app.evidence.reading.pdf_characters import Box, PageCharacters
from desktop_app.evidence.reading.pdf_lines import PdfLine, lines_by_turn
from desktop_app.evidence.reading.pdf_rows import Row, rows_of
from desktop_app.evidence.reading.pdf_tables import PdfTable, PlacedStack, blocks_of
from desktop_app.evidence.reports.draft import DraftRun, Words, joined
from desktop_app.text.marks import raised

BULLETS = "•◦▪■●○‣·\uf0b7\uf0a7"
_LIST_MARK = re.compile(rf"[{BULLETS}]|\d{{1,4}}[.)]|\[\d{{1,4}}\]")
_BULLET_REACH = 3
_REACH_BY_BUBBLES = {0: 0, 1: 1.6, 2: 2.2}
"""The widest gap, in font sizes, across which two parts join, by how many of them are citation bubbles."""
_BAND = 12
"""Lines and links are filed by bands of this many points, so that few are compared."""


class PrintedLine(Struct):
    """One printed line."""

    words: Words
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool


PrintedTable = list[list[list[PrintedLine]]]
"""Rows of cells, each with its lines."""
Printed = list[PrintedLine | PrintedTable]
"""What one page holds, in reading order."""


def loose_lines(page: Printed) -> list[PrintedLine]:
    """List the lines that stand in no table."""
    return [block for block in page if isinstance(block, PrintedLine)]


def all_lines(page: Printed) -> Iterator[PrintedLine]:
    for block in page:
        if isinstance(block, PrintedLine):
            yield block
        else:
            yield from (line for row in block for cell in row for line in cell)


class PrintedPage:
    """Reads one page into its lines and tables, in reading order."""

    def __init__(self, document: pdfium.PdfDocument, pdf_page: pdfium.PdfPage) -> None:
        self._characters = PageCharacters(pdf_page)
        self._links: dict[int, list[tuple[Box, str]]] = defaultdict(list)
        for box, address in _links(document, pdf_page):
            for band in range(int(max(box[3], 0) // _BAND), int(min(box[1], 20_000) // _BAND) + 1):
                self._links[band].append((box, address))

    def blocks(self) -> Iterator[PrintedLine | PrintedTable]:
        lines = self._mended(next(lines_by_turn(self._characters)))
        for block in blocks_of(rows_of(lines, self._is_bold, [])):
            if isinstance(block, PdfTable):
                yield [self._cells(row) for row in block.rows]
            elif _is_row_of_cells(block):
                yield [[[self._line([line]) for line in stack.lines] for stack in block]]
            else:
                placed = [line for stack in block for line in stack.lines]
                for level in _by_level(placed):
                    yield self._line(level)

    def _cells(self, row: list[PlacedStack]) -> list[list[PrintedLine]]:
        cells: list[list[PrintedLine]] = []
        for cell in row:
            cells += [[] for _ in range(cell.first - len(cells))]
            cells.append([self._line([line]) for line in cell.stack.lines])
        return cells

    def _is_bold(self, line: PdfLine) -> bool:
        return self._characters.is_bold(line.characters[0].start)

    def _mended(self, lines: list[PdfLine]) -> list[PdfLine]:
        """Join the parts of each line: its justified words, its citations and its bullet."""
        usual = max(lines, key=lambda line: len(line.text)).size if lines else 0
        bubbles = {id(line) for line in lines if self._is_bubble(line, usual)}
        following: dict[int, PdfLine] = {}
        for before, line in pairwise(lines):
            if line.is_level_with(before) and -1 < line.left - before.right < 0.9 * line.size:
                following[id(before)] = line
        for level in _by_level(sorted(lines, key=lambda line: -line.baseline)):
            for before, line in pairwise(level):
                count = (id(before) in bubbles) + (id(line) in bubbles)
                is_bullet = before is level[0] and _LIST_MARK.fullmatch(before.text)
                reach = _BULLET_REACH if is_bullet else _REACH_BY_BUBBLES[count]
                if reach and line.left - before.right < reach * usual:
                    following[id(before)] = line
        drawn = {id(line): at for at, line in enumerate(lines)}
        joined_on = {id(line) for line in following.values()}
        placed: list[tuple[float, PdfLine]] = []
        for line in lines:
            if id(line) not in joined_on:
                parts = [line]
                while id(parts[-1]) in following:
                    parts.append(following.pop(id(parts[-1])))
                main = max(parts, key=lambda part: (id(part) not in bubbles, len(part.text)))
                order: float = drawn[id(main)]
                if id(main) in bubbles:  # It has a line to itself.
                    above = (
                        each for each in lines if each.baseline > main.baseline and id(each) not in bubbles
                    )
                    order = (
                        drawn[id(min(above, key=lambda each: (each.baseline, -each.left), default=main))]
                        + 0.5
                    )
                size = usual if id(main) in bubbles else main.size
                placed.append((order, self._one_line(parts, main.baseline, size, bubbles)))
        return [line for _, line in sorted(placed, key=lambda pair: pair[0])]

    def _is_bubble(self, line: PdfLine, usual: float) -> bool:
        is_small_number = line.size < 0.85 * usual and line.text.replace(" ", "").isdecimal()
        return is_small_number and bool(self._link_at(line.characters[0].start))

    def _one_line(self, parts: list[PdfLine], baseline: float, size: float, bubbles: set[int]) -> PdfLine:
        text = " ".join(raised(part.text) if id(part) in bubbles else part.text for part in parts)
        characters = [each for part in parts for each in part.characters]
        return PdfLine(text, parts[0].left, parts[-1].right, baseline, size, characters)

    def _line(self, parts: list[PdfLine]) -> PrintedLine:
        first, last = parts[0], parts[-1]
        is_bold = self._is_bold(first) and self._characters.is_bold(last.characters[-1][-1])
        words = joined((Words(self._runs(part)) for part in parts), " ")
        return PrintedLine(words, first.left, last.right, first.baseline, first.size, is_bold)

    def _runs(self, line: PdfLine) -> Iterator[DraftRun]:
        bands = range(
            int((line.baseline - line.size) // _BAND), int((line.baseline + line.size) // _BAND) + 1
        )
        if not any(band in self._links for band in bands):
            yield DraftRun(line.text)
            return
        texts = self._characters.texts
        inked = (at for span in line.characters for at in span for each in texts[at] if not each.isspace())
        links = ["" if each.isspace() else self._link_at(next(inked, 0)) for each in line.text]
        for at in range(1, len(links) - 1):
            if line.text[at] == " " and links[at - 1] == links[at + 1]:
                links[at] = links[at - 1]
        for link, group in groupby(zip(line.text, links, strict=True), key=lambda pair: pair[1]):
            yield DraftRun("".join(character for character, _ in group), link=link)

    def _link_at(self, index: int) -> str:
        left, top, right, bottom = self._characters.boxes[index]
        x, y = (left + right) / 2, (top + bottom) / 2
        for box, address in self._links.get(int(y // _BAND), ()):
            if box[0] <= x <= box[2] and box[3] <= y <= box[1]:
                return address
        return ""


def _is_row_of_cells(row: Row) -> bool:
    """Tell whether it is a row of a table whose rows stand too far apart to be found as one."""
    size = row[0].lines[0].size
    is_wrapped = any(len(stack.lines) > 1 for stack in row)
    is_apart = all(
        right.left - left.right > (0.2 if is_wrapped else 2) * size for left, right in pairwise(row)
    )
    opens_with_name = len(row[0].lines) <= 3 and not _LIST_MARK.fullmatch(row[0].lines[0].text)
    has_words = (
        all(stack.lines[0].text[0] not in ".,;:" for stack in row) and not row[0].lines[0].text[0].islower()
    )
    return len(row) > (1 if is_wrapped else 2) and is_apart and opens_with_name and has_words


def _by_level(lines: list[PdfLine]) -> Iterator[list[PdfLine]]:
    """Group the lines that follow each other at one height, from left to right."""
    level: list[PdfLine] = []
    for line in lines:
        if level and abs(level[0].baseline - line.baseline) > 0.5 * max(line.size, level[0].size):
            yield sorted(level, key=lambda each: each.left)
            level = []
        level.append(line)
    if level:
        yield sorted(level, key=lambda each: each.left)


def _links(document: pdfium.PdfDocument, pdf_page: pdfium.PdfPage) -> Iterator[tuple[Box, str]]:
    position, link, place = ctypes.c_int(0), pdfium_c.FPDF_LINK(), pdfium_c.FS_RECTF()
    while pdfium_c.FPDFLink_Enumerate(pdf_page, ctypes.byref(position), ctypes.byref(link)):
        action = pdfium_c.FPDFLink_GetAction(link)
        length = pdfium_c.FPDFAction_GetURIPath(document, action, None, 0) if action else 0
        if length and pdfium_c.FPDFLink_GetAnnotRect(link, place):
            address = ctypes.create_string_buffer(length)
            pdfium_c.FPDFAction_GetURIPath(document, action, address, length)
            (left, right), (bottom, top) = (
                sorted((place.left, place.right)),
                sorted((place.bottom, place.top)),
            )
            yield (left, top, right, bottom), address.value.decode(errors="replace")
