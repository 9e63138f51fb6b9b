"""Projects, the library's list and the header, in the real window."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QMenu

from desktop_app.model.conversation import Conversation
from desktop_app.ui.project.page import SOURCES
from tests.research.test_projects import PAGE, citing
from tests.support import chat
from tests.support.batches import run
from tests.support.blocks import text
from tests.support.research import ask
from tests.support.service import Message
from tests.support.waiting import until
from tests.support.window import lay_out, named, opened_window

LEFT, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


async def place_of(user, title):
    entry, view = await user.entry(title), user.library.list
    view.doItemsLayout()
    return view.visualItemRect(view.item(view.rows.index(entry))).center()


async def select(user, *titles):
    user.library.list.clearSelection()
    for title in titles:
        QTest.mouseClick(user.library.list.viewport(), LEFT, CONTROL, await place_of(user, title))


def drop(user, point):
    view = user.library.list
    data = view.dragged()
    view.dropEvent(
        QDropEvent(QPointF(point), Qt.DropAction.MoveAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    )


async def gathered(user, service, site):
    """A project in which two conversations cite the same page."""
    project, url = await user.research.projects.find_or_make("Deal"), site.add("/a", PAGE)
    service.responder = lambda params: citing(url)
    for question in ("First?", "Second?"):
        await ask(user.research, Conversation(project_id=project.id, capture=True), question)
    return project


async def test_a_newcomer_sees_no_list_search_or_header():
    async with opened_window() as user:
        shown = user.library.list.rows, user.library.search.isVisible(), user.navigator.header.isVisible()
        assert not any(shown)
        user.library.others.click()
        menu = await user.dialog(QMenu)
        assert {"New question", "New project…", "New batch…"} <= {each.text() for each in menu.actions()}
        menu.close()
        await user.ask("First?")
        await until(user.library.search.isVisible)
        assert user.navigator.header.title.text() == "First?"


async def test_several_entries_are_dragged_exported_deleted_and_brought_back(service, tmp_path):
    async with opened_window() as user:
        await user.research.projects.find_or_make("Deal")
        for question in ("First?", "Second?", "Third?"):
            await ask(user.research, None, question)
        batch = await run(user.research, 2)
        await until(lambda: len(user.listed()) == 5)
        await select(user, "First?", "Third?", batch.title)
        assert not user.navigator.is_reading
        drop(user, await place_of(user, "Deal"))
        await until(lambda: user.listed() == ["Deal", batch.title, "Third?", "First?", "Second?"])
        row, _ = await user.research.batches.rows(batch.id)
        assert (await user.research.store.open(row.conversation_id)).project_id is not None

        await select(user, "First?", "Second?")
        user.library.list.menu_requested.emit(user.library.list.selected(), QPoint())
        user.choose(await user.dialog(QMenu), "Export")
        dialog = await user.dialog()
        named(dialog, "Format").choose(".md")
        await user.click("Export…", dialog)
        await user.pick_file(path := tmp_path / "both.md")
        await until(path.exists)
        assert [each in path.read_text() for each in ("First?", "Second?", "Third?")] == [True, True, False]

        await select(user, "First?", "Second?", batch.title)
        user.library.list.delete_requested.emit(user.library.list.selected())
        await until(lambda: user.listed() == ["Deal", "Third?"])
        await user.click("Undo")
        await until(lambda: len(user.listed()) == 5)


async def test_the_header_leads_to_the_project_and_a_source_to_its_claims(service, site):
    async with opened_window() as user:
        project = await gathered(user, service, site)
        await user.open_saved("Deal")
        await user.open_saved("First?")
        header, page = user.navigator.header, user.session.controllers.project.page
        assert (header.project.text().strip(), header.title.text()) == ("Deal", "First?")
        header.project.click()
        await until(
            lambda: user.navigator.open_id == project.id and page.tabs.tabText(SOURCES) == "Sources 1"
        )
        page.tabs.setCurrentIndex(SOURCES)
        first, second = await until(lambda: page.source.claims.rows)
        assert (first.text, page.sources.current.use) == ("Revenue rose 12% in 2026.", "2 claims · 1 copy")
        page.source.claims.entered_row.emit(second)
        await until(lambda: header.title.text() == "Second?")


async def test_an_added_source_is_highlighted_and_found(site):
    async with opened_window() as user:
        await user.research.projects.find_or_make("Deal")
        await user.open_saved("Deal")
        page = user.session.controllers.project.page
        await until(page.isVisible)
        page.add_address.click()
        dialog = await user.dialog()
        dialog.findChild(QLineEdit).setText(site.add("/a", PAGE))
        await user.click("Add", dialog)
        reader = page.source.reader.text
        await until(lambda: reader.find("Revenue rose 12%"))
        await user.click("Highlight")
        (highlight,) = await until(lambda: page.source.highlights.rows)
        assert highlight.text == "Revenue rose 12%"
        assert "Revenue rose 12%" in [each.cursor.selectedText() for each in reader.extraSelections()]

        user.navigator.begin_new()
        user.library.search.setText("timetable")
        found = await until(lambda: [each for each in user.library.list.rows if each.hit])
        user.library.list.chosen.emit(found[0])
        await until(lambda: "timetable" in [each.cursor.selectedText() for each in reader.extraSelections()])
        await until(lambda: reader.find("rose 12"))
        await user.click("Remove highlight")
        await until(lambda: not page.source.highlights.rows)


async def test_search_shows_a_source_once_and_is_narrowed(service, site):
    async with opened_window() as user:
        await gathered(user, service, site)
        await ask(user.research, None, "The timetable?")

        def found():
            return [(each.icon, each.hit.others) for each in user.library.list.rows if each.hit]

        await until(user.library.search.isVisible)
        user.library.search.setText("timetable")
        await until(lambda: found() == [("message-square", 0), ("globe", 1)])
        named(user.library, "Filter by project").click()
        user.choose(await user.dialog(QMenu), "Deal")
        await until(lambda: found() == [("globe", 1)])


async def test_a_long_conversation_has_an_outline():
    async with opened_window() as user:
        first = await user.ask("First?")
        assert " Outline" not in chat.buttons(user.window)
        await user.ask("Second?")
        await user.ask("Third?")
        await user.click("Outline")
        user.choose(await user.dialog(QMenu), "First?")
        await until(lambda: user.navigator.turn is first)


async def test_ask_these_sources_sends_saved_passages_and_only_when_chosen(service, site):
    async with opened_window() as user:
        project = await gathered(user, service, site)
        service.responder = lambda params: Message([text("Yes.")])
        await user.open_saved("Deal")
        await user.click("Ask these sources")
        await user.sees("Passages of this project's sources")
        user.navigator.begin_new(project.id)
        assert not user.session.controllers.composer.options.from_sources
        user.choose("Research", "Ask these sources")
        await user.ask("Revenue?")
        sent = next(each for each in service.accepted if "Revenue?" in str(each["messages"]))
        assert (sent["messages"][0]["content"][0]["type"], sent.get("tools")) == ("search_result", None)
        assert user.conversation.project_id == project.id


async def test_a_narrow_header_keeps_its_room_for_the_title():
    async with opened_window() as user:
        project = await user.research.projects.find_or_make("Harbour landlords: credit review")
        memo = await user.research.memos.create("Exposure to the eastern quay", project.id)
        await user.session.controllers.memo.open(memo.id)
        header = user.navigator.header
        await until(header.project.isVisible)
        for width, is_project_named in ((1600, True), (1024, False), (1600, True)):
            user.window.resize(width, 700)
            user.window.share_width()
            lay_out(user.window)
            assert bool(header.project.text()) is is_project_named
            assert header.title.width() >= 170
