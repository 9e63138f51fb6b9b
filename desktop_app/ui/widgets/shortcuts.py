"""Keys that belong to one pane."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget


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
