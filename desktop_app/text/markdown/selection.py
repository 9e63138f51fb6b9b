"""Cuts a document down to what the user selected, keeping its structure and its citations."""

from collections.abc import Iterator

from msgspec.structs import replace

from desktop_app.text.markdown.runs import Position, runs_of, spans_of
from desktop_app.text.markdown.tree import (
    Document,
    Inlines,
    Listing,
    Marker,
    Node,
    Paragraph,
    Quote,
    Rule,
    Table,
    Text,
)


def cut(document: Document, start: Position, end: Position) -> Document:
    """Return the selected part of a document.

    A claim that is selected only in part still gets its marker, so no cited words leave without it.
    """
    runs = [
        slice_of(run, start[1] if index == start[0] else 0, end[1] if index == end[0] else None)
        if start[0] <= index <= end[0]
        else ()
        for index, run in enumerate(runs_of(document))
    ]
    filled = [index for index, run in enumerate(runs) if run]
    if not filled:
        return ()
    last = runs[filled[-1]][-1]
    if isinstance(last, Text) and last.claim is not None:
        runs[filled[-1]] += (Marker(last.claim),)
    if len(filled) == 1 and _is_in_a_list_or_table(document, filled[0]):
        return (Paragraph(runs[filled[0]]),)
    return _rebuild(document, iter(runs))


def cut_to_claim(document: Document, claim: int) -> Document:
    places = [
        (index, offset)
        for index, run in enumerate(runs_of(document))
        for start, end, span in spans_of(run)
        if span.claim == claim
        for offset in (start, end)
    ]
    return cut(document, places[0], places[-1]) if places else ()


def slice_of(run: Inlines, start: int, end: int | None) -> Inlines:
    kept: list[Text | Marker] = []
    offset = 0
    for part in run:
        if end is not None and offset >= end:
            break
        if isinstance(part, Marker):
            if offset >= start:
                kept.append(part)
        elif text := part.text[max(0, start - offset) : None if end is None else end - offset]:
            kept.append(replace(part, text=text))
        offset += len(part.text) if isinstance(part, Text) else 1
    return tuple(kept)


def _is_in_a_list_or_table(document: Document, run: int) -> bool:
    for node in document:
        run -= sum(1 for _ in runs_of((node,)))
        if run < 0:
            return isinstance(node, Listing | Table)
    return False


def _rebuild(nodes: Document, runs: Iterator[Inlines]) -> Document:
    """Return `nodes` with their runs replaced by `runs`, less whatever that leaves empty."""
    kept: list[Node] = []
    for node in nodes:
        if isinstance(node, Rule):
            if kept:
                kept.append(node)
        elif isinstance(node, Quote):
            children = _rebuild(node.children, runs)
            if children:
                kept.append(Quote(children))
        elif isinstance(node, Listing):
            items = [_rebuild(item, runs) for item in node.items]
            if filled := [index for index, item in enumerate(items) if item]:
                number = None if node.start is None else node.start + filled[0]
                kept.append(Listing(tuple(items[filled[0] : filled[-1] + 1]), number))
        elif isinstance(node, Table):
            header, *body = [tuple(next(runs) for _ in row) for row in node.rows]
            if any(header) or any(map(any, body)):  # Figures mean little without their headings.
                kept.append(Table(node.alignments, (node.rows[0], *filter(any, body))))
        elif inlines := next(runs):
            kept.append(replace(node, inlines=inlines))
    while kept and isinstance(kept[-1], Rule):
        kept.pop()
    return tuple(kept)
