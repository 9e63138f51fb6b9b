"""Takes claims out of a document, and tidies what is left."""

import re
from collections.abc import Collection
from itertools import pairwise

from msgspec.structs import replace

from desktop_app.text.markdown.runs import text_of, words_of
from desktop_app.text.markdown.selection import slice_of
from desktop_app.text.markdown.tree import Document, Inlines, Listing, Marker, Node, Quote, Rule, Table, Text
from desktop_app.text.plain import capitalised
from desktop_app.text.sentences import sentence_spans

_LOOSE_START = re.compile(r"[\s,;]*(?:(?:and|but|while|whereas|und|aber|et|mais)\s+)?")
_STOP = re.compile(r"[.!?。][\"”’)]*$")


def without_claims(document: Document, claims: Collection[int]) -> Document:
    """Leave out claims of a `CitedText.document`, and the items, rows and paragraphs that were theirs."""
    kept: list[Node] = []
    for node in document:
        if isinstance(node, Rule):
            kept.append(node)
        elif isinstance(node, Quote):
            if children := without_claims(node.children, claims):
                kept.append(Quote(children))
        elif isinstance(node, Listing):
            if items := tuple(filter(None, (without_claims(item, claims) for item in node.items))):
                kept.append(replace(node, items=items))
        elif isinstance(node, Table):
            rows = [(row, tuple(_without(cell, claims) for cell in row)) for row in node.rows[1:]]
            left = [new for old, new in rows if new == old or any(new[1:])]
            if left or not rows:
                kept.append(replace(node, rows=(node.rows[0], *left)))
        elif inlines := _without(node.inlines, claims):
            kept.append(replace(node, inlines=inlines))
    return tuple(kept)


def _without(run: Inlines, claims: Collection[int]) -> Inlines:
    if all(part.claim not in claims for part in run):
        return run
    text = text_of(run)
    starts = [0, *(start for start, _ in list(sentence_spans(text))[1:]), len(text)]
    parts: list[Text | Marker] = []
    for start, end in pairwise(starts):
        parts += _sentence_without(slice_of(run, start, end), claims)
    return _trimmed(tuple(parts))


def _sentence_without(sentence: Inlines, claims: Collection[int]) -> Inlines:
    """Drop the whole sentence, label and all, unless another claim has a share of it."""
    if all(part.claim not in claims for part in sentence):
        return sentence
    others = [at for at, part in enumerate(sentence) if part.claim is not None and part.claim not in claims]
    if not others:
        return ()
    first = next(at for at, part in enumerate(sentence) if part.claim is not None)
    parts = list(sentence[:first])
    for at in range(first, others[-1] + 1):
        owner = next(part.claim for part in sentence[at:] if part.claim is not None)  # A joint leads to it.
        if owner not in claims and at >= others[0]:
            parts.append(sentence[at])
    opening = parts[first]
    if first < others[0] and isinstance(opening, Text):
        words = opening.text[found.end() :] if (found := _LOOSE_START.match(opening.text)) else opening.text
        parts[first] = replace(opening, text=words if first else capitalised(words))
    whole = words_of(sentence)
    stop = _STOP.search(whole.rstrip())
    ending = stop[0] if stop and not _STOP.search(words_of(tuple(parts))) else ""
    ending += whole[len(whole.rstrip()) :]
    return (*parts, Text(ending)) if ending else tuple(parts)


def _trimmed(run: Inlines) -> Inlines:
    return slice_of(run, 0, len(text_of(run).rstrip()))
