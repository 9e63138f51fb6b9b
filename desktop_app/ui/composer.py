"""Where a question is typed."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, Qt, Signal
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from desktop_app.text.plain import shorten
from desktop_app.ui.widgets.basic import button, column, literal, restyle, row
from desktop_app.ui.widgets.flow import Flow
from desktop_app.ui.widgets.refill import refill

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


class AttachedFiles(QWidget):
    removed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._chips = Flow(spacing=6)
        self.setLayout(self._chips)
        self.hide()

    def show_names(self, names: Sequence[str]) -> None:
        chips = (
            button(f"{shorten(name, 40)}  ✕", partial(self.removed.emit, at), name=f"Remove {name}")
            for at, name in enumerate(names)
        )
        refill(self._chips, *chips)
        self.setVisible(bool(names))


class Composer(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "composer")
        self.setProperty("focused", True)  # As a window opens. Restyling it then would slow the first paint.
        self.field = QuestionField()
        self.field.focus_changed.connect(self._on_focus_changed)
        self.attach = button(
            "Attach", role="action", name="Attach a PDF, Word, Excel, CSV, text or Markdown file"
        )
        self.model = button("", role="action", name="Model and effort")
        self.sources = button("", role="action", name="Search and sources")
        self.send = button("Ask", role="primary")
        self.attached = AttachedFiles()
        options = column(Flow(self.attach, self.sources, self.model, spacing=4, squeeze=0.4))
        options.setContentsMargins(0, 4, 0, 0)  # Level with the words of Ask.
        controls = row(options, self.send)
        controls.setStretch(0, 1)
        controls.setAlignment(self.send, Qt.AlignmentFlag.AlignBottom)
        writing = column(self.attached, self.field, spacing=6)
        writing.setContentsMargins(6, 4, 6, 0)
        self.setLayout(column(writing, controls, spacing=0, margin=8))
        self.setFocusProxy(self.field)
        for control in (self.attach, self.sources, self.model):
            control.hide()  # Until the options have been read.
        self.show_state(follow_up=False, answering=False)

    def show_options(self, model: str, sources: str) -> None:
        if self.attach.isHidden():
            from desktop_app.ui.icons import with_icon  # No icon is read before the first paint.

            with_icon(self.attach, "paperclip").show()
            with_icon(self.sources, "globe")
        for control, text in ((self.model, model), (self.sources, sources)):
            control.setText(f"{literal(shorten(text, 48))} ▾")
            control.setAccessibleDescription(text)
            control.show()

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
