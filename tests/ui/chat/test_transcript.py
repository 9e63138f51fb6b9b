import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton

from desktop_app.model.checks import Copy, Origin
from desktop_app.model.ids import now
from desktop_app.model.problems import Problem, Remedy
from desktop_app.model.sources import Attachment
from desktop_app.model.turn import Status, Turn
from desktop_app.ui.chat.turn_list import TurnList
from desktop_app.ui.chat.turn_view import TurnView
from desktop_app.ui.typesetting.prose import Prose
from tests.support.blocks import cite, conversation_of, result, results, text, thinking, use
from tests.support.chat import (
    answer_text,
    buttons,
    drag_over,
    is_in_sight,
    labels,
    pills,
    point_of,
    press,
    words,
)
from tests.support.waiting import until

PAGE = "https://a.example/page"
SHIFT = Qt.KeyboardModifier.ShiftModifier


def paragraphs(count, name="Line"):
    return "".join(f"{name} number {number} of the answer?\n\n" for number in range(count))


def long_conversation(turns):
    return conversation_of(
        *([text(paragraphs(12, f"T{n}")), text("Café.", cite(PAGE))] for n in range(turns))
    )


def ask(pane, conversation):
    turn = Turn(question="And now?", parent_id=conversation.tip_id)
    conversation.add(turn)
    pane.show_conversation(conversation)
    return turn


async def stream(pane, turn, markdown):
    turn.blocks.append(text(markdown))
    turn.revision += 1
    answer = answer_text(pane, turn)
    before = answer.document
    pane.turn_changed(turn)
    await until(lambda: answer.document != before)


def scroll_bar(pane):
    return pane.findChild(TurnList).verticalScrollBar()


async def test_the_end_stays_in_sight_until_the_user_scrolls_up_and_selects(pane):
    turn, bar = ask(pane, long_conversation(3)), scroll_bar(pane)
    await stream(pane, turn, paragraphs(40))
    answer = answer_text(pane, turn)
    assert is_in_sight(answer, point_of(answer, "number 39"))
    assert "↓" not in buttons(pane)

    bar.setValue(bar.value() - 400)
    drag_over(answer, "number 20", "number 21")
    place = answer.mapTo(pane, answer.rect().topLeft())
    await stream(pane, turn, paragraphs(20, "More"))
    turn.end(Status.COMPLETE)
    pane.turn_changed(turn)
    await until(lambda: "Ask again" in buttons(answer.parent()))
    assert answer.mapTo(pane, answer.rect().topLeft()) == place
    assert words(answer.selection()) == "number 20 of the answer?\nLine number 21"

    buttons(pane)["↓"].click()
    assert bar.value() == bar.maximum()


async def test_a_new_row_leaves_the_other_rows_as_they_are(pane):
    turn = ask(pane, conversation_of())
    await stream(pane, turn, "|Name|Value|\n|-|-|\n" + "|name|10|\n" * 40)
    before = answer_text(pane, turn).page.bands
    await stream(pane, turn, "|name|11|\n")
    assert answer_text(pane, turn).page.bands[:-1] == before


def test_only_turns_in_sight_have_widgets_and_scrolling_up_is_steady(pane):
    conversation, seen = long_conversation(200), []
    pane.turn_in_view.connect(seen.append)
    pane.show_conversation(conversation)
    assert pane.current_turn is conversation.tip
    for _ in range(30):
        answer = answer_text(pane, pane.current_turn)
        top = answer.mapTo(pane, answer.rect().topLeft()).y()
        scroll_bar(pane).setValue(scroll_bar(pane).value() - 100)
        assert answer.mapTo(pane, answer.rect().topLeft()).y() == top + 100
    assert len([view for view in pane.findChildren(TurnView) if view.isVisible()]) <= 5
    assert len(seen) > 3
    assert seen == conversation.branch()[::-1][: len(seen)]


def test_reveal_goes_to_a_marker_or_to_words_far_away(pane):
    conversation = long_conversation(30)
    pane.show_conversation(conversation)
    third, ninth = conversation.branch()[3], conversation.branch()[9]
    pane.reveal(third, citation=conversation.answer(third).citations[0])
    assert is_in_sight(answer_text(pane, third), pills(answer_text(pane, third))[0][1])
    pane.reveal(ninth, words="absent cafe")
    assert is_in_sight(answer_text(pane, ninth), point_of(answer_text(pane, ninth), "afé"))
    assert pane.current_turn is ninth


@pytest.mark.parametrize(
    ("start", "modifier", "end"), [("before", None, "after"), ("after", SHIFT, "before")]
)
def test_tab_passes_every_control_and_leaves(pane, start, modifier, end):
    conversation = conversation_of(*([text(paragraphs(20)), text("Cited.", cite(PAGE))] for _ in range(2)))
    pane.show_conversation(conversation)
    pane.reveal(conversation.branch()[0 if start == "before" else 1])
    pane.window().findChild(QLineEdit, start).setFocus()
    names = []
    for _ in range(19):  # Nine stops in each turn, and the field beyond.
        press(Qt.Key.Key_Backtab if modifier else Qt.Key.Key_Tab)
        focused = QApplication.focusWidget()
        assert not focused.visibleRegion().isEmpty()
        names.append(focused.accessibleName() or focused.objectName() or focused.text())
    assert names[-1] == end
    assert names.count("Review") == sum(name.startswith("Source 1") for name in names) == 2


async def test_find_walks_the_whole_branch(pane):
    conversation = long_conversation(30)
    pane.show_conversation(conversation)
    pane.open_find()
    QTest.keyClicks(QApplication.focusWidget(), "CAFE")
    await until(lambda: "30 of 30" in labels(pane))
    press(Qt.Key.Key_Return)
    first = answer_text(pane, conversation.branch()[0])
    assert "1 of 30" in labels(pane)
    assert is_in_sight(first, point_of(first, "afé"))
    press(Qt.Key.Key_Return, SHIFT)
    assert "30 of 30" in labels(pane)
    QTest.keyClicks(QApplication.focusWidget(), " (")
    await until(lambda: "No matches" in labels(pane))
    press(Qt.Key.Key_Escape)
    assert "No matches" not in labels(pane)
    assert QApplication.focusWidget() is answer_text(pane, conversation.tip)


def test_each_action_asks_for_its_turn(pane, asked):
    conversation = conversation_of([text("Cited.", cite(PAGE))])
    turn = conversation.tip
    turn.attachments = (
        Attachment("R&D.pdf", Copy("0" * 64, "application/pdf", None, now(), Origin.ATTACHED)),
    )
    pane.show_conversation(conversation)
    pane.set_suggestions(["Why?"])
    expected = {
        "Review": ("review_requested", turn),
        "Copy with sources": ("copy_requested", turn, None),
        "Ask again": ("again_requested", turn),
        "Second opinion": ("opinion_requested", turn),
        "Edit": ("edit_requested", turn),
        "Retry": ("retry_requested", turn),
        "R&&D.pdf": ("attachment_activated", turn, turn.attachments[0]),
        "Why?": ("suggestion_chosen", "Why?"),
    }
    for name in [*expected, "Export ▾"]:
        buttons(pane)[name].click()
    assert asked[:-1] == list(expected.values())
    assert asked[-1][:2] == ("export_requested", turn)


def test_a_problem_is_shown_with_its_request_and_remedy(pane, asked):
    conversation = conversation_of([text("Sales rose by half an")])
    turn = conversation.tip
    turn.notes.append("Earlier turns were sent as text.")
    turn.end(Status.INTERRUPTED, Problem("The key was <b>refused</b>.", Remedy.KEY, "req_1"))
    pane.show_conversation(conversation)
    assert {
        "Earlier turns were sent as text.",
        "Unfinished: this answer was interrupted",
        "The key was <b>refused</b>.",
        "Request req_1",
        "1 has no source",
    } <= set(labels(pane))
    buttons(pane)["Set the API key…"].click()
    buttons(pane)["Continue"].click()
    assert [request[1:] for request in asked] == [(turn, Remedy.KEY), (turn, Remedy.CONTINUE)]
    assert asked[0][2] is Remedy.KEY


def test_nothing_can_be_continued_where_no_text_arrived(pane):
    pane.show_conversation(conversation_of([], status=Status.FAILED))
    assert set(buttons(pane)) == {"No search", "Edit", "Retry"}


def test_a_countdown_can_be_cancelled_and_outlasts_a_visit_elsewhere(pane, asked):
    conversation = conversation_of()
    turn = ask(pane, conversation)
    pane.set_waiting(turn, "The service is busy.", time.monotonic() + 600)
    pane.show_conversation(None)
    assert pane.current_turn is None
    pane.show_conversation(conversation)
    assert any(line.startswith("The service is busy. Trying again in ") for line in labels(pane))
    buttons(pane)["Cancel"].click()
    assert asked == [("stop_requested", turn)]
    pane.set_waiting(turn, "", None)
    assert "Cancel" not in buttons(pane)


def test_versions_are_switched_without_touching_earlier_turns(pane, asked):
    conversation = conversation_of([text("First.")], [text("Old.")])
    first, old = conversation.branch()
    conversation.add(
        Turn(question="Edited?", parent_id=first.id, blocks=[text("New.")], status=Status.COMPLETE)
    )
    pane.show_conversation(conversation)
    kept = answer_text(pane, first)
    assert "2 of 2" in labels(pane)
    assert not buttons(pane)["›"].isEnabled()
    buttons(pane)["‹"].click()
    assert asked == [("version_chosen", old)]
    conversation.switch_to(old)
    pane.show_conversation(conversation)
    assert "1 of 2" in labels(pane)
    assert (words(answer_text(pane, old).document), answer_text(pane, first)) == ("Old.", kept)


async def test_the_activity_line_follows_the_searches_and_opens(pane):
    turn = ask(pane, conversation_of())

    async def line_after(*blocks):
        line = pane.findChild(QPushButton, "activity")
        before = line.text()
        turn.blocks += blocks
        turn.revision += 1
        pane.turn_changed(turn)
        await until(lambda: line.text() != before)
        return line.text()

    assert await line_after(thinking("Prices first.")) == "▸ Thinking…"
    assert await line_after(use("cell prices")) == "▸ Searching: cell prices"
    assert await line_after(results(result(PAGE)), text("So")) == "▸ 1 search · 1 result · Writing…"
    pane.findChild(QPushButton, "activity").click()
    assert "cell prices · 1 result\nPrices first." in [
        words(each.document) for each in pane.findChildren(Prose)
    ]
