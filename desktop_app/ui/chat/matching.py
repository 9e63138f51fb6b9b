"""Finds typed words in text, whatever their case, accents and quotation marks."""

import re

from msgspec import Struct

from desktop_app.model.turn import Turn
from desktop_app.text.folding import fold, fold_typed
from desktop_app.text.markdown.runs import MARKER, Position

DocumentRange = tuple[Position, Position]


class Match(Struct, frozen=True):
    turn: Turn
    in_question: bool
    span: DocumentRange


class Phrase:
    """Words to find in the chat, where citation markers may stand between them."""

    def __init__(self, words: str) -> None:
        escaped = map(re.escape, fold_typed(words).split())
        self._pattern = re.compile(rf"[\s{MARKER}]+".join(escaped))

    def spans_in(self, text: str) -> list[tuple[int, int]]:
        return [found.span() for found in self._pattern.finditer(fold(text)) if found[0]]
