import io
import zipfile

import pytest

from desktop_app.evidence.jobs import prepare
from desktop_app.model.errors import QuotetrailError
from tests.support.pages import pdf_document

OLD_OFFICE = b"\xd0\xcf\x11\xe0" + bytes(100)


def word_file(**parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in parts.items():
            namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
            archive.writestr(f"word/{name}.xml", f'<{name} xmlns="{namespace}">{content}</{name}>')
    return buffer.getvalue()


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


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("locked.pdf", pdf_document("Words", locked=True), "is encrypted"),
        ("locked.docx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
        ("scan.pdf", pdf_document(None), "is a scan"),
        ("blank.txt", b" \r\n", "is empty"),
        ("blank.pdf", b"", "is empty"),
        ("old.doc", OLD_OFFICE, "old format"),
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
