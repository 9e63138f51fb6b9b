"""Reads a claim, or a sentence of a page, for what each of its amounts belongs to.

A sentence is cut into clauses between its amounts, at the first comma or conjunction. An amount takes its
subject, period and direction from its own clause. A clause with no subject of its own, such as "up from
$4.3 billion", carries on that of the clause before.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from desktop_app.evidence.claims.terms import PERIODS, Family, Term, find_terms
from desktop_app.text.directions import Axis, Direction, find_directions, is_negated
from desktop_app.text.figures import Figure, FigureKind, Notation, find_figures
from desktop_app.text.figures.notable import is_quantity
from desktop_app.text.names import ProperName, find_names
from desktop_app.text.spans import Span
from desktop_app.text.words import Word, content_words

_DIRECTION_REACH = 80
_STRONG_BREAK = re.compile(
    r";|,? \b(?:while|whereas|but|although|though|compared|versus|vs|against)\b|, and "
)
_BREAK = re.compile(r", |，| and | \(| [–—] ")
_VERB_BETWEEN = re.compile(r" (?:exceed|beat|topp|miss|surpass|trail)[a-z]* ")
_ROLE = re.compile(r"\b(from|to|von|auf|compared (?:with|to)|versus|vs\.?|against) (?:[a-z~]+ ?){0,2}\Z")
_COMPARISON = re.compile(r"[^,;.%$€£]{0,25}, (up|down) from ")
_LEVEL = re.compile(r"\b(?:was|were|is|are|at) \Z")
_NEW_SUBJECT = re.compile(r", (?=[a-z]+ing )|\b(?:while|but|after|because|despite|although|which) ")
_BASELINE = re.compile(
    r"\b(?:from|since|than|over|with|versus|vs\.?|against|on|compared to|after|before)"
    r" (?:(?:in|the|same|period|of|fiscal|fy) ?){0,4}\Z",
    re.IGNORECASE,
)
_FILLERS = {
    word.stem
    for word in content_words(
        "compared versus vs year years earlier previous prior ago last fiscal fy period total approximately "
        "around roughly nearly almost least reached reported stood came amounted"
    )
}


class Role(Enum):
    """Whether an amount is where a change began, where it ended, or neither."""

    FROM = auto()
    TO = auto()
    PLAIN = auto()


class Fact(NamedTuple):
    """An amount, with what it belongs to."""

    figure: Figure
    statement: "Statement"
    subject: frozenset[str]
    """The stems of the words that say what it measures."""
    periods: tuple[Term, ...] = ()
    directions: tuple[Direction, ...] = ()
    """One at most on each axis."""
    role: Role = Role.PLAIN
    is_cell: bool = False
    scale: str = ""
    """The word, such as `million`, that a table's heading adds to it."""
    currency: str = ""
    """The sign that a table gives once for all its cells."""


class Statement:
    """A claim or a sentence. Offsets count from its own start, and each reading is made on first use."""

    def __init__(self, text: str, start: int = 0, notation: Notation | None = None) -> None:
        self.text, self.start, self.notation = text, start, notation

    @cached_property
    def figures(self) -> list[Figure]:
        return find_figures(self.text, self.notation)

    @cached_property
    def words(self) -> list[Word]:
        return content_words(self.text)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(word.stem for word in self.words)

    @cached_property
    def terms(self) -> list[Term]:
        return find_terms(self.text, self.figures)

    @cached_property
    def directions(self) -> list[Direction]:
        return find_directions(self.text)

    @cached_property
    def names(self) -> list[ProperName]:
        return find_names(self.text)

    @cached_property
    def facts(self) -> list[Fact]:
        return list(self._read_facts())

    def beside(self, start: int, end: int, reach: int) -> tuple[set[str], set[str]]:
        """Return the stems of up to `reach` words before a stretch, and of as many after it."""
        before = [word.stem for word in self.words if word.end <= start]
        after = [word.stem for word in self.words if word.start >= end]
        return set(before[-reach:]), set(after[:reach])

    def word_before(self, start: int) -> str:
        """Return the last word before an offset in lower case, however small a word it is."""
        return "".join(self.text[:start].lower().split()[-1:])

    def _read_facts(self) -> Iterator[Fact]:
        amounts = [figure for figure in self.figures if self._is_amount(figure)]
        subject: frozenset[str] = frozenset()
        for clause in self._clauses(amounts):
            inside = [figure for figure in amounts if clause[0] <= figure.start < clause[1]]
            own = self._subject(clause)
            carries_on = not own or self._role(inside[0]) is Role.FROM
            is_addendum = self.text.startswith((", up ", ", down ", ", or ", " ("), clause[0])
            subject = own | subject if carries_on or is_addendum else own
            for figure in inside:
                periods = self._periods(figure, inside, clause)
                yield Fact(
                    figure, self, subject, periods, self._directions(figure, clause), self._role(figure)
                )

    def _is_amount(self, figure: Figure) -> bool:
        in_term = any(term.start <= figure.start < term.end for term in self.terms)
        return bool(figure.amounts) and not in_term and is_quantity(figure, self.text)

    def _clauses(self, amounts: list[Figure]) -> list[Span]:
        cuts = []
        for first, second in pairwise(amounts):
            if self.text.startswith(") ", first.end):  # A bracket follows what it measures.
                cuts.append(first.end + 1)
                continue
            gap = (self.text, first.end, second.start)
            breaks = (*_STRONG_BREAK.finditer(*gap), *_BREAK.finditer(*gap))
            outside_dates = (
                each
                for each in breaks
                if not any(term.start < each.start() < term.end for term in self.terms)
            )
            verb = _VERB_BETWEEN.search(*gap) if first.kind is second.kind else None
            if found := next(outside_dates, verb):
                cuts.append(found.start())
        return list(pairwise([0, *cuts, len(self.text)])) if amounts else []

    def _subject(self, clause: Span) -> frozenset[str]:
        changes = [each for each in self.directions if each.axis is Axis.CHANGE]
        periods = [each for each in self.terms if each.family in PERIODS]
        taken = [(each.start, each.end) for each in self.figures]
        taken += [(each.start, each.end) for each in periods]
        taken += [(each.start, each.end) for each in changes]
        return frozenset(
            word.stem
            for word in self.words
            if clause[0] <= word.start < clause[1]
            and word.stem not in _FILLERS
            and not any(start <= word.start < end for start, end in taken)
        )

    def _role(self, figure: Figure) -> Role:
        follows_one = any(self.text[each.end : figure.start] == " (" for each in self.figures)
        if follows_one and self.text.startswith(")", figure.end):
            return Role.FROM  # Last year's figure, in a Nordic report.
        found = _ROLE.search(self.text[max(figure.start - 30, 0) : figure.start].lower())
        if figure.hedge and found and self.text.endswith("up to ", 0, figure.start):
            found = None
        if not found or (found[0] != f"{found[1]} " and not figure.hedge):
            is_level = _COMPARISON.match(self.text, figure.end) and _LEVEL.search(self.text, 0, figure.start)
            return Role.TO if is_level else Role.PLAIN
        return Role.TO if found[1] in ("to", "auf") else Role.FROM

    def _periods(self, figure: Figure, neighbours: list[Figure], clause: Span) -> tuple[Term, ...]:
        """Return the periods that follow the amount, or else those of its clause."""
        terms = [
            term
            for term in self.terms
            if term.family in PERIODS and clause[0] <= term.start < clause[1] and not self.is_baseline(term)
        ]

        def following(amount: Figure) -> list[Term]:
            until = min((each.start for each in neighbours if each.start > amount.start), default=clause[1])
            return [term for term in terms if amount.end <= term.start < until]

        if self._role(figure) is Role.FROM:
            return tuple(following(figure))
        earlier = [term for each in neighbours if self._role(each) is Role.FROM for term in following(each)]
        shared = [term for term in terms if term not in earlier]
        has_rivals = len(neighbours) > 1 and any(one.rivals(other) for one in shared for other in shared)
        return tuple(following(figure) if has_rivals and following(figure) else shared)

    def is_baseline(self, term: Term) -> bool:
        """Tell whether a period is only what something is compared with, as in "up from 2024"."""
        found = _BASELINE.search(self.text[max(term.start - 40, 0) : term.start])
        return found is not None and not (term.family is Family.DAY and found[0].lower().startswith("on"))

    def _directions(self, figure: Figure, clause: Span) -> tuple[Direction, ...]:
        earliest = max(clause[0], figure.start - _DIRECTION_REACH)
        if is_negated(self.text[earliest : figure.start]):
            return ()
        turns = [each.end() for each in _NEW_SUBJECT.finditer(self.text, earliest, figure.start)]
        before = [
            each for each in self.directions if max(turns, default=earliest) <= each.start < figure.start
        ]
        if self._role(figure) is not Role.PLAIN:  # In "cut its growth forecast to 1%", the verb counts.
            before = [each for each in before if each.text.lower() != "growth"]
        comparison = _COMPARISON.match(self.text, figure.end)
        after = [
            each
            for each in self.directions
            if self._follows(figure, each) or (comparison and each.start == comparison.start(1))
        ]
        ranked = (*after, *before) if comparison else (*before, *after)
        return tuple({each.axis: each for each in ranked}.values())

    def _follows(self, figure: Figure, direction: Direction) -> bool:
        """Tell whether the word describes the amount from behind, as in "a 5% drop" or "a $3m net loss"."""
        gap = self.text[figure.end : direction.start]
        is_next = direction.start > figure.end and re.fullmatch(r" (?:net |operating |annual )?", gap)
        is_count = figure.kind is FigureKind.NUMBER and direction.axis is Axis.CHANGE
        starts_anew = direction.text in ("up", "down") or direction.text.endswith("ing")
        return bool(is_next) and not is_count and not starts_anew
