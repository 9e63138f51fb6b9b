"""Compares each amount of a claim with the amounts on the page, and with what they belong to.

An amount that the page gives can still be wrong: it may have fallen rather than risen, or belong to another
year or row. One that the passage lacks is held against the amount that stands in its place there.
"""

import math
import re
from collections.abc import Iterable, Iterator

from desktop_app.evidence.claims.attributes import objection, periods_clash
from desktop_app.evidence.claims.passage import ClaimOnPage, Clash, span_of
from desktop_app.evidence.claims.rival_amounts import (
    gives,
    is_one_currency,
    is_unclaimed,
    outweighs,
    overlap,
    rival_of,
    surely_takes_the_place,
    takes_the_place,
)
from desktop_app.evidence.claims.rows import cell_wording
from desktop_app.evidence.claims.statement import Fact, Statement
from desktop_app.model.checks import FigureCheck
from desktop_app.text.figures import Figure, FigureKind, same_figure
from desktop_app.text.figures.notation import NUMERAL, Notation

_NUMERAL = re.compile(NUMERAL)
_LOOSELY = 0.12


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
    matches = [fact for each in sentences for fact in each.facts if gives(fact, ours)]
    at_hand = [fact for fact in matches if fact.statement in passage.leading]
    twin = None if at_hand else _in_another_unit(passage, ours)
    if twin and not any(overlap(passage, ours, each) > overlap(passage, ours, twin) for each in matches):
        return _replacement(passage, ours, twin)
    if at_hand:
        best = max(overlap(passage, ours, each) for each in at_hand)
        matches = [each for each in matches if overlap(passage, ours, each) >= best]
    rival = rival_of(passage, ours)
    if rival and worked_out_from and (rival.figure.text in worked_out_from or rival.is_cell):
        return None
    if rival and not matches and takes_the_place(passage, ours, rival):
        if any(
            same_figure(ours.figure, each) and each.spelled
            for near in passage.nearby
            for each in near.figures
        ):
            return None  # The passage has it in words too loose to be an amount, such as "a year".
        clash = _replacement(passage, ours, rival)
        return clash if surely_takes_the_place(passage, ours, rival) else clash.as_doubt()
    if any(periods_clash(ours, each) for each in at_hand):  # Then only a match with a period can help.
        matches = [each for each in matches if each.periods]
    if rival and matches and all(outweighs(passage, ours, rival, match) for match in matches):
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
        if other.figure.kind is not match.figure.kind or not is_unclaimed(passage, other):
            continue
        theirs = sentence.beside(other.figure.start, other.figure.end, 1)
        for claimed, usual, borrowed in zip(in_claim, own, theirs, strict=True):
            is_borrowed = claimed & borrowed & (other.subject - match.subject)
            if is_borrowed and usual and not usual & passage.claim.stems:
                return _replacement(passage, ours, other).as_doubt()
    return None


def _in_another_unit(passage: ClaimOnPage, ours: Fact) -> Fact | None:
    """Find the claim's digits in the passage with another scale, currency or unit."""
    for theirs in (fact for each in passage.leading for fact in each.facts):
        is_rounded = theirs.is_cell and same_figure(ours.figure, theirs.figure)
        is_twin = is_rounded or math.isclose(_face_value(ours.figure), _face_value(theirs.figure))
        if is_twin and is_unclaimed(passage, theirs):
            kinds = {ours.figure.kind, theirs.figure.kind}
            is_distinctive = sum(map(str.isdigit, ours.figure.text.strip("0"))) >= 2
            if len(kinds) == 1 or (is_distinctive and (FigureKind.NUMBER not in kinds or theirs.is_cell)):
                return theirs
    return None


def _face_value(figure: Figure) -> float:
    """Return the number as it is written, whatever its scale."""
    numeral = _NUMERAL.search(figure.text)
    return Notation().read(numeral[0])[0].value if numeral else figure.amounts[0].value


def _replacement(passage: ClaimOnPage, ours: Fact, theirs: Fact) -> Clash:
    wording = cell_wording(ours.figure, theirs) if theirs.is_cell else ""
    clash = passage.clash(span_of(ours.figure), theirs.statement, span_of(theirs.figure), wording)
    return clash.as_doubt() if _may_be_worked_out(ours.figure, theirs.figure) else clash


def _may_be_worked_out(claimed: Figure, written: Figure) -> bool:
    """Tell whether the claim may have counted for itself, or rounded more freely than we allow."""
    if claimed.kind is not written.kind or not is_one_currency(claimed.unit, written.unit):
        return False
    ours, theirs = (each.amounts[0].value * each.factor for each in (claimed, written))
    is_small_count = claimed.spelled and claimed.kind is FigureKind.NUMBER and ours == theirs + 1
    is_the_rest = claimed.unit == "%" and ours != theirs and abs(ours + theirs - 100) < 1
    is_loose = claimed.hedge or written.hedge or _digits(claimed) < _digits(written)
    return is_small_count or is_the_rest or (bool(is_loose) and abs(ours - theirs) <= theirs * _LOOSELY)


def _digits(figure: Figure) -> int:
    """Count the digits that tell something: two in `1,900`, and none in "half"."""
    return len(re.sub(r"\D", "", figure.text).strip("0"))
