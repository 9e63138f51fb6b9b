"""Reads HTML as a draft. A short link to a later place in the file is a mark, and that place its note."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from desktop_app.evidence.reading.html_layout import parse
from desktop_app.evidence.reading.html_lists import integer_in
from desktop_app.evidence.reading.html_styles import StyleEffect, looks_in
from desktop_app.evidence.reports.draft import (
    NOTE_MARK,
    Block,
    Draft,
    DraftParagraph,
    DraftRun,
    Kind,
    MergedCell,
    Words,
    joined,
    table_of,
    words_in,
)
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.memos.audit import MOST_CHARACTERS
from desktop_app.text.marks import lowered, raised
from desktop_app.text.plain import one_line

_UNSHOWN = (
    "script, style, template, noscript, svg, nav, button, select, iframe, rt, annotation, [hidden], "
    '[role="navigation"], [role="doc-backlink"], [style*="display:none" i], [style*="display: none" i]'
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *("p", "div", "section", "article", "main", "header", "footer", "aside", "figure", "figcaption", "hr"),
    *("dl", "dt", "dd", "details", "summary", "address", "center", "caption", "tr", "td", "th", "li", "body"),
}
_STYLES = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em", "cite"), "italic"),
    **dict.fromkeys(("code", "kbd", "tt"), "code"),
    **dict.fromkeys(("s", "del", "strike"), "struck"),
}
_NOTE_LABEL = re.compile(r"[\[(]?(?:\d{1,4}|[ivxl]{1,6}|[a-z*†‡])[\])]?")
_SPACE = re.compile(r"[ \t\r\n\f]+")
_WIDEST_CELL = 64
_LONGEST_NOTE = 3000


def html_draft(markup: str) -> Draft:
    tree = parse(markup)
    title = tree.css_first("head title")
    for node in reversed(tree.css(_UNSHOWN)):
        node.decompose()
    if tree.css_first("main"):  # A saved page has its site's own parts around the report.
        for node in reversed(tree.css(":is(header, footer, aside):not(main *):not(:has(main, h1, [id]))")):
            node.decompose()
    if tree.body and len(tree.body.text(strip=True)) > MOST_CHARACTERS:
        raise Unreadable(Reason.TOO_LARGE)
    document = _Document(tree)
    blocks = _Walk(document).read(tree.body) if tree.body else []
    notes = {
        key: _all_words(_Walk(document, is_note=True).read(node)) for key, node in document.notes.items()
    }
    return Draft(blocks, notes, one_line(title.text()) if title else "")


def _all_words(blocks: list[Block], between: str = " ") -> Words:
    return joined(words_in(blocks), between)


class _Document:
    """What the walks through one file share. They know an element by its `mem_id`."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self.looks = looks_in(tree)
        self.notes: dict[str, LexborNode] = {}
        self.seen: set[int] = set()
        self._declared_notes = {node.mem_id for node in tree.css('[role="doc-footnote"][id]')}
        self._places = {
            node.attrs.get("id") or node.attrs.get("name"): node for node in tree.css("[id], a[name]")
        }

    def is_note(self, node: LexborNode) -> bool:
        return str(node.mem_id) in self.notes or node.mem_id in self._declared_notes

    def note_for(self, link: LexborNode, place: str) -> str:
        """Return the key of the note that a link within the file leads to, if it leads to one."""
        node = self._places.get(unquote(place))
        while node and node.tag not in _BLOCKS and node.tag not in _HEADINGS:
            node = node.parent
        if not node or node.tag in _HEADINGS or not _NOTE_LABEL.fullmatch(link.text(strip=True)):
            return ""
        key = str(node.mem_id)
        if key not in self.notes:
            if node.mem_id in self.seen or len(node.text()) > _LONGEST_NOTE:
                return ""
            self.notes[key] = node
        return key


class _Walk:
    """Gathers the blocks and notes of one HTML tree."""

    def __init__(self, document: _Document, *, is_note: bool = False) -> None:
        self._document, self._is_note = document, is_note
        self._blocks: list[Block] = []
        self._runs: list[DraftRun] = []
        self._kind: Kind = "paragraph"
        self._level = 0
        self._number: int | None = None

    def read(self, node: LexborNode) -> list[Block]:
        self._children(node, DraftRun(""))
        self._flush()
        return self._blocks

    def _children(self, parent: LexborNode, look: DraftRun) -> None:
        for node in parent.iter(include_text=True):
            if node.tag == "-text":
                self._write(node.text_content or "", look)
            elif not self._document.is_note(node):
                self._element(node, look)

    def _write(self, text: str, look: DraftRun) -> None:
        text = _SPACE.sub(" ", text)
        if not self._runs or self._runs[-1].text.endswith((" ", "\n")):
            text = text.lstrip(" ")
        if text:
            self._runs.append(replace(look, text=text))

    def _element(self, node: LexborNode, look: DraftRun) -> None:
        tag = node.tag or ""
        self._document.seen.add(node.mem_id)
        styled = self._document.looks.get(node.mem_id)
        if styled is StyleEffect.STRUCK:
            look = replace(look, struck=True)
        if tag == "br":
            self._runs.append(DraftRun("\n"))
        elif tag in ("sup", "sub") or (
            styled in (StyleEffect.RAISED, StyleEffect.LOWERED) and tag not in _BLOCKS
        ):
            self._shifted(node, look, is_raised=tag == "sup" or styled is StyleEffect.RAISED)
        elif tag == "a":
            self._link(node, look)
        elif tag in _HEADINGS:
            self._block(node, look, "heading", _HEADINGS[tag])
        elif tag in ("ul", "ol"):
            self._list(node, look)
        elif tag == "blockquote":
            self._block(node, look, "quote", self._level)
        elif tag == "pre":
            self._flush()
            self._blocks.append(
                DraftParagraph(Words([DraftRun(node.text().strip("\n"), code=True)]), "code", self._level)
            )
        elif tag == "table" and _holds_data(node):
            self._flush()
            self._blocks.append(table_of(map(self._cells, _rows(node))))
        elif tag in _BLOCKS:
            self._flush()
            self._children(node, look)
            self._flush()
        else:
            self._children(node, replace(look, **{_STYLES[tag]: True}) if tag in _STYLES else look)

    def _shifted(self, node: LexborNode, look: DraftRun, *, is_raised: bool) -> None:
        if is_raised and self._runs and self._runs[-1].text[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹":
            self._runs.append(DraftRun(","))  # Or 1 and 2 would read as 12.
        start = len(self._runs)
        (self._link if node.tag == "a" else self._children)(node, look)
        shift = raised if is_raised else lowered
        self._runs[start:] = [replace(run, text=shift(run.text)) for run in self._runs[start:]]

    def _link(self, node: LexborNode, look: DraftRun) -> None:
        target = (node.attrs.get("href") or "").strip()
        if not target.startswith("#"):
            if target and not node.text(strip=True) and not node.css_first("img"):
                self._runs.append(DraftRun("[]", link=target))
            self._children(node, replace(look, link=target))
        elif self._is_note:
            return  # It leads back to the mark.
        elif note := self._document.note_for(node, target[1:]):
            self._runs.append(DraftRun(NOTE_MARK, note=note))
        else:
            self._children(node, look)

    def _block(self, node: LexborNode, look: DraftRun, kind: Kind, level: int) -> None:
        self._flush()
        around = self._kind, self._level
        self._kind, self._level = kind, level
        self._children(node, look)
        self._flush()
        self._kind, self._level = around

    def _list(self, node: LexborNode, look: DraftRun) -> None:
        self._flush()
        number = integer_in(node.attrs.get("start"), 1)
        for child in node.iter():
            self._document.seen.add(child.mem_id)
            if child.tag in ("ul", "ol"):
                self._level += 1
                self._list(child, look)
                self._level -= 1
                continue
            number = integer_in(child.attrs.get("value"), number)
            if not self._document.is_note(child):
                self._number = number if node.tag == "ol" else None
                self._block(child, look, "item", self._level + 1)
            number += 1

    def _cells(self, row: LexborNode) -> Iterator[MergedCell]:
        for cell in row.iter():
            if cell.tag in ("td", "th"):
                self._document.seen.add(cell.mem_id)
                words = _all_words(_Walk(self._document, is_note=self._is_note).read(cell), "\n")
                columns, rows = (
                    max(integer_in(cell.attrs.get(span), 1), 1) for span in ("colspan", "rowspan")
                )
                yield MergedCell(words, min(columns, _WIDEST_CELL), rows)

    def _flush(self) -> None:
        words, self._runs = Words(self._runs).stripped(), []
        if words.text:
            is_item = self._kind == "item"
            self._blocks.append(
                DraftParagraph(words, self._kind, self._level, self._number if is_item else None)
            )
            if is_item:
                self._kind = "paragraph"


def _rows(table: LexborNode) -> Iterator[LexborNode]:
    return (row for group in table.iter() for row in group.iter() if row.tag == "tr")


def _holds_data(table: LexborNode) -> bool:
    """Tell a table of cells from one that only lays out the page."""
    is_wide = any(sum(cell.tag in ("td", "th") for cell in row.iter()) > 1 for row in _rows(table))
    return is_wide and not table.css_first("td table, td h1, td h2")
