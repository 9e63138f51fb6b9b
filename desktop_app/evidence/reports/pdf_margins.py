"""Drops what a PDF report prints from page to page: headers, footers, numbers and doubled lines."""

import re
from itertools import pairwise
from statistics import median_high, median_low

from desktop_app.evidence.reading.margins import margin_lengths
from desktop_app.evidence.reports.addresses import ADDRESS
from desktop_app.evidence.reports.draft import Words
from desktop_app.evidence.reports.pdf_flow import ENTRY
from desktop_app.evidence.reports.pdf_text import (
    Printed,
    PrintedLine,
    loose_lines,
)
from desktop_app.evidence.reports.reference_lists import CITED_NUMBER

_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*\d{1,4}(?: ?(?:/|of) ?\d{1,4})?[-– ]*", re.IGNORECASE)
_LONGEST_OVERLAP = 5


def without_margins(pages: list[Printed]) -> list[Printed]:
    """Drop running headers, footers and page numbers. They stand outside the room that the text fills."""
    by_height = [sorted(loose_lines(page), key=lambda line: -line.baseline) for page in pages]
    lengths = margin_lengths([[line.words.text for line in lines] for lines in by_height])
    apart: set[int] = set()
    for lines, (top, bottom) in zip(by_height, lengths, strict=True):
        apart.update(map(id, [*_standing_apart(lines, top), *_standing_apart(lines[::-1], bottom)]))
    rest = [[line.baseline for line in lines if id(line) not in apart] for lines in by_height]
    tops, bottoms = ([heights[at] for heights in rest if heights] or [0] for at in (0, -1))
    highest, lowest = median_low(tops), median_high(bottoms)
    dropped = {
        id(line)
        for lines in by_height
        for line in lines
        if id(line) in apart and not lowest - line.size < line.baseline < highest + line.size
    }
    return [[block for block in page if id(block) not in dropped] for page in pages]


def _standing_apart(inwards: list[PrintedLine], repeated: int) -> list[PrintedLine]:
    """Return the lines at a page's edge that other pages repeat, if a gap parts them from the rest."""
    found = 0
    for count, (line, inner) in enumerate(pairwise(inwards[:4]), 1):
        repeated -= len(line.words.text) + 1
        if not _PAGE_NUMBER.fullmatch(line.words.text) and (repeated < -1 or _cites(line.words)):
            break
        if abs(line.baseline - inner.baseline) > 1.8 * line.size:
            found = count
    return inwards[:found]


def without_overlap(before: Printed, page: Printed) -> Printed:
    """Drop the lines that end the page before too. Some programs draw them twice, and hide one."""
    ending, opening = (
        [each.words.text if isinstance(each, PrintedLine) else id(each) for each in part]
        for part in (before[-_LONGEST_OVERLAP:], page[:_LONGEST_OVERLAP])
    )
    counts = (count for count in range(_LONGEST_OVERLAP, 0, -1) if ending[-count:] == opening[:count])
    return page[next(counts, 0) :]


def _cites(words: Words) -> bool:
    """Tell whether a line may hold a citation or an entry, which no running header does."""
    has_linked_words = any(run.link and not ADDRESS.search(run.text) for run in words.runs)
    return bool(has_linked_words or ENTRY.match(words.text) or CITED_NUMBER.search(words.text))
