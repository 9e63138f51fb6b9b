"""Sorts out the header of a PDF table that has several levels.

A browser draws a header cell by cell, so a heading that is as tall as the header comes between those of the
upper level, at a height of its own. Rows that were made in the order of drawing then mix the levels up.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from desktop_app.evidence.reading.pdf_rows import Row, Stack

_TALLEST_HEADER = 5
_UNCOVERED = 0.35
"""What it costs to leave a column under no heading. To be off by the width of a column costs 1."""
_LONE = 0.2
"""And to give a heading one column alone."""
_WIDEST_SPAN = 24


class _Alignment(NamedTuple):
    anchor: Callable[[Stack, Stack], float]
    """Gives the place of a span from its first and last cell."""
    strictness: float
    """Edges that are flush meet exactly, while a centre shifts with the widths of the columns."""


_ALIGNMENTS = (
    _Alignment(lambda first, last: (first.left + first.right + last.left + last.right) / 4, 1),
    _Alignment(lambda first, last: first.left, 8),
    _Alignment(lambda first, last: last.right, 8),
)


def strays_before(earlier: Sequence[Row], header: list[Row], body: Row) -> int:
    """Count the last rows of `earlier` that belong to the header, which begins no higher than they do."""
    foot, size = min(stack.bottom for row in header for stack in row), body[0].lines[0].size
    highest, found = max(stack.top for row in header for stack in row), 0
    for count, row in enumerate(reversed(earlier), 1):
        top, bottom = max(stack.top for stack in row), min(stack.bottom for stack in row)
        is_over_body = body[0].left - size < row[0].right and row[-1].left < body[-1].right + size
        if not (is_over_body and foot - size / 2 < bottom and top < foot + _TALLEST_HEADER * size):
            break
        if top < highest - size / 4:
            found = count
        highest = max(highest, top)
    return found


def by_level(row: Row) -> list[Row]:
    """Divide a row by where its cells end, from the top down."""
    levels: list[Row] = []
    for stack in sorted(row, key=lambda stack: -stack.bottom):
        if not levels or levels[-1][0].bottom - stack.bottom > stack.lines[0].size / 4:
            levels.append([])
        levels[-1].append(stack)
    return [sorted(level, key=lambda stack: stack.left) for level in levels]


def with_tall_headings_lowered(header: list[Row]) -> tuple[list[Row], Row]:
    """Move the headings that are as tall as the header into its last row. Return that row as it was."""
    *upper, last = sorted(header, key=lambda row: (-round(min(stack.bottom for stack in row)), len(row)))
    if len(last) < 2:
        return header, []
    kept: list[Row] = []
    lowered = list(last)
    for row in upper:
        kept.append([])
        for stack in row:
            is_aside = stack.right < last[0].left or stack.left > last[-1].right
            is_alone = not any(stack.left < other.right and other.left < stack.right for other in lowered)
            (lowered if is_aside and is_alone else kept[-1]).append(stack)
    return [*filter(None, kept), sorted(lowered, key=lambda stack: stack.left)], last


def spans_over(headings: Row, under: Row) -> Sequence[tuple[int, int]]:
    """Return the first and last cell of `under` that each heading stands over. There are at least as many.

    The headings are all centred, all flush left or all flush right. The spans that fit best are taken.
    """
    share, left_over = divmod(len(under), len(headings))
    texts = [stack.lines[-1].text for stack in under]
    if len(under) == len(headings) or (
        not left_over and len(headings) > 1 and texts[share:] == texts[:-share]
    ):
        return [(first, first + share - 1) for first in range(0, len(under), share)]
    return min(_best_fit(headings, under, alignment) for alignment in _ALIGNMENTS)[1]


def _best_fit(headings: Row, under: Row, alignment: _Alignment) -> tuple[float, tuple[tuple[int, int], ...]]:
    anchor, strictness = alignment
    pitch = max(median(right.right - left.right for left, right in pairwise(under)), 1)

    @cache
    def best(number: int, first: int) -> tuple[float, tuple[tuple[int, int], ...]]:
        """Return the cost and the spans of the headings from `number` on, over the cells from `first` on."""
        if number == len(headings):
            return _UNCOVERED * (len(under) - first), ()
        end, place = len(under) - (len(headings) - number - 1), anchor(headings[number], headings[number])
        choices = []
        if first + 1 < end:
            cost, spans = best(number, first + 1)
            choices.append((cost + _UNCOVERED, spans))
        for last in range(first, min(end, first + _WIDEST_SPAN)):
            cost, spans = best(number + 1, last + 1)
            off = abs(anchor(under[first], under[last]) - place) / pitch
            choices.append(
                (cost + strictness * off + (_LONE if first == last else 0), ((first, last), *spans))
            )
        return min(choices)

    return best(0, 0)
