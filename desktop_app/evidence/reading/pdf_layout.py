"""One PDF page as its reader sees it: paragraphs and tables in reading order, made of placed lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from desktop_app.evidence.reading.grid import Grid, GridCell, TextLine, build_grid
from desktop_app.evidence.reading.pdf_characters import BROKEN_WORD, Box, PageCharacters
from desktop_app.evidence.reading.pdf_direction import is_right_to_left
from desktop_app.evidence.reading.pdf_lines import PdfLine, lines_by_turn
from desktop_app.evidence.reading.pdf_rows import Row, rows_of
from desktop_app.evidence.reading.pdf_tables import PdfTable, PlacedStack, blocks_of
from desktop_app.evidence.reading.plain import unwrap
from desktop_app.model.pages.page import LineKind

_WORD_BREAK = re.compile(rf"{BROKEN_WORD}(?<=[^\W\d].)[ \n](?=[^\W\d])")
_HEADING_SIZE = 1.2
_LONGEST_HEADING = 150


class PageLayout:
    """The blocks of a PDF page. Each line in them knows its place, its size and its characters."""

    def __init__(self, pdf_page: pdfium.PdfPage, fields: Sequence[Box] = ()) -> None:
        """`fields` are the boxes of a form."""
        self.characters = PageCharacters(pdf_page)
        self.blocks: list[Row | PdfTable] = []
        sizes: Counter[int] = Counter()
        for lines in lines_by_turn(self.characters):
            for line in lines:
                sizes[round(line.size)] += len(line.text)
            lines, values = self._without_values(lines, fields) if fields else (lines, [])
            self.blocks += blocks_of(rows_of(lines, self.is_bold, values))
        self.body_size = sizes.most_common(1)[0][0] if sizes else 0
        """The size of most of the text, in points."""

    def is_bold(self, line: PdfLine) -> bool:
        return self.characters.is_bold(line.characters[0].start)

    def lines(self) -> Iterator[PdfLine]:
        """Yield every line, in reading order."""
        for block in self.blocks:
            if isinstance(block, PdfTable):
                yield from (line for row in block.rows for cell in row for line in cell.stack.lines)
            else:
                yield from _lines_of(block)

    def written(self) -> tuple[list[TextLine | Grid], list[str]]:
        """Return the text as paragraphs and tables, and again with the breaks that the page has."""
        blocks: list[TextLine | Grid] = []
        printed: list[str] = []
        for kind, group in groupby(self.blocks, key=self._kind):
            rows: list[str] = []
            for block in group:
                if isinstance(block, PdfTable):
                    grid = build_grid(map(_grid_row, block.rows))
                    blocks.append(grid)
                    printed += [text for _, text in grid.lines]
                else:
                    rows.append(_row_text(block))
            if text := _mended("\n".join(rows)):
                printed += text.split("\n")
                blocks += [(kind, line) for line in unwrap(text).split("\n")]
        return blocks, printed

    def _kind(self, block: Row | PdfTable) -> LineKind:
        if isinstance(block, PdfTable):
            return LineKind.TABLE_ROW
        lines = block[0].lines
        is_large = lines[0].size >= _HEADING_SIZE * self.body_size
        is_short = is_large and len(block) == 1 and sum(len(line.text) for line in lines) < _LONGEST_HEADING
        return LineKind.HEADING if is_short else LineKind.PARAGRAPH

    def _without_values(
        self, lines: list[PdfLine], fields: Sequence[Box]
    ) -> tuple[list[PdfLine], list[PdfLine]]:
        """Return the page's own lines, and one line for the value of each field."""
        own: list[PdfLine] = []
        values: dict[Box, PdfLine] = {}
        for line in lines:
            ends = [self.characters.boxes[at] for at in (line.characters[0][0], line.characters[-1][-1])]
            field = next((box for box in fields if _holds(box, ends[0]) and _holds(box, ends[1])), None)
            if field is None:
                own.append(line)
            elif (value := values.setdefault(field, line)) is not line:
                # Some fields have a box for each character.
                value.text += line.text if len(line.text) == 1 else f" {line.text}"
                value.characters += line.characters
        return own, list(values.values())


def _holds(field: Box, character: Box) -> bool:
    x, y = (character[0] + character[2]) / 2, (character[1] + character[3]) / 2
    return field[0] <= x <= field[2] and field[3] <= y <= field[1]


def _in_reading_order(row: Row) -> Row:
    is_reversed = len(row) > 1 and is_right_to_left("".join(stack.lines[0].text for stack in row))
    return row[::-1] if is_reversed else row


def _lines_of(row: Row) -> Iterator[PdfLine]:
    return (line for stack in _in_reading_order(row) for line in stack.lines)


def _row_text(row: Row) -> str:
    return " ".join("\n".join([line.text for line in stack.lines]) for stack in _in_reading_order(row))


def _grid_row(row: list[PlacedStack]) -> list[GridCell | str]:
    cells: list[GridCell | str] = []
    reached = 0
    for cell in row:
        lines = cell.stack.lines
        text = lines[0].text if len(lines) == 1 else " ".join(line.text for line in lines)
        cells += [""] * (cell.first - reached)
        cells.append(GridCell(_mended(text), cell.last - cell.first + 1))
        reached = cell.last + 1
    return cells


def _mended(text: str) -> str:
    """Join the words that a hyphen broke. Beside a digit the hyphen stays."""
    if BROKEN_WORD not in text:
        return text
    text = _WORD_BREAK.sub("", text)
    return re.sub(rf"{BROKEN_WORD}(?:\n(?=\w))?", "-", text)
