import io
import json
from datetime import UTC, datetime

import docx
import pytest

from desktop_app.demo.content import pages
from desktop_app.demo.web import page_at
from desktop_app.evidence.indexed_page import IndexedPage
from desktop_app.evidence.reading import read_page
from desktop_app.evidence.reading.publication import publication_of_file
from desktop_app.model.pages.page import PageFile
from desktop_app.model.pages.publication import NOT_STATED, Publication

DAY = (2026, 11, 17)


def page(head):
    return PageFile.of(f"<html><head><title>Prices</title>{head}<p>Prices fell.".encode(), "text/html")


def meta(*pairs):
    return "".join(f'<meta name="{name}" content="{value}">' for name, value in pairs)


def linked(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def article(**fields):
    return {"@type": "NewsArticle", **fields}


@pytest.mark.parametrize(
    ("head", "stated"),
    [
        ("", NOT_STATED),
        (
            meta(("og:site_name", "Gridwire"), ("Author", "By Ada Quill"), ("pubdate", "20261117")),
            Publication("Gridwire", ("Ada Quill",), DAY),
        ),
        (
            meta(("citation_author", "Roe, Ben"), ("citation_author", "Ito, Kei"), ("author", "Web team"))
            + meta(("citation_journal_title", "Cells"), ("citation_publication_date", "2026/11")),
            Publication("Cells", ("Roe, Ben", "Ito, Kei"), (2026, 11)),
        ),
        (
            linked(
                {
                    "@graph": [
                        article(author=[{"@id": "#a"}], publisher={"name": "Q &amp; A"}),
                        {"@type": "WebPage", "datePublished": "2026-11-17T23:50:00-08:00"},
                        {"@type": "Person", "@id": "#a", "name": "Ada Quill"},
                    ]
                }
            ),
            Publication("Q & A", ("Ada Quill",), DAY),
        ),
        (
            linked([article(headline="Other", author="Ben Roe"), article(headline="Prices", author="Ada")]),
            Publication(authors=("Ada",)),
        ),
        (linked(article(datePublished="Tue, 17 Nov 2026 09:00:00 GMT")), Publication(date=DAY)),
        (linked(article(datePublished="November 17th, 2026")), Publication(date=DAY)),
        ('<time itemprop="datePublished" datetime="2026-11-17">Today</time>', Publication(date=DAY)),
        (linked(article(dateModified="2026-11-17")) + meta(("article:modified_time", "2026")), NOT_STATED),
        (meta(("article:author", "https://social.example/ada"), ("author", "admin")), NOT_STATED),
        (meta(("pubdate", "03/04/2026"), ("pubdate", "2026-02-30"), ("pubdate", "1970-01-01")), NOT_STATED),
        ('<b itemprop="author">Ada Quill</b><b itemprop="author">A commenter</b>', NOT_STATED),
        (linked([None, 3, article(author={"name": {}}, publisher=[[]], datePublished=7)]), NOT_STATED),
    ],
)
def test_a_page_is_credited_as_it_states_and_no_further(head, stated):
    assert read_page(page(head)).page.publication == stated


def test_a_finding_carries_it_whatever_its_verdict():
    indexed = IndexedPage(page(meta(("author", "Ada Quill"))))
    for quote in ("Prices fell.", "Wholly other words", ""):
        assert indexed.examine(quote, None, "", "").finding.publication.byline == "Ada Quill"


def test_the_properties_of_a_file_count_only_where_its_opening_agrees():
    properties = {"author": "Ada Quill; Ben Roe", "created": "20261117"}
    assert publication_of_file("Annual report", **properties) == NOT_STATED
    stated = publication_of_file("Report\nAda Quill and Ben Roe\nNovember 2026", **properties)
    assert stated.credit == "Ada Quill and Ben Roe, published Nov 2026."

    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph("A note by Ada Quill, 17 November 2026")
    document.core_properties.author, document.core_properties.created = (
        "Ada Quill",
        datetime(*DAY, tzinfo=UTC),
    )
    document.save(saved)
    assert read_page(PageFile.of(saved.getvalue(), "")).page.publication == Publication(
        "", ("Ada Quill",), DAY
    )


def test_the_demo_states_all_three():
    sample = pages()["tessaly-order"]
    served = page_at(sample.url, revised=False)
    stated = read_page(PageFile.of(served.body, "text/html")).page.publication
    assert stated.credit == "Markets desk, Gridwire, published 14 Dec 2026."
