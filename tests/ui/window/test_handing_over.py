"""Files from elsewhere and from the first release, in the real window."""

import gzip
import json
import re
import shutil
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QTextEdit

from desktop_app.formats.export import Selection
from desktop_app.model.conversation import Conversation
from desktop_app.model.standing import check_of
from desktop_app.text.markdown.tree import Paragraph, Text
from desktop_app.ui.panel.pdf_page_view import PdfPageView
from desktop_app.ui.widgets.banners import Banners
from tests.support.blocks import text
from tests.support.memos import FILLER, STAFF
from tests.support.research import ask, opened
from tests.support.service import Message
from tests.support.waiting import until
from tests.support.window import opened_window

RELEASED = Path(__file__).parents[2] / "released"
PRINTED = json.loads(gzip.decompress((RELEASED / "printed.json.gz").read_bytes()))


def put_released_library(home):
    home.mkdir()
    shutil.copy(RELEASED / "settings.json", home)
    (home / "library.db").write_bytes(gzip.decompress((RELEASED / "library.db.gz").read_bytes()))


async def test_the_window_says_that_it_is_upgrading_until_it_has(home, monkeypatch):
    said, say = [], Banners.say
    monkeypatch.setattr(Banners, "say", lambda *args, **more: (said.append(args[2]), say(*args, **more)))
    put_released_library(home)
    async with opened_window() as user:
        assert any("Upgrading the library" in each for each in said)
        assert not user.can_see("Upgrading the library")


async def test_a_memo_from_a_bundle_opens(tmp_path):
    async with opened(tmp_path / "elsewhere") as other:
        project = await other.projects.find_or_make("Ports")
        await other.memos.create("Harbours", project.id, (Paragraph((Text("My own words."),)),))
        selection = Selection("Ports", await other.sharing.project_parts(project.id))
        await other.sharing.export(selection, tmp_path / "memo.zip", overwrite=False)
    async with opened_window() as user:
        user.choose("File", "Import a bundle")
        await user.pick_file(tmp_path / "memo.zip")
        pane = await until(lambda: user.session.controllers.memo.pane)
        assert [line.text for line in pane.editor.lines] == ["My own words."]
        await user.entry("Harbours")


async def test_the_export_asks_about_files_that_were_sent_as_passages(service, tmp_path):
    (file := tmp_path / "minutes.txt").write_text(f"{FILLER}\n\n{STAFF}")
    async with opened_window() as user:
        project = await user.research.projects.find_or_make("Ports")
        await user.research.projects.add_file(project.id, file)
        conversation = Conversation(project_id=project.id)
        service.responder = lambda params: Message([text("It does not say.")])
        await ask(user.research, conversation, "Staff?", search=False, from_sources=True)
        user.navigator.show(conversation)
        user.choose("File", "Export what is open")
        boxes = {box.text(): box.isChecked() for box in (await user.dialog()).findChildren(QCheckBox)}
        assert boxes["Include my attached files and their quotes"] is False


def highlighted(user):
    """The quote's highlight, which is painted over the tint of the closest sentences."""
    views = [each for each in user.navigator.panel.findChildren(QTextEdit) if each.isVisible()]
    marks = [each for view in views for each in view.extraSelections()]
    return [each.cursor.selectedText() for each in marks if each.format == marks[-1].format]


def shows(user, page, passage):
    """Say whether the Source tab marks these words, in its text or on the PDF page that it has drawn."""
    drawn = [
        view._drawn[0] for view in user.window.findChildren(PdfPageView) if view.isVisible() and view._drawn
    ]
    marked = highlighted(user) + [page.passage(each.spans) for each in drawn]
    return re.findall(r"\w+", " ".join(marked)) == re.findall(r"\w+", passage)


async def test_each_highlight_of_the_first_release_opens_on_its_passage(home):
    put_released_library(home)
    seen = 0
    async with opened_window() as user:
        for printed in PRINTED["conversations"]:
            user.navigator.show(conversation := await user.research.store.open(printed["id"]))
            for turn, old in zip(conversation.branch(), printed["turns"], strict=True):
                for position, cited in enumerate(old["citations"]):
                    if cited["passage"]:
                        user.navigator.transcript.reveal(turn)
                        await user.click_marker(turn, position)
                        citation = conversation.answer(turn).citations[position]
                        page = await user.research.pages.page(check_of(turn, citation).copy)
                        await until(partial(shows, user, page, cited["passage"]))
                        seen += 1
    assert seen == 19
