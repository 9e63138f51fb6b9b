"""A stored page: its original bytes, and its text in a form that is quick to load and slice."""

from bisect import bisect_right
from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct, field

PDF_TYPE = "application/pdf"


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
    TABLE_HEADER = "t"  # Like a row, its cells are separated by tabs.
    TABLE_ROW = "r"
    QUOTE = "q"
    CODE = "c"
    EMBEDDED = "e"  # The description or embedded article text, which a browser does not show.


class Line(Struct, frozen=True):
    kind: LineKind
    start: int
    text: str


class Page(Struct, frozen=True):
    """Readable text, one block to a line. Highlights are offsets into `text`."""

    title: str
    text: str
    kinds: str
    """One `LineKind` letter for each line of `text`."""
    pdf_page_starts: tuple[int, ...] = field(default=(), name="sheet_starts")
    """For a PDF, the offset at which each of its pages begins."""

    def lines(self, start: int = 0, end: int | None = None) -> Iterator[Line]:
        """Yield the whole lines that overlap `text[start:end]`."""
        stop = len(self.text) if end is None else min(end, len(self.text))
        position = self.text.rfind("\n", 0, start) + 1
        index = self.text.count("\n", 0, position)
        while position < stop:
            line_end = self.text.find("\n", position)
            line_end = len(self.text) if line_end < 0 else line_end
            yield Line(LineKind(self.kinds[index]), position, self.text[position:line_end])
            position, index = line_end + 1, index + 1

    def pdf_page_at(self, offset: int) -> int:
        """Return the PDF page that holds `offset`, counted from 0."""
        return max(bisect_right(self.pdf_page_starts, offset) - 1, 0)


class PdfPageImage(Struct, frozen=True):
    """One rendered page of a PDF."""

    width: int
    height: int
    rgb: bytes
    """Three bytes a pixel, rows unpadded."""
    highlights: tuple[tuple[float, float, float, float], ...]
    """Left, top, width and height, in pixels."""
