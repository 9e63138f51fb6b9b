"""markdown-it, set up for answers: it drops no text, and leaves sums, images and HTML as they were typed."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_inline import StateInline, emphasis

from desktop_app.text.markdown.source import END, PLACEHOLDER, START
from desktop_app.text.markdown.tree import Alignment
from desktop_app.text.plain import web_link

MAX_NESTING = 24
"""Levels of quotes and lists, where a list counts as two. What lies deeper is read as a paragraph."""
MAX_COLUMNS = 40
"""Cells past a table's last column are kept in that column."""

_DIVIDER_CELL = re.compile(r":?-+:?")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_SUM_OR_FOOTNOTE = re.compile(r"[A-Za-z0-9)%]\*[A-Za-z0-9($,;.)]|[0-9]\*\*[0-9]")
_FIRST_CJK = "\u2e80"


class _Dialect(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return web_link(url) is not None and START not in url and END not in url

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


@cache
def dialect() -> MarkdownIt:
    parser = _Dialect("zero", {"maxNesting": MAX_NESTING + 4})
    # Left off: references swallow `[1]: note`, and an indent or a `---` under a line is rarely meant
    # as code or as a heading.
    parser.enable(["blockquote", "fence", "heading", "hr", "list"])
    parser.enable(["autolink", "backticks", "emphasis", "entity", "escape", "link", "newline"])
    parser.enable("strikethrough")
    parser.block.ruler.before("fence", "too_deep", _too_deep)
    parser.block.ruler.before("paragraph", "rows", _table, {"alt": ["paragraph"]})
    parser.inline.ruler.before("link", "image_as_text", _image_as_text)
    parser.inline.ruler.at("emphasis", _emphasis)
    return parser


def _too_deep(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Stop nesting early, since at its own limit markdown-it would skip the rest of the text."""
    return state.level >= MAX_NESTING and paragraph(state, line, end, silent)


def _table(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Read a table as one `row` token for each row.

    The stock rule drops surplus cells, and cannot resume mid-table.
    """
    alignments = state.env.pop("open_table", None)
    is_new = alignments is None
    if is_new:
        if line + 1 >= end or "|" not in _line(state, line) or state.sCount[line + 1] < state.blkIndent:
            return False
        alignments = _alignments(_line(state, line), _line(state, line + 1))
    if not alignments or silent:
        return bool(alignments)

    def push_row(at: int, is_header: bool) -> None:
        cells, last = _cells(_line(state, at)), len(alignments) - 1
        token = state.push("row", "", 0)
        token.map = [at, at + 1]
        cells = [*cells[:last], " | ".join(cells[last:]), *[""] * (last - len(cells))]
        token.meta = {"cells": cells, "alignments": alignments, "is_header": is_header}

    if is_new:
        push_row(line, True)
        line += 2
    other_blocks = state.md.block.ruler.getRules("blockquote")
    while line < end and state.sCount[line] >= state.blkIndent and "|" in _line(state, line):
        if any(starts(state, line, end, True) for starts in other_blocks):
            break
        push_row(line, False)
        line += 1
    state.line = line
    return True


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _cells(line: str) -> list[str]:
    cells = _CELL_BORDER.split(line.strip().removeprefix("|"))
    return [cell.strip().replace("\\|", "|") for cell in (cells if cells[-1] else cells[:-1])]


def _alignments(header: str, divider: str) -> tuple[Alignment, ...]:
    cells = _cells(divider) if "|" in divider else []
    if not cells or not all(map(_DIVIDER_CELL.fullmatch, cells)):
        return ()
    cells += ["-"] * (len(_cells(header)) - len(cells))
    return tuple(map(_alignment, cells[:MAX_COLUMNS]))


def _alignment(divider_cell: str) -> Alignment:
    if not divider_cell.endswith(":"):
        return "left"
    return "center" if divider_cell.startswith(":") else "right"


def _image_as_text(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("![", state.pos, state.posMax):
        return False
    if not silent:
        state.pending += "!["
    state.pos += 2
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """Read bold and italic marks.

    CommonMark's rule misses `US**$2**` and `**结论：**收入`, and eats the stars of `2*3*4`.
    """
    start = state.pos
    if not emphasis.tokenize(state, silent):
        return False
    run = state.src[start : state.pos]
    if run[0] == "*":
        before = PLACEHOLDER.sub("", state.src[max(0, start - 32) : start])[-1:] or " "
        after = PLACEHOLDER.sub("", state.src[state.pos : state.pos + 32])[:1] or " "
        for delimiter in state.delimiters[-len(run) :]:
            if _SUM_OR_FOOTNOTE.fullmatch(before + run + after):
                delimiter.open = False
            elif len(run) > 1 or max(before, after) >= _FIRST_CJK:
                delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True
