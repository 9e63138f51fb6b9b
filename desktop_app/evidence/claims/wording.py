"""Finds a word of a claim that the passage turns round: by its opposite, by a "not", or by a "plans to".

These rules know English only. Each needs the words around the two to agree, since a paraphrase is free to
say "did not rise" for "fell". All that is subtler is left to the second opinion.
"""

import re
from collections.abc import Iterator

from desktop_app.evidence.claims.passage import Clash, Passage, span_of
from desktop_app.evidence.claims.statement import Statement
from desktop_app.text.directions import Axis, Direction, is_negated
from desktop_app.text.words import Word, content_words

_CLOSE, _VERY_CLOSE = 0.3, 0.45
_DENIAL_REACH = 40
_TWO_SIDED = (
    Axis.RANK,
    Axis.TRADE,
    Axis.CONTEST,
    Axis.SIZE,
    Axis.PRICE,
    Axis.AGE,
)  # If A leads B, then B trails A.
_DENIAL = re.compile(
    r"\b(?:(?:(?:do|does|did|is|are|was|were|has|have|had|will|would|could|should|can) (?:not|never)"
    r"|cannot|never|fail(?:s|ed) to|[a-z]+n['’]t)(?: (?:be|been|yet|[a-z]+ly))? (?!only|just|until)"
    r"|(?<!with )no (?!longer|more|less))(?P<word>[a-z]{3,})\b"
)
_IMPLIES_DENIAL = re.compile(
    r"\b(?:fail|refus|den[iy]|declin|reject|lack|unlikely|unless|until|only|without|except|avoid|stop"
    r"|prevent|ban(?:s|ned)?\b|bar(?:s|red)\b|rul(?:ed?|ing) out|instead|rather|yet to|hardly|few|little"
    r"|free|doubt|short of|miss|if\b|whether|un[a-z]*(?:ed|able)\b|[a-z]+less\b|im(?:poss|prob))",
    re.IGNORECASE,
)
_PLAN = re.compile(
    r"\b(?:(?:(?:is|are) )?(?:expected|set|due|likely|scheduled|planning|poised|slated|preparing) to"
    r"|(?:plans?|intends?|aims?|hopes?|expects?|wants?|proposes?) to|will|may|might|could)"
    r"(?: (?:likely|probably|also|soon|be))* (?P<word>[a-z]{3,})\b"
)
_TENTATIVE = re.compile(
    r"\b(?:will|would|may|might|could|can\b|should|to be|due|set to|if\b|likely|possibl|probabl|potential"
    r"|expect|plan(?!t)|intend|aim|hope|want|propos|schedul|slated|poised|prepar|forecast|project|predict"
    r"|estimat|guid|outlook|target|goal|anticipat|sees?\b|announc|agree|promis|pledg|commit|warn|said|says"
    r"|consider|seek|upcoming|future|next)",
    re.IGNORECASE,
)
_DONE = re.compile(
    r"\b(?:(?P<perfect>has|have|had)(?: (?:already|now|been))* |(?:was|were) )?"
    r"(?P<word>[a-z]{2,}ed|laid|paid|gone|made|built|sold|bought|begun|taken|given|won|cut)\b"
)
_PAST_TENSES = dict(
    pair.split(":")
    for pair in (
        *("meet:met", "buy:bought", "sell:sold", "build:built", "pay:paid", "lay:laid", "make:made"),
        *("win:won", "take:took", "find:found", "hold:held", "grow:grew", "rise:rose", "fall:fell"),
    )
)
_PREFIXES = ("un", "non-", "in", "dis", "il", "im", "ir")


def wording_clashes(passage: Passage) -> Iterator[Clash]:
    if not passage.shares_language:
        return
    for sentence in passage.leading:
        yield from _opposites(passage, sentence)
        if passage.likeness(sentence) >= (_CLOSE if passage.has_quote else _VERY_CLOSE):
            yield from _prefixes(passage, sentence)
            yield from _denials(passage, sentence)
        yield from _plans(passage, sentence)


def is_tentative(text: str) -> bool:
    """Tell whether the text has any word that may mark a plan, a forecast or someone's say-so."""
    return _TENTATIVE.search(text) is not None


def _opposites(passage: Passage, sentence: Statement) -> Iterator[Clash]:
    claim = passage.claim
    for ours in claim.directions:
        # Where both give the direction of an amount, that is for the rules on amounts.
        is_of_amount = (
            ours.axis is Axis.CHANGE
            and any(ours in fact.directions for fact in claim.facts)
            and any(fact.directions for fact in sentence.facts)
        )
        if is_of_amount or _is_denied(claim, ours) or _is_echoed(passage, ours, sentence):
            continue
        for theirs in filter(ours.opposes, sentence.directions):
            is_free = not any(map(theirs.agrees_with, claim.directions)) and not _is_denied(sentence, theirs)
            if is_free and _are_said_of_one_thing(passage, ours, sentence, theirs):
                yield passage.clash(span_of(ours), sentence, span_of(theirs))
                break


def _is_denied(statement: Statement, word: Direction) -> bool:
    return _may_deny(statement.text[max(word.start - _DENIAL_REACH, 0) : word.start])


def _is_echoed(passage: Passage, ours: Direction, sentence: Statement) -> bool:
    return any(
        other is sentence or passage.shared_neighbours(ours, other, theirs, 4)
        for other in passage.nearby
        for theirs in filter(ours.agrees_with, other.directions)
    )


def _are_said_of_one_thing(passage: Passage, ours: Direction, sentence: Statement, theirs: Direction) -> bool:
    our_lead, our_tail = passage.claim.beside(ours.start, ours.end, 4)
    their_lead, their_tail = sentence.beside(theirs.start, theirs.end, 4)
    if ours.axis in _TWO_SIDED:
        return bool(our_lead & their_lead or our_tail & their_tail) and not (
            our_lead & their_tail or our_tail & their_lead
        )
    shared = sum(each.isalpha() for each in (*our_lead & their_lead, *our_tail & their_tail))
    is_close = passage.likeness(sentence) >= _VERY_CLOSE
    is_only_one = len(sentence.directions) == len(passage.claim.directions) == 1
    return shared + passage.has_quote + (is_close and is_only_one) >= 2


def _prefixes(passage: Passage, sentence: Statement) -> Iterator[Clash]:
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


def _denials(passage: Passage, sentence: Statement) -> Iterator[Clash]:
    claim = passage.claim
    for denial in _DENIAL.finditer(claim.text):
        plain = _same_word(claim, denial, sentence)
        if plain and not any(_may_deny(each.text) for each in passage.nearby if plain.stem in each.stems):
            yield passage.clash(denial.span(), sentence, span_of(plain))
    if not _may_deny(claim.text):
        for denial in _DENIAL.finditer(sentence.text):
            plain = _same_word(sentence, denial, claim)
            if plain and not _is_said_plainly(passage, plain, denial):
                yield passage.clash(span_of(plain), sentence, denial.span())


def _plans(passage: Passage, sentence: Statement) -> Iterator[Clash]:
    """Notice a claim that tells as done what the page only expects."""
    claim = passage.claim
    if not passage.has_quote or is_tentative(claim.text):
        return
    for plan in _PLAN.finditer(sentence.text):
        same_verb = _same_word(sentence, plan, claim)
        planned = sentence.beside(*plan.span(), 3)[1]
        for deed in _DONE.finditer(claim.text):
            verb = next((word for word in claim.words if word.start == deed.start("word")), None)
            if not verb or _is_said_plainly(passage, verb, plan):
                continue
            has_same_object = deed["perfect"] and planned & claim.beside(*deed.span(), 3)[1]
            if verb == same_verb or (has_same_object and verb.stem not in sentence.stems):
                yield passage.clash(deed.span(), sentence, plan.span())


def _may_deny(text: str) -> bool:
    return is_negated(text) or _IMPLIES_DENIAL.search(text) is not None


def _written(statement: Statement, word: Word) -> str:
    return statement.text[word.start : word.end].lower()


def _same_word(marked: Statement, phrase: re.Match[str], other: Statement) -> Word | None:
    """Find the phrase's last word in the other statement, followed by some of the same words."""
    forms = f"{phrase['word']} {_PAST_TENSES.get(phrase['word'], '')}"
    stems = [word.stem for word in content_words(forms)]
    following = marked.beside(*phrase.span(), 3)[1]
    for word in other.words:
        if word.stem in stems and following & other.beside(word.start, word.end, 3)[1]:
            return word
    return None


def _is_said_plainly(passage: Passage, word: Word, phrase: re.Match[str]) -> bool:
    """Tell whether the passage also has the claim's word outside the phrase, in the same company."""
    return any(
        theirs.stem == word.stem
        and not (sentence.text is phrase.string and theirs.start == phrase.start("word"))
        and passage.shared_neighbours(word, sentence, theirs, 2)
        and not is_tentative(sentence.text[max(theirs.start - 30, 0) : theirs.start])
        for sentence in passage.nearby
        for theirs in sentence.words
    )
