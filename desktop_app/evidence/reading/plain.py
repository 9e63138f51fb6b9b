"""Plain text and Markdown, and the line handling that the other readers share."""

import re
from collections.abc import Iterable
from itertools import accumulate, groupby

from desktop_app.evidence.reading.grid import NOTE_REACH, Grid, build_grid
from desktop_app.evidence.reading.grid import TextLine as TextLine
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.pages.page import LineKind, Page, PageTable
from desktop_app.model.quotes import without_links
from desktop_app.text.decoding import decode_page, decode_text, is_binary
from desktop_app.text.plain import one_line, printable

_WRAPPED = re.compile(
    r"\n(?:(?<=[^\n]{40}[^\s.!?:|]\n)(?=[^\W\d])"  # With the break first, the search leaps from line to line.
    r"|(?<=[^\n]{40}[^\W\d]\n)(?=[\d$€£(][^.])|(?<=\S\n)(?=[a-z]))"
)
_MARKS = re.compile(r"(?P<h>#{1,6} )|(?P<l>[-*•] (?!\d))|(?P<q>> (?!\d))")
_NUMBERED = re.compile(r"(?:\d{1,3}[.)]|\d{1,2}(?:\.\d{1,2})+\.|\(?[a-z]\)) (?=\D)")
_RULE = re.compile(r"[-=|:*_ ]+")


def decode(body: bytes, content_type: str) -> str:
    is_page = "html" in content_type or "charset" in content_type.lower()
    text = decode_page(body, content_type) if is_page else decode_text(body)
    if is_binary(text):
        raise Unreadable(Reason.UNREADABLE)
    return text


def unwrap(text: str) -> str:
    """Join lines that were broken only because they were full."""
    return _WRAPPED.sub(" ", text)


def page_of(title: str, blocks: Iterable[TextLine | Grid]) -> Page:
    """Join lines and tables into a page. Each table takes its caption from the lines around it."""
    lines: list[TextLine] = []
    grids: list[tuple[Grid, int]] = []
    for block in blocks:
        if isinstance(block, Grid):
            grids.append((block, len(lines)))
            lines += block.lines
        elif block[1]:
            lines.append(block)
    starts = [0, *accumulate(len(text) + 1 for _, text in lines)] if grids else []
    tables: list[PageTable] = []
    for grid, first in grids:
        after = first + len(grid.lines)
        nearby = lines[max(first - NOTE_REACH, 0) : first], lines[after : after + NOTE_REACH]
        tables += grid.tables_at(starts[first], *nearby)
    text, kinds = "\n".join(text for _, text in lines), "".join(kind for kind, _ in lines)
    return Page(title, text, kinds, tables=tuple(tables))


def read_plain(text: str) -> Page:
    lines = (line.strip() for line in unwrap(without_links(text)).splitlines())
    blocks: list[TextLine | Grid] = []
    for is_table, run in groupby(lines, key=lambda line: line.startswith("|") and line.endswith("|")):
        read = map(_block, run)
        blocks += [build_grid(row.split("\t") for _, row in read)] if is_table else read
    headings = (block[1] for block in blocks if isinstance(block, tuple) and block[0] is LineKind.HEADING)
    return page_of(next(headings, ""), blocks)


def _block(line: str) -> TextLine:
    if _RULE.fullmatch(line):
        return LineKind.PARAGRAPH, ""
    if mark := _MARKS.match(line):
        return LineKind(mark.lastgroup or ""), one_line(line[mark.end() :])
    if _NUMBERED.match(line) and "\t" not in line:
        return LineKind.NUMBERED_ITEM, one_line(line)
    if "\t" in line or (line.startswith("|") and line.endswith("|")):
        return LineKind.TABLE_ROW, printable("\t".join(map(one_line, re.split(r"[|\t]", line.strip("|")))))
    return LineKind.PARAGRAPH, one_line(line)
