"""For what may not fit a small screen or large text."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLayout, QScrollArea

from desktop_app.ui.widgets.basic import STRETCH, column, frame


class _PassWheelOn(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if is_wheel := event.type() is QEvent.Type.Wheel:
            event.ignore()
        return is_wheel


def scrolling(content: QLayout, margin: int = 0, *, fills: bool = False) -> QScrollArea:
    """Put `content` in a scroll area. It stays at the top, unless it `fills` the room."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    layout = column(margin=margin)
    area.setWidget(frame("bare", layout))  # Empty, or Qt would style its content twice.
    layout.addLayout(column(content, *(() if fills else [STRETCH])))
    # Scrolling past the model or a limit must not change it.
    for field in (*area.findChildren(QComboBox), *area.findChildren(QAbstractSpinBox)):
        field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        field.installEventFilter(_PassWheelOn(field))
    return area
