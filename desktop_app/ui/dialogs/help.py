"""The Help menu's two dialogs."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QWidget

from desktop_app import __version__
from desktop_app.ui.widgets.prompts import present, tell
from desktop_app.ui.widgets.text_table import TextTable
from desktop_app.ui.window.commands import Command

_IN_PANES = (
    ("Ask; start a new line", "Enter; Shift+Enter"),
    ("In an answer: next and previous marker", "Tab; Shift+Tab"),
    ("In a memo: next and previous marker", "F8; Shift+F8"),
    ("In an answer or memo: next and previous paragraph", "Ctrl+Down; Ctrl+Up"),
    ("In an answer: select, from the marker's claim on", "Shift+arrows"),
    ("Open a marker's source; go back to it", "Enter; Esc"),
    ("In the library: open, rename, delete", "Enter; F2; Del"),
)


async def show_shortcuts(parent: QWidget, commands: Iterable[Command]) -> None:
    """List the keys that the panes' widgets answer to, and then each command that has a key."""
    rows = [(each.title, each.shortcut) for each in commands if each.keys]
    table = TextTable(
        "Keyboard shortcuts",
        {"To do this": 350, "Press": 150},
        [*_IN_PANES, *rows],
    )
    await present(parent, "Keyboard shortcuts", (590, 640), table)


async def show_about(parent: QWidget, folder: Path) -> None:
    about = (
        "A check says whether a quote and its figures are on the cited page. "
        "It does not say that the page, or the claim, is true.\n\n"
        f"Your library and settings are in {folder}.\n\n"
        f"Built with Qt {qVersion()} and PySide6, under the GNU LGPL version 3."
    )
    await tell(parent, f"Quotetrail {__version__}", about)
