"""Tells whether an amount that the page lacks follows from two that its passage gives."""

from collections.abc import Iterator
from itertools import combinations

from desktop_app.evidence.claims.passage import Passage
from desktop_app.evidence.claims.statement import Fact
from desktop_app.text.figures import Figure, FigureKind
from desktop_app.text.figures.comparing import bounds

_MOST_AMOUNTS = 8  # Among more, some pair gives nearly any number by chance.


def worked_out_from(passage: Passage, figure: Figure) -> tuple[str, str] | None:
    """Return two amounts of the passage whose sum, difference or ratio is `figure`."""
    if not figure.amounts or figure.days:
        return None
    low, high = bounds(figure.amounts[0], figure.hedge, converted=False)
    for sentence in passage.leading:
        others = [fact for each in passage.leading if each is not sentence for fact in each.facts]
        facts = [*sentence.facts, *others][:_MOST_AMOUNTS]
        for one, other in combinations(facts, 2):
            if any(low <= value <= high for value in _results(figure, one, other)):
                return one.figure.text, other.figure.text
    return None


def _results(claimed: Figure, one: Fact, other: Fact) -> Iterator[float]:
    first, second = one.figure, other.figure
    is_one_row = one.is_cell and one.statement is other.statement
    if not is_one_row and (first.kind, first.factor) != (second.kind, second.factor):
        return
    if first.kind is not FigureKind.PERCENT and first.unit != second.unit and not is_one_row:
        return
    is_in_points = claimed.noun.startswith("point") and first.kind is FigureKind.PERCENT
    may_be_ratio = claimed.unit == "%" and first.kind is not FigureKind.PERCENT
    for a, b in zip(first.amounts, second.amounts, strict=False):
        small, large = sorted((a.value, b.value))
        if claimed.kind is first.kind or is_one_row or is_in_points:
            yield from (large - small, large + small)
        if may_be_ratio and small and (one.statement is other.statement or one.subject & other.subject):
            yield from (100 * small / large, 100 * (large - small) / small, 100 * (large - small) / large)
