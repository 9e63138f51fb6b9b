"""Finds the passage that an inexact quote was made from, and says what differs.

Short stretches of the quote's key are looked up in the page's key, and each hit votes for where the quote
would begin. The few best places are compared with the quote word by word. A passage counts only if it
shares most of the quote. The result explains a miss: it never makes a quote "found".
"""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from desktop_app.evidence.matching.edges import follows_negation, precedes_scale, whole_words
from desktop_app.evidence.matching.exact import occurrences
from desktop_app.evidence.matching.folding import Folded, fold, is_unspaced
from desktop_app.evidence.matching.pieces import QuotePart
from desktop_app.model.checks import Difference
from desktop_app.text.plain import one_line
from desktop_app.text.spans import Span

_ALIKE = 0.6
_SEEDS = 24
_HITS_PER_SEED = 40
_PLACES = 4
_MARGIN = 30
_WORD = re.compile(
    r"(?:(?<![\w%)])[-−–]|[−▲△▼▽] ?)?(?:[A-Z]{0,2}[$€£¥₹<>])?\d+(?:[.,]\d+)*[⁰¹²³⁴-⁹]*[%+]?"
    r"|\([$€£¥₹]?\d+(?:[.,]\d+)*%?\)|[A-Z]+[-−–+](?!\w)"
    r"|[\u0e00-\u109f\u2e80-\ud7ff]"
    r"|[^\W\d\u0e00-\u109f\u2e80-\ud7ff]+(?:['’][a-z]+)?"
    r"|[$€£¥%≤≥]"
)


class Near(NamedTuple):
    """The passage that is most like a quote, and how the two differ."""

    shared: float
    """How much of the quote the passage has, less what the passage adds, in characters."""
    spans: list[Span]
    differences: tuple[Difference, ...]


class _Word(NamedTuple):
    key: str
    start: int
    end: int


def find_near(pieces: list[QuotePart], page: Folded) -> Near | None:
    """Find the likeliest passage, trying the quote as one passage and as several that lie apart."""
    groupings = [[pieces]]
    if len(pieces) > 1:
        groupings += [_between_ellipses(pieces), [[piece] for piece in pieces]]
    readings = [_combine([_nearest(group, page) for group in groups]) for groups in groupings]
    # Pieces that are each somewhere on the page say less than one passage with its differences.
    enough = _ALIKE * sum(len(piece.key) for piece in pieces)
    return max(
        (near for near in readings if near.shared >= enough),
        key=lambda near: (bool(near.differences), near.shared - 5 * len(near.spans)),
        default=None,
    )


def _between_ellipses(pieces: list[QuotePart]) -> list[list[QuotePart]]:
    groups: list[list[QuotePart]] = []
    for piece in pieces:
        if piece.elided or not groups:
            groups.append([])
        groups[-1].append(piece)
    return groups


def merged(scattered: Iterable[Span]) -> list[Span]:
    """Return the spans in order, with those that overlap or touch made one."""
    spans: list[Span] = []
    for start, end in sorted(scattered):
        if spans and start <= spans[-1][1] + 1:
            start, previous_end = spans.pop()
            end = max(end, previous_end)
        spans.append((start, end))
    return spans


def _combine(parts: list[Near]) -> Near:
    spans = merged(span for part in parts for span in part.spans)
    differences = tuple(difference for part in parts for difference in part.differences)
    return Near(sum(part.shared for part in parts), spans, differences)


def _nearest(pieces: list[QuotePart], page: Folded) -> Near:
    key = "".join(piece.key for piece in pieces)
    quote = " ".join(piece.folded.text for piece in pieces)
    words = _words(quote, 0, len(quote))
    margin = _MARGIN + len(key) // 10
    best = Near(0, [], (Difference(one_line(quote), ""),))
    for start in _likely_starts(key, page.key):
        window = page.span(max(start - margin, 0), min(start + len(key) + margin, len(page.key)))
        near = _compare(quote, words, page.text, _words(page.text, *window), pieces)
        if near and near.shared > max(best.shared, len(key) * _ALIKE * 0.75):
            best = near
    return best


def _likely_starts(key: str, page_key: str) -> list[int]:
    """Guess where the quote begins. Each short stretch of it votes, and rare ones count most."""
    size = min(3 if is_unspaced(key[len(key) // 2]) else 8, max(len(key) // 3, 2))
    votes: Counter[int] = Counter()
    for at in range(0, max(len(key) - size, 0) + 1, max(len(key) // _SEEDS, 1)):
        hits = list(islice(occurrences(key[at : at + size], page_key), _HITS_PER_SEED))
        votes.update({hit - at: _HITS_PER_SEED // len(hits) for hit in hits})
    return [start for start, _ in votes.most_common(_PLACES)]


def _words(text: str, start: int, end: int) -> list[_Word]:
    return [
        _Word(
            found[0].replace("−", "-") if any(map(str.isdecimal, found[0])) else fold(found[0]), *found.span()
        )
        for found in _WORD.finditer(text, start, end)
    ]


def _compare(
    quote: str, ours: list[_Word], text: str, theirs: list[_Word], pieces: list[QuotePart]
) -> Near | None:
    matcher = SequenceMatcher(None, [word.key for word in ours], [word.key for word in theirs])
    blocks = matcher.get_matching_blocks()[:-1]
    if not blocks:
        return None
    # The passage reaches as far past the shared words as the quote does.
    first, last = blocks[0], blocks[-1]
    begin, stop = max(first.b - first.a, 0), last.b + len(ours) - last.a
    if begin and not pieces[0].elided and follows_negation(text, theirs[begin].start):
        begin -= 1
    if stop < len(theirs) and not pieces[-1].trails_off and precedes_scale(text, theirs[stop - 1].end):
        stop += 1
    theirs = theirs[begin:stop]
    matcher.set_seq2([word.key for word in theirs])
    shared = 0.0
    differences = []
    for operation, our_start, our_end, their_start, their_end in matcher.get_opcodes():
        quoted, on_page = (
            _stretch(quote, ours[our_start:our_end]),
            _stretch(text, theirs[their_start:their_end]),
        )
        our_key, their_key = fold(quoted), fold(on_page)
        respaced = our_key == their_key and not re.search(r"\d", our_key)
        cut_short = pieces[-1].cut and our_end == len(ours) and their_key.startswith(our_key)
        if operation == "equal" or respaced or cut_short:
            shared += len(our_key)
            continue
        differences.append(Difference(quoted, on_page))
        if our_end - our_start == their_end - their_start == 1 and len(ours) > 2:
            shared += len(our_key) / 2  # One word for another leaves the sentence standing.
        shared -= max(len(their_key) - len(our_key), 0) / 4
    return Near(shared, [whole_words(text, (theirs[0].start, theirs[-1].end))], tuple(differences))


def _stretch(text: str, words: list[_Word]) -> str:
    return one_line(text[words[0].start : words[-1].end]) if words else ""
