"""The one parse of an answer, whole or as it streams.

Text is read as a flat list of units: top-level blocks, list items and table rows. While an answer grows,
reading resumes at the last unit whose start the new text cannot move, so an update costs what was added.

No input is refused and no text is dropped. Past a limit, Markdown is shown as it was typed: see
`MAX_LENGTH`, `inlines.MAX_STYLED`, `dialect.MAX_NESTING` and `dialect.MAX_COLUMNS`.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from markdown_it.token import Token
from msgspec import Struct

from desktop_app.text.markdown.dialect import dialect
from desktop_app.text.markdown.inlines import InlineReader
from desktop_app.text.markdown.piece import Piece
from desktop_app.text.markdown.runs import runs_of, words_of
from desktop_app.text.markdown.source import join_pieces
from desktop_app.text.markdown.tree import (
    Code,
    Document,
    Heading,
    Listing,
    Node,
    Paragraph,
    Quote,
    Rule,
    Table,
)

MAX_LENGTH = 1_000_000
"""Characters in an answer: about twice the most that a model can write in one response."""

_LANGUAGE = re.compile(r"[\w+#.-]{0,30}")
_CELL_BREAK = re.compile(r"<br ?/?>")


class _Unit(Struct):
    node: Node
    """A list item is a list of one item, and a row is a table of one row."""
    line: int
    claim: int | None
    """The claim that is open where it starts."""
    continues_table: bool = False
    start: int = 0
    settled_at: int = 0
    """Its start depends on the text up to here: two lines, because a table is known by its second."""


def parse(pieces: Sequence[Piece]) -> Document:
    return StreamParser().parse(pieces)


def one_line_of(document: Document) -> str:
    lines = []
    for node in document:
        separator = " | " if isinstance(node, Table) else " "
        lines.append(separator.join(filter(None, map(words_of, runs_of((node,))))))
    return " ".join(" ".join(lines).split())


class StreamParser:
    """Gives what `parse` gives, and reads again only what changed since the last call."""

    def __init__(self) -> None:
        self._source = ""
        self._units: list[_Unit] = []

    def parse(self, pieces: Sequence[Piece]) -> Document:
        source = join_pieces(pieces)
        if len(source) > MAX_LENGTH:
            reader = InlineReader()
            return tuple(Paragraph(reader.literal(part)) for part in source.split("\n\n") if part.strip())
        if source != self._source:
            self._read_from(self._rewind(source), source)
            self._source = source
        return _assemble(self._units)

    def _rewind(self, source: str) -> _Unit | None:
        """Forget the units that may have changed, and return the first of them unless it is the start."""
        while self._units:
            unit = self._units.pop()
            if unit.settled_at <= len(self._source) and source.startswith(self._source[: unit.settled_at]):
                return unit
        return None

    def _read_from(self, resumed: _Unit | None, source: str) -> None:
        start, claim = (resumed.start, resumed.claim) if resumed else (0, None)
        env = {}
        if resumed and resumed.continues_table and isinstance(resumed.node, Table):
            env["open_table"] = resumed.node.alignments
        text, parser = source[start:], dialect()
        tokens: list[Token] = []
        parser.block.parse(text, parser, env, tokens)
        starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=start))
        for unit in _units(iter(tokens), InlineReader(claim)):
            unit.start, unit.settled_at = starts[unit.line], starts[min(unit.line + 2, len(starts) - 1)]
            self._units.append(unit)


def _units(tokens: Iterator[Token], reader: InlineReader) -> Iterator[_Unit]:
    """Read up to the end of the enclosing quote or item."""
    for token in tokens:
        claim = reader.claim
        node: Node
        match token.type:
            case "blockquote_close" | "list_item_close":
                return
            case "paragraph_open":
                node = Paragraph(reader.styled(next(tokens).content))
            case "heading_open":
                node = Heading(len(token.markup), reader.styled(next(tokens).content))
            case "blockquote_open":
                node = Quote(_assemble(list(_units(tokens, reader))))
            case "list_item_open":
                number = int(token.info) if token.info else None
                node = Listing((_assemble(list(_units(tokens, reader))),), number)
            case "row":
                cells = (reader.styled(_CELL_BREAK.sub("\n", cell)) for cell in token.meta["cells"])
                node = Table(token.meta["alignments"], (tuple(cells),))
            case "fence":
                node = _code(token, reader)
            case "hr":
                node = Rule()
            case _:
                continue
        yield _Unit(node, token.map[0] if token.map else 0, claim, token.meta.get("is_header") is False)


def _code(token: Token, reader: InlineReader) -> Code:
    language, text = token.info.strip(), token.content
    if not _LANGUAGE.fullmatch(language):
        language, text = "", f"{language}\n{text}"
    return Code(reader.literal(text.removesuffix("\n"), code=True), language)


def _assemble(units: list[_Unit]) -> Document:
    groups: list[list[Node]] = []
    for unit in units:
        if groups and (unit.continues_table or _is_next_item(groups[-1][-1], unit.node)):
            groups[-1].append(unit.node)
        else:
            groups.append([unit.node])
    return tuple(map(_merge, groups))


def _is_next_item(previous: Node, node: Node) -> bool:
    """Tell whether the item continues the list.

    A number out of sequence starts a new list, so that `2019.` and `2024.` keep their years.
    """
    if not isinstance(previous, Listing) or not isinstance(node, Listing):
        return False
    return node.start == (None if previous.start is None else previous.start + 1)


def _merge(group: list[Node]) -> Node:
    first = group[0]
    if isinstance(first, Listing):
        return Listing(tuple(node.items[0] for node in group if isinstance(node, Listing)), first.start)
    if isinstance(first, Table):
        return Table(first.alignments, tuple(node.rows[0] for node in group if isinstance(node, Table)))
    return first
