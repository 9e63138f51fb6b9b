import json

import pytest

from desktop_app.evidence.content_types import local_file
from desktop_app.evidence.indexed_page import IndexedPage
from desktop_app.evidence.reading import read_page
from desktop_app.model.checks import Reason, Verdict
from desktop_app.model.pages.page import PageFile
from tests.benchmarks.evidence import examine
from tests.support.pages import html_file, pdf_document, pdf_file

TEASER = "Norvane has won an order for three ferries, according to people close to the talks."
ELSEWHERE = "The contract is worth far more than analysts had expected."


def lines(file):
    return [(line.kind.value, line.text) for line in read_page(file).page.lines()]


def test_html_keeps_its_structure_and_drops_its_code():
    markup = "<h2>Results</h2><script>x=1</script><ul><li>In <b>20</b>25<sup>1</sup></ul><pre>a\nb</pre>"
    assert lines(html_file(markup, "Done.", title="Results")) == [
        ("h", "Results"),
        ("l", "In 2025¹"),
        ("c", "a"),
        ("c", "b"),
        ("p", "Done."),
    ]


def test_a_filing_table_reads_as_it_looks():
    table = "<table><tr><th><th><th colspan=3>2025<tr><td>Net loss<td><td>$<td>(1,200<td>)</table>"
    assert lines(html_file(table, title="")) == [("t", "\t2025"), ("r", "Net loss\t$(1,200)")]


def test_an_article_that_is_only_embedded_is_read():
    data = json.dumps({"@graph": [{"articleBody": f"<p>{TEASER}</p>"}]})
    file = html_file(title="", head=f'<script type="application/ld+json">{data}</script><script></script>')
    assert lines(file) == [("e", TEASER)]


def test_deep_nesting_is_read():
    assert lines(html_file("<span>" * 5000 + "Deep.", title="")) == [("p", "Deep.")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["notes.txt", "saved.HTM"])
def test_a_saved_file_reads_the_same_in_any_encoding(name, encoding):
    text = "The café’s sales were £5m – about €6m."
    assert lines(local_file(name, f"{text}\r\n".encode(encoding))) == [("p", text)]


def test_a_local_file_is_known_by_its_bytes_before_its_name():
    assert local_file("report.html", pdf_document("Words")).content_type == "application/pdf"
    assert local_file("report", b"<!DOCTYPE html><p>Words").content_type == "text/html"
    assert local_file("notes.md", b"<p>Words").content_type == "text/plain"


@pytest.mark.parametrize(
    ("file", "reason"),
    [
        (html_file("Before you continue", "We use cookies. Accept all?"), Reason.WALL),
        (html_file(TEASER, "Subscribe now to continue reading."), Reason.WALL),
        (html_file("Verify you are human.", "Ray ID: 81f3", title="Just a moment..."), Reason.BLOCKED),
        (html_file("<noscript>Please enable JavaScript.</noscript>"), Reason.NEEDS_SCRIPTS),
        (html_file('<div id="app"></div><script src="app.js"></script>'), Reason.NEEDS_SCRIPTS),
        (pdf_file(None, None), Reason.SCANNED),
        (pdf_file(TEASER, None), Reason.SCANNED),
        (pdf_file(TEASER, locked=True), Reason.ENCRYPTED),
        (PageFile.of(b"%PDF-1.7 and no more", "application/pdf"), Reason.UNREADABLE),
        (PageFile.of(b"\x89PNG", "image/png"), Reason.UNREADABLE),
        (PageFile.of(b"", "text/html"), Reason.UNREADABLE),
    ],
)
def test_a_page_that_hides_its_text_is_unchecked_not_absent(file, reason):
    finding = examine(IndexedPage(file), ELSEWHERE)
    assert (finding.verdict, finding.reason) == (Verdict.UNCHECKED, reason)


def test_a_quote_in_front_of_a_paywall_is_found():
    page = IndexedPage(html_file(TEASER, "Subscribe now to continue reading."))
    assert examine(page, TEASER).verdict is Verdict.FOUND


def test_a_cookie_banner_on_an_article_is_no_wall():
    page = IndexedPage(html_file("We use cookies. Accept all?", *[TEASER] * 5))
    assert examine(page, ELSEWHERE).verdict is Verdict.ABSENT


def test_a_column_that_a_pdf_draws_apart_rejoins_its_rows():
    file = pdf_file("1,100\n2,200\n3,300\fOslo 4 5\nBergen 6 7\nBodø 8 9")
    assert read_page(file).page.text == "1,100\tOslo 4 5\n2,200\tBergen 6 7\n3,300\tBodø 8 9"


def test_a_charts_axis_stays_out_of_the_prose_beside_it():
    file = pdf_file("30%\n20%\n10%\fThe yard\nwas busy\nall year.")
    assert "The yard was busy all year." in read_page(file).page.text
