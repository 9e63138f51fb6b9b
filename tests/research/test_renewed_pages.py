"""A copy that an earlier reader read is read once more, and no more."""

import pytest

from desktop_app.library import search
from desktop_app.library.pages import copies
from desktop_app.model.checks import Copy, Origin
from desktop_app.model.ids import now
from desktop_app.model.pages.page import READING, Page
from tests.support.pages import html_file
from tests.support.research import opened

pytestmark = pytest.mark.anyio

FILE = html_file("<ol><li>Voltara sold the most.<li>Kestrel came close.</ol>", title="")


async def test_todays_reading_replaces_an_earlier_one_in_the_library_and_its_index(tmp_path):
    copy = Copy(FILE.sha256, FILE.content_type, None, now(), Origin.DOWNLOADED)
    async with opened(tmp_path) as research:
        library, memo = research.library, await research.memos.create("Cells")
        await library.write(copies.keep, memo.id, FILE)
        await library.write(copies.keep_page, FILE, Page("", "Misread words.", "p"))
        page = await research.pages.page(copy)
        assert page.reading == READING
        assert await library.read(copies.load_page, copy) == page
        assert not await library.read(search.find, "Misread")
