"""Whether a page gives the figure that a claim gives.

A claim may round what the page says, but may not be more precise than it.
"""

import math
import re

from desktop_app.text.figures.figure import Amount, Day, Figure, FigureKind, Hedge
from desktop_app.text.figures.vocabulary import PEOPLE

_HEDGE_REACH = 0.1  # How far "about" or "nearly" stretches a round number.
_FURTHEST = 0.25  # Beyond this share a figure is another one, even where it rounds: $1.49bn is not $1bn.
_MAY_BE_UNITS = {"pounds", "bucks", "metros", "jours", "heures", "horas", "degrees"}
_TIME = re.compile(r"(\d\d?)(?:[:.](\d\d))?")


def same_figure(claimed: Figure, written: Figure) -> bool:
    if claimed.kind is FigureKind.CODE or written.kind is FigureKind.CODE:
        return claimed.text.lstrip("0") == written.text.lstrip("0") or _same_time(claimed, written)
    if {claimed.unit, written.unit} == {"°c", "°f"}:
        return _same_temperature(claimed, written)
    if _same_share(claimed, written) or _same_share(written, claimed):
        return True
    if claimed.days and written.days:
        if claimed.kind is FigureKind.DECADE:
            return claimed.days[0].year // 10 == written.days[0].year // 10
        return written.kind is FigureKind.DATE and any(
            _same_day(a, b) for a in claimed.days for b in written.days
        )
    if claimed.sign * written.sign < 0 or not _units_agree(claimed, written):
        return False
    factor = written.factor / claimed.factor if claimed.kind is written.kind else 1
    for ours in claimed.amounts:
        for theirs in written.amounts + written.cells:
            value = theirs.value * factor
            if math.isclose(ours.value, value):
                return True
            if ours.value / 2 < value < ours.value * 2 and _may_round(claimed, written, ours):
                low, high = bounds(ours, claimed.hedge, converted=factor != 1)
                if low <= value <= high:
                    return True
    return False


def comparable(claimed: Figure, written: Figure) -> bool:
    """Tell whether `written` is the sort of figure that could stand in the place of `claimed`."""
    if claimed.kind is not written.kind:
        return False
    if claimed.kind is FigureKind.DATE:
        return bool(claimed.days[0].month) == bool(written.days[0].month) and not written.spelled
    if claimed.kind is FigureKind.NUMBER:
        return claimed.noun == written.noun != ""
    return claimed.kind in (FigureKind.MONEY, FigureKind.PERCENT) or claimed.unit == written.unit


def _same_time(claimed: Figure, written: Figure) -> bool:
    """Tell whether both may be one time of day, as `8:35`, `8.35pm` and `20:35` are."""
    times = []
    for figure in (claimed, written):
        time = _TIME.match(figure.text)
        following = figure.text[time.end() :] + figure.noun if time else ""
        if not time or not (figure.text.count(":") == 1 or following in ("am", "pm", "a", "p")):
            return False
        times.append((int(time[1]) % 12, time[2] or "00"))
    return times[0] == times[1]


def _same_temperature(claimed: Figure, written: Figure) -> bool:
    """Compare degrees on the two scales, either as temperatures or as changes."""
    celsius, fahrenheit = sorted((claimed, written), key=lambda figure: figure.unit)
    in_c, in_f = (each.amounts[0].value * (each.sign or 1) for each in (celsius, fahrenheit))
    slack = (celsius.amounts[0].step * 1.8 + fahrenheit.amounts[0].step) / 2
    return min(abs(in_c * 1.8 + 32 - in_f), abs(in_c * 1.8 - in_f)) <= slack


def _same_share(percent: Figure, plain: Figure) -> bool:
    """Tell whether a percentage is written as a fraction of one, or as "doubled"."""
    if percent.unit != "%" or plain.kind is not FigureKind.NUMBER:
        return False
    value = percent.amounts[0].value
    if plain.text.lower() == "doubled":
        return value == 100
    is_fraction = plain.text.startswith(("0.", ".")) and not counts_things(plain)
    return is_fraction and math.isclose(plain.amounts[0].value * 100, value)


def _same_day(claimed: Day, written: Day) -> bool:
    if not claimed.month:
        return claimed.year == written.year
    # Reports seldom give the year of a day that has just passed.
    same_year = claimed.year == written.year or not claimed.year or not written.year
    return same_year and claimed.month == written.month and claimed.day in (0, written.day)


def _units_agree(claimed: Figure, written: Figure) -> bool:
    if claimed.kind is written.kind:
        shorter, longer = sorted((claimed.unit, written.unit), key=len)
        return longer.startswith(shorter) or (claimed.unit, written.unit) == ("peso", "$")
    if FigureKind.NUMBER not in (claimed.kind, written.kind):
        return False
    plain, other = (claimed, written) if claimed.kind is FigureKind.NUMBER else (written, claimed)
    if other.kind is FigureKind.DATE:  # "2000 people"
        return plain.noun == other.noun != "" or (plain is claimed and bool(other.noun))
    if other.kind is FigureKind.PERCENT and plain.noun in ("point", "points"):
        return True
    if plain.noun == "pounds":
        return other.unit in ("£", "mass")
    if counts_things(plain) or (other.kind is FigureKind.PERCENT and plain.noun and not plain.in_row):
        return False
    if other.unit == "years" or (
        other.kind is FigureKind.MEASURE and plain.noun
    ):  # "18 years old" and "aged 18"
        return True
    # A page has many short numbers, so one of them passes for an amount only in a table.
    is_short = len(plain.text) <= 2 or (plain.spelled and plain.amounts[0].value < 100)
    return plain is claimed or plain.in_row or not is_short


def counts_things(figure: Figure) -> bool:
    noun = figure.noun
    return noun in PEOPLE or (
        len(noun) > 4 and noun.endswith("s") and not noun.endswith(("ss", "us")) and noun not in _MAY_BE_UNITS
    )


def counts_other_things(claimed: Figure, written: Figure) -> bool:
    """Tell whether two figures count different things.

    Stores may be outlets, so nouns are told apart only where one of the two is people.
    """
    return counts_things(written) and (claimed.noun in PEOPLE) != (written.noun in PEOPLE)


def _may_round(claimed: Figure, written: Figure, amount: Amount) -> bool:
    """Tell whether rounding is allowed. A short bare number is near too many others for that."""
    if claimed.days or written.days:
        return False
    if claimed.hedge is Hedge.ABOUT and abs(written.amounts[0].value - amount.value) <= amount.step / 2:
        return True
    return comparable(claimed, written) or amount.value >= 1000 or amount.value / amount.step >= 100


def bounds(amount: Amount, hedge: Hedge | None, *, converted: bool) -> tuple[float, float]:
    """Return the least and the most that a claim's amount may stand for."""
    value, step = amount
    below = above = step * 0.500001
    if hedge or converted:
        digits = str(round(value / step))
        round_step = step * 10 ** (len(digits) - len(digits.rstrip("0")))
        reach = max(min(round_step, value * _HEDGE_REACH), step if hedge else 0)
        if hedge is Hedge.OVER:
            below, above = below * converted, round_step
        elif hedge is Hedge.UNDER:
            below, above = reach, above * converted
        else:
            below = above = max(above, min(round_step / 2, reach))
    return value - min(below, value * _FURTHEST), value + min(above, value * _FURTHEST)
