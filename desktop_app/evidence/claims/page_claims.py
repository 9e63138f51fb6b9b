"""Picks the passage of a page that a claim rests on, and runs every rule on it."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import islice, takewhile

from msgspec.structs import replace

from desktop_app.evidence.claims.actors import actor_clashes
from desktop_app.evidence.claims.amounts import amount_clashes
from desktop_app.evidence.claims.arithmetic import worked_out_from
from desktop_app.evidence.claims.cells import cell_clashes, trend_clashes
from desktop_app.evidence.claims.certainty import certainty_clashes
from desktop_app.evidence.claims.counts import stray_counts
from desktop_app.evidence.claims.denials import denial_clashes
from desktop_app.evidence.claims.names import lacking_names, lacks_much
from desktop_app.evidence.claims.opposites import opposite_clashes
from desktop_app.evidence.claims.passage import ClaimOnPage, Clash, span_of
from desktop_app.evidence.claims.periods import term_clashes
from desktop_app.evidence.claims.report import PageReport
from desktop_app.evidence.claims.rival_names import name_clashes
from desktop_app.evidence.claims.rows import TableRow
from desktop_app.evidence.claims.sentences import PageSentences
from desktop_app.evidence.claims.statement import Statement
from desktop_app.evidence.page_figures import PageFigures
from desktop_app.model.checks import Place, Sentence
from desktop_app.model.pages.page import Page
from desktop_app.text.figures import Figure, same_figure
from desktop_app.text.spans import Span
from desktop_app.text.words import is_english

_CLOSEST = 3
_MOST_QUOTED = 8
_MOST_PLACES = 8
_ROWS_IN_REACH = 20
_LONGEST_CLAIM = 2000
_QUOTE_BONUS = 0.1
_RESTATES = 0.3
"""The likeness at which a claim is taken to restate a sentence that it does not quote."""
_RESEMBLES = 0.12
_LANGUAGE_SAMPLE = 1500


class PageClaims:
    """A page, ready to have claims held against it."""

    def __init__(self, page: Page, figures: PageFigures) -> None:
        self._page, self._figures = page, figures
        self._statements: dict[int, Statement] = {}

    def examine(self, claim: str, question: str, quote: Sequence[Span]) -> PageReport:
        """Say what this page alone shows of a claim. `quote` is where its quote stands, if anywhere."""
        figures = self._figures.check(claim, question, quote)
        if not claim.strip() or not self._sentences.spans:
            return PageReport(figures)
        passage, closest = self._passage(Statement(claim[:_LONGEST_CLAIM]), Statement(question), quote)
        for figure in passage.claim.figures:
            check = figures.get(figure.start)
            if check and check.place is Place.MISSING:
                figures[figure.start] = replace(check, worked_out_from=worked_out_from(passage, figure))
            elif check and check.place is Place.ELSEWHERE:
                figures[figure.start] = replace(check, span=_best_place(passage, figure) or check.span)
        lacking = lacking_names(passage, self._page.text)
        found = [*amount_clashes(passage, figures), *term_clashes(passage), *trend_clashes(passage)]
        found = found or list(cell_clashes(passage))  # A wrong amount already shows that the row is wrong.
        found += name_clashes(passage, lacking)
        if passage.shares_language:
            found += [*opposite_clashes(passage), *denial_clashes(passage), *certainty_clashes(passage)]
            found += [*actor_clashes(passage), *stray_counts(passage, figures)]
        clashes = _without_overlaps(found)
        best = passage.likeness(closest[0]) if closest else 0
        return PageReport(
            figures,
            clashes=tuple((each.place, each.conflict) for each in clashes if each.is_firm),
            doubts=tuple(each.place for each in clashes if not each.is_firm),
            echoed=tuple(_echoed(passage)),
            closest=tuple(Sentence(each.text, (each.start, each.start + len(each.text))) for each in closest),
            lacking_names=tuple(dict.fromkeys(name.text for name in lacking)),
            lacks_much=bool(lacking) and lacks_much(passage),
            resembles=best >= _RESEMBLES or not passage.shares_language,
        )

    @cached_property
    def _sentences(self) -> PageSentences:
        return PageSentences(self._page.text)

    def _passage(
        self, claim: Statement, asked: Statement, quote: Sequence[Span]
    ) -> tuple[ClaimOnPage, list[Statement]]:
        """Return the claim's passage, and the closest sentences in order."""
        page = self._sentences
        quoted = list(dict.fromkeys(at for span in quote for at in page.covering(span)))[:_MOST_QUOTED]

        @cache
        def places(figure: Figure) -> frozenset[int]:
            return frozenset(
                page.at(each.start) for each in islice(self._figures.matches(figure), _MOST_PLACES)
            )

        dates_and_amounts = [each for each in claim.figures if each.days or not each.spelled]
        clues = [page.having(each) for each in sorted(claim.stems) if not each[0].isdigit()]
        for figure in dates_and_amounts:
            digits = [word.stem for word in claim.words if figure.start <= word.start < figure.end]
            as_written = page.having(digits[0]) if len(digits) == 1 else frozenset()
            clues.append(places(figure) | as_written)
        scores = page.likeness(clues)

        def rank(at: int) -> tuple[float, int]:
            return -scores.get(at, 0) - _QUOTE_BONUS * (at in quoted), at

        closest = self._distinct(sorted({*scores, *quoted}, key=rank))
        best = max(scores.values(), default=0)
        restated = [at for at in closest if scores.get(at, 0) >= max(_RESTATES, best * 0.8)]
        leading = sorted({*quoted, *restated}, key=rank)
        leading += [at for at in self._named_rows(claim, leading) if at not in leading]
        neighbours = [at + step for at in leading for step in (-1, 1) if 0 <= at + step < len(page.spans)]
        around = page.spans[(leading or closest or [0])[0]][0]
        sample = self._page.text[max(around - _LANGUAGE_SAMPLE, 0) : around + _LANGUAGE_SAMPLE]
        passage = ClaimOnPage(
            claim,
            asked,
            leading=[self._read(at) for at in leading],
            nearby=[self._read(at) for at in dict.fromkeys([*leading, *closest, *neighbours])],
            quoted=[self._read(at) for at in quoted],
            shares_language=is_english(claim.text) and is_english(sample),
            page=page,
            likeness=lambda sentence: scores.get(page.at(sentence.start), 0),
            stating=lambda figure: [self._read(at) for at in sorted(places(figure), key=rank)],
            read=self._read,
        )
        return passage, [self._read(at) for at in closest]

    def _named_rows(self, claim: Statement, leading: list[int]) -> list[int]:
        """Return the row that the claim names, if it is in the passage's table but not in the passage."""
        rows = [at for at in leading if isinstance(self._read(at), TableRow)]
        if not rows:
            return []
        table: list[int] = []
        for step in (-1, 1):
            end = min(max(rows[0] + step * _ROWS_IN_REACH, -1), len(self._sentences.spans))
            table += takewhile(lambda at: isinstance(self._read(at), TableRow), range(rows[0], end, step))

        def naming(at: int) -> tuple[float, int]:
            row = self._read(at)
            label = row.label if isinstance(row, TableRow) else frozenset()
            is_named = len(label & claim.stems) * 2 > len(label)
            return self._sentences.weight(label & claim.stems) if is_named else 0, -len(label)

        best = max(table, key=naming)
        return [best] if naming(best)[0] > max(naming(at)[0] for at in rows) else []

    def _distinct(self, ranked: Iterable[int]) -> list[int]:
        """Take the first few, without the repeats that a page's description and captions make."""
        first: dict[str, int] = {}
        for at in ranked:
            first.setdefault(self._page.text[slice(*self._sentences.spans[at])], at)
            if len(first) == _CLOSEST:
                break
        return list(first.values())

    def _read(self, at: int) -> Statement:
        if at not in self._statements:
            start, end = self._sentences.spans[at]
            text, notation = self._page.text[start:end], self._figures.notation.at(start)
            if "\t" in text:
                self._statements[at] = TableRow(self._page, start, end, notation)
            else:
                self._statements[at] = Statement(text, start, notation)
        return self._statements[at]


def _best_place(passage: ClaimOnPage, figure: Figure) -> Span | None:
    for sentence in (*passage.nearby, *passage.stating(figure)):
        for theirs in sentence.figures:
            if same_figure(figure, theirs):
                return sentence.start + theirs.start, sentence.start + theirs.end
    return None


def _echoed(passage: ClaimOnPage) -> Iterable[Span]:
    """Yield the places of the claim's figures, terms and words that the passage has too."""
    claim = passage.claim
    for sentence in passage.leading:
        yield from (span_of(each) for each in claim.words if each.stem in sentence.stems)
        yield from (span_of(each) for each in claim.terms if any(map(each.fits, sentence.terms)))
        for ours in claim.figures:
            if any(same_figure(ours, theirs) for theirs in sentence.figures):
                yield span_of(ours)
        for word in claim.directions:
            if any((word.axis, word.sign) == (each.axis, each.sign) for each in sentence.directions):
                yield span_of(word)


def _without_overlaps(clashes: Iterable[Clash]) -> list[Clash]:
    """Keep the firmest of any clashes about the same words, and put them in the claim's order."""
    kept: list[Clash] = []
    for clash in sorted(clashes, key=lambda each: not each.is_firm):
        start, end = clash.place
        is_new = all(end <= each.place[0] or each.place[1] <= start for each in kept)
        if is_new and clash.conflict.claim != clash.conflict.page:
            kept.append(clash)
    return sorted(kept, key=lambda each: each.place)
