"""From a file's bytes, through the evidence layer, to what the analyst sees."""

from contextlib import aclosing

from PySide6.QtCore import Qt

from desktop_app.ui.theme import LIGHT
from tests.support.pages import html_file, pdf_file
from tests.support.waiting import until
from tests.ui.panel.desk import Desk, Files, highlight_in_sight, highlighted, press, settle

FILLER = ["Deliveries rose for the third quarter in a row."] * 300


async def test_a_quote_cut_mid_word_opens_at_its_passage_among_curly_quotation_marks(app):
    desk = Desk(Files())
    file = html_file(*FILLER, "The firm’s “storage” margin was 8% in the quarter.", *FILLER)
    async with aclosing(desk.store.checker):
        quote = 'The firm\'s "storage" margin was 8% in the quar...'
        view = (await desk.cite_file(file, "The margin was 18%.", quote)).text
        (marked,) = await until(lambda: highlighted(view))
    await settle()
    assert marked.startswith("The firm’s “storage” margin was 8% in the quar")
    assert highlight_in_sight(view)
    assert "The page says 8%. The claim says 18%." in desk.words()
    press(*[(Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)] * 10)
    view.copy()
    assert app.clipboard().text() == "The firm’s"


async def test_a_pdf_shows_its_page_with_the_passage_highlighted():
    desk = Desk(Files())
    file = pdf_file("\n".join(FILLER[:40]), "\n".join([*FILLER[:40], "Output doubled at the second plant."]))
    async with aclosing(desk.store.checker):
        reader = await desk.cite_file(file, "Output doubled.", "Output doubled at the second plant.")
        await until(lambda: not reader.pdf_pages.picture.pixmap().isNull())
        await settle()
        await desk.tasks.close()
    assert reader.pdf_page_number.value() == 2
    seen = reader.pdf_pages.viewport().grab().toImage()
    colours = {seen.pixelColor(x, y).name() for x in range(50, 70) for y in range(seen.height())}
    assert LIGHT.highlight in colours


async def test_a_scan_is_drawn_page_by_page():
    desk = Desk(Files())
    async with aclosing(desk.store.checker):
        reader = await desk.cite_file(pdf_file(None, None), "Output doubled.", "Output doubled at the plant.")
        await until(lambda: not reader.pdf_pages.picture.pixmap().isNull())
        await desk.tasks.close()
    assert (reader.pdf_page_number.value(), reader.pdf_page_number.maximum()) == (1, 2)
    assert reader.pdf_pages.picture.pixmap().toImage().pixelColor(20, 20).name() == "#c0c0c0"
