"""Of a long answer, what is in sight is laid out at once and the rest in idle moments."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from desktop_app.ui.chat.turn_list import TurnList
from tests.support.blocks import cite, conversation_of, text
from tests.support.chat import answer_text, is_in_sight, pills, point_of
from tests.support.waiting import until


def opened(pane):
    blocks = [text("| Plant | Output | Note |\n|---|---|---|\n")]
    for row in range(200):
        note = "A note that is long enough to wrap. " * (row % 4)
        blocks += [
            text(f"| Plant {row}. | "),
            text(f"{row} t", cite("https://a.example/")),
            text(f" | {note} |\n"),
        ]
    conversation = conversation_of(blocks)
    pane.show_conversation(conversation)
    shown = answer_text(pane, conversation.tip)
    assert shown.page.waiting
    return conversation, shown


async def test_the_rest_is_laid_out_later_and_the_top_holds_still(pane):
    _, shown = opened(pane)
    top = shown.mapTo(pane, point_of(shown, "Plant 3."))
    await until(lambda: not shown.page.waiting)
    assert shown.mapTo(pane, point_of(shown, "Plant 3.")) == top
    assert shown.height() == sum(band.height for band in shown.page.bands)
    assert pane.findChild(TurnList).verticalScrollBar().maximum() > shown.height() - pane.height()


def test_a_marker_far_down_can_be_revealed_at_once(pane):
    conversation, shown = opened(pane)
    citation = conversation.answer(conversation.tip).citations[150]
    pane.reveal(conversation.tip, citation=citation)
    assert is_in_sight(shown, pills(shown)[150][1])


def test_the_end_can_be_reached_at_once(pane):
    _, shown = opened(pane)
    QTest.keyClick(pane.findChild(TurnList), Qt.Key.Key_End)
    assert not shown.page.waiting
    assert is_in_sight(shown, point_of(shown, "Plant 199."))


async def test_the_turns_that_scrolling_reaches_next_are_built_meanwhile_and_nothing_moves(pane):
    conversation = conversation_of(*([text("A line of the answer?\n\n" * 12)] for _ in range(30)))
    pane.show_conversation(conversation)
    turns = pane.findChild(TurnList)
    turns.verticalScrollBar().setValue(turns.verticalScrollBar().maximum() // 2)
    places = {view: view.y() for view in turns.views.values()}
    first = min(turns.index_of(view.turn) for view in places)
    await until(lambda: turns.turns[first - 1].id in turns.views and len(turns.views) >= len(places) + 2)
    assert {view: view.y() for view in places} == places
    assert len(turns.views) < 8
