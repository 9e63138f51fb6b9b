"""From three conversations to a memo that can be handed in, in the real window."""

import threading
import zipfile
from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QListWidget

from desktop_app.model.checks import Decision
from desktop_app.model.conversation import Project
from desktop_app.model.standing import Standing, claim_standing
from desktop_app.system.settings import Capture
from desktop_app.text.markdown.runs import MARKER
from desktop_app.text.markdown.tree import Heading, Paragraph, Text
from tests.support import chat
from tests.support.blocks import cite, result, results, text, use
from tests.support.pages import PageServer, html_page
from tests.support.research import change_settings
from tests.support.service import Message, question_in
from tests.support.waiting import until
from tests.support.window import opened_window

PRICE = "Norvane's selling price fell 5% in the third quarter."
DELIVERIES = "Deliveries from the Halden plant reached 1.3 GWh."
LOAN = "The term loan of €212 million matures in June 2029."
WAIVER = "Lenders have waived the interest-cover test until September 2027."
ORDER = "Tessaly Grid has placed a conditional order for 600 MWh."
CARBON = "The company buys all of its hard carbon from one supplier in Japan."


@pytest.fixture(autouse=True)
def site(service, monkeypatch):
    monkeypatch.setenv("QUOTETRAIL_TRUSTED_HOSTS", PageServer.host)
    with PageServer() as server:

        def answer(title, *claims, also=()):
            url = server.add(f"/{title[0]}", html_page(*(quote for _, quote in claims), *also))
            cited = (text(f"{words} ", cite(url, quote, title)) for words, quote in claims)
            return [use(title), results(result(url, title)), *cited]

        answers = {
            "Margins?": answer(
                "Quarterly results", (PRICE.replace("fell", "rose"), PRICE), (DELIVERIES, DELIVERIES)
            ),
            "Debt?": answer("Annual report", (LOAN, LOAN), (WAIVER, WAIVER), also=[CARBON]),
            "Orders?": answer("Grid news", (ORDER, ORDER), ("Tessaly Grid has paid €90 million.", ORDER)),
        }
        service.responder = lambda params: Message(answers[question_in(params)])
        yield server


async def in_a_project(user):
    change_settings(user.research, capture=Capture.ALWAYS, opinions=False)
    project = Project(name="Norvane credit review")
    await user.research.store.save_project(project)
    return project


async def ask_in(user, project, question):
    user.navigator.begin_new(project.id)
    return await user.ask(question)


async def name_the_memo(user, title):
    dialog = await user.dialog()
    dialog.findChild(QLineEdit).setText(title)
    await user.click("Create", dialog)
    user.window.activateWindow()  # There is no window manager to do it.


async def opened_memo(user):
    await user.click("Open the memo")
    return await until(lambda: user.session.controllers.memo.pane)


def words_in(pane):
    return "\n".join(line.text.replace(MARKER, "").strip() for line in pane.editor.lines)


def select(pane, words):
    at, line = next((at, line) for at, line in enumerate(pane.editor.lines) if words in line.text)
    pane.editor.select((at, line.text.index(words)), (at, line.text.index(words) + len(words)))
    pane.setFocus()


def standing(pane, words):
    claim = next(claim for claim in pane.text.claims.values() if words in claim.text)
    return claim_standing(pane.memo, claim)


async def test_three_conversations_become_a_finished_memo(tmp_path):
    async with opened_window() as user:
        project = await in_a_project(user)
        margins = await ask_in(user, project, "Margins?")
        await user.click_marker(margins)
        await user.click("Use the page's wording")
        await until(lambda: not any(check.finding.conflicts for check in margins.checks.values()))
        await user.click("Add to memo", user.navigator.transcript)
        await name_the_memo(user, "Norvane credit memo")
        await user.sees("Added to “Norvane credit memo”")

        debt = await ask_in(user, project, "Debt?")
        await user.click_marker(debt, 1)
        await user.click("Accept")
        await user.click("Add to memo", user.navigator.transcript)
        await user.sees("Added to")

        orders = await ask_in(user, project, "Orders?")
        await user.click_marker(orders, 1)
        await user.click("Reject")
        await until(lambda: any(each.decision is Decision.REJECTED for each in orders.reviews.values()))
        await user.click("Add to memo", user.navigator.transcript)
        pane = await opened_memo(user)
        assert words_in(pane) == f"{PRICE} {DELIVERIES}\n{LOAN} {WAIVER}\n{ORDER}"
        assert standing(pane, "waived") is Standing.ACCEPTED

        select(pane, "2027")
        QTest.keyClicks(pane.editor, "2028")
        waiver = pane.editor.mark_at_caret().claim_id
        assert [pill.label for pill in pane.editor.markers.pills_of(waiver)] == ["2 rechecking"]
        await until(lambda: [pill.label for pill in pane.editor.markers.pills_of(waiver)] == ["2 !"])
        await user.sees("Saved just now")

        user.choose("File", "Export what is open")
        await user.sees("This memo has 1 doubted claim.", await user.dialog())
        await user.click("Review them", await user.dialog())
        user.window.activateWindow()
        await until(user.navigator.panel.review.claims.hasFocus)
        await user.click("Use the page's wording")
        await until(lambda: WAIVER in words_in(pane))
        pane.setFocus()
        await user.press("Ctrl+Z")
        assert "September 2028" in words_in(pane)
        await user.press("Ctrl+Shift+Z")
        await until(lambda: standing(pane, "waived") is not Standing.DOUBTED)

        await user.click("Export", user.navigator.header)
        (await user.dialog()).accept()
        await user.pick_file(tmp_path / "memo.docx")
        await until((tmp_path / "memo.docx").exists)
    with zipfile.ZipFile(tmp_path / "memo.docx") as written:
        body, notes = (written.read(f"word/{name}.xml").decode() for name in ("document", "footnotes"))
    assert body.count("<w:footnoteReference ") == 5
    assert all(words in body for words in ("Norvane credit memo", "fell", "conditional order"))
    assert not any(words in body for words in ("rose", "€90", "Margins?", "rejected", "2028"))
    assert all(title in notes for title in ("Quarterly results", "Annual report", "Grid news"))


async def test_a_claim_is_pasted_from_an_answer_and_a_passage_is_cited():
    async with opened_window() as user:
        project = await in_a_project(user)
        debt = await ask_in(user, project, "Debt?")
        await user.click("Copy with sources")
        user.choose("File", "New memo")
        await name_the_memo(user, "Debt")
        pane = await until(lambda: user.session.controllers.memo.pane)
        assert pane.memo.project_id == project.id
        await user.press("Ctrl+V")
        await until(lambda: len(pane.text.citations) == len(debt.checks) == 2)
        assert words_in(pane) == f"{LOAN} {WAIVER}"

        await user.press("Return")
        QTest.keyClicks(pane.editor, "Norvane buys its hard carbon from 1 supplier in Japan.")
        await until(lambda: pane.editor.unsourced_at(pane.editor.caret))
        caret, (_, box) = pane.editor.caret, next(pane.editor.pills_in_sight())
        QTest.mouseClick(pane.editor.viewport(), Qt.MouseButton.LeftButton, pos=box.center().toPoint())
        copy = user.navigator.panel.source.reader.text
        await until(lambda: CARBON in copy.toPlainText())
        pane.editor.select(caret)
        copy.setTextCursor(copy.document().find(CARBON))
        await user.click("Cite this")
        assert [each.quote for each in pane.text.citations][2:] == [CARBON]
        assert not pane.text.unsourced
        assert not chat.buttons(user.window).get("Cite this")
        QApplication.clipboard().clear()


async def memo_on_debt(user):
    await ask_in(user, await in_a_project(user), "Debt?")
    await user.click("Add to memo", user.navigator.transcript)
    await name_the_memo(user, "Debt")
    pane = await opened_memo(user)
    await user.press("Ctrl+End")
    await user.press("Return")
    return pane


async def test_a_source_is_found_for_one_statement_and_another_is_marked_as_a_view():
    async with opened_window() as user:
        pane = await memo_on_debt(user)
        QTest.keyClicks(pane.editor, "Norvane buys all of its hard carbon from one supplier in Japan.")
        await until(lambda: pane.editor.unsourced_at(pane.editor.caret))
        await user.press("Ctrl+Return")
        await user.sees(CARBON, pane)
        await user.click("Cite this passage")
        await until(lambda: standing(pane, "carbon") is Standing.FOUND)
        await user.press("Ctrl+Z")
        assert len(pane.text.unsourced) == 1
        await user.press("Ctrl+Return")
        await user.click("Mark as my own view")
        await until(lambda: not pane.text.unsourced)
        view = pane.editor.mark_at_caret().claim_id
        await until(lambda: [pill.label for pill in pane.editor.markers.pills_of(view)] == ["my view"])


async def test_a_draft_is_one_step_keeps_what_was_typed_and_leaves_a_version(service):
    async with opened_window() as user:
        pane = await memo_on_debt(user)
        typed = threading.Event()
        service.responder = lambda _: typed.wait(10) and Message([text("The debt is manageable.")])
        await user.click("Draft with Claude" if pane.toolbar.draft.text().endswith("Claude") else "Draft")
        await user.click("Draft", await user.dialog())
        user.window.activateWindow()
        await until(lambda: user.session.controllers.assisting.is_drafting)
        QTest.keyClicks(pane.editor, "Typed meanwhile")
        before = words_in(pane)
        typed.set()
        await until(lambda: not user.session.controllers.assisting.is_drafting)
        assert words_in(pane).split("\n") == ["The debt is manageable.", "Typed meanwhile"]
        pane.editor.undo()
        assert words_in(pane) == before
        pane.editor.redo()

        user.choose("Edit", "Earlier versions")
        versions = (await user.dialog()).findChild(QListWidget)
        versions.setCurrentItem(versions.findItems("Before Claude's draft", Qt.MatchFlag.MatchContains)[0])
        await user.click("Go back to this", await user.dialog())
        await until(lambda: words_in(pane) == before)


async def test_a_project_s_export_says_what_stands_against_its_memo():
    async with opened_window() as user:
        pane = await memo_on_debt(user)
        QTest.keyClicks(pane.editor, "Norvane has 900 staff at its Halden plant.")
        await user.open_saved("Norvane credit review")
        await until(lambda: not user.session.controllers.memo.pane)
        user.navigator.header.export.click()
        await user.sees("The memo “Debt” has 1 unsourced statement.", await user.dialog())
        await user.click("Review them", await user.dialog())
        await until(lambda: user.session.controllers.memo.pane is pane)


async def test_a_source_from_the_web_is_cited_and_goes_with_its_words_to_another_memo(service, site):
    staff = "Norvane has 900 staff at its Halden plant."
    url = site.add("/staff", html_page(staff))
    async with opened_window() as user:
        first = await memo_on_debt(user)
        service.responder = lambda _: Message(
            [use("staff"), results(result(url)), text(staff, cite(url, staff))]
        )
        QTest.keyClicks(first.editor, staff)
        await until(lambda: first.editor.unsourced_at(first.editor.caret))
        await user.press("Ctrl+Return")
        await user.sees("Find a source", first)
        await until(lambda: chat.buttons(first)["Search the web"].isEnabled())
        await user.click("Search the web")
        await user.sees("1 passage on the web")
        await user.click("Cite this passage")
        await until(lambda: standing(first, "staff") is Standing.FOUND)

        await user.press("Ctrl+A")
        await user.press("Ctrl+C")
        user.choose("File", "New memo")
        await name_the_memo(user, "Second")
        await until(lambda: user.session.controllers.memo.pane is not first)
        second = user.session.controllers.memo.pane
        await user.press("Ctrl+V")
        await until(
            lambda: words_in(second) == words_in(first) and standing(second, "staff") is Standing.FOUND
        )
        QApplication.clipboard().clear()


async def test_a_draft_of_one_section_leaves_the_others_and_selects_none_of_its_own_words(service):
    async with opened_window() as user:
        pane = await memo_on_debt(user)
        pane.editor.insert_below(
            (Heading(2, (Text("Outlook"),)), Paragraph((Text("Sales may double soon."),)))
        )
        select(pane, "may double")
        service.responder = lambda _: Message([text("## Outlook\n\nThe order book is thin.")])
        pane.toolbar.draft.click()
        (await user.dialog()).findChild(QComboBox).setCurrentText("The section “Outlook”")
        await user.click("Draft", await user.dialog())
        await until(lambda: "thin" in words_in(pane))
        assert words_in(pane) == f"{LOAN} {WAIVER}\nOutlook\nThe order book is thin."
        assert not pane.editor.textCursor().hasSelection()


async def test_the_demo_has_a_project_with_a_memo():
    async with opened_window(demo=True) as user:
        await user.open_saved("Norvane credit review")
        await user.open_saved("Norvane Cells: credit memo")
        pane = user.session.controllers.memo.pane
        await user.research.memos.settled(pane.memo)
        standings = Counter(claim_standing(pane.memo, claim) for claim in pane.text.claims.values())
        assert (standings[Standing.DOUBTED], standings[Standing.UNSOURCED], standings[Standing.FOUND]) == (
            1,
            1,
            8,
        )
