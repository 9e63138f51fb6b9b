"""Finds the elements that a page's styles raise, lower or strike out, or whose list numbers they hide.

There is no cascade here. A `style` attribute counts, and so does a rule for one class alone, which is how
word processors and filing tools write their pages.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto

from selectolax.lexbor import LexborHTMLParser, LexborNode


class StyleEffect(Enum):
    RAISED = auto()
    LOWERED = auto()
    STRUCK = auto()
    UNNUMBERED = auto()


_LONGEST_MARK = 8
_MOST_CLASSES = 50
_HINTS = ("line-through", "vertical-align", "relative", "list-style", "font-variant-position")
_STYLED = ", ".join(f'[style*="{hint}" i]' for hint in _HINTS)
_STRUCK = re.compile(r"text-decoration(?:-line)?\s*:[^;]*line-through")
_UNNUMBERED = re.compile(r"list-style(?:-type)?\s*:[^;]*none")
_ALIGNED = re.compile(r"(?:vertical-align|font-variant-position)\s*:\s*(super|sub|(?:text-)?top|-?[\d.]+)")
_SHIFTED = re.compile(r"(?<![\w-])(top|bottom)\s*:\s*(-?[\d.]+)")
_TELLING = re.compile(r"line-through|vertical-align: ?su|top: ?-0?\.\d+em")
_CLASS = re.compile(r"(?:span|p|div|td)?\.[a-zA-Z_][\w-]*")
_INLINE = {"span", "font", "a", "small", "b", "i", "em", "strong"}


def looks_in(tree: LexborHTMLParser) -> dict[int, StyleEffect]:
    """Return the look of each such element, by its `mem_id`."""
    styled = [
        (node, style) for selector, style in _class_rules(tree).items() for node in tree.css(selector)
    ] + [(node, (node.attrs.get("style") or "").lower()) for node in tree.css(_STYLED)]
    return {node.mem_id: look for node, style in styled if (look := _look(node, style))}


def _class_rules(tree: LexborHTMLParser) -> dict[str, str]:
    rules = {".line-through": "text-decoration:line-through"}  # Utility classes come in sheets of their own.
    for sheet in tree.css("style"):
        for selectors, style in _telling_rules(sheet.text()):
            for selector in map(str.strip, selectors.split(",")):
                if _CLASS.fullmatch(selector) and len(rules) < _MOST_CLASSES:
                    rules[selector] = style
    return rules


def _telling_rules(sheet: str) -> Iterator[tuple[str, str]]:
    if "line-through" in sheet or "vertical-align" in sheet:
        for rule in sheet.split("}"):
            selectors, _, style = rule.partition("{")
            if "{" not in style and _TELLING.search(style):
                yield selectors.rpartition("*/")[2], style


def _look(node: LexborNode, style: str) -> StyleEffect | None:
    if _STRUCK.search(style):
        return StyleEffect.STRUCK
    if node.tag in ("ol", "li"):
        return StyleEffect.UNNUMBERED if _UNNUMBERED.search(style) else None
    if node.tag not in _INLINE and not (node.tag == "div" and "inline" in style):
        return None
    look = _shift(style)
    if look is None or not 0 < len(node.text(strip=True)) <= _LONGEST_MARK:
        return None
    # Whole figures are nudged into line too, so a shift alone does not make a note mark.
    return look if "font-size" in style or re.search(r":\s*su(?:per|b)\b", style) else None


def _shift(style: str) -> StyleEffect | None:
    aligned = _ALIGNED.search(style)
    if aligned and aligned[1].strip("-0."):
        return StyleEffect.LOWERED if aligned[1] == "sub" or aligned[1][0] == "-" else StyleEffect.RAISED
    shifted = _SHIFTED.search(style) if "relative" in style else None
    if shifted and shifted[2].strip("-0."):
        return StyleEffect.RAISED if (shifted[1] == "top") == (shifted[2][0] == "-") else StyleEffect.LOWERED
    return None
