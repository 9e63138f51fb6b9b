"""Shows the table of commands as menus with shortcuts."""

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from desktop_app.system.tasks import Tasks
from desktop_app.ui.window.commands import Command, CommandTable, Group


class MenuBar:
    """Fills the menus. States are worked out only when a menu opens, or when a shortcut is pressed."""

    def __init__(self, menus: dict[str, QMenu], table: CommandTable, tasks: Tasks) -> None:
        self._tasks = tasks
        self._actions: dict[QAction, Command] = {}
        self._submenus: dict[str, QMenu] = {}
        for name, menu in menus.items():
            self._fill(menu, [each for each in table.all() if each.group.menu == name])
            menu.aboutToShow.connect(self._show_states)
            menu.aboutToHide.connect(self._enable_shortcuts)

    def _fill(self, menu: QMenu, commands: list[Command]) -> None:
        group: Group | None = None
        for command in commands:
            if group not in (None, command.group):
                menu.addSeparator()
            group = command.group
            if command.submenu and command.submenu not in self._submenus:
                self._submenus[command.submenu] = menu.addMenu(command.submenu)
            self._actions[self._add(self._submenus.get(command.submenu, menu), command)] = command

    def _add(self, menu: QMenu, command: Command) -> QAction:
        if fill := command.fill:
            submenu = menu.addMenu(command.label)
            submenu.aboutToShow.connect(lambda: fill(submenu))
            return submenu.menuAction()
        action = menu.addAction(command.label)
        action.setShortcuts([QKeySequence(each) for each in command.keys])
        action.setCheckable(command.checked is not None)
        action.setMenuRole(command.role)
        action.triggered.connect(lambda: command.start(self._tasks))
        return action

    def _show_states(self) -> None:
        for action, command in self._actions.items():
            action.setEnabled(command.applies())
            action.setChecked(bool(command.checked and command.checked()))

    def _enable_shortcuts(self) -> None:
        for action in self._actions:
            action.setEnabled(True)
