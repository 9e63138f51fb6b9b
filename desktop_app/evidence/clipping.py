"""Cuts a passage out of a drawn PDF or picture, highlighted and with a few lines around it."""

import struct
import zlib
from collections.abc import Iterator, Sequence

from desktop_app.evidence.reading.pdf import render_pdf_page
from desktop_app.model.pages.page import Clipping, Framing, Page, PdfPageImage
from desktop_app.text.spans import Span

_FRAMING = Framing(room=1200, least_line=20, most_line=34)
_LINES_AROUND = 3
_MOST_PDF_PAGES = 2
_MARKER = tuple(bytes(level * ink // 255 for level in range(256)) for ink in (253, 238, 160))
"""What a yellow marker makes of each level of red, green and blue."""


def clip(body: bytes, page: Page, spans: Sequence[Span]) -> Clipping | None:
    """Return the clipping, or None if the spans are not drawn. A passage may run on to the next page."""
    touched = sorted({page.pdf_page_at(offset) for start, end in spans for offset in (start, end - 1)})
    images: list[PdfPageImage] = []
    for pdf_page in touched[:_MOST_PDF_PAGES]:
        start, text = page.pdf_page_text(pdf_page)
        on_pdf_page = [(first - start, end - start) for first, end in spans]
        image = render_pdf_page(body, pdf_page, text, on_pdf_page, images[0].width if images else _FRAMING)
        if image.highlights:
            images.append(image)
    if not images:
        return None
    margin = round(images[0].line_height)
    left = max(round(min(image.column[0] for image in images)) - margin, 0)
    right = min(round(max(image.column[1] for image in images)) + margin, *(each.width for each in images))
    rows = [row[3 * left : 3 * right] for image in images for row in _band(image)]
    if right <= left or not rows:
        return None
    return Clipping(_png(rows), right - left, len(rows), images[0].line_height)


def _band(image: PdfPageImage) -> Iterator[bytearray]:
    """Yield the rows of pixels around the highlights, with those marked."""
    boxes = [[round(value) for value in box] for box in image.highlights]
    reach = round(_LINES_AROUND * image.line_height)
    first = _quiet_row(image, min(top for _, top, _, _ in boxes) - reach)
    last = _quiet_row(image, max(top + height for _, top, _, height in boxes) + reach)
    for y in range(first, last + 1):
        row = bytearray(_row(image, y))
        marked = bytearray(row)
        for left, top, width, height in boxes:
            if top <= y < top + height:
                for channel, marker in enumerate(_MARKER):
                    levels = slice(3 * max(left, 0) + channel, 3 * max(left + width, 0), 3)
                    marked[levels] = row[levels].translate(marker)
        yield marked


def _quiet_row(image: PdfPageImage, near: int) -> int:
    """Return the plainest row within a line of `near`, so that the cut does not go through letters."""
    reach, near = round(image.line_height), min(max(near, 0), image.height - 1)
    rows = range(max(near - reach, 0), min(near + reach + 1, image.height))
    left, right = (3 * max(round(edge), 0) for edge in image.column)
    return min(rows, key=lambda y: (len(set(_row(image, y)[left:right])), abs(y - near)))


def _row(image: PdfPageImage, y: int) -> bytes:
    return image.rgb[3 * image.width * y : 3 * image.width * (y + 1)]


def _png(rows: Sequence[bytearray]) -> bytes:
    """Encode rows of RGB. The worker has no Qt, and a PNG without filters is only three chunks."""
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", len(rows[0]) // 3, len(rows), 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
