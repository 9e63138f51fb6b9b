"""The figures that changed, are new or are gone.

Figures are paired by the words around them, since the same number can mean something else in the new text.
Each also has owners: the name and the year that stand closest in its clause. Where both texts speak of both
owners, a figure never passes from one to the other, which is how two swapped shares are seen.
"""

import math
import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from desktop_app.text.changes.change import Change, ChangeKind
from desktop_app.text.changes.statements import ComparedStatement, alike, best_pairs
from desktop_app.text.changes.subjects import subjects_in
from desktop_app.text.figures import Figure, FigureKind, comparable, notable_figures, same_figure

_CLAUSE_END = re.compile(r"[;,] | (?:and|while|whereas|but|against|versus|vs\.?|compared|ahead of) |[，；、]")
_LIST_OF_CLAUSES = re.compile(r";\s+(?![a-z])")
_WORD = re.compile(r"[^\W\d_]{2,}|\b[A-Z]\b|\b[A-Z]\d\b")
_OPENERS = re.compile(r"(?i)an?|the|its?|their|they|this|that|these|in|on|at|as|by|for|from|with|but|and|now")
_PERIOD = re.compile(r"\b(?:(?:19|20)\d\d|[QH][1-4])\b")
_NEAR_CHARACTERS, _NEAR_WORDS = 200, 6
_LEAST_LIKENESS = 0.2
"""Below this, two different figures are listed as one gone and one new."""
_SAME_VALUE_BONUS, _SAME_OWNER_BONUS = 0.35, 0.15


class _Stated(Struct, frozen=True):
    """A figure where a text gives it."""

    figure: Figure
    context: str
    words: frozenset[str]
    names: frozenset[str]
    """Those of the words that seem to say whose figure it is, or for when."""
    owners: tuple[str, str]
    """Its own name and period. Either is empty if its clause gives none."""


def figure_changes(
    old: Sequence[ComparedStatement], new: Sequence[ComparedStatement], question: str
) -> list[Change]:
    """List changed figures first, then new ones, then those that are gone."""
    earlier, later = ([each for one in side for each in _stated(one, question)] for side in (old, new))
    in_both = {name for each in earlier for name in each.owners} & {n for each in later for n in each.owners}

    def may_pair(one: _Stated, other: _Stated) -> bool:
        owners = zip(one.owners, other.owners, strict=True)
        return not any(a and b and a != b and {a, b} <= in_both for a, b in owners)

    def candidates() -> Iterator[tuple[float, int, int]]:
        for likeness, old_at, new_at in alike(
            [each.words for each in earlier], [each.words for each in later]
        ):
            one, other = earlier[old_at], later[new_at]
            if may_pair(one, other):
                likeness += _SAME_OWNER_BONUS * (any(one.owners) and one.owners == other.owners)
                if says_the_same(one.figure, other.figure):
                    yield likeness + _SAME_VALUE_BONUS, old_at, new_at
                elif likeness >= _LEAST_LIKENESS and _may_replace(one, other):
                    yield likeness, old_at, new_at

    def is_kept(one: _Stated, others: Sequence[_Stated]) -> bool:
        return any(says_the_same(one.figure, other.figure) and may_pair(one, other) for other in others)

    partners = best_pairs(candidates())
    taken = set(partners.values())
    changes = [
        (earlier[old_at].figure.text, later[new_at].figure.text, later[new_at].context)
        for new_at, old_at in sorted(partners.items())
        if not says_the_same(earlier[old_at].figure, later[new_at].figure)
    ]
    unpaired = [each for at, each in enumerate(later) if at not in partners]
    dropped = [each for at, each in enumerate(earlier) if at not in taken]
    return [
        Change(ChangeKind.FIGURE, *each)
        for each in dict.fromkeys(
            [
                *changes,
                *((None, each.figure.text, each.context) for each in unpaired if not is_kept(each, earlier)),
                *((each.figure.text, None, each.context) for each in dropped if not is_kept(each, later)),
            ]
        )
    ]


def says_the_same(one: Figure, other: Figure) -> bool:
    return _stands_for(one, other) or _stands_for(other, one)


def _stands_for(rounder: Figure, exact: Figure) -> bool:
    """Allow a rounding only where it is plainly one. A rate of 2% is not a rate of 2.5%."""
    if not same_figure(rounder, exact):
        return False
    if rounder.hedge or not rounder.amounts or not exact.amounts or rounder.days:
        return True
    ours, factor = rounder.amounts[0], exact.factor / rounder.factor
    if any(math.isclose(a.value, b.value * factor) for a in rounder.amounts for b in exact.amounts):
        return True
    is_whole_percent = rounder.kind is FigureKind.PERCENT and ours.step >= 1
    return ours.value / ours.step >= 10 and not is_whole_percent


def _may_replace(earlier: _Stated, later: _Stated) -> bool:
    if earlier.names - later.words and later.names - earlier.words:
        return False  # Alpha's margin has not turned into Beta's.
    one, other = earlier.figure, later.figure
    return comparable(one, other) or (one.kind is other.kind and one.unit == other.unit and not one.days)


def _stated(statement: ComparedStatement, question: str) -> Iterator[_Stated]:
    named = statement.place.replace(",", " ").split()  # Whole, since a year may be all that names a column.
    for text in _LIST_OF_CLAUSES.split(statement.text):
        figures = notable_figures(text, question)
        for figure in figures:
            before = text[max(figure.start - _NEAR_CHARACTERS, 0) : figure.start]
            after = text[figure.end : figure.end + _NEAR_CHARACTERS]
            near = (*named, *_WORD.findall(before)[-_NEAR_WORDS:], *_WORD.findall(after)[: _NEAR_WORDS // 2])
            names = (word for word in near if not word[0].islower() and not _OPENERS.fullmatch(word))
            yield _Stated(
                figure,
                str(ComparedStatement(f"{before}{figure.text}{after}", statement.place)),
                frozenset(map(str.casefold, near)),
                frozenset(word.casefold() for word in names if word[0].isupper() or word[0].isdigit()),
                _owners(figure, figures, before, after),
            )


def _owners(figure: Figure, figures: Sequence[Figure], before: str, after: str) -> tuple[str, str]:
    if figure.kind is FigureKind.DATE:
        return "", ""
    if "respectively" in after:
        amounts = [each for each in figures if each.kind is figure.kind]
        listed = [name.words[0] for name in subjects_in(before + after)][-len(amounts) :]
        return (listed[amounts.index(figure)] if len(listed) == len(amounts) else ""), ""
    lead, rest = _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after)[0]
    names = subjects_in(lead)[:1] or subjects_in(f"x{rest}")[:1]
    periods = _PERIOD.findall(rest)[:1] or _PERIOD.findall(lead)[-1:]
    return (names[0].words[0] if names else ""), "".join(periods)
