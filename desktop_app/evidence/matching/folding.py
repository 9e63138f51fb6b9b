"""Reduces text to what a quote must share with its page, and remembers where each character was.

The key keeps letters, digits and the signs that change a meaning. Case, spacing and punctuation go,
since every extractor treats them differently.
"""

import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate

from desktop_app.text.spans import Span

_CHUNK = 64
_AMOUNT = r"(?:[A-Z]{0,2}[$€£¥₹₩₽] ?|[A-Z]{3} ?)?\.?\d"
# These count only beside a number or a grade. Each is swapped for a non-character, which the key keeps.
_SIGN = re.compile(
    r"(?=[-−–‐‑‒－\x96(（<>.+▲△▼▽])(?:"
    rf"[-−–‐‑‒－\x96](?<![\w%)\-–—].)(?={_AMOUNT})|−(?<![\d%)] −)(?= {_AMOUNT})"
    rf"|[(（<>▲△▼▽](?= ?{_AMOUNT})|\.(?<![^\s$€£(-]\.)(?=\d)"
    r"|(?P<suffix>(?<=[A-Z\d])\+(?![\d$€£])|(?:(?<=\b[AB])|(?<=AA|BB|CC))[-−–](?![\w-])"
    r"|(?:(?<=\d[.,]\d\d)|(?<=\d[.,]\d\d\d))[-−](?!\S| \d| to | and )))"
)
MINUS, POINT, _BRACKET, _LESS, _MORE, _UP, _DOWN, _OR_MORE, _OR_LESS = map(chr, range(0xFDD0, 0xFDD9))
SUFFIXES = (_OR_MORE, _OR_LESS)  # As in `100+`, `BBB-` and a ledger's `1.200-`.
_STAND_INS = {
    sign: stand_in
    for signs, stand_in in {
        "(（": _BRACKET, "<": _LESS, ">": _MORE, ".": POINT, "▲△": _UP, "▼▽": _DOWN, "+": _OR_MORE
    }.items()
    for sign in signs
}  # fmt: skip
_KEPT_SIGNS = {*"%％‰≤≥≠±☐☑☒", MINUS, _OR_LESS, *_STAND_INS.values()}
_LETTERLIKE_MARKS = "ʼʻʹˆˇ\ufe0e\ufe0f"


class _KeyTable(dict[int, str]):
    """For `str.translate`. It learns each character when it first meets it."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if 0x80 <= code < 0xA0:  # Windows-1252 that was read as Latin-1.
            character = bytes([code]).decode("cp1252", "replace")
        folded = ""
        if _counts(character) and character not in _LETTERLIKE_MARKS:
            folded = "".join(filter(_counts, unicodedata.normalize("NFKD", character).casefold()))
        self[code] = folded
        return folded


def _counts(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "LNM" or category == "Sc" or character in _KEPT_SIGNS


_KEYS = _KeyTable()


def _mark_signs(text: str) -> str:
    return _SIGN.sub(lambda sign: _STAND_INS.get(sign[0], _OR_LESS if sign["suffix"] else MINUS), text)


def fold(text: str) -> str:
    return _mark_signs(text).translate(_KEYS)


def is_unspaced(character: str) -> bool:
    """Tell whether it belongs to a script in which a quote may begin or end anywhere."""
    return "\u0e00" <= character <= "\u109f" or "\u1780" <= character <= "\u17ff" or character >= "\u2e80"


class Folded:
    """A text and its key, with the way from a position in either to the other."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._marked = _mark_signs(text)
        chunks = [self._marked[at : at + _CHUNK].translate(_KEYS) for at in range(0, len(text), _CHUNK)]
        self.key = "".join(chunks)
        self._chunk_starts = [0, *accumulate(map(len, chunks))]

    def offset(self, index: int) -> int:
        """Return where in the text `key[index]` comes from."""
        chunk = bisect_right(self._chunk_starts, index) - 1
        reached = self._chunk_starts[chunk]
        for offset in range(chunk * _CHUNK, len(self.text)):
            reached += len(_KEYS[ord(self._marked[offset])])
            if reached > index:
                return offset
        return len(self.text)

    def index(self, offset: int) -> int:
        """Return where in the key `text[offset:]` begins."""
        chunk = min(offset, len(self.text)) // _CHUNK
        return self._chunk_starts[chunk] + len(self._marked[chunk * _CHUNK : offset].translate(_KEYS))

    def span(self, start: int, end: int) -> Span:
        return self.offset(start), self.offset(end - 1) + 1

    def dropped_before(self, index: int) -> str:
        """Return the spaces and punctuation that stood between `key[index - 1]` and `key[index]`."""
        return self.text[self.offset(index - 1) + 1 if index else 0 : self.offset(index)]
