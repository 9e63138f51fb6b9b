"""A report as its file lays it out, before anything in it is taken for a citation."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple, replace

NOTE_MARK = "\ufff9"
"""The text of a run that refers to a note."""


class DraftRun(Struct, frozen=True, gc=False):
    """Text with one look. What is raised is written so, as in `¹²`."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    struck: bool = False
    link: str = ""
    note: str = ""
    """Its key in `Draft.notes`."""


class Words:
    """The runs of a paragraph or a cell, as one string that can be searched and cut."""

    def __init__(self, runs: Iterable[DraftRun] = ()) -> None:
        self.runs: list[DraftRun] = []
        for _, group in groupby((run for run in runs if run.text), key=lambda run: astuple(run)[1:]):
            first, *rest = group
            self.runs.append(replace(first, text=first.text + "".join(run.text for run in rest)))
        self.text = "".join(run.text for run in self.runs)
        self._starts = list(accumulate((len(run.text) for run in self.runs), initial=0))

    def placed(self) -> Iterator[tuple[int, int, DraftRun]]:
        """Yield each run, with where it starts and ends."""
        return zip(self._starts, self._starts[1:], self.runs, strict=False)

    def links(self) -> Iterator[tuple[int, int, str]]:
        """Yield where each link starts and ends, and its target."""
        for link, group in groupby(self.placed(), key=lambda placed: placed[2].link):
            if link:
                spans = list(group)
                yield spans[0][0], spans[-1][1], link

    def run_at(self, offset: int) -> DraftRun:
        return self.runs[bisect_right(self._starts, offset) - 1]

    def cut(self, start: int, end: int) -> list[DraftRun]:
        runs = []
        index = bisect_right(self._starts, start) - 1
        while start < end and index < len(self.runs) and self._starts[index] < end:
            run, offset = self.runs[index], self._starts[index]
            runs.append(replace(run, text=run.text[max(start - offset, 0) : end - offset]))
            index += 1
        return runs

    def stripped(self) -> "Words":
        if self.text == self.text.strip():
            return self
        return Words(self.cut(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip())))

    def lines(self) -> "list[Words]":
        if "\n" not in self.text:
            return [self]
        lines, start = [], 0
        for line in self.text.split("\n"):
            if line.strip():
                lines.append(Words(self.cut(start, start + len(line))).stripped())
            start += len(line) + 1
        return lines


def joined(parts: Iterable[Words], between: str) -> Words:
    runs = [run for part in parts if part.text for run in (DraftRun(between), *part.runs)]
    return Words(runs[1:])


Kind = Literal["paragraph", "heading", "item", "quote", "code"]


class DraftParagraph(Struct, frozen=True):
    """A paragraph, a heading, or the first paragraph of an item."""

    words: Words
    kind: Kind = "paragraph"
    level: int = 0
    """A heading's level. For anything else, how many lists it stands in."""
    number: int | None = None
    """An item's number, unless it has a bullet."""


class Cells(Struct, frozen=True):
    """A table. Its first row is the header."""

    rows: list[list[Words]]


Block = DraftParagraph | Cells


class Draft(Struct, frozen=True):
    blocks: list[Block]
    notes: dict[str, Words] = {}
    """Footnotes and endnotes."""
    title: str = ""


def words_in(blocks: Iterable[Block]) -> Iterator[Words]:
    for block in blocks:
        if isinstance(block, DraftParagraph):
            yield block.words
        else:
            yield from (cell for row in block.rows for cell in row)


class MergedCell(Struct, frozen=True):
    words: Words
    columns: int = 1
    rows: int = 1


def table_of(rows: Iterable[Iterable[MergedCell]]) -> Cells:
    """Lay cells out in columns. The places that a merged one covers are left empty."""
    laid: list[list[Words]] = []
    covered_until: dict[int, int] = {}
    for index, row in enumerate(rows):
        cells: list[Words] = []
        for cell in row:
            while covered_until.get(len(cells), 0) > index:
                cells.append(Words())
            covered_until |= dict.fromkeys(range(len(cells), len(cells) + cell.columns), index + cell.rows)
            cells += [cell.words, *[Words()] * (cell.columns - 1)]
        laid.append(cells)
    return Cells([row for row in laid if any(cell.text for cell in row)])
