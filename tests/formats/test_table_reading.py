import io
import zipfile
from datetime import date, datetime, time, timedelta

import pytest

from desktop_app.formats.archives import zipped
from desktop_app.formats.tables import MOST_BYTES
from desktop_app.formats.tables.quotes import QuoteRow, read_quote_table
from desktop_app.formats.tables.reading import Sheet, read_table
from desktop_app.model.errors import QuotetrailError
from desktop_app.office.package import MOST_INFLATED_BYTES
from desktop_app.office.rows import MOST_ROWS
from tests.support.office import workbook

ROWS = (("Müller, AG", "007"), ("Nestlé", "“€5”"))
CLEAN = 'Company,Code\n"Müller, AG",007\nNestlé,“€5”\n'
AS_SAVED = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "Unicode text": "Company\tCode\nMüller, AG\t007\nNestlé\t“€5”".encode("utf-16"),
    "semicolons": "Company;Code\nMüller, AG;007\nNestlé;“€5”\n".encode(),
    "separator line": "sep=|\nCompany|Code\nMüller, AG|007\nNestlé|“€5”\n".encode(),
    "title": f"Targets for 2027\n{CLEAN}".encode(),
    "title with a comma": f"Targets, 2027\n\n{CLEAN}".replace("Targets, 2027", '"Targets, 2027",').encode(),
    "comments": f"# Exported today\n# By finance\n{CLEAN}".encode(),
    "blank rows": 'Company,Code,\n\n"Müller, AG",007,\n,,\nNestlé,“€5”,\n  \n'.encode(),
    "spaces": 'Company , Code\n"Müller,\xa0AG", "007" \n Nestle\u0301 , “€5”\n'.encode(),
    "from a chat": f"```csv\n{CLEAN}```\n".encode(),
    "JSON Lines": '{"Company":"Müller, AG","Code":"007"}\n\n{"code":"“€5”","company":"Nestlé"}'.encode(),
}


@pytest.mark.parametrize("wanted", [(), (" company",), ("CODE", "Company")])
@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_as_people_save_it_reads_like_a_clean_one(form, wanted):
    assert read_table("t.csv", AS_SAVED[form], wanted=wanted) == Sheet(("Company", "Code"), ROWS)


@pytest.mark.parametrize("wanted", [(), ("Company",)])
@pytest.mark.parametrize(
    ("lines", "entries"),
    [
        (["Acme", "Globex"], None),
        (["Acme, Inc.", "Globex, Ltd", "Initech, LLC"], None),
        (["Acme; Sons", "Globex", "A|B"], None),
        (['"Big" Corp', "Globex"], None),
        (['"Acme, Inc."', "Globex"], ["Acme, Inc.", "Globex"]),
    ],
)
def test_a_list_is_one_column(lines, entries, wanted):
    sheet = read_table("list.txt", "\n".join(["Company", *lines]).encode(), wanted=wanted)
    assert sheet == Sheet(("Company",), tuple((entry,) for entry in entries or lines))


def test_quotation_marks_in_tab_separated_text_are_kept():
    body = b'source\tquote\na.html\t"We grew," she said\n'
    assert read_quote_table("q.tsv", body).rows == [QuoteRow("a.html", '"We grew," she said')]


def test_quote_rows_take_their_columns_in_any_order():
    body = b'Question,other,QUOTE,Source \nWhy?,x,"Two\nlines",a.pdf\n'
    assert read_quote_table("q.csv", body).rows == [QuoteRow("a.pdf", "Two\nlines", "", "Why?")]


def test_json_values_stay_as_written():
    body = b'[{"a": 1.10, "b": null, "c": true}, {"a": 12345678901234567890123}]'
    assert read_table("t.json", body).rows == (("1.10", "", "true"), ("12345678901234567890123", "", ""))


def test_a_column_with_values_and_no_name_is_kept():
    assert read_table("t.csv", b",a,b\n0,x,y\n") == Sheet(("Column 1", "a", "b"), (("0", "x", "y"),))


@pytest.mark.parametrize("wanted", [(), ("company",)])
def test_the_table_is_found_on_a_later_worksheet_under_a_title(wanted):
    table = [[], [None, "Targets"], [], [None, "Company", "Code"], *([None, *row] for row in ROWS)]
    hidden = [["Company", "Code"], *[["Old", "1"]] * 9]

    def hide(book):
        book.worksheets[1].sheet_state = "hidden"

    body = workbook([["Read me"], ["Draft"]], hidden, table, prepare=hide)
    assert read_table("t.xlsx", body, wanted=wanted) == Sheet(("Company", "Code"), ROWS)


def test_of_two_fitting_worksheets_the_one_that_opens_is_read():
    def open_second(book):
        book.active = 1

    body = workbook([["Company"], ["First"]], [["Company"], ["Second"]], prepare=open_second)
    assert read_table("t.xlsx", body, wanted=["Company"]).rows == (("Second",),)


@pytest.mark.parametrize(
    ("value", "number_format", "seen"),
    [
        (42, "00000", "00042"),
        ("007", "@", "007"),
        (2024, "General", "2024"),
        (0.1 + 0.2, "General", "0.3"),
        (123456789012345, "General", "123456789012345"),
        (0.125, "0.0%", "12.5%"),
        (2.5, "0", "3"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (-1200, "#,##0_);[Red](#,##0)", "(1,200)"),
        (-3, "0.0#", "-3.0"),
        (4_100_000, '0.0,,"m"', "4.1m"),
        (12345678, "000-00-0000", "012-34-5678"),
        (12345, "0.00E+00", "1.23E+04"),
        (-5, '0.0"x";(0.0"x")', "(5.0x)"),
        (12, 'General" kg"', "12 kg"),
        (2_500_000, '[>=1000000]0.0,,"m";[>=1000]0,"k";0', "2.5m"),
        (2_500, '[>=1000000]0.0,,"m";[>=1000]0.0,"k";0', "2.5k"),
        (0.5, "0%", "50%"),
        (True, "General", "TRUE"),
        (date(2021, 3, 4), "dd/mm/yyyy", "04/03/2021"),
        (date(2021, 3, 4), "mm-dd-yy", "2021-03-04"),
        (date(2021, 3, 4), "[$-409]d mmm yy;@", "4 Mar 21"),
        (datetime.fromisoformat("2021-03-04 15:07"), "m/d/yyyy h:mm AM/PM", "3/4/2021 3:07 PM"),
        (time(9, 5), "hh:mm", "09:05"),
        (timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
    ],
)
def test_a_cell_reads_as_its_user_sees_it(value, number_format, seen):
    def set_format(book):
        book.worksheets[0]["A2"].number_format = number_format

    assert read_table("t.xlsx", workbook([["Value"], [value]], prepare=set_format)).rows == ((seen,),)


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("q.csv", b"", "q.csv is empty"),
        ("q.csv", b"source,quote\n", "a header but no rows"),
        ("q.csv", b"Link;Quote\na;b\n", "no column “source”. Its header names “Link”, “Quote”"),
        ("q.csv", b"source,quote,Quote\na,b,c\n", "more than one column “quote”"),
        ("q.csv", b"source,quote\na,b\nc,Sales rose, then fell\n", "more cells on line 3"),
        ("q.csv", b'source,quote\na,"Never closed\nb,c\n', "line 2 .* quotation marks do not pair up"),
        ("q.csv", b"%PDF-1.7\n", "CSV in UTF-8"),
        ("q.csv", bytes(100), "CSV in UTF-8"),
        ("q.jsonl", b'{"source": "a", "quote": "b"}\n{"source": \n', "not valid JSON on line 2"),
        ("q.jsonl", b'{"source": "a", "quote": "b"}\n7\n', "other than an object"),
        ("q.jsonl", b"[" * 100_000, "nested too deeply"),
        ("q.xls", b"\xd0\xcf\x11\xe0" + bytes(500), "old Excel file or has a password"),
        ("q.xlsx", workbook([["source", "quote"]])[:900], "damaged"),
        ("q.xlsx", zipped({"word/document.xml": "<a/>"}), "not an Excel workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_table_is_refused_with_its_cause(name, body, cause):
    with pytest.raises(QuotetrailError, match=cause):
        read_quote_table(name, body)


def test_tables_past_a_limit_are_refused():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", bytes(MOST_INFLATED_BYTES + 1))
    for body in (bytes(MOST_BYTES + 1), b"a\n" * (MOST_ROWS + 2), packed.getvalue()):
        with pytest.raises(QuotetrailError, match="too large: the limit is"):
            read_table("t.csv", body)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("トヨタ自動車", "cp932"),
        ("宁德时代", "gbk"),
        ("Газпром", "cp1251"),
        ("삼성전자", "cp949"),
        ("Türk Hava Yolları Şirketi", "cp1254"),
        ("Mærsk", "cp1252"),
        ("Profit rose to £58m", "cp1252"),
        ("£300", "cp1252"),
        ("Åhléns", "cp1252"),
        ("A +ADw- B", "ascii"),
    ],
)
def test_windows_code_pages_are_read(name, encoding):
    body = f"Company,Country\nAcme Limited,United Kingdom\n{name},Elsewhere\n".encode(encoding)
    assert read_table("firms.csv", body).rows[1] == (name, "Elsewhere")


@pytest.mark.parametrize("rows", ["Acme,Trust\nBeta,Company\nCora,Fund", "Acme,Company\nBeta,Company"])
def test_a_value_is_not_taken_for_the_header(rows):
    with pytest.raises(QuotetrailError, match="Its header names “Firm”"):
        read_table("firms.csv", f"Firm,Form\n{rows}\n".encode(), wanted=["Company"])


def test_a_header_below_a_title_of_two_cells_is_found():
    sheet = read_table("firms.csv", b"Prepared by,Ada\nCompany,Form\nAcme,Trust\n", wanted=["Company"])
    assert sheet.rows == (("Acme", "Trust"),)
