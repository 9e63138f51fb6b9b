"""How one text writes its numbers: its decimal mark, and the scale that its tables leave out."""

import re

from msgspec import Struct

from desktop_app.model.figures.figure import Amount
from desktop_app.model.figures.vocabulary import MONEY_SCALES, SCALES, any_of

NUMERAL = (
    r"\d{1,2}(?:,\d\d){1,4},\d{3}(?:\.\d{1,9})?(?!\d)"  # 12,34,567 in India
    r"|[1-9]\d{0,2}(?P<group>[,.'’ \u2009\u202f])\d{3}(?!\d)(?:(?P=group)\d{3}(?!\d)){0,5}"
    r"(?:(?!(?P=group))[.,]\d{1,9})?"
    r"|\d{1,30}(?:\.\d{1,30}|,\d{1,2}(?!\d)|(?<=\b0),\d{3,9})?"
    r"|(?<![\w.)])\.\d{1,9}"
)
_SHORT_DECIMALS = re.compile(r"[.,](?<=\d[.,])(?=\d\d?(?![.,]?\d))")
_TABLE_SCALE = re.compile(
    rf"\bin (?:[$€£¥] ?|[a-z]{{3}} )?({any_of(SCALES)})\b"
    r"|(?:[$€£¥(]|\b(?:usd|eur|gbp|chf)) ?(thousands?|millions?|billions?|mm?|mn|bn|['’]?000)s?(?![\w,.])"
)


class Notation(Struct, frozen=True):
    decimal_mark: str = ""
    """Empty where the text does not show it."""
    scales: tuple[float, ...] = ()
    """From headings such as `in millions`."""

    def read(self, numeral: str) -> tuple[Amount, ...]:
        """What a match of `NUMERAL` can mean, the likeliest first."""
        if numeral.isdigit():
            return (Amount(float(numeral), 1),)
        *groups, last = re.split(r"\D", numeral)
        marks = re.findall(r"\D", numeral)
        whole = Amount(float("".join(groups) + last), 1)
        decimal = Amount(float(f"{''.join(groups)}.{last}"), 10 ** -len(last))
        mark = marks[-1]
        if mark not in ".," or marks.count(mark) > 1:
            return (whole,)
        if len(marks) > 1 or len(last) != 3 or len(groups[0]) > 3 or groups[0] in ("", "0"):
            return (decimal,)
        if mark == ",":
            return (whole, decimal) if self.decimal_mark == "," else (whole,)
        return (decimal,) if self.decimal_mark == "." else (decimal, whole)


def notation_of(text: str) -> Notation:
    marks = _SHORT_DECIMALS.findall(text)
    scales = {
        SCALES.get(word) or MONEY_SCALES.get(word, 1e3)
        for heading in _TABLE_SCALE.finditer(text.lower())
        for word in filter(None, heading.groups())
    }
    return Notation(max(".,", key=marks.count) if marks else "", tuple(sorted(scales)))
