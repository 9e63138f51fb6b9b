"""Where on a page each figure of a claim stands."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from desktop_app.model.checks import FigureCheck, Place
from desktop_app.text.figures import (
    Figure,
    FigureKind,
    Notation,
    comparable,
    find_figures,
    notable_figures,
    notation_of,
    same_figure,
)
from desktop_app.text.figures.comparing import counts_other_things, counts_things
from desktop_app.text.figures.index import FigureIndex
from desktop_app.text.figures.names import numbered_names
from desktop_app.text.sentences import sentence_breaks
from desktop_app.text.spans import Span

_SENTENCE_REACH = 300
_MOST_STRETCHES = 16


class PageFigures:
    """The figures of one page, against which those of a claim are checked."""

    def __init__(self, text: str) -> None:
        self._text = text

    def check(self, claim: str, question: str, spans: Sequence[Span]) -> dict[int, FigureCheck]:
        """Place each figure of the claim on the page.

        The key is where the figure begins in the claim, since two pages may word one check differently.
        """
        claimed = notable_figures(claim, question)
        sentences = dict(map(self._sentences, spans))
        passage = [
            replace(figure, start=start + figure.start, end=start + figure.end)
            for start, text in (sentences.items() if claimed else ())
            for figure in find_figures(text, self.notation.at(start))
        ]
        unclaimed = [theirs for theirs in passage if not any(same_figure(ours, theirs) for ours in claimed)]
        checks = {}
        for figure in claimed:
            wording, place, span = self._place(figure, _with_noun(figure, claim), passage)
            rivals = {theirs.text for theirs in unclaimed if comparable(figure, theirs)}
            instead = rivals.pop() if len(rivals) == 1 and place is not Place.PASSAGE else None
            checks[figure.start] = FigureCheck(wording, place, instead, span)
        for name in numbered_names(claim, question):
            if name.is_in("\n".join(sentences.values()).lower()):
                checks[name.start] = FigureCheck(
                    name.text, Place.PASSAGE, span=self._find(name.text, min(sentences))
                )
            elif name.is_in(self._index.lowered):
                checks[name.start] = FigureCheck(name.text, Place.ELSEWHERE, span=self._find(name.text, 0))
            elif name.has_rival_in(self._index.lowered):
                checks[name.start] = FigureCheck(name.text, Place.MISSING)
        return checks

    def matches(self, figure: Figure) -> Iterator[Figure]:
        """Yield the first places where the page gives a figure. Finding them all could take seconds."""
        return self._index.matches(figure, _MOST_STRETCHES)

    @cached_property
    def notation(self) -> Notation:
        return notation_of(self._text)

    @cached_property
    def _index(self) -> FigureIndex:
        return FigureIndex(self._text, self.notation)

    def _place(
        self, figure: Figure, count: str | None, passage: list[Figure]
    ) -> tuple[str, Place, Span | None]:
        # What is counted matters only if the passage has a count of its own for the claim's noun.
        if not any(comparable(figure, theirs) and not same_figure(figure, theirs) for theirs in passage):
            count = None
        wording = figure.text
        in_passage = (theirs for theirs in passage if same_figure(figure, theirs))
        for place, matches in ((Place.PASSAGE, in_passage), (Place.ELSEWHERE, self._index.matches(figure))):
            for theirs in matches:
                if count and counts_other_things(figure, theirs):
                    wording = count  # It would be untrue to say that the number alone is missing.
                elif self._dates(figure, theirs):
                    return figure.text, place, (theirs.start, theirs.end)
        return wording, Place.MISSING, None

    def _find(self, name: str, start: int) -> Span | None:
        at = self._index.lowered.find(name.lower(), start)
        return (at, at + len(name)) if at >= 0 else None

    def _dates(self, figure: Figure, theirs: Figure) -> bool:
        """Tell whether the years agree. `4 March` is a whole date only on a page that names its year."""
        if not (figure.days and theirs.days) or theirs.days[0].year:
            return True
        return str(figure.days[0].year or "") in self._text

    def _sentences(self, span: Span) -> tuple[int, str]:
        """Widen the span to the ends of its sentences, since the service cuts quotes at 150 characters."""
        start, end = span
        earliest, latest = max(start - _SENTENCE_REACH, 0), end + _SENTENCE_REACH
        starts = [gap_end for _, gap_end in sentence_breaks(self._text, earliest, start + 1)]
        # The span may already include its stop, and a quotation mark after that.
        gaps = sentence_breaks(self._text, max(end - 3, start), latest)
        ending = next((gap for gap in gaps if gap[1] >= end), None)
        # Where a sentence runs out of reach, stop at the span: a blind cut could turn 18% into 8%.
        if starts or not earliest:
            start = min(starts[-1], start) if starts else 0
        if ending or latest >= len(self._text):
            end = ending[0] if ending else latest
        return start, self._text[start:end]


def _with_noun(figure: Figure, claim: str) -> str | None:
    """Return the figure with its noun, as in `12 stores`, if it is a count."""
    count = claim[figure.start : figure.end + 1 + len(figure.noun)]
    is_count = (
        figure.kind is FigureKind.NUMBER and counts_things(figure) and count.lower().endswith(figure.noun)
    )
    return count if is_count else None
