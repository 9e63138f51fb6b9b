"""The bar in which the user types words to find, and steps through their matches."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from desktop_app.ui.widgets.basic import button, label, row


class FindBar(QFrame):
    """A field, a count and buttons. Whoever owns the text does the searching and reports the count."""

    edited = Signal()
    stepped = Signal(int)
    """The user wants the next match (1) or the previous one (-1)."""
    dismissed = Signal()
    """The user closed the bar. It is hidden afterwards, so that a listener can first move the focus."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.field = QLineEdit(placeholderText=name)
        self.field.setAccessibleName(name)
        self.field.textChanged.connect(self.edited)
        self.field.installEventFilter(self)
        self._count = label(role="muted")
        self._steps = (
            button("↑", partial(self.stepped.emit, -1), "quiet", name="Previous match (Shift+Enter)"),
            button("↓", partial(self.stepped.emit, 1), "quiet", name="Next match (Enter)"),
        )
        close = button("✕", self._dismiss, "quiet", name="Close find (Esc)")
        self.setLayout(row(self.field, self._count, *self._steps, close, spacing=3, margin=6))
        self.hide()

    @property
    def words(self) -> str:
        return self.field.text().strip()

    def open(self) -> None:
        self.show()
        self.field.setFocus()
        self.field.selectAll()

    def show_count(self, index: int, total: int) -> None:
        """Say which of `total` matches is current. The first has the `index` 0."""
        if total:
            self._count.setText(f"{index + 1:,} of {total:,}")
        else:
            self._count.setText("No matches" if self.words else "")
        for each in self._steps:
            each.setEnabled(total > 0)

    def clear_count(self) -> None:
        """Show that nothing has been searched for yet."""
        self._count.clear()
        for each in self._steps:
            each.setEnabled(True)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_override = event.type() is QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()  # Or the window would stop the answer.
            return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._dismiss()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F3):
            self.stepped.emit(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            event.ignore()

    def _dismiss(self) -> None:
        self.dismissed.emit()
        self.hide()
