"""Small rules for text that comes from outside, and for the words around numbers."""

import re
from datetime import date, datetime
from urllib.parse import quote, urlsplit

# A terminal's colour and link codes, whole. Then control characters, direction overrides and non-characters.
# They spoof terminals and break XML.
_UNPRINTABLE = re.compile(
    r"\x1b\[[0-?]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|"
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff\ufffe\uffff]"
)
RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
"""The characters of Hebrew, Arabic and their like, for use in a pattern."""
MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)


def printable(text: str) -> str:
    """Remove the characters that no screen or file should get. Tabs and newlines stay."""
    return _UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def shorten(text: str, limit: int) -> str:
    line = one_line(text)
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def capitalised(text: str) -> str:
    """Begin `text` with a capital and, unlike `str.capitalize`, leave the rest as it is."""
    return text[:1].upper() + text[1:]


def is_right_to_left(text: str) -> bool:
    """Say whether most words run that way. The first letter is no guide: it may be a company's name."""
    if not _has_right_to_left(text):
        return False
    initials = "".join(re.findall(r"([^\W\d_])[^\W\d_]*", text))
    return 2 * len(re.findall(f"[{RIGHT_TO_LEFT}]", initials)) >= len(initials)


def isolated(text: str) -> str:
    """Keep a text with right-to-left words in its own order, final stop included, inside another line."""
    if not _has_right_to_left(text):
        return text
    return f"\u2067{text}\u2069" if is_right_to_left(text) else f"\u2066{text}\u2069"


def _has_right_to_left(text: str) -> bool:
    return not text.isascii() and re.search(f"[{RIGHT_TO_LEFT}]", text) is not None


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def month_number(name: str) -> int:
    """Read an English month by its first three letters, in any case. Raises `ValueError` if it is none."""
    return [month[:3] for month in MONTH_NAMES].index(name[:3].lower()) + 1


def month_label(year: int, month: int) -> str:
    return f"{MONTH_NAMES[month - 1][:3].title()} {year}"


def date_label(day: date) -> str:
    """Write a date like `2 Jan 2027`."""
    return f"{day.day} {month_label(day.year, day.month)}"


def day_label(moment: datetime) -> str:
    """Write the date on which a moment falls in the user's time zone."""
    return date_label(moment.astimezone())


def web_link(url: str | None) -> str | None:
    """Return `url` in a form fit to open or put in a link, or None unless it is `http` or `https`."""
    if not url or not site_of(url) or not url.lower().startswith(("http://", "https://")):
        return None
    return re.sub(r'[\x00-\x20"<>\\\x7f-\x9f\ufffe\uffff]', lambda found: quote(found[0]), url)


def site_of(url: str | None) -> str:
    """Return the host as people name it, without `www.`; empty where there is none."""
    try:
        return one_line(urlsplit(url or "").hostname or "").removeprefix("www.")
    except ValueError:
        return ""
