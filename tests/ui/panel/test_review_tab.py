from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from desktop_app.model.checks import Check, Decision, Finding, Review, Verdict
from tests.support.blocks import conversation_of, text
from tests.support.waiting import until
from tests.ui.panel.desk import MARGIN, Desk, highlighted, press, settle


def reviewing():
    desk = Desk()
    desk.show_sample()
    desk.panel.show_review()
    return desk


def order(desk):
    return [row.text.split()[0] for row in desk.panel.review.claims.rows]


async def test_doubtful_claims_come_first_and_hold_still_while_they_are_reviewed():
    desk = reviewing()
    price, margin, _, output = desk.citations
    assert order(desk) == ["Norvane", "Output", "Anode", "LFP"]
    assert "0 of 4 signed off" in desk.words()

    press("a", "j", "r")
    desk.turn.checks[price.key] = Check(Finding(Verdict.ABSENT))
    desk.changed()
    await until(lambda: "not on this page" in desk.panel.review.claims.item(2).text())
    assert order(desk) == ["Output", "Anode", "LFP", "Norvane"]  # Only the claim that was left has moved.
    assert [row.heading for row in desk.panel.review.claims.rows] == [
        "To look at  2",
        "",
        "",
        "Signed off  2",
    ]
    assert desk.turn.reviews == {
        margin.claim_id: Review(Decision.ACCEPTED),
        output.claim_id: Review(Decision.REJECTED),
    }
    assert "2 of 4 signed off" in desk.words()
    assert desk.heard["citation_chosen"] == [(desk.text, output)]

    desk.panel.show_searches()
    desk.panel.show_review()
    assert order(desk) == ["LFP", "Anode", "Output", "Norvane"]


async def test_a_decision_can_be_taken_back_and_keeps_the_note():
    desk = reviewing()
    block = desk.citations[1].claim_id
    desk.turn.reviews[block] = Review(note="Ask")
    desk.panel.show_citation(desk.text, desk.citations[1])
    desk.panel.show_review()
    press("r", "a")
    assert desk.turn.reviews[block] == Review(Decision.ACCEPTED, "Ask")
    press("a")
    assert desk.turn.reviews[block] == Review(None, "Ask")


async def test_a_note_is_stored_as_it_is_typed_and_its_letters_are_no_commands(app):
    desk = reviewing()
    turn, block = desk.turn, desk.citations[1].claim_id
    press("n")
    QTest.keyClicks(app.focusWidget(), "ask jan ")
    await settle()
    press((Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier))
    QTest.keyClicks(app.focusWidget(), "rk")
    desk.panel.show_text(None)
    assert turn.reviews == {block: Review(None, "ask jan \nrk")}


async def test_a_note_stays_with_its_claim(app):
    desk = reviewing()
    press("n")
    QTest.keyClicks(app.focusWidget(), "first")
    desk.panel.step_claim(1)
    assert desk.panel.review.decision.note.toPlainText() == ""
    assert desk.panel.review.claims.hasFocus()
    press("n")
    QTest.keyClicks(app.focusWidget(), "second")
    press(Qt.Key.Key_Escape, "k")
    assert desk.panel.review.decision.note.toPlainText() == "first"
    assert [review.note for review in desk.turn.reviews.values()] == ["first", "second"]
    assert not desk.heard["return_requested"]


async def test_a_late_check_does_not_swap_the_claim_under_the_analysts_hand():
    desk = reviewing()
    price, margin, _, _ = desk.citations
    desk.turn.checks[price.key] = Check(Finding(Verdict.ABSENT))
    desk.changed()
    await until(lambda: order(desk)[0] == "LFP")
    press("a")
    assert list(desk.turn.reviews) == [margin.claim_id]


async def test_enter_opens_the_source_where_the_same_keys_go_on():
    desk = reviewing()
    _, margin, anodes, output = desk.citations
    press(Qt.Key.Key_Return)
    await until(lambda: highlighted(desk.panel.source.reader.text) == [MARGIN])
    press("a", "j", "j", "r", "k", "r")
    assert {block: review.decision for block, review in desk.turn.reviews.items()} == {
        margin.claim_id: Decision.ACCEPTED,
        anodes.claim_id: Decision.REJECTED,
        output.claim_id: Decision.REJECTED,
    }
    desk.panel.show_review()
    assert desk.panel.review.claims.current.claim_id == output.claim_id


async def test_arrows_choose_and_stepping_goes_round():
    desk = reviewing()
    price, margin, _, output = desk.citations
    press(Qt.Key.Key_Down, "k", "k")
    assert [citation for _, citation in desk.heard["citation_chosen"]] == [output, margin, price]


async def test_the_current_claim_stays_in_sight_when_those_above_it_grow():
    desk = reviewing()
    claims = desk.panel.review.claims
    claims.setFixedHeight(220)
    press("k")
    await settle()
    for citation in desk.citations[1:]:
        desk.turn.reviews[citation.claim_id] = Review(note="Ask the finance director. " * 9)
    desk.changed()
    await until(lambda: "finance director" in claims.item(0).text())
    await settle()
    assert claims.viewport().rect().intersects(claims.visualItemRect(claims.currentItem()))


async def test_an_answer_without_citations_says_so():
    desk = Desk()
    desk.show(conversation_of([text("See [1].")]))
    desk.panel.show_review()
    desk.panel.step_claim(1)
    assert "No citations" in desk.words()


async def test_a_section_folds_away_but_the_open_claim_stays_in_sight():
    desk = reviewing()
    claims = desk.panel.review.claims
    press("a", "j", "a", "j")
    await settle()

    def in_sight():
        return [row.text.split()[0] for row in claims.rows if row.height(400) > row.heading_height]

    heading = claims.visualItemRect(claims.item(2)).topLeft() + QPoint(0, 8)
    QTest.mouseClick(claims.viewport(), Qt.MouseButton.LeftButton, pos=heading + QPoint(40, 0))
    assert in_sight() == ["Anode", "LFP"]
    press(Qt.Key.Key_Left)
    assert in_sight() == ["Anode"]
    press(Qt.Key.Key_Right)
    assert in_sight() == ["Anode", "LFP"]


async def test_the_claims_can_be_taken_as_written_or_source_by_source():
    desk = reviewing()
    press("j")  # The order is held from here on, until another is chosen.
    for before, sorting, wanted in (
        ("Doubtful first", "As written", ["LFP", "Norvane", "Anode", "Output"]),
        ("As written", "By source", ["LFP", "Norvane", "Output", "Anode"]),
        ("By source", "Doubtful first", ["Norvane", "Output", "Anode", "LFP"]),
    ):
        desk.buttons()[f"{before} ▾"].click()
        items = desk.menu()
        assert items[before].isChecked()
        items[sorting].trigger()
        assert order(desk) == wanted
        current = desk.panel.review.claims.currentRow()
        desk.panel.step_claim(1)
        assert desk.panel.review.claims.currentRow() == (current + 1) % 4


async def test_no_action_takes_a_line_that_icons_would_save():
    desk = reviewing()
    press("k")
    for width in range(340, 460, 10):
        desk.panel.resize(width, 760)
        await settle()
        shown = desk.panel.review.decision.findChildren(QPushButton)
        middles = [each.mapTo(desk.panel, each.rect().center()).y() for each in shown if each.isVisible()]
        assert max(middles) - min(middles) < 5, width
    assert "Correct" in desk.buttons()


async def test_the_actions_have_their_words_again_after_a_decided_claim():
    desk = reviewing()
    press("k", "a")
    await settle()
    press("k")
    await settle()
    assert "Correct" in desk.buttons()
