"""Where on a page each figure of a claim stands."""

import re
from collections.abc import Sequence
from functools import cached_property

from desktop_app.evidence.matching.folding import Span
from desktop_app.model.checks import FigureCheck, Place
from desktop_app.model.figures import Figure, comparable, find_figures, notation_of, same_figure

_SENTENCE_REACH = 300
_SENTENCE_END = re.compile(r"\n|(?<=\w\w[.!?]) (?=[A-Z])|[。！？]")


class PageFigures:
    def __init__(self, text: str) -> None:
        self._text = text
        self._notation = notation_of(text)

    def check(self, claimed: Sequence[Figure], spans: Sequence[Span]) -> tuple[FigureCheck, ...]:
        passage = [figure for span in spans for figure in find_figures(self._sentences(span), self._notation)]
        unclaimed = [theirs for theirs in passage if not any(same_figure(ours, theirs) for ours in claimed)]
        checks: dict[str, FigureCheck] = {}
        for figure in claimed:
            if self._is_among(figure, passage):
                checks[figure.text] = FigureCheck(figure.text, Place.PASSAGE)
                continue
            rivals = {theirs.text for theirs in unclaimed if comparable(figure, theirs)}
            place = Place.ELSEWHERE if self._is_among(figure, self._all) else Place.MISSING
            checks[figure.text] = FigureCheck(figure.text, place, rivals.pop() if len(rivals) == 1 else None)
        return tuple(checks.values())

    def _is_among(self, figure: Figure, written: list[Figure]) -> bool:
        matches = (theirs for theirs in written if same_figure(figure, theirs))
        if figure.days and figure.days[0].month and str(figure.days[0].year or "") not in self._text:
            # "4 March" stands for a whole date only on a page that names its year somewhere.
            return any(theirs.days[0].year for theirs in matches)
        return any(matches)

    @cached_property
    def _all(self) -> list[Figure]:
        return find_figures(self._text, self._notation)

    def _sentences(self, span: Span) -> str:
        """The span to the ends of its sentences, since the service cuts quotes at 150 characters."""
        start, end = span
        earliest, latest = max(start - _SENTENCE_REACH, 0), end + _SENTENCE_REACH
        starts = [found.end() for found in _SENTENCE_END.finditer(self._text, earliest, start + 1)]
        ending = _SENTENCE_END.search(self._text, end - 1, latest)
        # Where a sentence runs out of reach, stop at the span: a blind cut could turn 18% into 8%.
        if starts or not earliest:
            start = min(starts[-1], start) if starts else 0
        if ending or latest >= len(self._text):
            end = ending.start() if ending else latest
        return self._text[start:end]
