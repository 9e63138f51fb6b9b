"""The numbers that a browser puts before the items of an ordered list."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from desktop_app.evidence.reading.roman import roman

_INTEGER = re.compile(r"\s*([-+]?\d{1,9})")
_STYLE = re.compile(r"list-style(?:-type)?\s*:[^;]*?((?:lower|upper)-(?:alpha|latin|roman))")
_TYPES = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}


def item_numbers(ordered: LexborNode) -> Iterator[tuple[int, str]]:
    """Yield the `mem_id` of each item of the list, with its number as shown."""
    items = [child for child in ordered.iter() if child.tag == "li"]
    given = ordered.attributes
    step = -1 if "reversed" in given else 1
    number = integer_in(given.get("start"), len(items) if step < 0 else 1)
    styled = _STYLE.search(given.get("style") or "")
    style = styled[1] if styled else _TYPES.get(given.get("type") or "", "")
    for item in items:
        number = integer_in(item.attrs.get("value"), number)
        yield item.mem_id, f"{_written(number, style)}."
        number += step


def integer_in(attribute: str | None, default: int) -> int:
    found = _INTEGER.match(attribute) if attribute else None
    return int(found[1]) if found else default


def _written(number: int, style: str) -> str:
    if not style or not 0 < number < 4000:
        return str(number)
    letters = roman(number) if style.endswith("roman") else _alphabetic(number)
    return letters.upper() if style.startswith("upper") else letters


def _alphabetic(number: int) -> str:
    """Count in letters, where `aa` comes after `z`."""
    letters = ""
    while number:
        number, place = divmod(number - 1, 26)
        letters = chr(ord("a") + place) + letters
    return letters
