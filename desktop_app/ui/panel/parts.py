"""Small parts that the tabs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop_app.ui.widgets.basic import STRETCH, column, label

MARGIN = 12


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


def holds_focus(widget: QWidget) -> bool:
    focused = widget.window().focusWidget()
    return focused is not None and widget.isAncestorOf(focused)
