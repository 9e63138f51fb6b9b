"""Finds a command by a few letters of its name."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from msgspec import Struct
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from desktop_app.system.tasks import Tasks
from desktop_app.text.folding import fold, fold_typed
from desktop_app.ui.icons import draw_icon
from desktop_app.ui.theme import SMALL, colours, font, px
from desktop_app.ui.widgets.basic import column, frame, label
from desktop_app.ui.widgets.forms import line
from desktop_app.ui.widgets.painting import draw_box, draw_line, text_width
from desktop_app.ui.widgets.prompts import accepted, fit
from desktop_app.ui.widgets.rows import RowList, RowState
from desktop_app.ui.widgets.shortcuts import bind
from desktop_app.ui.window.commands import Command

_PAGE = 8


class CommandRow(Struct, frozen=True):
    """One thing to do, with the menu that holds it and its shortcut."""

    title: str
    menu: str
    shortcut: str
    is_checked: bool
    start: Callable[[], object]

    @property
    def key(self) -> object:
        return self.title

    def describe(self) -> str:
        return ", ".join(filter(None, (self.title, "on" if self.is_checked else "", self.shortcut)))

    def height(self, width: int) -> int:
        return px(32)

    def paint(self, painter: QPainter, area: QRect, look: RowState) -> None:
        named, small = colours(), font(SMALL)
        if look.current or look.hovered:
            draw_box(
                painter, area.adjusted(0, 1, -10, -1), 7, named.accent_wash if look.current else named.hover
            )
        words = area.adjusted(10, 0, -18, 0)
        if self.shortcut:
            width = text_width(self.shortcut, small)
            draw_line(
                painter, words.adjusted(words.width() - width, 0, 0, 0), self.shortcut, small, named.muted
            )
            words.setRight(words.right() - width - px(10))
        words.setLeft(words.left() + draw_line(painter, words, self.title, font(), named.text) + px(6))
        if self.is_checked:
            draw_icon(painter, "check", words.left(), words.center().y() + 1, named.muted, 14)


class Palette(QDialog):
    """Lists the commands that match what is typed. Enter or a click accepts the current one."""

    def __init__(self, parent: QWidget, rows: list[CommandRow]) -> None:
        super().__init__(parent, Qt.WindowType.Popup)  # A click anywhere else closes it.
        self._rows = rows
        self.field = line("", "Type a command", name="Command")
        self.list: RowList[CommandRow] = RowList("Commands")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.itemClicked.connect(self.accept)
        self._nothing = label("No command here has those words.", "muted")
        self._nothing.setContentsMargins(10, 0, 0, 0)
        self.setWindowTitle("Find a command")
        self.setLayout(column(frame("popup", column(self.field, self._nothing, self.list, margin=10))))
        self.field.textChanged.connect(self._show_matches)
        for keys, step in (("Down", 1), ("Up", -1), ("PgDown", _PAGE), ("PgUp", -_PAGE)):
            bind(self.field, keys, partial(self._step, step))
        self.field.returnPressed.connect(self._accept_current)
        self._show_matches("")
        fit(self, 520, 400)
        self.move(parent.mapToGlobal(QPoint((parent.width() - self.width()) // 2, px(60))))
        self.field.setFocus()

    def _accept_current(self) -> None:
        if self.list.current:
            self.accept()

    def _show_matches(self, typed: str) -> None:
        self.list.set_rows(_matching(self._rows, typed))
        self._nothing.setVisible(not self.list.rows)
        self.list.setCurrentRow(0)
        self._step(0)

    def _step(self, step: int) -> None:
        self.list.setCurrentRow(max(0, min(self.list.currentRow() + step, self.list.count() - 1)))
        current = self.list.current
        self.field.setAccessibleDescription(current.describe() if current else self._nothing.text())


async def choose_command(parent: QWidget, commands: Iterable[Command], tasks: Tasks) -> None:
    """Offer the commands that apply, and start the chosen one once the focus is back where it was."""
    scratch = QMenu(parent)
    palette = Palette(parent, list(_rows_of(commands, scratch, tasks)))
    try:
        if await accepted(palette, is_modal=False) and (chosen := palette.list.current):
            chosen.start()
    finally:
        scratch.deleteLater()


def _rows_of(commands: Iterable[Command], scratch: QMenu, tasks: Tasks) -> Iterator[CommandRow]:
    """Yield what applies now. A submenu gives a row for each item, which lives as long as `scratch`."""
    for command in commands:
        menu = command.group.menu
        if command.run and command.applies():
            is_checked = bool(command.checked and command.checked())
            yield CommandRow(command.title, menu, command.shortcut, is_checked, partial(command.start, tasks))
        elif command.fill and command.applies():
            command.fill(submenu := scratch.addMenu(""))
            for item in submenu.actions():
                if item.isEnabled() and item.text() and not item.menu():
                    title = f"{command.title}: {item.iconText().strip()}"
                    yield CommandRow(title, menu, "", item.isChecked(), item.trigger)


def _matching(rows: list[CommandRow], typed: str) -> list[CommandRow]:
    """Keep the rows that hold each typed word. Those whose own words begin so come first."""
    words = fold_typed(typed).split()

    def rank(row: CommandRow) -> tuple[int, bool]:
        title = fold(row.title)
        return sum(f" {word}" not in f" {title}" for word in words), not title.startswith(" ".join(words))

    return sorted(
        (row for row in rows if all(word in fold(f"{row.title} {row.menu}") for word in words)), key=rank
    )
