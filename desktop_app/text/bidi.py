"""Where a text changes between left to right and right to left."""

import re
from collections.abc import Iterator

from desktop_app.text.plain import RIGHT_TO_LEFT

_LTR_LETTER = rf"[^\W\d_{RIGHT_TO_LEFT}]"
_RTL_STRETCH = re.compile(rf"([{RIGHT_TO_LEFT}](?:(?:(?!{_LTR_LETTER}).)*[{RIGHT_TO_LEFT}])?)")
_LTR_STRETCH = re.compile(rf"({_LTR_LETTER}(?:[^{RIGHT_TO_LEFT}\n]*[^\W{RIGHT_TO_LEFT}])?)")


def stretches(text: str, *, right_to_left: bool) -> Iterator[tuple[str, bool]]:
    """Cut `text` where it changes direction, and say of each part whether it runs from right to left.

    Punctuation between two directions goes with that of the paragraph, which is `right_to_left`.
    """
    against = _LTR_STRETCH if right_to_left else _RTL_STRETCH
    for at, part in enumerate(against.split(text)):
        if part:
            yield part, right_to_left != (at % 2 == 1)
