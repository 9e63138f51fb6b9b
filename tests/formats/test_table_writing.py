import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_app.formats.tables.formula_guard import guard, unguard
from desktop_app.formats.tables.reading import Sheet
from desktop_app.formats.tables.writing import write_table
from desktop_app.model.errors import InvalidInput

FORMULAS = ['=HYPERLINK("x")', "+SUM(A1)", "-2+3", "@cmd", "\t=1", "{=1}"]
LOOKALIKES = ["007", "1e5", "2021-03-04", "-12.5%", "<r>a & b</r>", "javascript:alert(1)", "two\nlines"]


def written(suffix, cells):
    return io.BytesIO(write_table(suffix, Sheet(("Value",), tuple((cell,) for cell in cells))))


def test_a_workbook_keeps_text_as_text():
    cells = openpyxl.load_workbook(written(".xlsx", FORMULAS + LOOKALIKES)).active["A"][1:]
    assert [cell.value for cell in cells] == FORMULAS + LOOKALIKES
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


def test_text_past_excels_limits_is_cut_or_left_unlinked():
    link = "https://a.example/" + "x" * 3_000
    _, long, address = openpyxl.load_workbook(written(".xlsx", ["y" * 40_000, link])).active["A"]
    assert (len(long.value), long.value[-1]) == (32_767, "…")
    assert (address.value, address.hyperlink) == (link, None)


def test_csv_guards_formulas_and_nothing_else():
    text = written(".csv", FORMULAS[:-1] + LOOKALIKES).read().decode("utf-8-sig")
    _, *cells = (cell for (cell,) in csv.reader(io.StringIO(text)))
    assert cells == [f"'{formula}" for formula in FORMULAS[:-1]] + LOOKALIKES


@given(st.text("'=+-@ 1a", max_size=5))
def test_the_guard_can_always_be_undone(cell):
    assert unguard(guard(cell)) == cell


def test_another_suffix_is_refused():
    with pytest.raises(InvalidInput, match=r"\.xlsx or \.csv"):
        written(".ods", ["a"])
