"""Finds every piece of a quote, exactly and in order.

Equal keys are not enough: `1.5` folds as `15` does. So each match is also held against what the key
dropped, at its edges and before its digits, and against what the quote leaves out between its pieces.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, islice

from desktop_app.evidence.matching import edges
from desktop_app.evidence.matching.folding import MINUS, POINT, SUFFIXES, Folded
from desktop_app.evidence.matching.pieces import QuotePart
from desktop_app.text.sentences import has_sentence_break
from desktop_app.text.spans import Span

_OCCURRENCES = 10_000
_CANDIDATES = 200
_FEW_WORDS = 20
_SENTENCE = 200
_NEARBY = 3000
_LABEL = 10
_DIGIT = re.compile(r"\d")
_FIGURE = re.compile(r"([^\W\d]{0,10})\W{0,3}\d")  # In a key, after a word or two.
_DASHES = re.compile(r"[-‐‑‒–—―−\x96\x97]+")
_NIL = re.compile(r"(?<!\S)[-‐‑‒–—―−\x96\x97]{1,2}(?!\S)")
_BREAK = re.compile(r"[\n\t\xa0.!?:;|·•。！？：；]")
_NEGATION = re.compile(rf"{edges.NEGATION}|\b(?:without|neither|unable|unlikely|failed)\b", re.IGNORECASE)
_FRAGILE = re.compile(r"\d+(?:m[wvj])?|not?[a-z]{2}")  # In a key.
_SMALL_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉"
_RAISED_CENTS = re.compile(r"[$€£] ?[\d,]+\|[⁰¹²³⁴-⁹]{2}(?![⁰¹²³⁴-⁹])")
_CENTS_GAP = "^."
_PAIRS = (
    (r"\d\s?m[WVJ]", r"\d\s?M[WVJ]"),  # A milliwatt and a megawatt.
    (r"(?i)^not? \w", r"^[Nn]o[a-z]+$"),  # `not able` and `notable`.
)
_OPPOSED = [(re.compile(one), re.compile(other)) for pair in _PAIRS for one, other in (pair, pair[::-1])]


def find_quote(pieces: list[QuotePart], page: Folded, begin: int = 0) -> list[Span] | None:
    """Return the spans to highlight, or None. Of equally close matches, the first from `begin` on wins."""
    search = _Search(pieces, page)
    best: tuple[int, list[Span]] | None = None
    for start in search.anchor_starts(page.index(begin)):
        if runs := search.runs_around(start):
            if best is None or runs[-1][1] - runs[0][0] < best[0]:
                best = runs[-1][1] - runs[0][0], runs
            if len(runs) == 1:
                break
    return [edges.whole_words(page.text, page.span(*run)) for run in best[1]] if best else None


def occurrences(key: str, within: str, start: int = 0, end: int | None = None) -> Iterator[int]:
    while (start := within.find(key, start, end)) >= 0:
        yield start
        start += 1


class _Search:
    """Places the longest piece, then each of the others as close to it as it will go."""

    def __init__(self, pieces: list[QuotePart], page: Folded) -> None:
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
        """Return the unbroken stretches of the key that the pieces make."""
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
            if runs and runs[-1][1] == start:
                start, _ = runs.pop()
            runs.append((start, end))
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
        """Return how much may be left out before this piece."""
        before, after = self._pieces[index - 1], self._pieces[index]
        is_distinct = not (_is_bare_number(before) or _is_bare_number(after))
        return len(self._page.key) if after.elided and is_distinct else _NEARBY

    def _fits(self, index: int, start: int) -> bool:
        piece, page = self._pieces[index], self._page
        end = start + len(piece.key)
        # A style sheet can break a line where the markup has no space.
        joins_previous, joins_next = self._joins_previous(index, start), self._joins_next(index, end)
        text, (first, after) = page.text, page.span(start, end)
        if piece.is_fragment:
            is_whole = not (edges.splits_token(text, first) or edges.splits_token(text, after))
            return is_whole and self._same_numbers(piece, start, joins_previous=False)
        starts_badly = (
            page.key.endswith((MINUS, POINT), 0, start)
            or edges.starts_inside_number(text, first, joins_previous)
            or (not joins_previous and edges.inside_word(text, first))
            or (not (joins_previous or piece.elided) and edges.follows_negation(text, first))
        )
        ends_badly = not piece.cut and (
            page.key.startswith(SUFFIXES, end)
            or edges.ends_inside_number(text, after, joins_next)
            or (not joins_next and edges.inside_word(text, after))
            or (not (joins_next or piece.trails_off) and edges.precedes_scale(text, after))
        )
        if starts_badly or ends_badly:
            return False
        return self._same_numbers(piece, start, joins_previous) and self._same_spelling(piece, start)

    def _same_spelling(self, piece: QuotePart, start: int) -> bool:
        """Compare the spelling in the few places where case or a space changes the meaning."""
        page, quote = self._page, piece.folded
        for fragile in _FRAGILE.finditer(piece.key):
            at, end = fragile.span()
            ours = quote.text[slice(*quote.span(at, end))]
            theirs = page.text[slice(*page.span(start + at, start + end))]
            if any(one.search(ours) and other.search(theirs) for one, other in _OPPOSED):
                return False
        return True

    def _same_numbers(self, piece: QuotePart, start: int, joins_previous: bool) -> bool:
        for digit in _DIGIT.finditer(piece.key, 0 if joins_previous and not piece.elided else 1):
            at = digit.start()
            quoted = piece.folded.dropped_before(at) if at else piece.lead
            on_page = self._page.dropped_before(start + at)
            if at and piece.key[at - 1].isdecimal():
                ours, theirs = _digit_gap(piece.folded, at), _digit_gap(self._page, start + at)
                if not _same_digit_gap(ours, theirs):
                    return False
            if "\t" in on_page and len(_NIL.findall(quoted)) != len(_NIL.findall(on_page)):
                return False  # Without the dash of an empty cell, the number is in another column.
        return True

    def _may_skip(self, index: int, start: int, end: int) -> bool:
        """Tell whether the quote may leave out `key[start:end]` before this piece."""
        if start == end:
            return True
        page, before, after = self._page, self._pieces[index - 1], self._pieces[index]
        if after.is_fragment:
            return True
        if self._swaps_figure(after, start, end):
            return False
        if after.elided:
            return end - start > _SENTENCE or not self._changes_sense(start, end)
        if self._repeats_name(before, after, start, end):
            return True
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

    def _repeats_name(self, before: QuotePart, after: QuotePart, start: int, end: int) -> bool:
        """Tell whether a cell gives its name a second time, as `A. Marsh`, for narrow screens."""
        page = self._page
        gaps = page.dropped_before(start), page.dropped_before(end)
        if "\n" in "".join(gaps) or ("\t" in gaps[0]) == ("\t" in gaps[1]):
            return False
        name, short = after.key if "\t" in gaps[0] else before.key, page.key[start:end]
        return len(short) > 3 and short.isalpha() and name[0] == short[0] and name.endswith(short[1:])

    def _swaps_figure(self, after: QuotePart, start: int, end: int) -> bool:
        """Tell whether the page goes on with one figure, and the quote with another from further on."""
        page = self._page
        ours = _FIGURE.match(after.key)
        theirs = _FIGURE.match(page.key, start)
        if not (ours and theirs and ours[1] == theirs[1]):
            return False
        return not (self._opens_sentence(start) or self._opens_sentence(end))

    def _opens_sentence(self, index: int) -> bool:
        page = self._page
        return has_sentence_break(page.text, page.offset(index - 1) + 1, page.offset(index))

    def _changes_sense(self, start: int, end: int) -> bool:
        """Tell whether an ellipsis within a sentence hides a negation, or the scale of a number."""
        text = self._page.text
        first, after = self._page.offset(start - 1) + 1, self._page.offset(end)
        if end - start >= _FEW_WORDS and has_sentence_break(text, first, after):
            return False
        return bool(_NEGATION.search(text[first:after])) or edges.precedes_scale(text, first)

    def _joins_previous(self, index: int, start: int) -> bool:
        return index > 0 and self._page.key.endswith(self._pieces[index - 1].key, 0, start)

    def _joins_next(self, index: int, end: int) -> bool:
        return index + 1 < len(self._pieces) and self._page.key.startswith(self._pieces[index + 1].key, end)

    def _leaves_row(self, before: QuotePart, after: QuotePart, start: int, end: int) -> bool:
        """Tell whether a number or a cell is being taken from another row than its neighbour in the quote."""
        page = self._page
        if "\n" not in page.text[page.offset(start - 1) : page.offset(end)]:
            return False
        leaves_early, enters_late = ("\n" not in page.dropped_before(edge) for edge in (start, end))
        if leaves_early and 0 < self._column(start) == self._column(end):
            return True
        if _is_bare_number(before):
            return leaves_early or (enters_late and _is_bare_number(after))
        return _is_bare_number(after) and (leaves_early or enters_late)

    def _column(self, index: int) -> int:
        text, at = self._page.text, self._page.offset(index)
        return text.count("\t", text.rfind("\n", 0, at) + 1, at)


def _is_bare_number(piece: QuotePart) -> bool:
    """Tell whether it is a number with too few words beside it to say where it belongs."""
    letters = "".join(filter(str.isalpha, piece.key)).encode()  # One Chinese character says as much as three.
    return any(map(str.isdecimal, piece.key)) and len(letters) < _LABEL


def _looks_like(key: str, other: str) -> bool:
    """Tell whether they differ in their digits alone."""
    return key != other and re.sub(r"\d", "0", key) == re.sub(r"\d", "0", other)


def _digit_gap(folded: Folded, index: int) -> str:
    """Return what parts two digits of a key. A change of height does, as in `10⁶` and `$450²`."""
    text, before, at = folded.text, folded.offset(index - 1), folded.offset(index)
    if at != before + 1 or (text[before] in _SMALL_DIGITS) == (text[at] in _SMALL_DIGITS):
        return text[before + 1 : at]
    return _CENTS_GAP if _RAISED_CENTS.search(text[max(at - 12, 0) : at] + "|" + text[at : at + 3]) else "^"


def _same_digit_gap(quoted: str, on_page: str) -> bool:
    """Tell whether two runs of digits are kept apart in the same way, so that they are the same numbers."""
    if quoted == on_page:
        return True
    if on_page in ("^", _CENTS_GAP):  # An extractor may write a note mark as `[2]`, `^2` or ` 2`.
        return quoted.strip() in ("^", "[", "^{", "^(") or quoted.isspace() or quoted + on_page == ".^."
    if quoted == _CENTS_GAP:
        return on_page == "."
    gaps = [_DASHES.sub("-", unicodedata.normalize("NFKC", gap)) for gap in (quoted, on_page)]
    spaced = [any(map(str.isspace, gap)) for gap in gaps]
    if all(spaced):
        return True
    ours, theirs = (re.sub(r"[\s*_\u200b\xad]", "", gap).replace("’", "'") for gap in gaps)
    # An extractor may lose the break between two blocks, but `1. 5` is not `1.5`.
    return ours == theirs and (
        not any(spaced) or "\n" in on_page or "\xa0" in on_page or ours not in ("", ".", ",")
    )
