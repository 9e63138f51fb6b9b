import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QTextCursor
from PySide6.QtTest import QTest

from desktop_app.evidence.reading import read_page
from desktop_app.model.pages.page import LineKind, Page
from desktop_app.ui.panel.page_document import PageDocument
from desktop_app.ui.theme import apply_theme
from tests.support.pages import html_file
from tests.support.waiting import until
from tests.ui.panel.desk import (
    MARGIN,
    REPORT_PAGE,
    Desk,
    filing,
    highlight_in_sight,
    highlighted,
    page_of,
    press,
    settle,
)

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
FILING = filing(20_000)
LINES = st.lists(
    st.tuples(st.sampled_from(LineKind), st.text("ab \t😀收ر<", max_size=12)), min_size=1, max_size=8
)


@settings(max_examples=150)
@given(LINES, st.integers(0, 20))
def test_every_character_is_shown_where_the_map_says(lines, start):
    page = Page("", "\n".join(text for _, text in lines), "".join(kind for kind, _ in lines))
    document = PageDocument(page, (start, len(page.text)), 400, None)
    for offset, character in list(enumerate(page.text))[start:]:
        if character not in "\t\n":
            assert [each.selectedText() for each in document.cursors_over((offset, offset + 1))] == [
                character
            ]
            assert document.offset_of(document.position_of(offset)) == offset


def test_a_paragraph_runs_the_way_that_most_of_its_words_do(app):
    page = Page("", "Havbris מסרה כי\nמסרה is a verb\nPlain", "ppp")
    document = PageDocument(page, (0, len(page.text)), 400, None)
    directions = [document.findBlockByNumber(at).textDirection().name for at in range(3)]
    assert directions == ["RightToLeft", "LeftToRight", "LeftToRight"]


async def test_a_page_has_headings_lists_and_tables_and_its_passage_can_be_copied(app):
    view = await Desk().read(REPORT_PAGE, MARGIN)
    document = view.document()
    assert document.find("Outlook").blockFormat().headingLevel()
    assert document.find("order book").currentList().count() == 2
    assert len(document.rows.row_of(document.find("412.5").blockNumber())) == 3

    press(*[(Qt.Key.Key_Right, SHIFT)] * 12, (Qt.Key.Key_C, CONTROL))
    assert app.clipboard().text() == "Gross margin"


async def test_a_list_shows_its_own_numbers_and_struck_words_have_a_line_through_them():
    markup = '<ol start="7"><li>Voltara sold most<li>The plan costs <del>$99</del> $79 now</ol>'
    view = await Desk().read(read_page(html_file(markup, title="")).page, "$79 now")
    document = view.document()
    item = document.find("Voltara")
    assert (item.block().text(), item.currentList()) == ("7. Voltara sold most", None)
    assert document.find("The plan").block().text() == "8. The plan costs ⟦struck out: $99⟧ $79 now"
    looks = {words: document.find(words).charFormat() for words in ("costs", "struck out", "$99", "$79")}
    assert [words for words, look in looks.items() if look.fontStrikeOut()] == ["$99"]
    assert [each.cursor.selectedText() for each in view.extraSelections()] == ["$79 now"]


async def test_a_selected_column_is_copied_alone(app):
    view = await Desk().read(REPORT_PAGE, "412.5")
    press((Qt.Key.Key_Down, SHIFT), (Qt.Key.Key_C, CONTROL))
    assert view.document().selected_cells(view.textCursor()) == "412.5\n18.0"
    assert app.clipboard().text() == "412.5\n18.0"


async def test_a_block_of_cells_is_copied_with_its_gaps_and_a_selection_that_leaves_the_table_as_text(app):
    page = page_of("t Item\t2025\t2026", "r Cells", "r Packs\t\t7", "p After the table.")
    view = await Desk().read(page, "2025")
    for last, copied in (("7", "2025\t2026\n\t\n\t7"), ("After", "2025\t2026\nCells\nPacks\t\t7\nAfter")):
        view.setTextCursor(
            view.document().cursor_over(page.text.index("2025"), page.text.index(last) + len(last))
        )
        press((Qt.Key.Key_C, CONTROL))
        assert app.clipboard().text() == copied


async def test_cells_off_to_the_side_wait_until_they_are_scrolled_to_and_can_then_be_clicked():
    page = page_of(*("r " + "\t".join(f"r{row}c{column}x" for column in range(30)) for row in range(8)))
    view = await Desk().read(page, "r2c0x")
    view.grab()
    block = view.document().findBlockByNumber(4 * 30 + 20)
    assert (block.text(), block.layout().lineCount()) == ("r4c20x", 0)
    far = view.document().find("r4c20x")
    view.table_bars.reveal(view.cursorRect(far))
    assert view.viewport().rect().contains(view.cursorRect(far))
    QTest.mouseDClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=view.cursorRect(far).center() - QPoint(9, 0)
    )
    assert view.textCursor().selectedText() == "r4c20x"


@settings(max_examples=100)
@given(LINES, st.integers(-50, 500), st.integers(-50, 400))
def test_any_page_can_be_drawn_and_any_point_is_near_some_text(app, lines, x, y):
    page = Page("", "\n".join(text for _, text in lines), "".join(kind for kind, _ in lines))
    document = PageDocument(page, (0, len(page.text)), 300, None)
    document.setTextWidth(300)
    with QPainter(image := QImage(300, 400, QImage.Format.Format_RGB32)) as painter:
        document.drawContents(painter, QRectF(image.rect()))
    assert 0 <= document.rows.hitTest(QPointF(x, y), Qt.HitTestAccuracy.FuzzyHit) < document.characterCount()


async def test_a_quote_across_cells_marks_only_its_own_words():
    view = await Desk().read(REPORT_PAGE, "298.1\nLicensing\t18.0")
    assert highlighted(view) == ["298.1", "Licensing", "18.0"]


@pytest.mark.parametrize("row", [0, 9_999, 19_999])
async def test_a_large_page_opens_at_the_passage_with_little_laid_out(row):
    view = await Desk(size=(300, 560)).read(FILING, f"Segment {row} revenue")
    assert highlighted(view) == [f"Segment {row} revenue"]
    assert highlight_in_sight(view)
    assert view.document().characterCount() < 20_000


async def test_a_page_of_one_endless_line_opens_at_the_passage():
    view = await Desk().read(
        page_of("p " + "word " * 200_000 + "the needle " + "word " * 200_000), "the needle"
    )
    assert highlight_in_sight(view)
    assert view.document().characterCount() < 30_000


async def test_a_passage_far_to_the_right_of_a_table_is_brought_into_sight():
    view = await Desk(size=(300, 560)).read(page_of("r " + "1,234,567\t" * 20 + "7,654"), "7,654")
    assert highlight_in_sight(view)


@pytest.mark.parametrize("direction", [1, -1])
async def test_scrolling_goes_on_smoothly_past_what_was_laid_out(direction):
    view = await Desk().read(FILING, "Segment 9999 revenue")
    bar, first = view.verticalScrollBar(), view.document().stretch
    for _ in range(25):
        bar.triggerAction(
            bar.SliderAction.SliderPageStepAdd if direction > 0 else bar.SliderAction.SliderPageStepSub
        )
        before = view.top_offset()
        await settle()
        assert abs(view.top_offset() - before) < 100
    assert not first[0] <= view.top_offset() <= first[1]


async def test_a_very_wide_table_leaves_room_to_scroll():
    row = "r " + "\t".join(["123,456,789.000"] * 36)
    view = await Desk().read(page_of(*[row] * 200, "r needle", *[row] * 200), "needle")
    assert 0 < view.verticalScrollBar().value() < view.verticalScrollBar().maximum()


async def test_the_page_bar_and_the_keyboard_reach_both_ends():
    view = await Desk().read(FILING, "Segment 9999 revenue")
    view.page_bar.setValue(view.page_bar.maximum())
    await settle()
    assert view.toPlainText().rstrip().endswith(FILING.text.rsplit("\t", 1)[1])
    assert view.verticalScrollBar().value() == view.verticalScrollBar().maximum()
    press((Qt.Key.Key_Home, CONTROL))
    await settle()
    assert (view.top_offset(), view.page_bar.value()) == (0, 0)


async def test_a_selection_survives_scrolling_and_select_all_is_the_whole_page(app):
    view = await Desk().read(FILING, "Segment 9999 revenue")
    cursor = view.textCursor()
    cursor.movePosition(QTextCursor.MoveOperation.NextWord, QTextCursor.MoveMode.KeepAnchor, 2)
    view.setTextCursor(cursor)
    view.page_bar.setValue(1000)
    await settle()
    press((Qt.Key.Key_C, CONTROL))
    assert app.clipboard().text() == "Segment 9999 "
    press((Qt.Key.Key_A, CONTROL), (Qt.Key.Key_C, CONTROL))
    assert app.clipboard().text() == FILING.text


async def test_the_passage_stays_in_sight_through_resizing_zoom_and_streaming(app):
    desk = Desk()
    view = await desk.read(FILING, "Segment 9999 revenue")
    for change in (lambda: desk.panel.resize(900, 560), lambda: apply_theme(app, "dark", 1.5), desk.changed):
        change()
        await settle()
        assert highlight_in_sight(view)
    assert view.document().defaultFont().pixelSize() == 21


async def test_find_covers_the_whole_page_and_escape_closes_only_it(app):
    desk = Desk()
    view = await desk.read(FILING, "Segment 9999 revenue")
    press((Qt.Key.Key_F, CONTROL))
    QTest.keyClicks(app.focusWidget(), "SEGMENT 1999")
    await until(lambda: "2 of 11" in desk.words())
    assert highlighted(view) == ["Segment 1999"]
    assert highlight_in_sight(view)
    press((Qt.Key.Key_Return, SHIFT))
    await until(lambda: "1 of 11" in desk.words())
    press((Qt.Key.Key_Return, SHIFT))
    await until(lambda: "11 of 11" in desk.words())
    press("x")
    await until(lambda: "No matches" in desk.words())

    press(Qt.Key.Key_Escape)
    assert view.hasFocus()
    assert not desk.heard["return_requested"]
    desk.buttons()["Go to quote"].click()
    assert highlighted(view) == ["Segment 9999 revenue"]


@pytest.mark.parametrize(("words", "marked"), [("firm's plan", "firm’s plan"), ("plan zurich", "Zürich")])
async def test_a_library_hit_opens_at_its_words(words, marked):
    desk = Desk()
    page = page_of(*["p Filler."] * 900, "p Zürich is the firm’s plan.")
    desk.panel.show_copy("Notes", None, desk.store.keep(page), words)
    view = desk.panel.source.reader.text
    await until(lambda: highlighted(view) == [marked])
    await settle()
    assert highlight_in_sight(view)
