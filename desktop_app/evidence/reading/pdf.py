"""The text of a PDF, and pictures of its pages. pdfium may crash, so only the worker imports this."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium_c  # type: ignore[import-untyped]

from desktop_app.evidence.reading.margins import margin_lengths
from desktop_app.evidence.reading.pdf_lines import PdfPageText
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.page import LineKind, Page, PdfPageImage
from desktop_app.text.plain import one_line

_MOST_PDF_PAGES = 5000
_LARGEST_SIDE = 6000
_SCANNED_SHARE = 0.2
_STAMP = 40  # A scan may carry this much text, such as a page number.


def read_pdf(body: bytes) -> tuple[Page, Reason | None, tuple[tuple[int, int], ...]]:
    """Return the text, `SCANNED` if much of the file is pictures of text, and where the margins are."""
    pdf_pages: list[str] = []
    lines: list[list[str]] = []
    scans = 0
    with _opened(body) as document:
        if len(document) > _MOST_PDF_PAGES:
            raise Unreadable(Reason.TOO_LARGE)
        title = one_line(_title(document))
        for pdf_page in document:
            with closing(pdf_page):
                read = PdfPageText(pdf_page)
                pdf_pages.append(read.text)
                lines.append(read.lines)
                scans += len(pdf_pages[-1]) < _STAMP and any(
                    pdf_page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE])
                )
    if scans == len(pdf_pages) or not any(pdf_pages):
        raise Unreadable(Reason.SCANNED)
    starts, margins, position = [], [], 0
    for text, (top, bottom) in zip(pdf_pages, margin_lengths(lines), strict=True):
        starts.append(position)
        if top + bottom < len(text):
            margins += [(position, position + top), (position + len(text) - bottom, position + len(text))]
        position += len(text) + bool(text)
    text = "\n".join(filter(None, pdf_pages))
    page = Page(title, text, LineKind.PARAGRAPH * (text.count("\n") + 1), tuple(starts))
    obstacle = Reason.SCANNED if scans > len(pdf_pages) * _SCANNED_SHARE else None
    return page, obstacle, tuple((start, end) for start, end in margins if start < end)


def is_encrypted(body: bytes) -> bool:
    with _opened(body) as document:
        return bool(pdfium_c.FPDF_GetSecurityHandlerRevision(document) != -1)


def render_pdf_page(body: bytes, index: int, spans: Sequence[tuple[int, int]], width: int) -> PdfPageImage:
    """Draw one page with `spans` marked. They count from its start, and may reach past either end."""
    with _opened(body) as document:
        if not 0 <= index < len(document):
            raise Unreadable(Reason.UNREADABLE)
        pdf_page = document[index]
        size = pdf_page.get_size()
        # pdfium rounds the width up.
        scale = min((max(width, 1) - 0.01) / size[0], _LARGEST_SIDE / max(size))
        bitmap = pdf_page.render(scale, force_bitmap_format=pdfium_c.FPDFBitmap_BGR, rev_byteorder=True)
        to_pixels = bitmap.get_posconv(pdf_page).to_bitmap
        highlights = []
        text = PdfPageText(pdf_page)
        for left, bottom, right, top in (box for span in spans for box in text.boxes(*span)):
            (x1, y1), (x2, y2) = to_pixels(left, top), to_pixels(right, bottom)
            highlights.append((min(x1, x2), min(y1, y2), abs(x2 - x1), abs(y2 - y1)))
        pixels, row = bytes(bitmap.buffer), bitmap.width * 3
        rgb = b"".join(pixels[start : start + row] for start in range(0, len(pixels), bitmap.stride))
        return PdfPageImage(bitmap.width, bitmap.height, rgb, tuple(highlights))


@contextmanager
def _opened(body: bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        with closing(pdfium.PdfDocument(body)) as document:
            yield document
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY)
        raise Unreadable(Reason.ENCRYPTED if locked else Reason.UNREADABLE) from error


def _title(document: pdfium.PdfDocument) -> str:
    try:
        return str(document.get_metadata_value("Title"))
    except UnicodeError:
        return ""
