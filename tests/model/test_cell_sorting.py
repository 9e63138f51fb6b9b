import pytest

from desktop_app.model.batch.batch import Row, RowSummary
from desktop_app.model.batch.row_cells import cells_of
from desktop_app.model.batch.sorting import grouping, sorted_by
from desktop_app.model.table.columns import read_column
from tests.support.blocks import text
from tests.support.tables import row_of


def rows_of(column, values):
    cells = (cells_of(row_of([text(f"Size: {each}")], columns=[column]), None) for each in values)
    return [Row(position=at, cells=(), outcome=RowSummary(values=each)) for at, each in enumerate(cells)]


@pytest.mark.parametrize(
    ("kind", "groups", "label"),
    [
        ("money", [["€9m", "EUR 40 million", "€2bn"], ["$5m", "US$30m"], ["¥700m"]], "By currency"),
        ("money", [["$5m", "USD 1.2 billion"]], ""),
        ("number", [["900 kW", "450 MW", "2 GW"], ["3 GWh", "1 TWh"], ["12%"]], "By unit"),
        ("number", [["90", "about 2,400 staff", "3,000 employees"]], ""),
        ("date", [["2019", "March 2021", "4 April 2021"]], ""),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_only_like_amounts_are_compared(kind, groups, label, step):
    column, last = read_column(f"Size:{kind}"), ["200 to 250", "not found"]
    rows = rows_of(column, sorted([*(each for group in groups for each in group), *last]))
    found = [row.values["Size"].text for row in sorted_by(rows, column, is_falling=step < 0)]
    assert found == [*(each for group in groups for each in group[::step]), *last]
    assert grouping(rows, column) == label
