"""The numbers that a browser puts before the items of an ordered list."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

_INTEGER = re.compile(r"\s*([-+]?\d{1,9})")
_STYLE = re.compile(r"list-style(?:-type)?\s*:[^;]*?((?:lower|upper)-(?:alpha|latin|roman))")
_TYPES = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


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
    letters = ""
    if style.endswith("roman"):
        for value, numeral in _ROMAN:
            times, number = divmod(number, value)
            letters += numeral * times
    while number:
        number, place = divmod(number - 1, 26)
        letters = chr(ord("a") + place) + letters
    return letters.upper() if style.startswith("upper") else letters
