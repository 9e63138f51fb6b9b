"""A workbook stores 42 and the format `00000`. This gives the `00042` that its user sees."""

import calendar
import re
from collections.abc import Callable
from datetime import datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_LITERAL = r'"[^"]*"|\\.|[_*].|\[[^\]]*\]'
_NUMBER_TOKEN = re.compile(rf"{_LITERAL}|[0#?,.]*[0#?](?:[eE][+-]0+)?,*|.", re.DOTALL)
_DATE_TOKEN = re.compile(rf"{_LITERAL}|AM/PM|y+|m+|d+|h+|s+|.", re.IGNORECASE | re.DOTALL)
_SECTION = re.compile(rf"(?:^|;)((?:{_LITERAL}|[^;])*)")
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_ISO_DATE, _ISO_MOMENT = "yyyy-mm-dd", "yyyy-mm-dd hh:mm"
_REGIONAL_DATES = {"mm-dd-yy": _ISO_DATE, "m/d/yy h:mm": _ISO_MOMENT}
"""Excel shows these two as the reader's system would, so they get the one order that no one misreads."""
BUILT_IN = {
    "1": "0",
    "2": "0.00",
    "3": "#,##0",
    "4": "#,##0.00",
    "9": "0%",
    "10": "0.00%",
    "11": "0.00E+00",
    "14": _ISO_DATE,
    "15": "d-mmm-yy",
    "16": "d-mmm",
    "17": "mmm-yy",
    "18": "h:mm AM/PM",
    "19": "h:mm:ss AM/PM",
    "20": "h:mm",
    "21": "h:mm:ss",
    "22": _ISO_MOMENT,
    "45": "mm:ss",
    "46": "[h]:mm:ss",
    "47": "mm:ss",
    "48": "##0.0E+0",
    # Currency and accounting, whose sign is that of the reader's system.
    **dict.fromkeys(("5", "6", "37", "38", "41", "42"), "#,##0;(#,##0)"),
    **dict.fromkeys(("7", "8", "39", "40", "43", "44"), "#,##0.00;(#,##0.00)"),
    # Dates and times in East Asian editions.
    **dict.fromkeys(map(str, (*range(27, 32), 36, *range(50, 59))), _ISO_DATE),
    **dict.fromkeys(map(str, range(32, 36)), "h:mm:ss"),
}
"""The formats that a file names by number alone."""
_LONGEST_FORMAT = 255
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)


def shown_number(stored: str, number_format: str, moment_of: Callable[[float], datetime]) -> str:
    """Write a stored number in its format. A date is stored as a count of days, which `moment_of` reads."""
    code = number_format[:_LONGEST_FORMAT]
    if code == "General" and stored.isdigit():
        return stored
    value = float(stored)
    if _is_date(code):
        if elapsed := _ELAPSED.search(code):
            return _elapsed(value, elapsed[1][0].lower(), code[elapsed.end() :].partition(";")[0].count(":"))
        return _moment(moment_of(value), code)
    return _number(Decimal(f"{value:.15g}"), code)


def shown_moment(value: datetime, number_format: str) -> str:
    code = number_format[:_LONGEST_FORMAT]
    return _moment(value, code if _is_date(code) else _ISO_DATE)


@lru_cache(maxsize=256)
def _is_date(code: str) -> bool:
    bare = re.sub(rf"{_LITERAL}|General", "", _ELAPSED.sub("h", _SECTION.findall(code)[0]), flags=re.I)
    return re.search("[ymdhs]", bare, re.IGNORECASE) is not None and "#" not in bare


def _elapsed(days: float, unit: str, smaller_units: int) -> str:
    """Write a length of time, such as `30:05`, whose first unit does not wrap around."""
    seconds = round(abs(days) * 86_400)
    size = {"h": 3600, "m": 60, "s": 1}[unit]
    rest = [f"{seconds // each % 60:02}" for each in (60, 1) if each < size]
    return ("-" if days < 0 else "") + ":".join([str(seconds // size), *rest[:smaller_units]])


def _literal(token: str) -> str:
    match token[0]:
        case '"':
            return token[1:-1]
        case "\\":
            return token[1:]
        case "_" | "*":  # Padding.
            return ""
        case "[":  # A colour, a condition, or a currency with its locale.
            return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
        case _:
            return token


def _number(value: Decimal, code: str) -> str:
    sections = _SECTION.findall(code)
    has_own_sign = value < 0 and len(sections) > 1
    section = sections[1 if has_own_sign else 0]
    if _CONDITION.search(code):
        section, has_own_sign = next((each for each in sections if _applies(each, value)), "General"), False
        if value < 0 and ("-" in _CONDITION.sub("", section) or "(" in section):
            has_own_sign = True
    tokens = _NUMBER_TOKEN.findall(section)
    slots = [at for at, token in enumerate(tokens) if token[0] in "0#?,." and token.strip(",.")]
    if not slots or "/" in tokens:  # General or a fraction, perhaps with a unit beside it.
        before, general, after = section.partition("General")
        if not general:
            return f"{value:f}"
        opening, closing = ("".join(map(_literal, _NUMBER_TOKEN.findall(side))) for side in (before, after))
        return f"{opening}{abs(value) if has_own_sign else value:f}{closing}"
    size = abs(value) * 100 ** tokens.count("%")
    parts = [_literal(token) for token in tokens]
    if len(slots) == 1:
        parts[slots[0]] = _digits(size, tokens[slots[0]])
    else:  # Digits dealt into groups from the right, as in 000-00-0000.
        digits = _digits(size, "".join(tokens[at] for at in slots))
        for at in reversed(slots[1:]):
            digits, parts[at] = digits[: -len(tokens[at])], digits[-len(tokens[at]) :]
        parts[slots[0]] = digits
    return ("-" if value < 0 and not has_own_sign else "") + "".join(parts)


def _applies(section: str, value: Decimal) -> bool:
    condition = _CONDITION.search(section)
    if condition is None:
        return True
    bound = Decimal(condition[2])
    return ("<" if value < bound else ">" if value > bound else "=") in condition[1]


def _digits(size: Decimal, pattern: str) -> str:
    unscaled = pattern.rstrip(",")
    size = size.scaleb(-3 * (len(pattern) - len(unscaled)))  # Each comma at the end means thousands.
    mantissa, _, exponent = unscaled.upper().partition("E")
    whole, _, fraction = mantissa.partition(".")
    if exponent:
        return f"{float(size):.{len(fraction)}E}"
    rounded = size.quantize(Decimal(1).scaleb(-len(fraction)), context=_EXACT)
    before, _, after = format(rounded, ",f" if "," in whole else "f").partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return before.zfill(whole.count("0")) + (f".{after}" if after else "")


def _moment(value: datetime, code: str) -> str:
    tokens = _DATE_TOKEN.findall(_SECTION.findall(_REGIONAL_DATES.get(code, code))[0])
    fields = [(at, token.lower()) for at, token in enumerate(tokens) if token[0].lower() in "ymdhs"]
    kinds = " " + "".join(field[0] for _, field in fields) + " "
    half_days = any(token.upper() == "AM/PM" for token in tokens)
    parts = [
        ("AM" if value.hour < 12 else "PM") if token.upper() == "AM/PM" else _literal(token)
        for token in tokens
    ]
    for position, (at, field) in enumerate(fields, 1):
        # An m is minutes after hours or before seconds, and otherwise the month.
        is_minutes = field[0] == "m" and (kinds[position - 1] == "h" or kinds[position + 1] == "s")
        parts[at] = _field(value, "n" if is_minutes else field[0], len(field), half_days)
    return "".join(parts)


def _field(value: datetime, kind: str, length: int, half_days: bool) -> str:
    if kind == "y":
        return str(value.year) if length > 2 else f"{value.year % 100:02}"
    if kind in "md" and length > 2:
        name = calendar.month_name[value.month] if kind == "m" else calendar.day_name[value.weekday()]
        return name[:3] if length == 3 else name
    hour = (value.hour % 12 or 12) if half_days else value.hour
    number = {"m": value.month, "d": value.day, "h": hour, "n": value.minute, "s": value.second}[kind]
    return str(number).zfill(min(length, 2))
