"""Finds every piece of a quote, exactly and in order.

Equal keys are not enough. `able` is in `unable`, `8%` is in `18%`, and `1.5` folds as `15` does, so
each match is also held against what the key dropped: at its edges, and between its digits.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, islice

from desktop_app.evidence.matching.folding import MINUS, POINT, Folded, Span, is_unspaced
from desktop_app.evidence.matching.pieces import Piece

_OCCURRENCES = 10_000
_CANDIDATES = 200
_FEW_WORDS = 20
_NEARBY = 3000
_LABEL = 10
_BETWEEN_DIGITS = re.compile(r"(?<=\d)(?=\d)")
_DASHES = re.compile(r"[-‐‑‒–—―−\x96\x97]+")
_NUMBER_BEFORE = re.compile(r"\d[.,]?\Z")
_GROUP_BEFORE = re.compile(r"(?<![\d.,])\d{1,3} \Z")
_GROUP = re.compile(r"\d{3}(?!\d)")
_NUMBER_GOES_ON = re.compile(r"[.,]?\d|[a-z%]")
_REST_OF_WORD = re.compile(r"(?:(?<=\d)[.,]?\d|(?<=\d)%|[a-zß-öø-ÿа-я]){1,20}")
_BREAK = re.compile(r"[\n\t\xa0.!?:;|·•。！？：；]")
_NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|nicht|kein\w*|pas|non|nie|não|не)\b|n['’]t\b", re.IGNORECASE
)
_OPENING, _CLOSING = "\"'“‘„«([「『（¿¡", "\"'”’»)]」』）.!?。！？"


def find_quote(pieces: list[Piece], page: Folded, begin: int = 0) -> list[Span] | None:
    """What to highlight, or None. Of equally close matches, the first from `begin` on is taken."""
    search = _Search(pieces, page)
    best: tuple[int, list[Span]] | None = None
    for start in search.anchor_starts(page.index(begin)):
        if runs := search.runs_around(start):
            if best is None or runs[-1][1] - runs[0][0] < best[0]:
                best = runs[-1][1] - runs[0][0], runs
            if len(runs) == 1:
                break
    return [whole_words(page.text, page.span(*run)) for run in best[1]] if best else None


def whole_words(text: str, span: Span) -> Span:
    """The span with the rest of a cut word or number, and with its quotation marks and full stop."""
    start, end = span
    while start and text[start - 1] in _OPENING:
        start -= 1
    if not is_unspaced(text[end - 1]) and (rest := _REST_OF_WORD.match(text, end)):
        end = rest.end()
    while end < len(text) and text[end] in _CLOSING:
        end += 1
    return start, end


def occurrences(key: str, within: str, start: int = 0, end: int | None = None) -> Iterator[int]:
    while (start := within.find(key, start, end)) >= 0:
        yield start
        start += 1


class _Search:
    """Places the longest piece, then each of the others as close to it as it will go."""

    def __init__(self, pieces: list[Piece], page: Folded) -> None:
        self._pieces, self._page = pieces, page
        self._anchor = max(range(len(pieces)), key=lambda index: len(pieces[index].key))

    def anchor_starts(self, begin: int) -> Iterator[int]:
        keys = [piece.key for piece in self._pieces]
        lead = sum(map(len, keys[: self._anchor]))
        for key, shift in dict.fromkeys([("".join(keys), lead), (keys[self._anchor], 0)]):
            later = occurrences(key, self._page.key, begin)
            earlier = occurrences(key, self._page.key, 0, begin + len(key) - 1)
            starts = (at + shift for at in islice(chain(later, earlier), _OCCURRENCES))
            fitting = (start for start in starts if self._fits(self._anchor, start))
            yield from islice(fitting, _CANDIDATES)

    def runs_around(self, anchor_start: int) -> list[Span] | None:
        """The unbroken stretches of the key that the pieces make."""
        starts = {self._anchor: anchor_start}
        for index in [*range(self._anchor + 1, len(self._pieces)), *reversed(range(self._anchor))]:
            if index > self._anchor:
                start = self._next_start(index, starts[index - 1])
            else:
                start = self._previous_start(index, starts[index + 1])
            if start is None:
                return None
            starts[index] = start
        runs: list[Span] = []
        for index, piece in enumerate(self._pieces):
            start, end = starts[index], starts[index] + len(piece.key)
            runs.append((runs.pop()[0] if runs and runs[-1][1] == start else start, end))
        return runs

    def _next_start(self, index: int, previous_start: int) -> int | None:
        key = self._pieces[index].key
        edge = previous_start + len(self._pieces[index - 1].key)
        for start in occurrences(key, self._page.key, edge, edge + self._reach(index) + len(key)):
            if self._fits(index, start) and self._may_skip(index, edge, start):
                return start
        return None

    def _previous_start(self, index: int, next_start: int) -> int | None:
        key, end = self._pieces[index].key, next_start
        earliest = max(next_start - self._reach(index + 1) - len(key), 0)
        while (start := self._page.key.rfind(key, earliest, end)) >= 0:
            if self._fits(index, start) and self._may_skip(index + 1, start + len(key), next_start):
                return start
            end = start + len(key) - 1
        return None

    def _reach(self, index: int) -> int:
        """How much may be left out before this piece."""
        before, after = self._pieces[index - 1], self._pieces[index]
        is_distinct = not (_is_bare_number(before) or _is_bare_number(after))
        return len(self._page.key) if after.elided and is_distinct else _NEARBY

    def _fits(self, index: int, start: int) -> bool:
        piece, page = self._pieces[index], self._page
        end = start + len(piece.key)
        # A style sheet can break a line where the markup has no space.
        joins_previous, joins_next = self._joins_previous(index, start), self._joins_next(index, end)
        first, after = page.span(start, end)
        return (
            not page.key.endswith((MINUS, POINT), 0, start)
            and not _starts_inside_number(page.text, first)
            and (joins_previous or not _inside_word(page.text, first))
            and (piece.cut or not _ends_inside_number(page.text, after, joins_next))
            and (piece.cut or joins_next or not _inside_word(page.text, after))
            and all(
                _same_digit_gap(
                    piece.folded.dropped_before(at.start()), page.dropped_before(start + at.start())
                )
                for at in _BETWEEN_DIGITS.finditer(piece.key)
            )
        )

    def _may_skip(self, index: int, start: int, end: int) -> bool:
        """Whether the quote may leave out `key[start:end]` before this piece."""
        if start == end:
            return True
        page, before, after = self._page, self._pieces[index - 1], self._pieces[index]
        if after.elided:
            skipped = (
                page.text[page.offset(start - 1) + 1 : page.offset(end)] if end - start < _FEW_WORDS else ""
            )
            return not _NEGATION.search(skipped)
        if not all(_BREAK.search(page.dropped_before(edge)) for edge in (start, end)):
            return False
        # In a list or table, an altered item is often the twin of another one nearby.
        has_twin = (
            _looks_like(after.key, page.key[start : start + len(after.key)])
            and not self._joins_next(index, end + len(after.key))
        ) or (
            _looks_like(before.key, page.key[max(end - len(before.key), 0) : end])
            and not self._joins_previous(index - 1, start - len(before.key))
        )
        return not has_twin and not self._leaves_row(before, after, start, end)

    def _joins_previous(self, index: int, start: int) -> bool:
        return index > 0 and self._page.key.endswith(self._pieces[index - 1].key, 0, start)

    def _joins_next(self, index: int, end: int) -> bool:
        return index + 1 < len(self._pieces) and self._page.key.startswith(self._pieces[index + 1].key, end)

    def _leaves_row(self, before: Piece, after: Piece, start: int, end: int) -> bool:
        """Whether a number is being taken from another row than its neighbour in the quote."""
        page = self._page
        if "\n" not in page.text[page.offset(start - 1) : page.offset(end)]:
            return False
        leaves_early, enters_late = ("\n" not in page.dropped_before(edge) for edge in (start, end))
        if _is_bare_number(before):
            return leaves_early or (enters_late and _is_bare_number(after))
        return _is_bare_number(after) and (leaves_early or enters_late)


def _is_bare_number(piece: Piece) -> bool:
    """Whether it is a number with too few words beside it to say where it belongs."""
    return any(map(str.isdecimal, piece.key)) and sum(map(str.isalpha, piece.key)) < _LABEL


def _looks_like(key: str, other: str) -> bool:
    """Whether they differ in their digits alone."""
    return key != other and re.sub(r"\d", "0", key) == re.sub(r"\d", "0", other)


def _inside_word(text: str, at: int) -> bool:
    before, after = text[at - 1 : at], text[at : at + 1]
    if text.startswith(("'t", "’t"), at) and before == "n":
        return True
    if not (before.isalpha() and after.isalpha()) or is_unspaced(before) or is_unspaced(after):
        return False
    return not (before.islower() and after.isupper())  # Two elements with no space between them.


def _starts_inside_number(text: str, at: int) -> bool:
    before = text[max(at - 5, 0) : at]
    if not text[at].isdecimal():
        return False
    return bool(_NUMBER_BEFORE.search(before) or (_GROUP_BEFORE.search(before) and _GROUP.match(text, at)))


def _ends_inside_number(text: str, at: int, joins_next: bool) -> bool:
    rest = _NUMBER_GOES_ON.match(text, at) if text[at - 1].isdecimal() else None
    return rest is not None and (rest[0][-1].isdecimal() or not joins_next)


def _same_digit_gap(quoted: str, on_page: str) -> bool:
    """Whether two runs of digits are kept apart in the same way, so that they are the same numbers."""
    if quoted == on_page:
        return True
    gaps = [_DASHES.sub("-", unicodedata.normalize("NFKC", gap)) for gap in (quoted, on_page)]
    spaced = [any(map(str.isspace, gap)) for gap in gaps]
    if all(spaced):
        return True
    ours, theirs = (re.sub(r"[\s*_\u200b\xad]", "", gap).replace("’", "'") for gap in gaps)
    # An extractor may lose the break between two blocks, but `1. 5` is not `1.5`.
    return ours == theirs and (
        not any(spaced) or "\n" in on_page or "\xa0" in on_page or ours not in ("", ".", ",")
    )
