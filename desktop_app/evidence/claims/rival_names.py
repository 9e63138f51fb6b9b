"""Finds a name of a claim in whose place the passage has another."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from desktop_app.evidence.claims.names import (
    FEW_MENTIONS,
    KINDS,
    are_one_name,
    claimed_names,
    has_word,
    is_nationality,
    stems_of,
)
from desktop_app.evidence.claims.passage import ClaimOnPage, Clash, span_of
from desktop_app.evidence.claims.statement import Statement
from desktop_app.text.figures import same_figure
from desktop_app.text.names import ProperName, may_be_known_as
from desktop_app.text.words import content_words, stem

_LOOSELY_CLOSE, _CLOSE = 0.25, 0.5
_SEQUEL = 3
_PREDICATE = 10
_MOST_MENTIONS = 40
_EITHER_WAY = re.compile(
    r"\b(?:by|with|and|or|met|meets?|joins?|joined|married|plays?|played|faces?)\b|[,;(]"
)
_PREPOSITIONS = frozenset({"in", "of", "at", "on", "for", "from", "to", "with", "by"})
_DETERMINERS = frozenset({"the", "its", "their", "a", "an"})
_NOUN = re.compile(r" (?!(?:and|are|was|were|has|have|had|for|with|will|[a-z]+ed)\b)[a-z]{3,}")
_ARTICLE = re.compile(r"\b[Tt]he \Z")


def name_clashes(passage: ClaimOnPage, lacking: list[ProperName]) -> Iterator[Clash]:
    names = [each for each in claimed_names(passage) if each.is_certain or _is_named_on_page(passage, each)]
    close = [each for each in passage.leading if passage.has_quote or passage.likeness(each) >= _CLOSE]
    for sentence in close:
        yield from _swapped(passage, names, sentence)
        yield from _other_opener(passage, sentence)
        replaced: dict[ProperName, list[ProperName]] = defaultdict(list)
        for ours in names:
            rivals = [
                theirs
                for theirs in sentence.names
                if _is_unclaimed(passage, theirs, ours)
                and (
                    _differs_in_part(passage, ours, sentence, theirs)
                    or _takes_the_place(passage, ours, sentence, theirs, is_lacking=ours in lacking)
                )
            ]
            if len(rivals) == 1:
                replaced[rivals[0]].append(ours)
            elif not rivals:
                yield from _other_of_its_kind(passage, ours, sentence)
        for theirs, claimed in replaced.items():
            if len(claimed) == 1:
                yield passage.clash(span_of(claimed[0]), sentence, span_of(theirs))


def _other_opener(passage: ClaimOnPage, sentence: Statement) -> Iterator[Clash]:
    """Notice a name that opens the claim, where its capital alone would not show it to be one."""
    for ours in claimed_names(passage):
        is_common_noun = ours.text.endswith(("s", "ment", "ship", "tion", "ing"))  # "Management expects"
        if ours.is_certain or is_common_noun or has_word(passage, ours.words[0]):
            continue
        for theirs in sentence.names:
            is_rival = _is_unclaimed(passage, theirs, ours) and not _are_related(ours, theirs)
            if is_rival and _have_same_sequel(passage.claim, ours, sentence, theirs):
                yield passage.clash(span_of(ours), sentence, span_of(theirs))


def _swapped(passage: ClaimOnPage, names: list[ProperName], sentence: Statement) -> Iterator[Clash]:
    """Notice "A bought B" where the page has "B bought A"."""
    for first, second in pairwise(names):
        ours = passage.claim.text[first.end : second.start]
        for one, other in pairwise(sentence.names):
            theirs = sentence.text[one.end : other.start]
            is_crossed = stems_of(first) & stems_of(other) and stems_of(second) & stems_of(one)
            if not is_crossed or stems_of(first) & stems_of(second) or _EITHER_WAY.search(f"{ours} {theirs}"):
                continue
            verbs = [word.stem for word in content_words(ours)][-1:]
            if verbs and verbs == [word.stem for word in content_words(theirs)][-1:]:
                clash = passage.clash(span_of(first, second), sentence, span_of(one, other))
                yield clash if ours.split()[-1] == theirs.split()[-1] else clash.as_doubt()  # "from" and "to"


def _is_named_on_page(passage: ClaimOnPage, name: ProperName) -> bool:
    """Tell whether the page gives a word its capital in the middle of a sentence too."""
    sentences = sorted(passage.page.having(stem(name.words[0])))[:8]
    uses = [each for at in sentences for each in passage.read(at).names if name.words[0] in each.words]
    return any(not each.opens_sentence for each in uses) and len(uses) >= len(sentences)


def _is_unclaimed(passage: ClaimOnPage, theirs: ProperName, ours: ProperName) -> bool:
    own = stems_of(theirs) - stems_of(ours)
    is_name = theirs.is_certain or _is_named_on_page(passage, theirs)
    return bool(own) and not own & passage.claim.stems and is_name


def _are_related(ours: ProperName, theirs: ProperName) -> bool:
    return may_be_known_as(ours, theirs.text) or may_be_known_as(theirs, ours.text)


def _differs_in_part(passage: ClaimOnPage, ours: ProperName, sentence: Statement, theirs: ProperName) -> bool:
    """Tell whether the names are like Stanford University and Columbia University."""
    if len(ours.words) != len(theirs.words) or len(ours.words) < 2:
        return False
    differing = [pair for pair in zip(ours.words, theirs.words, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1 or not (
        passage.has_quote or passage.shared_neighbours(ours, sentence, theirs, 3) > 1
    ):
        return False
    [(one, other)] = differing
    is_variant = one[:3] == other[:3] and ours.words[0] == one  # Chris and Christopher.
    is_known = any(stem(one) in each.stems for each in (*passage.nearby, passage.asked))
    return not is_variant and not is_known and one not in KINDS and not _are_related(ours, theirs)


def _other_of_its_kind(passage: ClaimOnPage, ours: ProperName, sentence: Statement) -> Iterator[Clash]:
    """Doubt a name such as the Hugo Award, where the quote has the Philip K. Dick Award."""
    own = {stem(word) for word in ours.words[:-1] if word not in KINDS}
    if (
        not own
        or sentence not in passage.quoted
        or any(own & each.stems for each in (*passage.nearby, passage.asked))
    ):
        return
    for theirs in sentence.names:
        is_of_a_kind = len(theirs.words) > 1 and theirs.words[-1] == ours.words[-1]
        is_placed = passage.shared_neighbours(ours, sentence, theirs, 2) >= 2
        if (
            is_of_a_kind
            and is_placed
            and _is_unclaimed(passage, theirs, ours)
            and not _are_related(ours, theirs)
        ):
            yield passage.clash(span_of(ours), sentence, span_of(theirs)).as_doubt()


def _takes_the_place(
    passage: ClaimOnPage, ours: ProperName, sentence: Statement, theirs: ProperName, *, is_lacking: bool
) -> bool:
    if stems_of(ours) & stems_of(theirs) or _are_related(ours, theirs) or are_one_name(passage, ours, theirs):
        return False
    claim = passage.claim
    if _qualify_the_same_noun(passage, ours, sentence, theirs):
        return True
    if is_lacking:
        has_same_lead = claim.word_before(ours.start) == sentence.word_before(theirs.start) != ""
        is_placed = passage.shared_neighbours(ours, sentence, theirs, 2) + has_same_lead >= 2
        return is_placed or _own_the_same_words(passage, ours, sentence, theirs)
    # A team or a firm goes by several names, as in "Minnesota" and "the Gophers".
    if _ARTICLE.search(sentence.text[: theirs.start]) or _ARTICLE.search(claim.text[: ours.start]):
        return False
    if stems_of(ours) & passage.asked.stems or _is_said_of(passage, ours, sentence):
        return False
    if stems_of(ours) & sentence.stems:
        homes = [
            each
            for each in sentence.names
            if stems_of(each) & stems_of(ours) and each.start > theirs.end + 20
        ]
        is_apart = len(homes) == 1 and not passage.shared_neighbours(ours, sentence, homes[0], 4)
        return is_apart and _have_same_sequel(claim, ours, sentence, theirs)
    if (
        _have_same_sequel(claim, ours, sentence, theirs)
        or passage.shared_neighbours(ours, sentence, theirs, 1) == 2
    ):
        return True
    are_full_names = len(ours.words) == len(theirs.words) == 2
    if are_full_names and passage.shared_neighbours(ours, sentence, theirs, 4) >= 3:
        return True
    if _is_a_stranger(passage, ours, sentence) and _have_one_role(passage, ours, sentence, theirs):
        return True
    return _own_the_same_words(passage, ours, sentence, theirs)


def _qualify_the_same_noun(
    passage: ClaimOnPage, ours: ProperName, sentence: Statement, theirs: ProperName
) -> bool:
    """Tell whether the names are as in "the Rostock yard" and "its Greenock yard"."""
    claim = passage.claim
    in_claim, on_page = _NOUN.match(claim.text, ours.end), _NOUN.match(sentence.text, theirs.end)
    if not (in_claim and on_page and in_claim[0] == on_page[0]) or sentence not in passage.quoted:
        return False
    has_determiners = {claim.word_before(ours.start), sentence.word_before(theirs.start)} <= _DETERMINERS
    if not has_determiners or is_nationality(claim, ours) != is_nationality(sentence, theirs):
        return False
    return not stems_of(ours) & sentence.stems and f"{ours.words[-1]}{in_claim[0]}" not in passage.page.folded


def _is_a_stranger(passage: ClaimOnPage, name: ProperName, sentence: Statement) -> bool:
    """Tell whether the page has the name only a few times, and never near the quote or in its title."""
    mentions = passage.page.having(stem(name.words[-1]))
    here = passage.page.at(sentence.start)
    is_far = all(at > 0 and abs(at - here) > 1 for at in mentions)
    return sentence in passage.quoted and is_far and 0 < len(mentions) <= FEW_MENTIONS


def _have_one_role(passage: ClaimOnPage, ours: ProperName, sentence: Statement, theirs: ProperName) -> bool:
    """Tell whether both names follow the same preposition or none, in much the same company."""
    leads = {passage.claim.word_before(ours.start), sentence.word_before(theirs.start)}
    if len(leads) > 1 and leads & _PREPOSITIONS:
        return False
    if ours.text.isupper() != theirs.text.isupper() or passage.likeness(sentence) < _LOOSELY_CLOSE:
        return False
    in_claim = set().union(*passage.claim.beside(ours.start, ours.end, 4))
    return len(in_claim & set().union(*sentence.beside(theirs.start, theirs.end, 4))) >= 2


def _have_same_sequel(claim: Statement, ours: ProperName, sentence: Statement, theirs: ProperName) -> bool:
    sequel = claim.text[ours.end :].lower().split()[:_SEQUEL]
    return len(sequel) == _SEQUEL and sequel == sentence.text[theirs.end :].lower().split()[:_SEQUEL]


def _is_said_of(passage: ClaimOnPage, name: ProperName, sentence: Statement) -> bool:
    """Tell whether another sentence has the name, with much of what the claim says of it."""
    around = set().union(*passage.claim.beside(name.start, name.end, 8)) & sentence.stems
    least = passage.page.weight(around) * 0.5
    having = sorted(passage.page.having(stem(name.words[-1])))[:_MOST_MENTIONS]
    others = [each for each in (*passage.nearby, *map(passage.read, having)) if each is not sentence]
    return any(
        stems_of(name) & each.stems
        and (each in passage.leading or passage.page.weight(around & each.stems) >= least)
        for each in others
    )


def _own_the_same_words(
    passage: ClaimOnPage, ours: ProperName, sentence: Statement, theirs: ProperName
) -> bool:
    """Tell whether each name leads up to the same amount, or to the same few words."""
    claim = passage.claim
    if claim.word_before(ours.start) in _PREPOSITIONS or sentence.word_before(theirs.start) in _PREPOSITIONS:
        return False
    if ours.text.isupper() != theirs.text.isupper():  # A dateline, perhaps.
        return False
    in_claim, on_page = _until_next_name(claim, ours, sentence), _until_next_name(sentence, theirs, claim)
    shares_figure = any(
        same_figure(one.figure, other.figure)
        for one in claim.facts
        for other in sentence.facts
        if one.figure.start in in_claim and other.figure.start in on_page
    )
    words = _plain_stems(claim, in_claim) & _plain_stems(sentence, on_page)
    return (shares_figure and len(words) >= 2) or (len(words) >= 3 and passage.has_quote)


def _plain_stems(statement: Statement, stretch: range) -> set[str]:
    """Return the stems of the first words in a stretch that are no part of a full name."""
    named = {word for name in statement.names if len(name.words) > 1 for word in stems_of(name)}
    stems = [word.stem for word in statement.words if word.start in stretch and word.stem not in named]
    return set(stems[:_PREDICATE])


def _until_next_name(statement: Statement, name: ProperName, other: Statement) -> range:
    """Return the stretch from a name to the next that the `other` statement lacks."""
    unshared = (each for each in statement.names if not stems_of(each) & other.stems)
    return range(
        name.end, next((each.start for each in unshared if each.start > name.end), len(statement.text))
    )
