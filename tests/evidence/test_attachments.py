import pytest

from desktop_app.evidence.jobs import prepare
from desktop_app.model.errors import QuotetrailError
from tests.support.office import merged, sample, word_file, workbook
from tests.support.pages import pdf_document

OLD_OFFICE = b"\xd0\xcf\x11\xe0" + bytes(100)


def paragraph(text):
    return f"<p><r><t>{text}</t></r></p>"


def test_a_pdf_stays_as_it_is():
    body = pdf_document("One", "Two")
    file, pdf_pages = prepare("report.pdf", body)
    assert (file.body, file.content_type, pdf_pages) == (body, "application/pdf", 2)


def test_text_becomes_utf_8():
    file, pdf_pages = prepare("notes.MD", "# Café\r\n£5m".encode("utf-16"))
    assert (file.body.decode(), file.content_type, pdf_pages) == ("# Café\n£5m", "text/plain", 0)


def test_word_reads_with_changes_accepted_and_with_tables_and_notes():
    sentence = (
        "<p><r><t>Sales rose </t></r><del><r><delText>9%</delText></r></del><ins><r><t>8%</t></r></ins>"
        '<r><footnoteReference id="7"/></r></p>'
    )
    table = f"<tbl><tr><tc>{paragraph('Oslo')}</tc><tc>{paragraph('63')}</tc></tr></tbl>"
    note = f'<footnote id="7">{paragraph("Unaudited.")}</footnote>'
    file, _ = prepare("memo.docx", word_file(document=f"<body>{sentence}{table}</body>", footnotes=note))
    assert file.body.decode() == "Sales rose 8%[1]\n\n| Oslo | 63 |\n\n[1] Unaudited."


def test_a_workbook_is_sent_sheet_by_sheet_with_each_cell_in_its_column():
    body = merged([["Region", "Sales"], [None, 2023, 2024], ["North", None, 38]], "A1:A2", "B1:C1")
    file, _ = prepare("sales.xlsx", body)
    assert (
        file.body.decode() == "# Sheet\n\n| Region | Sales |  |\n| Region | 2023 | 2024 |\n| North |  | 38 |"
    )


def test_what_a_workbook_hides_or_has_not_worked_out_is_said_and_not_sent():
    def hide(book):
        book.worksheets[0].column_dimensions["B"].hidden = True
        book.worksheets[0].row_dimensions[2].hidden = True
        book.worksheets[1].sheet_state = "hidden"

    body = workbook([["Firm", "secret", "=1+1"], ["secret"]], [["secret"]], prepare=hide)
    assert prepare("t.xlsx", body)[0].body.decode().split("\n\n")[1:] == [
        "| Firm | ⟦a formula with no saved result could not be read⟧ |",
        "⟦1 hidden row could not be read⟧",
        "⟦1 hidden column could not be read⟧",
        "⟦a hidden worksheet could not be read⟧",
    ]


def test_csv_is_sent_as_a_table_so_that_its_cells_stay_apart():
    assert prepare("t.csv", b"Region,2023,2024\nNorth,100,200\n")[0].body.endswith(b"| North | 100 | 200 |")
    assert "| Łódź Spółka | XX |" in prepare("t.csv", sample("windows-1250.csv"))[0].body.decode()
    assert prepare("t.csv", b'a,b\n1,"never closed\n')[0].body == b'a,b\n1,"never closed\n'


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("locked.pdf", pdf_document("Words", locked=True), "is encrypted"),
        ("locked.docx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
        ("scan.pdf", pdf_document(None), "is a scan"),
        ("blank.txt", b" \r\n", "is empty"),
        ("blank.pdf", b"", "is empty"),
        ("old.doc", OLD_OFFICE, "old format"),
        ("old.xls", OLD_OFFICE, "Excel's old format"),
        ("blank.xlsx", workbook([]), "is empty"),
        ("slides.pptx", word_file(), "not a kind of file"),
        ("cut.docx", word_file(document=paragraph("Words"))[:50], "damaged"),
        ("login.pdf", b"<html>Sign in", "damaged"),
        ("program.txt", bytes(100), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_cited_is_named_with_the_cause(name, body, cause):
    with pytest.raises(QuotetrailError, match=f"^{name} .*{cause}"):
        prepare(name, body)
