"""Finds words in the questions and answers of the branch, whether or not they are on screen."""

import time
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Turn
from desktop_app.text.markdown.runs import runs_of, text_of
from desktop_app.ui.chat.matching import TurnMatch
from desktop_app.ui.chat.turn_view import question_document
from desktop_app.ui.typesetting.phrase import Phrase
from desktop_app.ui.widgets.find_bar import FindBar

_SLICE_SECONDS = 0.01


def texts_of(conversation: Conversation, turn: Turn) -> list[str]:
    """Return the text of the question, then that of each run of the answer."""
    document = question_document(turn) + CitedAnswer(conversation, turn).document
    return [text_of(run) for run in runs_of(document)]


def matches_in(turn: Turn, texts: list[str], phrase: Phrase) -> Iterator[TurnMatch]:
    for index, text in enumerate(texts):
        run = max(0, index - 1)
        for start, end in phrase.spans_in(text):
            yield TurnMatch(turn, index == 0, ((run, start), (run, end)))


class ConversationFinder(QObject):
    """Searches a conversation for the words in its `bar`."""

    found = Signal(object, object)
    """The `Phrase` to highlight and the `TurnMatch` to go to. Either may be None."""
    closed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._conversation: Conversation | None = None
        self._from: Turn | None = None
        self._texts: dict[str, tuple[object, list[str]]] = {}
        self._phrase: Phrase | None = None
        self._matches: list[TurnMatch] = []
        self._index: int | None = None
        self._unread: list[Turn] = []
        self._reader = QTimer(self, singleShot=True, interval=0)
        self._reader.timeout.connect(self._read_on)

        self.bar = FindBar("Find in this conversation")
        self.bar.setProperty("role", "panel")
        self.bar.edited.connect(self._start)
        self.bar.stepped.connect(self.step)
        self.bar.dismissed.connect(self._on_dismissed)

    def open(self, conversation: Conversation, start: Turn | None) -> None:
        self._conversation, self._from = conversation, start
        self.bar.open()
        self._start()

    def forget(self) -> None:
        self.bar.hide()
        self._conversation, self._from, self._texts, self._matches, self._unread = None, None, {}, [], []

    def recount(self) -> None:
        """Search again after the text has changed. The place is kept, and nothing scrolls."""
        if self._conversation and self._phrase and not self._reader.isActive():
            self._matches, self._unread = [], self._conversation.branch()[::-1]
            self._from = None
            self._read_on()

    def step(self, by: int) -> None:
        if self._matches:
            self._index = 0 if self._index is None else (self._index + by) % len(self._matches)
            self.found.emit(self._phrase, self._matches[self._index])
            self._show_count()

    def _on_dismissed(self) -> None:
        self.found.emit(None, None)
        self.closed.emit()
        self.forget()

    def _start(self) -> None:
        words = self.bar.words
        self._phrase = Phrase(words) if words else None
        self._matches, self._index = [], None
        self._unread = self._conversation.branch()[::-1] if self._conversation and words else []
        self.found.emit(self._phrase, None)
        self._read_on()

    def _read_on(self) -> None:
        """Search a slice at a time, since a long conversation takes a moment to parse."""
        deadline = time.perf_counter() + _SLICE_SECONDS
        while self._unread and self._conversation and self._phrase:
            if time.perf_counter() > deadline:
                self._reader.start()
                return
            turn = self._unread.pop()
            state = turn.revision, dict(turn.reviews)  # A correction changes the words.
            if self._texts.get(turn.id, (None,))[0] != state:
                self._texts[turn.id] = state, texts_of(self._conversation, turn)
            self._matches += matches_in(turn, self._texts[turn.id][1], self._phrase)
        if self._index is not None:
            self._index = min(self._index, len(self._matches) - 1) if self._matches else None
        elif self._matches:
            self._index = next((i for i, match in enumerate(self._matches) if match.turn is self._from), 0)
            self.step(0)
        self._show_count()

    def _show_count(self) -> None:
        self.bar.show_count(self._index or 0, len(self._matches))
