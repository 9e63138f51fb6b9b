"""Finds a "not" that only one of the claim and the passage has. It knows English only.

A paraphrase is free to say "did not rise" for "fell", so a denial counts only where the other side has the
very word that is denied, among the same words and with nothing that could turn it round.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from desktop_app.evidence.claims.passage import ClaimOnPage, Clash, span_of
from desktop_app.evidence.claims.reversals import weighed
from desktop_app.evidence.claims.statement import Statement
from desktop_app.evidence.claims.synonyms import sense
from desktop_app.text.directions import is_negated
from desktop_app.text.spans import Span
from desktop_app.text.words import Word

_CLOSE, _VERY_CLOSE = 0.3, 0.45
_REACH = 4  # Words after the denied one.
_DENIAL = re.compile(
    r"\b(?:(?:(?:do|does|did|is|are|was|were|has|have|had|will|would|could|should|can) "
    r"(?:not|never|no longer)|cannot|never|no longer|fail(?:s|ed) to|unable to|[a-z]+n['’]t)"
    r"(?: (?:be|been|have|yet|an?|any|able to|(?!only)[a-z]+ly))* (?!only|just|until)"
    r"|(?:(?<!with )no|lacks?|lacked) (?!longer|more|less|fewer|one\b|later))(?=[a-z]{3})",
    re.IGNORECASE,
)
_IMPLIES_DENIAL = re.compile(
    r"\b(?:fail|refus|den[iy]|declin\w+ to|reject|lack|unlikely|unless|until|only|without|except|avoid|stop"
    r"|prevent|ban(?:s|ned)?\b|bar(?:s|red)\b|rul(?:e[ds]?|ing) out|instead|rather|yet to|hardly|few\b|little"
    r"|free|doubt|short of|miss|if\b|whether|un(?!ited)[a-z]*(?:ed|able|ive|ant|ent|ar|ain)\b|[a-z]+less\b"
    r"|im(?:poss|prob|mat)|in(?:sig|suff|eff|elig|comp|conc|adeq)|non-|zero|exclu|remov|drop|end(?:s|ed)\b"
    r"|await|pending|still|remain|negligible|absen|against|oppos|forbid|prohibit|block|exempt|disput|dismiss"
    r"|withh[eo]ld|waive|skip|omit|halt|ceas|suspend|cancel(?:s|l?ed)\b|separate|optional|too\b)",
    re.IGNORECASE,
)
_LIMITS = re.compile(r"\b(?:since|until|before|without|unless|except|but|than|yet|as \w+ as)")
_BEFORE_A_NOUN = re.compile(r"no (?!longer)|lack", re.IGNORECASE)
_NARROWS = re.compile(r"\b(?:only|until|unless|except|instead|rather|separately|little|few)\b")
_CLAUSE_BREAK = re.compile(r"[,;:()]| [-–—]+ |—|\b(?:while|although|though|because|whereas|but)\b")


class _Denial(NamedTuple):
    """A "not", with the word that it denies."""

    span: Span
    word: Word
    following: frozenset[str]
    """The senses of the next few words of its clause."""
    company: frozenset[str]
    """Those, and the senses of the few before it."""


def denial_clashes(passage: ClaimOnPage) -> Iterator[Clash]:
    for sentence in passage.leading:
        if passage.likeness(sentence) >= (_CLOSE if passage.has_quote else _VERY_CLOSE):
            yield from _denied_by_claim(passage, sentence)
            yield from _denied_by_page(passage, sentence)
    yield from _unbacked_denials(passage)


def _may_deny(text: str) -> bool:
    """Tell whether the text has a "not", or a word such as "refused" that can do the work of one."""
    return is_negated(text) or _IMPLIES_DENIAL.search(text) is not None


def _denied_by_claim(passage: ClaimOnPage, sentence: Statement) -> Iterator[Clash]:
    for denial in _denials(passage.claim):
        plain = _restated(denial, sentence)
        uses = [(each, word) for each in passage.nearby for word in _uses(denial.word, each)]
        is_limited = _LIMITS.search(
            passage.claim.text, denial.span[1], _clause(passage.claim, denial.word)[1]
        )
        if plain and not is_limited and not any(_is_turned(each, word) for each, word in uses):
            yield weighed(passage, sentence, passage.clash(denial.span, sentence, span_of(plain)))


def _denied_by_page(passage: ClaimOnPage, sentence: Statement) -> Iterator[Clash]:
    for denial in _denials(sentence):
        plain = _restated(denial, passage.claim)
        if not plain or is_negated(passage.claim.text) or _may_deny(_clause_text(passage.claim, plain)):
            continue
        if _LIMITS.search(sentence.text, denial.span[1], _clause(sentence, denial.word)[1]):
            continue
        is_also_affirmed = any(
            passage.shared_neighbours(plain, each, word, 2) and not _is_turned(each, word)
            for each in passage.nearby
            for word in _uses(plain, each)
        )
        if not is_also_affirmed:
            yield weighed(passage, sentence, passage.clash(span_of(plain), sentence, denial.span))


def _unbacked_denials(passage: ClaimOnPage) -> Iterator[Clash]:
    """Notice a claim that denies, in words of its own, what its quote tells with no hint of a denial."""
    claim = passage.claim
    if any(_may_deny(each.text) or each.directions for each in passage.leading):
        return
    for denial in _denials(claim):
        is_on_page = any(
            is_negated(each.text) and denial.company & _senses(each.words) for each in passage.nearby
        )
        if is_on_page or _LIMITS.search(claim.text, denial.span[1]) or not denial.following:
            continue
        for sentence in passage.quoted:
            shared = denial.following & _senses(sentence.words)
            if len(shared) >= 2 and len(shared) * 2 >= len(denial.following):
                yield passage.clash(denial.span, sentence, (0, len(sentence.text))).as_doubt()


def _denials(statement: Statement) -> Iterator[_Denial]:
    for found in _DENIAL.finditer(statement.text):
        word = next((each for each in statement.words if each.start == found.end()), None)
        if not word:
            continue
        end = _clause(statement, word)[1]
        before = [each for each in statement.words if each.end <= found.start()][-_REACH:]
        after = [each for each in statement.words if word.end <= each.start < end][:_REACH]
        if after or not _BEFORE_A_NOUN.match(found[0]):  # A bare noun may be spoken of for any reason.
            yield _Denial((found.start(), word.end), word, _senses(after), _senses([*before, *after]))


def _restated(denial: _Denial, other: Statement) -> Word | None:
    """Find the denied word in the other statement, with much of what is said of it."""
    for word in _uses(denial.word, other):
        start, end = _clause(other, word)
        senses = _senses([each for each in other.words if start <= each.start < end])
        if len(denial.following & senses) * 2 >= len(denial.following) and denial.company & _senses(
            other.words
        ):
            return word
    return None


def _uses(word: Word, statement: Statement) -> list[Word]:
    return [each for each in statement.words if sense(each.stem) == sense(word.stem)]


def _is_turned(statement: Statement, word: Word) -> bool:
    start, end = _clause(statement, word)
    rest = statement.text[word.end : end]
    return (
        _may_deny(statement.text[start : word.start]) or is_negated(rest) or _NARROWS.search(rest) is not None
    )


def _clause_text(statement: Statement, word: Word) -> str:
    return statement.text[slice(*_clause(statement, word))]


def _clause(statement: Statement, word: Word) -> Span:
    breaks = list(_CLAUSE_BREAK.finditer(statement.text))
    start = max((each.end() for each in breaks if each.end() <= word.start), default=0)
    return start, min(
        (each.start() for each in breaks if each.start() >= word.end), default=len(statement.text)
    )


def _senses(words: list[Word]) -> frozenset[str]:
    return frozenset(sense(word.stem) for word in words)
