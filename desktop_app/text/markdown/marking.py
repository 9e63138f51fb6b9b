"""Rewrites a run so that it shows its claims: each share belongs to its claim, and corrections stand in."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from msgspec.structs import replace

from desktop_app.text.markdown.runs import words_of
from desktop_app.text.markdown.statements import Share
from desktop_app.text.markdown.tree import Inlines, Marker, Text

_TOKEN = re.compile(r"\s+|\w+(?:[.,]\d+)*|.")


def marked(run: Inlines, shares: Sequence[tuple[Share, int, str | None]]) -> Inlines:
    """Return the run with its claims marked. Each share comes with its claim's id and its correction."""
    edges = [edge for share, _, _ in shares for edge in (share.start, share.end)]
    stretches = _cut(run, edges)
    parts = list(next(stretches))
    for share, claim, correction in shares:
        own = [replace(part, claim=claim) if isinstance(part, Text) else part for part in next(stretches)]
        if share.claim is None:
            own.append(Marker(claim, unsourced=True))
        parts += own if correction is None else _corrected(tuple(own), claim, correction)
        parts += next(stretches)
    return _joined(parts)


def _cut(run: Inlines, edges: list[int]) -> Iterator[Inlines]:
    """Yield the stretch before each edge, and then the rest."""
    ahead, offset = list(reversed(run)), 0
    for edge in edges:
        stretch = []
        while ahead and offset < edge:
            part = ahead.pop()
            if isinstance(part, Text) and len(part.text) > edge - offset:
                ahead.append(replace(part, text=part.text[edge - offset :]))
                part = replace(part, text=part.text[: edge - offset])
            stretch.append(part)
            offset += len(part.text) if isinstance(part, Text) else 1
        yield tuple(stretch)
    yield tuple(reversed(ahead))


def _corrected(own: Inlines, claim: int, correction: str) -> list[Text | Marker]:
    """Replace only the words that differ, so that the others keep their style. The marker goes last."""
    words = tuple(part for part in own if isinstance(part, Text))
    old, new = _TOKEN.findall(words_of(words)), _TOKEN.findall(correction)
    same = _common(old, new)
    head = len("".join(old[:same]))
    tail = len("".join(old[len(old) - _common(old[same:][::-1], new[same:][::-1]) :]))
    before, replaced, after = _cut(words, [head, len(words_of(words)) - tail])
    is_bold = any(isinstance(part, Text) and part.bold for part in replaced[:1])
    inserted = Text(correction[head : len(correction) - tail], is_bold, claim=claim, corrected=True)
    markers = [part for part in own if isinstance(part, Marker)]
    return [*before, *([inserted] if inserted.text else []), *after, *markers]


def _common(old: list[str], new: list[str]) -> int:
    """Count the tokens with which both start."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))


def _joined(parts: list[Text | Marker]) -> Inlines:
    """Join neighbours of one style."""
    joined: list[Text | Marker] = []
    for part in parts:
        last = joined[-1] if joined else None
        if isinstance(part, Text) and isinstance(last, Text) and replace(last, text=part.text) == part:
            joined[-1] = replace(last, text=last.text + part.text)
        else:
            joined.append(part)
    return tuple(joined)
