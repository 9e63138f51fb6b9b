"""Which text runs from right to left."""

import re
from collections.abc import Iterator

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RTL_LETTER = re.compile(f"[{_RIGHT_TO_LEFT}]")
_LTR_LETTER = rf"[^\W\d_{_RIGHT_TO_LEFT}]"
_WORD = re.compile(r"[^\W\d_]+")
_RTL_STRETCH = re.compile(rf"([{_RIGHT_TO_LEFT}](?:(?:(?!{_LTR_LETTER}).)*[{_RIGHT_TO_LEFT}])?)")
_LTR_STRETCH = re.compile(rf"({_LTR_LETTER}(?:[^{_RIGHT_TO_LEFT}\n]*[^\W{_RIGHT_TO_LEFT}])?)")


def is_right_to_left(text: str) -> bool:
    """Say whether most words run that way. The first letter is no guide: it may be a company's name."""
    if not _RTL_LETTER.search(text):
        return False
    words = _WORD.findall(text)
    return 2 * sum(bool(_RTL_LETTER.match(word)) for word in words) >= len(words)


def isolated(text: str) -> str:
    """Keep right-to-left `text` in its own order, final stop included, inside an English line."""
    return f"\u2067{text}\u2069" if is_right_to_left(text) else text


def stretches(text: str, *, right_to_left: bool) -> Iterator[tuple[str, bool]]:
    """Cut `text` where it changes direction, and say of each part whether it runs from right to left.

    Punctuation between two directions goes with that of the paragraph, which is `right_to_left`.
    """
    against = _LTR_STRETCH if right_to_left else _RTL_STRETCH
    for at, part in enumerate(against.split(text)):
        if part:
            yield part, right_to_left != (at % 2 == 1)
