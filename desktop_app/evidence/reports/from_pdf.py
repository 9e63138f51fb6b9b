"""Reads a PDF as a draft: its lines become paragraphs again, across pages, and its footnotes become notes."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise

from desktop_app.evidence.reading.pdf import opened
from desktop_app.evidence.reports.draft import Draft, Words
from desktop_app.evidence.reports.pdf_flow import LineJoiner, mark_broken_words
from desktop_app.evidence.reports.pdf_footnotes import without_footnotes
from desktop_app.evidence.reports.pdf_margins import without_margins, without_overlap
from desktop_app.evidence.reports.pdf_text import (
    Printed,
    PrintedPage,
    all_lines,
    loose_lines,
)
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.memos.audit import MOST_CHARACTERS

_MOST_PDF_PAGES = 1000


def pdf_draft(body: bytes) -> Draft:
    pages = without_margins(list(_printed_pages(body)))
    pages[1:] = [without_overlap(before, page) for before, page in pairwise(pages)]
    sizes: Counter[int] = Counter()
    for line in (line for page in pages for line in loose_lines(page)):
        sizes[round(line.size)] += len(line.words.text)
    if not any(pages):
        raise Unreadable(Reason.SCANNED)
    mark_broken_words([line for page in pages for line in all_lines(page)])
    notes: dict[str, Words] = {}
    for index, page in enumerate(pages):
        pages[index] = without_footnotes(page, pages[index - 1] if index else [], index, notes)
    return Draft(list(LineJoiner(pages, sizes).blocks()), notes)


def _printed_pages(body: bytes) -> Iterator[Printed]:
    length = 0
    with opened(body) as document:
        if len(document) > _MOST_PDF_PAGES:
            raise Unreadable(Reason.TOO_LARGE)
        for index in range(len(document)):
            with closing(document[index]) as pdf_page:
                page = list(PrintedPage(document, pdf_page).blocks())
            length += sum(len(line.words.text) for line in all_lines(page))
            if length > MOST_CHARACTERS:
                raise Unreadable(Reason.TOO_LARGE)
            yield page
