"""Text that a browser does not show, but that a search engine reads and may quote."""

import json
import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from desktop_app.text.plain import one_line, printable

_SUMMARIES = ", ".join(
    f'meta[{attribute}="{name}" i]'
    for attribute in ("name", "property")
    for name in ("description", "og:description", "twitter:description", "og:title")
)
_DATA = 'script[type="application/ld+json" i], script#__NEXT_DATA__'
_TEXT_FIELDS = {"articleBody", "text", "description", "headline", "abstract", "body", "content"}
_DATE_FIELDS = {"datePublished": "Published", "dateModified": "Modified"}
_BLOCK_END = re.compile(r"</(?:p|div|li|h\d|tr)>|<br ?/?>")


def embedded_texts(tree: LexborHTMLParser) -> tuple[list[str], list[str]]:
    """Return the lines that belong before the page's own text, and those that belong after it."""
    summaries = [one_line(node.attrs.get("content") or "") for node in tree.css(_SUMMARIES)]
    article = [line for script in tree.css(_DATA) for text in _fields(script.text()) for line in _lines(text)]
    pictures = [one_line(node.attrs.get("alt") or "") for node in tree.css("img[alt]")]
    return summaries, article + [text for text in pictures if text.count(" ") >= 4]


def _fields(source: str) -> Iterator[str]:
    try:
        pending = [("", json.loads(source, strict=False))]
    except (ValueError, RecursionError):
        return
    while pending:
        name, value = pending.pop()
        if isinstance(value, dict):
            pending += reversed(value.items())
        elif isinstance(value, list):
            pending += [(name, item) for item in reversed(value)]
        elif isinstance(value, str) and name in _TEXT_FIELDS:
            yield printable(value)
        elif isinstance(value, str) and name in _DATE_FIELDS:
            yield f"{_DATE_FIELDS[name]} {printable(value[:10])}"


def _lines(text: str) -> list[str]:
    if "<" in text or "&" in text:
        text = LexborHTMLParser(_BLOCK_END.sub("\n", text)).text()
    return [one_line(line) for line in text.split("\n")]
