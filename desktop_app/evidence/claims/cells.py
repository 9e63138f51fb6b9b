"""Finds a claim that gives a table's row the words of another row, such as its city or its status."""

from collections.abc import Iterator

from desktop_app.evidence.claims.passage import Clash, Passage, span_of
from desktop_app.evidence.claims.rows import TableRow
from desktop_app.text.figures import same_figure

_MOST_ROWS = 3  # For each word of the claim.


def cell_clashes(passage: Passage) -> Iterator[Clash]:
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


def _is_all_about(passage: Passage, row: TableRow) -> bool:
    """Tell whether the claim names the row, and gives amounts from that row alone."""
    amounts = [fact.figure for fact in passage.claim.facts]
    is_named = any(label.stems & passage.claim.stems for label in row.labels)
    is_given = all(any(same_figure(ours, theirs) for theirs in row.figures) for ours in amounts)
    return is_named and bool(amounts) and is_given
