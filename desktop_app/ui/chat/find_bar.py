"""Finds words in the questions and answers of the branch, whether or not they are on screen."""

import time
from collections.abc import Iterator

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Turn
from desktop_app.text.markdown.parse import parse
from desktop_app.text.markdown.runs import runs_of, text_of
from desktop_app.ui.chat.matching import Match, Phrase
from desktop_app.ui.chat.turn_view import question_document
from desktop_app.ui.widgets.basic import button, label, row

_SLICE_SECONDS = 0.01


def texts_of(conversation: Conversation, turn: Turn) -> list[str]:
    """The question, then each run of the answer."""
    document = question_document(turn) + parse(conversation.answer(turn).pieces)
    return [text_of(run) for run in runs_of(document)]


def matches_in(turn: Turn, texts: list[str], phrase: Phrase) -> Iterator[Match]:
    for index, text in enumerate(texts):
        run = max(0, index - 1)
        for start, end in phrase.spans_in(text):
            yield Match(turn, index == 0, ((run, start), (run, end)))


class FindBar(QFrame):
    found = Signal(object, object)
    """The `Phrase` to highlight and the `Match` to go to. Either may be None."""
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._conversation: Conversation | None = None
        self._from: Turn | None = None
        self._texts: dict[str, tuple[int, list[str]]] = {}
        self._phrase: Phrase | None = None
        self._matches: list[Match] = []
        self._index: int | None = None
        self._unread: list[Turn] = []
        self._reader = QTimer(self, singleShot=True, interval=0)
        self._reader.timeout.connect(self._read_on)

        name = "Find in this conversation"
        self._field = QLineEdit(placeholderText=name)
        self._field.setAccessibleName(name)
        self._field.textChanged.connect(self._start)
        self._field.installEventFilter(self)
        self._count = label(role="muted")
        self._steps = (
            button("Previous", lambda: self.step(-1), "quiet"),
            button("Next", lambda: self.step(1), "quiet"),
        )
        close = button("✕", self.dismiss, "quiet", name="Close find")
        self.setProperty("role", "panel")
        self.setLayout(row(self._field, self._count, *self._steps, close, margin=8))

    def open(self, conversation: Conversation, start: Turn | None) -> None:
        self._conversation, self._from = conversation, start
        self.show()
        self._field.setFocus()
        self._field.selectAll()
        self._start()

    def dismiss(self) -> None:
        self.found.emit(None, None)
        self.closed.emit()
        self.forget()

    def forget(self) -> None:
        self.hide()
        self._conversation, self._from, self._texts, self._matches, self._unread = None, None, {}, [], []

    def recount(self) -> None:
        """After the text has changed. The place is kept, and nothing scrolls."""
        if self._conversation and self._phrase and not self._reader.isActive():
            self._matches, self._unread = [], self._conversation.branch()[::-1]
            self._from = None
            self._read_on()

    def step(self, by: int) -> None:
        if self._matches:
            self._index = 0 if self._index is None else (self._index + by) % len(self._matches)
            self.found.emit(self._phrase, self._matches[self._index])
            self._show_count()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() == Qt.Key.Key_Escape)  # Or the window would stop the answer.
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F3):
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            event.ignore()

    def _start(self) -> None:
        words = self._field.text().strip()
        self._phrase = Phrase(words) if words else None
        self._matches, self._index = [], None
        self._unread = self._conversation.branch()[::-1] if self._conversation and words else []
        self.found.emit(self._phrase, None)
        self._read_on()

    def _read_on(self) -> None:
        """A slice at a time, since a long conversation takes a moment to parse."""
        deadline = time.perf_counter() + _SLICE_SECONDS
        while self._unread and self._conversation and self._phrase:
            if time.perf_counter() > deadline:
                self._reader.start()
                return
            turn = self._unread.pop()
            if self._texts.get(turn.id, (None,))[0] != turn.revision:
                self._texts[turn.id] = turn.revision, texts_of(self._conversation, turn)
            self._matches += matches_in(turn, self._texts[turn.id][1], self._phrase)
        if self._index is not None:
            self._index = min(self._index, len(self._matches) - 1) if self._matches else None
        elif self._matches:
            self._index = next((i for i, match in enumerate(self._matches) if match.turn is self._from), 0)
            self.step(0)
        self._show_count()

    def _show_count(self) -> None:
        none = "No matches" if self._phrase else ""
        self._count.setText(none if self._index is None else f"{self._index + 1} of {len(self._matches)}")
        for each in self._steps:
            each.setEnabled(bool(self._matches))
