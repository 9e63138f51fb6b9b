"""The numbers that Word draws before paragraphs. They are not in the file, and have to be counted."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from desktop_app.evidence.reading.roman import roman
from desktop_app.office.package import is_on, value_at

_LEVELS = 9
_PLACEHOLDER = re.compile(r"%([1-9])")
_ALPHABETS = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "chicago": "*†‡§",
}
_CHINESE = ("chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCountingThousand")


class _Level(NamedTuple):
    start: int = 1
    form: str = "decimal"
    pattern: str = ""
    style_id: str = ""
    is_legal: bool = False
    """Whether the levels above are written in digits, whatever their own form."""
    restarts_after: int = _LEVELS
    """It starts again after an item of this level, counted from 1, or of a higher one."""


class _List(NamedTuple):
    levels: dict[int, _Level]
    counts: dict[int, int]
    """Shared by the lists of one definition, which go on from each other."""
    restarts: set[int]
    """The levels that start anew when this list first uses them."""


class Numbering:
    """Counts the items of every list, as paragraphs are met in order."""

    def __init__(self, root: Element) -> None:
        definitions = {each.get("abstractNumId", ""): each for each in root.iterfind("abstractNum")}
        by_style = {value_at(each, "styleLink"): key for key, each in definitions.items()}
        counts: dict[str, dict[int, int]] = {}
        self._lists: dict[str, _List] = {}
        for instance in root.iterfind("num"):
            key = value_at(instance, "abstractNumId")
            if linked := value_at(definitions.get(key), "numStyleLink"):
                key = by_style.get(linked, key)
            if key in definitions:
                self._lists[instance.get("numId", "")] = _list(
                    definitions[key], instance, counts.setdefault(key, {})
                )

    def count(self, list_id: str, written_level: str, style_id: str) -> tuple[int | None, str]:
        """Count one more item, and return its level and its number. The level is None if it is in no list."""
        if list_id not in self._lists:
            return None, ""
        levels, counts, restarts = self._lists[list_id]
        of_style = (at for at, level in levels.items() if style_id and level.style_id == style_id)
        depth = whole_number(written_level, next(of_style, 0))
        if depth not in levels:
            return None, ""
        level = levels[depth]
        if depth in restarts:
            restarts.remove(depth)
            counts.pop(depth, None)
        counts[depth] = counts.get(depth, level.start - 1) + 1
        for at, other in levels.items():
            if at < depth:
                counts.setdefault(at, other.start)
            elif at > depth and depth < other.restarts_after:
                counts.pop(at, None)

        def number_at(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            other = levels.get(at, _Level())
            return numeral(counts.get(at, other.start), "decimal" if level.is_legal else other.form)

        return depth, "" if level.form == "bullet" else _PLACEHOLDER.sub(number_at, level.pattern).strip()


def numeral(number: int, form: str) -> str:
    """Write a number in one of Word's forms. One that is not known here is written in digits."""
    if form == "none":
        return ""
    if form in _ALPHABETS and 0 < number < 800:
        repeats, position = divmod(number - 1, len(_ALPHABETS[form]))
        return _ALPHABETS[form][position] * (repeats + 1)
    if form.endswith("Roman") and 0 < number < 4000:
        return roman(number).upper() if form == "upperRoman" else roman(number)
    if form in _CHINESE and 0 < number < 100:
        tens, units = divmod(number, 10)
        digits = ("", *"一二三四五六七八九")
        return (digits[tens] if tens > 1 else "") + ("十" if tens else "") + digits[units]
    if form.startswith("decimalEnclosedCircle") and 0 < number <= 20:
        return chr(ord("①") + number - 1)
    if form == "ordinal":
        is_teen = 10 < number % 100 < 14
        return f"{number}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
    return f"{number:02}" if form == "decimalZero" else str(number)


def whole_number(written: str, default: int) -> int:
    return int(written) if written.isdecimal() and len(written) < 10 else default


def _list(definition: Element, instance: Element, counts: dict[int, int]) -> _List:
    elements = [*definition.iterfind("lvl"), *instance.iterfind("lvlOverride/lvl")]
    levels = {whole_number(each.get("ilvl", ""), 0) % _LEVELS: _level(each) for each in elements}
    restarts = set()
    for override in instance.iterfind("lvlOverride"):
        depth = whole_number(override.get("ilvl", ""), 0)
        if depth in levels and (start := value_at(override, "startOverride")):
            levels[depth] = levels[depth]._replace(start=whole_number(start, 1))
            restarts.add(depth)
    return _List(levels, counts, restarts)


def _level(element: Element) -> _Level:
    return _Level(
        start=whole_number(value_at(element, "start"), 0),
        form=value_at(element, "numFmt") or value_at(element, ".//Fallback/numFmt", default="decimal"),
        pattern=value_at(element, "lvlText")[:100],
        style_id=value_at(element, "pStyle"),
        is_legal=is_on(element.find("isLgl")),
        restarts_after=whole_number(value_at(element, "lvlRestart"), _LEVELS),
    )
