"""A question that was asked again: what changed, then both answers side by side."""

import asyncio

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.comparison import Comparison, turn_asked_again
from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Status, Turn
from desktop_app.research.events import Events
from desktop_app.research.questions.ask_again import AskAgain
from desktop_app.research.questions.asking import Asking
from desktop_app.research.questions.comparing import comparison_of
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import counted, shorten
from desktop_app.ui.compare.changes import changes_card
from desktop_app.ui.compare.side import Side
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, frame, label, row
from desktop_app.ui.widgets.listening import listen
from desktop_app.ui.widgets.refill import refill
from desktop_app.ui.widgets.soon import Soon

_FRAME_MS, _LIBRARY_MS = 40, 300


class ComparePane(QWidget):
    """Shows an earlier and a later answer to one question, and follows the later as it streams."""

    conversation_opened = Signal(str)

    def __init__(self, again: AskAgain, asking: Asking, events: Events, tasks: Tasks) -> None:
        super().__init__()
        self._again, self._asking, self._tasks = again, asking, tasks
        self._conversation: Conversation | None = None
        self.old: Side | None = None
        self.new: Side | None = None
        self._comparison: Comparison | None = None
        self._comparing: asyncio.Task[None] | None = None
        self._waiting = ""
        self._frame = Soon(self, _FRAME_MS, self._refresh)
        self._soon = Soon(self, _LIBRARY_MS, lambda: tasks.start(self._follow_original()))

        self._title = label(role="title", wrap=True, selectable=True)
        self.summary = label(role="reading", wrap=True, selectable=True)
        self.quotes = label(role="muted", wrap=True)
        self._stop = button("Stop", lambda: asking.stop(self.new.turn) if self.new else None)
        self._recheck = button("Download and look", self._on_recheck_requested)
        self._changes, self._sides = column(), row(spacing=px(28))
        lines = [row(self.summary, self._stop), self._changes, row(self.quotes, self._recheck)]
        for each in lines:
            each.setStretch(0, 1)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setAccessibleName("Comparison of the two answers")
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._scroll.setWidget(
            frame("page", column(self._title, *lines, self._sides, STRETCH, spacing=px(12), margin=px(24)))
        )
        self.setLayout(column(frame("page", column(self._scroll))))
        self.setFocusProxy(self._scroll)

        for event in (events.turn_changed, events.turn_ended):
            listen(self, event, self._on_turn_changed)
        listen(self, events.checks_running, self._on_checks_running)
        listen(self, events.turn_waiting, self._on_turn_waiting)
        listen(self, events.library_changed, self._on_library_changed)

    async def show_comparison(self, conversation: Conversation) -> None:
        """Compare `conversation` with its original. This reads the library, and contacts nothing."""
        self._conversation = conversation
        original = await self._again.original_of(conversation)
        if conversation is not self._conversation:
            return
        turn = turn_asked_again(conversation) or conversation.branch()[-1]
        self._title.setText(shorten(turn.question, 300))
        self._place(original, (conversation, turn))
        self._scroll.verticalScrollBar().setValue(0)

    def showEvent(self, event: QShowEvent) -> None:
        self._frame.start()
        self._on_library_changed()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.StyleChange and self.new:
            QTimer.singleShot(0, self, self._restyle)  # Once Qt has finished restyling.

    def _restyle(self) -> None:
        if self.new:
            old = (self.old.conversation, self.old.turn) if self.old else None
            self._place(old, (self.new.conversation, self.new.turn))

    def _place(self, old: tuple[Conversation, Turn] | None, new: tuple[Conversation, Turn]) -> None:
        self.old = Side("Earlier answer", *old, overlay=self) if old else None
        self.new = Side("New answer", *new, overlay=self)
        sides = [side for side in (self.old, self.new) if side]
        refill(self._sides, *sides)
        for side in sides:
            side.opened.connect(self.conversation_opened)
            self._sides.setStretchFactor(side, 1)
        self._waiting = ""
        self._show_changes(None)
        self.summary.setText("Comparing…")
        self._refresh()

    def _on_library_changed(self) -> None:
        if self.isVisible():
            self._soon.request()

    async def _follow_original(self) -> None:
        """Keep up with the original, which can be deleted and brought back while this is on screen."""
        if new := self.new:
            original = await self._again.original_of(new.conversation)
            if new is self.new and bool(original) != bool(self.old):
                self._place(original, (new.conversation, new.turn))

    def _on_checks_running(self, text: CitedText) -> None:
        if isinstance(text, CitedAnswer):
            self._on_turn_changed(text.conversation, text.turn)

    def _on_turn_changed(self, conversation: Conversation, turn: Turn) -> None:
        is_ours = any(side and side.turn is turn for side in (self.old, self.new))
        if is_ours and self.isVisible():
            self._frame.request()

    def _on_turn_waiting(self, conversation: Conversation, turn: Turn, why: str, until: float | None) -> None:
        if self.new and self.new.turn is turn:
            self._waiting = f"{why} Waiting to try again." if until else ""
            self._on_turn_changed(conversation, turn)

    def _refresh(self) -> None:
        old, new = self.old, self.new
        if new is None:
            return
        for side in filter(None, (old, new)):
            side.refresh()
        self._stop.setVisible(self._asking.is_running(new.turn))
        if self._comparing:
            self._comparing.cancel()
        if old is None:
            self.summary.setText(
                "The original is no longer in the library, so there is nothing to compare with."
            )
        elif new.turn.status is Status.ANSWERING:
            self.summary.setText(
                self._waiting or "Asking again. What changed is listed when the answer is whole."
            )
        elif new.turn.status is not Status.COMPLETE:
            self.summary.setText(
                "The new answer is not whole, so the two are not compared. Open it to retry."
            )
        else:
            self._comparing = self._tasks.start(self._compare(old, new))

    async def _compare(self, old: Side, new: Side) -> None:
        comparison = await comparison_of((old.conversation, old.turn), (new.conversation, new.turn))
        is_looking = self._again.is_looking(new.turn)
        self._show_changes(comparison)
        self.summary.setText(comparison.summary())
        unchecked = counted(comparison.unchecked_quotes, "old quote has", "old quotes have")
        self.quotes.setText(
            "Looking for the old quotes on today's pages…"
            if is_looking
            else f"{unchecked} not been looked for: the page was not downloaded, or could not be read."
        )
        self.quotes.setVisible(is_looking or bool(comparison.unchecked_quotes))
        self._recheck.setVisible(not is_looking and bool(comparison.unchecked_quotes))

    def _show_changes(self, comparison: Comparison | None) -> None:
        if comparison is None:
            self.quotes.hide()
            self._recheck.hide()
        if comparison != self._comparison:
            self._comparison = comparison
            card = changes_card(comparison) if comparison else None
            refill(self._changes, *([card] if card else ()))

    def _on_recheck_requested(self) -> None:
        if self.new:
            self._again.look_for_old_quotes(self.new.conversation, self.new.turn, requested=True)
            self._refresh()
