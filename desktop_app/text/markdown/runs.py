"""A document as a sequence of runs: its paragraphs, headings, code blocks and cells, in reading order."""

from collections.abc import Iterator

from desktop_app.text.markdown.tree import Document, Heading, Inlines, Listing, Quote, Rule, Table, Text

MARKER = "\ufffc"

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
