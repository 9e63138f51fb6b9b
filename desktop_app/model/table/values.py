"""Reads a cell's words as a value of its column's type. What could be read in two ways is not read at all."""

import re
from datetime import date

from msgspec import Struct

from desktop_app.model.table.columns import ColumnType
from desktop_app.text.figures import Figure, FigureKind, find_figures
from desktop_app.text.figures.figure import Hedge

_ASIDE = re.compile(r"(?<=\S)\s*\([^()]*\)|\s+[–—-]\s+(?=[^\W\d]{4}).*")
_INNER_MINUS = re.compile(r"^([A-Z]{0,3}[$€£¥]?) ?(?:[-−](\d)|\(([\d.,]+)\))")  # `$-4` and `$(4)`
_ROUGHLY = re.compile(r"(?i)(?:about|around|approx(?:imately|\.)?|roughly|circa|ca?\.|some|[~≈])?\s*")
_DATE_LEAD = re.compile(r"(?i)(?:(?:since|in|on|from|founded|the|year|fy|fiscal)\s*)*")
_WHEN = re.compile(r"(?i)[,;]|(?:^|\s)(?:as (?:of|at)|in|at|for|on|during|according to|fy|fiscal)(?![a-z])")
_ALTERS = re.compile(
    r"(?i)^\s*[+–—-]|\b(?:loss(?:es)?|deficit|negative|or|to|plus|more|less|down|lower|decrease|decline|least|most"
    r"|m[ia]ll\w*|bill\w*|thousands?)\b"
)
_YES_OR_NO = re.compile(r"(?i)(yes|true|no|false)\s*(?:$|[.,;:!(–—]|-\s)")
_MOST_UNIT_WORDS = 4
_CURRENCIES = {
    "$": "$",
    "$us": "USD",
    "$au": "AUD",
    "$ca": "CAD",
    "$hk": "HKD",
    "$nz": "NZD",
    "$sg": "SGD",
    "$tw": "TWD",
    "€": "EUR",
    "£": "GBP",
    "¥jp": "JPY",
    "¥cn": "CNY",
    "₹": "INR",
    "₩": "KRW",
    "₽": "RUB",
    "₺": "TRY",
    "kr": "kr",
    "kr-se": "SEK",
    "kr-no": "NOK",
    "kr-dk": "DKK",
    "peso": "pesos",
}
"""A sign that several countries use stays a sign."""
_CODE = re.compile(r"\b[A-Z]{3}\b")


class Value(Struct, frozen=True):
    """A typed value. A date is in ISO form, as far as it is given: `2019`, `2019-03` or `2019-03-04`."""

    value: str | int | float | bool
    unit: str = ""
    """The currency, or what a number counts."""


def read_value(words: str, kind: ColumnType) -> Value | None:
    """Return the value, or None if the words are not one value of that type, as a range is not."""
    if kind is ColumnType.TEXT:
        return Value(words)
    if kind is ColumnType.YES_NO:
        said = _YES_OR_NO.match(words)
        return Value(said[1].lower() in ("yes", "true")) if said else None
    words = _INNER_MINUS.sub(r"-\1\2\3", words)
    bare = _ASIDE.sub("", words).strip()
    if kind is ColumnType.DATE:
        return _date(bare)
    asides = " ".join(_ASIDE.findall(words))
    if re.search(r"(?i)\b(?:loss|deficit|negative)\b|\bin (?:[mb]illions|thousands)", asides):
        return None
    return _amount(bare, is_money=kind is ColumnType.MONEY)


def _date(words: str) -> Value | None:
    figures = find_figures(words)
    if len(figures) != 1 or figures[0].kind is not FigureKind.DATE or len(set(figures[0].days)) != 1:
        return None
    figure, (year, month, day) = figures[0], figures[0].days[0]
    if not year or not _DATE_LEAD.fullmatch(words[: figure.start]) or _ALTERS.search(words[figure.end :]):
        return None
    try:
        whole = date(year, month or 1, day or 1).isoformat()
    except ValueError:
        return None
    if day:
        return Value(whole)
    return Value(whole[: len("2019-03" if month else "2019")])


def _amount(words: str, *, is_money: bool) -> Value | None:
    if bracketed := re.fullmatch(r"\(([^()]+)\)", words):  # As accounts write a loss.
        words = f"-{bracketed[1]}"
    if not (figures := find_figures(words)):
        return None
    figure, *others = figures
    if not figure.amounts or figure.hedge in (Hedge.OVER, Hedge.UNDER):
        return None
    lead, rest = words[: figure.start], words[figure.end :]
    code = _CODE.fullmatch(lead.strip()) if is_money else None
    unit = _WHEN.split(rest, maxsplit=1)[0].strip(" .")
    is_alone = all(_is_when(other, figure, words, unit) for other in others)
    is_ambiguous = figure.text[-1].isdigit() and len({each.value for each in figure.amounts}) > 1
    if not (code or _ROUGHLY.fullmatch(lead)) or not is_alone or is_ambiguous:
        return None
    if _ALTERS.search(rest) or len(unit.split()) > _MOST_UNIT_WORDS:
        return None
    number = float(f"{figure.amounts[0].value:.15g}") * (figure.sign or 1)
    value = int(number) if number.is_integer() else number
    if figure.kind is FigureKind.MONEY and figure.unit:
        currency = _CURRENCIES.get(figure.unit, figure.unit.upper())
        if not currency.isupper() and (named := _CODE.search(f"{figure.text} {unit[:4]}")):  # `$5m CAD`
            currency, unit = named[0], unit.removeprefix(named[0])
        return Value(value, f"{currency} {unit.strip()}".strip())
    if figure.kind is FigureKind.MONEY:
        return None  # Cents or pence, of no known currency.
    if not is_money:
        return Value(value, f"{_unit_of(figure)} {unit}".strip())
    if figure.kind in (FigureKind.PERCENT, FigureKind.MEASURE) or (unit and not _CODE.match(unit)):
        return None
    return Value(value, code[0] if code else unit)


def _is_when(other: Figure, figure: Figure, words: str, unit: str) -> bool:
    """Say whether a later figure only dates the first, as in `2,400 in 2026`."""
    is_dating = _WHEN.search(words, figure.end, other.start) and not any(map(str.isdigit, unit))
    return other.kind is FigureKind.DATE and bool(is_dating) and ";" not in words


def _unit_of(figure: Figure) -> str:
    if figure.kind is FigureKind.PERCENT:
        return "%" if figure.unit == "%" or figure.spelled else "percentage points"
    if figure.kind is FigureKind.MEASURE:
        written = re.sub(r"^\S*\d[\s-]*|^\w+[\s-]", "", figure.text, count=1)
        return re.sub(r"(?i)^[\d\s]*(?:(?:thousand|[mb]illion|trillion|[mb]n?|k)\s+)?", "", written)
    return ""
