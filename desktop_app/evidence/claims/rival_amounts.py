"""Finds the amount of a passage that stands in the place of a claim's, and weighs how surely it does."""

import re
from itertools import pairwise

from desktop_app.evidence.claims.attributes import periods_agree, periods_clash
from desktop_app.evidence.claims.passage import ClaimOnPage
from desktop_app.evidence.claims.rows import TableRow
from desktop_app.evidence.claims.statement import Fact, Role
from desktop_app.text.directions import Axis
from desktop_app.text.figures import Figure, FigureKind, same_figure
from desktop_app.text.figures.comparing import counts_things
from desktop_app.text.figures.vocabulary import CURRENCIES, PEOPLE
from desktop_app.text.words import stem

_SIZE_RANGE = 25
_FOR_WHOM = re.compile(r" (?:in|for|at|among) ")
_LOOKS_BACK = re.compile(
    r"\b(?:earlier|previous|prior|last|before|ago|had|once|former|original|initial|old|from|start|beg[aiu]n"
    r"|open|enter|used to)",
    re.IGNORECASE,
)


def gives(theirs: Fact, ours: Fact) -> bool:
    """Tell whether the amounts are the same, leaving their signs to the rule on directions."""
    return same_figure(ours.figure.unsigned(), theirs.figure) and _may_have_unit(theirs, ours.figure)


def _may_have_unit(theirs: Fact, claimed: Figure) -> bool:
    """Tell whether a bare number in a table can be in the claim's unit."""
    if not theirs.is_cell or theirs.figure.kind is not FigureKind.NUMBER:
        return True
    if claimed.kind is FigureKind.MONEY:
        return is_one_currency(claimed.unit, CURRENCIES.get(theirs.currency.lower(), ""))
    marks_percents = any(each.figure.kind is FigureKind.PERCENT for each in theirs.statement.facts)
    return claimed.kind is not FigureKind.PERCENT or not marks_percents


def is_one_currency(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def is_unclaimed(passage: ClaimOnPage, theirs: Fact) -> bool:
    """Tell whether the claim gives that amount nowhere."""
    return not any(gives(theirs, ours) for ours in passage.claim.facts)


def overlap(passage: ClaimOnPage, ours: Fact, theirs: Fact) -> float:
    """Weigh the words that the subjects of both amounts share."""
    return passage.page.weight(ours.subject & theirs.subject)


def rival_of(passage: ClaimOnPage, ours: Fact) -> Fact | None:
    """Return the amount of the passage that best fits the place of the claim's, if one stands out."""

    def fit(theirs: Fact) -> tuple[bool, float, bool, bool, bool, bool, int]:
        return (
            _is_between_the_same_words(ours, theirs) or _is_the_named_item(ours, theirs),
            overlap(passage, ours, theirs),
            periods_agree(ours, theirs),
            is_unclaimed(passage, theirs),
            ours.role is theirs.role,
            theirs.role is not Role.FROM,
            passage.shared_neighbours(ours.figure, theirs.statement, theirs.figure, 2),
        )

    rivals = [
        theirs
        for sentence in passage.leading
        for theirs in sentence.facts
        if _are_alike(ours, theirs) and not gives(theirs, ours) and not periods_clash(ours, theirs)
    ]
    best = max(rivals, key=fit, default=None)
    if best and any(fit(each) == fit(best) and not gives(each, best) for each in rivals):
        return None
    return best


def _is_between_the_same_words(ours: Fact, theirs: Fact) -> bool:
    """Tell whether the claim repeats the page around its amount, which outweighs any other sign."""

    def around(fact: Fact) -> tuple[set[str], set[str]]:
        place = fact.figure.start, fact.figure.end
        return fact.statement.beside(*place, 3)[0], fact.statement.beside(*place, 2)[1]

    words = around(ours)
    return not theirs.is_cell and all(words) and words == around(theirs)


def _is_the_named_item(ours: Fact, theirs: Fact) -> bool:
    """Tell whether the claim is about a later item of "rose 5% in Norway and 7% in Denmark"."""
    sentence, figure = theirs.statement, theirs.figure
    return (
        sentence.word_before(figure.start) == "and"
        and _FOR_WHOM.match(sentence.text, figure.end) is not None
        and bool(theirs.subject)
        and theirs.subject <= ours.subject
        and any(each.subject & (ours.subject - theirs.subject) for each in sentence.facts)
    )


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
        return is_one_currency(claimed.unit, written.unit)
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


def outweighs(passage: ClaimOnPage, ours: Fact, rival: Fact, match: Fact) -> bool:
    """Tell whether the claim speaks of the rival rather than of the amount that it repeats."""
    for_rival, for_match = ours.subject & rival.subject, ours.subject & match.subject
    if periods_clash(ours, match) and periods_agree(ours, rival) and for_rival >= for_match:
        return True
    if match.statement is rival.statement:
        if "respectively" in match.statement.text or periods_agree(ours, match) > periods_agree(ours, rival):
            return False
        is_dated = rival.role is Role.FROM and periods_agree(ours, rival) and not match.periods
        if is_dated and for_rival >= for_match and is_unclaimed(passage, rival):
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
    is_closer = overlap(passage, ours, rival) > 1.5 * overlap(passage, ours, match)
    return is_closer and is_unclaimed(passage, rival) and takes_the_place(passage, ours, rival)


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
    others = [each for each in passage.claim.facts if gives(rival, each)]
    shared = ours.subject & rival.subject
    return all(each.subject and each.subject & rival.subject < shared for each in others)


def _shares_a_qualifier(ours: Fact, rival: Fact, stems: frozenset[str]) -> bool:
    """Tell whether one of `stems` leads the same word in both, as in "core inflation"."""
    in_claim, on_page = (set(pairwise(word.stem for word in each.statement.words)) for each in (ours, rival))
    return any(first in stems and second in ours.subject for first, second in in_claim & on_page)


def takes_the_place(passage: ClaimOnPage, ours: Fact, rival: Fact) -> bool:
    """Tell whether the two amounts are said of the same thing, and are not merely of one kind."""
    if (
        not is_unclaimed(passage, rival)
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


def surely_takes_the_place(passage: ClaimOnPage, ours: Fact, rival: Fact) -> bool:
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
