"""Tells the PDF pages whose words are only a picture from those that show a photograph."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium_c  # type: ignore[import-untyped]

_STAMP = 40  # A scan may carry this much text, such as a page number.
_COURT_STAMP = 300  # And this much, if its picture is of a kind that only scanners make.
_SCANNERS_FILTERS = {"CCITTFaxDecode", "JBIG2Decode"}
_SCANNED_SHARE = 0.25  # Of the page's area. A smaller picture is a logo.
_OUTLINES = 200  # So many shapes on a page with no text may be letters.
_SAMPLE_WIDTH = 600
_SAMPLE_STEP = 7
_STROKES_IN_A_LINE = 8
_TONES = 8  # Of 256 levels of brightness, these many count as one.
_PAPER_SHARE, _FLAT_SHARE = 0.35, 0.5


def is_picture(pdf_page: pdfium.PdfPage, characters: int) -> bool:
    """Tell whether a page with that much text is mostly a picture, which may show words."""
    if characters >= _COURT_STAMP:
        return False
    if _has_outlines(pdf_page, characters):
        return True
    area = 0.0
    for image in _images(pdf_page):
        if characters < _STAMP or _SCANNERS_FILTERS.intersection(image.get_filters()):
            if image.level:  # Its bounds are not in the page's units.
                return True
            left, bottom, right, top = image.get_bounds()
            area += (right - left) * (top - bottom)
    width, height = pdf_page.get_size()
    return bool(area > _SCANNED_SHARE * width * height)


def is_photograph(pdf_page: pdfium.PdfPage, characters: int) -> bool:
    """Tell whether such a page has neither print on paper nor some other even ground that could bear it."""
    if _has_outlines(pdf_page, characters):
        return False
    if any(_SCANNERS_FILTERS.intersection(image.get_filters()) for image in _images(pdf_page)):
        return False
    rows = _rows(pdf_page)
    pixels = [pixel for row in rows for pixel in row[::_SAMPLE_STEP]]
    if _commonest(pixels, 2) >= _FLAT_SHARE * len(pixels):
        return False
    has_paper = _commonest(filter(_is_pale, pixels), 8) >= _PAPER_SHARE * len(pixels)
    return not (has_paper and any(_strokes(row) >= _STROKES_IN_A_LINE for row in rows))


def _is_pale(pixel: bytes) -> bool:
    return min(pixel) > max(max(pixel) - 60, 100)


def _strokes(row: list[bytes]) -> int:
    """Count the places where a pale pixel is followed by a much darker one."""
    return sum(_is_pale(left) and sum(left) - sum(right) > 60 for left, right in pairwise(row))


def _has_outlines(pdf_page: pdfium.PdfPage, characters: int) -> bool:
    return not characters and bool(pdfium_c.FPDFPage_CountObjects(pdf_page) > _OUTLINES)


def _images(pdf_page: pdfium.PdfPage) -> list[pdfium.PdfImage]:
    return list(pdf_page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]))


def _rows(pdf_page: pdfium.PdfPage) -> list[list[bytes]]:
    """Sample rows of the page as it is drawn, within its pictures, so that its margins are no paper."""
    scale = _SAMPLE_WIDTH / max(*pdf_page.get_size(), 1)
    bitmap = pdf_page.render(scale, force_bitmap_format=pdfium_c.FPDFBitmap_BGR)
    to_pixels, drawn = bitmap.get_posconv(pdf_page).to_bitmap, bytes(bitmap.buffer)
    bounds = [pdf_page.get_bbox() if image.level else image.get_bounds() for image in _images(pdf_page)]
    xs, ys = zip(*(to_pixels(*corner) for box in bounds for corner in (box[:2], box[2:])), strict=True)
    across = range(3 * max(min(xs), 0), 3 * min(max(xs), bitmap.width), 3)
    down = range(max(min(ys), 0), min(max(ys), bitmap.height), _SAMPLE_STEP)
    rows = (drawn[y * bitmap.stride : (y + 1) * bitmap.stride] for y in down)
    return [[row[x : x + 3] for x in across] for row in rows]


def _commonest(pixels: Iterable[bytes], spread: int) -> int:
    """Count the pixels in the `spread` neighbouring tones that have the most."""
    tones = Counter(sum(pixel) // 3 // _TONES for pixel in pixels)
    return max((sum(tones[darkest + step] for step in range(spread)) for darkest in tones), default=0)
