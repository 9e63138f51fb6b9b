"""Accept, reject, correct and note, for one claim."""

from collections.abc import Callable
from functools import partial

from msgspec import structs
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from desktop_app.model.checks import Decision, Review
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.research.corrections import in_page_wording
from desktop_app.ui.icons import icon_button, with_icon
from desktop_app.ui.panel.claim_order import ListedClaim
from desktop_app.ui.panel.parts import holds_focus
from desktop_app.ui.panel.wordings import doubting_sentence
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import button, column, frame, row, tooltip
from desktop_app.ui.widgets.flow import Flow
from desktop_app.ui.widgets.shortcuts import bind

_CHOICES = {Decision.ACCEPTED: ("Accept", "A"), Decision.REJECTED: ("Reject", "R")}
_ICONS = {Decision.ACCEPTED: ("check", "accepted"), Decision.REJECTED: ("x", "muted")}


class DecisionBar(QWidget):
    """Offers the analyst's review of a claim. It announces each change, and stores none."""

    changed = Signal(object, int, object)
    """Carries the `CitedText`, the claim's id and the review."""
    corrected = Signal(object, int, str)
    """Carries the `CitedText`, the claim's id and its new wording, which is empty to withdraw one."""
    memo_requested = Signal(object, int)
    """Carries the `CitedText` and the claim's id."""
    finished = Signal()
    """A note or a correction has been typed, and the focus can go back."""

    def __init__(self) -> None:
        super().__init__()
        self._listed: ListedClaim | None = None
        self._fitted_to: tuple[object, ...] = ()
        self._use_page = button("Use the page's wording", self._use_page_wording, "primary")
        self._use_page.setToolTip(tooltip("Correct the claim to say what the page says (U)"))
        self._choices = {}
        for decision, (verb, key) in _CHOICES.items():
            choice = self._choices[decision] = button(verb, partial(self._toggle, decision), decision)
            with_icon(choice, *_ICONS[decision]).setCheckable(True)
            choice.setToolTip(tooltip(f"{verb} this claim, or take that back ({key})"))
        correct = button("Correct", self._write_correction, "quiet", name="Correct this claim (C)")
        self._withdraw = button(
            "Withdraw", partial(self._correct, ""), "quiet", name="Withdraw your correction"
        )
        note = button("Note", self._write_note, "quiet", name="Write a private note on this claim (N)")
        self._to_memo = icon_button("file-plus", "", self._request_memo, name="Add this claim to a memo")
        self._find_source = button("Find a source", self._request_memo, "quiet")
        for control, icon in (
            (correct, "pencil"),
            (self._withdraw, "undo-2"),
            (note, "sticky-note"),
            (self._find_source, "search"),
        ):
            with_icon(control, icon)
        self._worded = {control: control.text() for control in (correct, note)}
        self._pair = frame("bare", row(*self._choices.values(), spacing=4))  # They wrap as a pair.
        self._buttons = Flow(
            self._use_page,
            self._pair,
            correct,
            self._withdraw,
            note,
            self._to_memo,
            self._find_source,
            spacing=3,
        )
        self._button_row = frame("bare", self._buttons)

        self.note = _Field("Private note on this claim", "A private note. Enter when done.")
        self.note.textChanged.connect(lambda: self._change(note=self.note.toPlainText()))
        self.note.entered.connect(self._end_note)
        self.note.escaped.connect(self._end_note)
        self.correction = _Field(
            "Your wording of this claim", "Your wording. Enter saves it, and Esc cancels."
        )
        self.correction.entered.connect(self._save_correction)
        self.correction.escaped.connect(self._end_correction)
        save = button("Save correction", self._save_correction, "primary")
        cancel = button("Cancel", self._end_correction)
        self._editor = frame("bare", column(self.correction, Flow(save, cancel, spacing=4), spacing=6))
        self.setLayout(column(self._button_row, self._editor, self.note))
        for each in (self._editor, self.note, self._use_page, self._withdraw):
            each.hide()

    def keys(self) -> dict[str, Callable[[], object]]:
        """Return what each review key does to the claim."""
        deciding = {key: partial(self._toggle, decision) for decision, (_, key) in _CHOICES.items()}
        return {**deciding, "N": self._write_note, "C": self._write_correction, "U": self._use_page_wording}

    def take_keys(self, tab: QWidget, step: Callable[[int], None], back: Callable[[], None]) -> None:
        """Let the review keys work all over `tab`. `back` takes the focus when typing is done."""
        for key, action in self.keys().items():
            bind(tab, key, action, repeat=False)
        bind(tab, "J", partial(step, 1))
        bind(tab, "K", partial(step, -1))
        self.finished.connect(back)

    def show_claim(self, listed: ListedClaim | None) -> None:
        is_same = listed is not None and self._listed is not None and listed.key == self._listed.key
        self._listed = listed
        review = listed.review if listed else Review()
        for decision, choice in self._choices.items():
            chosen = review.decision is decision
            choice.setChecked(chosen)
            choice.setText(decision.title() if chosen else _CHOICES[decision][0])
        self._offer(self._use_page, is_offered=self._has_page_wording())
        self._offer(self._withdraw, is_offered=bool(review.correction))
        is_in_memo = listed is not None and isinstance(listed.text, CitedMemo)
        self._offer(self._to_memo, is_offered=not is_in_memo)
        self._offer(self._find_source, is_offered=is_in_memo and not (listed and listed.claim.citations))
        self._fit_words()
        if not is_same and not self._editor.isHidden():
            self._end_correction()
        if holds_focus(self.note):
            if is_same:
                return
            self.finished.emit()  # Or the rest of a sentence would go to another claim.
        if self.note.toPlainText() != review.note:
            self.note.blockSignals(True)
            self.note.setPlainText(review.note)
            self.note.blockSignals(False)
        self.note.setVisible(bool(review.note))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_words()

    def _fit_words(self) -> None:
        """Leave the quiet actions only their icons, where that saves the page a line."""
        shown = (
            each.isHidden() for each in (self._use_page, self._withdraw, self._to_memo, self._find_source)
        )
        state = self.width(), px(100), *shown, *(each.text() for each in self._choices.values())
        if state == self._fitted_to:
            return
        self._fitted_to = state
        self._pair.updateGeometry()  # Or it would still have the width of “Accepted”.
        heights = [self._height_if(is_worded=each) for each in (False, True)]
        if heights[0] < heights[1]:
            self._height_if(is_worded=False)

    def _height_if(self, *, is_worded: bool) -> int:
        for control, words in self._worded.items():
            control.setText(words if is_worded else "")
            control.setMaximumWidth(self.maximumWidth() if is_worded else px(28))
        return self._buttons.heightForWidth(self.width())

    def _offer(self, control: QWidget, *, is_offered: bool) -> None:
        if not is_offered and control.hasFocus():
            self.finished.emit()
        control.setVisible(is_offered)

    def _toggle(self, decision: Decision) -> None:
        if self._listed:
            self._change(decision=None if self._listed.review.decision is decision else decision)

    def _change(self, **fields: object) -> None:
        if listed := self._listed:
            self.changed.emit(listed.text, listed.claim.id, structs.replace(listed.review, **fields))

    def _request_memo(self) -> None:
        if listed := self._listed:
            self.memo_requested.emit(listed.text, listed.claim.id)

    def _write_note(self) -> None:
        if self._listed:
            self.note.begin()

    def _end_note(self) -> None:
        self.finished.emit()
        self.note.setVisible(bool(self.note.toPlainText()))

    def _has_page_wording(self) -> bool:
        listed = self._listed
        if listed is None or listed.text.is_arriving:
            return False
        swapped = in_page_wording(listed.text, listed.claim.id)
        return bool(swapped or doubting_sentence(listed.text.holder, listed.claim))

    def _use_page_wording(self) -> None:
        listed = self._listed
        if listed is None or not self._has_page_wording():
            return
        if wording := in_page_wording(listed.text, listed.claim.id):
            self._correct(wording)
        else:  # A sentence that is lifted whole may not fit the text around it, so it is shown first.
            self._write_correction(doubting_sentence(listed.text.holder, listed.claim))

    def _write_correction(self, wording: str = "") -> None:
        if listed := self._listed:
            if self._editor.isHidden():
                self.correction.setPlainText(wording or listed.claim.correction or listed.claim.wording)
            self._editor.show()
            self.correction.begin()
            self._button_row.hide()

    def _save_correction(self) -> None:
        self._end_correction()
        self._correct(self.correction.toPlainText())

    def _end_correction(self) -> None:
        if holds_focus(self._editor):
            self.finished.emit()
        self._editor.hide()
        self._button_row.show()

    def _correct(self, wording: str) -> None:
        if listed := self._listed:
            self.corrected.emit(listed.text, listed.claim.id, wording)


class _Field(QPlainTextEdit):
    """Takes a few lines of text. Enter and Esc end the typing, and Shift+Enter starts a new line."""

    entered = Signal()
    escaped = Signal()

    def __init__(self, name: str, hint: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setTabChangesFocus(True)
        self.setSizePolicy(self.sizePolicy().horizontalPolicy(), self.sizePolicy().Policy.Fixed)

    def begin(self) -> None:
        self.show()
        self.setFocus()
        self.moveCursor(self.textCursor().MoveOperation.End)

    def sizeHint(self) -> QSize:
        return QSize(px(200), px(58))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, px(58))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not is_shifted:
            self.entered.emit()
        else:
            super().keyPressEvent(event)
