"""A document as a sequence of runs: its paragraphs, headings, code blocks and cells, in reading order."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec.structs import replace

from desktop_app.text.markdown.tree import Document, Heading, Inlines, Listing, Node, Quote, Rule, Table, Text

MARKER = "\ufffc"
_T = TypeVar("_T")

Position = tuple[int, int]
"""The index of a run, and an offset into its `text_of`."""


def runs_of(document: Document) -> Iterator[Inlines]:
    return (run for run, _ in labelled_runs(document))


def labelled_runs(document: Document) -> Iterator[tuple[Inlines, bool]]:
    """Yield each run, and whether it is a heading or the head of a column."""
    for node in document:
        if isinstance(node, Quote):
            yield from labelled_runs(node.children)
        elif isinstance(node, Listing):
            for item in node.items:
                yield from labelled_runs(item)
        elif isinstance(node, Table):
            yield from ((cell, index == 0) for index, row in enumerate(node.rows) for cell in row)
        elif not isinstance(node, Rule):
            yield node.inlines, isinstance(node, Heading)


def with_run(document: Document, index: int, run: Inlines) -> Document:
    """Return the document with another run at `index`. Every other node and row stays the same object."""
    for at, node in enumerate(document):
        if index < (count := _count_runs(node)):
            return _with_item(document, at, _node_with_run(node, index, run))
        index -= count
    raise IndexError(index)


def text_of(run: Inlines) -> str:
    """Return the run's text, with one character for each marker."""
    return "".join(part.text if isinstance(part, Text) else MARKER for part in run)


def words_of(run: Inlines) -> str:
    return "".join(part.text for part in run if isinstance(part, Text))


def spans_of(run: Inlines) -> Iterator[tuple[int, int, Text]]:
    """Yield each stretch of text, with where it starts and ends in `text_of`."""
    offset = 0
    for part in run:
        if isinstance(part, Text):
            yield offset, offset + len(part.text), part
        offset += len(part.text) if isinstance(part, Text) else 1


def _count_runs(node: Node) -> int:
    if isinstance(node, Table):
        return len(node.rows) * len(node.alignments)
    if isinstance(node, Quote):
        return sum(map(_count_runs, node.children))
    if isinstance(node, Listing):
        return sum(_count_runs(child) for item in node.items for child in item)
    return 0 if isinstance(node, Rule) else 1


def _node_with_run(node: Node, index: int, run: Inlines) -> Node:
    if isinstance(node, Table):
        row, column = divmod(index, len(node.alignments))
        return replace(node, rows=_with_item(node.rows, row, _with_item(node.rows[row], column, run)))
    if isinstance(node, Quote):
        return Quote(with_run(node.children, index, run))
    if isinstance(node, Listing):
        items = with_run(tuple(map(Quote, node.items)), index, run)  # An item holds nodes, as a quote does.
        return replace(node, items=tuple(each.children for each in items if isinstance(each, Quote)))
    return replace(node, inlines=run)


def _with_item(items: tuple[_T, ...], at: int, item: _T) -> tuple[_T, ...]:
    return (*items[:at], item, *items[at + 1 :])
