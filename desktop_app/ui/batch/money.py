"""The cap as the user types it."""

import re

from desktop_app.model.errors import InvalidInput

# "1,500" could be read in two ways, so a comma is a decimal mark only before one or two digits.
_AMOUNT = re.compile(r"\$? ?(\d+(?:\.\d*|,\d\d?)?|\.\d+)")


def read_cap(typed: str) -> float | None:
    if not typed.strip():
        return None
    if amount := _AMOUNT.fullmatch(typed.strip()):
        return float(amount[1].replace(",", "."))
    raise InvalidInput("Write the cap in US dollars, such as 25 or 2.50, or leave it empty for none.")


def cap_text(cap_usd: float | None) -> str:
    return "" if cap_usd is None else f"{cap_usd:.4f}".rstrip("0").rstrip(".")
