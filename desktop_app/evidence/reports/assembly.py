"""Builds a memo's text and citations from a draft."""

import re
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from desktop_app.evidence.reports.addresses import Sources
from desktop_app.evidence.reports.claims import Claims, has_only_marks, is_source_line, texts, unmarked
from desktop_app.evidence.reports.draft import Block, Cells, Draft, DraftParagraph, DraftRun, Words, joined
from desktop_app.evidence.reports.marks import CitationMark, MarkFinder, widgets_in
from desktop_app.evidence.reports.reference_lists import ReferenceLists, without_lists
from desktop_app.model.memos.audit import OutsideReport
from desktop_app.text.markdown.dialect import MAX_COLUMNS
from desktop_app.text.markdown.runs import MARKER, words_of
from desktop_app.text.markdown.tree import (
    Code,
    Document,
    Heading,
    Inlines,
    Listing,
    Marker,
    Node,
    Paragraph,
    Quote,
    Table,
)
from desktop_app.text.plain import shorten

_UNTIDY = re.compile(rf"[{MARKER}\xa0\xad]|\\(?=\$\d)")  # ChatGPT leaves Markdown's `\$` in its PDFs.
_DEEPEST_LIST = 8
_LONGEST_TITLE = 120
_LONGEST_JOINED = 10_000


def assemble(draft: Draft, name: str) -> OutsideReport:
    """Read the draft's citations. `name` is the title, if it has no other."""
    blocks, entries = without_lists([_tidied(block) for block in draft.blocks if _has_text(block)])
    sources, claims = Sources(), Claims()
    finder = MarkFinder(replace(draft, blocks=blocks), ReferenceLists(entries, sources), sources)
    nodes: list[tuple[DraftParagraph, Node]] = []
    numbered = _with_captions(blocks, finder)
    credit: list[CitationMark] = []  # The marks of the line under a table, which its rows take.
    for index, (position, block) in enumerate(numbered):
        if isinstance(block, Cells):
            credit = _credit_for(block, *numbered[index + 1], finder) if index + 1 < len(numbered) else []
            nodes.append((DraftParagraph(Words()), _table(block, position, finder, claims, credit)))
        elif credit:
            if not has_only_marks(block.words, credit):
                nodes.append((block, Paragraph(unmarked(block.words, credit))))
            credit = []
        else:
            nodes.append((block, _node(block, position, finder, claims)))
    body = _nested(nodes, 0)
    heading = next((words_of(node.inlines) for node in body[:3] if isinstance(node, Heading)), "")
    title = shorten(heading.strip() or draft.title or name, _LONGEST_TITLE)
    return OutsideReport(title, body, claims.references, len(entries))


def _has_text(block: Block) -> bool:
    return bool(block.rows if isinstance(block, Cells) else block.words.text)


def _tidied(block: Block) -> Block:
    if isinstance(block, Cells):
        return Cells([list(map(_tidied_words, row)) for row in block.rows])
    return replace(block, words=_tidied_words(block.words))


def _tidied_words(words: Words) -> Words:
    if _UNTIDY.search(words.text):
        words = Words(replace(run, text=_UNTIDY.sub(_tidy, run.text)) for run in words.runs)
    runs, reached = [], 0
    for start, end, shown in widgets_in(words.text):
        runs += [*words.cut(reached, start), replace(words.run_at(start), text=shown)]
        reached = end
    return Words([*runs, *words.cut(reached, len(words.text))]) if reached else words


def _tidy(found: re.Match[str]) -> str:
    return " " if found[0] == "\xa0" else ""


def _with_captions(blocks: list[Block], finder: MarkFinder) -> list[tuple[int, Block]]:
    """Number the blocks, and join one that holds only marks to the passage that it follows."""
    kept: list[tuple[int, Block]] = []
    for position, block in enumerate(blocks):
        before = kept[-1][1] if kept else None
        if (
            isinstance(block, DraftParagraph)
            and isinstance(before, DraftParagraph)
            and {block.kind, before.kind}.isdisjoint(("heading", "code"))
            and len(block.words.text) + len(before.words.text) < _LONGEST_JOINED
            and has_only_marks(block.words, finder.marks_in(block.words, position))
        ):
            kept[-1] = position, replace(before, words=joined([before.words, block.words], "\n"))
        else:
            kept.append((position, block))
    return kept


def _node(passage: DraftParagraph, position: int, finder: MarkFinder, claims: Claims) -> Node:
    if passage.kind == "code":
        return Code(tuple(texts([DraftRun(passage.words.text, code=True)])))
    marks = finder.marks_in(passage.words, position)
    if has_only_marks(passage.words, marks):  # Under a table or a heading. Its own words are all that it has.
        marks = (
            [replace(mark, stays=True) for mark in marks]
            if not any(run.note for run in passage.words.runs)
            else marks
        )
    inlines = claims.marked(passage.words, marks)
    if passage.kind == "heading":
        return Heading(min(max(passage.level, 1), 6), inlines)
    return Quote((Paragraph(inlines),)) if passage.kind == "quote" else Paragraph(inlines)


def _credit_for(table: Cells, position: int, below: Block, finder: MarkFinder) -> list[CitationMark]:
    """Return the marks of a "Source:" line under a table that has a row which cites nothing itself."""
    if isinstance(below, Cells) or below.kind not in ("paragraph", "quote"):
        return []
    marks = finder.marks_in(below.words, position)
    if not is_source_line(below.words, marks):
        return []
    rows = (row for row in table.rows[1:] if any(cell.text for cell in row))
    return marks if any(not any(finder.marks_in(cell, position) for cell in row) for row in rows) else []


def _table(
    table: Cells, position: int, finder: MarkFinder, claims: Claims, credit: list[CitationMark]
) -> Table:
    width = min(max(map(len, table.rows)), MAX_COLUMNS)
    rows = []
    for index, row in enumerate(table.rows):
        cells = [*row[: width - 1], joined(row[width - 1 :], " | ")]
        cells += [Words()] * (width - len(cells))
        marks = [finder.marks_in(cell, position) for cell in cells]
        if index and _is_source_column(table.rows[0], width - 1):
            marks[-1] = [replace(mark, stays=False) for mark in marks[-1]]
        if index and credit and not any(marks):
            rows.append(_credited_row(cells, credit, claims))
        else:
            rows.append(tuple(_row(cells, marks, claims)))
    return Table(tuple("left" for _ in range(width)), tuple(rows))


def _is_source_column(header: list[Words], column: int) -> bool:
    names = ("source", "reference", "citation", "link", "url", "evidence")
    return 0 < column < len(header) and header[column].text.lower().removesuffix("s") in names


def _row(cells: list[Words], marks: list[list[CitationMark]], claims: Claims) -> Iterator[Inlines]:
    """Yield the cells. One that holds only marks cites those before it that have none of their own."""
    waiting: list[Words] = []
    for cell, own in zip(cells, marks, strict=True):
        if not own:
            waiting.append(cell)
            continue
        claim = None
        if any(each.text for each in waiting) and has_only_marks(cell, own):
            claim = claims.add([reference for mark in own for reference in mark.cited], [])
        yield from (tuple(texts(each.runs, claim)) for each in waiting)
        yield claims.marked(cell, own) if claim is None else (Marker(claim),)
        waiting = []
    yield from (tuple(texts(each.runs)) for each in waiting)


def _credited_row(cells: list[Words], credit: list[CitationMark], claims: Claims) -> tuple[Inlines, ...]:
    """Return the cells as one claim, whose marker follows the last that has words."""
    filled = [column for column, cell in enumerate(cells) if cell.text]
    if not filled:
        return ((),) * len(cells)
    claim = claims.add([reference for mark in credit for reference in mark.cited], [])
    row: list[Inlines] = [tuple(texts(cell.runs, claim)) for cell in cells]
    row[filled[-1]] += (Marker(claim),)
    return tuple(row)


def _nested(nodes: list[tuple[DraftParagraph, Node]], depth: int) -> Document:
    """Put the nodes into the lists that their passages stand in. All stand in `depth` lists at least."""

    def is_deeper(pair: tuple[DraftParagraph, Node]) -> bool:
        return pair[0].kind != "heading" and min(pair[0].level, _DEEPEST_LIST) > depth

    document: list[Node] = []
    for deeper, group in groupby(nodes, key=is_deeper):
        pairs = list(group)
        document += _lists(pairs, depth + 1) if deeper else (node for _, node in pairs)
    return tuple(document)


def _lists(nodes: list[tuple[DraftParagraph, Node]], depth: int) -> Iterator[Listing]:
    lists: list[tuple[int | None, list[list[tuple[DraftParagraph, Node]]]]] = []
    for passage, node in nodes:
        if not lists or (passage.kind == "item" and min(passage.level, _DEEPEST_LIST) == depth):
            start, items = lists[-1] if lists else (None, [])
            if not lists or passage.number != (None if start is None else start + len(items)):
                lists.append((passage.number, []))
            lists[-1][1].append([])
        lists[-1][1][-1].append((passage, node))
    return (Listing(tuple(_nested(item, depth) for item in items), start) for start, items in lists)
