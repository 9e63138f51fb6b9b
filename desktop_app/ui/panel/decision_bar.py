"""Accept, reject and note, for one claim."""

from collections.abc import Callable
from functools import partial

from msgspec import structs
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from desktop_app.model.check_wording import Standing, review_of
from desktop_app.model.checks import Decision, Review
from desktop_app.model.cited_text import CitedText
from desktop_app.ui.panel.parts import holds_focus
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import bind, button, column, tooltip
from desktop_app.ui.widgets.flow import Flow

_CHOICES = {Decision.ACCEPTED: ("Accept", "A"), Decision.REJECTED: ("Reject", "R")}


class DecisionBar(QWidget):
    changed = Signal(object, int, object)
    """Carries the `CitedText`, the claim's id and the review."""

    def __init__(self, *more: QWidget) -> None:
        """Build the bar. The widgets in `more` share its row of buttons."""
        super().__init__()
        self._claim: tuple[CitedText, int] | None = None
        self._choices = {}
        for decision, (verb, key) in _CHOICES.items():
            choice = self._choices[decision] = button(verb, partial(self._toggle, decision), decision)
            choice.setCheckable(True)
            choice.setToolTip(tooltip(f"{verb} this claim, or take that back ({key})"))
        self._note_button = button("Note", self._write_note)
        self._note_button.setToolTip(tooltip("Write a private note on this claim (N)"))
        self.note = _NoteField()
        self.note.textChanged.connect(self._on_note_edited)
        self.setLayout(column(Flow(*self._choices.values(), self._note_button, *more, spacing=6), self.note))

    def take_keys(self, tab: QWidget, step: Callable[[int], None], back: Callable[[], None]) -> None:
        """Let the review keys work all over `tab`. `back` takes the focus when a note is done."""
        for decision, (_, key) in _CHOICES.items():
            bind(tab, key, partial(self._toggle, decision), repeat=False)
        bind(tab, "N", self._write_note)
        bind(tab, "J", partial(step, 1))
        bind(tab, "K", partial(step, -1))
        self.note.finished.connect(back)

    def show_claim(self, text: CitedText | None, claim_id: int | None) -> None:
        same = self._claim is not None and self._claim == (text, claim_id)
        self._claim = (text, claim_id) if text is not None and claim_id is not None else None
        review = self._review()
        for decision, choice in self._choices.items():
            chosen = review.decision is decision
            choice.setChecked(chosen)
            choice.setText(
                f"{Standing(decision).sign} {decision.title()}" if chosen else _CHOICES[decision][0]
            )
        for each in (*self._choices.values(), self._note_button):
            each.setVisible(self._claim is not None)
        if holds_focus(self.note):
            if same:
                return
            self.note.finished.emit()  # Or the rest of a sentence would go to another claim.
        if self.note.toPlainText() != review.note:
            self.note.blockSignals(True)
            self.note.setPlainText(review.note)
            self.note.blockSignals(False)
        self.note.setVisible(bool(review.note))

    def _review(self) -> Review:
        if self._claim is None:
            return Review()
        text, claim_id = self._claim
        return review_of(text.holder, claim_id)

    def _toggle(self, decision: Decision) -> None:
        if self._claim:
            self._change(decision=None if self._review().decision is decision else decision)

    def _write_note(self) -> None:
        if self._claim:
            self.note.show()
            self.note.setFocus()
            self.note.moveCursor(self.note.textCursor().MoveOperation.End)

    def _on_note_edited(self) -> None:
        self._change(note=self.note.toPlainText())

    def _change(self, **fields: object) -> None:
        if self._claim:
            self.changed.emit(*self._claim, structs.replace(self._review(), **fields))


class _NoteField(QPlainTextEdit):
    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Private note on this claim")
        self.setPlaceholderText("A private note. Enter when done.")
        self.setTabChangesFocus(True)
        self.setSizePolicy(self.sizePolicy().horizontalPolicy(), self.sizePolicy().Policy.Fixed)
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(px(200), px(58))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, px(58))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        ends = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
        if ends and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.finished.emit()
            self.setVisible(bool(self.toPlainText()))
        else:
            super().keyPressEvent(event)
