import gzip
import io
import re
import shutil
import subprocess
from pathlib import Path

import pypdfium2 as pdfium
import pytest

from desktop_app.evidence.content_types import local_file
from desktop_app.evidence.indexed_page import IndexedPage
from desktop_app.evidence.reading import read_page
from desktop_app.evidence.reading.pdf import render_pdf_page
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.pages import pdf_document, pdf_file

FILES = Path(__file__).parents[1] / "files"


def indexed(name):
    return IndexedPage(local_file("saved", (FILES / f"pdf-{name}.pdf").read_bytes()))


@pytest.mark.parametrize(
    ("name", "quote", "verdict"),
    [
        ("superscript", "The yearly charge is $2754 for each account", "changed"),
        ("form", "Total income for the year: $482,000", "found"),
        ("no-unicode", "Operating profit rose to 58 million pounds in the year to March", "unchecked"),
        ("tex-accents", "first proposed by Köhler and Núnez in a study of Zürich rents.", "found"),
        ("rtl", "قال البنك المركزي إن معدل التضخم انخفض في الربع الأخير من السنة", "found"),
        ("cjk-radicals", "公司收入增长，民用车辆和风电业务见效。", "found"),
        ("leading-bytes", "The port handled 910 ships in the autumn", "found"),
        ("mixed-libreoffice", "انخفض إلى 3.5% في الربع الأخير من عام 2024", "found"),
        ("mixed-libreoffice", "The fee is $450² and CO₂ fell", "found"),
    ],
)
def test_a_pdf_reads_as_it_looks(name, quote, verdict):
    assert indexed(name).look_for(quote, None).verdict == verdict


@pytest.mark.parametrize("name", ["table-chromium", "table-libreoffice"])
def test_a_table_keeps_its_shape_however_it_is_turned(name):
    table = indexed(name)
    shares = [cell for cell in table.page.cells() if cell.text.endswith("%")]
    assert len(shares) == 60
    assert shares[0].column_headings == ("Revenue", "Share")
    assert "in thousands of dollars" in shares[0].caption
    for rotation in (90, 180, 270):
        document, turned = pdfium.PdfDocument(table.file.body), io.BytesIO()
        for pdf_page in document:
            pdf_page.set_rotation(rotation)
        document.save(turned)
        document.close()
        assert IndexedPage(local_file("turned", turned.getvalue())).page == table.page


def test_a_quote_that_may_be_on_the_one_scanned_page_is_unchecked():
    report = IndexedPage(pdf_file(*["The yard was busy all year, and took on more staff."] * 9, None))
    assert report.look_for("Exports of timber doubled in the spring.", None).verdict == "unchecked"


@needs_corpus
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
def test_each_row_of_the_warn_report_is_found_and_none_with_a_neighbours_cell():
    body = gzip.decompress(next((CORPUS / "quotes" / "pages").glob("warn-*")).read_bytes())
    text = subprocess.run(
        ["pdftotext", "-layout", "-", "-"], input=body, capture_output=True, check=True
    ).stdout
    rows = [re.split(r" {2,}", row) for row in re.findall(r"\d\d/\d\d/\d{4} +\d.*", text.decode())]
    true_rows = [" ".join(row) for row in rows]
    report = IndexedPage(local_file("warn.pdf", body))
    assert len(rows) > 600
    assert all(report.look_for(row, None).verdict == "found" for row in true_rows)
    mixed = {" ".join([*rows[at][:-1], rows[at + 1][-1]]) for at in range(0, 600, 10)} - set(true_rows)
    assert not any(report.look_for(row, None).verdict == "found" for row in mixed)


def test_a_scan_is_drawn():
    assert render_pdf_page(pdf_document(None, None), 1, "", (), 100).page_count == 2


@pytest.mark.parametrize("stored", ["1,100\n2,200\nOslo\nBergen", "1,100\tOslo\n2,200\tBergen"])
def test_a_highlight_follows_the_text_as_it_was_stored(stored):
    start = stored.index("2,200")
    image = render_pdf_page(pdf_document("1,100\n2,200\fOslo\nBergen"), 0, stored, [(start, start + 5)], 612)
    assert image.highlights == (pytest.approx((72, 78, 27, 10), abs=3),)


QUARTERS = "Company|Revenue Q1|Revenue Q2|Revenue Q3|Staff Men|Staff Women|Total"


@pytest.mark.parametrize(
    ("name", "headings"),
    [
        ("centred", QUARTERS),
        ("low", QUARTERS),
        ("padded", "Company|Revenue (EUR m) 2023|Revenue (EUR m) 2024|Employees"),
        (
            "flush-right",
            "No.|Company|Exports Tonnes|Exports Value|Exports Share|Imports Tonnes|Imports Value",
        ),
    ],
)
def test_a_browsers_landscape_table_keeps_both_levels_of_its_header_on_every_page(name, headings):
    page = read_page(local_file("table.pdf", (FILES / f"pdf-header-{name}.pdf").read_bytes())).page
    assert len(page.tables) == len(page.pdf_page_starts) > 2
    assert {"|".join(map(" ".join, table.column_headings)) for table in page.tables} == {headings}


def picture(colour_at):
    """A page with a picture inside its margins."""
    pixels = bytes(level for y in range(120) for x in range(120) for level in colour_at(x, y))
    return (
        b"400 0 0 500 100 150 cm BI /W 120 /H 120 /CS /RGB /BPC 8 /F /AHx ID %s> EI" % pixels.hex().encode()
    )


def printed(ink, ground):
    return lambda x, y: ink if y % 8 < 3 and x % 5 < 3 else ground(x, y)


@pytest.mark.parametrize(
    ("colour_at", "verdict"),
    [
        (lambda x, y: (60 + y, 120 + y, 250) if y < 50 else (x, 60 + x * y % 90, 30), "absent"),
        (lambda x, y: (x + y,) * 3, "absent"),
        (printed((20, 20, 20), lambda x, y: (245, 235, 205)), "unchecked"),
        (printed((20, 20, 20), lambda x, y: (130 + x // 3 + y // 3,) * 3), "unchecked"),
        (printed((255, 255, 255), lambda x, y: (10, 30, 90)), "unchecked"),
    ],
    ids=["landscape", "black and white", "yellowed scan", "unevenly lit page", "dark slide"],
)
def test_a_cover_photograph_is_no_scan(colour_at, verdict):
    report = IndexedPage(pdf_file(picture(colour_at), "The yard was busy all year, and took on more staff."))
    assert report.look_for("Exports of timber doubled in the spring.", None).verdict == verdict
    assert report.look_for("The yard was busy all year", None).pdf_page == 1
