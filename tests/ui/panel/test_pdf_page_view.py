import asyncio

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.pages.page import Page, PdfPageImage
from desktop_app.ui.theme import LIGHT
from tests.support.blocks import cite, conversation_of, text
from tests.support.waiting import until
from tests.ui.panel.desk import (
    REPORT,
    ConversationStore,
    Desk,
    highlight_in_sight,
    highlighted,
    press,
    settle,
    span_of,
)

PDF_PAGES = [f"Words on sheet {number:03}.\n" for number in range(1, 501)]
PDF = Page(
    "Report", "".join(PDF_PAGES), "p" * 501, tuple(range(0, 500 * len(PDF_PAGES[0]), len(PDF_PAGES[0])))
)


class Press(ConversationStore):
    """Prints blank sheets with the highlight near the foot, and can be held up or jam."""

    def __init__(self):
        super().__init__()
        self.printed, self.jams, self.running = [], set(), asyncio.Event()
        self.running.set()

    async def pdf_page(self, copy, pdf_page, spans, width):
        await self.running.wait()
        if pdf_page in self.jams:
            raise Unreadable(Reason.UNREADABLE)
        self.printed.append((pdf_page, spans, width))
        width = getattr(width, "room", width)
        boxes = tuple(
            (20, 2 * width - 40, 100, 12) for start, _ in spans if PDF.pdf_page_at(start) == pdf_page
        )
        return PdfPageImage(width, 2 * width, b"\xff" * (6 * width * width), boxes)


async def opened():
    desk = Desk(Press(), size=(361, 600))
    desk.show(conversation_of([text("A claim.", cite(REPORT, "sheet 300"))]))
    desk.found(desk.citations[0], PDF, "sheet 300")
    desk.panel.show_citation(desk.text, desk.citations[0], focus=True)
    await until(lambda: desk.store.printed)
    await settle()
    return desk, desk.panel.source.reader


async def test_a_pdf_opens_on_the_pdf_page_of_the_passage_with_the_highlight_in_sight():
    desk, reader = await opened()
    pdf_page, spans, width = desk.store.printed[-1]
    assert (pdf_page, spans, width.room) == (
        299,
        (span_of(PDF, "sheet 300"),),
        reader.pdf_pages.viewport().width(),
    )
    assert (reader.pdf_page_number.value(), reader.pdf_pages.hasFocus()) == (300, True)
    seen = reader.pdf_pages.viewport().grab().toImage()
    assert LIGHT.highlight in {seen.pixelColor(60, y).name() for y in range(seen.height())}


async def test_pdf_pages_that_are_stepped_past_are_never_rendered():
    desk, _ = await opened()
    desk.store.printed.clear()
    desk.store.running.clear()
    for _ in range(20):
        desk.buttons()["Next page"].click()
        await settle()
    desk.store.running.set()
    await until(lambda: len(desk.store.printed) == 2)
    assert [pdf_page for pdf_page, _, _ in desk.store.printed] == [300, 319]


async def test_the_keyboard_turns_pages_and_find_goes_to_its_pdf_page(app):
    desk, reader = await opened()
    press(Qt.Key.Key_PageDown)
    assert reader.pdf_page_number.value() == 301
    press((Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier))
    QTest.keyClicks(app.focusWidget(), "sheet 042")
    await until(lambda: desk.store.printed[-1][:2] == (41, (span_of(PDF, "sheet 042"),)))


async def test_zoom_renders_the_pdf_page_larger():
    desk, reader = await opened()
    view = reader.pdf_pages
    for _ in range(4):  # From 75% to 150%.
        desk.buttons()["Zoom in"].click()
    await until(lambda: abs(view.picture.width() - 2 * view.viewport().width()) < 3)
    desk.buttons()["75%"].click()
    await until(lambda: view.picture.width() == view.viewport().width())


async def test_the_text_view_keeps_the_place():
    desk, reader = await opened()
    desk.buttons()["Text"].click()
    await settle()
    assert highlighted(reader.text) == ["sheet 300"]
    assert highlight_in_sight(reader.text)
    desk.buttons()["As it looked"].click()
    assert (reader.pdf_page_number.value(), reader.pdf_pages.isVisible()) == (300, True)


async def test_a_pdf_page_that_cannot_be_drawn_says_so_and_the_next_one_still_is():
    desk, reader = await opened()
    desk.store.jams.add(300)
    desk.buttons()["Next page"].click()
    await until(lambda: "This page cannot be drawn" in desk.words())
    desk.buttons()["Next page"].click()
    await until(lambda: desk.store.printed[-1][0] == 301)
    assert reader.pdf_pages.isVisible()
    assert not desk.failures
