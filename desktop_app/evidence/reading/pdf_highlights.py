"""Finds where stretches of a PDF page's stored text are drawn.

The text may have been stored under another version of pdfium, which read the page otherwise. So it is laid
against the characters as they are read today, and if it does not fit, word by word against pdfium's order.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from desktop_app.evidence.reading.pdf_characters import BROKEN_WORD, Box, PageCharacters
from desktop_app.evidence.reading.pdf_layout import PageLayout
from desktop_app.text.plain import printable
from desktop_app.text.spans import Span

_WORD = re.compile(r"\S+")


def highlight_boxes(layout: PageLayout, text: str, spans: Sequence[Span]) -> Iterator[Box]:
    """Yield the boxes around those spans of `text`, which is the page's."""
    places = _as_read_today(layout, text) or _as_drawn(layout.characters.raw, text)
    for start, end in spans:
        indexes = (places[at] for at in range(max(start, 0), min(end, len(text))) if at in places)
        yield from _merged(layout.characters, dict.fromkeys(indexes))


def _as_read_today(layout: PageLayout, text: str) -> dict[int, int]:
    """Return the character that each offset of the text shows, or nothing if the text differs."""
    texts = layout.characters.texts
    indexes = (index for line in layout.lines() for run in line.characters for index in run)
    inked = [at for at, character in enumerate(text) if not character.isspace()]
    places: dict[int, int] = {}
    for index in indexes:
        for character in "".join(texts[index].split()):
            expected = text[inked[len(places)]] if len(places) < len(inked) else ""
            if expected == character or (character == BROKEN_WORD and expected == "-"):
                places[inked[len(places)]] = index
            elif character != BROKEN_WORD:
                return {}
    return places if len(places) == len(inked) else {}


def _as_drawn(raw: str, text: str) -> dict[int, int]:
    """Give each word the next place where it is drawn, or failing that the first that is still free."""
    indexes = [index for index, character in enumerate(raw) if printable(character).strip()]
    free = "".join(raw[index] for index in indexes)
    places: dict[int, int] = {}
    reached = 0
    for word in _WORD.finditer(text):
        offsets = list(range(*word.span()))
        wanted = word[0]
        if "-" in wanted and not free.startswith(wanted, reached) and wanted not in free:
            offsets, wanted = [at for at in offsets if text[at] != "-"], wanted.replace("-", "")
        start = reached if free.startswith(wanted, reached) else _free_word(free, wanted, indexes)
        if start >= 0:
            reached = start + len(wanted)
            places.update(zip(offsets, indexes[start:reached], strict=True))
            free = free[:start] + " " * len(wanted) + free[reached:]
    return places


def _free_word(free: str, word: str, indexes: list[int]) -> int:
    """Return the first place where the word stands whole, or -1."""
    start = free.find(word)
    while start >= 0:
        end = start + len(word)
        begins = start == 0 or indexes[start] - indexes[start - 1] > 1
        if begins and (end == len(free) or indexes[end] - indexes[end - 1] > 1):
            break
        start = free.find(word, start + 1)
    return start


def _merged(characters: PageCharacters, indexes: Iterable[int]) -> Iterator[Box]:
    """Yield one box for each series of characters that stand side by side."""
    merged: Box | None = None
    for index in indexes:
        box, setting = characters.ink_box(index), characters.setting(index)
        turn, size = setting.turn, setting.size
        if merged:
            across = max(box[0] - merged[2], merged[0] - box[2])
            down = max(box[3] - merged[1], merged[3] - box[1])
            along, aside = (down, across) if turn % 2 else (across, down)
            if along < size and aside < 0.1 * size:
                left, bottom = min(merged[0], box[0]), min(merged[3], box[3])
                merged = left, max(merged[1], box[1]), max(merged[2], box[2]), bottom
                continue
            yield merged
        merged = box
    if merged:
        yield merged
