"""Tells whether a figure that the page lacks follows from two that it gives."""

from collections.abc import Iterator
from datetime import date
from itertools import combinations

from msgspec.structs import replace

from desktop_app.evidence.claims.passage import ClaimOnPage
from desktop_app.evidence.claims.statement import Fact
from desktop_app.evidence.claims.terms import WEEKDAYS, Family
from desktop_app.text.figures import Figure, FigureKind
from desktop_app.text.figures.comparing import bounds
from desktop_app.text.figures.figure import Day

_MOST_AMOUNTS = 8  # Among more, some pair gives nearly any number by chance.


def worked_out_from(passage: ClaimOnPage, figure: Figure) -> tuple[str, str] | None:
    """Return two amounts whose sum, difference or ratio is `figure`, or the two parts that give a date."""
    if figure.days:
        return _weekday_and_date(passage, figure)
    if not figure.amounts:
        return None
    low, high = bounds(figure.amounts[0], figure.hedge, converted=False)
    for sentence in passage.leading:
        others = [fact for each in passage.leading if each is not sentence for fact in each.facts]
        facts = [*sentence.facts, *others][:_MOST_AMOUNTS]
        for share in sentence.facts:
            if (
                _is_share(share)
                and figure.kind is FigureKind.PERCENT
                and low <= 100 - share.figure.amounts[0].value <= high
            ):
                return "100%", share.figure.text
        for one, other in combinations(facts, 2):
            if any(low <= value <= high for value in _results(passage.claim.text, figure, one, other)):
                return one.figure.text, other.figure.text
    return None


def _is_share(fact: Fact) -> bool:
    return fact.figure.unit == "%" and not fact.directions and not fact.is_cell


def _weekday_and_date(passage: ClaimOnPage, figure: Figure) -> tuple[str, str] | None:
    """Return the weekday of a claim's date, as the passage names it, and the page's date of that week."""
    ours = _as_date(figure.days[0])
    if not ours:
        return None
    terms = (term for each in passage.nearby for term in each.terms if term.family is Family.WEEKDAY)
    weekday = next((term for term in terms if term.meaning == WEEKDAYS[ours.weekday()]), None)
    in_that_month = replace(figure, days=(Day(ours.year, ours.month),))
    for sentence in passage.stating(in_that_month) if weekday else ():
        for term in sentence.terms:
            theirs = _as_date(term.days[0]) if term.days else None
            if weekday and theirs and abs((theirs - ours).days) < len(WEEKDAYS):
                return weekday.text, term.text
    return None


def _as_date(day: Day) -> date | None:
    try:
        return date(*day)
    except ValueError:  # A part is not given, or there is no such day.
        return None


def _results(claim: str, claimed: Figure, one: Fact, other: Fact) -> Iterator[float]:
    first, second = one.figure, other.figure
    is_one_row = one.is_cell and one.statement is other.statement
    if not is_one_row and (first.kind, first.factor) != (second.kind, second.factor):
        return
    if first.kind is not FigureKind.PERCENT and first.unit != second.unit and not is_one_row:
        return
    is_in_points = claimed.noun.startswith("point") and first.kind is FigureKind.PERCENT
    may_be_ratio = claimed.unit == "%" and first.kind is not FigureKind.PERCENT
    # The first end of a range has its bare reading too, before the one that it shares with the second.
    for a, b in zip(reversed(first.amounts), reversed(second.amounts), strict=False):
        small, large = sorted((a.value, b.value))
        if claimed.kind is first.kind or is_one_row or is_in_points:
            yield from (large - small, large + small)
        if claimed.kind is first.kind and "midpoint" in claim:
            yield (small + large) / 2
        if may_be_ratio and small and (one.statement is other.statement or one.subject & other.subject):
            yield from (100 * small / large, 100 * (large - small) / small, 100 * (large - small) / large)
