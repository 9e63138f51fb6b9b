"""The cap as the user types it, and the monthly limit."""

import re

from PySide6.QtWidgets import QWidget

from desktop_app.model.errors import InvalidInput
from desktop_app.research.research import Research
from desktop_app.ui.widgets.prompts import confirm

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


async def may_spend(parent: QWidget, research: Research, likely_usd: float | None) -> bool:
    warning = await research.over_limit(likely_usd)
    return warning is None or await confirm(parent, "Go over your monthly limit?", warning, "Go on")
