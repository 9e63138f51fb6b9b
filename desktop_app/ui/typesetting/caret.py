"""Where Shift and an arrow take the end of a selection."""

import re

from PySide6.QtCore import QPointF
from PySide6.QtGui import QKeyEvent, QKeySequence

from desktop_app.text.markdown.runs import Position
from desktop_app.ui.typesetting.run_layout import RunLayout
from desktop_app.ui.typesetting.typeset import Typesetter

_Keys = QKeySequence.StandardKey
_WORD = re.compile(r"\S+\s*")


def _by_letter(run: RunLayout, offset: int, step: int) -> int:
    return offset + step


def _by_word(run: RunLayout, offset: int, step: int) -> int:
    edges = [0, *(word.end() for word in _WORD.finditer(run.text))][::step]
    return next((edge for edge in edges if (edge - offset) * step > 0), offset + step)


def _by_line(run: RunLayout, offset: int, step: int) -> int:
    letter = max(min(offset, len(run.text) - 1), 0)
    for box in run.rects(letter, letter + 1) if run.text else ():
        point = QPointF(box.left(), box.center().y() + step * box.height())
        if run.area.top() < point.y() < run.area.bottom():
            return run.offset_at(point)
    edge = len(run.text) if step > 0 else 0
    return edge + step if offset == edge else edge


_MOVES = {
    _Keys.SelectNextChar: (_by_letter, 1),
    _Keys.SelectPreviousChar: (_by_letter, -1),
    _Keys.SelectNextWord: (_by_word, 1),
    _Keys.SelectPreviousWord: (_by_word, -1),
    _Keys.SelectNextLine: (_by_line, 1),
    _Keys.SelectPreviousLine: (_by_line, -1),
}


def moved(page: Typesetter, position: Position, key: QKeyEvent) -> Position | None:
    """Return where a key moves the caret, if it does. A step past a run's edge enters its neighbour."""
    move = next((move for keys, move in _MOVES.items() if key.matches(keys)), None)
    index = min(position[0], page.first_runs[-1] - 1)
    if move is None or index < 0 or (found := page.find_run(index)) is None:
        return None
    (by, step), run = move, found[1]
    offset = by(run, min(position[1], len(run.text)) if index == position[0] else len(run.text), step)
    if 0 <= offset <= len(run.text):
        return index, offset
    if index + step >= 0 and (neighbour := page.find_run(index + step)):
        return index + step, 0 if step > 0 else len(neighbour[1].text)
    return index, max(min(offset, len(run.text)), 0)
