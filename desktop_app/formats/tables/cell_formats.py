"""A workbook stores 42 and the format `00000`. This gives the `00042` that its user sees."""

import calendar
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

_LITERAL = r'"[^"]*"|\\.|[_*].|\[[^\]]*\]'
_NUMBER_TOKEN = re.compile(rf"{_LITERAL}|[0#?,.]*[0#?](?:[eE][+-]0+)?,*|.", re.DOTALL)
_DATE_TOKEN = re.compile(rf"{_LITERAL}|AM/PM|y+|m+|d+|h+|s+|.", re.IGNORECASE | re.DOTALL)
_SECTION = re.compile(rf"(?:^|;)((?:{_LITERAL}|[^;])*)")
_REGIONAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
"""Excel shows these two as the reader's system would, so they get the one order that no one misreads."""
_LONGEST_FORMAT = 255
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)


def shown(value: object, number_format: str) -> str:
    code = number_format[:_LONGEST_FORMAT]
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(Decimal(f"{value:.15g}" if isinstance(value, float) else value), code)
        case datetime():
            return _moment(value, code)
        case date():
            return _moment(datetime.combine(value, time()), code)
        case time():
            return _moment(datetime.combine(date.min, value), code)
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if "s" in code.lower() else "")
        case _:
            return str(value).replace("_x000D_", "")  # How Excel writes a carriage return.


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
    tokens = _NUMBER_TOKEN.findall(sections[1 if has_own_sign else 0])
    slots = [at for at, token in enumerate(tokens) if token[0] in "0#?,." and token.strip(",.")]
    if not slots or "/" in tokens or "[<" in code or "[>" in code:  # General, a fraction or a condition.
        return f"{value:f}"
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
