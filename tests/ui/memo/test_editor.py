"""What the keys, the clipboard and the toolbar do to a memo's words and markers."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent, QInputMethodEvent
from PySide6.QtWidgets import QApplication

from desktop_app.text.markdown.parse import parse
from desktop_app.text.markdown.piece import Piece
from desktop_app.text.markdown.tree import Heading, Listing, Paragraph, Table, Text
from desktop_app.ui.memo.lines import body_of, lines_of, padded
from tests.support import chat
from tests.support.pages import PageServer
from tests.ui.memo.desk import opened_desk

PRICES, ORDERS = "Prices fell 5%.", "Orders rose 9%."


@pytest.fixture(autouse=True)
def _empty_clipboard():
    yield
    QApplication.clipboard().clear()


def two_claims(desk):
    desk.write(Paragraph((*desk.claim(PRICES, "a"), Text(" "), *desk.claim(ORDERS, "b"))))


def test_every_kind_of_block_comes_back_from_the_lines():
    markdown = "# T\n\n3. a\n   - b\n\n     more\n4. c\n\n> q\n> - r\n\n---\n\n"
    markdown += "```py\nx\n```\n\n|h|i|\n|-|-:|\n|1||\n\n|j|\n|-|"
    body = parse([Piece(markdown)])
    assert body_of(padded(lines_of(body))) == body


async def test_typing_inside_a_claim_edits_it_and_after_its_marker_does_not():
    async with opened_desk() as desk:
        two_claims(desk)
        desk.select("5")
        desk.type("15")
        desk.press("End")
        desk.type(" See [1].")
        assert desk.shown() == ["Prices fell 15%.^ Orders rose 9%.^ See [1]."]
        assert desk.cited() == [("Prices fell 15%.", "a"), (ORDERS, "b")]
        desk.press("Ctrl+Z")
        assert desk.shown()[0].endswith("^ See ")


async def test_a_marker_goes_with_its_last_word_and_stays_with_what_is_left():
    async with opened_desk() as desk:
        two_claims(desk)
        desk.select(ORDERS)
        desk.press("Delete")
        assert desk.cited() == [(PRICES, "a")]
        desk.press("Ctrl+Z")
        desk.editor.select(desk.place(" 5%"), desk.place(" rose"))
        desk.press("Delete")
        assert desk.cited() == [("Prices fell", "a"), (" rose 9%.", "b")]


async def test_backspace_selects_a_marker_before_it_removes_the_citation():
    async with opened_desk() as desk:
        two_claims(desk)
        desk.press("End", "Backspace")
        assert len(desk.cited()) == 2
        desk.press("Backspace")
        assert desk.shown() == [f"{PRICES}^ {ORDERS}"]


async def test_part_of_a_claim_is_cut_and_pasted_with_its_citation():
    async with opened_desk() as desk:
        two_claims(desk)
        desk.select("fell 5%.")
        desk.press("Ctrl+X")
        desk.go_after("Orders ")
        desk.press("Ctrl+V")
        assert desk.cited() == [("Prices ", "a"), ("Orders ", "b"), ("fell 5%.", "a"), ("rose 9%.", "b")]
        desk.press("Ctrl+Z", "Ctrl+Z")
        assert desk.cited() == [(PRICES, "a"), (ORDERS, "b")]


async def test_a_drop_carries_the_citation():
    async with opened_desk() as desk:
        two_claims(desk)
        desk.select(PRICES)
        content, copy = desk.editor.createMimeDataFromSelection(), Qt.DropAction.CopyAction
        keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        desk.editor.dropEvent(QDropEvent(QPointF(600, 300), copy, content, *keys))
        assert desk.cited() == [(PRICES, "a"), (ORDERS, "b"), (PRICES, "a")]


async def test_a_claim_without_words_rides_on_the_one_before_it():
    async with opened_desk() as desk:
        desk.write(
            Paragraph((*desk.claim(PRICES, "a"), desk.claim("", "b")[1], Text(" "), *desk.claim(ORDERS, "c")))
        )
        desk.go_after("fell")
        desk.type(" by")
        assert [site for _, site in desk.cited()] == ["a", "b", "c"]
        desk.select("Prices fell by 5%.")
        desk.press("Delete")
        assert desk.cited() == [(ORDERS, "c")]


async def test_pasted_html_keeps_its_shape_and_loads_nothing(tmp_path):
    sheet = tmp_path / "bold.css"
    sheet.write_text("li { font-weight: bold }")
    with PageServer() as server:
        content = QMimeData()
        content.setHtml(
            f'<head><link rel="stylesheet" type="text/css" href="{sheet.as_uri()}"/></head><h2>Risks</h2>'
            f'<ul><li>One <i>supplier</i><img src="{server.add("/pixel", b"")}"><a href="file:///etc">[1]</a></li></ul>'
            "<table><tr><td>Year</td><td>Sales</td></tr><tr><td colspan=2>None</td></tr></table>"
        )
        async with opened_desk() as desk:
            desk.editor.insertFromMimeData(content)
            assert desk.memo.body == (
                Heading(2, (Text("Risks"),)),
                Listing(((Paragraph((Text("One "), Text("supplier", italic=True), Text("[1]"))),),)),
                Table(("left", "left"), (((Text("Year"),), (Text("Sales"),)), ((Text("None"),), ()))),
            )
        assert not server.requests


async def test_lists_tables_and_emphasis_from_the_toolbar():
    async with opened_desk() as desk:
        buttons = chat.buttons(desk.pane)
        buttons["Bulleted list"].click()
        desk.type("a ")
        desk.press("Ctrl+B")
        desk.type("b")
        desk.press("Return", "Return")
        buttons["Table"].click()
        desk.type("h")
        desk.editor.change_table("no row")
        desk.editor.change_table("no column")
        for letter in "wxyz":
            desk.type(letter)
            desk.press("Tab")
        assert desk.memo.body == (
            Listing(((Paragraph((Text("a "), Text("b", bold=True))),),)),
            Table(("left",) * 2, (((Text("w"),), (Text("x"),)), ((Text("y"),), (Text("z"),)), ((), ()))),
        )


async def test_an_input_method_types_into_a_claim():
    async with opened_desk() as desk:
        two_claims(desk)
        desk.select("fell")
        for preedit, commit in (("xia", ""), ("", "下😀"), ("", "跌")):
            event = QInputMethodEvent(preedit, [])
            event.setCommitString(commit)
            QApplication.sendEvent(desk.editor, event)
        assert desk.cited() == [("Prices 下😀跌 5%.", "a"), (ORDERS, "b")]


async def test_the_keyboard_and_a_screen_reader_reach_a_marker():
    async with opened_desk() as desk:
        two_claims(desk)
        opened = []
        desk.editor.marker_activated.connect(opened.append)
        desk.go_after(PRICES)
        desk.press("Right")
        assert desk.editor.accessibleDescription().startswith("Source 1: a, a.example.")
        desk.press("Ctrl+Return")
        assert opened == desk.text.citations[:1]


async def test_another_windows_edit_merges_in_and_no_undo_takes_it_back():
    async with opened_desk() as ours:
        ours.write(Paragraph(ours.claim(PRICES, "a")), Paragraph(ours.claim(ORDERS, "b")))
        await ours.memos.settled(ours.memo)
        async with opened_desk(ours.memo.id) as theirs:
            theirs.go_after("Prices")
            theirs.type(" also")
        ours.go_after("Orders")
        ours.type("s")
        await ours.memos.settled(ours.memo)
        ours.type("!")
        assert ours.shown() == ["Prices also fell 5%.^", "Orderss! rose 9%.^"]
        ours.press("Ctrl+Z", "Ctrl+Z")
        assert ours.shown() == ["Prices also fell 5%.^", f"{ORDERS}^"]
