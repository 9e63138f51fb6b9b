"""The table of commands. Controllers declare the rows, and the menus, the palette and Help only read them."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from inspect import iscoroutine
from typing import Protocol

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from desktop_app.system.tasks import Tasks


class Group(Enum):
    """A run of items between two separators. Groups appear in the order in which they stand here."""

    NEW = ("File", "new")
    EXPORT = ("File", "export")
    BACKUP = ("File", "backup")
    APP = ("File", "app")
    CLIPBOARD = ("Edit", "clipboard")
    FIND = ("Edit", "find")
    CONVERSATION = ("Edit", "conversation")
    PANES = ("View", "panes")
    GO_TO = ("View", "go to")
    APPEARANCE = ("View", "appearance")
    QUESTION = ("Research", "question")
    EVIDENCE = ("Research", "evidence")
    TOOLS = ("Research", "tools")
    HELP = ("Help", "help")
    REVIEW_KEYS = ("", "review")
    """These are in no menu. The side panel binds them, so that they work only while it has the focus."""

    def __init__(self, menu: str, _subject: str) -> None:
        self.menu = menu


@dataclass(frozen=True)
class Command:
    """One thing that the user can do, with where it is offered and when it applies."""

    id: str
    group: Group
    label: str
    """The text in the menu, with `&` before its mnemonic."""
    run: Callable[[], object] | None = None
    """If it returns a coroutine, that is started. It is None where a pane or `fill` does the work."""
    _: KW_ONLY
    long_title: str = ""
    """Needed only where the label makes no sense outside its menu."""
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    when: Callable[[], object] | None = None
    checked: Callable[[], object] | None = None
    submenu: str = ""
    fill: Callable[[QMenu], None] | None = None
    """Makes the command a submenu, which this fills each time that it opens."""
    starts: bool = False
    """It starts new work, so it is offered beside New question, as all of `Group.NEW` are."""
    role: QAction.MenuRole = QAction.MenuRole.NoRole

    @property
    def title(self) -> str:
        """Return the command's name outside its menu."""
        return self.long_title or self.label.replace("&", "").rstrip("…")

    @property
    def shortcut(self) -> str:
        """Return its first keys, as this system writes them."""
        return (
            QKeySequence(self.keys[0]).toString(QKeySequence.SequenceFormat.NativeText) if self.keys else ""
        )

    def applies(self) -> bool:
        return self.when is None or bool(self.when())

    def start(self, tasks: Tasks) -> None:
        """Run the command, if it applies."""
        if self.run and self.applies():
            work = self.run()
            if iscoroutine(work):
                tasks.start(work)


class Controller(Protocol):
    def commands(self) -> list[Command]: ...


class CommandTable:
    """Every command of one window, by group, and within a group in the order of the controllers."""

    def __init__(self) -> None:
        self._by_id: dict[str, Command] = {}

    def add(self, controllers: Iterable[Controller]) -> None:
        for controller in controllers:
            for command in controller.commands():
                if command.id in self._by_id:
                    raise ValueError(f"Two commands have the id {command.id}.")
                self._by_id[command.id] = command

    def __getitem__(self, command_id: str) -> Command:
        return self._by_id[command_id]

    def all(self) -> list[Command]:
        groups = list(Group)
        return sorted(self._by_id.values(), key=lambda command: groups.index(command.group))
