"""Puts a table's rows in the order of one column.

Only like amounts are compared. `2 GW` comes after `450 MW`, but we know no exchange rates, so each currency
is sorted apart from the others, and so is each kind of measure. The commonest comes first.
"""

from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter

from desktop_app.model.batch.batch import Row
from desktop_app.model.batch.cells import Cell
from desktop_app.model.table.columns import Column, ColumnType
from desktop_app.text.figures import FigureKind, find_figures


def sorted_by(rows: Sequence[Row], column: Column, *, is_falling: bool) -> list[Row]:
    """Sort the rows by their typed values. Then come those that do not fit, and those not found."""
    groups: dict[str, list[tuple[str | float, Row]]] = {}
    misfits, gaps = [], []
    for row in rows:
        cell = row.values.get(column.name)
        if cell is None or cell.value is None:
            gaps.append(row)
        elif not cell.fits:
            misfits.append(row)
        else:
            scale, factor = _scale_of(cell, column)
            rank = cell.value.casefold() if isinstance(cell.value, str) else cell.value * factor
            groups.setdefault(scale, []).append((rank, row))
    typed = (
        row
        for group in sorted(groups.values(), key=len, reverse=True)
        for _, row in sorted(group, key=itemgetter(0), reverse=is_falling)
    )
    return [*typed, *misfits, *gaps]


def grouping(rows: Sequence[Row], column: Column) -> str:
    """Say what `sorted_by` keeps apart in this column, if anything."""
    cells = (row.values.get(column.name) for row in rows)
    if len({_scale_of(cell, column)[0] for cell in cells if cell and cell.is_found and cell.fits}) < 2:
        return ""
    return "By currency" if column.type is ColumnType.MONEY else "By unit"


def _scale_of(cell: Cell, column: Column) -> tuple[str, float]:
    """Return what a value can be compared with, and the factor that makes it so."""
    if column.type is ColumnType.MONEY:
        currency = cell.unit.partition(" ")[0]
        return "USD" if currency == "$" else currency, 1
    return _measure_of(cell.unit)


@lru_cache(maxsize=256)
def _measure_of(unit: str) -> tuple[str, float]:
    """Read a number's unit. All that is merely counted is alike, be it `staff` or `employees`."""
    figures = find_figures(f"1 {unit}") if unit else ()
    if not figures or figures[0].kind is FigureKind.NUMBER:
        return "", 1
    return figures[0].unit, figures[0].factor
