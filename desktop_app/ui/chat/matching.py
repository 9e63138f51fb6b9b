"""Finds typed words in text, whatever their case, accents and quotation marks."""

import re
import unicodedata

from msgspec import Struct

from desktop_app.model.turn import Turn
from desktop_app.text.markdown.runs import MARKER, Position

Span = tuple[Position, Position]

# One character for one, so that offsets hold.
_PLAIN = {
    code: unicodedata.normalize("NFD", chr(code))[0] for code in (*range(0xC0, 0x400), *range(0x1E00, 0x2000))
} | str.maketrans("‘’“”–−", "''\"\"--")


class Match(Struct, frozen=True):
    turn: Turn
    in_question: bool
    span: Span


class Phrase:
    def __init__(self, words: str) -> None:
        escaped = map(re.escape, words.translate(_PLAIN).split())
        self._pattern = re.compile(rf"[\s{MARKER}]+".join(escaped), re.IGNORECASE)

    def spans_in(self, text: str) -> list[tuple[int, int]]:
        return [found.span() for found in self._pattern.finditer(text.translate(_PLAIN)) if found[0]]
