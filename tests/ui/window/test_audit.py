import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QListWidget

from desktop_app.model.memos.audit_findings import Concern, audit_findings
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.system.settings import Capture
from tests.support import chat
from tests.support.pages import html_page
from tests.support.reports import as_html, as_word, blocks_of, served
from tests.support.research import change_settings
from tests.support.waiting import until
from tests.support.window import opened_window

pytestmark = pytest.mark.anyio


def drop(user, path, on):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    place = QPointF(on.mapTo(user.window, on.rect().center()))
    user.window.dropEvent(
        QDropEvent(
            place, Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        )
    )


async def memo_in(user):
    return (await until(lambda: user.session.controllers.memo.pane)).memo


async def paste(user, text):
    QApplication.clipboard().setText(text)
    user.choose("File", "Audit a copied report")
    return await memo_in(user)


async def test_a_dropped_report_is_checked_only_once_its_sites_are_agreed(home, site, tmp_path):
    report = tmp_path / "report.docx"
    report.write_bytes(as_word(blocks_of("notes", served(site))))
    async with opened_window() as user:
        change_settings(user.research, capture=Capture.ALWAYS)
        drop(user, report, user.window.pages)
        await user.click("Audit it", await user.dialog())
        await user.sees("Download 6 pages from 1 site?")
        assert (await user.dialog()).findChild(QListWidget).item(0).text() == "127.0.0.1 · 6 pages"
        await user.click("Not now", await user.dialog())
        await user.sees("6 claims await their pages")
        assert not site.requests

        await user.click("Download and check…")
        await user.click("Download and check", await user.dialog())
        await user.sees("The check raises nothing for 2 of 6 cited claims")
        await user.click("! 2 differ")
        await user.sees("2,900", user.navigator.panel)
        await user.click("! 2 differ")
        await user.sees("rose 12%", user.navigator.panel)

        user.choose("File", "Save the original report")
        await user.pick_file(kept := tmp_path / "kept.docx")
        await until(kept.exists)
        assert kept.read_bytes() == report.read_bytes()
        user.navigator.begin_new()
        assert not user.can_see("cited claims")


async def test_a_drop_can_still_attach(home, tmp_path):
    notes = tmp_path / "notes.md"
    notes.write_text("Sales rose.")
    async with opened_window() as user:
        attached = []
        user.window.files_dropped.connect(attached.extend)
        drop(user, notes, user.window.composer)
        assert attached == [notes]
        drop(user, notes, user.window.pages)
        await user.click("Attach it", await user.dialog())
        await until(lambda: attached == [notes, notes])
        assert not await user.research.memos.newest()


async def test_a_copied_page_keeps_its_links(home, site):
    async with opened_window() as user:
        copied = QMimeData()
        copied.setText("Ports briefing")
        copied.setHtml(as_html(blocks_of("inline", served(site))).decode())
        QApplication.clipboard().setMimeData(copied)
        await user.click("Paste one")
        await user.sees("Download 6 pages from 1 site?")
        QApplication.clipboard().clear()


async def test_an_unresolved_mark_takes_a_file(home, tmp_path):
    book = tmp_path / "book.html"
    book.write_bytes(html_page("Marrow Freight employs 2,900 drivers across the northern routes."))
    async with opened_window() as user:
        await paste(user, "Marrow Freight employs 3,400 drivers across the northern routes【5†L678-L686】.")
        await user.sees("Nothing can be checked yet")
        await user.click("? 1 with no address")
        await user.sees("names no address", user.navigator.panel)
        await user.click("Choose a saved file…")
        await user.pick_file(book)
        await until(lambda: "! 1 differs" in chat.buttons(user.window))


async def test_a_table_is_held_against_the_source_that_is_named_under_it(home, site):
    rows = "<tr><th>Firm<th>Ships<th>Staff<tr><td>Marrow Freight<td>12<td>2,900"
    rows += "<tr><td>Halden Lines<td>30<td>4,100"
    url = site.add("/fleets", html_page(f"<table>{rows}</table>"))
    table = (
        "| Firm | Ships | Staff |\n|-|-|-|\n| Marrow Freight | 12 | 2,900 |\n| Halden Lines | 36 | 4,100 |"
    )
    async with opened_window() as user:
        memo = await paste(user, f"{table}\n\nSource: Port authority, 2026 [1]\n\n# Sources\n\n1. {url}")
        await user.click("Download and check", await user.dialog())
        await user.sees("The check raises nothing for 1 of 2 cited claims")
        await user.click("! 1 differs")
        await user.sees("The page says 30. The claim says 36.", user.navigator.panel)
        assert not user.can_see("elsewhere on the page")
        assert not CitedMemo(memo).unsourced


async def test_stop_ends_the_downloads_and_a_quit_resumes_them(home, site):
    words = "Marrow Freight employs 2,900 drivers across the northern routes"
    url = site.add("/slow", html_page(words), delay=60)
    async with opened_window() as user:
        memo = await paste(user, f"{words} ([Notes]({url})).")
        await user.click("Download and check", await user.dialog())
        await user.sees("Checked 0 of 1 citation")
        await user.click("Stop")
        await user.click("Download and check…")
        await user.click("Download and check", await user.dialog())
        await user.sees("Checked 0 of 1 citation")
    site.add("/slow", html_page(words))
    async with opened_window() as user:
        text = CitedMemo(await user.research.memos.open(memo.id))
        await until(lambda: audit_findings(text).unconcerned == 1)


async def test_the_demo_has_a_flawed_report(home):
    async with opened_window(demo=True, demo_pace=0) as user:
        await user.click("Or audit a colleague's flawed report")
        await user.click("Download and check", await user.dialog())
        await user.sees("The check raises nothing for 5 of 11 cited claims")
        assert list(audit_findings(CitedMemo(await memo_in(user))).concerns) == list(Concern)[:6]
