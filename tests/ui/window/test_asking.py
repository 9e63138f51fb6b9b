import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from desktop_app.model.turn import Status
from tests.support import chat
from tests.support.blocks import cite, result, results, text, thinking, use
from tests.support.research import change_settings, unmarked
from tests.support.service import Failure, Message, question_in
from tests.support.waiting import until
from tests.support.window import named, opened_window

URL = "https://filings.example/q3"
ANSWER = [
    thinking(),
    use("norvane margin"),
    results(result(URL, "Third quarter", "3 days ago")),
    text("The margin was 8%.", cite(URL, "Gross margin was 8%.", "Third quarter")),
]


def shown(user, turn):
    view = chat.answer_text(user.window, turn)
    return " ".join(run.text for band in view.page.bands for run in band.runs) if view else ""


def panel_rows(user):
    return [row.describe() for row in user.navigator.panel.searches.results.rows]


async def test_ask_watch_click_restart_and_follow_up(service):
    service.reply(Message(ANSWER, hang_after=12))
    async with opened_window() as user:
        assert QApplication.focusWidget() is user.field
        turn = await user.send("What is the margin?")
        await until(lambda: re.search("norvane margin.*Searching", " ".join(panel_rows(user)), re.DOTALL))
        assert user.field.toPlainText() == ""
        await until(lambda: service.hanging)
        service.release()
        await user.settled(turn)
        await until(lambda: any("Third quarter" in row and "3 days ago" in row for row in panel_rows(user)))
        await user.click_marker(turn)
        await user.sees("Gross margin was 8%.", user.navigator.panel)
        assert "‹ Found by “norvane margin”" in chat.buttons(user.navigator.panel)
        live = shown(user, turn)
        assert user.window.windowTitle() == "What is the margin? – Quotetrail"

    async with opened_window() as user:
        await user.open_saved("What is the margin?")
        assert await until(lambda: shown(user, user.conversation.tip)) == live
        follow_up = await user.ask("And last year?")
        assert follow_up.status is Status.COMPLETE
        assert unmarked(service.accepted[-1]["messages"][1]["content"]) == ANSWER
        await until(
            lambda: any(each.startswith("This conversation $0.") for each in chat.buttons(user.window))
        )
    assert not service.rejections


async def test_stop_keeps_what_arrived_and_continue_goes_on(service):
    service.reply(Message([text("A long answer that will be stopped halfway.")], hang_after=5))
    async with opened_window() as user:
        turn = await user.send("Why?")
        await until(lambda: "A long" in shown(user, turn))
        await user.click("■ Stop")
        await user.sees("this answer was stopped")
        await user.click("Continue")
        assert (await user.settled(await user.next_turn(1))).status is Status.COMPLETE
        assert service.accepted[-1]["messages"][1]["content"][0]["text"].startswith("A long")


async def test_answers_stream_on_while_another_conversation_is_open(service):
    service.reply(Message([text("Here is the first answer, at length.")], hang_after=4))
    async with opened_window() as user:
        first = await user.send("First?")
        await until(lambda: service.hanging)
        await user.press("Ctrl+N")
        assert (await user.ask("Second?")).status is Status.COMPLETE
        assert (await user.entry("First?")).describe() == "First?\nAnswering…"
        service.release()
        await user.settled(first)
        await user.open_saved("First?")
        await until(lambda: shown(user, user.conversation.tip) == "Here is the first answer, at length.")


async def test_enter_that_confirms_a_composition_sends_nothing(service):
    async with opened_window() as user:
        user.field.insertPlainText("收入")
        QApplication.sendEvent(user.field, QInputMethodEvent("zengzhang", []))
        QTest.keyClick(user.field, Qt.Key.Key_Return)
        commit = QInputMethodEvent()
        commit.setCommitString("增长")
        QApplication.sendEvent(user.field, commit)
        QTest.keyClick(user.field, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
        await user.ask("了吗？")
        assert list(map(question_in, service.accepted)) == ["收入增长\n了吗？"]


async def test_drafts_stay_with_their_conversations_and_outlive_a_restart():
    async with opened_window() as user:
        await user.ask("First?")
        user.field.insertPlainText("half a follow-up")
        await user.press("Ctrl+N")
        assert user.field.toPlainText() == ""
        user.field.insertPlainText("half a question")
    async with opened_window() as user:
        await until(lambda: user.field.toPlainText() == "half a question")
        await user.open_saved("First?")
        await until(lambda: user.field.toPlainText() == "half a follow-up")


async def test_editing_a_question_keeps_the_old_answer_and_the_draft():
    async with opened_window() as user:
        old = await user.ask("Revenue in 2025?")
        user.field.insertPlainText("my next thought")
        await user.click("Edit")
        await until(lambda: user.field.toPlainText() == "Revenue in 2025?")
        new = await user.ask(" And 2026?")
        assert user.conversation.versions(new) == [old, new]
        assert user.field.toPlainText() == "my next thought"
        await user.click("‹")
        await until(lambda: user.conversation.tip is old and shown(user, old))


async def test_a_site_that_blocks_the_crawler_can_be_removed(service):
    refusal = "The following domains are not accessible to our user agent: ['reuters.com']"
    service.reply(Failure(400, refusal))
    async with opened_window() as user:
        await user.press("Ctrl+Shift+O")
        dialog = await user.dialog()
        named(dialog, "Which sites").setCurrentIndex(1)
        named(dialog, "Sites").setPlainText("https://www.SEC.gov/, not_a_site")
        await user.click("Use these options", dialog)
        await user.sees("Not a site: “not_a_site”", dialog)
        named(dialog, "Sites").setPlainText("https://www.SEC.gov/\nreuters.com")
        await user.click("Use these options", dialog)
        await until(lambda: "Only 2 sites" in user.session.controllers.composer.buttons.sources.text())
        await user.ask("What happened?")
        await user.click("Remove the blocked sites and retry")
        await user.settled(await user.next_turn(1))
        assert service.accepted[-1]["tools"][0]["allowed_domains"] == ["sec.gov"]
        await until(lambda: "Only sec.gov" in user.session.controllers.composer.buttons.sources.text())


async def test_a_retry_counts_down_and_can_be_cancelled(service):
    service.reply(Failure(429, "Slow down", headers={"retry-after": "60"}))
    async with opened_window() as user:
        turn = await user.send("Anything?")
        await user.sees("rate limit")
        await user.click("Cancel")
        assert (await user.settled(turn)).status is Status.STOPPED


async def test_the_composer_chooses_model_and_profile(service):
    async with opened_window() as user:
        user.session.controllers.composer.buttons.model.click()
        user.choose(await user.dialog(QMenu), "Opus 5.6")
        user.session.controllers.composer.buttons.sources.click()
        user.choose(await user.dialog(QMenu), "Company filings")
        await user.ask("Who audits it?")
        assert service.accepted[0]["model"] == "claude-opus-5-6"
        assert "sec.gov" in service.accepted[0]["tools"][0]["allowed_domains"]


async def test_attaching_turns_search_off_until_it_is_turned_on(service, tmp_path):
    (tmp_path / "memo.md").write_text("Project Heron closes in March.")
    async with opened_window() as user:
        await user.click("Attach")
        await user.pick_file(tmp_path / "memo.md")
        await user.sees("Search is off")
        await user.ask("When does it close?")
        await user.ask("Are you sure?")
        assert all("tools" not in request for request in service.accepted)
        assert service.accepted[0]["messages"][0]["content"][0]["title"] == "memo.md"


async def test_a_link_in_the_question_offers_whole_pages(service):
    async with opened_window() as user:
        user.field.insertPlainText("Summarise https://filings.example/q3")
        await user.click("Let Claude read it")
        await user.ask("")
        assert [tool["name"] for tool in service.accepted[0]["tools"]] == ["web_search", "web_fetch"]


async def test_the_monthly_limit_asks_first_and_keeps_the_question(service):
    async with opened_window() as user:
        change_settings(user.research, monthly_limit=0.01)
        user.field.insertPlainText("Costly?")
        await user.press("Return")
        await user.click("Cancel", await user.dialog())
        await until(lambda: not user.can_see("over your limit"))
        assert (service.accepted, user.field.toPlainText()) == ([], "Costly?")
        await user.click("Ask")
        await user.click("Go on")
        await user.settled(await user.next_turn(0))


async def test_closing_mid_answer_asks_and_keeps_the_partial_answer(service):
    service.reply(Message([text("Half of an answer and more.")], hang_after=4))
    async with opened_window() as user:
        turn = await user.send("Why?")
        await until(lambda: "Half" in shown(user, turn))
        user.window.close()
        await user.click("Close", await user.dialog())
        await until(lambda: not user.windows.sessions)
    async with opened_window() as user:
        await user.open_saved("Why?")
        await user.sees("this answer was stopped")
        assert "Half" in shown(user, user.conversation.tip)
