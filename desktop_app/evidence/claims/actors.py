"""Finds a claim that gives the deed, the words or the amount of one actor to another whom the page has too.

Grammar is only guessed at here, from the order of English words, so each of these rules raises no more than
a doubt.
"""

import re
from collections.abc import Iterator

from desktop_app.evidence.claims.names import (
    FEW_MENTIONS,
    are_one_name,
    stems_of,
)
from desktop_app.evidence.claims.passage import ClaimOnPage, Clash, span_of
from desktop_app.evidence.claims.statement import Fact, Statement
from desktop_app.text.figures import same_figure
from desktop_app.text.names import ProperName, may_be_known_as
from desktop_app.text.words import stem

_CLOSE = 0.3
_TITLE_REACH = 24
_OPENS_CLAUSE = re.compile(r"(?:^|\b(?:and|while|but|whereas) |; )\Z")
_VERB = re.compile(
    r" (?:[a-z]+ed|had|has|made|ran|won|sold|paid|grew|rose|fell|took|caught|threw|led|left)\b"
)
_LINK = re.compile(r"(?: [a-z]+)? (of|to|from|for) ")
_SAYS = re.compile(r" (?:said|says)\b")
_SAID = re.compile(r"\b(?:said|says|according to) (?:[\w.-]+ ){0,4}\Z")
_OFFICES = (
    r"ceo|cfo|officer|executive|president|chair(?:man|woman)?|director|minister|secretary|senator|governor"
    r"|professor|founder|coach|spokes\w+|analyst|economist|researcher|lawyer|head|judge"
)
_TITLE = re.compile(rf"\b(?:(?:mrs?|ms|dr|prof|sen|gov|rep)\.?|{_OFFICES}) \Z", re.IGNORECASE)
_POST = re.compile(rf", (?:[\w'’-]+ ){{0,3}}(?:{_OFFICES})\b", re.IGNORECASE)


def actor_clashes(passage: ClaimOnPage) -> Iterator[Clash]:
    for sentence in passage.leading:
        yield from _other_owner(passage, sentence)
    for sentence in passage.quoted:
        if passage.likeness(sentence) >= _CLOSE:
            yield from _other_person(passage, sentence)
            yield from _other_opening(passage, sentence)
            yield from _other_object(passage, sentence)


def _other_person(passage: ClaimOnPage, sentence: Statement) -> Iterator[Clash]:
    """Notice that one person speaks or acts in the quote, and another in the claim."""
    in_claim, on_page = (
        [name for name in each.names if _acts(each, name) and _is_person(passage, name)]
        for each in (passage.claim, sentence)
    )
    if len(in_claim) != 1 or len(on_page) != 1:
        return
    [ours], [theirs] = in_claim, on_page
    acts_there_too = any(
        stems_of(ours) & stems_of(name)
        and _acts(each, name)
        and passage.likeness(each) >= passage.likeness(sentence)
        for each in passage.leading
        for name in each.names
    )
    if not (acts_there_too or stems_of(theirs) & passage.claim.stems or are_one_name(passage, ours, theirs)):
        yield passage.clash(span_of(ours), sentence, span_of(theirs)).as_doubt()


def _acts(statement: Statement, name: ProperName) -> bool:
    text = statement.text
    return bool(
        _POST.match(text, name.end)
        or _VERB.match(text, name.end)
        or _SAYS.match(text, name.end)
        or _SAID.search(text, 0, name.start)
    )


def _is_person(passage: ClaimOnPage, name: ProperName) -> bool:
    """Tell whether the page gives the name a title somewhere."""
    mentions = map(passage.read, sorted(passage.page.having(stem(name.words[-1])))[:FEW_MENTIONS])
    return any(
        each.words[-1] == name.words[-1] and _has_title(sentence.text, each)
        for sentence in mentions
        for each in sentence.names
    )


def _has_title(text: str, name: ProperName) -> bool:
    before = text[max(name.start - _TITLE_REACH, 0) : name.start]
    return bool(_TITLE.search(before) or _POST.match(text, name.end))


def _other_opening(passage: ClaimOnPage, sentence: Statement) -> Iterator[Clash]:
    """Notice "Cities use 75%" where the page has "Farmers use 75%, and cities the rest"."""
    claim = passage.claim
    if len(claim.facts) != 1 or not sentence.facts or min(len(claim.words), len(sentence.words)) < 2:
        return
    (ours, our_next), (theirs, their_next) = claim.words[:2], sentence.words[:2]
    amount = sentence.facts[0].figure
    if our_next.stem != their_next.stem or theirs.stem in claim.stems:
        return
    places = [word.start for word in sentence.words if word.stem == ours.stem]
    if places and "," in sentence.text[amount.end : places[0]] and same_figure(claim.facts[0].figure, amount):
        yield passage.clash(span_of(ours), sentence, span_of(theirs)).as_doubt()


def _other_object(passage: ClaimOnPage, sentence: Statement) -> Iterator[Clash]:
    """Notice "7% of Pennant" where the page has "7% of Sorrel"."""
    claim = passage.claim
    for ours in claim.facts:
        uses = [
            each for near in passage.nearby for each in near.facts if same_figure(ours.figure, each.figure)
        ]
        if len(uses) != 1 or uses[0].statement is not sentence:
            continue
        in_claim, on_page = _object(ours), _object(uses[0])
        if not (in_claim and on_page) or in_claim[0] != on_page[0]:
            continue
        name, other = in_claim[1], on_page[1]
        is_related = are_one_name(passage, name, other) or may_be_known_as(name, other.text)
        if not (is_related or stems_of(other) & claim.stems or may_be_known_as(other, claim.text)):
            yield passage.clash(span_of(name), sentence, span_of(other)).as_doubt()


def _object(fact: Fact) -> tuple[str, ProperName] | None:
    """Return the preposition that follows an amount, and the name that follows that."""
    link = _LINK.match(fact.statement.text, fact.figure.end)
    return next(((link[1], name) for name in fact.statement.names if link and name.start == link.end()), None)


def _other_owner(passage: ClaimOnPage, sentence: Statement) -> Iterator[Clash]:
    """Notice an amount that the claim gives to one actor of the passage, and the passage to another."""
    claim = passage.claim
    for ours in claim.facts:
        actor = _actor(claim, ours.figure.start)
        uses = [
            each for near in passage.nearby for each in near.facts if same_figure(ours.figure, each.figure)
        ]
        owners = [_actor(each.statement, each.figure.start) for each in uses]
        if not actor or not any(each.statement is sentence for each in uses) or None in owners:
            continue
        owner = next(name for name, each in zip(owners, uses, strict=True) if each.statement is sentence)
        is_another = all(
            name and not stems_of(name) & claim.stems and not are_one_name(passage, actor, name)
            for name in owners
        )
        acts_too = any(stems_of(name) & stems_of(actor) for near in passage.leading for name in _actors(near))
        if owner and is_another and acts_too:
            yield passage.clash(span_of(actor), sentence, span_of(owner)).as_doubt()


def _actors(statement: Statement) -> list[ProperName]:
    """Return the names that open a clause and are followed by its verb."""
    text = statement.text
    return [
        name
        for name in statement.names
        if _OPENS_CLAUSE.search(text, max(name.start - 10, 0), name.start) and _VERB.match(text, name.end)
    ]


def _actor(statement: Statement, offset: int) -> ProperName | None:
    return next((name for name in reversed(_actors(statement)) if name.end <= offset), None)
