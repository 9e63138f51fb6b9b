"""Whether two short values, such as those of one cell in two runs, say something else."""

import re

from desktop_app.text.changes.figures import says_the_same
from desktop_app.text.changes.statuses import changed_statuses
from desktop_app.text.directions import is_negated
from desktop_app.text.figures import Figure, find_figures
from desktop_app.text.folding import fold
from desktop_app.text.words import content_words

_GRADE = re.compile(r"\b[A-D]{1,3}[+−–-](?!\w)")  # As in a credit rating.
_NEXT_ITEM = re.compile(r"[;,] | and ")
_LEAST_SHARED = 0.6
_MOST_NAME_WORDS = 4
_LEGAL_FORMS = {word.stem for word in content_words("llp llc ltd limited inc plc corp co gmbh ag sa nv ab")}


def really_differ(old: str, new: str, *, first_figure_only: bool = False) -> bool:
    """Tell whether two values say something else.

    Another spelling, a plain rounding or a fuller name is no change.
    """
    if _GRADE.findall(old) != _GRADE.findall(new):
        return True
    if fold(old) == fold(new):
        return False
    earlier, later = find_figures(old), find_figures(new)
    if first_figure_only and earlier and later:
        return not _same(earlier[0], later[0])
    if _lacks(earlier, later) and _lacks(later, earlier):
        return True
    if is_negated(old) != is_negated(new) or any(changed_statuses(old, new)):
        return True
    fewer, more = sorted((_stems(old, earlier), _stems(new, later)), key=len)
    if not fewer:
        return not (earlier and later)
    if len(more) <= _MOST_NAME_WORDS:
        is_longer_list = len(_NEXT_ITEM.findall(old)) != len(_NEXT_ITEM.findall(new))
        return not fewer <= more or (fewer != more and is_longer_list)
    return len(fewer & more) < _LEAST_SHARED * len(fewer)


def _same(one: Figure, other: Figure) -> bool:
    return (one.sign < 0) == (other.sign < 0) and says_the_same(one, other)


def _lacks(figures: list[Figure], others: list[Figure]) -> bool:
    return any(not any(_same(one, other) for other in others) for one in figures)


def _stems(text: str, figures: list[Figure]) -> set[str]:
    words = (word for word in content_words(text) if not any(f.start <= word.start < f.end for f in figures))
    return {word.stem for word in words} - _LEGAL_FORMS
