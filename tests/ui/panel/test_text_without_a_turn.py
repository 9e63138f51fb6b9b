"""A claim goes all the way from its check to an export without being part of a turn."""

import zipfile
from types import SimpleNamespace

import pytest

from desktop_app.formats.clipboard import copy_answer
from desktop_app.formats.selection import Part, Selection
from desktop_app.model.checks import Decision, Origin, Verdict
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.model.errors import InvalidInput
from desktop_app.model.ids import now
from desktop_app.model.pages.page import PageFile
from desktop_app.model.sources import Source
from desktop_app.research.pages.sources import GotPage
from desktop_app.text.markdown.parse import parse
from desktop_app.text.markdown.piece import Piece
from tests.support.research import ask, opened
from tests.support.waiting import until
from tests.ui.panel.desk import MARGIN, REPORT, Desk, highlighted, press

WORDS = "The margin on storage cells was 8%."
CITATION = Citation(7, 0, 1, Source(REPORT, "Third-quarter results", REPORT), MARGIN)
CLAIM = Claim(7, WORDS, (CITATION,))


class Note(CitedText):
    holder = None
    filed_in = SimpleNamespace(id="note", project_id=None, capture=False)
    written = parse((Piece("In short: "), Piece(WORDS, 7)))
    cited_claims = property(lambda self: {7: CLAIM})
    written_at = now()

    def __init__(self):
        self.holder = ClaimHolder()


async def test_a_claim_is_checked_shown_accepted_and_exported(app, home, connected, tmp_path):
    async with opened(home) as research:
        await follow_a_claim(research, tmp_path)


async def follow_a_claim(research, tmp_path):
    # The library keeps a page only for something that it holds.
    _, turn = await ask(research)
    page = PageFile.of(f"Deliveries rose. {MARGIN} and little change is expected.".encode(), "text/plain")
    copy = await research.pages.keep(turn, REPORT, GotPage(page, REPORT, Origin.SUPPLIED, now()))

    note = Note()
    await research.claims.check(note, note.claims[7], {REPORT: copy})
    assert note.holder.checks[CITATION.key].finding.verdict is Verdict.FOUND

    desk = Desk(research.pages)
    desk.panel.show_text(note)
    assert "Only an answer from Claude has searches" in desk.words()
    desk.panel.show_citation(note, CITATION, focus=True)
    await until(desk.panel.source.reader.text.isVisible)
    assert MARGIN.rstrip(",") in "".join(await until(lambda: highlighted(desk.panel.source.reader.text)))
    assert "The quote is on this page." in desk.words()

    desk.panel.show_review()
    press("a")
    ((text, claim_id, review),) = desk.heard["review_changed"]
    assert (text, claim_id, review.decision) == (note, 7, Decision.ACCEPTED)
    assert "1 of 1 signed off" in desk.words()

    selection = Selection("A note", (Part("A note", (note,)),))
    for name in ("note.md", "note.docx", "note.html", "note.xlsx"):
        await research.sharing.export(selection, tmp_path / name, overwrite=False)
    with zipfile.ZipFile(tmp_path / "note.docx") as package:
        word = (package.read("word/document.xml") + package.read("word/footnotes.xml")).decode()
    for written in ((tmp_path / "note.md").read_text(encoding="utf-8"), word):
        for expected in (WORDS, MARGIN, "The quote is on this page.", "Accepted by the analyst.", "Written "):
            assert expected in written
    assert copy_answer(note).text.startswith(f"In short: {WORDS}[1]")
    with pytest.raises(InvalidInput, match="only conversations"):
        await research.sharing.export(selection, tmp_path / "note.zip", overwrite=False)
