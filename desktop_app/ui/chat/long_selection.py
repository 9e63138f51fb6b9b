"""A selection that reaches from one answer into another.

Each answer selects within itself. This takes over once the pointer leaves for another turn. It keeps turns
and positions, not widgets, because the views of turns that scroll out of sight are dropped.
"""

import sys
from typing import Protocol

from PySide6.QtCore import QPoint

from desktop_app.model.turn import Turn
from desktop_app.text.markdown.runs import Position
from desktop_app.ui.typesetting.phrase import DocumentRange

_START, _END = (0, 0), (sys.maxsize, 0)


class ShownTurns(Protocol):
    turns: list[Turn]

    def place_at(self, point: QPoint) -> tuple[str, Position]:
        """Return the id of the turn at a point on the screen, and the position in its answer."""

    def scroll_towards(self, point: QPoint) -> None: ...

    def show_selection(self) -> None: ...


class LongSelection:
    """Knows which part of each answer is selected. Without `shown`, an answer stands alone."""

    def __init__(self, shown: ShownTurns | None = None) -> None:
        self._shown = shown
        self._anchor: tuple[str, Position] | None = None
        self.shares: dict[str, DocumentRange] = {}
        """By the id of each turn. It is empty while an answer selects by itself."""

    def begin(self, turn_id: str, position: Position) -> None:
        self._anchor = turn_id, position
        self._set_shares({})

    def clear(self) -> None:
        self._anchor = None
        self._set_shares({})

    def reach(self, asker_id: str, point: QPoint) -> bool:
        """Extend it to a point on the screen. Return False if that is for the asker's answer to do."""
        if self._shown is None or self._anchor is None:
            return False
        turn_id, position = self._shown.place_at(point)
        if turn_id == self._anchor[0] == asker_id:
            self._set_shares({})
            return False
        order = [turn.id for turn in self._shown.turns]
        ends = (order.index(self._anchor[0]), self._anchor[1]), (order.index(turn_id), position)
        (first, start), (last, end) = sorted(ends)
        self._set_shares(
            {
                order[at]: (start if at == first else _START, end if at == last else _END)
                for at in range(first, last + 1)
            }
        )
        self._shown.scroll_towards(point)
        return True

    def parts(self) -> list[tuple[Turn, DocumentRange]]:
        turns = self._shown.turns if self._shown else ()
        return [(turn, self.shares[turn.id]) for turn in turns if turn.id in self.shares]

    def share_of_question(self, turn: Turn) -> DocumentRange | None:
        """Return all of a question that stands between two selected answers, and none of any other."""
        return (_START, _END) if turn.id in self.shares and turn.parent_id in self.shares else None

    def _set_shares(self, shares: dict[str, DocumentRange]) -> None:
        if self._shown and shares != self.shares:
            self.shares = shares
            self._shown.show_selection()
