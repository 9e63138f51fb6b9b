"""Words of which only one in a family can hold: Tuesday or Friday, Q2 or Q3, 2024 or 2025."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from desktop_app.text.figures import Figure, FigureKind
from desktop_app.text.figures.figure import Day
from desktop_app.text.figures.reading import lower
from desktop_app.text.figures.vocabulary import TENS, UNITS, any_of


class Family(Enum):
    YEAR = auto()
    MONTH = auto()
    DAY = auto()
    WEEKDAY = auto()
    QUARTER = auto()
    HALF = auto()
    CENTURY = auto()
    FREQUENCY = auto()
    BASELINE = auto()
    MULTIPLE = auto()
    RANK = auto()
    COMPASS = auto()
    STATISTIC = auto()
    NETTING = auto()
    SCORE = auto()
    DEGREE = auto()
    ORDER = auto()
    ROUND = auto()
    PHASE = auto()


WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DATES = (Family.YEAR, Family.MONTH, Family.DAY)
PERIODS = (*DATES, Family.QUARTER, Family.HALF)


class Term(NamedTuple):
    text: str
    start: int
    end: int
    family: Family
    meaning: str = ""
    days: tuple[Day, ...] = ()
    """What a date can mean."""

    def fits(self, other: "Term") -> bool:
        """Tell whether both can hold at once, as `2021` and `4 March 2021` do."""
        if self.days and other.days:
            return any(_days_fit(ours, theirs) for ours in self.days for theirs in other.days)
        return self.family is other.family and self.meaning == other.meaning

    def rivals(self, other: "Term") -> bool:
        return self.family is other.family and not self.fits(other)


def _each(unit: str) -> str:
    after_an_amount = r"(?:(?<=[\ds] )|(?<=llion )|(?<=\dbn )|(?<=\dm ))"
    return rf"(?:per|each|every) {unit}|{after_an_amount}an? {unit}(?! (?:ago|earlier|before|later|after))"


def _against(unit: str) -> str:
    return rf"{unit}[- ](?:on|over)[- ]{unit}|{unit[0]}[o/]{unit[0]}"


_SPELLINGS = {
    Family.WEEKDAY: WEEKDAYS,
    Family.QUARTER: tuple(
        rf"q{number}|{number}q|(?:{words})[- ](?:fiscal[- ])?quarter"
        for number, words in enumerate(("first|1st", "second|2nd", "third|3rd", "fourth|4th|final"), 1)
    ),
    Family.HALF: ("h1|1h|first[- ]half", "h2|2h|second[- ]half"),
    Family.BASELINE: tuple(map(_against, ("year", "quarter", "month"))),
    Family.FREQUENCY: (
        rf"annual(?:ly)?|yearly|per annum|{_each('year')}",
        rf"quarterly|{_each('quarter')}",
        rf"monthly|{_each('month')}",
        rf"weekly|{_each('week')}",
        rf"daily|{_each('day')}",
        rf"hourly|{_each('hour')}",
    ),
    Family.MULTIPLE: ("halved", "doubled|doubling", "tripled|trebled|tripling", "quadrupled"),
    Family.COMPASS: ("north(?:ern)?", "south(?:ern)?", "east(?:ern)?", "west(?:ern)?"),
    Family.STATISTIC: ("median", "average"),
    Family.DEGREE: ("more", "less|fewer"),
    Family.ORDER: ("before|earlier(?= than)|sooner", "after|later(?= than)"),
    Family.ROUND: tuple(rf"series {letter}" for letter in "abcdefgh"),
    Family.PHASE: ("phase (?:1|i)", "phase (?:2|ii)", "phase (?:3|iii)"),
    Family.NETTING: ("gross", "net", "operating"),
}
_LISTED = [(family, spelling) for family, spellings in _SPELLINGS.items() for spelling in spellings]
_ORDINALS = {
    **{word: value for word, value in {**UNITS, **TENS}.items() if word.endswith("th")},
    "first": 1,
    "second": 2,
    "third": 3,
}
_BEFORE_MONTH = re.compile(
    r"\b(?:i[nm]|en|of|from|to|by|since|until|for|and|last|next|this|early|late|mid|the|its)[ -]\Z",
    re.IGNORECASE,
)
_SCORE = re.compile(r"(?<![\w.,$€£-])(\d{1,3})(?:[-–]|-to-| to )(\d{1,3})(?![\w%-]|[.,]\d)")
_CONTEST = re.compile(r"\b(?:vot(?:e|ed|ing)|majority|ruled|ruling|decision|split|won|win|victory|defeat)\b")
_TERM = re.compile(
    rf"\b(?:{'|'.join(f'({spelling})' for _, spelling in _LISTED)}"
    rf"|(?<!twenty-)(?P<ordinal>{any_of(_ORDINALS)}|\d{{1,3}}(?:st|nd|rd|th))"
    r"(?P<century>[- ]century)?)(?![a-z])"
)


def find_terms(text: str, figures: Iterable[Figure]) -> list[Term]:
    """Return the terms of `text` in order, with the dates among its `figures`."""
    dates = [_date(figure) for figure in figures if _is_date(figure, text)]
    words = [each for each in _words(text) if not any(date.start <= each.start < date.end for date in dates)]
    return sorted([*dates, *words], key=lambda term: term.start)


def _words(text: str) -> Iterator[Term]:
    for score in _SCORE.finditer(text):
        if _CONTEST.search(text, max(score.start() - 12, 0), score.end() + 12):
            yield Term(score[0], *score.span(), Family.SCORE, " ".join(sorted(score.groups())))
    for found in _TERM.finditer(lower(text)):
        if ordinal := found["ordinal"]:
            family = Family.CENTURY if found["century"] else Family.RANK
            meaning = str(_ORDINALS.get(ordinal) or ordinal[:-2])
        else:
            family, meaning = _LISTED[(found.lastindex or 1) - 1]
        yield Term(text[found.start() : found.end()], *found.span(), family, meaning)


def _is_date(figure: Figure, text: str) -> bool:
    """Tell a date from a name such as Mayo Clinic or Theresa May."""
    if figure.kind is not FigureKind.DATE:
        return False
    lead = text[max(figure.start - 12, 0) : figure.start]
    return not figure.spelled or _BEFORE_MONTH.search(lead) is not None


def _date(figure: Figure) -> Term:
    day = figure.days[0]
    family = Family.DAY if day.day else Family.MONTH if day.month else Family.YEAR
    return Term(figure.text, figure.start, figure.end, family, days=figure.days)


def _days_fit(ours: Day, theirs: Day) -> bool:
    shared = [(one, other) for one, other in zip(ours, theirs, strict=True) if one and other]
    return bool(shared) and all(one == other for one, other in shared)
