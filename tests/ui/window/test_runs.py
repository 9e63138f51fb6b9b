import pytest
from msgspec import structs
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop_app.model.memos.memo import CitedMemo
from desktop_app.ui.panel.search_rows import ResultRow
from desktop_app.ui.runs.searches import SectionHeading, SectionSearches
from tests.support import chat
from tests.support.blocks import text
from tests.support.runs import BRIEF, FACTS, Researcher, begun, ended
from tests.support.waiting import until
from tests.support.window import named, opened_window

pytestmark = pytest.mark.anyio


async def planned(user, brief=BRIEF):
    user.choose("Research", "New research run")
    dialog = await user.dialog()
    named(dialog, "Brief").setPlainText(brief)
    await user.click("Plan", dialog)
    await user.sees("Edit the plan, then start it")


async def test_the_plan_is_edited_and_started_and_its_report_opens(connected, service):
    claude = Researcher(service)
    claude.instead["Staff"] = {"hang_after": 9}
    async with opened_window() as user:
        await planned(user)
        await user.sees("Expected: about $")
        await user.sees("then start it · about $")
        await until(lambda: user.navigator.entry)
        assert user.navigator.header.export.isHidden()
        assert claude.asked == {"plan": 1}
        for item in ("Remove", "Remove", "Move down"):
            named(user.window, "Move or remove section 1").click()
            user.choose(await until(QApplication.activePopupWidget), item)
        await user.click("Add a section")
        QTest.keyClicks(named(user.window, "Title of section 4"), "Debt")
        await user.click("Start")
        await user.sees("3 of 4 sections done")
        searches = user.window.findChild(SectionSearches)
        headings = [each.title for each in searches.rows if isinstance(each, SectionHeading)]
        assert headings == ["1  Plants", "2  Staff", "3  Orders", "4  Debt"]
        assert searches.isVisible()
        result = next(each for each in searches.rows if isinstance(each, ResultRow))
        assert "page age" in result.describe()

        await user.click("Plants")
        await user.click("Back to the run")
        await user.click("Stop and write now")
        await until(user.navigator.header.export.isVisible)
        await user.click("Open the report")
        pane = await until(lambda: user.session.controllers.memo.pane)
        assert {each.source.url for each in pane.text.citations} >= {claude.url_of("Debt")}
        assert claude.asked == dict.fromkeys(["plan", "Plants", "Staff", "Orders", "Debt", "report"], 1)
        await until(lambda: user.listed() == ["Zephyrine outlook"] * 2)
        assert not searches.isVisible()


async def test_a_run_is_paused_resumed_and_announced_and_can_be_deleted(connected, service):
    claude = Researcher(service)
    claude.instead["Debt"] = {"hang_after": 2}
    async with opened_window() as user:
        run_id = await begun(user.research)
        await user.open_saved((await user.research.runs.load(run_id)).title)
        await user.sees("4 of 5 sections done")
        await user.click("Pause")
        claude.instead["report"] = {"hang_after": 2}
        await user.click("Resume")
        await until(lambda: claude.asked["report"] and service.hanging)
        user.navigator.begin_new()
        service.release()
        await user.sees("is ready")
        run, memo = await ended(user.research, run_id)
        assert len(CitedMemo(memo).citations) == 5
        assert claude.asked == dict.fromkeys([*FACTS, "report"], 1) | {"Debt": 2}

        await user.click("Open")
        await until(lambda: user.navigator.entry and user.navigator.entry.id == run.id)
        user.navigator.header.more.click()
        user.choose(await until(QApplication.activePopupWidget), "Delete")
        await until(lambda: not user.listed())
        await user.click("Undo")
        await until(lambda: len(user.listed()) == 2)


async def test_the_demo_has_a_run_and_a_watch_that_finds_a_change():
    async with opened_window(demo=True, demo_pace=0) as user:
        await user.click("Watching")
        await user.click("Run now")
        await user.sees("Something has changed")
        user.navigator.begin_new()
        await user.click(
            await until(lambda: next((b for b in chat.buttons(user.window) if "brief" in b), None))
        )
        await user.click("Plan", await user.dialog())
        await user.click("Start")
        await user.sees("Saved as a memo")
        await user.sees("Sources disagree")


async def test_an_attached_file_goes_with_every_section_and_counts_in_the_estimate(service, tmp_path):
    claude = Researcher(service)
    (accounts := tmp_path / "accounts.txt").write_text("The mill earned 4 million in 2026. " * 6000)
    (empty := tmp_path / "empty.txt").touch()
    async with opened_window() as user:
        user.choose("Research", "New research run")
        dialog = await user.dialog()
        named(dialog, "Brief").setPlainText(BRIEF)
        for path, words in ((empty, "empty.txt"), (accounts, "Search is off")):
            await user.click("Attach…", dialog)
            await user.pick_file(path)
            await user.sees(words, dialog)
        await user.click("Plan", dialog)
        await user.sees("Edit the plan, then start it")
        await user.sees("accounts.txt")
        runs = user.research.runs
        (run,) = await runs.listed()
        without = structs.replace(run.terms, attached_tokens=0)
        assert runs.likely_usd(run.terms, 5) > 2 * runs.likely_usd(without, 5)
        assert run.cap_usd > runs.fair_cap(without)

        claude.blocks = lambda *_: [text("Nothing was found.")]
        await user.click("Start")
        await user.sees("5 of 5 sections done")
        for title in FACTS:
            request = claude.request(title)
            assert not request.get("tools")
            assert "The mill earned 4 million" in str(request["messages"])
