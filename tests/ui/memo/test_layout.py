"""Cells stand side by side although the document has no tables, and rows are laid out only when needed."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollBar

from desktop_app.text.markdown.tree import Paragraph, Quote, Table, Text
from desktop_app.ui.theme import apply_theme
from tests.support.waiting import until
from tests.ui.memo.desk import opened_desk


def fill(desk, rows=3):
    cells = tuple(tuple((Text(f"{column}{row}."),) for column in "abc") for row in range(rows))
    desk.write(Paragraph((Text("Above"),)), Table(("left",) * 3, cells), Paragraph((Text("Below"),)))


def box_of(desk, words):
    desk.editor.select(desk.place(words))
    return desk.editor.cursorRect()


def line_at_caret(desk):
    return desk.shown()[desk.editor.caret[0]]


def is_laid_out(desk, words):
    block = desk.editor.document().findBlockByNumber(desk.place(words)[0])
    return block.layout().lineCount() > 0


async def test_a_click_lands_in_the_cell_under_the_pointer():
    async with opened_desk() as desk:
        fill(desk)
        boxes = {words: box_of(desk, words) for words in desk.shown()}
        assert boxes["a1."].top() == boxes["c1."].top() < boxes["a2."].top()
        assert boxes["a1."].left() < boxes["b1."].left() == boxes["b2."].left()
        for words, box in boxes.items():
            QTest.mouseClick(desk.editor.viewport(), Qt.MouseButton.LeftButton, pos=box.center())
            assert desk.editor.caret == desk.place(words)


async def test_down_and_up_keep_to_a_column_and_leave_the_table_at_its_ends():
    async with opened_desk() as desk:
        fill(desk)
        for start, key, visited in (
            ("b0.", "Down", ["b1.", "b2.", "Below"]),
            ("c2.", "Up", ["c1.", "c0.", "Above"]),
        ):
            desk.go_after(start)
            for words in visited:
                desk.press(key)
                assert line_at_caret(desk) == words
        desk.go_after("b1.")
        desk.press("Shift+Down")
        assert desk.editor.selection == ((desk.place("b1.")[0], 3), (desk.place("b2.")[0], 3))


async def test_a_row_grows_with_its_longest_cell_and_down_goes_through_that_first():
    async with opened_desk() as desk:
        fill(desk)
        before = box_of(desk, "a2.").top()
        desk.go_after("b1.")
        desk.type(" and more" * 16)
        assert box_of(desk, "a2.").top() > before
        desk.go_after("b1.")
        desk.press("Down")
        assert line_at_caret(desk).startswith("b1.")
        desk.go_after(" and more" * 16)
        desk.press(*["Backspace"] * 144)
        assert box_of(desk, "a2.").top() == before


async def test_page_down_keeps_to_a_column_and_reaches_the_end():
    async with opened_desk() as desk:
        fill(desk, 60)
        desk.go_after("b1.")
        desk.press("PgDown")
        assert line_at_caret(desk)[0] == "b"
        assert 10 < desk.editor.lines[desk.editor.caret[0]].style.row < 30
        desk.press(*["PgDown"] * 5)
        assert line_at_caret(desk) == "Below"
        desk.press(*["PgUp"] * 6)
        assert line_at_caret(desk) == "Above"


async def test_enter_over_a_selection_that_starts_in_a_cell_keeps_the_table_whole():
    async with opened_desk() as desk:
        fill(desk)
        body = desk.memo.body
        desk.editor.select(desk.place("b1."), desk.place("low"))
        desk.press("Return")
        assert (desk.memo.body, line_at_caret(desk)) == (body, "b2.")


async def test_rows_out_of_sight_are_laid_out_later_and_a_key_lays_out_only_its_own():
    async with opened_desk() as desk:
        fill(desk, 200)
    async with opened_desk(desk.memo.id) as desk:
        desk.editor.grab()
        assert is_laid_out(desk, "a1.")
        assert not is_laid_out(desk, "Below")
        await until(lambda: is_laid_out(desk, "Below"))
        for words in ("a1.", "a150."):
            desk.editor.document().findBlockByNumber(desk.place(words)[0]).clearLayout()
        desk.go_after("b100.")
        desk.type("x")
        assert not is_laid_out(desk, "a1.")
        assert not is_laid_out(desk, "a150.")


async def test_what_an_input_method_composes_takes_room_in_its_cell():
    async with opened_desk() as desk:
        fill(desk)
        before = box_of(desk, "a2.").top()
        desk.go_after("b1.")
        QApplication.sendEvent(desk.editor, QInputMethodEvent("composing " * 8, []))
        desk.editor.grab()
        block = desk.editor.document().findBlockByNumber(desk.place("a2.")[0])
        assert desk.editor.rows.blockBoundingRect(block).top() > before
        assert "b1." in desk.shown()


async def test_the_room_for_a_marker_moves_along_with_each_letter():
    async with opened_desk() as desk:
        desk.write(Paragraph((Text("So "), *desk.claim("prices fell.", "a"), Text(" Well"))))
        desk.go_after("So")
        desk.type("oo")
        ((_, pill),) = desk.editor.pills_in_sight()
        assert box_of(desk, ".").right() < pill.left() < pill.right() <= box_of(desk, " Well").right()


async def test_a_line_turns_round_with_most_of_its_words_and_the_arrows_follow():
    async with opened_desk() as desk:
        desk.write(Paragraph((Text("Havbris מסרה כי"),)))
        middle = desk.editor.viewport().width() / 2
        assert box_of(desk, "Havbris").x() > middle
        before = box_of(desk, "כי").x()
        desk.press("Left")
        assert desk.editor.cursorRect().x() < before
        desk.go_after("כי")
        desk.type(" is its name")
        assert box_of(desk, "Havbris").x() < middle
        desk.editor.undo()
        desk.editor.undo()
        desk.editor.undo()
        assert box_of(desk, "Havbris").x() > middle


async def test_a_right_to_left_quote_is_indented_from_the_right():
    async with opened_desk() as desk:
        desk.write(Paragraph((Text("מסרה כי"),)), Quote((Paragraph((Text("ההכנסות עלו"),)),)))
        assert box_of(desk, "ההכנסות").x() < box_of(desk, "מסרה").x() - 10


async def test_columns_share_the_width_by_what_they_hold_and_follow_typing():
    async with opened_desk() as desk:
        words = ("No", "Yes", "Telecommunications infrastructure", "4", "5", "6", "7")
        desk.write(
            Table(("left",) * 7, tuple(tuple((Text(f"{each}{row}"),) for each in words) for row in "ab"))
        )
        block = desk.editor.document().findBlockByNumber(desk.place("Tele")[0])
        before = box_of(desk, "Yesb").left()
        assert block.layout().lineAt(0).textLength() >= len("Telecommunications")
        desk.go_after("Noa")
        desk.type("ndnotatallever")
        assert box_of(desk, "Yesa").left() == box_of(desk, "Yesb").left() > before
        desk.press("Ctrl+Z")
        assert box_of(desk, "Yesa").left() == box_of(desk, "Yesb").left() == before


async def test_blocks_that_qt_adds_or_removes_by_itself_are_put_back():
    async with opened_desk() as desk:
        fill(desk)
        shown, top = desk.shown(), box_of(desk, "Below").top()
        for words in ("", "one\ntwo\nthree\nfour\nfive\nsix\nseven"):
            desk.editor.select(desk.place("b0."), desk.place("a2."))
            desk.editor.textCursor().insertText(words)
            desk.editor.grab()
            assert (desk.shown(), box_of(desk, "Below").top()) == (shown, top)
            assert desk.editor.document().blockCount() == len(shown)


async def test_the_room_for_rechecking_is_given_back():
    async with opened_desk() as desk:
        desk.write(Paragraph((*desk.claim("Prices fell.", "a"), Text(" Well"))))
        before = box_of(desk, "Well").left()
        desk.go_after("Prices")
        desk.type("x")
        desk.press("Backspace")
        assert box_of(desk, "Well").left() > before
        await until(lambda: box_of(desk, "Well").left() == before)


def fill_wide(desk):
    """A table that cannot fit, with its longest figure and a statement with no source far down."""
    rows = [
        [f"{name}{row}" for name in ("Manufacturing", "$1", "Netherlands", "Cells", "Hydroelectric")]
        for row in range(30)
    ]
    rows[25][1], rows[26][3] = "$12,345,678,901", "Sold 4,000 cells in the period"
    desk.write(
        Paragraph((Text("Above"),)),
        Table(("left",) * 5, tuple(tuple((Text(each),) for each in row) for row in rows)),
    )
    desk.pane.resize(480, 600)


def table_bar(desk):
    bars = desk.editor.findChildren(QScrollBar)
    return next(
        (bar for bar in bars if bar.accessibleName() == "Place in the table" and bar.isVisible()), None
    )


async def test_a_wide_table_breaks_no_word_in_any_row():
    async with opened_desk() as desk:
        fill_wide(desk)
        await until(lambda: table_bar(desk))
        assert desk.editor.markers.unsourced[desk.place("Sold")[0]]
        for at, words in enumerate(desk.shown()):
            block = desk.editor.document().findBlockByNumber(at)
            desk.editor.rows.blockBoundingRect(block)
            starts = [
                block.layout().lineAt(each).textStart() for each in range(1, block.layout().lineCount())
            ]
            assert all(words[start - 1] == " " for start in starts), words


async def test_a_wide_table_scrolls_sideways_with_the_caret_and_the_text_around_it_stays():
    async with opened_desk() as desk:
        fill_wide(desk)
        editor, bar = desk.editor, await until(lambda: table_bar(desk))
        sight, above = editor.viewport().rect(), box_of(desk, "Above")
        desk.go_after("Cells1")
        desk.press("Tab")
        await until(lambda: sight.contains(editor.cursorRect()))
        assert bar.value() > 0
        cell, place = editor.cursorRect(), editor.caret
        assert box_of(desk, "Above") == above
        QTest.mouseClick(editor.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())
        assert editor.caret == place

        desk.go_after("Ab")
        desk.press("Return")
        assert box_of(desk, "Hydroelectric1").left() < cell.left()
        desk.go_after("Manufacturing1")
        await until(lambda: sight.contains(editor.cursorRect()))
        editor.change_table("no table")
        await until(lambda: not table_bar(desk))


async def test_down_keeps_its_place_in_the_line_past_an_empty_cell():
    async with opened_desk() as desk:
        full = ((Text("abcdefgh"),),) * 2
        desk.write(Table(("left",) * 2, (full, full, ((), ()), full)))
        desk.editor.select((3, 6))
        desk.press("Down", "Down")
        assert desk.editor.caret == (7, 6)
        desk.press("Home", "Up", "Up")
        assert desk.editor.caret == (3, 0)


async def test_the_line_at_the_top_stays_there_through_a_change_of_width_or_zoom(app):
    async with opened_desk() as desk:
        desk.write(*(Paragraph((Text(f"word{at} " * 60),)) for at in range(40)))
        editor = desk.editor
        top = editor.rows.blockBoundingRect(editor.document().findBlockByNumber(20)).top()
        await until(lambda: editor.verticalScrollBar().maximum() > top)
        editor.verticalScrollBar().setValue(round(top) + 20)
        for change in (
            lambda: desk.pane.resize(500, 600),
            lambda: apply_theme(app, "dark", 1.5),
            lambda: desk.pane.resize(1400, 600),
        ):
            editor.grab()
            change()
            desk.pane.grab()
            assert editor.cursorForPosition(QPoint(9, 0)).blockNumber() == 20


async def test_a_screen_reader_is_told_where_each_letter_in_sight_is():
    async with opened_desk() as desk:
        fill(desk)
        editor = desk.editor
        editor.grab()
        for words in ("b1.", "c2.", "Below"):
            shown = editor.viewport().mapToGlobal(box_of(desk, words).topLeft())
            told = (
                QAccessible.queryAccessibleInterface(editor)
                .textInterface()
                .characterRect(editor.textCursor().position())
            )
            assert (told.topLeft() - shown).manhattanLength() < 6


async def test_a_marker_keeps_its_room_while_an_input_method_composes_and_after_it_gives_up():
    async with opened_desk() as desk:
        desk.write(Paragraph((Text("So "), *desk.claim("prices fell.", "a"), Text(" Well"))))
        editor, before = desk.editor, box_of(desk, "Well")
        ((_, pill),) = editor.pills_in_sight()
        desk.go_after("So")
        start = editor.cursorRect().left()
        QApplication.sendEvent(editor, QInputMethodEvent("composing", []))
        ((_, moved),) = editor.pills_in_sight()
        assert editor.cursorRect().left() > start
        assert abs(moved.left() - pill.left() - (editor.cursorRect().left() - start)) <= 1
        QApplication.sendEvent(editor, QInputMethodEvent("", []))
        assert box_of(desk, "Well") == before


async def test_no_source_follows_the_last_letter_of_a_right_to_left_line_at_any_width():
    async with opened_desk() as desk:
        words = "ההכנסות של החברה עלו בשנת 2024 והגיעו אל 12 מיליון"
        desk.write(Paragraph((Text(words),)))
        desk.editor.select((0, len(words)))
        for width in range(330, 560, 10):
            desk.editor.resize(width, 300)
            ((_, pill),) = desk.editor.pills_in_sight()
            assert 0 <= pill.left() < pill.right() <= desk.editor.cursorRect().left()


async def test_dictated_words_with_a_line_break_are_kept():
    async with opened_desk() as desk:
        fill(desk)
        for words in ("Above", "b1."):
            desk.go_after(words)
            dictated = QInputMethodEvent()
            dictated.setCommitString(" one\r\ntwo")
            QApplication.sendEvent(desk.editor, dictated)
            assert line_at_caret(desk) == f"{words} one\ntwo"
        assert desk.memo.body[0] == Paragraph((Text("Above one\ntwo"),))
