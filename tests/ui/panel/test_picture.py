"""A web page as it looked, and what the header says of it."""

from contextlib import aclosing

from msgspec.structs import replace

from desktop_app.model.pages.page import PageFile
from desktop_app.ui.theme import LIGHT
from tests.support.pages import pdf_file
from tests.support.waiting import until
from tests.ui.panel.desk import Desk, Files, highlighted, settle

PASSAGE = "Output doubled at the second plant."
FILLER = "\n".join(["Deliveries rose for the third quarter in a row."] * 30)
MARKUP = f"""<meta property="og:site_name" content="Gridwire"><meta name="pubdate" content="2026-11-17">
<p>{FILLER}<p>{PASSAGE}"""


async def pictured(desk, picture):
    reader = await desk.cite_file(PageFile.of(MARKUP.encode(), "text/html"), "Output doubled.", PASSAGE)
    await until(lambda: highlighted(reader.text))
    assert "As it looked" not in desk.buttons()
    key = desk.citations[0].key
    desk.turn.checks[key] = replace(
        desk.turn.checks[key], picture=(await desk.store.check(picture, "", "")).copy
    )
    desk.changed()
    (await until(lambda: desk.buttons().get("As it looked"))).click()
    await until(lambda: not reader.pdf_pages.picture.pixmap().isNull())
    await settle()
    return reader


async def test_a_picture_that_arrives_later_opens_at_the_passage_large_enough_to_read():
    desk = Desk(Files(), size=(380, 700))
    async with aclosing(desk.store.checker):
        reader = await pictured(desk, pdf_file(FILLER, f"{FILLER}\n{PASSAGE}"))
        assert "Publisher\nGridwire\nPublished\n17 Nov 2026\nOur copy\n" in desk.words()
        assert "Pictured " in desk.words()
        assert reader.pdf_page_number.value() == 2
        seen = reader.pdf_pages.viewport().grab().toImage()
        columns = range(0, seen.width(), 5)
        marked = [
            y for y in range(seen.height()) if any(seen.pixelColor(x, y) == LIGHT.highlight for x in columns)
        ]
        assert len(marked) >= 12
        desk.buttons()["Article"].click()
        await until(lambda: highlighted(reader.text) == [PASSAGE])
        await desk.tasks.close()


async def test_a_picture_that_lacks_the_passage_says_so():
    desk = Desk(Files())
    async with aclosing(desk.store.checker):
        await pictured(desk, pdf_file(FILLER))
        await desk.tasks.close()
    assert "The picture does not show the passage." in desk.words()
