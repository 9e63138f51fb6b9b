"""Finds each column's value in the text of a reply.

Claude is asked for `Name: value` lines. It may also put them in bold, in a list or in a Markdown table, run
them together, reorder, repeat or omit them, and write prose around them. Offsets count in the whole text.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from msgspec import Struct

from desktop_app.model.table.columns import name_key
from desktop_app.text.spans import Span

_LINE = re.compile(r"[^\n]+")
_ORNAMENT = re.compile(r"[\s>#]*(?:(?:[-*+•]|\d{1,2}[.)])\s+)?")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s+")
_JOINT = re.compile(r"[;.,|]\s+")
_NAME_END = re.compile(r"[*_`]*[:：](?:[*_`]+(?=\s|$)|\*\*)?|[*_`]*\s[-–—=]\s")
_ASIDE = re.compile(r"\s*[(\[][^()\[\]]*[)\]][*_`]*$")
_BAR = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[\s|:-]*")
_NAME_REACH = 120


class GivenValue(Struct):
    """A value that the reply gives for a column."""

    name: str
    value: Span
    whole: Span
    """With its label. A citation anywhere in this is the value's."""


def find_entries(
    text: str, names: Sequence[str], block_starts: Collection[int]
) -> tuple[list[GivenValue], list[Span]]:
    """Return the entries in order, and the stretches of text that they take up."""
    keys = {name_key(name): name for name in names}
    lines = [line.span() for line in _LINE.finditer(text) if not line[0].isspace()]
    entries: list[GivenValue] = []
    taken: list[Span] = []
    at = 0
    while at < len(lines):
        is_table = text[slice(*lines[at])].lstrip().startswith("|")
        end = at + 1
        if is_table:
            while end < len(lines) and text[slice(*lines[end])].lstrip().startswith("|"):
                end += 1
            found = list(_in_table(text, lines[at:end], keys))
        else:
            found = _in_line(text, lines[at], keys, block_starts)
            if found:
                end += _run_on(text, found[-1], lines, end, keys)
        if found:
            entries += found
            taken.append((lines[at][0] if is_table else found[0].whole[0], lines[end - 1][1]))
        at = end
    return entries, taken


def _column_named(label: str, keys: Mapping[str, str]) -> str | None:
    return keys.get(name_key(label)) or keys.get(name_key(_ASIDE.sub("", label.strip())))


def _label_at(text: str, start: int, end: int, keys: Mapping[str, str]) -> tuple[str, int] | None:
    """Return the column whose name opens this stretch, and where its value starts."""
    end = min(end, start + _NAME_REACH)
    ornament = _ORNAMENT.match(text, start, end)
    found = None
    for mark in _NAME_END.finditer(text, start, end):
        for begin in (start, ornament.end() if ornament else start):
            if name := _column_named(text[begin : mark.start()], keys):
                found = name, mark.end()  # The longest wins: `Revenue - Europe` is not `Revenue`.
        if re.search("[:：]", mark[0]):
            break
    return found


def _in_line(
    text: str, line: Span, keys: Mapping[str, str], block_starts: Collection[int]
) -> list[GivenValue]:
    start, end = line
    # The service can leave out the break between two lines that it cites.
    places = {start, *(each for each in block_starts if start < each < end)}
    places.update(joint.end() for joint in _JOINT.finditer(text, start, end))
    labels: list[tuple[int, str, int]] = []
    for place in sorted(places):
        is_free = not labels or place >= labels[-1][2]
        # Within a line, only what follows an entry or a sentence can be one.
        may_open = place == start or labels or text[start:place].rstrip().endswith((".", ":"))
        if is_free and may_open and (label := _label_at(text, place, end, keys)):
            labels.append((place, *label))
    ends = [place for place, _, _ in labels[1:]] + [end]
    return [
        GivenValue(name, (value, stop), (place, stop))
        for (place, name, value), stop in zip(labels, ends, strict=False)
    ]


def _run_on(text: str, entry: GivenValue, lines: Sequence[Span], first: int, keys: Mapping[str, str]) -> int:
    """Give a label that stands alone the line or the list below it. Return how many lines that takes."""
    if text[slice(*entry.value)].strip(" \t*_`"):
        return 0
    count = 0
    while first + count < len(lines):
        start, end = lines[first + count]
        is_item, is_next = _ITEM.match(text, start, end), text.count("\n", entry.value[1], start) == 1
        if _label_at(text, start, end, keys) or not (is_item or (is_next and not count)):
            break
        entry.value, entry.whole = (entry.value[0], end), (entry.whole[0], end)
        count += 1
    return count


def _in_table(text: str, lines: Sequence[Span], keys: Mapping[str, str]) -> Iterator[GivenValue]:
    """Read a table that has the names along its top, or else down its side."""
    rows = []
    for start, end in (line for line in lines if not _RULE.fullmatch(text, *line)):
        bars = [bar.start() for bar in _BAR.finditer(text, start, end)]
        cells = [(left + 1, right) for left, right in pairwise([*bars, end])]
        rows.append(cells if text[slice(*cells[-1])].strip() else cells[:-1])
    names = [[_column_named(text[slice(*cell)].rstrip(" :*"), keys) for cell in row] for row in rows]
    down_the_side = sum(bool(row[0]) for row in names if len(row) > 1)
    if names and len(rows) > 1 and sum(map(bool, names[0])) >= max(down_the_side, 1):
        for row in rows[1:]:
            yield from (
                GivenValue(name, cell, cell) for name, cell in zip(names[0], row, strict=False) if name
            )
        return
    for named, row in zip(names, rows, strict=True):
        if len(row) > 1 and named[0]:
            yield GivenValue(named[0], row[1], (row[0][0], row[-1][1]))
