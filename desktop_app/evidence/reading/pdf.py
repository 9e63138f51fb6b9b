"""The text of a PDF, and pictures of its pages. pdfium may crash, so only the worker imports this."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import accumulate

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium_c  # type: ignore[import-untyped]
from msgspec.structs import replace

from desktop_app.evidence.reading.grid import Grid, TextLine
from desktop_app.evidence.reading.margins import margin_lengths
from desktop_app.evidence.reading.pdf_characters import Box
from desktop_app.evidence.reading.pdf_forms import open_page
from desktop_app.evidence.reading.pdf_framing import column_around, scale_for
from desktop_app.evidence.reading.pdf_highlights import highlight_boxes
from desktop_app.evidence.reading.pdf_layout import PageLayout
from desktop_app.evidence.reading.pdf_scans import is_photograph, is_picture
from desktop_app.evidence.reading.plain import page_of
from desktop_app.evidence.reading.publication import publication_of_file
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.pages.page import Framing, LineKind, Page, PageTable, PdfPageImage
from desktop_app.text.marks import SCANNED_PAGE
from desktop_app.text.plain import one_line

_MOST_PDF_PAGES = 5000
_LARGEST_SIDE = 6000
_BETWEEN_PARTS = 400  # A footer, a header and column headings may part a table.


def read_pdf(body: bytes) -> tuple[Page, Reason | None, tuple[tuple[int, int], ...]]:
    """Return the text, why some of it could not be read, and where the margins are."""
    blocks: list[TextLine | Grid] = []
    printed: list[list[str]] = []
    obstacle = None
    has_text = False
    with opened(body) as document:
        if len(document) > _MOST_PDF_PAGES:
            raise Unreadable(Reason.TOO_LARGE)
        title, author, created = (_property(document, name) for name in ("Title", "Author", "CreationDate"))
        for index in range(len(document)):
            pdf_page, fields = open_page(document, index)
            with closing(pdf_page):
                layout = PageLayout(pdf_page, fields)
                written, lines = layout.written()
                characters = sum(map(len, lines))
                if not is_picture(pdf_page, characters):
                    has_text = has_text or bool(lines)
                # Drawing a page is slow, and after one scan it would change no verdict.
                elif obstacle is Reason.SCANNED or not is_photograph(pdf_page, characters):
                    obstacle = Reason.SCANNED
                    lines.append(SCANNED_PAGE)
                    written.append((LineKind.PARAGRAPH, lines[-1]))
                if layout.characters.has_lost_text:
                    obstacle = obstacle or Reason.UNREADABLE
            blocks += written
            printed.append(lines)
    if not has_text:
        raise Unreadable(Reason.SCANNED)
    lengths = [sum(len(line) + 1 for line in lines) for lines in printed]
    starts = tuple(accumulate(lengths[:-1], initial=0))
    page = replace(page_of(title, blocks), pdf_page_starts=starts)
    publication = publication_of_file(page.text, author=author, created=created.removeprefix("D:")[:8])
    page = replace(page, tables=tuple(_with_carried_headings(page)), publication=publication)
    return page, obstacle, tuple(_margins(printed, starts, lengths))


def _margins(
    printed: list[list[str]], starts: Sequence[int], lengths: Sequence[int]
) -> Iterator[tuple[int, int]]:
    for start, length, (top, bottom) in zip(starts, lengths, margin_lengths(printed), strict=True):
        end = start + length - 1
        if top + bottom < length - 1:
            yield from (span for span in ((start, start + top), (end - bottom, end)) if span[0] < span[1])


def _with_carried_headings(page: Page) -> Iterator[PageTable]:
    """Yield the tables. One that runs on from the PDF page before takes its headings and caption."""
    previous = None
    for table in page.tables:
        if (
            previous
            and page.pdf_page_at(table.start) == page.pdf_page_at(previous.start) + 1
            and len(table.column_headings) == len(previous.column_headings)
            and table.start - previous.end < _BETWEEN_PARTS
            and (not any(table.column_headings) or table.column_headings == previous.column_headings)
        ):
            caption = previous.caption or table.caption
            table = replace(table, column_headings=previous.column_headings, caption=caption)
        yield table
        previous = table


def is_encrypted(body: bytes) -> bool:
    with opened(body) as document:
        return bool(pdfium_c.FPDF_GetSecurityHandlerRevision(document) != -1)


def render_pdf_page(
    body: bytes, index: int, text: str, spans: Sequence[tuple[int, int]], width: int | Framing
) -> PdfPageImage:
    """Draw one page with `spans` of its `text` marked. They may reach past either end."""
    with opened(body) as document:
        if not 0 <= index < len(document):
            raise Unreadable(Reason.UNREADABLE)
        pdf_page, fields = open_page(document, index)
        text = text.removesuffix(SCANNED_PAGE)
        boxes = list(highlight_boxes(PageLayout(pdf_page, fields), text, spans)) if spans else []
        column, size = column_around(pdf_page, boxes), pdf_page.get_size()
        if isinstance(width, Framing):
            scale = scale_for(width, pdf_page, column, boxes)
        else:
            scale = (max(width, 1) - 0.01) / size[0]  # pdfium rounds the width up.
        scale = min(scale, _LARGEST_SIDE / max(size))
        bitmap = pdf_page.render(scale, force_bitmap_format=pdfium_c.FPDFBitmap_BGR, rev_byteorder=True)
        to_pixels = bitmap.get_posconv(pdf_page).to_bitmap

        def in_pixels(box: Box) -> tuple[float, float, float, float]:
            (x1, y1), (x2, y2) = to_pixels(*box[:2]), to_pixels(*box[2:])
            return min(x1, x2), min(y1, y2), abs(x2 - x1), abs(y2 - y1)

        left, _, across, _ = in_pixels(column) if column else (0, 0, bitmap.width, 0)
        pixels, row = bytes(bitmap.buffer), bitmap.width * 3
        rgb = b"".join(pixels[start : start + row] for start in range(0, len(pixels), bitmap.stride))
        highlights = tuple(map(in_pixels, boxes))
        return PdfPageImage(
            bitmap.width, bitmap.height, rgb, highlights, len(document), scale, (left, left + across)
        )


@contextmanager
def opened(body: bytes) -> Iterator[pdfium.PdfDocument]:
    """Open a PDF. Damage that is met inside the block is raised as `Unreadable`."""
    try:
        with closing(pdfium.PdfDocument(body)) as document:
            yield document
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY)
        raise Unreadable(Reason.ENCRYPTED if locked else Reason.UNREADABLE) from error


def _property(document: pdfium.PdfDocument, name: str) -> str:
    try:
        return one_line(document.get_metadata_value(name))
    except UnicodeError:
        return ""
