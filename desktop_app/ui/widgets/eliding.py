"""A button that is too narrow for its words, of which Qt would cut off both ends."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QPushButton, QStyle, QStyleOptionButton

_SIGNS = " ▾✕↗›"
"""At the end of a button, they stay when its words are shortened."""


def paint_elided(button: QPushButton) -> None:
    option, metrics, text = QStyleOptionButton(), button.fontMetrics(), button.text()
    button.initStyleOption(option)
    words = text.rstrip(_SIGNS)
    room = metrics.horizontalAdvance(words) - (button.sizeHint().width() - button.width())
    option.text = metrics.elidedText(words, Qt.TextElideMode.ElideRight, room) + text[len(words) :]
    with QPainter(button) as painter:
        button.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, button)
