"""How wide a table's columns are."""

import re
from collections.abc import Callable
from functools import lru_cache

from desktop_app.text.markdown.runs import words_of
from desktop_app.text.markdown.tree import Inlines, Marker, Table
from desktop_app.ui.theme import px
from desktop_app.ui.typesetting.measuring import measurer

CELL_PADDING = 12

_SAMPLE_ROWS = 24
_MARKER_WIDTH, _NO_SOURCE_WIDTH, _LONGEST_WORD = 38, 80, 190
_WORD = re.compile(r"[^\s\u2e80-\ud7ff]+|\S")  # Chinese, Japanese and Korean break anywhere.


def column_widths(
    table: Table, size: int, room: int, first_rows: int = _SAMPLE_ROWS, fit: Callable[[int], int] = int
) -> tuple[int, ...]:
    """They add up to more than `room` only where words or figures would otherwise be broken.

    Only the `first_rows` share out the room. A later row moves a column only if it must, because that
    makes every row lay out again. `fit` adjusts what each column asks for.
    """
    zoom, sample = px(100), table.rows[:first_rows]
    narrowest = [_narrowest(row, size, zoom) for row in table.rows]
    least = [fit(max(column)) for column in zip(*narrowest[:first_rows], strict=True)]
    widest = (fit(max(column)) for column in zip(*(_widest(row, size, zoom) for row in sample), strict=True))
    widths = _share(least, list(map(max, least, widest)), room)
    needed = [fit(max(column)) for column in zip(*narrowest, strict=True)]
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
def _narrowest(row: tuple[Inlines, ...], size: int, _zoom: int) -> tuple[int, ...]:
    """For each cell, the width of its longest word."""
    widths, limit, padding, measure = [], px(_LONGEST_WORD), _padding(), measurer(size, bold=True)
    for cell in row:
        words = _WORD.findall(words_of(cell)) or [""]
        last = measure(words[-1]) + max(_pills(cell), default=0)
        widths.append(min(round(max(measure(max(words, key=len)), last)), limit) + padding)
    return tuple(widths)


@lru_cache(maxsize=512)
def _widest(row: tuple[Inlines, ...], size: int, _zoom: int) -> tuple[int, ...]:
    """For each cell, the width of its whole text."""
    measure = measurer(size, bold=True)
    return tuple(round(measure(words_of(cell)[:200])) + sum(_pills(cell)) + _padding() for cell in row)


def _pills(cell: Inlines) -> list[int]:
    return [
        px(_NO_SOURCE_WIDTH if part.unsourced else _MARKER_WIDTH) for part in cell if isinstance(part, Marker)
    ]


def _padding() -> int:
    return 2 * px(CELL_PADDING) + 2
