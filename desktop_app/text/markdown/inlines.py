"""Turns the text of one block into styled text and markers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import astuple, replace

from desktop_app.text.markdown.dialect import dialect
from desktop_app.text.markdown.source import END, PLACEHOLDER
from desktop_app.text.markdown.tree import Inlines, Marker, Text
from desktop_app.text.plain import printable, web_link

MAX_STYLED = 20_000
"""Characters in one paragraph or cell. A longer one is shown as typed, which keeps the time linear."""

_MAY_BE_STYLED = re.compile(r"[*_`~\[<&\\\n]|://")
# Not the address in an image, a tag or a refused link, all of which stay text.
_BARE_ADDRESS = re.compile(
    r"""(?<![\w"'=])(?<!\]\()(https?://(?:[!#-'*-;=?-Z^-z~]|\([\w%-]*\))+(?<![.,;:!?'*_]))""", re.ASCII
)


class InlineReader:
    """Reads blocks in order, since a claim can run on from one into the next."""

    def __init__(self, claim: int | None = None) -> None:
        self.claim = claim

    def styled(self, markdown: str) -> Inlines:
        if len(markdown) > MAX_STYLED or not _MAY_BE_STYLED.search(markdown):
            return self.literal(markdown)
        merged: list[Text | Marker] = []
        for _, group in groupby(_spans(markdown), key=lambda span: astuple(span)[1:]):
            spans = list(group)
            merged += self._split(replace(spans[0], text="".join(span.text for span in spans)))
        return tuple(merged)

    def literal(self, text: str, *, code: bool = False) -> Inlines:
        return tuple(self._split(Text(text, code=code)))

    def _split(self, span: Text) -> Iterator[Text | Marker]:
        parts = PLACEHOLDER.split(span.text)
        for index in range(0, len(parts), 3):
            if index:
                kind, claim = parts[index - 2], int(parts[index - 1])
                self.claim = None if kind == END else claim
                if kind == END:
                    yield Marker(claim)
            if text := printable(parts[index]):  # An entity can spell a control character.
                yield replace(span, text=text, claim=self.claim)


def _spans(markdown: str) -> Iterator[Text]:
    tokens = dialect().parseInline(markdown)[0].children or []
    depth: Counter[str] = Counter()
    link, title = None, ""
    for index, token in enumerate(tokens):
        depth[token.tag] += token.nesting
        text = "\n" if token.tag == "br" else token.content
        if token.type == "link_open":
            link, title = web_link(str(token.attrs["href"])), str(token.attrs.get("title", ""))
            text = str(link) if tokens[index + 1].type == "link_close" else ""
        elif token.type == "link_close":
            link, text, title = None, f" ({title})" if title else "", ""
        code = token.type == "code_inline"
        for position, part in enumerate([text] if link or code else _BARE_ADDRESS.split(text)):
            if part:
                address = web_link(part) if position % 2 else link
                yield Text(part, depth["strong"] > 0, depth["em"] > 0, code, depth["s"] > 0, address)
