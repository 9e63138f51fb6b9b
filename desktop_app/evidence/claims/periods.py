"""Finds a date, weekday, quarter or other term of a claim in whose place the passage has another."""

from collections.abc import Iterator

from desktop_app.evidence.claims.passage import ClaimOnPage, Clash, span_of
from desktop_app.evidence.claims.reversals import weighed
from desktop_app.evidence.claims.rows import TableRow
from desktop_app.evidence.claims.statement import Statement
from desktop_app.evidence.claims.terms import Family, Term
from desktop_app.text.directions import is_negated

_CLOSE, _VERY_CLOSE = 0.3, 0.5
# One of these tells when the whole sentence happened. Any other term qualifies only the word beside it.
_OF_THE_SENTENCE = (Family.DAY, Family.MONTH, Family.WEEKDAY, Family.QUARTER, Family.HALF, Family.CENTURY)
_OF_THE_NEXT_WORD = (
    Family.RANK,
    Family.COMPASS,
    Family.NETTING,
    Family.STATISTIC,
    Family.DEGREE,
    Family.ORDER,
)


def term_clashes(passage: ClaimOnPage) -> Iterator[Clash]:
    for ours in passage.claim.terms:
        if _is_given(ours, passage.leading):
            continue
        for sentence in passage.leading:
            rivals = [
                theirs
                for theirs in sentence.terms
                if _rules_out(theirs, ours) and not any(theirs.fits(each) for each in passage.claim.terms)
            ]
            placed = [theirs for theirs in rivals if _takes_the_place(passage, ours, sentence, theirs)]
            if len(placed) == 1 and not _has_a_better_home(passage, ours, sentence):
                clash = passage.clash(span_of(ours), sentence, span_of(placed[0]))
                yield weighed(passage, sentence, clash) if ours.family is Family.DEGREE else clash
                break


def _rules_out(theirs: Term, ours: Term) -> bool:
    """Tell whether the terms are rivals, or the claim's year or month is not that of a fuller date."""
    if ours.days and theirs.days and ours.family is not theirs.family:
        names_the_part = theirs.days[0].year if ours.family is Family.YEAR else theirs.days[0].month
        return bool(names_the_part) and _is_as_exact(theirs, ours) and not ours.fits(theirs)
    return ours.rivals(theirs)


def _is_given(ours: Term, sentences: list[Statement]) -> bool:
    for sentence in sentences:
        terms = [*sentence.terms, *(sentence.heading_terms if isinstance(sentence, TableRow) else ())]
        if any(ours.fits(each) and _is_as_exact(each, ours) for each in terms):
            return True
    return False


def _is_as_exact(theirs: Term, ours: Term) -> bool:
    return not ours.days or theirs.family.value >= ours.family.value


def _takes_the_place(passage: ClaimOnPage, ours: Term, sentence: Statement, theirs: Term) -> bool:
    claim = passage.claim
    if claim.is_baseline(ours) != sentence.is_baseline(theirs) and ours.family is Family.YEAR:
        return False
    if ours.family in _OF_THE_NEXT_WORD:
        next_words = (
            claim.beside(ours.start, ours.end, 1)[1] & sentence.beside(theirs.start, theirs.end, 1)[1]
        )
        is_turned = is_negated(claim.text[: ours.start]) or is_negated(sentence.text[: theirs.start])
        if ours.family in (Family.DEGREE, Family.ORDER):  # These are common, and a "not" turns them round.
            return (
                bool(next_words)
                and not is_turned
                and not passage.is_crossed(ours, sentence, theirs)
                and passage.shared_neighbours(ours, sentence, theirs, 3) > 1
            )
        return bool(next_words) and passage.likeness(sentence) >= _CLOSE
    neighbours = passage.shared_neighbours(ours, sentence, theirs, 3)
    if ours.family is Family.YEAR:
        is_alone = sum(bool(each.days) for each in sentence.terms) == 1
        leads = {claim.word_before(ours.start), sentence.word_before(theirs.start)}
        has_same_lead = len(leads) == 1 or leads == {"in", "on"}
        if theirs.family is not Family.YEAR and is_alone and has_same_lead:
            return passage.likeness(sentence) >= _VERY_CLOSE
        if sentence in passage.quoted and is_alone and neighbours >= 2:
            return True
        return has_same_lead and (neighbours >= 2 or (neighbours >= 1 and is_alone))
    if ours.family in _OF_THE_SENTENCE:
        is_alone = sum(each.family is theirs.family for each in sentence.terms) == 1
        return neighbours >= 1 or (is_alone and (passage.has_quote or passage.likeness(sentence) >= _CLOSE))
    return neighbours >= 1


def _has_a_better_home(passage: ClaimOnPage, ours: Term, sentence: Statement) -> bool:
    """Tell whether another sentence has the term, and says as much of what stands around it."""
    figure = next((each for each in passage.claim.figures if each.start == ours.start and each.days), None)
    others = dict.fromkeys([*passage.nearby, *(passage.stating(figure) if figure else ())])
    around = set().union(*passage.claim.beside(ours.start, ours.end, 5))
    least = passage.page.weight(around & sentence.stems) * 0.6
    return any(
        _is_given(ours, [each]) and passage.page.weight(around & each.stems) >= least for each in others
    )
