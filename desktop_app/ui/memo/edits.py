"""What can be done to a memo's lines. Each edit returns new lines, and leaves their markers to `mending`."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from desktop_app.text.markdown.runs import MARKER, Position
from desktop_app.text.markdown.tree import Marker, Text
from desktop_app.ui.memo.lines import (
    PLAIN,
    Line,
    Lines,
    Nest,
    Style,
    common_ends,
    lines_of,
    padded,
    table_around,
    table_of,
)


class Edit(NamedTuple):
    lines: Lines
    caret: Position


def deleted(lines: Lines, start: Position, end: Position) -> Edit:
    """Remove what lies between two places. A table that is only partly selected keeps its cells."""
    first, last = lines[start[0]], lines[end[0]]
    head, tail = first.between(0, start[1]), last.between(end[1])
    if start[0] == end[0]:
        kept = [first.holding((*head, *tail))]
    elif first.is_cell or last.is_cell:
        cut = {at for edge in (start[0], end[0]) if lines[edge].is_cell for at in table_around(lines, edge)}
        emptied = [lines[at].holding(()) for at in range(start[0] + 1, end[0]) if at in cut]
        kept = [first.holding(head), *emptied, last.holding(tail)]
    else:
        kept = [(last if tail and not head else first).holding((*head, *tail))]
    return Edit((*lines[: start[0]], *kept, *lines[end[0] + 1 :]), start)


def excerpt(lines: Lines, start: Position, end: Position) -> Lines:
    """Return what lies between two places. Cells come with their whole rows, under their headings."""
    if start[0] == end[0]:
        line = lines[start[0]]
        is_whole = not line.is_cell and (start[1], end[1]) == (0, len(line.text))
        return (Line(line.between(start[1], end[1]), line.style if is_whole else PLAIN),)
    chosen = list(lines[start[0] : end[0] + 1])
    if chosen[-1].is_cell:
        rest = (lines[at] for at in table_around(lines, end[0]) if at > end[0])
        chosen += [cell for cell in rest if cell.style.row == lines[end[0]].style.row]
    else:
        chosen[-1] = chosen[-1].holding(chosen[-1].between(0, end[1]))
    if chosen[0].is_cell:
        earlier = (lines[at] for at in table_around(lines, start[0]) if at < start[0])
        return (*(cell for cell in earlier if cell.style.row in (0, chosen[0].style.row)), *chosen)
    return (chosen[0].holding(chosen[0].between(start[1])), *chosen[1:])


def inserted(lines: Lines, place: Position, new: Lines) -> Edit:
    """Put lines in at a place. The first and last join the text around them, if they are plain text."""
    at, offset = place
    line = lines[at]
    head, tail = line.between(0, offset), line.between(offset)
    if line.is_cell or (len(new) == 1 and new[0].style.kind in ("text", "heading") and line.parts):
        parts = [part for each in new if each.parts for part in (Text("\n"), *each.parts)][1:]
        pieces = [line.holding((*head, *parts))]
    else:
        pieces = [
            Line(each.parts, line.style) if each.style == PLAIN and line.style.nest else each for each in new
        ]
        if pieces[0].style in (PLAIN, line.style) and (head or len(new) == 1):
            pieces[0] = line.holding((*head, *pieces[0].parts))
        elif head:
            pieces.insert(0, line.holding(head))
    caret = at + len(pieces) - 1, len(pieces[-1].text)
    if (len(pieces) == 1 and pieces[0].style == line.style) or pieces[-1].style.kind == "text":
        pieces[-1] = pieces[-1].holding((*pieces[-1].parts, *tail))
    elif tail:
        pieces.append(line.holding(tail))
    return Edit((*lines[:at], *pieces, *lines[at + 1 :]), caret)


def split(lines: Lines, place: Position) -> Edit:
    """Start a new line, as Enter does. On an empty item, that ends the list."""
    at, offset = place
    line = lines[at]
    if not line.parts and line.style.nest:
        return Edit(restyled(lines, at, at, outdented), place)
    while line.text[offset : offset + 1] == MARKER:
        offset += 1
    head, tail = line.between(0, offset), line.between(offset)
    if line.style.kind != "text" and not tail:
        pair = line, Line()
    elif line.style.kind != "text" and not head:
        pair = Line(), line
    else:
        pair = line.holding(head), Line(tail, replace(line.style, is_item=line.style.list_depth >= 0))
    return Edit((*lines[:at], *pair, *lines[at + 1 :]), (at + 1, 0))


def joined_to_previous(lines: Lines, at: int) -> Edit:
    """Remove the break before a line. Cells stay apart, and so does the text around their table."""
    if at == 0 or at == len(lines):
        return Edit(lines, (0, 0) if at == 0 else (at - 1, len(lines[-1].text)))
    before, line = lines[at - 1], lines[at]
    end = at - 1, len(before.text)
    if before.is_cell and line.is_blank:
        return Edit((*lines[:at], *lines[at + 1 :]), end)
    if before.is_cell or line.is_cell:
        return Edit(lines, end)
    if before.style.kind == "rule":
        return Edit((*lines[: at - 1], *lines[at:]), end)
    return deleted(lines, end, (at, 0))


def restyled(lines: Lines, first: int, last: int, change: Callable[[Style], Style]) -> Lines:
    chosen = (
        line if line.style.kind in ("cell", "rule") else Line(line.parts, change(line.style))
        for line in lines[first : last + 1]
    )
    return (*lines[:first], *chosen, *lines[last + 1 :])


def listed(style: Style, nest: Nest) -> Style:
    return Style(nest=(*style.nest[:-1], nest), is_item=True)


def indented(style: Style) -> Style:
    return replace(style, nest=(*style.nest, *style.nest[-1:])[:6], start=1)


def outdented(style: Style) -> Style:
    outer = Style(nest=style.nest[:-1])
    return replace(outer, is_item=outer.list_depth >= 0)


def reworded(lines: Lines, start: Position, end: Position, change: Callable[[Text], Text]) -> Lines:
    """Change the style or the claim of the text between two places."""
    result = list(lines)
    for at in range(start[0], end[0] + 1):
        line = lines[at]
        left, right = start[1] if at == start[0] else 0, end[1] if at == end[0] else len(line.text)
        inside = (change(part) if isinstance(part, Text) else part for part in line.between(left, right))
        result[at] = line.holding((*line.between(0, left), *inside, *line.between(right)))
    return tuple(result)


def renumbered(lines: Lines, claims: Mapping[int, int | None]) -> Lines:
    """Give claims other ids. Where that is None, the words stay and the citation goes."""

    def renumber(line: Line) -> Line:
        if not any(part.claim in claims for part in line.parts):
            return line
        parts: list[Text | Marker] = []
        for part in line.parts:
            claim = None if part.claim is None else claims.get(part.claim, part.claim)
            if isinstance(part, Text) or claim is not None:
                parts.append(replace(part, claim=claim))
        return line.holding(parts)

    return tuple(map(renumber, lines))


def with_blanks_of(old: Lines, new: Lines) -> Lines:
    """Return `new`, with the blank lines that `old` has where the two agree. A stored text has none."""
    written = [at for at, line in enumerate(old) if not line.is_blank]
    coming = [line for line in new if not line.is_blank]
    head, tail = common_ends([old[at] for at in written], coming)
    if head == len(written) == len(coming):
        return old
    if not written:
        return padded(coming)
    start = written[head - 1] + 1 if head else 0
    end = written[-tail - 1] + 1 if tail < len(written) else 0
    return padded((*old[:start], *coming[head : len(coming) - tail], *old[end:]))


def place_after(old: Lines, new: Lines, place: Position) -> Position:
    """Return where a place in `old` has got to in `new`."""
    at, offset = place
    head, tail = common_ends(old, new)
    if at < head:
        return place
    if at >= len(old) - tail:
        return at + len(new) - len(old), offset
    if old[at] in new[head:]:
        return new.index(old[at], head), offset
    before, at = old[at].text, min(at, len(new) - 1)
    after = new[at].text
    if after.endswith(before[offset:]):
        return at, len(after) - len(before) + offset
    return at, min(offset, len(after))


def with_table_changed(lines: Lines, at: int, change: str) -> Edit:
    """Add or remove a row or a column at the cell `at`, or remove its table. See `TABLE_CHANGES`."""
    cells, style = table_around(lines, at), lines[at].style
    table = table_of(lines[cells.start : cells.stop])
    rows, alignments = [list(row) for row in table.rows], list(table.alignments)
    row, column = style.row, style.column
    if change in ("row above", "row below"):
        row += change == "row below"
        rows.insert(row, [() for _ in alignments])
    elif change in ("column left", "column right"):
        column += change == "column right"
        alignments.insert(column, style.alignment)
        rows = [[*each[:column], (), *each[column:]] for each in rows]
    elif change == "no row":
        del rows[row]
    elif change == "no column":
        del alignments[column]
        rows = [[*each[:column], *each[column + 1 :]] for each in rows]
    if change == "no table" or not (rows and alignments):
        return Edit((*lines[: cells.start], *lines[cells.stop :]), (cells.start, 0))
    new = lines_of((replace(table, alignments=tuple(alignments), rows=tuple(map(tuple, rows))),))
    index = min(row, len(rows) - 1) * len(alignments) + min(column, len(alignments) - 1)
    return Edit((*lines[: cells.start], *new, *lines[cells.stop :]), (cells.start + index, 0))


TABLE_CHANGES = {
    "row above": "Add a row above",
    "row below": "Add a row below",
    "column left": "Add a column to the left",
    "column right": "Add a column to the right",
    "no row": "Remove the row",
    "no column": "Remove the column",
    "no table": "Remove the table",
}
