"""Dates of more than a year alone, as people and sites write them."""

import re
from collections.abc import Iterator

from desktop_app.text.figures.figure import Day, Figure, FigureKind
from desktop_app.text.figures.vocabulary import MONTHS, any_of

_MONTH = rf"{any_of(MONTHS)}(?![a-zà-ü])"
_MONTH_NAMES = [name for name in MONTHS if len(name) > 3 or name == "may"]
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er)?(?![^\W_]|[.,:]\d{1,3}\b| ?%)"
_YEAR = r"(?:1\d|2[01])\d\d(?!\d)"
_UNTIL = r"(?: ?[-–—&] ?| to | and )"
_DATE = re.compile(
    r"(?<![a-z\d])(?:"
    rf"(?P<day_first>{_DAY}(?:{_UNTIL}{_DAY})?\.?(?: of | de |[ -]){_MONTH}(?:\.?,?(?: de |[\s-]){_YEAR})?)"
    rf"(?! {_DAY},? {_YEAR})"
    rf"|(?P<month_first>{_MONTH}\.? (?:the )?{_DAY}(?:{_UNTIL}{_DAY}(?! {_MONTH}))?(?:(?: ?,\s?| ){_YEAR})?)"
    rf"|(?P<month>{_MONTH}\.?,?(?: of | de |[ -]){_YEAR})"
    rf"|(?P<year_first>{_YEAR}(?:[-/.]\d\d?[-/.]\d\d?(?!\d)|年 ?\d\d?月(?: ?\d\d?日)?"
    rf"| {_MONTH} {_DAY}(?!,? \d{{4}})))"
    rf"|(?P<digits>\d\d?(?:[-/.]\d\d?[-/.]{_YEAR}|/\d\d?/\d\d(?!\d)))"
    rf"|(?P<month_alone>{any_of(_MONTH_NAMES)}\b)"
    r")"
)
_PART = re.compile(rf"\d+|(?<![a-z]){_MONTH}")


def full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year < 50 else 1900)


def find_dates(text: str, lowered: str) -> Iterator[Figure]:
    for found in _DATE.finditer(lowered):
        written = text[found.start() : found.end()]
        if re.search(r"\b(?:may|march|mar)\b", written) and not re.search(r"\d{4}", written):
            continue  # "5 may be enough"
        if days := tuple(day for day in _readings(found) if 1 <= day.month <= 12 and day.day <= 31):
            yield Figure(
                written, *found.span(), FigureKind.DATE, days=days, spelled=bool(found["month_alone"])
            )


def _readings(found: re.Match[str]) -> list[Day]:
    parts = _PART.findall(found[0])
    if found["year_first"]:
        return [Day(*(MONTHS.get(part) or int(part) for part in parts))]
    if found["digits"]:
        first, second, year = int(parts[0]), int(parts[1]), full_year(parts[2])
        return [Day(year, first, second), Day(year, second, first)]
    month = next(MONTHS[part] for part in parts if part in MONTHS)
    numbers = [int(part) for part in parts if part not in MONTHS]
    year = numbers.pop() if numbers and numbers[-1] > 31 else 0
    return [Day(year, month, day) for day in numbers or [0]]
