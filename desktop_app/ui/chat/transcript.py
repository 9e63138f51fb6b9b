"""The chat pane: a passive view of one conversation."""

from PySide6.QtCore import QEvent, QRectF, Qt, QTimer
from PySide6.QtWidgets import QWidget

from desktop_app.model.claims import Citation
from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Status, Turn
from desktop_app.ui.chat.answer_text import AnswerText
from desktop_app.ui.chat.card import SourceCard
from desktop_app.ui.chat.finder import ConversationFinder, matches_in, texts_of
from desktop_app.ui.chat.matching import TurnMatch
from desktop_app.ui.chat.signals import TranscriptSignals
from desktop_app.ui.chat.targets import Mark
from desktop_app.ui.chat.turn_keys import KeyboardTurnList
from desktop_app.ui.chat.turn_view import TranscriptState, TurnView
from desktop_app.ui.chat.width import column_width
from desktop_app.ui.theme import px
from desktop_app.ui.typesetting.phrase import Phrase
from desktop_app.ui.widgets.basic import button, column, discard

_FRAME_MS = 50
_CHANGES_PER_FRAME = 16
"""A quick stream is shown sooner, so that no one update has much to do."""


class Transcript(TranscriptSignals):
    """Shows the open conversation, and keeps up with it as it changes."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._reading = TranscriptState(Conversation())
        self._changed: set[str] = set()
        self._changes = 0
        self._announced: Turn | None = None
        self._card: SourceCard | None = None
        self._frame = QTimer(self, singleShot=True)
        self._frame.timeout.connect(self._show_changes)

        self._list = KeyboardTurnList(self._make_view)
        self._list.arranged.connect(self._on_arranged)
        self._list.scrolled.connect(self._hide_card)
        self._find = ConversationFinder(self)
        self._find.found.connect(self._show_match)
        self._find.closed.connect(self.focus_answer)
        self._jump = button("↓", self._list.follow, name="Jump to the end")
        self._jump.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The End key does the same.
        self._jump.setStyleSheet("QPushButton { padding: 0 }")
        self._jump.setParent(self._list)
        self.setLayout(column(self._find.bar, self._list, spacing=0))
        self._jump.hide()

    @property
    def current_turn(self) -> Turn | None:
        return self._list.turn_in_view

    def show_conversation(self, conversation: Conversation | None) -> None:
        """Call it again when a turn is added or the branch is switched."""
        conversation = conversation or Conversation()
        turns, before = conversation.branch(), {turn.id for turn in self._list.turns}
        is_another = conversation.id != self._reading.conversation.id
        self._hide_card()
        if is_another:
            self._reading = TranscriptState(conversation, waiting=self._reading.waiting)
            self._find.forget()
        self._reading.conversation = conversation
        self._list.set_turns(turns)
        new = [turn for turn in turns if turn.id not in before]
        if new and new[-1].status is Status.ANSWERING and (is_another or len(new) == 1):
            self._list.follow()
        elif new and is_another:
            self._list.go_to(new[-1])
        elif new:  # Another version: its switcher stays under the pointer.
            view = self._list.view_of(new[0])
            self._list.bring_into_view(view, QRectF(view.question.geometry()))
        self._list.refresh(before)
        self._find.recount()

    def turn_changed(self, turn: Turn) -> None:
        """Note a change, cheaply enough for every delta. Changes are shown together, a frame at a time."""
        if turn.status is not Status.ANSWERING:
            self._reading.waiting.pop(turn.id, None)
        if turn.id in self._reading.conversation.turns:
            self._changed.add(turn.id)
            self._changes += 1
            if self._changes == _CHANGES_PER_FRAME:
                self._frame.start(0)
            elif not self._frame.isActive():
                self._frame.start(_FRAME_MS)

    def set_waiting(self, turn: Turn, message: str, until: float | None) -> None:
        """Count down to a retry at this `time.monotonic()` value. None ends the countdown."""
        if until is None:
            self._reading.waiting.pop(turn.id, None)
        else:
            self._reading.waiting[turn.id] = message, until
        self._list.refresh({turn.id})

    def set_suggestions(self, questions: list[str]) -> None:
        """Offer these questions until another conversation is shown."""
        self._reading.suggestions = list(questions)
        self._list.refresh({turn.id for turn in self._list.turns[-1:]})

    def set_current_citation(self, turn: Turn | None, citation: Mark | None) -> None:
        self._reading.current = (turn.id, citation) if turn and citation else None
        for view in self._list.views.values():
            view.show_current()

    def reveal(self, turn: Turn, *, citation: Mark | None = None, words: str = "") -> None:
        """Scroll to a marker, to the first of `words`, or else to the question. The focus stays put."""
        if (shown := self._on_branch(turn.id)) is None:
            return
        self._show_changes()
        if citation and self._list.view_of(shown).answer.reveal(citation):
            return
        self._list.go_to(shown)
        texts = texts_of(self._reading.conversation, shown) if words.strip() else []
        for phrase in map(Phrase, [words, *words.replace('"', " ").split()]):
            if match := next(matches_in(shown, texts, phrase), None):
                self._show_match(phrase, match)
                return

    def open_find(self) -> None:
        self._find.open(self._reading.conversation, self.current_turn)

    def focus_answer(self) -> None:
        """Give the focus to the current marker, or else to the answer in view."""
        turn_id, citation = self._reading.current or ("", None)
        turn = self._on_branch(turn_id)
        if turn is None or self._find.bar.isVisible():
            turn, citation = self.current_turn, None
        if turn is None:
            self._list.setFocus()
        else:
            view = self._list.view_of(turn)
            view.show()
            view.answer.focus_on(citation)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.StyleChange and self._list.views:
            self._hide_card()
            QTimer.singleShot(0, self._list, self._list.rebuild)  # Once Qt has finished restyling.

    def _on_branch(self, turn_id: str) -> Turn | None:
        return next((turn for turn in self._list.turns if turn.id == turn_id), None)

    def _make_view(self, parent: QWidget, turn: Turn) -> TurnView:
        view = TurnView(parent, self._reading, turn, self, self._list.selection)
        view.answer.pointed_at.connect(self._show_card)
        return view

    def _show_changes(self) -> None:
        changed, self._changed, self._changes = self._changed, set(), 0
        if changed:
            self._list.refresh(changed)
            self._find.recount()

    def _on_arranged(self) -> None:
        bar = self._list.verticalScrollBar()
        self._jump.setVisible(bar.maximum() - bar.value() > px(60))
        if not self._jump.isHidden():
            side = px(34)
            beside_text = (self.width() + column_width(self.width())) // 2 + px(8)
            x = min(beside_text, self._list.viewport().width() - side - px(2))
            self._jump.setGeometry(x, self._list.height() - side - px(10), side, side)
        if (turn := self.current_turn) is not self._announced:
            self._announced = turn
            if turn is not None:
                self.turn_in_view.emit(turn)

    def _show_match(self, phrase: Phrase | None, match: TurnMatch | None) -> None:
        self._reading.phrase, self._reading.match = phrase, match
        for view in self._list.views.values():
            view.show_matches()
        if match and self._on_branch(match.turn.id):
            view = self._list.view_of(match.turn)
            (view.question if match.in_question else view.answer).reveal_match()

    def _show_card(self, citation: Citation | None, pill: QRectF) -> None:
        self._hide_card()
        if citation and isinstance(text := self.sender(), AnswerText):
            self._card = SourceCard(self, text.cited, citation)
            box = pill.toRect()
            self._card.show_beside(box.translated(text.mapTo(self, text.rect().topLeft())), self.rect())

    def _hide_card(self) -> None:
        if self._card is not None:
            discard(self._card)
            self._card = None
