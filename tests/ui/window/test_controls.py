"""Slips of the hand, and the way of the keyboard through the window."""

import asyncio
import gc

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QLabel, QLayoutItem
from shiboken6 import Shiboken

from desktop_app.model.turn import Status
from desktop_app.ui.theme import appearance
from desktop_app.ui.widgets.prompts import confirm
from tests.support import chat
from tests.support.blocks import text
from tests.support.pages import pdf_document
from tests.support.service import Message
from tests.support.waiting import until
from tests.support.window import lay_out, named, opened_window


async def test_a_double_click_on_ask_does_not_stop_the_answer(service):
    service.reply(Message([text("A whole answer.")], hang_after=3))
    async with opened_window() as user:
        user.field.insertPlainText("How did it do?")
        await user.double_click(user.window.composer.send)
        await until(lambda: service.hanging)
        service.release()
        assert (await user.settled(user.conversation.tip)).status is Status.COMPLETE


async def test_enter_on_cancel_cancels():
    async with opened_window() as user:
        asking = asyncio.create_task(confirm(user.window, "Delete this batch?", "For good.", "Delete"))
        dialog = await user.dialog()
        await until(dialog.isActiveWindow)
        chat.buttons(dialog)["Cancel"].setFocus()
        await user.press("Return")
        assert not await asking


async def test_the_wheel_scrolls_past_an_option_without_changing_it():
    async with opened_window() as user:
        await user.press("Ctrl+Shift+O")
        dialog, usual = await user.dialog(), user.session.controllers.composer.options
        for name in ("Model", "Most searches"):
            none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
            down = QWheelEvent(QPointF(5, 5), QPointF(5, 5), QPoint(), QPoint(0, -120), *none, False)
            QApplication.sendEvent(named(dialog, name), down)
        await user.click("Use these options", dialog)
        assert await until(lambda: user.session.controllers.composer.draft.options) == usual


async def test_tab_goes_from_pane_to_pane_in_order():
    async with opened_window() as user:
        await user.ask("How did it do?")
        await until(lambda: {"Review", "Not now"} <= chat.buttons(user.window).keys())
        window, panes = user.window, []
        parts = (
            window.left,
            window.top,
            window.pages,
            window.offers,
            window.composer,
            window.right,
            window.statusBar(),
        )
        user.library.new.setFocus()
        while not panes or not user.library.new.hasFocus():
            panes.append(next(at for at, each in enumerate(parts) if each.isAncestorOf(window.focusWidget())))
            await user.press("Tab")
            assert len(panes) < 50
        assert panes == sorted(panes)
        assert set(panes) == set(range(len(parts)))


async def test_a_refused_file_does_not_keep_the_others_from_being_attached(tmp_path):
    locked, memo = tmp_path / "locked.pdf", tmp_path / "memo.txt"
    locked.write_bytes(pdf_document("Secret", locked=True))
    memo.write_text("The reserve price is secret.")
    async with opened_window() as user:
        user.window.files_dropped.emit([locked, memo])
        await user.sees("locked.pdf is encrypted")
        assert [each.attachment.name for each in user.session.controllers.composer.draft.documents] == [
            "memo.txt"
        ]


async def test_a_long_question_leaves_room_for_the_answer():
    async with opened_window() as user:
        user.window.resize(1024, 610)
        await user.ask("How did it do?")
        user.field.insertPlainText("A line\n" * 20)
        lay_out(user.window)
        assert user.field.height() > 3 * user.field.fontMetrics().lineSpacing()
        assert user.window.height() == 610
        assert user.window.pages.height() > user.field.height()


async def test_a_dialog_grows_for_its_complaint():
    async with opened_window() as user:
        await user.press("Ctrl+Shift+N")
        dialog = await user.dialog()
        await user.click("Save", dialog)
        await user.sees("Give the project a name", dialog)
        lay_out(dialog)
        wrapped = [each for each in dialog.findChildren(QLabel) if each.wordWrap()]
        assert all(each.height() >= each.heightForWidth(each.width()) for each in wrapped)


async def test_there_is_one_demo_and_its_text_size_can_be_undone_from_the_other_window():
    async with opened_window() as user:
        user.session.open_demo()
        demo = (await until(lambda: user.windows.sessions[1:]))[0]
        await demo.ready.wait()
        user.window.activateWindow()
        await until(user.window.isActiveWindow)
        user.session.open_demo()
        await until(demo.window.isActiveWindow)
        assert len(user.windows.sessions) == 2
        demo.controllers.settings.zoom(3)
        user.session.controllers.settings.zoom(0)
        assert appearance()[1] == 1


async def test_no_wrappers_of_qt_objects_pile_up(app):
    """One that outlives its object corrupts memory once the address is used again."""

    async def wrappers_after(rounds):
        for _ in range(rounds):
            user.navigator.begin_new()
            user.window.banners.say("news", "Something happened.", {"Fine": print})
            await user.press("Tab")
            user.window.banners.clear("news")
            await user.click_marker(await user.ask("Anything?"))
            await user.press("Tab")
        user.navigator.begin_new()
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return sum(isinstance(each, QLayoutItem) for each in Shiboken.getAllValidWrappers())

    async with opened_window() as user:
        assert await wrappers_after(2) == await wrappers_after(4)


async def test_a_window_that_is_made_narrow_keeps_room_for_the_answer():
    async with opened_window() as user:
        user.window.resize(1440, 800)
        await until(lambda: user.window.centralWidget().width() == 1440)
        user.window.share_width()
        user.window.resize(1024, 640)
        await until(lambda: user.window.centralWidget().width() == 1024)
        assert user.window.middle.width() >= 500
