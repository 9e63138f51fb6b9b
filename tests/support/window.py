"""The real window, worked as a user works it."""

import asyncio
from contextlib import asynccontextmanager

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QWidget

from desktop_app.model.turn import Status
from desktop_app.system.folders import data_folder
from desktop_app.system.settings import SettingsFile
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window_state import restore_appearance
from desktop_app.ui.wiring.event_loop import Windows
from tests.support import chat
from tests.support.waiting import until


class User:
    def __init__(self, windows, session):
        self.windows, self.session = windows, session
        self.window, self.navigator, self.research = session.window, session.navigator, session.research
        self.field, self.library = session.window.composer.field, session.controllers.library.pane

    @property
    def conversation(self):
        return self.navigator.conversation

    async def send(self, question):
        """Returns the new turn, as soon as there is one."""
        before = len(self.conversation.turns)
        self.field.setFocus()
        self.field.insertPlainText(question)
        QTest.keyClick(self.field, Qt.Key.Key_Return)
        return await self.next_turn(before)

    async def next_turn(self, before):
        await until(lambda: len(self.conversation.turns) > before)
        return self.conversation.tip

    async def ask(self, question):
        return await self.settled(await self.send(question))

    async def settled(self, turn):
        await until(lambda: turn.status is not Status.ANSWERING)
        await self.research.settled(turn)
        return turn

    async def click(self, text, within=None):
        found = await until(lambda: chat.buttons(within or self.window).get(text))
        QTest.mouseClick(found, Qt.MouseButton.LeftButton)

    async def double_click(self, control):
        """The second half comes once the first has changed what the button says."""
        before = control.text()
        QTest.mouseClick(control, Qt.MouseButton.LeftButton)
        await until(lambda: control.text() != before)
        left, centre = Qt.MouseButton.LeftButton, control.rect().center()
        second = QMouseEvent(
            QEvent.Type.MouseButtonDblClick, centre, centre, left, left, Qt.KeyboardModifier.NoModifier
        )
        QApplication.sendEvent(control, second)
        QTest.mouseRelease(control, left)

    async def sees(self, words, within=None):
        return await until(
            lambda: next((each for each in chat.labels(within or self.window) if words in each), None)
        )

    def can_see(self, words):
        return any(words in each for each in chat.labels(self.window))

    async def press(self, keys):
        await until(QApplication.focusWidget)
        QTest.keySequence(QApplication.focusWidget(), QKeySequence(keys))

    def choose(self, menu, text):
        """An item of the menu bar, or of a menu that is open."""
        menu = self.window.menus[menu] if isinstance(menu, str) else menu
        menu.aboutToShow.emit()
        item = next(each for each in menu.actions() if each.text().replace("&", "").startswith(text))
        assert item.isEnabled()
        menu.aboutToHide.emit()
        menu.close()
        item.trigger()

    async def dialog(self, kind=QDialog):
        return await until(
            lambda: next((each for each in self.window.findChildren(kind) if each.isVisible()), None)
        )

    async def pick_file(self, path):
        dialog = await self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    async def marker(self, turn, position=0):
        """The chat's text, and the centre of one of its markers."""
        text = await until(lambda: chat.answer_text(self.window, turn))
        pills = await until(lambda: chat.pills(text)[position:])
        return text, pills[0][1]

    async def click_marker(self, turn, position=0):
        text, centre = await self.marker(turn, position)
        QTest.mouseClick(text, Qt.MouseButton.LeftButton, pos=centre)

    def listed(self):
        return [entry.title for entry in self.library.list.rows if entry.kind != "heading"]

    async def entry(self, title):
        return await until(
            lambda: next((each for each in self.library.list.rows if each.title == title), None)
        )

    async def open_saved(self, title):
        entry, view = await self.entry(title), self.library.list
        view.doItemsLayout()
        centre = view.visualItemRect(view.item(view.rows.index(entry))).center()
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=centre)
        if entry.kind != "project":
            await until(lambda: self.navigator.open_id == entry.id)


def lay_out(window):
    """Let Qt finish the layout that is pending, which climbs one parent at a time."""
    before = None
    while before != (places := [each.geometry() for each in (window, *window.findChildren(QWidget))]):
        before = places
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def named(within, name):
    """The control that a screen reader calls `name`."""
    shown = [
        each for each in within.findChildren(QWidget) if each.accessibleName() == name and each.isVisible()
    ]
    assert shown, f"no control named “{name}” is in sight"
    return shown[0]


@asynccontextmanager
async def opened_window(*, demo=False, faults_expected=False, demo_pace=1.0):
    settings = SettingsFile(data_folder())
    restore_appearance(QApplication.instance())
    windows, first = Windows(settings, demo_pace=demo_pace), MainWindow(demo=demo)
    first.show()
    running = asyncio.create_task(windows.run(first))
    try:
        await until(lambda: running.done() or (windows.sessions and windows.sessions[0].ready.is_set()))
        user = User(windows, windows.sessions[0])
        user.window.activateWindow()
        await until(user.window.isActiveWindow)
        yield user
        log = user.research.settings.folder / "faults.log"
        assert faults_expected or not log.exists(), log.read_text()
    finally:
        windows.quit()
        await running
