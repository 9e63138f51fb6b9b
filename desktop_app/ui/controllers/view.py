"""The window's own commands."""

from functools import partial

from PySide6.QtGui import QAction, QKeySequence

from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

_EDITING = (
    ("&Undo", "undo", QKeySequence.StandardKey.Undo),
    ("Red&o", "redo", QKeySequence.StandardKey.Redo),
    ("Cu&t", "cut", QKeySequence.StandardKey.Cut),
    ("&Copy", "copy", QKeySequence.StandardKey.Copy),
    ("&Paste", "paste", QKeySequence.StandardKey.Paste),
    ("Select &all", "selectAll", QKeySequence.StandardKey.SelectAll),
)


class ViewController:
    """Offers the commands that need only the window: its panes, the focus and the clipboard."""

    def __init__(self, window: MainWindow, navigator: Navigator) -> None:
        self._window = window
        self._navigator = navigator

    def commands(self) -> list[Command]:
        navigator = self._navigator
        return [
            Command(
                "question.new",
                Group.NEW,
                "&New question",
                navigator.begin_new,
                keys=(QKeySequence.StandardKey.New,),
            ),
            Command(
                "app.quit",
                Group.APP,
                "&Quit",
                self._window.close,
                keys=("Ctrl+Q",),
                role=QAction.MenuRole.QuitRole,
            ),
            *self._editing_commands(),
            Command(
                "conversation.find",
                Group.FIND,
                "&Find in the conversation or memo",
                partial(self._call_page, "open_find"),
                keys=(QKeySequence.StandardKey.Find,),
                when=lambda: navigator.has_claims,
            ),
            Command(
                "view.library",
                Group.PANES,
                "Show the &library",
                self._toggle_library,
                keys=("Ctrl+B",),
                checked=self._window.left.isVisible,
            ),
            Command(
                "view.panel",
                Group.PANES,
                "Show the side &panel",
                self._toggle_panel,
                keys=("Ctrl+J",),
                checked=lambda: self._window.wants_panel,
            ),
            Command(
                "go.question",
                Group.GO_TO,
                "Go to the &question",
                self._window.composer.setFocus,
                keys=("Ctrl+L",),
                when=self._window.composer.isVisible,
            ),
            Command(
                "go.answer",
                Group.GO_TO,
                "Go to the &answer",
                navigator.transcript.focus_answer,
                keys=("Ctrl+I",),
                when=lambda: navigator.is_reading,
            ),
        ]

    def _editing_commands(self) -> list[Command]:
        """List the editing commands. Each calls the method of its name on the widget that has the focus."""
        return [
            Command(
                f"edit.{method}",
                Group.CLIPBOARD,
                label,
                partial(self._call_focused, method),
                keys=(keys,),
                when=partial(self._focused_can, method),
            )
            for label, method, keys in _EDITING
        ]

    def _focused_can(self, method: str) -> bool:
        return hasattr(self._window.focusWidget(), method)

    def _call_focused(self, method: str) -> None:
        getattr(self._window.focusWidget(), method)()

    def _call_page(self, method: str) -> None:
        getattr(self._window.pages.currentWidget(), method)()

    def _toggle_library(self) -> None:
        self._window.left.setVisible(self._window.left.isHidden())

    def _toggle_panel(self) -> None:
        self._window.set_panel_wanted(not self._window.wants_panel)
