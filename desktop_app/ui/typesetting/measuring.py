"""Estimates how wide short texts are, for the thousands of cells that decide a table's columns."""

from collections.abc import Callable
from functools import cache

from PySide6.QtGui import QFontMetricsF

from desktop_app.ui.theme import font, px


def measurer(size: int, *, bold: bool) -> Callable[[str], float]:
    """Return a function that adds up the widths of characters. It is far quicker than shaping them."""
    width_of = _character_widths(size, bold, px(100)).__getitem__
    return lambda text: sum(map(width_of, text))


class _CharacterWidths(dict[str, float]):
    def __init__(self, size: int, bold: bool) -> None:
        self._metrics = QFontMetricsF(font(size, bold=bold))

    def __missing__(self, character: str) -> float:
        self[character] = self._metrics.horizontalAdvance(character)
        return self[character]


@cache
def _character_widths(size: int, bold: bool, _zoom: int) -> _CharacterWidths:
    return _CharacterWidths(size, bold)
