import csv
import io

from selectolax.lexbor import LexborHTMLParser

from desktop_app.formats.clipboard import copy_answer, copy_table
from desktop_app.formats.plain import answer_as_text
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.turn import Status
from desktop_app.text.markdown.parse import parse
from desktop_app.text.markdown.selection import cut_to_claim
from desktop_app.text.markdown.tree import Table
from tests.formats.samples import NOTE, REPORT, TRADE, WIRE, conversation_from, harbour, memo_turn
from tests.support.blocks import cite, conversation_of, result, results, text, use


def document_of(conversation):
    return parse(conversation.answer(conversation.tip).pieces)


def both_forms(clip):
    return clip.text, LexborHTMLParser(clip.html).text()


def test_a_whole_answer_carries_its_markers_and_sources():
    conversation = harbour()
    clip = copy_answer(CitedAnswer(conversation, conversation.tip))
    for form in both_forms(clip):
        assert "4.1 million units.[1]" in form
        assert f"[1] harbour.example, “Ports & Terminals: annual report”. {REPORT}" in form
        assert form.count(REPORT) == 1
        assert "18% is not on this page." in form
        assert "Rejected by the analyst." in form
        assert NOTE not in form
    assert "2. Dredging is late.[3: rejected]" in clip.text
    page = LexborHTMLParser(clip.html)
    assert page.css_first("td sup a").attributes["href"].startswith(TRADE)
    assert page.css_first("li .rejected").text() == "[rejected]"


def test_one_sentence_carries_only_its_source_under_the_same_number():
    conversation = harbour()
    conversation.tip.end(Status.STOPPED)
    clip = copy_answer(
        CitedAnswer(conversation, conversation.tip), cut_to_claim(document_of(conversation), 12)
    )
    for form in both_forms(clip):
        assert form.startswith("Dredging is late.[3")
        assert f"[3] wire.example, “Dredging delayed”. {WIRE}" in form
        assert "Unfinished" in form
        assert "[1]" not in form


def test_a_table_pastes_as_cells_with_its_markers_apart():
    blocks = [text('| Name | Change |\n|---|---|\n| =1+1 "x" | '), text("-5%", cite(TRADE)), text(" |")]
    conversation = conversation_of(blocks)
    (table,) = (node for node in document_of(conversation) if isinstance(node, Table))
    clip = copy_table(CitedAnswer(conversation, conversation.tip), table)
    expected = [["Name", "Change", "Sources"], ['\'=1+1 "x"', "-5%", "[1]"]]
    rows = list(csv.reader(io.StringIO(clip.text), delimiter="\t"))
    assert rows[:2] == expected
    assert TRADE in rows[-1][0]
    assert [[cell.text() for cell in row.iter()] for row in LexborHTMLParser(clip.html).css("tr")] == expected


def test_a_result_of_an_earlier_turn_keeps_its_age():
    found = [use("rates"), results(result(TRADE, page_age="March 4, 2021"))]
    conversation = conversation_of(found, [text("Up.", cite(TRADE))])
    assert "Page age: about 4 Mar 2021." in copy_answer(CitedAnswer(conversation, conversation.tip)).text


def test_the_words_of_an_attached_file_reach_the_terminal_but_not_the_clipboard():
    conversation = conversation_from(memo_turn)
    assert "The passage says 412 million." in answer_as_text(CitedAnswer(conversation, conversation.tip))
    assert not any(
        "412" in form for form in both_forms(copy_answer(CitedAnswer(conversation, conversation.tip)))
    )


def test_the_terminal_shows_each_quote_with_what_was_checked():
    conversation = harbour()
    lines = answer_as_text(CitedAnswer(conversation, conversation.tip)).splitlines()
    at = lines.index("    “Rates were up 8% on the ye…”")
    assert lines[at + 2] == "      ! 18% is not on this page. The passage says 8%."
    assert "Freight rates  up 18%[2: doubted]" in lines
    assert lines[-1].startswith("1 claim doubted · 3 quotes found · 1 figure not on its page")
