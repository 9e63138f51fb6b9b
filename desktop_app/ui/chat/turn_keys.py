"""Adds the keys to the list of turns: Home, End, and Tab in reading order."""

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from desktop_app.ui.chat.answer_text import AnswerText
from desktop_app.ui.chat.turn_list import TurnList
from desktop_app.ui.chat.turn_view import TurnView
from desktop_app.ui.theme import px

_TABS = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


class KeyboardTurnList(TurnList):
    """The list as the transcript uses it."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Home:
            self.verticalScrollBar().setValue(0)
        elif event.key() == Qt.Key.Key_End:
            self.follow()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in _TABS:
            self.focusNextPrevChild(event.reason() is Qt.FocusReason.TabFocusReason)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Move the focus in reading order.

        Qt's own order is that in which widgets were made, which here depends on the scrolling.
        """
        focused, step = self.window().focusWidget(), 1 if forward else -1
        if isinstance(focused, AnswerText) and focused.step(forward):
            return True
        start = next(
            (view.turn for view in self.views.values() if view.isAncestorOf(focused)), self.turn_in_view
        )
        index = self.index_of(start) if start else -1
        while 0 <= index < len(self.turns):
            view = self.view_of(self.turns[index])
            stops = view.stops()[::step]
            if stops := stops[stops.index(focused) + 1 :] if focused in stops else stops:
                self._focus(view, stops[0], forward)
                return True
            index += step
        self.setFocus(Qt.FocusReason.OtherFocusReason)
        return QWidget.focusNextPrevChild(self, forward)

    def _focus(self, view: TurnView, stop: QWidget, forward: bool) -> None:
        view.show()
        stop.setFocus(_TABS[not forward])
        if stop is not view.answer or not view.answer.has_targets:
            corner = stop.mapTo(view, QPoint())
            self.bring_into_view(view, QRectF(corner.x(), corner.y(), 1, min(stop.height(), px(48))))
        if stop is view.answer:
            view.answer.enter(forward)
