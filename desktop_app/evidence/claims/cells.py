"""Finds what a table's row shows beyond its amounts: which words are its own, and which way it moved."""

from collections.abc import Iterator

from desktop_app.evidence.claims.passage import ClaimOnPage, Clash, span_of
from desktop_app.evidence.claims.rows import TableRow
from desktop_app.evidence.claims.statement import Fact, Role
from desktop_app.text.directions import Axis
from desktop_app.text.figures import same_figure

_MOST_ROWS = 3  # For each word of the claim.


def cell_clashes(passage: ClaimOnPage) -> Iterator[Clash]:
    claim = passage.claim
    rows = [each for each in passage.quoted if isinstance(each, TableRow)]
    if len(rows) != 1 or not _is_all_about(passage, rows[0]):
        return
    [row] = rows
    unplaced = [word for word in claim.words if word.stem not in row.stems and word.stem.isalpha()]
    for word in unplaced:
        for other in map(passage.read, sorted(passage.page.having(word.stem))[:_MOST_ROWS]):
            if not isinstance(other, TableRow) or len(other.labels) != len(row.labels) or not other.facts:
                continue
            # Columns where the claim has all that tells the other row's cell from this one's.
            taken = [
                (ours, theirs)
                for ours, theirs in zip(row.labels, other.labels, strict=True)
                if theirs.stems - ours.stems and theirs.stems - ours.stems <= claim.stems
            ]
            if len(taken) == 1 and word.stem in taken[0][1].stems:
                [(ours, theirs)] = taken
                own, borrowed = ours.stems - theirs.stems, theirs.stems - ours.stems
                if own and not own & claim.stems:
                    place = span_of(*(each for each in claim.words if each.stem in borrowed))
                    yield passage.clash(place, row, span_of(ours))


def trend_clashes(passage: ClaimOnPage) -> Iterator[Clash]:
    """Doubt a rise to an amount that is less than its row gives for the year before, and likewise a fall."""
    rows = [each for each in passage.leading if isinstance(each, TableRow)]
    for ours in (each for each in passage.claim.facts if each.role is Role.TO):
        word = next((each for each in ours.directions if each.axis is Axis.CHANGE and each.sign), None)
        cells = [cell for row in rows for cell in row.facts if same_figure(ours.figure, cell.figure)]
        earlier = _year_before(cells[0]) if len(cells) == 1 else None
        if not (word and earlier) or min(cells[0].figure.sign, earlier.figure.sign) < 0:
            continue
        if (cells[0].figure.amounts[0].value - earlier.figure.amounts[0].value) * word.sign < 0:
            yield passage.clash(span_of(word), earlier.statement, span_of(earlier.figure)).as_doubt()


def _year_before(cell: Fact) -> Fact | None:
    """Return the same measure for the year before, unless the row offers another to compare it with."""
    others = [each for each in cell.statement.facts if each is not cell and each.subject == cell.subject]
    earlier = [each for each in others if _year(each) and _year(each) == _year(cell) - 1]
    return earlier[0] if len(earlier) == 1 and all(_year(each) != _year(cell) for each in others) else None


def _year(cell: Fact) -> int:
    return next((term.days[0].year for term in cell.periods if term.days), 0)


def _is_all_about(passage: ClaimOnPage, row: TableRow) -> bool:
    """Tell whether the claim names the row, and gives amounts from that row alone."""
    amounts = [fact.figure for fact in passage.claim.facts]
    is_named = any(label.stems & passage.claim.stems for label in row.labels)
    is_given = all(any(same_figure(ours, theirs) for theirs in row.figures) for ours in amounts)
    return is_named and bool(amounts) and is_given
