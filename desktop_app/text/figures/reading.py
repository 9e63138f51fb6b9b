"""Finds the figures in a text.

Dates are taken first, so that their parts are not read as numbers. Each remaining number is read with the
signs and words around it: currency, scale, unit and noun. Where the notation is in doubt, a figure keeps
every amount that it could mean. Last, neighbours are joined, and the ends of a range complete each other.
"""

import re
from collections.abc import Iterator
from operator import attrgetter

from msgspec.structs import replace

from desktop_app.text.figures.dates import find_dates, full_year
from desktop_app.text.figures.figure import Amount, Day, Figure, FigureKind, Hedge
from desktop_app.text.figures.notation import NUMERAL, Notation, notation_of
from desktop_app.text.figures.vocabulary import (
    CENTS,
    CURRENCIES,
    FRACTIONS,
    HEDGES,
    MEASURES,
    MONEY_SCALES,
    MOVED,
    PERCENTS,
    SCALED_CURRENCIES,
    SCALES,
    TENS,
    UNITS,
    VULGAR_FRACTIONS,
    any_of,
)

_END = r"(?![a-zà-žа-я])"
_SPACE = r"[ \u2009\u202f-]?"
_BELOW_100 = rf"(?:{any_of(TENS)}(?:[- ]{any_of(UNITS)})?|{any_of(UNITS)})\b"
_DIGIT_WORD = "(?:one|two|three|four|five|six|seven|eight|nine|ten)"
_NUMBER = re.compile(
    r"(?! |(?<=[a-z])[a-z])"  # No figure begins at a space or inside a word, and trying there is slow.
    rf"(?:(?<![a-z])(?P<hedge>{any_of(HEDGES)}) ?)?"
    r"(?:(?<![\w%)\u2060])(?P<sign>[-−–+△]))?"
    rf"(?:(?P<currency>(?<![a-z]){any_of(CURRENCIES)}|[$€£¥]) ?(?P<bracket>\()?)?"
    r"(?:(?P<code>\d\d?:\d\d(?!\d)|\d{1,4}(?:\.\d\d?){2,6}(?!\d))"
    r"|(?P<decade>(?:1\d|20)?\d0)['’]?s\b"
    rf"|(?P<numeral>{NUMERAL})(?: ?(?P<vulgar>{any_of(VULGAR_FRACTIONS)}))?"
    r"(?P<ordinal>(?:st|nd|rd|th)\b)?(?(bracket)\)?)"
    r"|\b(?P<part_of_point>(?:an? )?(?:quarter|half)(?: of a| a)?[- ](?:percentage[- ])?point)\b"
    rf"|\b(?P<share>(?:{_DIGIT_WORD}|one [a-z]+) (?:in|out of) (?:every )?(?:{_DIGIT_WORD}|twenty|fifty))\b"
    r"(?!-| (?:[dwmy]\w+s)\b)"
    rf"|\b(?P<fraction>(?:a|one|two|three|four)[- ]{any_of(FRACTIONS)}"
    r"|(?<!first )(?<!second )half(?![ -]year| an? ))\b(?: of a(?= [mb]illion))?"
    rf"|\b(?P<words>(?:(?:a|{_BELOW_100}) hundred(?: and)? )?{_BELOW_100}"
    r"|(?:half )?an(?= hour\b)"
    r"|(?:half )?a(?= (?:hundred|thousand|[mb]illion|trillion|decade|year|month|week|percentage point)\b)))"
    rf"(?:{_SPACE}(?P<scale>(?:hundred )?{any_of(SCALES)}|(?<=\d)m(?= {any_of(MEASURES)}\b)){_END})?"
    rf"(?:\)?(?:\.? (?:de |of )?|{_SPACE})(?P<money>{any_of({*CURRENCIES, *CENTS})}|(?<=\d)p){_END}(?! ?\d)"
    rf"|(?:\)(?=%))?{_SPACE}(?P<unit>{any_of({*PERCENTS, *MEASURES, *MONEY_SCALES})})(?:(?<=%)|{_END})"
    rf"(?: ?(?P<money_after>€|euros?|eur|usd|dollars){_END}(?! ?\d))?)?"
    r"(?=[ -](?P<noun>[^\W\d]+)|)"
)
_RANGE = re.compile(r"[ \u2060]?[-–—~/][ \u2060]?| (?:to|and|or|bis|à) ")
_SHORT_YEAR = re.compile(r"(?:(?<![a-z])fy ?|(?<![a-z])['’]|\b[1-4]q|\b[12]h)$")
_CELL_EDGE = re.compile(r"(?:\t|[\d)%|] )\(?\0|\0\)?(?:\t| [\d(|$])")  # NUL stands for the figure.
_PER_SHARE = re.compile(r"(?:per (?:\w+ )?share|\beps\b)[^\n]*\Z")
_MOVED = re.compile(rf"\b{MOVED} \Z")
_ROW_LABEL = 60
_YEARS = range(1000, 2101)


def lower(text: str) -> str:
    """Lower the case and keep every offset. İ alone would grow."""
    return text.replace("İ", "i").replace("\xa0", " ").replace("．", ".").lower()


def find_figures(text: str, notation: Notation | None = None) -> list[Figure]:
    """Return every figure, in order. For a part of a page, pass the `notation` of the whole."""
    lowered = lower(text)
    notation = notation or notation_of(text)
    dates = list(find_dates(text, lowered))
    edges = [0, *(edge for date in dates for edge in (date.start, date.end)), len(text)]
    numbers = [
        _figure(found, text, notation)
        for start, end in zip(edges[::2], edges[1::2], strict=True)
        for found in _NUMBER.finditer(lowered, start, end)
    ]
    return sorted([*dates, *_join_neighbours(numbers, text, lowered)], key=attrgetter("start"))


def _figure(found: re.Match[str], text: str, notation: Notation) -> Figure:
    start, end = found.span()
    if found["hedge"]:
        start = found.end("hedge") + (text[found.end("hedge")] == " ")
    written = text[start:end]
    if found["code"]:
        return Figure(written, start, end, FigureKind.CODE)
    if found["part_of_point"]:
        amount = Amount(0.5 if "half" in found["part_of_point"] else 0.25, 0.01)
        return Figure(written, start, end, FigureKind.PERCENT, (amount,), unit="points", spelled=True)
    if found["decade"]:
        return Figure(written, start, end, FigureKind.DECADE, days=(Day(full_year(found["decade"])),))

    numeral = found["numeral"]
    amounts = notation.read(numeral) if numeral else (_spelled_amount(found),)
    if found["vulgar"]:
        amounts = (Amount(amounts[0].value + VULGAR_FRACTIONS[found["vulgar"]], 0.01),)
    kind, unit, factor, scales = _unit(found, written)
    around = text[max(start - 3, 0) : start] + "\0" + text[end : end + 3]
    in_row = _CELL_EDGE.search(around) is not None
    is_loss = bool(found["bracket"]) or ")%" in written or "\t(\0)" in around
    if not found["scale"] and not found["unit"] and kind is not FigureKind.PERCENT:
        if kind is FigureKind.NUMBER and (year := _year(found, written)):
            return Figure(
                written, start, end, FigureKind.DATE, amounts, (Day(year),), noun=found["noun"] or ""
            )
        scales += notation.scales if numeral and _takes_table_scale(found, in_row) else ()
    scale = _scale(found["scale"])
    cells = numeral.split(" ") if numeral and " " in numeral else ()
    return Figure(
        written,
        start,
        end,
        kind,
        tuple(amount.times(scale * each) for each in scales for amount in amounts),
        cells=tuple(notation.read(cell)[0].times(scale * each) for each in scales for cell in cells),
        unit=unit,
        factor=factor,
        noun=found["noun"] or "",
        sign={None: -is_loss, "+": 1}.get(found["sign"], -1),
        hedge=_hedge(found),
        in_row=in_row,
        spelled=not numeral,
    )


def _hedge(found: re.Match[str]) -> Hedge | None:
    start = found.start()
    is_a_rise = found["hedge"] == "up to" and _MOVED.search(found.string, max(start - 10, 0), start)
    return None if is_a_rise else HEDGES.get(found["hedge"])


def _takes_table_scale(found: re.Match[str], in_row: bool) -> bool:
    """Tell whether a table's scale applies to the figure.

    Under `in millions`, `$5 a share` and `40 stores` still mean what they say.
    """
    numeral, start = found["numeral"], found.start()
    if numeral[-3:-2] == "." and _PER_SHARE.search(found.string, max(start - _ROW_LABEL, 0), start):
        return False
    return (
        in_row
        or not found["noun"]
        or (bool(found["currency"]) and found["noun"] not in ("a", "an", "per", "each"))
    )


def _scale(words: str | None) -> float:
    if not words:
        return 1
    return SCALES.get(words) or MONEY_SCALES.get(words) or 100 * SCALES[words.removeprefix("hundred ")]


def _unit(found: re.Match[str], written: str) -> tuple[FigureKind, str, float, tuple[float, ...]]:
    """Return the kind, unit and factor of a figure, and what its number may have to be multiplied by."""
    word = found["unit"]
    currency = found["currency"] or found["money"] or found["money_after"]
    if (found["fraction"] or found["share"]) and not found["scale"] and not word:
        return FigureKind.PERCENT, "", 1, (100,)
    if word in PERCENTS:
        return FigureKind.PERCENT, PERCENTS[word][0], 1, (PERCENTS[word][1],)
    if currency in CENTS or currency == "p":
        return FigureKind.MONEY, "", 1, (0.01,)
    if currency:
        return (
            FigureKind.MONEY,
            CURRENCIES[currency],
            1,
            (MONEY_SCALES.get(word) or SCALED_CURRENCIES.get(currency, 1),),
        )
    if word in ("m", "b") and found.string[found.start("unit") - 1].isdigit():
        may_be_metres = written.endswith("m") and not (found["noun"] or "").endswith("s")  # "a 5m wall"
        return FigureKind.NUMBER, "", 1, (MONEY_SCALES[word], 1) if may_be_metres else (MONEY_SCALES[word],)
    if word in MEASURES:
        return FigureKind.MEASURE, *MEASURES[word], (1, 1e-6) if word == "mt" else (1,)  # Or metric tons.
    return FigureKind.NUMBER, "", 1, (1,)


def _year(found: re.Match[str], written: str) -> int | None:
    digits = written.lstrip("-")
    if not digits.isdigit():
        return None
    if len(digits) == 4 and int(digits) in _YEARS:
        return int(digits)
    if len(digits) == 2 and _SHORT_YEAR.search(found.string, max(found.start() - 3, 0), found.start()):
        return full_year(digits)
    return None


def _spelled_amount(found: re.Match[str]) -> Amount:
    *first, last = words = re.split("[- ]", found["fraction"] or found["share"] or found["words"])
    if found["share"]:
        return Amount(UNITS[first[0]] / (UNITS | TENS)[last], 0.01)
    if found["fraction"]:
        return Amount(UNITS.get("".join(first), 1) / FRACTIONS[last], 0.01)
    if words[0] == "half":
        return Amount(0.5, 0.1)
    total = 0
    for word in words:
        total = (
            total * 100 if word == "hundred" else total + UNITS.get(word, TENS.get(word, word in ("a", "an")))
        )
    return Amount(total, 1)


def _join_neighbours(figures: list[Figure], text: str, lowered: str) -> Iterator[Figure]:
    """Join or complete figures that stand together.

    `1億2000万` is one number. One end of a range leaves out what the other says: `3-5%`, `2019/20`.
    """
    if not figures:
        return
    first = figures[0]
    for second in figures[1:]:
        if first.end == second.start and first.text[-1] in "万萬亿億兆" and second.amounts:
            value, step = second.amounts[0]
            total = (Amount(first.amounts[0].value + value, step),)
            first = replace(second, text=text[first.start : second.end], start=first.start, amounts=total)
            continue
        if first.amounts and second.amounts and _RANGE.fullmatch(lowered, first.end, second.start):
            first, second = _as_range(first, second, lowered[first.end : second.start])
        elif _is_comparative(first, second, text):
            second = _in_unit_of(first, second)
        yield first
        first = second
    yield first


def _is_comparative(first: Figure, second: Figure, text: str) -> bool:
    """Tell whether the second is last year's figure, as Nordic reports give it: `SEK 320 m (270)`."""
    is_bracketed = text[first.end : second.start] == " (" and text.startswith(")", second.end)
    is_bare = second.kind is FigureKind.NUMBER and second.text[-1].isdigit()
    return is_bracketed and is_bare and first.kind in (FigureKind.MONEY, FigureKind.PERCENT)


def _in_unit_of(first: Figure, second: Figure) -> Figure:
    amounts = second.amounts
    if (numeral := re.search(NUMERAL, first.text)) and (face := Notation().read(numeral[0])[0].value):
        amounts = (second.amounts[0].times(first.amounts[0].value / face), *amounts)
    return replace(second, kind=first.kind, unit=first.unit, amounts=amounts)


def _as_range(first: Figure, second: Figure, link: str) -> tuple[Figure, Figure]:
    if first.kind is FigureKind.DATE:
        if len(link) == 1 and len(second.text) == 2 and second.text.isdigit():
            begins = first.days[0].year
            ends = begins + (int(second.text) - begins) % 100
            if ends == begins + 1:  # A fiscal year, which a page may call by its end alone.
                first = replace(first, days=(Day(begins), Day(ends)))
            return first, replace(second, kind=FigureKind.DATE, days=(Day(ends),))
        return first, second
    if first.kind is FigureKind.MONEY and second.kind is FigureKind.NUMBER and " " not in link:
        second = replace(second, kind=FigureKind.MONEY, unit=first.unit)
    if (
        first.text[-1].isdigit()
        and second.kind is not FigureKind.DATE
        and first.kind in (FigureKind.NUMBER, second.kind)
    ):
        amounts = first.amounts
        if (numeral := re.search(NUMERAL, second.text)) and (face := Notation().read(numeral[0])[0].value):
            amounts += (first.amounts[0].times(second.amounts[0].value / face),)
        first = replace(
            first, kind=second.kind, amounts=amounts, unit=second.unit, factor=second.factor, noun=second.noun
        )
    return first, second
