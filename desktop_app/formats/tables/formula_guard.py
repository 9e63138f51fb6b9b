"""Spreadsheets run text that looks like a formula. An apostrophe before it keeps it text.

A file does not say what separates its cells. Where a spreadsheet expects `;`, it takes no notice of the
quotation marks in a file with commas, and starts a cell at each `;` and each line break. So those places
inside a cell are guarded as well as its start.
"""

import re

_SIGN = r"[=+\-@＝＋－＠]"
# Apostrophes that are already there get one more, so that `unguard` is exact.
_FORMULA = re.compile(rf"""['"\s]*{_SIGN}""")
_SIGNED_NUMBER = re.compile(r"[+-](?:[$€£¥]?\d[\d.,]*%?)?")
_PADDING = r"""(?:['"]|[^\S\t\r\n])*"""
_INNER_START = re.compile(rf"[;\t\r\n]{_PADDING}(?={_SIGN})")
_GUARDED_START = re.compile(rf"([;\t\r\n]{_PADDING})'(?={_SIGN})")
_AFTER_COMMA = re.compile(rf",{_PADDING}(?={_SIGN})")


def guard(cell: str) -> str:
    """Guard a cell of a table whose commas are in quotation marks, as they are in CSV."""
    guarded = _INNER_START.sub(r"\g<0>'", cell)
    return f"'{guarded}" if _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell) else guarded


def guard_commas(cell: str) -> str:
    """Guard what follows a comma too, for a table with another separator."""
    return _AFTER_COMMA.sub(r"\g<0>'", guard(cell))


def unguard(cell: str) -> str:
    bare = _GUARDED_START.sub(r"\1", cell)
    return bare[1:] if bare.startswith("'") and guard(bare[1:]) == cell else bare
