"""The Help menu."""

from collections.abc import Callable

from PySide6.QtGui import QAction

from desktop_app.system.settings import SettingsFile
from desktop_app.system.tasks import Tasks
from desktop_app.ui.window.commands import Command, CommandTable, Group
from desktop_app.ui.window.main_window import MainWindow

_PALETTE = "help.palette"


class HelpController:
    """Offers the command palette, the list of shortcuts, the demo and the About box."""

    def __init__(
        self,
        window: MainWindow,
        settings: SettingsFile,
        table: CommandTable,
        tasks: Tasks,
        open_demo: Callable[[], None],
    ) -> None:
        self._window = window
        self._settings = settings
        self._table = table
        self._tasks = tasks
        self._open_demo = open_demo

    def commands(self) -> list[Command]:
        return [
            Command(_PALETTE, Group.HELP, "Find a &command…", self._show_palette, keys=("Ctrl+Shift+P",)),
            Command("help.shortcuts", Group.HELP, "&Keyboard shortcuts", self._show_shortcuts, keys=("F1",)),
            *self._demo_commands(),
            Command(
                "help.about",
                Group.HELP,
                "&About Quotetrail",
                self._show_about,
                role=QAction.MenuRole.AboutRole,
            ),
        ]

    def _demo_commands(self) -> list[Command]:
        if self._window.is_demo:
            return []
        return [Command("help.demo", Group.HELP, "Try the &demo", self._open_demo)]

    async def _show_palette(self) -> None:
        from desktop_app.ui.window.palette import choose_command

        others = [each for each in self._table.all() if each.id != _PALETTE]
        await choose_command(self._window, others, self._tasks)

    async def _show_shortcuts(self) -> None:
        from desktop_app.ui.dialogs.help import show_shortcuts

        await show_shortcuts(self._window, self._table.all())

    async def _show_about(self) -> None:
        from desktop_app.ui.dialogs.help import show_about

        await show_about(self._window, self._settings.folder)
