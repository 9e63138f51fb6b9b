"""Numbers that are part of a name or a period: `iPhone 15`, `Phase 3`, `A320`, `Q3`.

A page may well mean a thing without naming it, so the lack of a name says nothing. It counts only
where the page has the same name with another number. Pages are passed in lower case.
"""

import re
from typing import NamedTuple

from desktop_app.text.figures.notable import positions_in_names
from desktop_app.text.figures.vocabulary import UNITS, any_of

_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_ROMAN = dict(enumerate(("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"), 1))
_PERIOD = re.compile(
    r"\b(?:[qh][1-4](?=\b|fy|\d\d)|[1-4][qh](?=\b|fy|\d\d)"
    rf"|(?P<ordinal>{any_of(_ORDINALS)})[- ](?:fiscal[- ])?(?P<part>quarter|half)\b)",
    re.IGNORECASE | re.ASCII,
)
# "The three months ended 30 June" may be any quarter of a fiscal year.
_PERIOD_IN_OTHER_WORDS = re.compile(r" ended| ending|quarters|quartal|halbjahr|mestre|季度|半期|半年")
_NAME = re.compile(
    r"(?<![\w.,$€£&])(?:(?P<stem>[A-Za-z&]+)(?P<link>[ -]?))?"
    r"(?P<number>\d{1,4}(?:\.\d\d?)?)(?P<tail>-?[A-Z]+\b|)(?![.,]?\w)"
)
_LIST = r"(?:s?[ -]?\w{1,4}\b[^\n.]{0,24}?(?:[,/&–-] ?| and | or | to ))?"


class Period(NamedTuple):
    text: str
    start: int
    code: str
    """Such as `q3` or `h1`."""

    def is_in(self, page: str) -> bool:
        return any(_code(found) == self.code for found in _PERIOD.finditer(page))

    def has_rival_in(self, page: str) -> bool:
        is_named = any(_code(found)[0] == self.code[0] for found in _PERIOD.finditer(page))
        return is_named and not _PERIOD_IN_OTHER_WORDS.search(page)


class Name(NamedTuple):
    text: str
    start: int
    stem: str
    link: str
    number: str
    tail: str

    def is_in(self, page: str) -> bool:
        """Look for it generously: `Scope 1 and 2`, `Scope II` and `second scope` all have `Scope 2`."""
        value = int(self.number) if self.number.isdecimal() else -1
        words = [word for word, meaning in UNITS.items() if meaning == value]
        spellings = any_of([self.number, *words, _ROMAN.get(value, self.number)])
        if not self.stem:
            return _has(rf"{spellings}[ -]?{self.tail.lstrip('-')}", page)
        patterns = [rf"{self.stem}{_LIST}s?\W{{0,2}}0*{spellings}(?!\d|(?<=[a-z])[a-z])"]
        patterns += [rf"{word}[ -]{self.stem}" for word in words]
        if len(self.number) > 2 and self.link == " ":  # "The 737" needs no "Boeing".
            patterns.append(rf"{self.number}(?!\d)")
        return any(_has(pattern, page) for pattern in patterns)

    def has_rival_in(self, page: str) -> bool:
        return _has(rf"{self.stem}{self.link}\d+{self.tail}", page)


def numbered_names(claim: str, question: str) -> list[Name | Period]:
    """Return the names and periods of a claim, other than those of the question."""
    names: list[Name | Period] = [
        Period(found[0], found.start(), _code(found)) for found in _PERIOD.finditer(claim)
    ]
    named = positions_in_names(claim)
    for found in _NAME.finditer(claim):
        stem, link, number, tail = (part.lower() for part in found.groups(""))
        start = found.start()
        if tail and link == " ":  # "a 5G network"
            stem, link, start = "", "", found.start("number")
        is_name = found.start("number") in named and (stem or tail) and stem != "page"
        if is_name and not _PERIOD.match(claim, start):
            names.append(Name(claim[start : found.end()], start, stem, link, number, tail))
    return [name for name in names if not name.is_in(question.lower())]


def _code(period: re.Match[str]) -> str:
    if period["ordinal"]:
        return f"{period['part'][0]}{_ORDINALS[period['ordinal'].lower()]}".lower()
    return "".join(sorted(period[0].lower(), reverse=True))  # `3Q` is `Q3`.


def _has(pattern: str, page: str) -> bool:
    """Look for the stem at the start of a word.

    A leading `\b` would keep the search from skipping ahead to the stem.
    """
    return any(not page[found.start() - 1 : found.start()].isalnum() for found in re.finditer(pattern, page))
