"""Where a question is typed."""

from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, Qt, Signal
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from desktop_app.ui.widgets.basic import button, column, restyle, row

_MOST_LINES = 8


class QuestionField(QPlainTextEdit):
    submitted = Signal()
    escaped = Signal()
    files_dropped = Signal(list)
    focus_changed = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self._composing = False
        self.setProperty("role", "bare")
        self.setAccessibleName("Question")
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(1)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def set_text(self, text: str) -> None:
        self.setPlainText(text)
        self.moveCursor(self.textCursor().MoveOperation.End)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self._composing:  # Enter belongs to the input method, which is confirming a word.
            event.accept()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            self.submitted.emit()

    def insertFromMimeData(self, source: QMimeData) -> None:
        if paths := local_paths(source):
            self.files_dropped.emit(paths)
        else:
            super().insertFromMimeData(source)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasUrls() or super().canInsertFromMimeData(source)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focus_changed.emit(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.focus_changed.emit(False)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.FontChange:
            self._fit()

    def _fit(self) -> None:
        """It grows with the question, but leaves most of a low window to the answer."""
        spacing = self.fontMetrics().lineSpacing()
        most = min(self.window().height() // 5 // spacing, _MOST_LINES)
        self.setFixedHeight(max(min(int(self.document().size().height()), most), 2) * spacing + 6)


class Composer(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "composer")
        self.setProperty("focused", True)  # As a window opens. Restyling it then would slow the first paint.
        self.field = QuestionField()
        self.field.focus_changed.connect(self._on_focus_changed)
        self.send = button("Ask", role="primary")
        self._writing, self._controls = column(self.field, spacing=6), row(self.send)
        self._writing.setContentsMargins(6, 4, 6, 0)
        self._controls.setAlignment(self.send, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight)
        self.setLayout(column(self._writing, self._controls, spacing=0, margin=8))
        self.setFocusProxy(self.field)
        self.show_state(follow_up=False, answering=False)

    def add_options(self, attached: QWidget, buttons: QWidget) -> None:
        """Take the controls that are not needed for the first paint."""
        self._writing.insertWidget(0, attached)
        self._controls.insertWidget(0, buttons, stretch=1)

    def show_state(self, *, follow_up: bool, answering: bool) -> None:
        self.field.setPlaceholderText("Ask a follow-up…" if follow_up else "Ask a question…")
        if self.isVisible():  # The first `viewport()` makes PySide load most of its classes.
            self.field.viewport().update()  # Qt does not repaint a placeholder that it replaces.
        self.send.setText("■ Stop" if answering else "Ask")
        self.send.setAccessibleName("Stop" if answering else "Ask")

    def _on_focus_changed(self, focused: bool) -> None:
        restyle(self, focused=focused)


def local_paths(dropped: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]
