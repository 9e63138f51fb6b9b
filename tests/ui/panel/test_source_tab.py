import asyncio

import pytest
from msgspec import structs
from PySide6 import __version_info__ as qt_version
from PySide6.QtCore import QMimeData, QObject, QPoint, QPointF, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices, QDragEnterEvent, QDropEvent, QTextDocumentFragment
from PySide6.QtWidgets import QFileDialog, QLabel, QLineEdit

from desktop_app.model.checks import Check, Finding, Recheck, Verdict
from desktop_app.model.ids import now
from desktop_app.model.sources import Attachment
from desktop_app.ui.panel.copy_window import CopyWindow
from tests.support.blocks import cite, conversation_of, result, results, text, use
from tests.support.waiting import until
from tests.ui.panel.desk import (
    MARGIN,
    PRICE,
    REPORT,
    SURVEY,
    Desk,
    highlighted,
    page_of,
    press,
    settle,
    span_of,
)


def opened(index):
    desk = Desk()
    desk.show_sample()
    desk.panel.show_citation(desk.text, desk.citations[index], focus=True)
    return desk


def more(desk):
    desk.buttons()["More actions for this source"].click()
    return desk.menu()


@pytest.fixture
def browser():
    class Browser(QObject):
        @Slot(QUrl)
        def open(self, url):
            visited.append(bytes(url.toEncoded()).decode())

    visited, handler = [], Browser()
    QDesktopServices.setUrlHandler("https", handler, "open")
    yield visited
    QDesktopServices.unsetUrlHandler("https")


async def test_a_missing_figure_an_absent_quote_and_a_refusal_are_three_states():
    desk = opened(1)
    await until(lambda: highlighted(desk.panel.source.reader.text) == [MARGIN])
    assert "18% is not on this page. The passage says 8%." in desk.words()
    assert "Our copy\n" in desk.words()

    desk.panel.show_citation(desk.text, desk.citations[3])
    assert "The quote is not on this page." in desk.words()
    assert highlighted(desk.panel.source.reader.text) == []

    desk.panel.show_citation(desk.text, desk.citations[2])
    assert "Not checked: the site refused our download." in desk.words()
    assert not desk.panel.source.reader.isVisible()


async def test_the_live_page_opens_at_the_quote(browser):
    opened(0).buttons()["Open the live page"].click()
    assert browser == [f"{SURVEY}#:~:text=Pack%20prices%20fell%20to%20%2470%20per%20kWh."]


async def test_an_address_that_is_not_on_the_web_can_be_neither_opened_nor_downloaded():
    desk = Desk()
    desk.show(conversation_of([text("So.", cite("file:///report.html"))]))
    desk.panel.show_citation(desk.text, desk.citations[0])
    assert not {"Open the live page", "Download and check"} & set(desk.buttons())


async def test_a_download_is_asked_for_and_its_copy_opens_when_it_comes():
    desk = opened(2)
    citation = desk.citations[2]
    desk.buttons()["Download and check"].click()
    assert desk.heard["check_requested"] == [(desk.text, citation)]
    desk.panel.set_busy(desk.text, {citation.key})
    await until(lambda: "Getting the page…" in desk.words())
    assert "Download and check" not in desk.buttons()

    desk.found(citation, page_of("p Intro.", "p About half."), "About half.")
    desk.panel.set_busy(desk.text, set())
    await until(lambda: highlighted(desk.panel.source.reader.text) == ["About half."])


async def test_check_again_and_an_opinion_are_asked_for_and_the_newer_copy_can_be_read():
    desk = opened(0)
    citation, view = desk.citations[0], desk.panel.source.reader.text
    more(desk)["Check again"].trigger()
    more(desk)["Ask Claude for an opinion (paid)"].trigger()
    assert desk.heard["check_requested"] == [(desk.text, citation)]
    assert desk.heard["opinion_requested"] == [(desk.text, citation.claim_id)]

    recheck = Recheck(now(), Finding(Verdict.ABSENT), desk.store.keep(page_of("p Withdrawn.")))
    desk.turn.checks[citation.key] = structs.replace(desk.turn.checks[citation.key], recheck=recheck)
    desk.changed()
    await until(lambda: "The quote is not on the live page." in desk.words())
    assert highlighted(view) == [PRICE]
    more(desk)["Read the newer copy"].trigger()
    await until(lambda: view.toPlainText() == "Withdrawn.")


@pytest.mark.parametrize("index", [0, 2])
async def test_a_file_dropped_on_the_source_is_supplied(app, tmp_path, index):
    desk, path, data = opened(index), tmp_path / "saved page.html", QMimeData()
    await settle()
    data.setUrls([QUrl.fromLocalFile(path)])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    point = QPointF if qt_version >= (6, 12) else QPoint  # Qt 6.12 adds the one and deprecates the other.
    app.sendEvent(desk.panel.windowHandle(), QDragEnterEvent(point(200, 600), *how))
    app.sendEvent(desk.panel.windowHandle(), QDropEvent(QPointF(200, 600), *how))
    assert desk.heard["file_supplied"] == [(desk.text, desk.citations[index], path)]


async def test_a_file_can_be_chosen_in_a_dialog(tmp_path):
    desk, path = opened(2), tmp_path / "saved.html"
    path.write_text("<p>About half.</p>")
    desk.buttons()["Choose a saved file…"].click()
    dialog = await until(lambda: desk.panel.findChild(QFileDialog))
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    assert await until(lambda: desk.heard["file_supplied"]) == [(desk.text, desk.citations[2], path)]


async def test_each_source_of_a_claim_can_be_opened():
    desk = Desk()
    desk.show(conversation_of([text("So.", cite(SURVEY, "One."), cite(REPORT, "Two."))]))
    desk.panel.show_citation(desk.text, desk.citations[0])
    desk.buttons()["2"].click()
    assert "Two." in desk.words()
    assert desk.heard["citation_chosen"] == [(desk.text, desk.citations[1])]


async def test_a_cited_attachment_opens_from_the_library_and_has_no_live_page():
    desk = Desk()
    page = page_of("p Confidential terms.")
    conversation = conversation_of([])
    conversation.tip.attachments = (Attachment("terms.txt", desk.store.keep(page)),)
    conversation.tip.blocks = [
        text("So.", {"type": "char_location", "cited_text": "terms", "document_index": 0})
    ]
    conversation.tip.revision += 1
    desk.show(conversation)
    desk.panel.show_citation(desk.text, desk.citations[0])
    await until(lambda: desk.panel.source.reader.text.toPlainText() == page.text)
    assert "your document" in desk.words()
    assert "Open the live page" not in desk.buttons()


async def test_a_slow_copy_never_replaces_the_one_chosen_after_it():
    desk = Desk()
    desk.show_sample()
    price, margin, *_ = desk.citations
    gate = desk.store.slow[desk.turn.checks[price.key].copy] = asyncio.Event()
    desk.panel.show_citation(desk.text, price)
    await settle()
    desk.panel.show_citation(desk.text, margin)
    await settle()
    gate.set()
    await settle()
    assert highlighted(desk.panel.source.reader.text) == [MARGIN]


async def test_a_copy_that_cannot_be_read_says_why():
    desk = Desk()
    desk.panel.show_copy("Locked", None, desk.store.keep(None))
    await until(lambda: "The file is encrypted." in desk.words())
    assert not desk.failures


async def test_markup_from_outside_stays_text_everywhere():
    markup = '<img src="pixel.png"><b>bold</b> & more'
    desk = Desk()
    found = results(result(SURVEY, markup))
    desk.show(conversation_of([use(markup), found, text(f"`{markup}`", cite(SURVEY, markup, markup))]))
    page = page_of(f"p {markup}", f"r {markup}\t{markup}")
    finding = Finding(
        Verdict.FOUND, spans=(span_of(page, markup),), passage=markup, before=markup, after=markup
    )
    desk.turn.checks[desk.citations[0].key] = Check(finding, desk.store.keep(page))
    desk.panel.show_review()
    desk.panel.show_citation(desk.text, desk.citations[0])
    await until(lambda: desk.panel.source.reader.text.toPlainText().count(markup) == 3)

    labels = desk.panel.findChildren(QLabel)
    lists = desk.panel.searches.results, desk.panel.review.claims
    rich = [each.text() for each in labels if each.textFormat() is not Qt.TextFormat.PlainText]
    rich += [
        each.toolTip() for each in (*labels, *desk.buttons().values(), *(view.item(0) for view in lists))
    ]
    assert not any("<img" in each for each in rich)
    assert sum("<img" in QTextDocumentFragment.fromHtml(each).toPlainText() for each in rich) >= 5


async def test_a_copy_pops_out_and_stays_while_another_is_opened():
    desk = opened(1)
    desk.buttons()["Widen the panel"].click()
    assert desk.heard["widen_toggled"] == [(True,)]
    desk.buttons()["More actions for this source"].click()
    desk.menu()["Open this copy in a window of its own"].trigger()
    desk.panel.show_citation(desk.text, desk.citations[0])
    window = desk.panel.findChild(CopyWindow)
    await until(lambda: highlighted(window.view.text) == [MARGIN])
    window.close()
    await settle()
    assert not desk.failures


@pytest.mark.parametrize("index", [1, 2])
async def test_tab_is_never_trapped_and_escape_returns(app, index):
    desk = opened(index)
    await settle()
    press("n")
    start, visited = app.focusWidget(), []
    while not visited or visited[-1] is not start:
        press(Qt.Key.Key_Tab)
        visited.append(app.focusWidget())
        assert len(visited) < 30
    assert set(desk.buttons().values()) <= set(visited)
    press(Qt.Key.Key_Escape, Qt.Key.Key_Escape)
    assert desk.heard["return_requested"] == [()]
