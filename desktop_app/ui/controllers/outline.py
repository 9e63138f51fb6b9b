"""The outline of a long conversation."""

from functools import partial

from PySide6.QtWidgets import QMenu

from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.turn import Turn
from desktop_app.research.events import Events
from desktop_app.text.markdown.tree import Heading
from desktop_app.ui.icons import icon_button
from desktop_app.ui.widgets.basic import column, frame
from desktop_app.ui.widgets.menus import add_item, passing_menu
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.navigation import Navigator

_LONG = 3
"""So many questions, or so many headings in the only answer, are worth an outline."""
_INDENT = "\u2003\u2003"


class OutlineController:
    """Lists the questions, with the headings of the answer that is being read, and goes to the chosen one."""

    def __init__(self, navigator: Navigator, events: Events) -> None:
        self._navigator = navigator
        self._button = icon_button("list-tree", "Outline", self._show_menu)
        navigator.header.add(navigator.transcript, frame("bare", column(self._button)))
        navigator.opened.subscribe(lambda _: self._offer())
        events.turn_ended.subscribe(lambda *_: self._offer())

    def commands(self) -> list[Command]:
        navigator = self._navigator
        return [
            Command("go.outline", Group.GO_TO, "&Outline", when=lambda: navigator.is_reading, fill=self._fill)
        ]

    def _offer(self) -> None:
        branch = self._navigator.conversation.branch()
        self._button.setVisible(
            len(branch) >= _LONG or sum(len(self._headings(each)) for each in branch) >= _LONG
        )

    def _show_menu(self) -> None:
        menu = passing_menu(self._button)
        self._fill(menu)
        menu.popup(self._button.mapToGlobal(self._button.rect().bottomLeft()))

    def _fill(self, menu: QMenu) -> None:
        menu.clear()
        branch, reveal = self._navigator.conversation.branch(), self._navigator.transcript.reveal
        for turn in branch:
            is_current = turn is self._navigator.turn
            add_item(menu, turn.headline, partial(reveal, turn), checked=is_current)
            for words in self._headings(turn) if is_current or len(branch) < _LONG else ():
                item = add_item(menu, words, partial(reveal, turn, words=words))
                item.setText(_INDENT + item.text())

    def _headings(self, turn: Turn) -> list[str]:
        from desktop_app.text.markdown.runs import runs_of, words_of

        document = CitedAnswer(self._navigator.conversation, turn).document
        return [
            words_of(run) for run in runs_of(tuple(each for each in document if isinstance(each, Heading)))
        ]
