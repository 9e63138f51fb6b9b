"""Small parts that the tabs share."""

import re
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from desktop_app.ui.widgets.basic import STRETCH, button, column, label

MARGIN = 12
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")


class Notice(QWidget):
    """Stands where there is nothing to show, and says why and what to do."""

    def __init__(self, *actions: QWidget) -> None:
        super().__init__()
        self._title, self._body = label(role="strong", wrap=True), label(role="muted", wrap=True)
        for each in (self._title, self._body):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(STRETCH, self._title, self._body, margin=MARGIN + 4)
        for action in actions:
            layout.addWidget(action, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch(2)
        self.setLayout(layout)

    def say(self, title: str, body: str = "") -> None:
        self._title.setText(title)
        self._body.setText(body)


def bind(
    widget: QWidget,
    keys: str | QKeySequence.StandardKey,
    action: Callable[[], object],
    *,
    repeat: bool = True,
) -> None:
    """A key that works while the focus is inside `widget`. Text fields keep their letters."""
    shortcut = QShortcut(QKeySequence(keys), widget)
    shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    shortcut.setAutoRepeat(repeat)
    shortcut.activated.connect(action)


def switch(off: str, on: str, name: str) -> QPushButton:
    """A small button that stays pressed, and then offers the way back."""
    made = button(off, role="quiet", name=name)
    made.setCheckable(True)
    made.toggled.connect(lambda checked: made.setText(on if checked else off))
    return made


def isolated(text: str) -> str:
    """Arabic or Hebrew keeps its own direction inside an English line."""
    return f"\u2068{text}\u2069" if _RIGHT_TO_LEFT.search(text) else text


def holds_focus(widget: QWidget) -> bool:
    focused = widget.window().focusWidget()
    return focused is not None and widget.isAncestorOf(focused)


def passing_menu(parent: QWidget, actions: dict[str, Callable[[], object]]) -> QMenu:
    """A menu that is deleted once it has closed."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for text, action in actions.items():
        menu.addAction(text).triggered.connect(lambda _checked=False, action=action: action())
    return menu
