"""The text of a PDF, and pictures of its pages. pdfium may crash, so only the worker imports this."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium_c  # type: ignore[import-untyped]

from desktop_app.evidence.reading.plain import unwrap
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.page import LineKind, Page, SheetImage
from desktop_app.model.text import one_line, printable

_MOST_SHEETS = 5000
_LARGEST_SIDE = 6000
_SCANNED_SHARE = 0.2
_STAMP = 40  # A scan may carry this much text, such as a page number.
_HYPHEN_IN_NUMBER = re.compile(r"[\x02\ufffe](?=\d)|(?<=\d)[\x02\ufffe]")  # pdfium's line-end hyphens.


def read_pdf(body: bytes) -> tuple[Page, Reason | None]:
    """The text, and `SCANNED` if much of the file is pictures of text."""
    sheets: list[str] = []
    scans = 0
    with _opened(body) as document:
        if len(document) > _MOST_SHEETS:
            raise Unreadable(Reason.TOO_LARGE)
        title = one_line(_title(document))
        for sheet in document:
            with closing(sheet):
                sheets.append(_tidy(_raw_text(sheet.get_textpage())))
                scans += len(sheets[-1]) < _STAMP and any(sheet.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]))
    if scans == len(sheets) or not any(sheets):
        raise Unreadable(Reason.SCANNED)
    starts, position = [], 0
    for text in sheets:
        starts.append(position)
        position += len(text) + bool(text)
    text = "\n".join(filter(None, sheets))
    page = Page(title, text, LineKind.PARAGRAPH * (text.count("\n") + 1), tuple(starts))
    return page, Reason.SCANNED if scans > len(sheets) * _SCANNED_SHARE else None


def is_encrypted(body: bytes) -> bool:
    with _opened(body) as document:
        return bool(pdfium_c.FPDF_GetSecurityHandlerRevision(document) != -1)


def render_sheet(body: bytes, index: int, spans: Sequence[tuple[int, int]], width: int) -> SheetImage:
    """`spans` count from the start of this sheet's text, and may reach past either end."""
    with _opened(body) as document:
        if not 0 <= index < len(document):
            raise Unreadable(Reason.UNREADABLE)
        sheet = document[index]
        size = sheet.get_size()
        # pdfium rounds the width up.
        scale = min((max(width, 1) - 0.01) / size[0], _LARGEST_SIDE / max(size))
        bitmap = sheet.render(scale, force_bitmap_format=pdfium_c.FPDFBitmap_BGR, rev_byteorder=True)
        to_pixels = bitmap.get_posconv(sheet).to_bitmap
        highlights = []
        for left, bottom, right, top in _boxes(sheet.get_textpage(), spans):
            (x1, y1), (x2, y2) = to_pixels(left, top), to_pixels(right, bottom)
            highlights.append((min(x1, x2), min(y1, y2), abs(x2 - x1), abs(y2 - y1)))
        pixels, row = bytes(bitmap.buffer), bitmap.width * 3
        rgb = b"".join(pixels[start : start + row] for start in range(0, len(pixels), bitmap.stride))
        return SheetImage(bitmap.width, bitmap.height, rgb, tuple(highlights))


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


def _raw_text(characters: pdfium.PdfTextPage) -> str:
    return _HYPHEN_IN_NUMBER.sub("-", characters.get_text_range(errors="replace"))


def _tidy(raw: str) -> str:
    """Changes white space and drops what is unprintable, and nothing else: `_boxes` relies on that."""
    return unwrap("\n".join(filter(None, (one_line(line).strip() for line in raw.split("\n")))))


def _boxes(characters: pdfium.PdfTextPage, spans: Sequence[tuple[int, int]]) -> Iterator[tuple[float, ...]]:
    raw = _raw_text(characters)
    text = _tidy(raw)
    inked, units = [], 0  # pdfium counts in UTF-16 units.
    for character in raw:
        if printable(character).strip():
            inked.append(units)
        units += 1 + (character > "\uffff")
    for span in spans:
        start, end = (len("".join(text[: max(edge, 0)].split())) for edge in span)
        if start < end:
            first, last = (
                pdfium_c.FPDFText_GetCharIndexFromTextIndex(characters, inked[at]) for at in (start, end - 1)
            )
            yield from map(characters.get_rect, range(characters.count_rects(first, last - first + 1)))
