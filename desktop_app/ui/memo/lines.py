"""A memo as the editor holds it: a flat list of lines, one for each block of the `QTextDocument`.

A line is a paragraph, a heading or a cell. Lines never change, so an edit makes a new list that shares all
the others, and the history of a memo is a list of such lists.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, groupby
from operator import ne
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from desktop_app.text.markdown import tree
from desktop_app.text.markdown.runs import text_of, with_run
from desktop_app.text.markdown.selection import slice_of
from desktop_app.text.markdown.tree import Alignment, Document, Inlines, Marker, Text

Nest = Literal["quote", "bullet", "number"]


class Style(Struct, frozen=True, cache_hash=True):
    """What a line is, and what it stands in."""

    kind: Literal["text", "heading", "code", "rule", "cell"] = "text"
    level: int = 0
    language: str = ""
    nest: tuple[Nest, ...] = ()
    """The quotes and lists around it, the outermost first."""
    is_item: bool = False
    """Whether it opens an item of the innermost of those lists."""
    start: int = 1
    """The first number of that list."""
    row: int = 0
    column: int = 0
    alignment: Alignment = "left"

    @property
    def list_depth(self) -> int:
        """Return the index in `nest` of the innermost list, or -1."""
        return max((depth for depth, each in enumerate(self.nest) if each != "quote"), default=-1)


PLAIN = Style()


class Line(Struct, frozen=True, cache_hash=True):
    parts: Inlines = ()
    style: Style = PLAIN

    @property
    def text(self) -> str:
        """Return the text, with one character for each marker. A place in a line is an offset into this."""
        return text_of(self.parts)

    @property
    def is_cell(self) -> bool:
        return self.style.kind == "cell"

    @property
    def is_blank(self) -> bool:
        """Say whether it is only room to type in, which is not stored."""
        return not self.parts and self.style.kind not in ("cell", "rule")

    def between(self, start: int, end: int | None = None) -> Inlines:
        """Return the parts between two offsets."""
        return slice_of(self.parts, start, end)

    def part_at(self, offset: int) -> Text | Marker | None:
        """Return the character or marker that follows `offset`."""
        return next(iter(self.between(offset, offset + 1)), None) if offset >= 0 else None

    def holding(self, parts: Iterable[Text | Marker]) -> "Line":
        """Return a line of the same style with other parts."""
        return Line(joined(parts), self.style)


Lines = tuple[Line, ...]


def lines_of(body: Document) -> Lines:
    return tuple(_flattened(body, PLAIN))


def body_of(lines: Sequence[Line]) -> Document:
    return _nested([line for line in lines if not line.is_blank], 0)


class BodyBuilder:
    """Gives what `body_of` gives. After typing in one line, it takes all the rest from the body before."""

    def __init__(self) -> None:
        self._lines: Lines = ()
        self._body: Document = ()

    def of(self, lines: Lines) -> Document:
        (head, tail), old = common_ends(self._lines, lines), self._lines
        if len(old) == len(lines) == head + 1 + tail and _is_same_run(old[head], lines[head]):
            index = sum(1 for line in lines[:head] if line.parts or line.is_cell)
            self._body = with_run(self._body, index, lines[head].parts)
        else:
            self._body = body_of(lines)
        self._lines = lines
        return self._body


def padded(lines: Iterable[Line]) -> Lines:
    """Put a line to type in on both sides of each table, and never leave no line at all."""
    result: list[Line] = []
    for line in lines:
        if _opens_table(line) and (not result or result[-1].is_cell):
            result.append(Line())
        result.append(line)
    if not result or result[-1].style.kind in ("cell", "rule"):
        result.append(Line())
    return tuple(result)


def table_around(lines: Sequence[Line], index: int) -> range:
    """Return the indexes of all the cells of the table that has a cell at `index`."""
    first, end = index, index + 1
    while not _opens_table(lines[first]):
        first -= 1
    while end < len(lines) and lines[end].is_cell and not _opens_table(lines[end]):
        end += 1
    return range(first, end)


def row_around(lines: Sequence[Line], index: int) -> range:
    """Return the indexes of the cells of the row that has a cell at `index`. Any other line stands alone."""
    end = index + 1
    while end < len(lines) and lines[end].style.column:
        end += 1
    return range(index - lines[index].style.column, end)


def table_of(cells: Sequence[Line]) -> tree.Table:
    rows = [list(row) for _, row in groupby(cells, lambda cell: cell.style.row)]
    alignments = tuple(cell.style.alignment for cell in rows[0])
    return tree.Table(alignments, tuple(tuple(cell.parts for cell in row) for row in rows))


def joined(parts: Iterable[Text | Marker]) -> Inlines:
    """Join neighbours of one style, and drop empty text."""
    result: list[Text | Marker] = []
    for part in parts:
        last = result[-1] if result else None
        if isinstance(part, Text) and isinstance(last, Text) and replace(last, text=part.text) == part:
            result[-1] = replace(last, text=last.text + part.text)
        elif isinstance(part, Marker) or part.text:
            result.append(part)
    return tuple(result)


def common_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """Count the items with which both start, and those of the rest with which both end."""
    most = min(len(old), len(new))
    head = next(compress(count(), map(ne, old, new)), most)
    tail = next(compress(count(), map(ne, reversed(old), reversed(new))), most)
    return head, min(tail, most - head)


def _is_same_run(old: Line, new: Line) -> bool:
    return old.style == new.style and old.style.kind != "rule" and not (old.is_blank or new.is_blank)


def _opens_table(line: Line) -> bool:
    return line.style.kind == "cell" and line.style.row == line.style.column == 0


def _flattened(nodes: Document, around: Style) -> Iterator[Line]:
    for node in nodes:
        if isinstance(node, tree.Paragraph):
            yield Line(node.inlines, around)
        elif isinstance(node, tree.Heading):
            yield Line(node.inlines, replace(around, kind="heading", level=node.level))
        elif isinstance(node, tree.Code):
            yield Line(node.inlines, replace(around, kind="code", language=node.language))
        elif isinstance(node, tree.Rule):
            yield Line((), replace(around, kind="rule"))
        elif isinstance(node, tree.Quote):
            yield from _flattened(node.children, replace(around, nest=(*around.nest, "quote")))
        elif isinstance(node, tree.Listing):
            nest: Nest = "bullet" if node.start is None else "number"
            inside = Style(
                nest=(*around.nest, nest), is_item=True, start=1 if node.start is None else node.start
            )
            for item in node.items:
                yield from _flattened(item, inside)
        else:
            for row, cells in enumerate(node.rows):
                for column, (cell, alignment) in enumerate(zip(cells, node.alignments, strict=True)):
                    yield Line(cell, Style("cell", row=row, column=column, alignment=alignment))
        if around.is_item:
            around = replace(around, is_item=False)


def _nested(lines: list[Line], depth: int) -> Document:
    nodes: list[tree.Node] = []
    for nest, group in groupby(lines, lambda line: line.style.nest[depth : depth + 1]):
        inside = list(group)
        if not nest:
            nodes += _leaves(inside)
        elif nest == ("quote",):
            nodes.append(tree.Quote(_nested(inside, depth + 1)))
        else:
            items: list[list[Line]] = []
            for line in inside:
                if not items or (line.style.is_item and line.style.list_depth == depth):
                    items.append([])
                items[-1].append(line)
            start = inside[0].style.start if nest == ("number",) else None
            nodes.append(tree.Listing(tuple(_nested(item, depth + 1) for item in items), start))
    return tuple(nodes)


def _leaves(lines: list[Line]) -> Iterator[tree.Node]:
    for index, line in enumerate(lines):
        style = line.style
        if style.kind == "text":
            yield tree.Paragraph(line.parts)
        elif style.kind == "heading":
            yield tree.Heading(style.level, line.parts)
        elif style.kind == "code":
            yield tree.Code(line.parts, style.language)
        elif style.kind == "rule":
            yield tree.Rule()
        elif _opens_table(line):
            yield table_of(lines[index : table_around(lines, index).stop])
