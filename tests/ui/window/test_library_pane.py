import asyncio
import subprocess
import sys

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Status
from desktop_app.ui.library import deleting, page
from tests.support.blocks import cite, text
from tests.support.pages import html_page
from tests.support.research import ask, files_holding, opened, start
from tests.support.service import Message
from tests.support.streams import searched
from tests.support.waiting import until
from tests.support.window import named, opened_window


async def pick(user, title, item):
    user.library.list.menu_requested.emit([(await user.entry(title)).summary], QPoint())
    user.choose(await user.dialog(QMenu), item)


async def test_rename_pin_and_file_in_a_project(service):
    async with opened_window() as user:
        await user.ask("Older?")
        await user.press("Ctrl+N")
        await user.ask("Newer?")
        await pick(user, "Older?", "Rename")
        named(await user.dialog(), "Title").setText("<b>R&D</b>")
        await user.click("Rename")
        await pick(user, "<b>R&D</b>", "Pin")
        await until(lambda: user.listed() == ["<b>R&D</b>", "Newer?"])

        user.choose("File", "New project")
        dialog = await user.dialog()
        named(dialog, "Name").setText("Diligence")
        named(dialog, "Source profile").choose("Academic")
        await user.click("Save", dialog)
        await pick(user, "Diligence", "New question here")
        await user.ask("Filed?")
        assert "arxiv.org" in service.accepted[-1]["tools"][0]["allowed_domains"]
        await until(lambda: user.listed() == ["<b>R&D</b>", "Diligence", "Filed?", "Newer?"])


async def test_delete_can_be_undone_and_then_leaves_no_trace(home, monkeypatch):
    async with opened_window() as user:
        await user.ask("About Zanzibarite?")
        await pick(user, "About Zanzibarite?", "Delete")
        await until(lambda: not user.listed())
        await user.click("Undo")
        await until(lambda: user.listed() == ["About Zanzibarite?"] and user.navigator.is_reading)

        user.field.insertPlainText("more on Zanzibarite")
        monkeypatch.setattr(deleting, "UNDO_SECONDS", 0.01)
        user.choose("Edit", "Delete it")
        await until(lambda: not user.listed() and not files_holding(home, "Zanzibarite"))


async def test_closing_the_window_finishes_a_deletion(home):
    async with opened_window() as user:
        await user.ask("About Zanzibarite?")
        user.choose("Edit", "Delete it")
        await user.sees("Deleted")
    assert not files_holding(home, "Zanzibarite")


async def test_search_as_you_type_leads_to_a_match_in_an_old_version(service):
    service.reply(Message([text("AT&T grew by 3.5% that year.")]))
    async with opened_window() as user:
        old = await user.ask("Telecoms?")
        await user.click("Retry")
        await user.settled(await user.next_turn(1))
        await user.press("Ctrl+N")
        await user.press("Ctrl+K")
        user.library.search.setText("at&t")
        entry = await until(lambda: next((each for each in user.library.list.rows if each.hit), None))
        assert "AT&T grew" in entry.detail
        await user.press("Return")
        await until(lambda: user.navigator.turn and user.navigator.turn.id == old.id)


async def test_a_follow_up_by_command_appears_in_the_open_conversation():
    async with opened_window() as user:
        await user.ask("First?")
        command = [sys.executable, "-m", "desktop_app", "ask", "Second?", "--continue", user.conversation.id]
        await asyncio.to_thread(subprocess.run, command, check=True, capture_output=True)
        await until(lambda: len(user.conversation.branch()) == 2)
        third = await user.ask("Third?")
        assert [turn.question for turn in user.conversation.before(third)] == ["First?", "Second?"]


async def test_a_question_is_taken_before_the_window_has_seen_another_process_finish(home, service):
    async with opened_window() as user, opened(home) as other:
        await user.ask("First?")
        service.reply(Message([text("Slowly.")], hang_after=2))
        _, second = await start(other, await other.store.open(user.conversation.id), "Second?")
        await until(lambda: service.hanging)
        await user.research.store.refresh()
        service.release()
        await other.settled(second)
        third = await user.ask("Third?")
        assert [(turn.question, turn.status) for turn in user.conversation.before(third)] == [
            ("First?", Status.COMPLETE),
            ("Second?", Status.COMPLETE),
        ]


async def test_a_damaged_library_is_set_aside_and_a_backup_restored(home, tmp_path):
    async with opened_window() as user:
        await user.ask("Worth keeping?")
        user.choose("File", "Back up")
        await user.pick_file(tmp_path / "backup.db")
        await until((tmp_path / "backup.db").exists)
    (home / "library.db").write_bytes(b"scrambled" * 1000)
    async with opened_window() as user:
        await user.sees("is damaged")
        await user.click("Set it aside and start a new library")
        await user.click("Restore from a backup…")
        await user.pick_file(tmp_path / "backup.db")
        await user.open_saved("Worth keeping?")
    assert [each.read_bytes() for each in home.glob("library.damaged-*.db")] == [b"scrambled" * 1000]


async def test_undo_holds_after_delete_was_pressed_twice(home, monkeypatch):
    monkeypatch.setattr(deleting, "UNDO_SECONDS", 0.5)
    async with opened_window() as user:
        await user.ask("Disposable?")
        disposable = user.conversation.summary
        await user.press("Ctrl+N")
        await user.ask("Worth keeping?")
        deleter = user.session.controllers.library_actions.deleter
        await asyncio.gather(*(deleter.delete([user.conversation.summary]) for _ in range(2)))
        await deleter.undo()
        # Once this later countdown has run out, so has any that Undo missed.
        await deleter.delete([disposable])
        await until(lambda: not deleter.can_undo)
        await until(lambda: not files_holding(home, "Disposable"))
        assert files_holding(home, "Worth keeping")
        await until(lambda: "Disposable?" not in user.listed())
        assert user.listed() == ["Worth keeping?"]


async def test_the_plus_beside_projects_begins_one():
    async with opened_window(demo=True) as user:
        await user.click("New project", user.library)
        assert (await user.dialog()).windowTitle() == "New project"


async def test_the_library_page_lists_all_work_and_what_is_left_to_look_at(service, site, monkeypatch):
    url = site.add("/q3", html_page("The harbour office opens in spring. " * 20, "Revenue fell 3% in 2026."))
    service.reply(Message([*searched(url), text("Revenue rose 12% in 2026.", cite(url, "Revenue fell 3%"))]))
    monkeypatch.setattr(page, "_AT_FIRST", 2)
    async with opened_window() as user:
        place = user.library.everything
        assert place.isHidden()
        project = await user.research.projects.find_or_make("Deal")
        await ask(user.research, Conversation(project_id=project.id, capture=True), "Doubted?")
        await ask(user.research, Conversation(capture=False), "Loose?")
        await user.research.memos.create("Notes")
        await until(lambda: place.button.accessibleDescription() == "3")
        await user.click("Library")
        shown = (await until(lambda: user.window.findChild(page.LibraryPage))).list

        async def lists(*titles):
            await until(lambda: [each.title for each in shown.rows[1:]] == list(titles))

        await lists("Notes", "Loose?", "Show more")
        shown.chosen.emit(shown.rows[-1])
        await lists("Notes", "Loose?", "Doubted?")
        shown.delete_requested.emit([shown.rows[2].summary])
        await lists("Notes", "Doubted?")
        assert place.button.accessibleDescription() == "2"

        for name, item, wanted in (("kind", "Memos", "Notes"), ("project", "Deal", "Doubted?")):
            for choice, titles in ((item, [wanted]), ("Any", ["Notes", "Doubted?"])):
                named(user.window, f"Filter by {name}").click()
                user.choose(await user.dialog(QMenu), choice)
                await lists(*titles)
        await user.click("To look at")
        await lists("Doubted?")
        assert shown.rows[1].detail.startswith("Deal · ")
        shown.chosen.emit(shown.rows[1])
        await until(lambda: user.navigator.is_reading)


async def test_the_status_bar_gives_the_cost_of_a_project():
    async with opened_window() as user:
        project = await user.research.projects.find_or_make("Deal")
        filed, _ = await ask(user.research, Conversation(project_id=project.id, capture=False))
        await ask(user.research, Conversation(capture=False))
        await user.open_saved("Deal")
        await until(lambda: f"This project {filed.cost} · " in named(user.window, "Spending").text())


async def test_the_status_bar_counts_an_answer_once_it_has_ended(service):
    service.reply(Message([text("A whole answer.")], hang_after=3))
    async with opened_window() as user:
        turn, line = await user.send("How did it do?"), named(user.window, "Spending")
        await until(lambda: service.hanging and turn.charges)
        line.setText("")
        user.research.events.library_changed.emit()
        assert await until(line.text) == "This month $0.00"
        service.release()
        await user.settled(turn)
        await until(lambda: line.text() == f"This conversation {turn.cost} · This month {turn.cost}")
