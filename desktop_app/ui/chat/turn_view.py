"""One question with its answer, stacked by hand so that an update lays out only what changed."""

from collections.abc import Callable

from msgspec import Struct
from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from desktop_app.model.answer import Answer
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.claim_summary import summarise
from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Status, Turn
from desktop_app.text.markdown.parse import StreamParser
from desktop_app.text.markdown.piece import Piece
from desktop_app.text.markdown.tree import Document, Paragraph, Quote, Text
from desktop_app.text.plain import printable
from desktop_app.ui.chat.activity import activity_line, search_list, sent_list
from desktop_app.ui.chat.answer_text import AnswerText
from desktop_app.ui.chat.controls import Controls, cost_line, prepare_actions
from desktop_app.ui.chat.long_selection import LongSelection
from desktop_app.ui.chat.matching import TurnMatch
from desktop_app.ui.chat.signals import TranscriptSignals
from desktop_app.ui.chat.targets import Mark
from desktop_app.ui.theme import NORMAL, READING, TITLE, px
from desktop_app.ui.typesetting.phrase import Phrase
from desktop_app.ui.typesetting.prose import Prose
from desktop_app.ui.typesetting.run_layout import Face
from desktop_app.ui.widgets.basic import discard, literal

_LONGEST_TITLE = 160
_ROOM_FOR_ACTIONS = 420
_WAITING_MS = 100
"""By then the question is on screen, and nothing of the answer has come."""
_GAPS = {
    "question": 0,
    "attachments": 8,
    "byline": 2,
    "workings": 6,
    "answer": 10,
    "notes": 12,
    "countdown": 12,
    "problem": 12,
    "summary": 16,
    "actions": 8,
    "suggestions": 20,
}
"""The parts from top to bottom, with the room above each."""


class TranscriptState(Struct):
    """What the pane knows about a conversation on screen that outlasts any one turn's view."""

    conversation: Conversation
    expanded: set[str] = set()
    waiting: dict[str, tuple[str, float]] = {}
    suggestions: list[str] = []
    current: tuple[str, Mark] | None = None
    phrase: Phrase | None = None
    match: TurnMatch | None = None


def question_document(turn: Turn) -> Document:
    return (Paragraph((Text(printable(turn.headline).strip()),)),)


class TurnView(QWidget):
    """Shows one question with its answer and its controls."""

    toggled = Signal()
    grew = Signal()
    """More of a long text has been laid out, which has changed the height."""
    wants_in_view = Signal(QRectF)

    def __init__(
        self,
        parent: QWidget,
        reading: TranscriptState,
        turn: Turn,
        signals: TranscriptSignals,
        across: LongSelection,
    ) -> None:
        super().__init__(parent)
        self.turn, self._reading = turn, reading
        self._controls = Controls(turn, signals)
        is_short = len(turn.headline) <= _LONGEST_TITLE
        self.question = Prose(
            self, Face(TITLE, bold=True, leading=1.35) if is_short else Face(READING, bold=True)
        )
        self.question.setAccessibleName(f"Question: {turn.headline}")
        self._workings = Prose(self, Face(NORMAL))
        self._workings.setAccessibleName("Searches and thinking")
        self._thoughts = StreamParser()
        self.answer = AnswerText(self, CitedAnswer(reading.conversation, turn), signals, across)
        self._parts: dict[str, QWidget] = {
            "question": self.question,
            "workings": self._workings,
            "answer": self.answer,
        }
        self._states: dict[str, object] = {}
        for prose in (self.question, self._workings, self.answer):
            prose.wants_in_view.connect(self._on_prose_wants_in_view)
            prose.grew.connect(self._on_prose_grew)
        self.show_matches()
        self.show_selection(across)
        if turn.status is Status.ANSWERING:
            QTimer.singleShot(_WAITING_MS, self, prepare_actions)

    def show_selection(self, across: LongSelection) -> None:
        self.question.show_share(across.share_of_question(self.turn))
        self.answer.show_share(across.shares.get(self.turn.id))

    def show_matches(self) -> None:
        match = self._reading.match
        for prose in (self.question, self.answer):
            is_here = (
                match and match.turn.id == self.turn.id and match.in_question == (prose is self.question)
            )
            prose.show_matches(self._reading.phrase, match.span if match and is_here else None)

    def show_current(self) -> None:
        current = self._reading.current
        self.answer.set_current(current[1] if current and current[0] == self.turn.id else None)

    def refresh(self, width: int) -> None:
        text = CitedAnswer(self._reading.conversation, self.turn)
        answer = text.answer
        self.question.show_document(question_document(self.turn), width)
        self._workings.show_document(self._workings_document(answer), width)
        self.answer.show_answer(text, width)
        self.show_current()
        self._refresh_controls(answer, width < px(_ROOM_FOR_ACTIONS))
        self._show_activity(answer, width)
        self._stack(width)

    def lay_out_to(self, y: int) -> bool:
        """Lay out the text down to a height of this view, and say whether any was still to do."""
        return any(each.lay_out_to(y - each.y()) for each in (self.question, self._workings, self.answer))

    def stops(self) -> list[QWidget]:
        """List what Tab goes through, in order."""
        stops: list[QWidget] = []
        for part in filter(None, map(self._parts.get, _GAPS)):
            if part is self.answer and self.answer.document:
                stops += [self.answer, *self.answer.table_bars()]
            stops += [each for each in part.findChildren(QPushButton) if each.isEnabled()]
        return stops

    def _stack(self, width: int) -> None:
        y = 0
        for name, gap in _GAPS.items():
            part = self._parts.get(name)
            if part is not None and (height := _height_of(part, width)):
                part.setGeometry(0, y + px(gap), width, height)
                y += px(gap) + height
        self.resize(width, y)

    def _refresh_controls(self, answer: Answer, is_narrow: bool) -> None:
        turn, reading, controls = self.turn, self._reading, self._controls
        ended = turn.status is not Status.ANSWERING
        is_last = turn.id == reading.conversation.tip_id
        versions = reading.conversation.versions(turn)
        waiting = None if ended else reading.waiting.get(turn.id)
        went_wrong = ended and (turn.status is not Status.COMPLETE or turn.problem is not None)
        can_continue = ended and is_last and bool(answer.pieces)
        summary = summarise(self.answer.cited) if ended else None
        cost = cost_line(turn) if ended and (answer.pieces or turn.charges) else ""
        suggestions = reading.suggestions if ended and is_last else []

        self._keep("attachments", turn.attachments, controls.attachments)
        self._keep("byline", (len(versions), ended), lambda: controls.byline(self._toggle, versions, ended))
        self._keep("notes", list(turn.notes), controls.notes)
        self._keep("countdown", waiting, lambda: controls.countdown(*reading.waiting[turn.id]))
        problem = went_wrong and (turn.status, turn.problem, can_continue)
        self._keep("problem", problem, lambda: controls.problem(can_continue))
        self._keep("summary", summary and (summary, is_last), lambda: controls.summary(summary, is_last))
        self._keep("actions", cost and (cost, is_narrow), lambda: controls.actions(answer, cost, is_narrow))
        self._keep("suggestions", suggestions, lambda: controls.suggestions(suggestions))

    def _keep(self, name: str, state: object, build: Callable[[], QWidget]) -> None:
        """Build a part again if `state` has changed. It is left out while `state` is empty."""
        if self._states.get(name) == state:
            return
        self._states[name] = state
        old = self._parts.pop(name, None)
        if state:
            new = self._parts[name] = build()
            new.setParent(self)
            for each in new.findChildren(QPushButton):
                each.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # `TurnList` hands the focus out itself.
            new.show()
        if old is not None:
            if any(each.hasFocus() for each in old.findChildren(QPushButton)):
                heirs = self._parts[name].findChildren(QPushButton) if state else self.stops()
                heirs[0].setFocus()
            discard(old)

    def _show_activity(self, answer: Answer, width: int) -> None:
        byline = self._parts["byline"]
        line, *others = byline.findChildren(QPushButton)
        text = activity_line(self.turn, answer)
        can_open = bool(answer.searches or answer.thinking or answer.narration or sent_list(self.turn))
        is_open = self.turn.id in self._reading.expanded
        sign = "" if not can_open else "▾ " if is_open else "▸ "
        room = width - px(12 + 56 * len(others))
        line.setText(literal(line.fontMetrics().elidedText(sign + text, Qt.TextElideMode.ElideRight, room)))
        line.setAccessibleName(
            f"{text}. {'Hide' if is_open else 'Show'} searches and thinking" if can_open else text
        )
        line.setEnabled(can_open)

    def _workings_document(self, answer: Answer) -> Document:
        if self.turn.id not in self._reading.expanded:
            return ()
        thoughts = self._thoughts.parse([Piece("\n\n".join((*answer.narration, answer.thinking)))])
        return (Quote((*sent_list(self.turn), *search_list(answer), *thoughts)),)

    def _toggle(self) -> None:
        self._reading.expanded ^= {self.turn.id}
        self.toggled.emit()

    def _on_prose_grew(self) -> None:
        self._stack(self.width())
        self.grew.emit()

    def _on_prose_wants_in_view(self, box: QRectF) -> None:
        prose = self.sender()
        if isinstance(prose, Prose):
            self.wants_in_view.emit(box.translated(prose.pos()))


def _height_of(part: QWidget, width: int) -> int:
    if isinstance(part, Prose):
        return part.height()
    return part.heightForWidth(width) if part.hasHeightForWidth() else part.sizeHint().height()
