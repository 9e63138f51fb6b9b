"""Scrolls through a branch, with widgets only for the turns in sight and, once it is idle, those nearby.

A turn that has not been seen has a guessed height. The scroll position is therefore kept as a distance
from the top of one turn, and holds while the heights around it change.
"""

from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QWidget

from desktop_app.model.turn import Turn
from desktop_app.text.markdown.runs import Position
from desktop_app.ui.chat.long_selection import LongSelection
from desktop_app.ui.chat.turn_view import TurnView
from desktop_app.ui.chat.width import column_width
from desktop_app.ui.theme import colours, px
from desktop_app.ui.widgets.basic import discard
from desktop_app.ui.widgets.soon import Soon

_ABOVE, _BELOW, _GUESSED_HEIGHT = 22, 26, 600
_AHEAD_MS = 5


class TurnList(QAbstractScrollArea):
    """Scrolls through the turns of a conversation, and builds views only for those in sight."""

    arranged = Signal()
    scrolled = Signal()

    def __init__(self, make_view: Callable[[QWidget, Turn], TurnView]) -> None:
        super().__init__()
        self.turns: list[Turn] = []
        self.views: dict[str, TurnView] = {}
        self.following = False
        """Whether the end stays in sight as it grows."""
        self.selection = LongSelection(self)
        self._make_view = make_view
        self._heights: dict[str, int] = {}
        self._tops = [0]
        self._anchor = (0, 0)
        self._chosen: Turn | None = None
        self._arranging = False
        self._ahead = Soon(self, _AHEAD_MS, self._build_ahead)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Conversation")

    @property
    def turn_in_view(self) -> Turn | None:
        """Return the turn that the user last went to or, after a scroll, the one a third of the way down."""
        bar = self.verticalScrollBar()
        if self._chosen or not self.turns:
            return self._chosen
        if self.following or bar.value() == bar.maximum():
            return self.turns[-1]
        return self.turns[self._index_at(bar.value() + min(bar.value(), self.viewport().height() // 3))]

    def set_turns(self, turns: list[Turn]) -> None:
        """Show these turns, keeping the views of those that stay."""
        self.selection.clear()
        staying = {turn.id: turn for turn in turns}
        for view in list(self.views.values()):
            if staying.get(view.turn.id) is not view.turn:
                self._drop(view)
        self._heights = {key: height for key, height in self._heights.items() if key in staying}
        self._chosen = staying.get(self._chosen.id) if self._chosen else None
        self.turns = turns
        if self._anchor[0] >= len(turns):
            self._anchor = (max(0, len(turns) - 1), 0)

    def refresh(self, turn_ids: set[str] | None = None) -> None:
        for view in list(self.views.values()):
            if turn_ids is None or view.turn.id in turn_ids:
                self._measure(view)
        self.arrange()

    def rebuild(self) -> None:
        for view in list(self.views.values()):
            self._drop(view)
        self.arrange()

    def follow(self) -> None:
        self.following, self._chosen = True, None
        self.arrange()

    def go_to(self, turn: Turn) -> TurnView:
        """Put the question at the top."""
        self.following, self._anchor, self._chosen = False, (self.index_of(turn), 0), turn
        view = self.view_of(turn)
        self.arrange()
        return view

    def view_of(self, turn: Turn) -> TurnView:
        if turn.id not in self.views:
            view = self.views[turn.id] = self._make_view(self.viewport(), turn)
            view.wants_in_view.connect(self._on_wants_in_view)
            view.toggled.connect(self._on_toggled)
            view.grew.connect(self._on_grew)
            self._measure(view)
        return self.views[turn.id]

    def bring_into_view(self, view: TurnView, box: QRectF) -> None:
        """Scroll as little as will show `box`. An empty one just stops following the end."""
        index = self.index_of(view.turn)
        self._tops = self._sum_heights()
        offset = self.verticalScrollBar().value() - self._tops[index]
        if not box.isEmpty():
            height, clear = self.viewport().height(), px(28)
            top, bottom = round(box.top()) + px(_ABOVE) - clear, round(box.bottom()) + px(_ABOVE) + clear
            is_far = top < offset - height // 4 or bottom > offset + height * 5 // 4
            offset = top - height // 3 if is_far else min(max(offset, bottom - height), top)
        self.following, self._anchor, self._chosen = False, (index, offset), view.turn
        self.arrange()

    def place_at(self, point: QPoint) -> tuple[str, Position]:
        view = self._view_at(point)
        return view.turn.id, view.answer.position_at(QPointF(view.answer.mapFromGlobal(point)))

    def scroll_towards(self, point: QPoint) -> None:
        if not 0 <= self.viewport().mapFromGlobal(point).y() < self.viewport().height():
            view = self._view_at(point)
            self.bring_into_view(view, QRectF(0, view.mapFromGlobal(point).y(), 1, 1))

    def show_selection(self) -> None:
        for view in self.views.values():
            view.show_selection(self.selection)

    def arrange(self) -> None:
        if self._arranging:
            return
        self._arranging = True
        try:
            y = self._build_what_is_in_sight()
            bar, height = self.verticalScrollBar(), self.viewport().height()
            if y != bar.value():
                self.scrolled.emit()
            bar.setRange(0, max(0, self._tops[-1] - height))
            bar.setPageStep(height - px(48))
            bar.setSingleStep(px(24))
            bar.setValue(y)
            self._place_views(y)
        finally:
            self._arranging = False
        self.arranged.emit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if self._arranging or not self.turns:
            return
        bar = self.verticalScrollBar()
        in_sight = self._in_sight(bar.value())
        index = next((each for each in in_sight if self.turns[each].id in self.views), in_sight[0])
        self._anchor = (index, bar.value() - self._tops[index]) if bar.value() else (0, 0)
        self.following, self._chosen = bar.value() == bar.maximum(), None
        self.scrolled.emit()
        self.arrange()
        self._ahead.request()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for view in self.views.values():
                if view.turn.parent_id:
                    painter.fillRect(
                        view.x(), view.y() - px(_ABOVE) - 1, view.width(), 1, QColor(colours().line)
                    )

    def _build_what_is_in_sight(self) -> int:
        """Build the views in sight one at a time, since each real height changes what else is in sight."""
        width = column_width(self.width())
        while True:
            self._tops = self._sum_heights()
            end = max(0, self._tops[-1] - self.viewport().height())
            y = end if self.following else max(0, min(end, self._tops[self._anchor[0]] + self._anchor[1]))
            in_sight = self._in_sight(y)
            turns = [self.turns[index] for index in in_sight][:: -1 if y == end else 1]
            stale = [
                turn for turn in turns if turn.id not in self.views or self.views[turn.id].width() != width
            ]
            if stale and stale[0].id in self.views:
                self._measure(self.views[stale[0].id])
            elif stale:
                self.view_of(stale[0])
            elif not self._lay_out_text(in_sight, y + self.viewport().height()):
                return y

    def _lay_out_text(self, in_sight: range, bottom: int) -> bool:
        """Lay out what is in sight of any long text, and say whether that was still to do."""
        return any(self.views[self.turns[at].id].lay_out_to(bottom - self._tops[at]) for at in in_sight)

    def _build_ahead(self) -> None:
        """Build a view that scrolling may reach next, so that it does not fall in the same frame."""
        bar = self.verticalScrollBar()
        near = (self.turns[index] for index in self._near(bar.value()))
        if (
            turn := next((each for each in near if each.id not in self.views), None)
        ) and not bar.isSliderDown():
            self.view_of(turn)
            self.arrange()
            self._ahead.request()

    def _place_views(self, y: int) -> None:
        focused = self.window().focusWidget()
        near = {self.turns[index].id: index for index in self._near(y)}
        for view in list(self.views.values()):
            if view.turn.id in near or view.isAncestorOf(focused):
                index = near[view.turn.id] if view.turn.id in near else self.index_of(view.turn)
                place = QPoint((self.width() - view.width()) // 2, self._tops[index] + px(_ABOVE) - y)
                if place != view.pos():
                    view.move(place)
                    self.viewport().update()
                view.show()
            else:
                self._drop(view)

    def _measure(self, view: TurnView) -> None:
        view.refresh(column_width(self.width()))
        self._note_height(view)

    def _note_height(self, view: TurnView) -> None:
        self._heights[view.turn.id] = view.height() + px(_ABOVE + _BELOW)

    def _drop(self, view: TurnView) -> None:
        if view.isAncestorOf(self.window().focusWidget()):
            self.setFocus(Qt.FocusReason.OtherFocusReason)
        del self.views[view.turn.id]
        discard(view)
        self.viewport().update()

    def _sum_heights(self) -> list[int]:
        guess = px(_GUESSED_HEIGHT)
        return list(accumulate((self._heights.get(turn.id, guess) for turn in self.turns), initial=0))

    def index_of(self, turn: Turn) -> int:
        return [each.id for each in self.turns].index(turn.id)

    def _index_at(self, y: int) -> int:
        return min(bisect_right(self._tops, y), len(self.turns)) - 1

    def _view_at(self, point: QPoint) -> TurnView:
        """Return the view at a point on the screen, or the nearest one in sight."""
        y = min(max(self.viewport().mapFromGlobal(point).y(), 0), self.viewport().height())
        return self.view_of(self.turns[self._index_at(self.verticalScrollBar().value() + y)])

    def _in_sight(self, y: int) -> range:
        return (
            range(self._index_at(y), self._index_at(y + self.viewport().height()) + 1)
            if self.turns
            else range(0)
        )

    def _near(self, y: int) -> range:
        """Return the turns that are at most a screen away, and the neighbours of those in sight."""
        height, in_sight = self.viewport().height(), self._in_sight(y)
        first = min(self._in_sight(max(0, y - height)).start, in_sight.start - 1)
        return range(
            max(0, first), min(len(self.turns), max(self._in_sight(y + height).stop, in_sight.stop + 1))
        )

    def _on_wants_in_view(self, box: QRectF) -> None:
        if isinstance(view := self.sender(), TurnView):
            self.bring_into_view(view, box)

    def _on_grew(self) -> None:
        if isinstance(view := self.sender(), TurnView) and self.views.get(view.turn.id) is view:
            self._note_height(view)
            self.arrange()

    def _on_toggled(self) -> None:
        if isinstance(view := self.sender(), TurnView):
            self.bring_into_view(view, QRectF())
            self.refresh({view.turn.id})
