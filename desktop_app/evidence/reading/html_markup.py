"""What must be done to saved or served markup before an HTML parser reads it as a browser would."""

import html
import re

from selectolax.lexbor import LexborHTMLParser

SHADOW_ROOT = "shadow-root"

_VOID = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
_SELF_CLOSED = re.compile(rf"<(?!(?:{_VOID})\b)([a-zA-Z][\w:.-]*+)((?:\s[^<>]*)?)/>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_TEMPLATE = re.compile(r"<(/?)template(?=[\s>])([^<>]*)>", re.IGNORECASE)
_SHADOW = re.compile(r"\sshadow(?:root)?mode\b|\sshadowroot\b", re.IGNORECASE)
_REFRESH = re.compile(r"""\s*(\d{1,6})[\d.]*\s*[;, ]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)
_LONGEST_WAIT = 15
_LONGEST_STUB = 600


def xml_as_html(markup: str) -> str:
    """Close the tags that only XML lets close themselves. In HTML, `<script/>` swallows the page."""
    return _SELF_CLOSED.sub(r"<\1\2></\1>", _CDATA.sub(lambda data: html.escape(data[1]), markup))


def with_shadow_roots(markup: str) -> str:
    """Rename the templates that a browser shows, since the parser keeps a template's content apart."""
    open_names: list[str] = []

    def rename(tag: re.Match[str]) -> str:
        if tag[1]:
            return f"</{open_names.pop()}>" if open_names else tag[0]
        open_names.append(SHADOW_ROOT if _SHADOW.search(tag[2]) else "template")
        return f"<{open_names[-1]}{tag[2]}>"

    return _TEMPLATE.sub(rename, markup)


def refresh_target(tree: LexborHTMLParser) -> str | None:
    """Return the address that the page sends its reader on to, if it has little else to say."""
    tag = tree.css_first('meta[http-equiv="refresh" i]:not(noscript meta)')
    refresh = _REFRESH.match(tag.attrs.get("content") or "") if tag else None
    if not refresh or int(refresh[1]) > _LONGEST_WAIT:
        return None
    shown = (node.text(deep=False, strip=True) for node in tree.css("body, body :not(script, style)"))
    return refresh[2].strip() if sum(map(len, shown)) <= _LONGEST_STUB else None
