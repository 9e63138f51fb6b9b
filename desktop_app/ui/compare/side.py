"""One of the two answers, drawn as the chat pane draws it."""

from PySide6.QtCore import QEvent, QRectF, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from desktop_app.formats.clipboard import copy_answer, copy_table
from desktop_app.model.catalog import model_name
from desktop_app.model.check_wording import unfinished_label
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.claim_summary import summarise
from desktop_app.model.claims import Citation
from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Status, Turn
from desktop_app.text.plain import day_label
from desktop_app.ui.chat.activity import activity_line
from desktop_app.ui.chat.answer_text import AnswerText
from desktop_app.ui.chat.card import SourceCard
from desktop_app.ui.chat.signals import TranscriptSignals
from desktop_app.ui.chat.summary_line import SummaryLine
from desktop_app.ui.widgets.basic import STRETCH, button, column, discard, label, row
from desktop_app.ui.widgets.clipboard import put_on_clipboard


class Side(TranscriptSignals):
    opened = Signal(str)

    def __init__(self, name: str, conversation: Conversation, turn: Turn, overlay: QWidget) -> None:
        """The card of a marker is shown over `overlay`."""
        super().__init__()
        self.conversation, self.turn, self._overlay = conversation, turn, overlay
        self._card: SourceCard | None = None
        self._activity = label(role="muted", wrap=True)
        self._problem = label(role="warning", wrap=True, selectable=True)
        self._summary = SummaryLine()
        self._holder = QWidget()
        self._cited = cited = CitedAnswer(conversation, turn)
        self.text = AnswerText(self._holder, cited, self)
        self.text.grew.connect(lambda: self._holder.setFixedHeight(self.text.height()))
        self.text.pointed_at.connect(self._show_card)
        self.citation_activated.connect(lambda: self.opened.emit(conversation.id))
        self.unsourced_activated.connect(lambda: self.opened.emit(conversation.id))
        self.copy_requested.connect(lambda _, part: put_on_clipboard(copy_answer(cited, part)))
        self.copy_table_requested.connect(lambda _, table: put_on_clipboard(copy_table(cited, table)))
        opener = button("Open", lambda: self.opened.emit(conversation.id), name=f"Open the {name.lower()}")
        heading = row(label(f"{name} · {day_label(turn.asked_at)}", "strong", wrap=True), opener)
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self._activity, self._holder, self._problem, self._summary, STRETCH))

    def refresh(self) -> None:
        turn, answer = self.turn, self.conversation.answer(self.turn)
        has_ended = turn.status is not Status.ANSWERING
        self._activity.setText(f"{model_name(turn.model)} · {activity_line(turn, answer)}")
        self.text.show_answer(self._cited, max(1, self.width()))
        self._holder.setFixedHeight(self.text.height())
        problem = ". ".join(str(each) for each in (unfinished_label(turn), turn.problem) if each)
        self._problem.setText(problem)
        self._problem.setVisible(has_ended and bool(problem))
        self._summary.show_summary(summarise(self._cited) if has_ended else None)
        self._summary.setVisible(self._summary.summary is not None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.refresh()

    def hideEvent(self, event: QEvent) -> None:
        self._show_card(None, QRectF())

    def _show_card(self, citation: Citation | None, pill: QRectF) -> None:
        if self._card is not None:
            discard(self._card)
            self._card = None
        if citation:
            self._card = SourceCard(self._overlay, self._cited, citation)
            corner = self.text.mapTo(self._overlay, self.text.rect().topLeft())
            self._card.show_beside(pill.toRect().translated(corner), self._overlay.rect())
