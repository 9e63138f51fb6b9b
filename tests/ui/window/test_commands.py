"""The table of commands, and the menus and help that read it."""

import pytest
from PySide6.QtGui import QKeySequence, QShortcut

from desktop_app.ui.window.commands import Group
from tests.support.window import opened_window


async def test_no_two_commands_share_a_title_a_key_or_an_id():
    async with opened_window() as user:
        commands = user.session.controllers.commands.all()
        keys = [QKeySequence(key).toString() for each in commands for key in each.keys]
        assert len(set(keys)) == len(keys)
        assert len({each.title for each in commands}) == len(commands)
        with pytest.raises(ValueError, match="Two commands"):
            user.session.controllers.commands.add([user.session.controllers.help])


async def test_each_menu_shows_its_commands_in_the_order_of_the_table():
    async with opened_window() as user:
        commands = user.session.controllers.commands.all()
        for name, menu in user.window.menus.items():
            labels = [each.submenu or each.label for each in commands if each.group.menu == name]
            shown = [each.text() for each in menu.actions() if not each.isSeparator()]
            assert shown == list(dict.fromkeys(labels))


async def test_the_review_keys_in_the_table_are_those_that_the_panel_binds():
    async with opened_window(demo=True, demo_pace=0) as user:
        await user.click("Is sodium-ion ready for grid storage?")
        await user.settled(await user.next_turn(0))
        user.navigator.panel.show_review()
        bound = {each.key().toString() for each in user.navigator.panel.findChildren(QShortcut)}
        listed = {
            each.keys[0]
            for each in user.session.controllers.commands.all()
            if each.group is Group.REVIEW_KEYS
        }
        assert listed == {key for key in bound if len(key) == 1 and key.isalpha()}
