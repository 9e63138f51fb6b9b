"""What a screen reader finds in an answer and a memo, through Qt's accessibility interface."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleActionInterface
from PySide6.QtTest import QTest

from desktop_app.model.checks import Decision, Review
from desktop_app.text.markdown.tree import Paragraph, Text
from desktop_app.ui.chat.transcript import Transcript
from tests.support.blocks import cite, conversation_of, text
from tests.support.chat import answer_text
from tests.support.waiting import until
from tests.ui.memo.desk import opened_desk

NAME, DESCRIPTION = QAccessible.Text.Name, QAccessible.Text.Description
PARAGRAPHS = [
    "Heading: Margins",
    "Prices fell 5%. (source 1)",
    "• Costs rose. (source 2)",
    "Table with the columns Year, Trend",
    "Year: Last; Trend: Flat",
]


@pytest.fixture
def screen_reader():
    QAccessible.setActive(True)
    if not QAccessible.isActive():
        pytest.skip("This version of Qt lets only a real screen reader switch accessibility on.")
    yield
    QAccessible.setActive(False)


def shown_answer():
    conversation = conversation_of(
        [
            text("## Margins\n\n"),
            text("Prices fell 5%.", cite("https://a.example/", "Prices fell 5% in May.", "Price survey")),
            text("\n\n- "),
            text("Costs rose.", cite("https://b.example/", "Costs rose.", "Cost report")),
            text("\n\n| Year | Trend |\n|---|---|\n| Last | Flat |"),
        ]
    )
    pane = Transcript()
    pane.resize(700, 600)
    pane.show()
    pane.show_conversation(conversation)
    return pane, conversation.tip, answer_text(pane, conversation.tip)


def children(reached):
    return [reached.child(at) for at in range(reached.childCount())]


def paragraphs(answer):
    return children(QAccessible.queryAccessibleInterface(answer))


def test_an_answer_is_its_paragraphs_and_each_marker_is_a_button_in_one(screen_reader):
    pane, turn, answer = shown_answer()
    opened = []
    pane.citation_activated.connect(lambda holder, citation: opened.append((holder, citation.number)))
    assert [each.text(NAME) for each in paragraphs(answer)] == PARAGRAPHS
    tops = [each.rect().top() for each in paragraphs(answer)]
    assert tops == sorted(set(tops))
    [marker] = children(paragraphs(answer)[1])
    assert (marker.role(), marker.text(NAME)) == (QAccessible.Role.Button, "Source 1")
    assert "Price survey" in marker.text(DESCRIPTION)
    assert "Prices fell 5% in May." in marker.text(DESCRIPTION)
    marker.actionInterface().doAction(QAccessibleActionInterface.pressAction())
    assert opened == [(turn, 1)]


async def test_a_paragraph_that_changes_keeps_its_place(screen_reader):
    pane, turn, answer = shown_answer()
    turn.reviews[answer.cited.citations[0].claim_id] = Review(decision=Decision.REJECTED)
    pane.turn_changed(turn)
    expected = [each.replace("source 1", "source 1, rejected") for each in PARAGRAPHS]
    await until(lambda: [each.text(NAME) for each in paragraphs(answer)] == expected)


def test_keys_go_by_paragraph_and_without_a_screen_reader_nothing_is_built():
    _pane, _, answer = shown_answer()
    reached = QAccessible.queryAccessibleInterface(answer)
    assert reached.childCount() == 0
    heard = []
    for key in [Qt.Key.Key_Down] * 6 + [Qt.Key.Key_Up]:
        QTest.keyClick(answer, key, Qt.KeyboardModifier.ControlModifier)
        heard.append(reached.text(NAME))
    assert heard == [*PARAGRAPHS, PARAGRAPHS[-1], PARAGRAPHS[-2]]


async def test_a_memo_is_read_by_paragraph_and_by_marker():
    async with opened_desk() as desk:
        desk.write(
            Paragraph(desk.claim("Prices fell.", "survey")),
            Paragraph((Text("So what?"),)),
            Paragraph(desk.claim("Costs rose.", "report")),
        )
        reached = QAccessible.queryAccessibleInterface(desk.editor)
        words = reached.textInterface()
        desk.press("Ctrl+Home", "Ctrl+Down")
        assert words.text(words.cursorPosition(), words.characterCount()).startswith("So what?")
        desk.press("F8")
        assert reached.text(DESCRIPTION).startswith("Source 2: report")
        desk.press("Shift+F8")
        assert reached.text(DESCRIPTION).startswith("Source 1: survey")
        desk.press("Ctrl+Up")
        assert words.cursorPosition() == 0
