import asyncio

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.page import Page, SheetImage
from desktop_app.ui.theme import LIGHT
from tests.support.blocks import cite, conversation_of, text
from tests.support.waiting import until
from tests.ui.panel.desk import REPORT, Desk, Shelf, highlight_in_sight, highlighted, press, settle, span_of

SHEETS = [f"Words on sheet {number:03}.\n" for number in range(1, 501)]
PDF = Page("Report", "".join(SHEETS), "p" * 501, tuple(range(0, 500 * len(SHEETS[0]), len(SHEETS[0]))))


class Press(Shelf):
    """Prints blank sheets with the highlight near the foot, and can be held up or jam."""

    def __init__(self):
        super().__init__()
        self.printed, self.jams, self.running = [], set(), asyncio.Event()
        self.running.set()

    async def sheet(self, copy, sheet, spans, width):
        await self.running.wait()
        if sheet in self.jams:
            raise Unreadable(Reason.UNREADABLE)
        self.printed.append((sheet, spans, width))
        boxes = tuple((20, 2 * width - 40, 100, 12) for start, _ in spans if PDF.sheet_at(start) == sheet)
        return SheetImage(width, 2 * width, b"\xff" * (6 * width * width), boxes)


async def opened():
    desk = Desk(Press(), size=(361, 600))
    desk.show(conversation_of([text("A claim.", cite(REPORT, "sheet 300"))]))
    desk.found(desk.citations[0], PDF, "sheet 300")
    desk.panel.show_citation(desk.turn, desk.citations[0], focus=True)
    await until(lambda: desk.shelf.printed)
    await settle()
    return desk, desk.panel.source.reader


async def test_a_pdf_opens_on_the_sheet_of_the_passage_with_the_highlight_in_sight():
    desk, reader = await opened()
    sheet, spans, width = desk.shelf.printed[-1]
    assert (sheet, spans, width) == (299, (span_of(PDF, "sheet 300"),), reader.sheets.viewport().width())
    assert (reader.sheet_number.value(), reader.sheets.hasFocus()) == (300, True)
    seen = reader.sheets.viewport().grab().toImage()
    assert LIGHT.highlight in {seen.pixelColor(60, y).name() for y in range(seen.height())}


async def test_sheets_that_are_stepped_past_are_never_rendered():
    desk, _ = await opened()
    desk.shelf.printed.clear()
    desk.shelf.running.clear()
    for _ in range(20):
        desk.buttons()["›"].click()
        await settle()
    desk.shelf.running.set()
    await until(lambda: len(desk.shelf.printed) == 2)
    assert [sheet for sheet, _, _ in desk.shelf.printed] == [300, 319]


async def test_the_keyboard_turns_pages_and_find_goes_to_its_sheet(app):
    desk, reader = await opened()
    press(Qt.Key.Key_PageDown)
    assert reader.sheet_number.value() == 301
    press((Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier))
    QTest.keyClicks(app.focusWidget(), "sheet 042")
    await until(lambda: desk.shelf.printed[-1][:2] == (41, (span_of(PDF, "sheet 042"),)))


async def test_zoom_renders_the_sheet_larger():
    desk, reader = await opened()
    desk.buttons()["Zoom"].click()
    await until(lambda: reader.sheets.picture.width() == 2 * reader.sheets.viewport().width())


async def test_the_text_view_keeps_the_place():
    desk, reader = await opened()
    desk.buttons()["Text"].click()
    await settle()
    assert highlighted(reader.text) == ["sheet 300"]
    assert highlight_in_sight(reader.text)
    desk.buttons()["Page"].click()
    assert (reader.sheet_number.value(), reader.sheets.isVisible()) == (300, True)


async def test_a_sheet_that_cannot_be_drawn_says_so_and_the_next_one_still_is():
    desk, reader = await opened()
    desk.shelf.jams.add(300)
    desk.buttons()["›"].click()
    await until(lambda: "This page cannot be drawn" in desk.words())
    desk.buttons()["›"].click()
    await until(lambda: desk.shelf.printed[-1][0] == 301)
    assert reader.sheets.isVisible()
    assert not desk.failures
