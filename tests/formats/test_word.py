import io

import docx
import pytest
from selectolax.lexbor import LexborHTMLParser

from desktop_app.evidence.reports.reading import read_report
from desktop_app.text.markdown.runs import runs_of, words_of
from tests.formats.readers import WORD, footnotes, needs_pandoc, pandoc_html, word_part
from tests.formats.samples import REPORT, exported, harbour, whole
from tests.support.blocks import cite, conversation_of, text


def test_citations_in_a_paragraph_a_cell_and_a_list_are_real_footnotes():
    body = exported(".docx", whole(harbour()))
    document = word_part(body, "document")

    def references(place):
        return document.xpath(f"{place}//w:footnoteReference/@w:id", namespaces=WORD)

    assert references("") == ["1", "2", "3", "4"]
    assert references("//w:tc") == ["2"]
    assert references("//w:p[w:pPr/w:numPr]") == ["3", "4"]
    first, _, third, _ = footnotes(body)
    name = "harbour.example, “Ports & Terminals: annual report”."
    assert first == f"{name} {REPORT} Accessed 2 Jan 2027 (our copy)."
    assert third == name
    appendix = "".join(document.itertext()).partition("Appendix: evidence")[2]
    assert (
        f"Note 1. {name}“Container volume rose 8% to 4.1 million units in 2026.”"
        "The quote is on this page. Our copy, 2 Jan 2027. Page age: about 4 Mar 2026."
    ) in appendix
    assert f"Note 3. {name}“two berths closed for repair”" in appendix


def test_a_project_has_nested_headings_and_real_tables():
    other = conversation_of([text("Nothing.")], title="Question 1?")
    document = docx.Document(io.BytesIO(exported(".docx", whole(harbour(), other, title="Ports"))))
    styled = [(each.style.name, each.text) for each in document.paragraphs]
    assert [each for each in styled if each[0].startswith(("Title", "Heading"))] == [
        ("Title", "Ports"),
        ("Heading 1", "Harbour review"),
        ("Heading 2", "How did the harbour do in 2026?"),
        ("Heading 3", "Volumes"),
        ("Heading 3", "Risks"),
        ("Heading 1", "Question 1?"),
        ("Heading 1", "Appendix: evidence"),
    ]
    assert [cell.text for cell in document.tables[0].rows[2].cells] == ["Freight rates", "up 18%[] [doubted]"]
    assert document.core_properties.title == "Ports"


@needs_pandoc
def test_pandoc_finds_the_lists_and_the_links():
    lists = conversation_of([text("1. one\n   - inner\n\nBetween.\n\n7. seven\n")])
    page = LexborHTMLParser(pandoc_html(exported(".docx", whole(lists, harbour(), title="All")), "docx"))
    assert page.css_first("ol > li > ul > li").text().strip() == "inner"
    assert page.css_first("ol[start='7']").text().strip() == "seven"
    assert page.css_first("#fn1 a").attributes["href"] == REPORT


@pytest.mark.parametrize(
    ("words", "marks"),
    [
        *(
            (each, "[#,#]")
            for each in (
                "Staff is 2,400",
                "It is **450** km",
                "It cost €5m",
                "It is 12%",
                "It is 2 million t",
            )
        ),
        *((each, "#,#") for each in ("Staff is 2,400.", "It has 40 employees", "It is in Velmouth")),
    ],
)
def test_a_mark_after_a_figure_cannot_be_read_as_a_power(words, marks):
    body = exported(".docx", whole(conversation_of([text(words, cite(REPORT), cite(f"{REPORT}/2"))])))
    raised = word_part(body, "document").xpath(
        "//w:r[w:rPr/w:rStyle/@w:val='FootnoteReference']", namespaces=WORD
    )
    assert "".join("".join(each.itertext()) or "#" for each in raised) == marks

    audited = read_report("ours.docx", body)
    assert words.replace("*", "") in map(words_of, runs_of(audited.body))
    assert len(next(iter(audited.references.values()))) == 2
