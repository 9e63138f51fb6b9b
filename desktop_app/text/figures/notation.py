"""How one text writes its numbers: its decimal mark, and the scale that its tables leave out."""

import re
from bisect import bisect_right

from msgspec import Struct

from desktop_app.text.figures.figure import Amount
from desktop_app.text.figures.vocabulary import CURRENCIES, MONEY_SCALES, SCALED_CURRENCIES, SCALES, any_of

NUMERAL = (
    r"\d{1,2}(?:,\d\d){1,4},\d{3}(?:\.\d{1,9})?(?!\d)"  # 12,34,567 in India
    r"|[1-9]\d{0,2}(?P<group>[,.'’ \u2009\u202f])\d{3}(?!\d)(?:(?P=group)\d{3}(?!\d)){0,5}"
    r"(?:(?!(?P=group))[.,]\d{1,9})?"
    r"|\d{1,30}(?:\.\d{1,30}|,\d{1,2}(?!\d)|(?<=\b0),\d{3,9})?"
    r"|(?<![\w.)])\.\d{1,9}"
)
_SHORT_DECIMALS = re.compile(r"[.,](?<=\d[.,])(?=\d\d?(?![.,]?\d))")
_CURRENCY = any_of(CURRENCIES)
_SCALES = {**SCALES, **MONEY_SCALES, **SCALED_CURRENCIES, "000": 1e3}
_SCALE = re.compile(
    rf"(?=[{re.escape(''.join(sorted({word[0] for word in _SCALES})))}])"  # A quick miss at most places.
    r"(?:(?<![a-z\d])|(?<=eur|usd|gbp|chf|sek|nok|dkk|rmb))"
    rf"(?<!\d[ ,.])({any_of(_SCALES)})s?(?![a-z\d]|[,.]\d)"
)
_HEADING_BEFORE = re.compile(rf"(?:\b[ie]n |\(|(?<![a-z]){_CURRENCY}\.? ?)['’]?\Z")
_HEADING_AFTER = re.compile(rf" ?(?:of |d['’]|de )?{_CURRENCY}(?![a-z])")
_THOUSANDS = re.compile(r"(?:nok|sek|dkk|eur) 1[ ,]?000\)?(?=[\t\n])")
_SAME_HEADING = 200


class Notation(Struct, frozen=True):
    """How one text writes its numbers."""

    decimal_mark: str = ""
    """Empty where the text does not show it."""
    scales: tuple[float, ...] = ()
    """From headings such as `in millions`."""
    headings: tuple[tuple[int, float], ...] = ()
    """Where each of those stands."""

    def at(self, position: int) -> "Notation":
        """Return the notation with only the scales of the heading that is in force there."""
        above = self.headings[: bisect_right(self.headings, (position + _SAME_HEADING, 0))]
        last = max((at for at, _ in above if at <= position), default=0)
        scales = {scale for at, scale in above if at >= last - _SAME_HEADING}
        return Notation(self.decimal_mark, tuple(sorted(scales)) or self.scales)

    def read(self, numeral: str) -> tuple[Amount, ...]:
        """Return what a match of `NUMERAL` can mean, the likeliest first."""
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
    lowered = text.lower()
    headings = [
        (found.start(), _SCALES[found[1]]) for found in _SCALE.finditer(lowered) if _is_heading(found)
    ]
    headings += [(found.start(), 1e3) for found in _THOUSANDS.finditer(lowered)]
    scales = tuple(sorted({scale for _, scale in headings}))
    return Notation(max(".,", key=marks.count) if marks else "", scales, tuple(sorted(headings)))


def _is_heading(scale: re.Match[str]) -> bool:
    """Tell whether the words set a table's scale.

    `in millions`, `EURm`, `£000`, `billions of yen` and `万元` do. `a million dollars` does not.
    """
    before = scale.string[max(scale.start() - 12, 0) : scale.start()]
    if len(scale[1]) == 1 and scale[1].isascii():  # `(b)` numbers a list, and `in t` is tonnes.
        return bool(_HEADING_BEFORE.search(before)) and not before.endswith(("(", "n "))
    if scale[1] in SCALED_CURRENCIES or _HEADING_BEFORE.search(before):
        return True
    return not re.search(r"\w \Z", before) and _HEADING_AFTER.match(scale.string, scale.end()) is not None
