import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QMenu

from desktop_app.model.checks import Check, Conflict, Decision, FigureCheck, Finding, Place, Review, Verdict
from desktop_app.text.markdown.tree import Marker, Paragraph, Text
from desktop_app.ui.chat.card import SourceCard
from desktop_app.ui.chat.width import column_width
from desktop_app.ui.theme import apply_theme
from tests.support.blocks import cite, conversation_of, result, results, text, use
from tests.support.chat import answer_text, drag_over, is_in_sight, labels, pills, point_of, press, words
from tests.support.corpus import needs_corpus, recorded_conversation, recorded_messages
from tests.support.waiting import until

A, B, C = (f"https://{site}.example/page" for site in "abc")
CONTROL, LEFT = Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton


def show(pane, *answers):
    conversation = conversation_of(*answers)
    pane.show_conversation(conversation)
    return conversation, answer_text(pane, conversation.tip)


def two_claims():
    return [
        use("margins"),
        results(result(B, page_age="March 4, 2021")),
        text("Intro 😀 of 4,500 words. "),
        text("Sales rose.", cite(A)),
        text(" "),
        text("Margin was 18%, not 118%.", cite(B, "Margin was 8%...", "<img src='x'> results")),
    ]


def test_shift_and_the_arrows_select_from_the_claim_in_focus(pane):
    _, answer = show(pane, [*two_claims(), text("\n\n---\n\nA second paragraph.")])
    shift = Qt.KeyboardModifier.ShiftModifier
    answer.focus_on(pills(answer)[1][0].citation)
    press(Qt.Key.Key_Right, shift | CONTROL)
    press(Qt.Key.Key_Right, shift)
    assert words(answer.selection()) == "Margin w"
    for _ in range(9):
        press(Qt.Key.Key_Down, shift)
    assert words(answer.selection()) == "Margin was 18%, not 118%.\nA second paragraph."
    for _ in range(9):
        press(Qt.Key.Key_Up, shift)
    assert words(answer.selection()).strip() == "Intro 😀 of 4,500 words. Sales rose."


def card_text(pane):
    return [line for card in pane.findChildren(SourceCard) for line in labels(card)]


def test_a_source_keeps_its_number_and_each_marker_its_quote(pane, asked):
    first = [text("a", cite(A, "one")), text(" b", cite(B)), text(" c [1]", cite(A, "two"))]
    conversation, second = show(pane, first, [text("d", cite(C), cite(B))])
    first = answer_text(pane, conversation.branch()[0])
    assert [pill.label for each in (first, second) for pill, _ in pills(each)] == ["1", "2", "1", "3", "2"]
    QTest.mouseClick(first, LEFT, pos=pills(first)[2][1])
    ((name, turn, citation),) = asked
    assert (name, turn, citation.quote) == ("citation_activated", first.cited.holder, "two")


async def test_checks_and_reviews_show_on_markers_figures_and_the_tally(pane):
    conversation, answer = show(pane, two_claims())
    turn = conversation.tip
    turn.checks["5.0"] = Check(Finding(Verdict.FOUND, figures=(FigureCheck("18%", Place.MISSING),)))
    turn.reviews[3] = Review(Decision.ACCEPTED)
    pane.turn_changed(turn)
    await until(lambda: "1 unbacked · 1 has no source · 1 accepted" in labels(pane))
    assert [pill.label for pill, _ in pills(answer)] == ["1 ✓", "2 !"]
    run = answer.page.bands[0].runs[0]
    assert [run.text[start:end] for start, end in [*run.doubted, *run.unsourced]] == [
        "18%",
        "Intro 😀 of 4,500 words.",
    ]


def test_pointing_at_a_marker_shows_its_card_as_plain_text_and_tints_the_claim(pane):
    _, answer = show(pane, two_claims())
    spot = point_of(answer, " was")
    plain = answer.grab().toImage().pixel(spot + QPoint(2, 0))
    QTest.mouseMove(answer, pills(answer)[1][1])
    assert card_text(pane) == [
        "<img src='x'> results",
        "b.example · page age Mar 2021 · old",
        "“Margin was 8%…”",
        "? Not checked: the page has not been downloaded.",
    ]
    assert {each.textFormat() for each in pane.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    assert answer.grab().toImage().pixel(spot + QPoint(2, 0)) != plain
    QTest.mouseMove(answer, spot)
    assert card_text(pane) == []


def test_keyboard_reaches_marker_two_opens_it_and_returns(pane, asked):
    conversation, answer = show(pane, two_claims())
    pane.focus_answer()
    press(Qt.Key.Key_Tab)
    assert answer.accessibleName() == "No source is cited for this statement."
    press(Qt.Key.Key_Tab)
    press(Qt.Key.Key_Tab)
    assert answer.accessibleName().startswith("Source 2:")
    assert "“Margin was 8%…”" in card_text(pane)
    press(Qt.Key.Key_Return)
    ((_, turn, citation),) = asked
    assert citation.number == 2

    pane.set_current_citation(turn, citation)
    pane.window().findChild(QLineEdit, "after").setFocus()
    assert card_text(pane) == []
    pane.focus_answer()
    press(Qt.Key.Key_Left)
    press(Qt.Key.Key_C, CONTROL)
    assert asked[-1] == (
        "copy_requested",
        conversation.tip,
        (Paragraph((Text("Sales rose.", claim=3), Marker(3))),),
    )


def test_a_dragged_sentence_is_copied_with_its_marker(pane, asked):
    _, answer = show(pane, two_claims())
    drag_over(answer, "Sales", "rose.")
    press(Qt.Key.Key_C, CONTROL)
    assert asked[-1][2] == (Paragraph((Text("Sales rose.", claim=3), Marker(3))),)
    press(Qt.Key.Key_A, CONTROL)
    assert answer.selection() == answer.document
    QTest.mouseDClick(answer, LEFT, pos=point_of(answer, "500"))
    assert words(answer.selection()) == "4,500"


def test_the_menu_copies_the_table_under_the_pointer(pane, asked):
    _, answer = show(pane, [text("|a|\n|-|\n|one|\n\n- item\n\n  |b|\n  |-|\n  |two|")])
    point = point_of(answer, "two")
    QApplication.sendEvent(answer, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))
    menu = answer.findChild(QMenu)
    next(action for action in menu.actions() if action.text() == "Copy table").trigger()
    menu.close()
    assert (asked[0][0], words((asked[0][2],))) == ("copy_table_requested", "b\ntwo")


def test_a_link_opens_only_on_a_click(pane, monkeypatch):
    opened = []
    monkeypatch.setattr("PySide6.QtGui.QDesktopServices.openUrl", lambda url: opened.append(url.toString()))
    _, answer = show(pane, [text(f"[good]({A}) [bad](file:///etc/passwd) ![image]({B})")])
    for word in ("ood", "bad", "image"):
        QTest.mouseClick(answer, LEFT, pos=point_of(answer, word))
    assert opened == [A]


def test_a_wide_table_scrolls_sideways_and_breaks_no_figure(pane):
    head = "|Year" * 14 + "|\n" + "|-" * 14 + "|\n" + "|1,200,000" * 13
    conversation, answer = show(pane, [text(head + "|"), text("9", cite(A)), text("|")])
    assert {run.layout.lineCount() for band in answer.page.bands for run in band.runs} == {1}
    assert not is_in_sight(answer, pills(answer)[0][1])
    pane.reveal(conversation.tip, citation=pills(answer)[0][0].citation)
    assert is_in_sight(answer, pills(answer)[0][1])


def test_arabic_starts_at_the_right_and_ends_with_its_marker(pane):
    _, answer = show(pane, [text("ارتفعت الإيرادات", cite(A))])
    assert answer.width() / 2 < pills(answer)[0][1].x() < point_of(answer, "الإيرادات").x()


def test_most_words_decide_the_direction_and_not_the_first(pane):
    _, answer = show(pane, [text("Havbris ارتفعت الإيرادات", cite(A))])
    assert answer.width() / 2 < pills(answer)[0][1].x() < point_of(answer, "Havbris").x()
    _, answer = show(pane, [text("أرامكو raised its dividend", cite(A))])
    assert point_of(answer, "dividend").x() < pills(answer)[0][1].x() < answer.width() / 2


async def test_zoom_lays_the_text_out_again(pane, app):
    conversation, answer = show(pane, two_claims())
    height = answer.height()
    apply_theme(app, "dark", 1.5)
    await until(lambda: answer_text(pane, conversation.tip).height() >= height * 1.5)


@needs_corpus
@pytest.mark.parametrize("path", recorded_messages(), ids=lambda path: path.name)
def test_recorded_answers_show_every_marker_within_the_column(pane, path):
    conversation = recorded_conversation(path)
    pane.show_conversation(conversation)
    shown = pills(answer_text(pane, conversation.tip))
    assert [pill.citation for pill, _ in shown] == conversation.answer(conversation.tip).citations
    assert all(0 < centre.x() < column_width() for _, centre in shown)
    assert not pane.grab().isNull()


def test_the_words_of_the_claim_that_is_open_in_the_panel_are_shaded(pane):
    conversation, answer = show(pane, two_claims())
    run = answer.page.bands[0].runs[0]
    assert not list(answer.highlights(0, run))
    pane.set_current_citation(conversation.tip, pills(answer)[0][0].citation)
    assert [each.length for each in answer.highlights(0, run)][:1] == [len("Sales rose.")]


async def test_a_doubted_word_is_not_marked_inside_a_longer_one(pane):
    conversation, answer = show(pane, [text("The format is for Norvane.", cite(A))])
    conversation.tip.checks["0.0"] = Check(
        Finding(Verdict.FOUND, conflicts=(Conflict("for", "against", (0, 7)),))
    )
    pane.turn_changed(conversation.tip)
    assert list(await until(lambda: answer.page.bands[0].runs[0].doubted)) == [(14, 17)]
