"""A row of buttons of which one is pressed, for choosing between views of one thing."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QButtonGroup, QWidget

from desktop_app.ui.theme import colours
from desktop_app.ui.widgets.basic import button, row


class Segments(QWidget):
    """Shows the choice as a raised segment on a track."""

    chosen = Signal(int)
    """Carries the position of the segment that the user pressed, if it was not pressed already."""

    def __init__(self, *names: str) -> None:
        super().__init__()
        self._current = 0
        self._buttons = [button(name, role="quiet") for name in names]
        self._group = QButtonGroup(self)
        for position, each in enumerate(self._buttons):
            each.setCheckable(True)
            self._group.addButton(each, position)
        self._group.idClicked.connect(self._on_clicked)
        self.setLayout(row(*self._buttons, spacing=0, margin=2))
        self.set_current(0)

    def rename(self, position: int, name: str) -> None:
        self._buttons[position].setText(name)

    def set_current(self, position: int) -> None:
        self._current = position
        self._buttons[position].setChecked(True)
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Polish, QEvent.Type.StyleChange):
            for each in self._buttons:
                each.setStyleSheet(f"QPushButton:checked {{ color: {colours().text}; background: none }}")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours().neutral_wash))
            painter.drawRoundedRect(self.rect(), 8, 8)
            painter.setBrush(QColor(colours().page))
            painter.drawRoundedRect(self._buttons[self._current].geometry(), 6, 6)

    def _on_clicked(self, position: int) -> None:
        if position != self._current:
            self.set_current(position)
            self.chosen.emit(position)
