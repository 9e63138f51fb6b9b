"""Looks for a quote in one page: exactly, in each form that the page may fairly be quoted in, then nearly."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from desktop_app.evidence.matching.ellipses import hidden_by_ellipsis
from desktop_app.evidence.matching.exact import find_quote
from desktop_app.evidence.matching.folding import Folded
from desktop_app.evidence.matching.near import find_near, merged
from desktop_app.evidence.matching.pieces import QuotePart, passages_of
from desktop_app.evidence.matching.wordings import (
    blanked,
    list_numbers,
    with_struck_words,
    without_note_marks,
)
from desktop_app.model.checks import Difference
from desktop_app.model.pages.page import Page
from desktop_app.text.marks import CLOSING, STRUCK, STRUCK_OPENING, live_text
from desktop_app.text.spans import Span

_LONGEST_STRUCK = 2000
_LONGEST_FRAGMENT = 2000
_REPLACEMENT_AFTER = re.compile(r"[^\d\n]{0,12}\d")
_REPLACEMENT_BEFORE = re.compile(r"\d[^\d\n]{0,12}\Z")


class QuoteMatch(NamedTuple):
    """Where a quote is, or the passage that it was made from."""

    is_exact: bool
    spans: list[Span]
    differences: tuple[Difference, ...] = ()


class QuoteFinder:
    """Keeps each form of a page folded, from when it is first needed."""

    def __init__(self, page: Page, margins: Sequence[Span] = ()) -> None:
        self._page, self._margins = page, margins
        self._folded: dict[str, Folded] = {}

    def find(self, pieces: list[QuotePart], begin: int = 0) -> QuoteMatch | None:
        """Return the best match. Of equally good ones, the first from `begin` on wins."""
        exact = self.exactly(pieces, begin)
        if exact and exact.is_exact:
            return exact
        passages = passages_of(pieces)
        if not exact and len(passages) > 1:
            matches = [match for passage in passages if (match := self.exactly(passage, begin))]
            if len(matches) == len(passages):
                spans = merged(span for match in matches for span in match.spans)
                differences = tuple(each for match in matches for each in match.differences)
                return QuoteMatch(not differences, spans, differences)
        if exact:
            return exact
        near = find_near(pieces, self._fold(self._body))
        return QuoteMatch(False, self._outside_margins(near.spans), near.differences) if near else None

    def exactly(self, pieces: list[QuotePart], begin: int = 0) -> QuoteMatch | None:
        """Return where the very words are. The match is not exact if something speaks against it."""
        doubted = None
        for text, objections in self._forms():
            if spans := find_quote(pieces, self._fold(text), begin):
                if pieces[0].is_fragment and spans[-1][1] - spans[0][0] < _LONGEST_FRAGMENT:
                    spans = [(spans[0][0], spans[-1][1])]
                differences = (*objections(spans), *_misleading_gaps(text, pieces, spans))
                shown = spans if text is self._live else self._outside_margins(spans)
                if not differences:
                    return QuoteMatch(True, shown)
                doubted = doubted or QuoteMatch(False, shown, differences)
        return doubted

    def _forms(self) -> Iterator[tuple[str, Callable[[list[Span]], Sequence[Difference]]]]:
        """Yield each form of the text that differs, with what may be said against a match in it."""
        seen = []
        for text in self._fair_forms():
            if text not in seen:
                seen.append(text)
                yield text, lambda _: ()
        if CLOSING in self._page.text:
            yield self._page.text, lambda spans: self._struck_words(spans, is_marked=True)
            yield self._unstruck, self._struck_words

    def _fair_forms(self) -> Iterator[str]:
        yield self._live
        yield self._body
        yield self._unnumbered
        yield self._unnoted

    def _fold(self, text: str) -> Folded:
        if text not in self._folded:
            self._folded[text] = Folded(text)
        return self._folded[text]

    @cached_property
    def _live(self) -> str:
        return live_text(self._page.text)

    @cached_property
    def _body(self) -> str:
        """Return the text without its margins, so that a sentence reads on across PDF pages."""
        return blanked(self._live, self._margins) if self._margins else self._live

    @cached_property
    def _unnumbered(self) -> str:
        return blanked(self._body, list_numbers(self._page))

    @cached_property
    def _unnoted(self) -> str:
        return without_note_marks(self._unnumbered)

    @cached_property
    def _unstruck(self) -> str:
        return blanked(with_struck_words(self._page.text), list_numbers(self._page))

    def _struck_words(self, spans: list[Span], *, is_marked: bool = False) -> list[Difference]:
        """Return the struck words that a quote gives as live. An old price beside its new one is fair."""
        text, differences = self._page.text, []
        for start, end in spans:
            for mark in STRUCK.finditer(text, max(start - _LONGEST_STRUCK, 0), end + _LONGEST_STRUCK):
                if mark.start(1) >= end or mark.end(1) <= start:
                    continue
                says_so = is_marked and start <= mark.start() + 1
                is_replaced = re.search(r"\d", mark[1]) and (
                    _REPLACEMENT_AFTER.match(self._live, mark.end(), max(end, mark.end()))
                    or _REPLACEMENT_BEFORE.search(self._live[start : mark.start()])
                )
                if not (says_so or is_replaced):
                    words = text[max(start, mark.start(1)) : min(end, mark.end(1))]
                    differences.append(Difference(words, f"{STRUCK_OPENING}{words}{CLOSING}"))
        return differences

    def _outside_margins(self, spans: list[Span]) -> list[Span]:
        parts = []
        for start, end in spans:
            for margin_start, margin_end in self._margins:
                if start <= margin_start and margin_end < end:
                    parts.append((start, margin_start - 1))  # A line break stands on each side.
                    start = margin_end + 1
            parts.append((start, end))
        return [(start, end) for start, end in parts if start < end]


def _misleading_gaps(text: str, pieces: list[QuotePart], spans: list[Span]) -> list[Difference]:
    if pieces[0].is_fragment or not any(piece.elided for piece in pieces[1:]):
        return []
    return [hidden for pair in pairwise(spans) if (hidden := hidden_by_ellipsis(text, *pair))]
