"""Finds the names of a claim that the page lacks."""

import re

from desktop_app.evidence.claims.passage import ClaimOnPage
from desktop_app.evidence.claims.statement import Statement
from desktop_app.text.folding import fold
from desktop_app.text.names import ProperName, may_be_known_as
from desktop_app.text.words import stem

_ROOT = 5  # Letters that "Canada" shares with "Canadian".
_MUCH = 0.42
FEW_MENTIONS = 4
_LABEL = re.compile(r"(?:[^:.]{1,120}: )+")
_KIND_WORDS = (
    "university college institute school hospital clinic bank group company corporation holdings "
    "department ministry agency council association journal times news city county new north south "
    "east west national international royal united"
)
KINDS = frozenset(_KIND_WORDS.split())
_NATIONALITY = re.compile(r"(?:[A-Z][a-z]+(?:ian|ean|can|ese|ish|aeli)|German|French|Dutch|Swiss) [a-z]")


def lacking_names(passage: ClaimOnPage, page_text: str) -> list[ProperName]:
    """Return the names of the claim that neither the page nor the question has in any form."""
    return [
        name
        for name in claimed_names(passage)
        if name.is_certain
        and len(name.text) > 2  # Two letters, as of a state, stand for too many things.
        and not passage.claim.text.endswith("(", 0, name.start)  # The claim's own abbreviation.
        and not is_nationality(passage.claim, name)
        and _is_absent(passage, _telling_words(name))
        and not may_be_known_as(name, f"{passage.asked.text}\n{page_text}")
    ]


def is_nationality(claim: Statement, name: ProperName) -> bool:
    """Tell a word such as "Estonian", which a writer may add for a firm in Tallinn."""
    return _NATIONALITY.match(claim.text, name.start) is not None


def lacks_much(passage: ClaimOnPage) -> bool:
    """Tell whether the page lacks more of the claim than a single word of a name."""
    named = {word for name in claimed_names(passage) if name.is_certain for word in name.words}
    stems = [each for each in passage.claim.stems if each[0].isalpha()]
    absent = sum(not passage.page.having(each) for each in stems)
    return sum(not has_word(passage, word) for word in named) > 1 or absent >= len(stems) * _MUCH


def claimed_names(passage: ClaimOnPage) -> list[ProperName]:
    """Return the claim's names, without those of its label, whose capitals may be those of a heading."""
    if not passage.shares_language:
        return []
    claim = passage.claim
    label = _LABEL.match(claim.text)
    return [
        name
        for name in claim.names
        if name.start >= (label.end() if label else 0)
        and not any(each.start <= name.start and name.end <= each.end for each in claim.figures)
    ]


def _telling_words(name: ProperName) -> list[str]:
    """Return the words of a name, without any that a page may well use for something else."""
    return [word for word in name.words if word not in KINDS] or list(name.words)


def _is_absent(passage: ClaimOnPage, words: list[str]) -> bool:
    """Tell whether the page lacks a name. Someone else far down the page may share its first word."""
    near = set().union(*(each.stems for each in (*passage.nearby, passage.asked)))
    if passage.has_quote and len(words) == 2 and stem(words[0]) not in near:
        return not has_word(passage, words[1]) and len(passage.page.having(stem(words[0]))) <= FEW_MENTIONS
    return not any(has_word(passage, word) for word in words)


def has_word(passage: ClaimOnPage, word: str) -> bool:
    if len(word) <= 3:
        return bool(passage.page.having(stem(word))) or stem(word) in passage.asked.stems
    root = word[: max(_ROOT, len(word) - 3)] if len(word) > _ROOT else stem(word)
    return root in passage.page.folded or root in fold(passage.asked.text)


def stems_of(name: ProperName) -> set[str]:
    return set(map(stem, name.words))


def are_one_name(passage: ClaimOnPage, ours: ProperName, theirs: ProperName) -> bool:
    """Tell whether the page has the two as parts of one name, such as a first name and a surname."""
    orders = ((*ours.words, *theirs.words), (*theirs.words, *ours.words))
    return any(" ".join(words) in passage.page.folded for words in orders)
