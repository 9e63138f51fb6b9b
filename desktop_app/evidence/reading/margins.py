"""Finds a PDF's running headers, footers and page numbers, which interrupt its sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

_DEPTH = 4  # Lines from the top and from the bottom.
_NEIGHBOURS = (-2, -1, 1, 2)  # Left and right pages may differ, and so may chapters.
_PAGE_NUMBER = re.compile(r"\b\d{1,4}\b")


def margin_lengths(pdf_pages: Sequence[Sequence[str]]) -> Iterator[tuple[int, int]]:
    """Count the characters of margin at the start and at the end of each PDF page."""
    edges = [
        {line: _forms(line, index) for line in (*lines[:_DEPTH], *lines[-_DEPTH:])}
        for index, lines in enumerate(pdf_pages)
    ]
    for index, lines in enumerate(pdf_pages):
        nearby = [edges[index + step] for step in _NEIGHBOURS if 0 <= index + step < len(edges)]
        known = {form for edge in nearby for forms in edge.values() for form in forms}
        repeated = {line for line, forms in edges[index].items() if forms & known}
        top, bottom = (takewhile(repeated.__contains__, order) for order in (lines, reversed(lines)))
        yield len("\n".join(top)), len("\n".join(bottom))


def _forms(line: str, pdf_page: int) -> set[str]:
    """Return the line as it is, and with each number in turn taken for one that counts the sheets."""
    numbers = _PAGE_NUMBER.finditer(line)
    return {line, *(f"{line[: at.start()]}\0{int(at[0]) - pdf_page}{line[at.end() :]}" for at in numbers)}
