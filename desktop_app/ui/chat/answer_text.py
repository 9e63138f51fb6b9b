"""An answer's text, with its markers and links within reach of both pointer and keyboard."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QGuiApplication,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTextLayout,
)
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation
from desktop_app.text.markdown.runs import Position, runs_of, spans_of, words_of
from desktop_app.text.markdown.selection import cut_to_claim
from desktop_app.text.markdown.tree import Document
from desktop_app.ui.chat.card import spoken
from desktop_app.ui.chat.long_selection import LongSelection
from desktop_app.ui.chat.marker_styles import claim_looks
from desktop_app.ui.chat.signals import TranscriptSignals
from desktop_app.ui.chat.spoken_parts import SpokenParts, spoken_band
from desktop_app.ui.chat.targets import Link, Mark, Target, hint_at, start_of, target_at, targets_between
from desktop_app.ui.theme import colours
from desktop_app.ui.typesetting.claim_look import NoSource
from desktop_app.ui.typesetting.painting import (
    paint_dots,
    paint_focus,
    paint_insertion,
    paint_pill,
    paint_wave,
)
from desktop_app.ui.typesetting.prose import PASSING_FOCUS, Prose
from desktop_app.ui.typesetting.run_layout import Face, RunLayout
from desktop_app.ui.widgets.basic import tooltip
from desktop_app.ui.widgets.links import open_link

_STEPS = {Qt.Key.Key_Right: True, Qt.Key.Key_Left: False}
_PARAGRAPH_STEPS = {Qt.Key.Key_Down: True, Qt.Key.Key_Up: False}
_PRESSES = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class AnswerText(Prose):
    """Shows one answer, and lets the user reach its markers and links by pointer or keyboard."""

    pointed_at = Signal(object, QRectF)
    """The citation under the pointer or with the focus, or None, and where its pill is."""

    def __init__(
        self,
        parent: QWidget,
        text: CitedText,
        signals: TranscriptSignals,
        across: LongSelection | None = None,
    ) -> None:
        super().__init__(parent, Face())
        self.cited, self._signals, self._across = text, signals, across or LongSelection()
        self._spoken_parts = SpokenParts(self, self._activate)
        self._described: Document = ()
        self._current: Mark | None = None
        self._hovered: Target | None = None
        self._focused: Target | None = None
        self._by_keyboard = False
        self.setMouseTracking(True)
        self.setAccessibleName("Answer")

    @property
    def has_targets(self) -> bool:
        return any(targets_between(self.page))

    def show_answer(self, text: CitedText, width: int) -> None:
        """Lay out the text as it now stands."""
        self.cited, document = text, text.document
        self.show_document(document, width, claim_looks(text))
        if not text.is_arriving and document is not self._described:
            self._described = document
            self.setAccessibleDescription("\n".join(map(words_of, runs_of(document))))
        self._spoken_parts.refresh(text)

    def set_current(self, citation: Mark | None) -> None:
        if citation != self._current:
            self._current = citation
            self.update()

    def reveal(self, target: Target) -> QRectF | None:
        for each, band, boxes in targets_between(self.page):
            if each == target:
                self.bring_into_view(band, boxes[0])
                return boxes[0].translated(self.origin(band))
        return None

    def focus_on(self, target: Target | None) -> None:
        self.setFocus(Qt.FocusReason.OtherFocusReason)
        self._focused, self._by_keyboard = target, True
        if target:
            self.select(start := start_of(self.document, target), start)
        box = self.reveal(target) if target else None
        self._point_at(target, box)
        self.setAccessibleName(self._describe(target) if target else "Answer")

    def enter(self, forward: bool) -> None:
        self._focused = None
        if not self.step(forward):
            self.focus_on(None)

    def step(self, forward: bool) -> bool:
        """Move the focus to the next marker or link, if there is one."""
        targets = [target for target, _, _ in targets_between(self.page)][:: 1 if forward else -1]
        index = targets.index(self._focused) + 1 if self._focused in targets else 0
        if index < len(targets):
            self.focus_on(targets[index])
        return index < len(targets)

    def step_paragraph(self, forward: bool) -> None:
        """Select the next paragraph, item or table row, and give a screen reader its words."""
        bands = [at for at, band in enumerate(self.page.bands) if band.plan.cells]
        start, end = self._selected()
        found = self.page.find_run(start[0])
        here = found[0] if found and (start != end or self._focused) else -1
        ahead = [at for at in bands if at > here] if forward else [at for at in bands[::-1] if at < here]
        for at in ahead[:1]:
            band, last = self.page.bands[at], self.page.first_runs[at + 1] - 1
            self._focused = None
            self._point_at(None, None)
            self.select((self.page.first_runs[at], 0), (last, len(band.runs[-1].text)))
            self.bring_into_view(at, band.box)
            self.setAccessibleName(spoken_band(self.page, at))

    def select(self, start: Position, end: Position) -> None:
        super().select(start, end)
        if self.hasFocus():
            self._across.begin(self.cited.id, start)

    def copy(self) -> None:
        """Copy the selection, or else the claim that has the focus, or else the whole answer."""
        if parts := self._across.parts():
            self._signals.copy_across_requested.emit(parts)
            return
        chosen = self.selection()
        if not chosen and self._by_keyboard and isinstance(self._focused, Mark):
            chosen = cut_to_claim(self.document, self._focused.claim_id)
        self._signals.copy_requested.emit(self.cited.holder, chosen or None)

    def fill_menu(self, menu: QMenu, point: QPointF) -> None:
        holder, signals = self.cited.holder, self._signals
        target, _ = target_at(self, point)
        selection = () if self._across.shares else self.selection()
        if selection or self._across.shares:
            menu.addAction("Copy selection with sources", self.copy)
        if isinstance(target, Mark):
            claim = cut_to_claim(self.document, target.claim_id)
            menu.addAction("Copy claim with sources", lambda: signals.copy_requested.emit(holder, claim))
        elif isinstance(target, Link):
            menu.addAction("Copy link address", lambda: QGuiApplication.clipboard().setText(target.address))
        if (index := self.table_at(point.y())) is not None:
            table = self.page.tables[index]
            menu.addAction("Copy table", lambda: signals.copy_table_requested.emit(holder, table))
        menu.addAction("Copy answer with sources", lambda: signals.copy_requested.emit(holder, None))
        menu.addAction("Select all", self.selectAll)
        menu.addSeparator()
        if selection:
            menu.addAction("Add selection to memo", lambda: signals.memo_requested.emit(holder, selection))
        if isinstance(target, Mark):
            menu.addAction("Add claim to memo", lambda: signals.memo_requested.emit(holder, target.claim_id))
        menu.addAction("Add answer to memo", lambda: signals.memo_requested.emit(holder, None))

    def highlights(self, index: int, run: RunLayout) -> Iterator[QTextLayout.FormatRange]:
        pointed = self._hovered or self._shown_focus()
        for mark, wash in ((self._current, colours().neutral_wash), (pointed, colours().accent_wash)):
            if isinstance(mark, Mark):
                for start, end, span in spans_of(run.inlines):
                    if span.claim == mark.claim_id:
                        yield run.highlight(start, end, wash)
        yield from super().highlights(index, run)

    def paint_over(self, painter: QPainter, index: int, run: RunLayout) -> None:
        for pill, box in run.pills:
            paint_pill(painter, pill, box, current=pill.citation in (self._current, self._hovered))
        underlines = (run.doubted, paint_wave), (run.unsourced, paint_dots), (run.corrected, paint_insertion)
        for places, paint in underlines:
            for line in (line for place in places for line in run.rects(*place)):
                paint(painter, line, run.face)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not (self._by_keyboard and self.hasFocus()):
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._focused is None:
                painter.setPen(QColor(colours().accent))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
            for target, band, boxes in targets_between(self.page, event.rect().top(), event.rect().bottom()):
                for box in boxes if target == self._focused else ():
                    paint_focus(painter, box.translated(self.origin(band)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (event.buttons() & Qt.MouseButton.LeftButton and self._reaches_across(event)):
            super().mouseMoveEvent(event)
        self._hover(*(target_at(self, event.position()) if not event.buttons() else (None, None)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._focused, self._by_keyboard = target_at(self, event.position())[0], False
        if not (event.modifiers() & Qt.KeyboardModifier.ShiftModifier and self._reaches_across(event)):
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        target, _ = target_at(self, event.position())
        if event.button() is Qt.MouseButton.LeftButton and target and target == self._focused:
            self._activate(target)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None, None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _PRESSES and self._focused:
            self._activate(self._focused)
        elif key in _STEPS and not event.modifiers():
            self.step(_STEPS[key])
        elif key in _PARAGRAPH_STEPS and event.modifiers() == Qt.KeyboardModifier.ControlModifier:
            self.step_paragraph(_PARAGRAPH_STEPS[key])
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._spoken_parts.refresh(self.cited)  # A screen reader may have been started since.

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        # In another answer, Shift and a click may be about to extend the selection.
        if event.reason() not in PASSING_FOCUS and not isinstance(self.window().focusWidget(), AnswerText):
            self._across.clear()
        self._point_at(None, None)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() is QEvent.Type.ToolTip:
            hint = hint_at(self, self.cited, QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip(hint) if hint else "", self)
            return True
        return super().event(event)

    def _reaches_across(self, event: QMouseEvent) -> bool:
        return self._across.reach(self.cited.id, event.globalPosition().toPoint())

    def _shown_focus(self) -> Target | None:
        return self._focused if self._by_keyboard and self.hasFocus() else None

    def _hover(self, target: Target | None, box: QRectF | None) -> None:
        if target != self._hovered:
            self._hovered = target
            self.setCursor(Qt.CursorShape.PointingHandCursor if target else Qt.CursorShape.IBeamCursor)
            self._point_at(target, box)

    def _point_at(self, target: Target | None, box: QRectF | None) -> None:
        self.pointed_at.emit(target if box and isinstance(target, Citation) else None, box or QRectF())
        self.update()

    def _activate(self, target: Target) -> None:
        self._point_at(None, None)
        if isinstance(target, Link):
            open_link(target.address)
        elif isinstance(target, NoSource):
            self._signals.unsourced_activated.emit(self.cited.holder, target.claim_id)
        else:
            self._signals.citation_activated.emit(self.cited.holder, target)

    def _describe(self, target: Target) -> str:
        """Describe a target for screen readers, which cannot see the card."""
        return f"Link to {target.address}" if isinstance(target, Link) else spoken(self.cited, target)
