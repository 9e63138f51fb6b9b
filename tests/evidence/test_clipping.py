from contextlib import aclosing

import pytest
from PySide6.QtGui import QImage

from desktop_app.evidence.checker import CitedQuote, PageChecker
from desktop_app.model.pages.page import Framing
from tests.support.pages import html_file, pdf_file

pytestmark = pytest.mark.anyio

FILLER = ["Deliveries rose for the third quarter in a row."] * 20
PASSAGE = "Output doubled to 40 units at the second plant."
PDF = pdf_file("\n".join(FILLER), "\n".join([*FILLER, PASSAGE, *FILLER]))


async def test_a_passage_is_cut_from_its_pdf_or_from_the_picture_of_its_page():
    async with aclosing(PageChecker()) as checker:

        async def found(quote, file):
            return (await checker.check_claim("", "", [CitedQuote(quote, file)]))[0]

        clipping = await checker.clip(PDF, await found(PASSAGE, PDF))
        assert await checker.clip(PDF, await found(PASSAGE, html_file(PASSAGE, *FILLER))) == clipping
        other = PASSAGE.replace("40", "41")
        assert await checker.clip(PDF, await found(other, html_file(other, *FILLER))) is None

        spans = (await found(PASSAGE, PDF)).spans
        narrow = await checker.render_pdf_page(PDF, 1, spans, Framing(100, 13, 20))
        roomy = await checker.render_pdf_page(PDF, 1, spans, Framing(360, 5, 40))
    assert 12 <= narrow.line_height <= 14
    assert 320 < roomy.column[1] - roomy.column[0] <= 360
    image = QImage.fromData(clipping.png)
    assert (image.width(), image.height()) == (clipping.width, clipping.height)
    assert image.height() < 10 * clipping.line_height
    across = [{image.pixelColor(x, y).name() for x in range(image.width())} for y in (0, image.height() // 2)]
    assert ["#fdeea0" in row for row in across] == [False, True]
