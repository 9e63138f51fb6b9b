"""Finds a figure in a long text without reading all its figures, which takes seconds in a filing.

A scale only moves the decimal point, so `$1.2bn` can stand only where the digits begin much as 12 does.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from desktop_app.text.figures.comparing import bounds, same_figure
from desktop_app.text.figures.figure import Figure, FigureKind
from desktop_app.text.figures.notation import NUMERAL, Notation
from desktop_app.text.figures.reading import find_figures, lower
from desktop_app.text.figures.vocabulary import FRACTIONS, MEASURES, MONTHS, TENS, UNITS, any_of

_STEPS = 1000  # Between one power of ten and the next.
_BEFORE, _BLOCK, _AFTER = 80, 64, 50
_RANGE = 20
_NUMERAL = re.compile(rf"(?=[\d.])(?:{NUMERAL})")
_WITHOUT_MARKS = str.maketrans("", "", ",.'’ \u2009\u202f")
_VALUES = {**UNITS, **TENS}
_SPELLED = re.compile(rf"\b(?:{any_of(_VALUES)}\b|a (?=hund|thou|[mb]ill|trill|decade|year|month|week))")
_COMPOUND = re.compile(rf"[万萬亿億兆]\d|[¼-¾⅛-⅞]|{any_of(FRACTIONS)} (?:of )?an? ")
_SHARE = re.compile(rf"\b(?:{any_of(FRACTIONS)}|doubled|(?:in|of|every) {any_of(UNITS)})\b")


class FigureIndex:
    """Finds the figures of a long text that match a claimed one, without parsing all of it."""

    def __init__(self, text: str, notation: Notation) -> None:
        self._text, self._notation = text, notation
        self._read: dict[int, list[Figure]] = {}

    @cached_property
    def lowered(self) -> str:
        return lower(self._text)

    def matches(self, claimed: Figure, most_stretches: int | None = None) -> Iterator[Figure]:
        """Yield the figures that give `claimed`, some of them twice, from up to `most_stretches` of text."""
        seen = set()
        for block in (at // _BLOCK for at in self._cues(claimed)):
            if block not in seen:
                seen.add(block)
                yield from (figure for figure in self._figures_in(block) if same_figure(claimed, figure))
                if len(seen) == most_stretches:
                    return

    def _figures_in(self, block: int) -> list[Figure]:
        """Read the figures of a stretch, with the start of any range that ends there.

        The text around it keeps them from being cut.
        """
        if block not in self._read:
            first, last = block * _BLOCK, (block + 1) * _BLOCK
            earliest = max(first - _BEFORE, 0)
            start = max(self._text.rfind("\n", earliest, first), earliest)
            around = find_figures(self._text[start : last + _AFTER], self._notation)
            self._read[block] = [
                replace(each, start=start + each.start, end=start + each.end)
                for each in around
                if first - _RANGE < start + each.end and start + each.start < last
            ]
        return self._read[block]

    def _cues(self, claimed: Figure) -> Iterator[int]:
        if spelling := _spelling(claimed):
            yield from (found.start() for found in re.finditer(spelling, self.lowered))
        for step in _steps(claimed):
            yield from self._numerals.get(step, ())
        if claimed.amounts and not claimed.days:
            yield from self._others
            if claimed.kind is FigureKind.PERCENT or claimed.amounts[0].value < 1:
                yield from self._shares
            for digit in sorted({int(10 ** (step / _STEPS)) for step in _steps(claimed)}):
                yield from self._words.get(digit, ())

    @cached_property
    def _numerals(self) -> dict[int, list[int]]:
        positions = defaultdict(list)
        for found in _NUMERAL.finditer(self.lowered):
            numeral = found[0]
            for digits in (numeral, *numeral.split(" ")) if " " in numeral else (numeral,):
                positions[_step(int(digits.translate(_WITHOUT_MARKS))) % _STEPS].append(found.end() - 1)
        return positions

    @cached_property
    def _words(self) -> dict[int, list[int]]:
        """Find the numbers that are written in words, by their first digit."""
        positions = defaultdict(list)
        for found in _SPELLED.finditer(self.lowered):
            value = _VALUES.get(found[0], 1)
            positions[int(str(value)[0])].append(found.start())
        return positions

    @cached_property
    def _others(self) -> list[int]:
        """Find the places where a number's first digit or word does not tell its value."""
        return [found.start() for found in _COMPOUND.finditer(self.lowered)]

    @cached_property
    def _shares(self) -> list[int]:
        return [found.start() for found in _SHARE.finditer(self.lowered)]


def _spelling(claimed: Figure) -> str:
    """Return a pattern for some part of every way to write this date or code, or this measure in another
    unit.
    """
    if claimed.kind is FigureKind.CODE:
        if claimed.text.count(":") == 1:
            return rf"[:.]{claimed.text[-2:]}|\d ?[ap]\.?m\b"
        return re.escape(claimed.text.lstrip("0"))
    if claimed.unit in ("°c", "°f"):
        return "[°℃℉]|degrees"
    if claimed.noun in ("am", "pm"):
        return ":00"
    if claimed.kind is FigureKind.MEASURE:
        units = any_of(word for word, (unit, _) in MEASURES.items() if unit == claimed.unit)
        return f"(?<![a-z]){units}(?![a-z])"
    parts = []
    for year, month, day in claimed.days:
        if month:
            in_digits = rf"{month}[-/.月] ?0?{day}(?!\d)|{day}[-/.]0?{month}[-/.]"
            in_digits = in_digits if day else rf"{month}(?:月|[-/.]\d)"
            parts += [any_of(name for name in MONTHS if MONTHS[name] == month), in_digits]
        elif claimed.kind is FigureKind.DECADE:
            parts.append(rf"{year // 10 % 10}\d(?!\d)")
        else:
            parts.append(rf"{year % 100:02}(?:(?<={year})|(?<!\d..))(?!\d)")
    return "|".join(parts)


def _steps(claimed: Figure) -> set[int]:
    steps: set[int] = set()
    for amount in claimed.amounts:
        low, high = map(_step, bounds(amount, claimed.hedge, converted=False))
        steps.update(step % _STEPS for step in range(low - 1, high + 2))
    return steps


def _step(value: float) -> int:
    return math.floor(math.log10(value or 1) * _STEPS)
