"""Finds a word of a claim whose opposite stands in its place in the passage. It knows English only.

Opposites often share a true sentence: if A leads B, then B trails A, and sales rise as costs fall. So the two
words must be said of the same thing, and the words around them must not have changed sides.
"""

import re
from collections.abc import Iterator

from desktop_app.evidence.claims.passage import ClaimOnPage, Clash, span_of
from desktop_app.evidence.claims.reversals import weighed
from desktop_app.evidence.claims.statement import Statement
from desktop_app.text.directions import TWO_SIDED, Direction, is_negated
from desktop_app.text.words import Word

_CLOSE, _VERY_CLOSE = 0.3, 0.45
_DENIAL_REACH = 40
_TURNS = re.compile(
    r"\b(?:fail|refus|den[iy]|reject|unlikely|unless|avoid|stop|prevent|halt|end(?:s|ed)\b|revers|rul\w+ out"
    r"|instead|rather|yet to|hardly|little|less|against|oppos|if\b|whether|after|despite)",
    re.IGNORECASE,
)
_PREFIXES = ("un", "non-", "in", "dis", "il", "im", "ir")


def opposite_clashes(passage: ClaimOnPage) -> Iterator[Clash]:
    for sentence in passage.leading:
        yield from _opposites(passage, sentence)
        if passage.likeness(sentence) >= (_CLOSE if passage.has_quote else _VERY_CLOSE):
            yield from _prefixes(passage, sentence)


def _opposites(passage: ClaimOnPage, sentence: Statement) -> Iterator[Clash]:
    claim = passage.claim
    for ours in (each for each in claim.directions if not _is_denied(claim, each)):
        for theirs in filter(ours.opposes, sentence.directions):
            if _is_denied(sentence, theirs) or passage.is_crossed(ours, sentence, theirs):
                continue
            clash = passage.clash(span_of(ours), sentence, span_of(theirs))
            is_of_amount = _is_of_an_amount(claim, ours) and _is_of_an_amount(sentence, theirs)
            if is_of_amount and ours.axis not in TWO_SIDED:
                continue  # That is for the rules on amounts.
            our_lead, their_lead = _lead(claim, ours), _lead(sentence, theirs)
            has_other_subject = bool(our_lead and their_lead and not our_lead & their_lead)
            if _is_pinned(passage, ours, sentence, theirs):
                has_both = any(map(ours.agrees_with, sentence.directions))
                yield clash.as_doubt() if has_other_subject or has_both else weighed(passage, sentence, clash)
            elif _is_likely(passage, ours, sentence, theirs):
                yield clash.as_doubt()


def _lead(statement: Statement, word: Direction) -> set[str]:
    return statement.beside(word.start, word.end, 4)[0]


def _is_of_an_amount(statement: Statement, word: Direction) -> bool:
    return any(word in fact.directions for fact in statement.facts)


def _is_denied(statement: Statement, word: Direction) -> bool:
    lead = statement.text[max(word.start - _DENIAL_REACH, 0) : word.start].rpartition(", ")[2]
    return is_negated(lead) or _TURNS.search(lead) is not None


def _is_pinned(passage: ClaimOnPage, ours: Direction, sentence: Statement, theirs: Direction) -> bool:
    """Tell whether both words adjoin the same word, and no word that agrees with the claim's fits as well."""
    claim, shared = passage.claim, passage.shared_neighbours(ours, sentence, theirs, 3)
    is_taken = any(
        passage.shared_neighbours(each, sentence, theirs, 3) >= shared
        for each in filter(theirs.agrees_with, claim.directions)
    )
    has_better = any(
        passage.shared_neighbours(ours, other, each, 3) >= shared
        for other in passage.nearby
        for each in filter(ours.agrees_with, other.directions)
    )
    is_enough = shared + passage.has_quote >= 2 + (ours.axis in TWO_SIDED)
    return (
        passage.shared_neighbours(ours, sentence, theirs, 1) > 0
        and is_enough
        and not is_taken
        and not has_better
    )


def _is_likely(passage: ClaimOnPage, ours: Direction, sentence: Statement, theirs: Direction) -> bool:
    """Tell whether the words keep much the same company, and neither side has the other's word too."""
    claim = passage.claim
    is_echoed = any(
        other is sentence or passage.shared_neighbours(ours, other, each, 4)
        for other in passage.nearby
        for each in filter(ours.agrees_with, other.directions)
    )
    if is_echoed or any(map(theirs.agrees_with, claim.directions)):
        return False
    our_lead, our_tail = claim.beside(ours.start, ours.end, 4)
    their_lead, their_tail = sentence.beside(theirs.start, theirs.end, 4)
    if ours.axis in TWO_SIDED:
        return bool(our_lead & their_lead) and not (our_lead & their_tail or our_tail & their_lead)
    shared = sum(each.isalpha() for each in (*our_lead & their_lead, *our_tail & their_tail))
    is_close = passage.likeness(sentence) >= _VERY_CLOSE
    is_only_one = len(sentence.directions) == len(claim.directions) == 1
    return shared + passage.has_quote + (is_close and is_only_one) >= 2


def _prefixes(passage: ClaimOnPage, sentence: Statement) -> Iterator[Clash]:
    """Set a word such as "unqualified" against "qualified"."""
    claim = passage.claim
    if is_negated(claim.text) or is_negated(sentence.text):
        return
    for ours in (each for each in claim.words if each.stem not in sentence.stems):
        for theirs in (each for each in sentence.words if each.stem not in claim.stems):
            short, long = sorted((_written(claim, ours), _written(sentence, theirs)), key=len)
            is_opposite = len(short) > 4 and long.endswith(short) and long.removesuffix(short) in _PREFIXES
            if is_opposite and passage.shared_neighbours(ours, sentence, theirs, 2):
                yield passage.clash(span_of(ours), sentence, span_of(theirs))


def _written(statement: Statement, word: Word) -> str:
    return statement.text[word.start : word.end].lower()
