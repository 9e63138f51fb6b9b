"""Spreadsheets run text that looks like a formula. An apostrophe before it keeps it text."""

import re

# Apostrophes that are already there get one more, so that `unguard` is exact.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[+-](?:[$€£¥]?\d[\d.,]*%?)?")


def guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guard(cell[1:]) == cell else cell
