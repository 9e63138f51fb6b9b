import textwrap
import zipfile

import pytest
from PySide6.QtWidgets import QApplication, QTextEdit

from desktop_app.model.checks import Decision, Verdict
from desktop_app.system.settings import Capture
from desktop_app.ui.panel.copy_window import CopyWindow
from desktop_app.ui.theme import LIGHT
from tests.support import chat
from tests.support.blocks import cite, result, results, text, use
from tests.support.pages import PageServer, html_page, pdf_document
from tests.support.research import change_settings
from tests.support.service import Message
from tests.support.waiting import until
from tests.support.window import named, opened_window

FILLER = "The harbour at Velmouth froze for nine days. " * 20


@pytest.fixture
def site(service, monkeypatch):
    """Answers cite two pages here, the second for a figure that it does not have."""
    monkeypatch.setenv("QUOTETRAIL_TRUSTED_HOSTS", PageServer.host)
    with PageServer() as server:
        sales = server.add("/sales", html_page(FILLER, "Sales rose to €40 million."))
        margin = server.add("/margin", html_page(FILLER, "The “gross” margin was 8% in the quarter."))
        blocks = [
            use("results"),
            results(result(sales, "Sales"), result(margin, "Margin")),
            text("Sales were €40m.", cite(sales, "Sales rose to €40 million.", "Sales")),
            text(" The margin was 18%.", cite(margin, 'The "gross" margin was 8% in the quar...', "Margin")),
        ]
        service.responder = lambda _: Message(blocks)
        yield server


def highlighted(user):
    views = [each for each in user.navigator.panel.findChildren(QTextEdit) if each.isVisible()]
    return [each.cursor.selectedText() for view in views for each in view.extraSelections()]


async def checked_answer(user):
    change_settings(user.research, capture=Capture.ALWAYS)
    return await user.ask("How did it do?")


async def test_nothing_is_downloaded_until_the_user_agrees(site):
    async with opened_window() as user:
        await user.ask("How did it do?")
        await user.click("Not now")
        await user.press("Ctrl+N")
        await user.ask("And again?")
        assert not site.requests
        await user.click("This conversation")
        await user.sees("1 differs from its page")
        assert user.research.settings.current.capture is Capture.ASK
        await user.press("Ctrl+N")
        await user.ask("Once more?")
        assert len(site.requests) == 2
        await user.click("Always")
        await user.sees("1 differs from its page")
    async with opened_window() as user:
        assert {each.finding.verdict for each in (await user.ask("Today?")).checks.values()} == {
            Verdict.FOUND
        }


async def test_a_widened_panel_shows_the_whole_quote_and_narrows_for_a_new_question(site):
    async with opened_window() as user:
        user.window.resize(1440, 900)
        await user.click_marker(await checked_answer(user), 1)
        usual = user.window.right.width()
        await user.click("Widen the panel")
        await until(lambda: user.window.right.width() > usual)
        await until(lambda: not named(user.window, "Checks, claim and quote").verticalScrollBar().maximum())
        await user.press("Ctrl+N")
        assert user.window.right.width() == usual


async def test_the_panel_makes_room_for_the_lines_of_a_pdf_until_the_user_moves_on(site, service):
    quote = (
        "Sales in the northern region rose by 8% over the year, helped by a contract for the coastal ferries."
    )
    lines = textwrap.fill(f"{FILLER}{quote} {FILLER}", 105)
    url = site.add("/report.pdf", pdf_document(lines), "application/pdf")
    service.responder = lambda _: Message([use("sales"), results(result(url)), text(quote, cite(url, quote))])
    async with opened_window() as user:
        user.window.resize(1366, 738)
        user.window.share_width()
        turn, usual = await checked_answer(user), user.window.right.width()
        await user.click_marker(turn)
        view = user.navigator.panel.source.reader.pdf_pages

        def marked_columns(widget):
            seen = widget.grab().toImage()
            rows = range(0, seen.height(), 4)
            return sum(
                any(seen.pixelColor(x, y).name() == LIGHT.highlight for y in rows)
                for x in range(seen.width())
            )

        await until(lambda: user.window.right.width() > usual)
        await until(lambda: marked_columns(view.viewport()) >= marked_columns(view.picture) - 20 > usual)
        assert user.window.middle.width() >= 440
        await user.press("Ctrl+N")
        assert user.window.right.width() == usual


async def test_a_pop_out_and_a_dialog_close_with_the_window(site):
    async with opened_window() as user:
        await user.click_marker(await checked_answer(user))
        await user.click("More actions for this source")
        menu = QApplication.activePopupWidget()
        next(each for each in menu.actions() if "window of its own" in each.text()).trigger()
        menu.hide()
        await user.dialog(CopyWindow)
        user.choose("File", "Settings")
        await user.dialog()
    await until(lambda: not any(each.isVisible() for each in QApplication.topLevelWidgets()))


async def test_large_text_keeps_the_window_on_a_small_screen(site):
    async with opened_window() as user:
        user.window.resize(1024, 610)
        turn = await checked_answer(user)
        user.session.controllers.settings.zoom(10)
        await user.click_marker(turn)
        await until(lambda: highlighted(user))
        await user.press("Ctrl+3")
        await user.sees("0 of 2 signed off")
        tabs = user.navigator.panel.tabs.tabBar()
        assert user.window.size().toTuple() == (1024, 610)
        assert tabs.sizeHint().width() <= user.window.right.width()
        assert user.window.left.isHidden()
    async with opened_window() as user:
        await user.press("Ctrl+0")
        assert user.window.left.isVisible()


async def test_by_keyboard_alone_ask_open_marker_two_reject_it_and_return(site):
    async with opened_window() as user:
        turn = await checked_answer(user)
        await user.sees("1 differs from its page")
        for keys in ("Ctrl+I", "Tab", "Tab", "Return"):
            await user.press(keys)
        await user.sees("The claim says")
        assert "margin was 8%" in (await until(lambda: highlighted(user)))[0]
        await user.press("R")
        await user.press("Esc")
        assert QApplication.focusWidget() is chat.answer_text(user.window, turn)
        for _ in range(60):
            await user.press("Tab")
            if QApplication.focusWidget() is user.field:
                break
        assert QApplication.focusWidget() is user.field
    site.requests.clear()
    async with opened_window() as user:
        await user.open_saved("How did it do?")
        assert [each.decision for each in user.conversation.tip.reviews.values()] == [Decision.REJECTED]
        await user.click_marker(user.conversation.tip)
        assert "€40 million" in (await until(lambda: highlighted(user)))[0]
    assert not site.requests


@pytest.mark.usefixtures("site")
async def test_a_search_hit_in_a_saved_page_opens_that_page():
    async with opened_window() as user:
        await checked_answer(user)
        await user.press("Ctrl+N")
        user.library.search.setText("velmouth")
        found = await until(lambda: [each for each in user.library.list.rows if each.hit])
        await user.open_saved(found[0].hit.source.title)
        await until(lambda: "Velmouth" in highlighted(user))


@pytest.mark.usefixtures("site")
async def test_copy_export_and_import(tmp_path, monkeypatch):
    async with opened_window() as user:
        await checked_answer(user)
        await user.click("Copy with sources")
        copied = QApplication.clipboard().mimeData()
        assert "/margin" in copied.text()
        assert "/margin" in copied.html()
        QApplication.clipboard().clear()
        await user.press("Ctrl+E")
        dialog = await user.dialog()
        named(dialog, "Format").choose(".zip")
        await user.click("Export…", dialog)
        await user.pick_file(tmp_path / "handed in.zip")
        await until(lambda: zipfile.is_zipfile(tmp_path / "handed in.zip"))
    monkeypatch.setenv("QUOTETRAIL_HOME", str(tmp_path / "colleague"))
    async with opened_window() as user:
        user.choose("File", "Import a bundle")
        await user.pick_file(tmp_path / "handed in.zip")
        await user.sees("1 differs from its page")


async def test_a_table_of_quotes_is_checked_in_the_window(tmp_path):
    (tmp_path / "page.html").write_bytes(html_page(FILLER, "Sales rose to €40 million."))
    table = (
        "Source;Quote\npage.html;Sales rose to €40 million.\npage.html;Nobody expects a merger this year.\n"
    )
    (tmp_path / "quotes.csv").write_text(table, encoding="cp1252")
    async with opened_window() as user:
        user.choose("Research", "Check a table")
        await user.pick_file(tmp_path / "quotes.csv")
        await user.sees("2 of 2 rows · 1 found · 1 absent")
        await until(chat.buttons(user.window)["Save the results…"].isEnabled)
        await user.click("Save the results…")
        await user.pick_file(tmp_path / "checked.csv")
        await user.sees("Saved checked.csv")
    assert ",absent," in (tmp_path / "checked.csv").read_text(encoding="utf-8-sig")


async def test_images_in_an_answer_or_a_title_load_nothing(service, site):
    image = f'![x]({site.url}/a.png) <img src="{site.url}/b.png">'
    page = "https://source.example/"
    service.reply(Message([use(image), results(result(page, image)), text(image, cite(page, image, image))]))
    async with opened_window() as user:
        turn = await user.ask(image)
        await user.click_marker(turn)
        await user.sees("b.png", user.navigator.panel)
        for show in (user.navigator.panel.show_review, user.navigator.panel.show_searches):
            show()
            assert not user.window.grab().isNull()
    assert not site.requests
