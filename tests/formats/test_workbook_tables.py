import io
from datetime import date

import pytest
import xlsxwriter

from desktop_app.formats.tables.quotes import read_quote_table
from desktop_app.formats.tables.reading import Sheet, read_table
from desktop_app.model.errors import QuotetrailError
from tests.support.office import edited, merged, sample, workbook

YEARS = Sheet(("Company", "Revenue 2023", "Revenue 2024"), (("Acme", "30", "38"),))
ACME = ["Acme", 30, 38]


def test_a_strict_workbook_is_read():
    sheet = read_table("t.xlsx", sample("xlsx-refused.xlsx"))
    assert sheet.rows == (("Fjellkraft", "2023"), ("Havbris", "2024"))


def test_an_empty_fill_is_no_damage():
    body = edited(workbook([["Company"], ["Acme"]]), "xl/styles.xml", "</fills>", "<fill/></fills>")
    assert read_table("t.xlsx", body).rows == (("Acme",),)


def test_a_merged_cell_stands_in_each_of_its_rows():
    sheet = read_table("t.xlsx", sample("xlsx-merged.xlsx"), wanted=["Company", "Country"])
    assert [country for country, _ in sheet.rows] == ["Norway", "Norway", "Norway", "Chile"]


def test_filtered_rows_are_left_out_with_a_note():
    sheet = read_table("t.xlsx", sample("xlsx-filtered.xlsx"))
    assert [company for company, _ in sheet.rows] == [f"Firm {number}" for number in range(5)]
    assert sheet.notes == ("495 rows are hidden or filtered out in the workbook, and will be left out.",)


def test_formulas_with_no_results_are_named_where_they_matter():
    with pytest.raises(QuotetrailError, match="formulas with no saved results in the column “Ticker”"):
        read_table("t.xlsx", sample("xlsx-formulas.xlsx"), wanted=["Ticker"])
    assert len(read_table("t.xlsx", sample("xlsx-formulas.xlsx"), wanted=["Company"]).rows) == 2


def test_a_placeholder_is_not_taken_for_a_result():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Saved", "Unsaved"])
        sheet.write_formula(1, 0, "=6*7", value=42)
        sheet.write_formula(1, 1, "=6*7")
    assert read_table("t.xlsx", buffer.getvalue(), wanted=["Saved"]).rows[0][0] == "42"
    with pytest.raises(QuotetrailError, match="no saved results"):
        read_table("t.xlsx", buffer.getvalue(), wanted=["Unsaved"])


def test_raised_text_and_dates_counted_from_1904():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"date_1904": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Fee", "Due"])
        sheet.write_rich_string(1, 0, "$450", book.add_format({"font_script": 1}), "2")
        sheet.write_datetime(1, 1, date(2021, 3, 4), book.add_format({"num_format": 14}))
    assert read_table("t.xlsx", buffer.getvalue()).rows == (("$450²", "2021-03-04"),)


@pytest.mark.parametrize("wanted", [(), ("Company",), ("Revenue 2024", "Company")])
@pytest.mark.parametrize(
    "body",
    [
        merged([["Company", "Revenue"], [None, 2023, 2024], ACME], "A1:A2", "B1:C1"),
        merged([["Company", "Revenue"], [None, 2023, 2024], ACME], "B1:C1"),
        merged([[None, "Revenue"], ["Company", 2023, 2024], ACME], "B1:C1"),
        merged([["Targets"], ["Company", "Revenue"], [None, 2023, 2024], ACME], "A1:C1", "A2:A3", "B2:C2"),
        workbook([["Company", "Revenue"], [None, 2023, 2024], ACME]),
        b"Company;Revenue;\n;2023;2024\nAcme;30;38\n",
        b",Revenue,\nCompany,2023,2024\nAcme,30,38\n",
    ],
    ids=lambda body: "",
)
def test_a_header_of_two_rows_names_each_column(body, wanted):
    assert read_table("t", body, wanted=wanted) == YEARS


def test_a_header_of_three_rows():
    body = b"Company,Sales,,,\n,2023,,2024,\n,H1,H2,H1,H2\nAcme,1,2,3,4\n"
    assert read_table("t.csv", body).columns[1::3] == ("Sales 2023 H1", "Sales 2024 H2")


@pytest.mark.parametrize("wanted", [(), ("Company",)])
@pytest.mark.parametrize(
    "body",
    [
        merged([["Targets"], ["Company", "City", "Code"], ["Acme", "Oslo", 1]], "A1:B1"),
        merged([["Company", "Address"], ["Acme", "Quay 1", "Oslo"]], "B1:C1"),
        b"Company,Address,\nAcme,Quay 1,Oslo\n",
    ],
    ids=lambda body: "",
)
def test_neither_a_title_nor_data_joins_the_header(body, wanted):
    sheet = read_table("t", body, wanted=wanted)
    assert (sheet.columns[0], [row[0] for row in sheet.rows]) == ("Company", ["Acme"])


def test_windows_1250():
    sheet = read_table("t.csv", sample("windows-1250.csv"), wanted=["Company"])
    assert [row[0] for row in sheet.rows] == ["Škoda Plzeň", "Łódź Spółka", "Česká spořitelna", "Győri Kft"]


def test_results_stand_beside_the_users_own_columns():
    table = read_quote_table("q.csv", b"Ref,Source,Quote,Verdict\n007,a.pdf,Up;'=1,mine\n")
    assert table.other_cells() == [{"Ref": "007", "Verdict": "mine"}]
    assert table.beside(Sheet(("verdict",), (("found",),))) == Sheet(
        ("Ref", "Source", "Quote", "Verdict (2)", "claim", "question", "verdict"),
        (("007", "a.pdf", "Up;=1", "mine", "", "", "found"),),
    )
