import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_app.formats.tables.formula_guard import guard, unguard
from desktop_app.formats.tables.reading import Sheet
from desktop_app.formats.tables.writing import delimited_text, write_table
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
    assert cells == [*(f"'{formula}" for formula in FORMULAS[:-2]), "'\t'=1", *LOOKALIKES]


@given(st.text("'=+-@ 1a;,\t\n\"", max_size=7))
def test_the_guard_can_always_be_undone(cell):
    assert unguard(guard(cell)) == cell


@pytest.mark.parametrize("read_with", ",;\t")
@pytest.mark.parametrize("written_with", ",\t")
@pytest.mark.parametrize("before", ["", "a;", "a,", "a\t", "a\n", "a; ", 'a;"', '"a";', "a\r\n"])
def test_no_separator_makes_a_formula(before, written_with, read_with):
    cells = [f"{before}{sign}6*7;and so on" for sign in "=+-@"]
    rows = (*(("x", cell) for cell in cells), *((cell, "x") for cell in cells))
    text = delimited_text(Sheet(("a", "b"), rows), written_with)
    for row in csv.reader(io.StringIO(text, newline=""), delimiter=read_with):
        assert not [cell for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


def test_a_negative_number_does_not_join_the_next_cell_into_a_formula():
    assert delimited_text(Sheet(("a", "b"), (("-1", "5+A1"),)), ",") == 'a,b\r\n"-1","5+A1"\r\n'


def test_prose_in_csv_is_left_as_it_is():
    assert written(".csv", ["Down, -5% in all"]).read().endswith(b'"Down, -5% in all"\r\n')


def test_another_suffix_is_refused():
    with pytest.raises(InvalidInput, match=r"\.xlsx or \.csv"):
        written(".ods", ["a"])
