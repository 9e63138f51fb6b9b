"""What one page shows of a claim, and what follows once all its cited pages have been heard.

A claim may draw on several pages, so one page's objection falls if another has the claim's words.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from desktop_app.model.checks import (
    CHECK_VERSION,
    Conflict,
    FigureCheck,
    Finding,
    Place,
    Reason,
    Sentence,
    Verdict,
)
from desktop_app.text.spans import Span
from desktop_app.text.words import content_words


class PageReport(Struct, frozen=True):
    figures: dict[int, FigureCheck] = {}
    """By where each begins in the claim."""
    clashes: tuple[tuple[Span, Conflict], ...] = ()
    """Each conflict, after its place in the claim."""
    doubts: tuple[Span, ...] = ()
    """The places in the claim of words that the passage seems to gainsay, on weaker evidence."""
    echoed: tuple[Span, ...] = ()
    """The places in the claim of all that the passage says too."""
    closest: tuple[Sentence, ...] = ()
    lacking_names: tuple[str, ...] = ()
    lacks_much: bool = False
    """Whether more of the claim is absent than a single word of a name."""
    resembles: bool = True


class Examined(NamedTuple):
    """What one citation alone shows."""

    finding: Finding
    """About the quote."""
    report: PageReport
    saw_whole_page: bool


def unread(reason: Reason, claim: str, quote: str) -> Examined:
    """Stand in for a page that could not be read. Its quote can still show where the claim got its words."""
    quoted = {word.stem for word in content_words(quote)}
    echoed = tuple((word.start, word.end) for word in content_words(claim) if word.stem in quoted)
    return Examined(Finding(Verdict.UNCHECKED, reason), PageReport(echoed=echoed), False)


def conclude(claim: str, results: Sequence[Examined]) -> list[Finding]:
    """Return the finding of each citation of a claim, in the light of the others."""
    saw_all = all(result.saw_whole_page for result in results)
    figures = _best_places([result.report.figures for result in results])
    if not saw_all:
        figures = {start: check for start, check in figures.items() if check.place is not Place.MISSING}
    names = _missing_names(results) if saw_all else ()
    resembles_nothing = saw_all and not any(result.report.resembles for result in results)
    findings = []
    for result in results:
        report, has_no_quote = result.report, result.finding.reason is Reason.EMPTY_QUOTE
        others = [other.report for other in results if other is not result]
        conflicts = tuple(
            conflict
            for place, conflict in report.clashes
            if not any(_answers(other, claim, place) for other in others)
        )
        doubts = [
            place for place in report.doubts if not any(_answers(each, claim, place) for each in others)
        ]
        own = {
            start: replace(check, span=report.figures[start].span if start in report.figures else None)
            for start, check in figures.items()
        }
        finding = replace(
            result.finding,
            figures=tuple({(each.figure, each.place): each for each in own.values()}.values()),
            conflicts=conflicts,
            closest=report.closest,
            missing_names=tuple(name for name in names if all(name not in each.claim for each in conflicts)),
            missing_words=tuple(claim[start:end] for start, end in doubts),
            resembles_nothing=resembles_nothing and has_no_quote,
            version=CHECK_VERSION,
        )
        findings.append(finding)
    return findings


def _answers(other: PageReport, claim: str, place: Span) -> bool:
    """Tell whether another citation's passage has the disputed words, and does not dispute them too."""
    start, end = place
    disputed = (*(each for each, _ in other.clashes), *other.doubts)
    if any(start < last and first < end for first, last in disputed):
        return False
    offsets = [start + word.start for word in content_words(claim[start:end])] or [start]
    return all(any(first <= offset < last for first, last in other.echoed) for offset in offsets)


def _missing_names(results: Sequence[Examined]) -> tuple[str, ...]:
    lacking = [result.report.lacking_names for result in results]
    names = tuple(name for name in lacking[0] if all(name in each for each in lacking)) if lacking else ()
    has_quote = any(result.finding.spans for result in results)
    # A report's sentence often sums up more than the page that it points to, so one word is not enough.
    return names if has_quote or all(result.report.lacks_much for result in results) else ()


def _best_places(by_page: list[dict[int, FigureCheck]]) -> dict[int, FigureCheck]:
    starts = sorted({start for page in by_page for start in page})
    return {start: min((page[start] for page in by_page if start in page), key=_rank) for start in starts}


def _rank(check: FigureCheck) -> tuple[int, bool, int, bool]:
    """Order the checks of one figure on several pages.

    Where one page lacks `12` and another only `12 stores`, the longer wording is true of both.
    """
    return (
        list(Place).index(check.place),
        not check.worked_out_from,
        -len(check.figure),
        check.instead is None,
    )
