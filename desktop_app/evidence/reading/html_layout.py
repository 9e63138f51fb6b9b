"""Lays an HTML tree out as lines and tables.

The tree is walked without recursion, since real pages nest thousands deep. Words gather until the edge of
a block ends their line. Raised, lowered and struck text is rewritten when its element closes, or when a
line ends inside it. Only a frame or a slot starts a walk of its own.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from desktop_app.evidence.reading.grid import TextLine
from desktop_app.evidence.reading.html_asides import AsideLine, LinkLine, aside_elements
from desktop_app.evidence.reading.html_lists import item_numbers
from desktop_app.evidence.reading.html_markup import SHADOW_ROOT, with_shadow_roots
from desktop_app.evidence.reading.html_maths import maths_text
from desktop_app.evidence.reading.html_styles import StyleEffect, looks_in
from desktop_app.evidence.reading.html_tables import Block, OpenTable
from desktop_app.model.pages.page import LineKind
from desktop_app.text.marks import lowered, raised, struck, unreadable
from desktop_app.text.plain import one_line

_KINDS = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), LineKind.HEADING),
    "li": LineKind.LIST_ITEM,
    "blockquote": LineKind.QUOTE,
    "pre": LineKind.CODE,
    "figcaption": LineKind.CAPTION,
    "caption": LineKind.CAPTION,
}
_LOOKS = {
    "sup": StyleEffect.RAISED,
    "sub": StyleEffect.LOWERED,
    **dict.fromkeys(("del", "s", "strike"), StyleEffect.STRUCK),
}
_WRITERS = {StyleEffect.RAISED: raised, StyleEffect.LOWERED: lowered, StyleEffect.STRUCK: struck}
_ROLES = {
    "table": "table",
    "grid": "table",
    "row": "tr",
    "cell": "td",
    "gridcell": "td",
    "columnheader": "th",
    "rowheader": "th",
}
_WITH_ROLES = f":is({', '.join(f'[role={role}]' for role in _ROLES)}):not(table, tr, td, th)"
# fmt: off
_SKIPPED = {
    "-comment", "desc", "ix:header", "noembed", "noframes", "rp", "rt", "rtc", "script", "style", "title",
}
_BLOCKS = {
    *_KINDS, "address", "article", "aside", "br", "button", "caption", "center", "dd", "details", "dialog",
    "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr",
    "legend", "main", "menu", "nav", "noscript", "ol", "option", "p", "section", "select", "summary",
    "table", "td", "textarea", "th", "tr", "ul",
}
# fmt: on
_DRAWN_AGAIN = ".katex-mathml + .katex-html"  # The same formula, as loose glyphs.
_CAPTIONS = ':is(p, div):is([class$="caption" i], [class*="caption " i], .wp-caption-text):not(:has(table))'
_BETWEEN_LINKS = " \t\r\n\xa0|·•/>›»,-–"
_DEEPEST_WALK = 20
_WHOLE_PRICE = re.compile(r"[$€£]\s?\d{1,3}(?:,?\d{3})?\Z")
_CENTS = re.compile(r"\d\d")


def parse(markup: str) -> LexborHTMLParser:
    return LexborHTMLParser(with_shadow_roots(markup))


class Layout:
    """Walks one document, and gathers its blocks."""

    def __init__(self, tree: LexborHTMLParser, depth: int = 0) -> None:
        self._tree, self._depth = tree, depth
        self._blocks: list[Block] = []
        self._words: list[str] = []
        self._kinds = [LineKind.PARAGRAPH]
        self._tables: list[OpenTable] = []
        self._open_looks: list[tuple[StyleEffect, int]] = []  # Each with the word at which it begins.
        self._number = ""
        self._last_note = 0
        # These know an element by its `mem_id`.
        self._looks = looks_in(tree)
        self._numbers: dict[int, str] = {}
        self._slotted = _slotted(tree)
        self._read_as = {node.mem_id: _ROLES[node.attrs["role"] or ""] for node in tree.css(_WITH_ROLES)}
        self._read_as |= {node.mem_id: "-comment" for node in tree.css(_DRAWN_AGAIN)}
        self._read_as = {node.mem_id: "figcaption" for node in tree.css(_CAPTIONS)} | self._read_as
        self._asides = aside_elements(tree)
        self._open_asides = self._open_links = 0
        self._is_all_links = True

    def run(self) -> list[Block]:
        if self._tree.body:
            self._walk(self._tree.body)
        self._end_line()
        return self._blocks

    def _walk(self, root: LexborNode) -> None:
        parents: list[tuple[LexborNode, str, StyleEffect | None]] = []
        node: LexborNode | None = root
        while True:
            if node is None:
                node, tag, look = parents.pop()
                if look:
                    self._close_look(node)
                if tag in _BLOCKS:
                    self._close(tag, node)
                    self._open_asides -= node.mem_id in self._asides
                elif tag == "a":
                    self._open_links -= 1
            elif (tag := self._read_as.get(node.mem_id) or node.tag or "") == "-text":
                self._words.append(node.text_content or "")
                if self._is_all_links and not self._open_links:
                    self._is_all_links = not self._words[-1].strip(_BETWEEN_LINKS)
            elif tag == "math":
                self._words.append(maths_text(node))
            elif tag == "iframe":
                self._add_frame(node.attrs.get("srcdoc") or "")
            elif tag == "slot" and node.mem_id in self._slotted:
                self._fill_slot(node)
            elif tag not in _SKIPPED:
                if tag in _BLOCKS:
                    self._open(tag, node)
                    self._open_asides += node.mem_id in self._asides
                elif tag == "a":
                    self._open_links += 1
                look = _LOOKS.get(tag) or self._looks.get(node.mem_id)
                parents.append((node, tag, look if look and self._open_look(look) else None))
                node = node.first_child
                continue
            if not parents:
                return
            node = node.next

    def _add_frame(self, markup: str) -> None:
        if markup:
            self._end_line()
            if self._depth < _DEEPEST_WALK:
                self._blocks += Layout(parse(markup), self._depth + 1).run()
            else:
                self._words.append(unreadable("a frame"))

    def _fill_slot(self, slot: LexborNode) -> None:
        if self._depth >= _DEEPEST_WALK:  # The content is then read where it stands in the markup.
            return
        self._depth += 1
        for node in self._slotted.pop(slot.mem_id):
            self._walk(node)
            self._read_as[node.mem_id] = "-comment"
        self._depth -= 1

    def _open(self, tag: str, node: LexborNode) -> None:
        self._end_line()
        if tag in _KINDS:
            self._kinds.append(_KINDS[tag])
            if node.mem_id in self._numbers and self._looks.get(node.mem_id) is not StyleEffect.UNNUMBERED:
                self._number = self._numbers[node.mem_id]
        elif (
            tag == "ol" and self._looks.get(node.mem_id) is not StyleEffect.UNNUMBERED and not _is_menu(node)
        ):
            self._numbers.update(item_numbers(node))
        elif tag == "table":
            self._tables.append(OpenTable(len(self._blocks)))
        elif tag == "tr" and self._tables:
            self._tables[-1].begin_row(node, self._take_from(self._tables[-1]))

    def _close(self, tag: str, node: LexborNode) -> None:
        self._end_line()
        if tag in _KINDS:
            self._kinds.pop()
            if tag == "li":
                self._number = ""
        elif tag in ("td", "th") and self._tables:
            self._tables[-1].add_cell(node, tag == "th", self._take_from(self._tables[-1]))
        elif tag == "table":
            table = self._tables.pop()
            self._blocks.extend(table.finish(self._take_from(table)))

    def _take_from(self, table: OpenTable) -> list[Block]:
        taken = self._blocks[table.start :]
        del self._blocks[table.start :]
        return taken

    def _open_look(self, look: StyleEffect) -> bool:
        if look is StyleEffect.UNNUMBERED or any(look is other for other, _ in self._open_looks):
            return False
        self._open_looks.append((look, len(self._words)))
        return True

    def _close_look(self, node: LexborNode) -> None:
        look, start = self._open_looks.pop()
        text = "".join(self._words[start:])
        if look is StyleEffect.RAISED and self._is_cents(node, text, start):
            self._words[start:] = [f".{text}"]
            return
        if look is StyleEffect.RAISED and text.isdecimal() and len(text) < 4:
            self._last_note = max(self._last_note, int(text))
        self._rewrite(look, start)

    def _is_cents(self, node: LexborNode, text: str, start: int) -> bool:
        """Tell `$19⁹⁹` from a price with a note mark. Notes are links, or are counted up from 1."""
        if not (
            _CENTS.fullmatch(text) and _WHOLE_PRICE.search("".join(self._words[max(start - 3, 0) : start]))
        ):
            return False
        is_link = node.css_first("a") is not None or (node.parent is not None and node.parent.tag == "a")
        return not is_link and (text[0] == "0" or int(text) > max(self._last_note + 1, 24))

    def _rewrite(self, look: StyleEffect, start: int) -> None:
        self._words[start:] = [_WRITERS[look]("".join(self._words[start:]))]

    def _end_line(self) -> None:
        if not self._words:
            return
        if self._open_looks:
            for look, start in reversed(self._open_looks):
                self._rewrite(look, start)
            self._open_looks = [(look, 0) for look, _ in self._open_looks]
        text, kind = "".join(self._words), self._kinds[-1]
        self._words.clear()
        sort: Callable[[TextLine], Any] = (
            AsideLine if self._open_asides else LinkLine if self._is_all_links else tuple
        )
        self._is_all_links = True
        for line in text.split("\n") if kind is LineKind.CODE else (text,):
            line = one_line(line).strip(" \u200b\ufeff")
            if line and self._number:
                self._blocks.append(sort((LineKind.NUMBERED_ITEM, f"{self._number} {line}")))
                self._number = ""
            elif line:
                self._blocks.append(sort((kind, line)))


def _is_menu(ordered: LexborNode) -> bool:
    """Tell whether it is a list whose numbers sites always hide."""
    in_menu = ordered.parent is not None and ordered.parent.tag == "nav"
    return in_menu or "breadcrumb" in (ordered.attrs.get("class") or "").lower()


def _slotted(tree: LexborHTMLParser) -> dict[int, list[LexborNode]]:
    """Return, for each slot of a shadow root, the children of its host that are shown there."""
    slotted: dict[int, list[LexborNode]] = {}
    for root in tree.css(SHADOW_ROOT):
        by_name = defaultdict(list)
        child = root.next
        while child is not None and child.tag != SHADOW_ROOT:
            by_name[(child.attrs.get("slot") or "") if child.is_element_node else ""].append(child)
            child = child.next
        if by_name:
            for slot in _own_slots(root):
                if children := by_name.pop(slot.attrs.get("name") or "", None):
                    slotted[slot.mem_id] = children
    return slotted


def _own_slots(root: LexborNode) -> list[LexborNode]:
    slots, pending = [], list(root.iter())[::-1]
    while pending:
        node = pending.pop()
        if node.tag == "slot":
            slots.append(node)
        if node.tag != SHADOW_ROOT:
            pending += list(node.iter())[::-1]
    return slots
