"""Fits a table to the width of a page without breaking a number."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from desktop_app.text.markdown import tree
from desktop_app.text.markdown.runs import words_of

# All widths are counted in digits of the table's type.
_PAGE, _PADDING, _MARKER = 84, 2.5, 3
_UNBROKEN = re.compile(r"[^\s\d]*\d(?:\S| (?=\d))*(?: (?:[mb]illion|trillion|thousand|bn|mn?)\b)?|\S+")
"""A word, or a figure that must stay on one line, such as `1 234 567` or `$1.2 million`."""
_WIDEST = 36


class FittedTable(Struct, frozen=True):
    """A table, or some of its columns, that a page has room for."""

    table: tree.Table
    shares: tuple[float, ...]
    """Each column's part of the page's width."""


def fitted(table: tree.Table) -> Iterator[FittedTable]:
    """Yield the table whole or, if it is too wide, in parts that each repeat its first column."""
    columns = list(zip(*table.rows, strict=True))
    least = [max(map(_least_width, column)) for column in columns]
    for at, chosen in enumerate(_groups(least)):
        rows = [[row[index] for index in chosen] for row in table.rows]
        if at:
            for row in rows:  # Its markers have been given once.
                row[0] = tuple(each for each in row[0] if isinstance(each, tree.Text))
        part = tree.Table(tuple(table.alignments[index] for index in chosen), tuple(map(tuple, rows)))
        yield FittedTable(part, _shares([least[index] for index in chosen], rows))


def _groups(least: Sequence[float]) -> list[list[int]]:
    groups = [[0]]
    for index in range(1, len(least)):
        if len(groups[-1]) > 1 and sum(least[each] for each in groups[-1]) + least[index] > _PAGE:
            groups.append([0])
        groups[-1].append(index)
    return groups


def _shares(least: Sequence[float], rows: Sequence[Sequence[tree.Inlines]]) -> tuple[float, ...]:
    """Give each column what it needs, and the spare room to those whose text would wrap."""
    longest = [min(max(len(words_of(cell)) for cell in column), 60) for column in zip(*rows, strict=True)]
    wishes = [max(long - need, 0) + 2 for long, need in zip(longest, least, strict=True)]
    spare = max(_PAGE - sum(least), 0)
    widths = [need + spare * wish / sum(wishes) for need, wish in zip(least, wishes, strict=True)]
    return tuple(width / sum(widths) for width in widths)


def _least_width(cell: tree.Inlines) -> float:
    unbroken = max(map(len, _UNBROKEN.findall(words_of(cell))), default=0)
    markers = sum(isinstance(each, tree.Marker) for each in cell)
    return min(unbroken + _MARKER * markers, _WIDEST) + _PADDING
