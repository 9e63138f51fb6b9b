"""How wide a table's columns are."""

import re
from functools import lru_cache

from PySide6.QtGui import QFontMetrics

from desktop_app.text.markdown.runs import words_of
from desktop_app.text.markdown.tree import Inlines, Marker, Table
from desktop_app.ui.theme import font, px

CELL_PADDING = 12

_SAMPLE_ROWS = 24
_MARKER_WIDTH, _NO_SOURCE_WIDTH, _LONGEST_WORD = 38, 80, 190
_WORD = re.compile(r"[^\s\u2e80-\ud7ff]+|\S")  # Chinese, Japanese and Korean break anywhere.


def column_widths(table: Table, size: int, room: int) -> tuple[int, ...]:
    """They add up to more than `room` only where words or figures would otherwise be broken.

    Only the first rows share out the room. A later row moves a column only if it must, because that
    makes every row lay out again.
    """
    zoom = px(100)
    columns = list(zip(*(_measure(row, size, zoom) for row in table.rows), strict=True))
    sample = [column[:_SAMPLE_ROWS] for column in columns]
    least = [max(column)[0] for column in sample]
    widths = _share(least, [max(whole for _, whole in column) for column in sample], room)
    needed = [max(column)[0] for column in columns]
    if any(need > width for need, width in zip(needed, widths, strict=True)):
        widths = _share(needed, list(map(max, needed, widths)), room)
    return widths


def _share(least: list[int], wanted: list[int], room: int) -> tuple[int, ...]:
    if sum(wanted) <= room:
        return tuple(width + (room - sum(wanted)) // len(wanted) for width in wanted)
    # Short columns get all they want first, since `$70 a kWh` wraps worse than a sentence does.
    widths, spare = least[:], max(0, room - sum(least))
    by_want = sorted(range(len(least)), key=lambda index: wanted[index] - least[index])
    for done, index in enumerate(by_want):
        extra = min(wanted[index] - least[index], spare // (len(least) - done))
        widths[index] += extra
        spare -= extra
    return tuple(widths)


@lru_cache(maxsize=4096)
def _measure(row: tuple[Inlines, ...], size: int, _zoom: int) -> tuple[tuple[int, int], ...]:
    """For each cell, the width of its longest word and of its whole text."""
    advance = QFontMetrics(font(size, bold=True)).horizontalAdvance
    measures = []
    for cell in row:
        text = words_of(cell)
        pills = [
            px(_NO_SOURCE_WIDTH if part.unsourced else _MARKER_WIDTH)
            for part in cell
            if isinstance(part, Marker)
        ]
        words = _WORD.findall(text) or [""]
        longest = max(advance(max(words, key=len)), advance(words[-1]) + max(pills, default=0))
        least = min(longest, px(_LONGEST_WORD))
        padding = 2 * px(CELL_PADDING) + 2
        measures.append((least + padding, max(least, advance(text[:200]) + sum(pills)) + padding))
    return tuple(measures)
