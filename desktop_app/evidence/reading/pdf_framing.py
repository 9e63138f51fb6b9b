"""Finds the column of print in which a passage stands, and the scale at which to draw it."""

from collections.abc import Sequence
from contextlib import closing
from statistics import median

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from desktop_app.evidence.reading.pdf_characters import Box
from desktop_app.model.pages.page import Framing

_LINES_AROUND = 2
_MOST_RUNS = 3000
_SQUEEZE = 0.8  # Lines may be this much smaller than asked, if the whole column then fits.
_USUAL_LINE = 12  # In points.


def column_around(pdf_page: pdfium.PdfPage, boxes: Sequence[Box]) -> Box | None:
    """Return the passage's box, widened to the whole of the lines that it is on and of those next to them.

    With no passage it is the box of all the page's text.
    """
    with closing(pdf_page.get_textpage()) as text:
        runs = [text.get_rect(index) for index in range(min(text.count_rects(), _MOST_RUNS))]
    known = boxes or runs
    if not known:
        return None
    left, right = min(box[0] for box in known), max(box[2] for box in known)
    low, high = min(min(box[1::2]) for box in known), max(max(box[1::2]) for box in known)
    if boxes and not pdf_page.get_rotation():
        line = _line_height(boxes)
        reach, space = _LINES_AROUND * line, 0.6 * line
        near = sorted(run for run in runs if run[1] < high + reach and run[3] > low - reach)
        for run_left, _, run_right, _ in (*near, *reversed(near)):
            if run_left < right + space and run_right > left - space:
                left, right = min(left, run_left), max(right, run_right)
    return left, high, right, low


def scale_for(framing: Framing, pdf_page: pdfium.PdfPage, column: Box | None, boxes: Sequence[Box]) -> float:
    """Return the pixels to a point at which the column fills the room, as long as it can then be read."""
    whole: float = (framing.room - 0.01) / pdf_page.get_width()
    if column is None:
        return whole
    is_sideways = pdf_page.get_rotation() in (90, 270)
    line = _line_height(boxes, is_sideways=is_sideways) if boxes else _USUAL_LINE
    width = column[1] - column[3] if is_sideways else column[2] - column[0]
    fitting = min(framing.room / (width + 1.5 * line), framing.most_line / line)
    least = framing.least_line / line if boxes else 0
    return max(fitting if fitting >= _SQUEEZE * least else least, whole)


def _line_height(boxes: Sequence[Box], *, is_sideways: bool = False) -> float:
    return max(median(abs(box[2] - box[0] if is_sideways else box[1] - box[3]) for box in boxes), 1)
