"""Reads Markdown or plain text as a draft, by way of HTML, since reports mix the two.

The dialect of answers reads neither footnotes nor the definitions of links, so those are taken out first.
"""

import html
import re
from collections.abc import Iterator
from typing import Any

from markdown_it.common.utils import normalizeReference, unescapeAll
from markdown_it.token import Token

from desktop_app.evidence.reports.draft import Draft
from desktop_app.evidence.reports.from_html import html_draft
from desktop_app.text.markdown.dialect import dialect

_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*\n(?:(?:[\w-]+:|[ \t]|- ).*\n){0,80}---\n")
_CARETS = re.compile(r"\^(\[?\d[\d,–-]{0,30}\]?)\^")
_INLINE_NOTE = re.compile(r"\^\[((?:[^\[\]\n]|\[[^\[\]\n]{0,300}\]){8,2000})\]")
_CODE = re.compile(r"(?ms)(^ {0,8}```.*?(?:^ {0,8}```|\Z)|`[^`\n]{1,200}`)")
_IMAGE = re.compile(
    r"!\[[^\[\]\n]{0,300}\](?:\([^()\n]*\)|\[[^\[\]\n]{0,80}\])|^\[[^\[\]\n]{1,80}\]: <?data:.*", re.M
)
_FOOTNOTE = re.compile(r"^ {0,3}\[\^([^\[\]\s]{1,80})\]:(.*(?:\n+(?: {2,}|\t)\S.*)*)", re.M)
_FOOTNOTE_MARK = re.compile(r"\[\^([^\[\]\s]{1,80})\](?!\(http)")
_DEFINITION = re.compile(
    r"""^ {0,3}\[([^\[\]\n]{1,200})\]:[ \t]*<?(https?://[^\s<>]+)>?(?:[ \t]+["'(](.*)["')])?[ \t]*$""", re.M
)
_NUMBER_BEFORE_NUMBER = re.compile(r"(?<![\]\[])((?:\[\d{1,4}\]){2,50})(?!\()")
_LINK_WITHIN = re.compile(r"\[((?:[^\[\]\n]|\[[^\[\]\n]{0,20}\]){1,200})\]\(#[^()\s]*\)")
_UNDERLINED = re.compile(r"^(\S.*)\n={3,}[ \t]*$", re.M)
_TAG = re.compile(
    r"(</?(?:sup|sub|a|br|b|i|u|em|strong|span|div|p|img|small|mark|cite|details|summary|center|table|thead"
    r"|tbody|tr|td|th|ul|ol|li|h[1-6])(?:\s[^<>]{0,2000})?/?>|<!--.{0,2000}?-->)"
)
_NEW_LINE = re.compile(r"\[\^?\d{1,4}\]:? |\d{1,4}[.)] |[•⁰¹²³⁴-⁹]|<sup>")
_ADDRESS_AT_END = re.compile(r"://\S+\Z")
_FULL_LINE = 50


def markdown_draft(text: str) -> Draft:
    source = _Source(_FRONT_MATTER.sub("", text))
    parts = [source.as_html(source.body)]
    parts += [
        f'<div id="note-{key}" role="doc-footnote">{source.as_html(note)}</div>'
        for key, note in source.used_notes()
    ]
    return html_draft(f"<body>{''.join(parts)}")


def without_pictures(text: str) -> str:
    return _IMAGE.sub("", text)


class _Source:
    def __init__(self, text: str) -> None:
        self._links: dict[str, dict[str, str]] = {}
        self._notes: dict[str, str] = {}
        self._keys: dict[str, int] = {}
        parts = _CODE.split(text.replace("\0", ""))
        prose = "\0".join(parts[::2])  # Stands for code, which is left as it is.
        prose = _DEFINITION.sub(self._take_link, _FOOTNOTE.sub(self._take_note, prose))
        prose = _NUMBER_BEFORE_NUMBER.sub(self._apart, _LINK_WITHIN.sub(_as_text, prose))
        prose = _INLINE_NOTE.sub(self._take_inline_note, _CARETS.sub(r"<sup>\1</sup>", prose))
        prose = _FOOTNOTE_MARK.sub(self._note_mark, _UNDERLINED.sub(r"# \1", prose))
        code = iter(parts[1::2])
        self.body = re.sub("\0", lambda _: next(code), prose)

    def used_notes(self) -> list[tuple[int, str]]:
        return [(key, self._notes[label]) for label, key in self._keys.items()]

    def as_html(self, markdown: str) -> str:
        blocks = "".join(map(self._block, dialect().parse(markdown, self._environment())))
        return blocks.replace("</table><tr>", "<tr>")

    def _environment(self) -> dict[str, Any]:
        return {"references": self._links}

    def _take_link(self, found: re.Match[str]) -> str:
        self._links.setdefault(normalizeReference(found[1]), {"href": unescapeAll(found[2]), "title": ""})
        return self._left_behind(found)

    def _take_note(self, found: re.Match[str]) -> str:
        self._notes.setdefault(found[1], " ".join(found[2].replace("\0", "").split()))
        return self._left_behind(found)

    def _take_inline_note(self, found: re.Match[str]) -> str:
        self._notes[f"at-{found.start()}"] = found[1].replace("\0", "")
        return f"[^at-{found.start()}]{self._left_behind(found)}"

    def _left_behind(self, found: re.Match[str]) -> str:
        """Return what keeps the code after a definition in its place."""
        return "\0" * found[0].count("\0")

    def _apart(self, found: re.Match[str]) -> str:
        """Keep `[1][2]` two marks. Markdown would read it as the word 1, linked to 2."""
        labels = re.findall(r"\d+", found[0])
        return "".join(f"[{label}][{label}]" if label in self._links else rf"\[{label}\]" for label in labels)

    def _note_mark(self, found: re.Match[str]) -> str:
        if found[1] not in self._notes:
            return found[0]
        key = self._keys.setdefault(found[1], len(self._keys))
        return f'<a href="#note-{key}">1</a>'

    def _block(self, token: Token) -> str:
        if token.type == "inline":
            return "".join(_inlines(token.children or []))
        if token.type == "fence":
            return f"<pre>{html.escape(token.content)}</pre>"
        if token.type == "row":
            cells = (dialect().parseInline(cell, self._environment())[0] for cell in token.meta["cells"])
            row = "".join(f"<td>{self._block(cell)}</td>" for cell in cells)
            return f"{'<table>' if token.meta['is_header'] else ''}<tr>{row}</tr></table>"
        if token.type == "list_item_open" and token.info not in ("", "1"):  # Some write 1 for every item.
            return f'<li value="{token.info}">'
        return _tag(token)


def _as_text(link: re.Match[str]) -> str:
    return f"[{link[1]}]" if link[1].isdecimal() else link[1]


def _tag(token: Token) -> str:
    return f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}>"


def _inlines(tokens: list[Token]) -> Iterator[str]:
    line = ""
    for index, token in enumerate(tokens):
        line += token.content or " " * len(str(token.attrs.get("href", "")))
        if token.type == "softbreak":
            following = "".join(each.content for each in tokens[index + 1 : index + 4])
            yield " " if _is_wrapped(line, following) else "<br>"
            line = ""
        elif token.type == "link_open":
            yield f'<a href="{html.escape(str(token.attrs["href"]))}">'
        elif token.type == "code_inline":
            yield f"<code>{html.escape(token.content)}</code>"
        elif token.type == "text":
            parts = _TAG.split(token.content)
            yield "".join(part if at % 2 else html.escape(part) for at, part in enumerate(parts))
        else:
            yield _tag(token)


def _is_wrapped(line: str, following: str) -> bool:
    """Tell whether a line was broken only because it was full."""
    if _NEW_LINE.match(following) or _ADDRESS_AT_END.search(line[-300:]):
        return False
    if following[:1].islower() or following.startswith(("(", "[")):
        return True
    return len(line) + len(following.partition(" ")[0]) > _FULL_LINE and not line.endswith((".", ":", "。"))
