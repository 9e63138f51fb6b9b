"""The command palette, in the real window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop_app.ui.window.palette import Palette
from tests.support import chat
from tests.support.waiting import until
from tests.support.window import opened_window


async def typed_in_palette(user, letters=""):
    await user.press("Ctrl+Shift+P")
    palette = await user.dialog(Palette)
    await until(palette.field.hasFocus)
    QTest.keyClicks(palette.field, letters)
    return palette


def offered(palette):
    return {row.title: row.shortcut for row in palette.list.rows}


async def test_it_offers_only_what_applies_with_its_shortcut():
    async with opened_window() as user:
        palette = await typed_in_palette(user)
        assert offered(palette)["New question"] == "Ctrl+N"
        assert {"Export this answer", "Find a command"}.isdisjoint(offered(palette))
        chat.press(Qt.Key.Key_Escape)
        await until(lambda: not user.window.findChildren(Palette))
        await user.ask("What is the revenue?")
        palette = await typed_in_palette(user, "ANSW exp")
        assert offered(palette) == {"Export this answer": "Ctrl+Shift+E"}


async def test_enter_runs_the_current_row_on_what_had_the_focus():
    async with opened_window() as user:
        user.field.set_text("Half a question")
        await typed_in_palette(user, "select all")
        chat.press(Qt.Key.Key_Return)
        await until(lambda: user.field.textCursor().selectedText() == "Half a question")

        palette = await typed_in_palette(user, "show the")
        chat.press(Qt.Key.Key_Down)
        assert palette.field.accessibleDescription() == "Show the side panel, on, Ctrl+J"
        chat.press(Qt.Key.Key_Return)
        await until(user.window.right.isHidden)


async def test_words_that_match_nothing_run_nothing():
    async with opened_window() as user:
        palette = await typed_in_palette(user, "zzz")
        await user.sees("No command here", palette)
        chat.press(Qt.Key.Key_Return)
        assert palette.isVisible()
        assert QApplication.focusWidget() is palette.field


async def test_the_items_of_a_submenu_are_offered_too():
    async with opened_window() as user:
        first = await user.ask("What did R&D cost?")
        await user.ask("And the year before?")
        palette = await typed_in_palette(user, "r&d")
        assert list(offered(palette)) == ["Outline: What did R&D cost?"]
        chat.press(Qt.Key.Key_Return)
        await until(lambda: user.navigator.turn is first)
