"""Pages as an extractor reads them, which runs ruby readings into the words and gives a formula twice.

Such a quote is looked for in that text. The passage that it leads to is then put back as the page shows it.
"""

import re
from collections.abc import Iterator
from itertools import product

from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from desktop_app.evidence.reading.html_layout import Layout, parse
from desktop_app.evidence.reading.html_maths import maths_text
from desktop_app.evidence.reading.plain import page_of
from desktop_app.model.pages.page import Page
from desktop_app.text.spans import Span

HAS_DOUBLES = re.compile(rb"<(?:rt|math)\b", re.IGNORECASE)
_OPEN, _SHOWN, _CLOSE = "\U000f0001", "\U000f0002", "\U000f0003"
_DOUBLE = re.compile(f"{_OPEN}([^{_OPEN}{_SHOWN}\n]*){_SHOWN}([^{_OPEN}{_CLOSE}\n]*){_CLOSE}")


class Extraction(Struct, frozen=True):
    """A page's text as one extractor has it."""

    page: Page
    doubles: list[tuple[int, int, str]]
    """Where it differs from the page, and what the page shows there."""

    def as_shown(self, span: Span) -> str:
        (reached, stop), parts = span, []
        for start, end, shown in self.doubles:
            if start < stop and end > reached:
                parts += [self.page.text[reached:start], shown]
                reached = end
        return "".join(parts) + self.page.text[reached:stop]


def extractions(markup: str) -> Iterator[Extraction]:
    """Yield the text with and without what only some extractors keep, and with and without spaces."""
    seen = set()
    for keeps_all, gap in product((True, False), ("", " ")):
        tree = parse(markup)
        for node in tree.css("ruby > :is(rt, rp, rtc)"):
            extracted = node.text() if keeps_all or node.tag != "rp" else ""
            node.replace_with(_double(gap + extracted, ""))
        for node in tree.css("math:not(math math)"):
            node.replace_with(_double(gap.join(_renderings(node, keeps_all)), maths_text(node)))
        marked = page_of("", Layout(tree).run())
        if marked.text not in seen:
            seen.add(marked.text)
            yield _extraction(marked)


def _renderings(maths: LexborNode, with_drawn: bool) -> list[str]:
    """Return a formula's signs and its TeX, and the signs again where KaTeX draws them."""
    tex = "".join(note.text() for note in maths.css("annotation"))
    whole = maths.text()
    signs = whole.rstrip().removesuffix(tex.rstrip())
    drawn = maths.parent.next if maths.parent else None
    is_drawn = drawn is not None and drawn.is_element_node and drawn.attrs.get("class") == "katex-html"
    again = [drawn.text()] if drawn and is_drawn and with_drawn else []
    tex = tex or maths.attrs.get("alttext") or ""
    return [signs, tex, *again] if tex else [maths_text(maths)]


def _double(extracted: str, shown: str) -> str:
    return f"{_OPEN}{extracted}{_SHOWN}{shown}{_CLOSE}"


def _extraction(marked: Page) -> Extraction:
    doubles, dropped = [], 0
    for found in _DOUBLE.finditer(marked.text):
        start = found.start() - dropped
        doubles.append((start, start + len(found[1]), found[2]))
        dropped += len(found[0]) - len(found[1])
    return Extraction(replace(marked, text=_DOUBLE.sub(r"\1", marked.text), tables=()), doubles)
