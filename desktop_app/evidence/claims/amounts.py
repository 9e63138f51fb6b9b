"""Compares each amount of a claim with the amounts on the page, and with what they belong to.

An amount that the page gives can still be wrong: it may have fallen rather than risen, or belong to another
year or row. One that the passage lacks is held against the amount that stands in its place there.
"""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from desktop_app.evidence.claims.attributes import objection, periods_agree, periods_clash
from desktop_app.evidence.claims.passage import ClaimOnPage, Clash, span_of
from desktop_app.evidence.claims.rows import TableRow, cell_wording
from desktop_app.evidence.claims.statement import Fact, Role, Statement
from desktop_app.model.checks import FigureCheck
from desktop_app.text.directions import Axis
from desktop_app.text.figures import Figure, FigureKind, same_figure
from desktop_app.text.figures.comparing import counts_things
from desktop_app.text.figures.notation import NUMERAL, Notation
from desktop_app.text.figures.vocabulary import CURRENCIES, PEOPLE
from desktop_app.text.words import stem

_NUMERAL = re.compile(NUMERAL)
_LOOSELY = 0.12
_SIZE_RANGE = 25
_LOOKS_BACK = re.compile(
    r"\b(?:earlier|previous|prior|last|before|ago|had|once|former|original|initial|old|from|start|beg[aiu]n"
    r"|open|enter|used to)",
    re.IGNORECASE,
)


def amount_clashes(passage: ClaimOnPage, figures: dict[int, FigureCheck]) -> Iterator[Clash]:
    """Yield a clash for each amount that differs. `figures` are the claim's, by where each begins."""
    for ours in passage.claim.facts:
        check = figures.get(ours.figure.start)
        basis = (check and check.worked_out_from) or ()
        # The rest of the page can only excuse an amount, so it is read once the passage has objected.
        if _clash(passage, ours, basis, ()) and (
            clash := _clash(passage, ours, basis, passage.stating(ours.figure))
        ):
            yield clash


def _clash(
    passage: ClaimOnPage, ours: Fact, worked_out_from: tuple[str, ...], elsewhere: Iterable[Statement]
) -> Clash | None:
    sentences = dict.fromkeys([*passage.leading, *passage.nearby, *elsewhere])
    matches = [fact for each in sentences for fact in each.facts if _gives(fact, ours)]
    at_hand = [fact for fact in matches if fact.statement in passage.leading]
    twin = None if at_hand else _in_another_unit(passage, ours)
    if twin and not any(_overlap(passage, ours, each) > _overlap(passage, ours, twin) for each in matches):
        return _replacement(passage, ours, twin)
    if at_hand:
        best = max(_overlap(passage, ours, each) for each in at_hand)
        matches = [each for each in matches if _overlap(passage, ours, each) >= best]
    rival = _rival(passage, ours)
    if rival and worked_out_from and (rival.figure.text in worked_out_from or rival.is_cell):
        return None
    if rival and not matches and _takes_the_place(passage, ours, rival):
        if any(
            same_figure(ours.figure, each) and each.spelled
            for near in passage.nearby
            for each in near.figures
        ):
            return None  # The passage has it in words too loose to be an amount, such as "a year".
        clash = _replacement(passage, ours, rival)
        return clash if _surely_takes_the_place(passage, ours, rival) else clash.as_doubt()
    if any(periods_clash(ours, each) for each in at_hand):  # Then only a match with a period can help.
        matches = [each for each in matches if each.periods]
    if rival and matches and all(_outweighs(passage, ours, rival, match) for match in matches):
        clash = _replacement(passage, ours, rival)
        is_bound = ours.figure.hedge and ours.figure.hedge.side
        has_mixed_subject = (
            len(passage.claim.facts) == 1 and ", and " in passage.claim.text[: ours.figure.start]
        )
        return clash.as_doubt() if is_bound or has_mixed_subject else clash
    if not at_hand:
        return None
    return objection(passage, ours, matches) or _beside_another(passage, ours, matches)


def _beside_another(passage: ClaimOnPage, ours: Fact, matches: list[Fact]) -> Clash | None:
    """Doubt "completed 300" where the page has "started 300 and completed 380"."""
    if len(matches) != 1 or matches[0].is_cell or "respectively" in matches[0].statement.text:
        return None
    [match], sentence = matches, matches[0].statement
    in_claim = passage.claim.beside(ours.figure.start, ours.figure.end, 1)
    own = sentence.beside(match.figure.start, match.figure.end, 1)
    for other in sentence.facts:
        if other.figure.kind is not match.figure.kind or not _unclaimed(passage, other):
            continue
        theirs = sentence.beside(other.figure.start, other.figure.end, 1)
        for claimed, usual, borrowed in zip(in_claim, own, theirs, strict=True):
            is_borrowed = claimed & borrowed & (other.subject - match.subject)
            if is_borrowed and usual and not usual & passage.claim.stems:
                return _replacement(passage, ours, other).as_doubt()
    return None


def _gives(theirs: Fact, ours: Fact) -> bool:
    """Tell whether the amounts are the same, leaving their signs to the rule on directions."""
    return same_figure(ours.figure.unsigned(), theirs.figure) and _may_have_unit(theirs, ours.figure)


def _may_have_unit(theirs: Fact, claimed: Figure) -> bool:
    """Tell whether a bare number in a table can be in the claim's unit."""
    if not theirs.is_cell or theirs.figure.kind is not FigureKind.NUMBER:
        return True
    if claimed.kind is FigureKind.MONEY:
        return _is_one_currency(claimed.unit, CURRENCIES.get(theirs.currency.lower(), ""))
    marks_percents = any(each.figure.kind is FigureKind.PERCENT for each in theirs.statement.facts)
    return claimed.kind is not FigureKind.PERCENT or not marks_percents


def _is_one_currency(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _unclaimed(passage: ClaimOnPage, theirs: Fact) -> bool:
    return not any(_gives(theirs, ours) for ours in passage.claim.facts)


def _overlap(passage: ClaimOnPage, ours: Fact, theirs: Fact) -> float:
    return passage.page.weight(ours.subject & theirs.subject)


def _in_another_unit(passage: ClaimOnPage, ours: Fact) -> Fact | None:
    """Find the claim's digits in the passage with another scale, currency or unit."""
    for theirs in (fact for each in passage.leading for fact in each.facts):
        is_rounded = theirs.is_cell and same_figure(ours.figure, theirs.figure)
        is_twin = is_rounded or math.isclose(_face(ours.figure), _face(theirs.figure))
        if is_twin and _unclaimed(passage, theirs):
            kinds = {ours.figure.kind, theirs.figure.kind}
            is_distinctive = sum(map(str.isdigit, ours.figure.text.strip("0"))) >= 2
            if len(kinds) == 1 or (is_distinctive and (FigureKind.NUMBER not in kinds or theirs.is_cell)):
                return theirs
    return None


def _face(figure: Figure) -> float:
    """Return the number as it is written, whatever its scale."""
    numeral = _NUMERAL.search(figure.text)
    return Notation().read(numeral[0])[0].value if numeral else figure.amounts[0].value


def _rival(passage: ClaimOnPage, ours: Fact) -> Fact | None:
    """Return the amount of the passage that best fits the place of the claim's, if one stands out."""

    def fit(theirs: Fact) -> tuple[float, bool, bool, bool, bool, int]:
        return (
            _overlap(passage, ours, theirs),
            periods_agree(ours, theirs),
            _unclaimed(passage, theirs),
            ours.role is theirs.role,
            theirs.role is not Role.FROM,
            passage.shared_neighbours(ours.figure, theirs.statement, theirs.figure, 2),
        )

    rivals = [
        theirs
        for sentence in passage.leading
        for theirs in sentence.facts
        if _are_alike(ours, theirs) and not _gives(theirs, ours) and not periods_clash(ours, theirs)
    ]
    best = max(rivals, key=fit, default=None)
    if best and any(fit(each) == fit(best) and not _gives(each, best) for each in rivals):
        return None
    return best


def _are_alike(ours: Fact, theirs: Fact) -> bool:
    """Tell whether one amount could stand in the place of the other."""
    claimed, written = ours.figure, theirs.figure
    if (ours.role is Role.FROM) != (theirs.role is Role.FROM) and not periods_agree(ours, theirs):
        return False
    if theirs.is_cell and written.kind is FigureKind.NUMBER:
        return _may_have_unit(theirs, claimed) and _is_of_a_size(claimed, written)
    if claimed.kind is not written.kind:
        return False
    if claimed.kind is FigureKind.NUMBER:
        are_people = claimed.noun in PEOPLE and written.noun in PEOPLE
        return are_people or _counted(ours) == _counted(theirs) != ""
    if claimed.kind is FigureKind.MONEY:  # Another currency may be a conversion.
        return _is_one_currency(claimed.unit, written.unit)
    return claimed.unit == written.unit or "" in (claimed.unit, written.unit)


def _is_of_a_size(claimed: Figure, written: Figure) -> bool:
    value = claimed.amounts[0].value
    return any(value / _SIZE_RANGE <= each.value <= value * _SIZE_RANGE for each in written.amounts)


def _counted(fact: Fact) -> str:
    noun = fact.figure.noun
    is_thing = counts_things(fact.figure) or any(
        word.start == fact.figure.end + 1 for word in fact.statement.words
    )
    return stem(noun) if noun and is_thing else ""


def _outweighs(passage: ClaimOnPage, ours: Fact, rival: Fact, match: Fact) -> bool:
    """Tell whether the claim speaks of the rival rather than of the amount that it repeats."""
    for_rival, for_match = ours.subject & rival.subject, ours.subject & match.subject
    if periods_clash(ours, match) and periods_agree(ours, rival) and for_rival >= for_match:
        return True
    if match.statement is rival.statement:
        if "respectively" in match.statement.text or periods_agree(ours, match) > periods_agree(ours, rival):
            return False
        is_dated = rival.role is Role.FROM and periods_agree(ours, rival) and not match.periods
        if is_dated and for_rival >= for_match and _unclaimed(passage, rival):
            return True
        if match.role is Role.FROM and not match.periods and match.subject >= rival.subject:
            return ours.role is not Role.FROM and _is_of_the_present(passage, ours, rival)
        has_own_subject = bool(match.subject - rival.subject - ours.subject)
        is_apart = has_own_subject or _shares_a_qualifier(ours, rival, for_rival - for_match)
        return for_rival > for_match and is_apart and _is_left_for(passage, ours, rival)
    if isinstance(match.statement, TableRow) and isinstance(rival.statement, TableRow):
        named = [
            bool(each.label) and each.label <= passage.claim.stems
            for each in (rival.statement, match.statement)
        ]
        if for_rival > for_match or named == [True, False]:
            return _is_left_for(passage, ours, rival)
    if match.statement in passage.leading and not for_rival > for_match:
        return False
    is_closer = _overlap(passage, ours, rival) > 1.5 * _overlap(passage, ours, match)
    return is_closer and _unclaimed(passage, rival) and _takes_the_place(passage, ours, rival)


def _is_of_the_present(passage: ClaimOnPage, ours: Fact, rival: Fact) -> bool:
    """Tell whether the claim speaks of where a change ended."""
    if _LOOKS_BACK.search(passage.claim.text):
        return False
    if ours.periods:
        return periods_agree(ours, rival)
    return len(passage.claim.facts) == 1 and (
        len(ours.subject & rival.subject) >= min(len(ours.subject), 2) > 0
    )


def _is_left_for(passage: ClaimOnPage, ours: Fact, rival: Fact) -> bool:
    """Tell whether no other amount of the claim has as good a right to the rival."""
    others = [each for each in passage.claim.facts if _gives(rival, each)]
    shared = ours.subject & rival.subject
    return all(each.subject and each.subject & rival.subject < shared for each in others)


def _shares_a_qualifier(ours: Fact, rival: Fact, stems: frozenset[str]) -> bool:
    """Tell whether one of `stems` leads the same word in both, as in "core inflation"."""
    in_claim, on_page = (set(pairwise(word.stem for word in each.statement.words)) for each in (ours, rival))
    return any(first in stems and second in ours.subject for first, second in in_claim & on_page)


def _takes_the_place(passage: ClaimOnPage, ours: Fact, rival: Fact) -> bool:
    """Tell whether the two amounts are said of the same thing, and are not merely of one kind."""
    if (
        not _unclaimed(passage, rival)
        or _allows(rival.figure, ours.figure)
        or _allows(ours.figure, rival.figure)
    ):
        return False
    if {ours.role, rival.role} == {Role.TO, Role.PLAIN} and ours.directions and rival.directions:
        return False  # One is a change, and the other a level.
    shared = ours.subject & rival.subject
    fewest = min(len(ours.subject), len(rival.subject))
    neighbours = passage.shared_neighbours(ours.figure, rival.statement, rival.figure, 2)
    return bool(shared) and (len(shared) * 2 >= fewest or neighbours >= 2 or len(shared) >= 3)


def _surely_takes_the_place(passage: ClaimOnPage, ours: Fact, rival: Fact) -> bool:
    """Tell a slip from an amount that the claim may have worked out, such as a share from a growth rate."""
    changes = [any(each.axis is Axis.CHANGE for each in fact.directions) for fact in (ours, rival)]
    if ours.figure.kind is FigureKind.PERCENT and rival.role is Role.PLAIN and changes == [False, True]:
        return False
    is_mostly_shared = len(ours.subject & rival.subject) * 3 >= len(ours.subject)
    return is_mostly_shared or passage.shared_neighbours(ours.figure, rival.statement, rival.figure, 2) >= 2


def _allows(bound: Figure, other: Figure) -> bool:
    """Tell whether `other` lies on the open side of a bound, as 340 does of "over 300"."""
    if not bound.hedge or bound.hedge is other.hedge:
        return False
    gap = other.amounts[0].value * other.factor / (bound.amounts[0].value * bound.factor or 1) - 1
    return 0 < gap * bound.hedge.side < 0.5


def _replacement(passage: ClaimOnPage, ours: Fact, theirs: Fact) -> Clash:
    wording = cell_wording(ours.figure, theirs) if theirs.is_cell else ""
    clash = passage.clash(span_of(ours.figure), theirs.statement, span_of(theirs.figure), wording)
    return clash.as_doubt() if _may_be_worked_out(ours.figure, theirs.figure) else clash


def _may_be_worked_out(claimed: Figure, written: Figure) -> bool:
    """Tell whether the claim may have counted for itself, or rounded more freely than we allow."""
    if claimed.kind is not written.kind or not _is_one_currency(claimed.unit, written.unit):
        return False
    ours, theirs = (each.amounts[0].value * each.factor for each in (claimed, written))
    is_small_count = claimed.spelled and claimed.kind is FigureKind.NUMBER and ours == theirs + 1
    is_the_rest = claimed.unit == "%" and ours != theirs and abs(ours + theirs - 100) < 1
    is_loose = claimed.hedge or written.hedge or _digits(claimed) < _digits(written)
    return is_small_count or is_the_rest or (bool(is_loose) and abs(ours - theirs) <= theirs * _LOOSELY)


def _digits(figure: Figure) -> int:
    """Count the digits that tell something: two in `1,900`, and none in "half"."""
    return len(re.sub(r"\D", "", figure.text).strip("0"))
