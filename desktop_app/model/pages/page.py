"""A stored page: its original bytes, and its text in a form that is quick to load and slice."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain
from operator import attrgetter, itemgetter

from msgspec import Struct, field

from desktop_app.model.pages.publication import NOT_STATED, Publication

PDF_TYPE = "application/pdf"
FIRST_READING = 1
READING = 2
"""Raise it with any release whose readers give other text for the same bytes. Offsets hold in one only."""


class PageFile(Struct, frozen=True):
    """The bytes of a page or a document, exactly as we got them."""

    sha256: str
    content_type: str
    """As the site sent it, with any charset."""
    body: bytes

    @classmethod
    def of(cls, body: bytes, content_type: str) -> "PageFile":
        import hashlib

        return cls(hashlib.sha256(body).hexdigest(), content_type, body)


class LineKind(StrEnum):
    PARAGRAPH = "p"
    HEADING = "h"
    LIST_ITEM = "l"
    NUMBERED_ITEM = "n"  # Its text begins with its number and a space.
    TABLE_HEADER = "t"  # Like a row, its cells are separated by tabs.
    TABLE_ROW = "r"
    QUOTE = "q"
    CODE = "c"
    CAPTION = "f"
    FOLD = "o"  # Stands for lines that are folded away. Only a `FoldedPage` has these.
    EMBEDDED = "e"  # The description or embedded article text, which a browser does not show.


class PageLine(Struct, frozen=True):
    kind: LineKind
    start: int
    text: str


class PageCell(Struct, frozen=True):
    """A cell of a table's body, with all that says what its text means."""

    text: str
    start: int
    end: int
    row_heading: str
    """Empty for the cells that make up the heading."""
    column_headings: tuple[str, ...]
    """From the top down, as in `("Revenue", "2024")`."""
    caption: str
    """The table's caption, and any note that gives its unit."""
    section: str = ""
    """The nearest row above that holds only a label, such as `Current assets:`."""


class PageTable(Struct, frozen=True, array_like=True):
    """The rows under one set of column headings. Their cells are in `Page.text`, between tabs.

    Places within the table are counted from `start`.
    """

    start: int
    end: int
    caption: str
    column_headings: tuple[tuple[str, ...], ...]
    heading_columns: int = 1
    """How many cells at the start of a row make up its heading."""
    carried_headings: dict[int, str] = {}
    """The heading of each row that shares some of it with the row above."""
    widths: dict[int, int] = {}
    """How many columns a cell covers, where that is more than one."""
    sections: tuple[tuple[int, str], ...] = ()

    def cells_of(self, row: str, start: int) -> Iterator[PageCell]:
        """Yield the cells that hold text, in the row that begins at `start` in the page."""
        texts, place = row.split("\t"), start - self.start
        heading = self.carried_headings.get(place) or " ".join(filter(None, texts[: self.heading_columns]))
        passed = bisect_left(self.sections, place, key=itemgetter(0))
        section = self.sections[passed - 1][1] if passed else ""
        for column, text in enumerate(texts):
            if text:
                covered = self.column_headings[column : column + self.widths.get(start - self.start, 1)]
                above = tuple(dict.fromkeys(chain.from_iterable(covered)))
                beside = heading if column >= self.heading_columns else ""
                yield PageCell(text, start, start + len(text), beside, above, self.caption, section)
            start += len(text) + 1


class Page(Struct, frozen=True):
    """Readable text, one block to a line. Highlights are offsets into `text`."""

    title: str
    text: str
    kinds: str
    """One `LineKind` letter for each line of `text`."""
    pdf_page_starts: tuple[int, ...] = field(default=(), name="sheet_starts")
    """For a PDF, the offset at which each of its pages begins."""
    tables: tuple[PageTable, ...] = ()
    """In the order of the text. Header rows lie outside them."""
    reading: int = FIRST_READING
    """Which version of the readers made the text."""
    publication: Publication = NOT_STATED
    asides: tuple[tuple[int, int], ...] = ()
    """The menus, footers and the like, as spans of whole lines in order. They are searched like the rest."""

    def lines(self, start: int = 0, end: int | None = None) -> Iterator[PageLine]:
        """Yield the whole lines that overlap `text[start:end]`."""
        stop = len(self.text) if end is None else min(end, len(self.text))
        position = self.text.rfind("\n", 0, start) + 1
        index = self.text.count("\n", 0, position)
        while position < stop:
            line_end = self.text.find("\n", position)
            line_end = len(self.text) if line_end < 0 else line_end
            yield PageLine(LineKind(self.kinds[index]), position, self.text[position:line_end])
            position, index = line_end + 1, index + 1

    def cells(self, start: int = 0, end: int | None = None) -> Iterator[PageCell]:
        """Yield the cells that overlap `text[start:end]`, without empty ones and column headings."""
        stop = len(self.text) if end is None else end
        for index in range(bisect_right(self.tables, start, key=attrgetter("end")), len(self.tables)):
            table = self.tables[index]
            if table.start >= stop:
                return
            position = max(self.text.rfind("\n", table.start, start) + 1, table.start)
            while position < min(stop, table.end):
                row_end = self.text.find("\n", position, table.end)
                row_end = table.end if row_end < 0 else row_end
                for cell in table.cells_of(self.text[position:row_end], position):
                    if cell.start < stop and cell.end > start:
                        yield cell
                position = row_end + 1

    def passage(self, spans: Iterable[tuple[int, int]]) -> str:
        """Return the text under some highlights, as a finding keeps it."""
        return " … ".join(self.text[start:end] for start, end in spans)

    def pdf_page_text(self, pdf_page: int) -> tuple[int, str]:
        """Return where a PDF page begins, and its text. A page that is not there has none."""
        starts = [*self.pdf_page_starts[pdf_page : pdf_page + 2], len(self.text), len(self.text)]
        return starts[0], self.text[starts[0] : starts[1]].rstrip("\n")

    def pdf_page_at(self, offset: int) -> int:
        """Return the PDF page that holds `offset`, counted from 0."""
        return max(bisect_right(self.pdf_page_starts, offset) - 1, 0)


class Framing(Struct, frozen=True):
    """Asks for a PDF page at the size that suits its highlights. All three are in pixels."""

    room: int
    """The width that the column of print should fill."""
    least_line: float
    most_line: float
    """The limits on the height of a line, which outrank `room`."""


class PdfPageImage(Struct, frozen=True):
    """One rendered page of a PDF."""

    width: int
    height: int
    rgb: bytes
    """Three bytes a pixel, rows unpadded."""
    highlights: tuple[tuple[float, float, float, float], ...]
    """Left, top, width and height, in pixels."""
    page_count: int = 1
    """How many pages the whole file has."""
    scale: float = 1
    """Pixels to a point."""
    column: tuple[float, float] = (0, 0)
    """The left and right of the lines that the highlights are on, or else of all the text, in pixels."""

    @property
    def line_height(self) -> float:
        """Return the usual height of a highlighted line, in pixels."""
        heights = sorted(min(box[2:]) for box in self.highlights) or [1]
        return max(heights[len(heights) // 2], 1)


class Clipping(Struct, frozen=True):
    """A passage as it stands in a PDF or a picture, highlighted and with a few lines around it."""

    png: bytes
    width: int
    height: int
    line_height: float
    """In pixels. It lets every clipping be printed with letters of one size."""
    caption: str = ""
    """What it was cut from, as in `Page 12 of the PDF, 2 Jan 2027. Highlight added.`"""
    words: str = ""
    """The passage, for those who cannot see the picture."""
