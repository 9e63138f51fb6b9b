"""Tells a page's menus, footers and side bars from its article. It changes no text.

The markup is asked first: landmarks, and the class names that sites commonly use. An element that holds
the headline or much of the text is a wrapper, whatever it is called. The lines then settle the rest:
a run of bare links is a menu, and so are the scraps before the headline and between two menus.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from desktop_app.evidence.reading.grid import Grid, TextLine
from desktop_app.model.pages.page import LineKind, Page
from desktop_app.text.spans import Span

_LANDMARKS = (
    "nav, select, dialog, noscript, [hidden], [role=navigation], [role=banner], [role=contentinfo], "
    "[role=search], [role=dialog], [role=menu]"
)
_NAMES = (
    "menu", "nav", "navbar", "navbox", "navigation", "footer", "sidebar", "breadcrumb", "breadcrumbs",
    "cookie", "cookies", "share", "sharing", "social", "related", "newsletter", "comments", "masthead",
)  # fmt: skip
_NAMED = re.compile(rf"(?<![a-z])(?<!with-)(?<!has-)(?:{'|'.join(_NAMES)})(?![a-z])", re.IGNORECASE)
_MOST_ANCESTORS = 50
_WRAPPER_SHARE = 0.4
_PROSE = 120  # A line this long is somebody's writing.
_MENU_LINES = 4
_SCRAP_LINES = 6
_LEAST_FOLDED = 3


class AsideLine(tuple[LineKind, str]):
    """A line inside an element that is no part of the article."""

    __slots__ = ()


class LinkLine(tuple[LineKind, str]):
    """A line with no words but those of links."""

    __slots__ = ()


def aside_elements(tree: LexborHTMLParser) -> set[int]:
    """Return the `mem_id` of each element that the markup sets apart from the article."""
    named = tree.css(":is(div, ul, section, aside, footer, form):is([class], [id])")
    candidates = tree.css(_LANDMARKS) + [
        node for node in named if _NAMED.search(f"{node.attrs.get('class')} {node.id}")
    ]
    for node in tree.css("header, footer, aside"):
        if not any(each.tag in ("article", "blockquote") for each in islice(lineage(node), _MOST_ANCESTORS)):
            candidates.append(node)
    return {node.mem_id for node in candidates} - _wrappers(tree) if candidates else set()


def lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    """Yield an element and those around it, from the inside out."""
    while node is not None and node.is_element_node:
        yield node
        node = node.parent


def _wrappers(tree: LexborHTMLParser) -> set[int]:
    """Return the elements that hold the main part or much of the prose.

    Whatever holds more than a third of the prose holds the paragraph at one of its thirds. So only the
    elements around those two are weighed, and deep nesting costs little.
    """
    wrappers = list(lineage(tree.css_first("[itemprop=articleBody]") or tree.css_first("main, [role=main]")))
    paragraphs = tree.css("p")
    reached = list(accumulate(len(each.text(deep=False)) for each in paragraphs))
    if reached and reached[-1] > 3 * _PROSE:
        enough = max(_WRAPPER_SHARE * reached[-1], 3 * _PROSE)
        for third in (1, 2):
            around = list(lineage(paragraphs[bisect_left(reached, reached[-1] * third / 3)]))
            wrappers += around[bisect_left(around, enough, key=_prose_in) :]
    return {node.mem_id for node in wrappers}


def _prose_in(node: LexborNode) -> int:
    return sum(len(each.text(deep=False)) for each in node.css("p"))


def asides_in(page: Page, blocks: Sequence[TextLine | Grid], headlines: Sequence[str]) -> tuple[Span, ...]:
    """Return the stretches to fold away. `page` was made from `blocks`, and `headlines` are its `h1`s."""
    lines = [line for block in blocks for line in (block.lines if isinstance(block, Grid) else [block])]
    lines = [line for line in lines if line[1] or line[0] in (LineKind.TABLE_ROW, LineKind.TABLE_HEADER)]
    if len(lines) != len(page.kinds):
        return ()
    aside = [isinstance(line, AsideLine) or line[0] is LineKind.EMBEDDED for line in lines]
    for first, end in _runs([isinstance(line, LinkLine | AsideLine) for line in lines]):
        if end - first >= _MENU_LINES:
            aside[first:end] = [True] * (end - first)
    headline = _headline(page.title, lines, aside, headlines)
    if headline is not None:
        aside[: headline + 1] = [True] * headline + [False]
    for first, end in list(_runs([not each for each in aside])):
        is_scrap = end - first <= _SCRAP_LINES and not any(map(_is_content, lines[first:end]))
        if is_scrap and first not in (0, headline) and (end < len(lines) or first > _SCRAP_LINES):
            aside[first:end] = [True] * (end - first)
    if not any(_is_content(line) for line, is_aside in zip(lines, aside, strict=True) if not is_aside):
        return ()  # There is no article, so this page may be all list.
    starts = [0, *accumulate(len(text) + 1 for _, text in lines)]
    return tuple(
        (starts[first], starts[end] - 1)
        for first, end in _runs(aside)
        if end - first >= _LEAST_FOLDED or first == 0 or end == len(lines)
    )


def _headline(title: str, lines: list[TextLine], aside: list[bool], headlines: Sequence[str]) -> int | None:
    """Return the line of an `h1` that the title repeats, or else of the best heading above the prose."""
    titled = {text for text in headlines if text in title and len(text) > len(title) / 2}
    for at, (kind, text) in enumerate(lines):
        if kind is LineKind.HEADING and text in titled:
            return at
    body = next((at for at, line in enumerate(lines) if not aside[at] and _is_content(line)), 0)
    headings = [(at, text) for at, (kind, text) in enumerate(lines[: body + 1]) if kind is LineKind.HEADING]
    in_title = [(len(text), at) for at, text in headings if text in title and len(text) > len(title) / 3]
    if in_title:
        return max(in_title)[1]
    return max((at for at, text in headings if text in headlines), default=None)


def _is_content(line: TextLine) -> bool:
    kind, text = line
    return len(text) >= _PROSE or text.count("。") > 1 or kind in (LineKind.TABLE_ROW, LineKind.CODE)


def _runs(flags: Sequence[bool]) -> Iterator[Span]:
    at = 0
    for flag, run in groupby(flags):
        length = len(list(run))
        if flag:
            yield at, at + length
        at += length
