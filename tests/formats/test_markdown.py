import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from desktop_app.text.markdown.parse import parse
from desktop_app.text.markdown.runs import runs_of, words_of
from tests.formats.readers import needs_pandoc, pandoc_html
from tests.formats.samples import REPORT, exported, harbour, whole
from tests.support.blocks import cite, conversation_of, text

READER = MarkdownIt().enable(["table", "strikethrough"])


def read_back(conversation):
    """The answer alone, without the headings and lines around it."""
    page = LexborHTMLParser(READER.render(exported(".md", whole(conversation)).decode()))
    blocks = list(page.body.iter())
    return blocks[3:-1]


@needs_pandoc
@pytest.mark.parametrize("reader", ["gfm", "markdown"])
def test_each_marker_is_a_footnote_and_its_quote_is_in_the_appendix(reader):
    page = LexborHTMLParser(pandoc_html(exported(".md", whole(harbour(), harbour(), title="Both")), reader))
    notes = [note.text() for note in page.css(".footnotes li")]
    assert len(notes) == 8
    assert (REPORT in notes[0], REPORT in notes[2]) == (True, False)
    entries = [entry.text() for entry in page.css("h3 + ol")[-1].iter()]
    assert "“Container volume rose" in entries[0]
    assert "“two berths closed" in entries[2]
    assert page.css("td .footnote-ref")
    assert page.css("li .footnote-ref")


@needs_pandoc
def test_typed_brackets_are_no_footnotes_and_markers_are_no_links():
    url = "https://a.example"
    blocks = [text("See [^1] here"), text(" and", cite(url)), text("(aside)\n\n```\n"), text("x", cite(url))]
    page = LexborHTMLParser(pandoc_html(exported(".md", whole(conversation_of(blocks))), "gfm"))
    assert len(page.css(".footnote-ref")) == 2
    assert "See [^1] here and1(aside)" in page.text()


@pytest.mark.parametrize(("markdown", "bold"), [("US**$2.10**", "$2.10"), ("**结论：**收入增长", "结论：")])
def test_bold_survives_a_stricter_reader(markdown, bold):
    (paragraph,) = read_back(conversation_of([text(markdown)]))
    assert paragraph.css_first("strong").text() == bold


SIGNS = ["*", "**", "_", "`", "~~", "\\", "[", "]", "(", "<", ">", "!", "#", "-", "|", "&amp;", "$", "1."]


@given(st.lists(st.sampled_from([*SIGNS, "a", "b", " ", " ", "\n", "\n\n"]), max_size=14).map("".join))
def test_another_reader_sees_the_same_words(markdown):
    conversation = conversation_of([text(f"Start\n\n{markdown}")])
    ours = "".join(map(words_of, runs_of(parse(conversation.answer(conversation.tip).pieces))))
    theirs = "".join(block.text() for block in read_back(conversation))
    assert "".join(theirs.replace("[no source]", "").split()) == "".join(ours.split())
