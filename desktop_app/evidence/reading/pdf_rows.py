"""Puts the lines of a PDF page into rows: what stands side by side, and belongs together.

The order of drawing is a good guide to prose and to cells that wrap, so it comes first. Lines drawn one
under another make a stack, which is a paragraph or a cell. Stacks drawn one beside another make a row.
Some programs draw a table column by column, or a form's values last. Their rows are then joined by height
alone, but only where several in turn hold figures or many cells, so that columns of prose stay apart.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from msgspec import Struct

from desktop_app.evidence.reading.pdf_lines import PdfLine

_FIGURE = re.compile(r"[^\s\d]{0,4} ?\d[\d\s.,'’/:–-]*[^\s\d]{0,3}|[-–—]")
_YEAR = re.compile(r"(?<![\d/.-])(?:19|20)\d\d\b(?![/.-]\d)")
_LINE_SPACING = 1.8
_ROW_SPACING = 4
_TALLEST_CELL = 8
_LOOK_AHEAD = 40
_WIDEST_ROW = 100


class Stack(Struct, gc=False):
    """Lines one under another: a paragraph, or a cell."""

    lines: list[PdfLine]
    left: float
    right: float

    @classmethod
    def of(cls, lines: list[PdfLine]) -> "Stack":
        if len(lines) == 1:
            return cls(lines, lines[0].left, lines[0].right)
        return cls(lines, min(line.left for line in lines), max(line.right for line in lines))

    @property
    def top(self) -> float:
        return self.lines[0].baseline + 0.75 * self.lines[0].size

    @property
    def bottom(self) -> float:
        return self.lines[-1].baseline - 0.25 * self.lines[-1].size


Row = list[Stack]


def is_figure(text: str) -> bool:
    return len(text) < 30 and _FIGURE.fullmatch(text) is not None


def is_prose(lines: Sequence[PdfLine]) -> bool:
    """Tell whether lines run on from one to the next, as those of a column of cells do not."""
    running = sum(
        (lower.text[0].islower() and " " in upper.text) or _is_long(upper.text)
        for upper, lower in pairwise(lines)
    )
    return running > 0 and running * 2 >= len(lines) - 1


def rows_of(lines: list[PdfLine], is_bold: Callable[[PdfLine], bool], values: list[PdfLine]) -> list[Row]:
    """Return the rows in reading order. `values` are a form's, and go beside their labels."""
    stacks = list(_stacks(lines, is_bold))
    rows = _rejoin_columns(list(_side_by_side(_split_columns(stacks, lines))))
    for value in values:
        _put_beside_label(value, rows)
    for row in rows:
        row.sort(key=attrgetter("left"))
    return rows


def _is_long(text: str) -> bool:
    return text.count(" ") >= 7 or (len(text) > 15 and text[-1] >= "\u2e80" and text[0] >= "\u2e80")


def _stacks(lines: list[PdfLine], is_bold: Callable[[PdfLine], bool]) -> Iterator[Stack]:
    start = 0
    for index in range(1, len(lines)):
        if not (_is_under(lines[index], lines[index - 1]) and _runs_on(lines, start, index, is_bold)):
            yield Stack.of(lines[start:index])
            start = index
    if lines:
        yield Stack.of(lines[start:])


def _is_under(lower: PdfLine, upper: PdfLine) -> bool:
    return (
        0.5 * upper.size < upper.baseline - lower.baseline < _LINE_SPACING * upper.size
        and abs(upper.size - lower.size) < 0.15 * upper.size
        and upper.shares_width_with(lower)
    )


def _runs_on(lines: list[PdfLine], start: int, index: int, is_bold: Callable[[PdfLine], bool]) -> bool:
    """Tell whether `lines[index]` goes on with the stack that began at `start`, and opens no new row."""
    upper, lower = lines[index - 1], lines[index]
    if is_figure(upper.text) and is_figure(lower.text):
        return False
    before = lines[start - 1]
    follows_cell = start > 0 and before.baseline < lines[start].baseline + upper.size
    if follows_cell and before.shares_width_with(lower) and not before.shares_width_with(upper):
        return False
    beside = lines[index + 1] if index + 1 < len(lines) else None
    if beside is None or not beside.is_level_with(lower):
        return True
    # It is the last line of a cell that is set at the foot of its row, or the first cell under a title.
    if any(beside.shares_width_with(line) for line in lines[start:index]):
        return False
    if lower.text[0].islower():
        return True
    ahead = lines[index + 2 : index + _LOOK_AHEAD]
    below = next((line for line in ahead if line.baseline < lower.baseline - 0.5 * lower.size), None)
    above = lines[start - 1] if start else None
    pitches = [lower.baseline - below.baseline] if below else []
    if above and above.baseline > lines[start].baseline + 0.5 * lower.size:
        pitches.append(above.baseline - lines[start].baseline)
    is_closer = upper.baseline - lower.baseline < min(pitches, default=0) - 0.03 * lower.size
    return is_closer and is_bold(upper) == is_bold(lower)


def _split_columns(stacks: list[Stack], lines: list[PdfLine]) -> Iterator[Stack]:
    """Break up each stack that is really a column: it is no prose, and cells stand beside all its lines."""
    by_height: list[PdfLine] = []
    heights: list[float] = []
    for stack in stacks:
        if len(stack.lines) < 2 or is_prose(stack.lines):
            yield stack
            continue
        if not by_height:
            by_height = sorted(lines, key=attrgetter("baseline"))
            heights = [line.baseline for line in by_height]
        in_rows, last_text = 0, stack.lines[-1].text
        ends_in_value = is_figure(last_text) and len(last_text) > 4 and not _YEAR.search(last_text)
        for line in stack.lines:
            first = bisect_left(heights, line.baseline - 0.3 * line.size)
            last = min(bisect_right(heights, line.baseline + 0.3 * line.size), first + _WIDEST_ROW)
            others = [other.text for other in by_height[first:last] if other is not line]
            is_tall = len(stack.lines) > 4 and len(others) > 1 and not any(map(_is_long, others))
            in_rows += is_tall or any(map(is_figure, others)) or (ends_in_value and len(others) > 1)
        if in_rows >= 0.75 * len(stack.lines):
            yield from (Stack.of([line]) for line in stack.lines)
        else:
            yield stack


def _side_by_side(stacks: Iterator[Stack]) -> Iterator[Row]:
    row: Row = []
    for stack in stacks:
        if row and not _joins(stack, row):
            yield row
            row = []
        row.append(stack)
    if row:
        yield row


def _joins(stack: Stack, row: Row) -> bool:
    previous = row[-1]
    if len(stack.lines) == 1 == len(previous.lines) and stack.lines[0].is_level_with(previous.lines[0]):
        return True
    size = min(stack.lines[0].size, previous.lines[0].size)
    if min(stack.top, previous.top) - max(stack.bottom, previous.bottom) < 0.3 * size:
        return False
    if any(stack.left < other.right and other.left < stack.right for other in row[-_WIDEST_ROW:]):
        return False
    if min(len(stack.lines), len(previous.lines)) > _TALLEST_CELL:
        return False
    top, bottom = stack.top - previous.top, stack.bottom - previous.bottom
    return min(abs(top), abs(bottom), abs(top + bottom) / 2) < 0.75 * size


def _rejoin_columns(rows: list[Row]) -> list[Row]:
    """Join the rows that are level with each other, where they make a table."""
    for levels in _shared_levels(rows):
        telling = sum(len(level) > 2 or any(map(_holds_only_figures, level)) for level in levels)
        if len(levels) < 2 or telling < 0.5 * len(levels) or _has_prose(levels):
            continue
        if len(levels) == 2 and not any(_holds_only_figures(row) for row in levels[-1]):
            continue
        for level in levels:
            home = max(level, key=lambda row: (len(row), -row[0].left))
            for row in level:
                if row is not home:
                    home += row
                    row.clear()
    return _downwards([row for row in rows if row])


def _shared_levels(rows: list[Row]) -> Iterator[list[list[Row]]]:
    """Yield each unbroken series of heights at which several rows stand."""
    levels: list[list[Row]] = []
    for row in sorted(rows, key=lambda row: -_level_line(row).baseline):
        if (
            len(row) == 1
            and len(row[0].lines) > 1
            and (len(row[0].lines) > 3 or _is_long(row[0].lines[0].text))
        ):
            continue
        if levels and _level_line(row).is_level_with(_level_line(levels[-1][0])):
            levels[-1].append(row)
        else:
            levels.append([row])
    series: list[list[Row]] = []
    for level in levels:
        if len(level) > 1:
            line = _level_line(level[0])
            if series and _level_line(series[-1][0]).baseline - line.baseline > _ROW_SPACING * line.size:
                yield series
                series = []
            series.append(level)
    if series:
        yield series


def _level_line(row: Row) -> PdfLine:
    for stack in row:
        if len(stack.lines) == 1:
            return stack.lines[0]
    return row[0].lines[0]


def _holds_only_figures(row: Row) -> bool:
    return all(len(stack.lines) == 1 and is_figure(stack.lines[0].text) for stack in row)


def _has_prose(levels: list[list[Row]]) -> bool:
    widest = [max(level, key=lambda row: row[0].right - row[0].left) for level in levels]
    return all(len(row) == 1 for row in widest) and is_prose([row[0].lines[0] for row in widest])


def _downwards(rows: list[Row]) -> list[Row]:
    """Sort each series of rows with several cells from the top down, if all share some width."""
    start = 0
    for end in range(len(rows) + 1):
        if end == len(rows) or len(rows[end]) < 2:
            series = rows[start:end]
            if len(series) > 1:
                lefts = (min([stack.left for stack in row]) for row in series)
                rights = (max([stack.right for stack in row]) for row in series)
                if max(lefts) < min(rights):
                    rows[start:end] = sorted(series, key=lambda row: -_level_line(row).baseline)
            start = end + 1
    return rows


def _put_beside_label(value: PdfLine, rows: list[Row]) -> None:
    """Add a form's value to the nearest line on its level, or else under the nearest line above."""
    places = [
        (number, stack, line) for number, row in enumerate(rows) for stack in row for line in stack.lines
    ]

    def distance(place: tuple[int, Stack, PdfLine]) -> tuple[bool, float]:
        line = place[2]
        rise, aside = line.baseline - value.baseline, max(line.left - value.right, value.left - line.right, 0)
        if abs(rise) < 0.7 * max(line.size, value.size):
            return False, aside
        return True, aside + (rise if rise > 0 else -4 * rise)

    if not places:
        rows.append([Stack.of([value])])
        return
    number, stack, line = nearest = min(places, key=distance)
    if distance(nearest)[0]:
        rows.insert(number + 1, [Stack.of([value])])
    elif len(stack.lines) == 1:
        rows[number].append(Stack.of([value]))
    else:
        at = stack.lines.index(line)
        stack.lines.insert(at + (value.left > line.left), value)
