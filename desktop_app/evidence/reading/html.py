"""All the text of an HTML page, menus included: a reader's "main text" loses three quotes in ten."""

from itertools import pairwise

from selectolax.lexbor import LexborHTMLParser, LexborNode

from desktop_app.evidence.reading.embedded import embedded_texts
from desktop_app.evidence.reading.plain import TextLine, page_of
from desktop_app.evidence.reading.walls import Signs, signs_in
from desktop_app.model.page import LineKind, Page
from desktop_app.text.plain import one_line

_KINDS = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), LineKind.HEADING),
    "li": LineKind.LIST_ITEM,
    "blockquote": LineKind.QUOTE,
    "pre": LineKind.CODE,
}
# fmt: off
_SKIPPED = {"-comment", "desc", "iframe", "ix:header", "noembed", "noframes", "script", "style", "title"}
_BLOCKS = {
    *_KINDS, "address", "article", "aside", "br", "button", "caption", "center", "dd", "details", "dialog",
    "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr",
    "legend", "main", "menu", "nav", "noscript", "ol", "option", "p", "section", "select", "summary",
    "table", "td", "textarea", "th", "tr", "ul",
}
# fmt: on
_BREAK_IN_CELL = "\xa0"  # Reads as a space, but still tells the matcher that a block ended.
_ROWS = (LineKind.TABLE_ROW, LineKind.TABLE_HEADER)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_CELL = 600
_WIDEST_CELL = 30
_COMPARED = 500  # Each embedded line costs a search of the page. Past this many, repeats are kept.


def read_html(markup: str) -> tuple[Page, Signs]:
    tree = LexborHTMLParser(markup)
    blocks = _Layout().run(tree.body) if tree.body else []
    heading = tree.css_first("title:not(svg title)")
    title = one_line(heading.text()) if heading else ""
    leading, trailing = embedded_texts(tree)
    shown = " ".join(text for _, text in blocks)
    seen = {text for text in [title, *leading, *trailing][:_COMPARED] if text in shown}

    def unseen(texts: list[str]) -> list[TextLine]:
        return [(LineKind.EMBEDDED, text) for text in dict.fromkeys(texts) if text not in seen]

    leading = [title, *leading]
    trailing = [text for text in trailing if text not in leading]
    return page_of(title, [*unseen(leading), *blocks, *unseen(trailing)]), signs_in(tree, markup)


class _Layout:
    """Walks the tree without recursion, and ends a line at the edge of each block."""

    def __init__(self) -> None:
        self._blocks: list[TextLine] = []
        self._words: list[str] = []
        self._kinds = [LineKind.PARAGRAPH]
        self._table_starts: list[int] = []
        self._rows: list[list[tuple[int, LexborNode]]] = []  # For each open row, where its cells begin.

    def run(self, root: LexborNode) -> list[TextLine]:
        parents: list[tuple[LexborNode, str]] = []
        node = root.first_child
        while node is not None or parents:
            if node is None:
                node, tag = parents.pop()
                if tag in _BLOCKS:
                    self._close(tag)
            elif (tag := node.tag or "") == "-text":
                self._words.append(node.text_content or "")
            elif tag == "sup" and (raised := node.text()).isdigit():
                self._words.append(raised.translate(_RAISED))  # Or note 1 would turn 2023 into 20231.
            elif tag not in _SKIPPED:
                if tag in _BLOCKS:
                    self._open(tag, node)
                parents.append((node, tag))
                node = node.first_child
                continue
            node = node.next
        self._end_line()
        return self._blocks

    def _open(self, tag: str, node: LexborNode) -> None:
        self._end_line()
        if tag in _KINDS:
            self._kinds.append(_KINDS[tag])
        elif tag == "table":
            self._table_starts.append(len(self._blocks))
        elif tag == "tr":
            self._rows.append([])
        elif tag in ("td", "th") and self._rows:
            self._rows[-1].append((len(self._blocks), node))

    def _close(self, tag: str) -> None:
        self._end_line()
        if tag in _KINDS:
            self._kinds.pop()
        elif tag == "table":
            start = self._table_starts.pop()
            if not self._table_starts:
                self._blocks[start:] = _without_empty_columns(self._blocks[start:])
        elif tag == "tr" and (cells := self._rows.pop()):
            self._join_row(cells)

    def _end_line(self) -> None:
        if not self._words:
            return
        text, kind = "".join(self._words), self._kinds[-1]
        self._words.clear()
        for line in text.split("\n") if kind is LineKind.CODE else (text,):
            if line := one_line(line).strip(" \u200b\ufeff"):
                self._blocks.append((kind, line))

    def _join_row(self, cells: list[tuple[int, LexborNode]]) -> None:
        """Make one line of the row, unless the table only lays out the page."""
        first = cells[0][0]
        if len(cells) == 1 or first == len(self._blocks):
            return
        texts: list[str] = []
        for (start, node), (end, _) in pairwise([*cells, (len(self._blocks), cells[0][1])]):
            text = _BREAK_IN_CELL.join([text for _, text in self._blocks[start:end]])
            if "\t" in text or (len(text) > _LONGEST_CELL and end - start > 1):
                return
            span = node.attrs.get("colspan") or ""
            width = min(int(span[:3]), _WIDEST_CELL) if span.isdecimal() else 1
            texts += [text] + [""] * (width - 1)
        is_header = all(node.tag == "th" for _, node in cells)
        self._blocks[first:] = [(_ROWS[is_header], "\t".join(_rejoin_signs(texts)))]


def _rejoin_signs(cells: list[str]) -> list[str]:
    """Rejoin `$`, `(1,200` and `)`, which filings put in three cells so that the digits line up."""
    last = -1
    for index, cell in enumerate(cells):
        if not cell:
            continue
        closes = cell in (")", "%", ")%", "%)") and last >= 0 and cells[last][-1].isdigit()
        if closes or (last >= 0 and cells[last] in ("$", "€", "£", "¥") and not cell[0].isalpha()):
            cells[last], cells[index] = cells[last] + cell, ""
        else:
            last = index
    return cells


def _without_empty_columns(blocks: list[TextLine]) -> list[TextLine]:
    rows = {index: text.split("\t") for index, (kind, text) in enumerate(blocks) if kind in _ROWS}
    used = {column for cells in rows.values() for column, cell in enumerate(cells) if cell}
    for index, cells in rows.items():
        blocks[index] = blocks[index][0], "\t".join(cell for at, cell in enumerate(cells) if at in used)
    return blocks
