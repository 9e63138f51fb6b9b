"""A highlight that an earlier reader found is shown on the same words, though the text has moved."""

import asyncio

import msgspec

from desktop_app.library.pages import copies
from desktop_app.model.checks import Copy, Origin
from desktop_app.model.ids import now
from desktop_app.model.pages.page import READING, Page
from desktop_app.research.pages.store import PageStore
from desktop_app.ui.panel.copy_view import Bookmark
from tests.support.pages import html_file

FILE = html_file("<ol><li>Voltara sold the most.<li>Kestrel came close.</ol>", title="")
RELEASED = {"title": "", "text": "Voltara sold the most.\nKestrel came close.", "kinds": "ll"}


class ReleasedLibrary:
    async def read(self, query, _):
        return msgspec.convert(RELEASED, Page) if query is copies.load_page else {FILE.sha256: FILE}

    async def write(self, *_):
        pass


def test_an_old_highlight_is_found_again_in_todays_reading():
    copy = Copy(FILE.sha256, FILE.content_type, None, now(), Origin.DOWNLOADED)
    bookmark = Bookmark(copy, ((23, 42),), passage="Kestrel came close.")

    async def opened():
        store = PageStore(ReleasedLibrary(), None)
        try:
            return await store.page(copy), await store.highlights(copy, bookmark.passage, None)
        finally:
            await store.close()

    page, spans = asyncio.run(opened())
    assert page.reading == READING
    assert not bookmark.fits(page)
    assert page.passage(spans) == "Kestrel came close."
