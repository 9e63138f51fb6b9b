"""Finds typed words in text, whatever their case, accents and quotation marks."""

import re

from desktop_app.text.folding import fold, fold_typed
from desktop_app.text.markdown.runs import MARKER, Position

DocumentRange = tuple[Position, Position]


class Phrase:
    """Words to find in prose, where citation markers may stand between them."""

    def __init__(self, words: str) -> None:
        escaped = map(re.escape, fold_typed(words).split())
        self._pattern = re.compile(rf"[\s{MARKER}]+".join(escaped))

    def spans_in(self, text: str) -> list[tuple[int, int]]:
        return [found.span() for found in self._pattern.finditer(fold(text)) if found[0]]
