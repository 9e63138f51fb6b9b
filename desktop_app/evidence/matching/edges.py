"""Where a quote may begin and end. `able` is in `unable`, `8%` in `18%`, and `$5` in `$5 million`."""

import re

from desktop_app.evidence.matching.folding import is_unspaced
from desktop_app.text.figures.vocabulary import SCALES, any_of
from desktop_app.text.spans import Span

NEGATION = r"\b(?:not|no|never|cannot|nicht|kein\w*|pas|non|nie|não|не)\b|n['’]t\b|[不未没沒]"
_SCALE = re.compile(rf" ?(?:[%％万萬亿億兆]|{any_of(word for word in SCALES if len(word) > 1)}\b)")
_SPELLED_SCALE = re.compile(r" (?:hundred|thousand|[mb]illion|trillion)\b")

_NEGATION_BEFORE = re.compile(rf"(?:{NEGATION}) ?\Z", re.IGNORECASE)
_NUMBER_BEFORE = re.compile(r"(?:\d[.,]?|[<>≤≥▲△▼▽])\Z")
_BRACKETED = re.compile(r"(?<=\()[$€£¥₹]?[\d.,]+%?\)")
_WHOSE_DOLLAR = re.compile(r"(?<=\b[A-Z]{2})\$|(?<=\b[A-Z])\$")
_GROUP_BEFORE = re.compile(r"(?<![\d.,])\d{1,3}[ \xa0\u2009\u202f]\Z")
_NEXT_GROUP = re.compile(r"[ \xa0\u2009\u202f]\d{3}(?!\d)")
_GROUP = re.compile(r"\d{3}(?!\d)")
_NUMBER_GOES_ON = re.compile(r"[.,]?\d|[a-z]")
_JOINED = re.compile(r"(?<=n)['’]t|(?<=[a-z]-)[a-z]|(?<=[a-z])-[a-z]")
_REST_OF_WORD = re.compile(r"(?:(?<=\d)[.,]?\d|(?<=\d)%|[a-zß-öø-ÿа-я]){1,20}")
_OPENING, _CLOSING = "\"'“‘„«([「『（¿¡", "\"'”’»)]」』）.!?。！？"


def whole_words(text: str, span: Span) -> Span:
    """Return the span with the rest of a cut word or number, and with its quotation marks and full stop."""
    start, end = span
    while start and text[start - 1] in _OPENING:
        start -= 1
    if not is_unspaced(text[end - 1]) and (rest := _REST_OF_WORD.match(text, end)):
        end = rest.end()
    while end < len(text) and text[end] in _CLOSING:
        end += 1
    return start, end


def inside_word(text: str, at: int) -> bool:
    if _JOINED.match(text, at) or _WHOSE_DOLLAR.match(text, at):
        return True
    before, after = text[at - 1 : at], text[at : at + 1]
    if not (before.isalpha() and after.isalpha()) or is_unspaced(before) or is_unspaced(after):
        return False
    return not (before.islower() and after.isupper())  # Two elements with no space between them.


def splits_token(text: str, at: int) -> bool:
    """Tell whether `at` lies between two digits, or between two letters of one word."""
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) == 2 and (pair.isdecimal() or (pair.isalpha() and inside_word(text, at)))


def follows_negation(text: str, at: int) -> bool:
    return _NEGATION_BEFORE.search(text, max(at - 8, 0), at) is not None


def precedes_scale(text: str, at: int) -> bool:
    return (_SCALE if text[at - 1].isdecimal() else _SPELLED_SCALE).match(text, at) is not None


def starts_inside_number(text: str, at: int, joins_previous: bool) -> bool:
    before = text[max(at - 5, 0) : at]
    if _BRACKETED.match(text, at):
        return True
    if not text[at].isdecimal():
        return False
    # `210 195` is one number, or two cells of a PDF's row.
    is_group = not joins_previous and _GROUP_BEFORE.search(before) and _GROUP.match(text, at)
    return bool(is_group or _NUMBER_BEFORE.search(before))


def ends_inside_number(text: str, at: int, joins_next: bool) -> bool:
    if not joins_next and _NEXT_GROUP.match(text, at) and _GROUP_BEFORE.search(text, max(at - 4, 0), at + 1):
        return True
    rest = _NUMBER_GOES_ON.match(text, at) if text[at - 1].isdecimal() else None
    return rest is not None and (rest[0][-1].isdecimal() or not joins_next)
