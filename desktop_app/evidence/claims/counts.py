"""Finds a count whose number is on the page only by chance, as most small numbers are."""

from collections.abc import Iterator

from desktop_app.evidence.claims.passage import ClaimOnPage, Clash
from desktop_app.evidence.claims.rows import TableRow
from desktop_app.model.checks import FigureCheck, Place
from desktop_app.text.figures.comparing import counts_things


def stray_counts(passage: ClaimOnPage, figures: dict[int, FigureCheck]) -> Iterator[Clash]:
    """Doubt each count whose number the page gives only among none of the claim's words."""
    claim = passage.claim
    words = {each for each in claim.stems if each.isalpha()}
    for ours in (fact.figure for fact in claim.facts if counts_things(fact.figure)):
        check = figures.get(ours.start)
        if not check or check.place is not Place.ELSEWHERE or not passage.has_quote:
            continue
        uses = passage.stating(ours)
        if uses and not any(isinstance(each, TableRow) or words & each.stems for each in uses):
            place = (ours.start, ours.end + 1 + len(ours.noun))
            yield passage.clash(place, uses[0], (0, len(uses[0].text))).as_doubt()
