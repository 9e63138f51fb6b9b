"""Finds a claim that is surer than its passage: a plan told as done, or a "may" told as a "will".

It knows English only.
"""

import re
from collections.abc import Iterator

from desktop_app.evidence.claims.passage import ClaimOnPage, Clash
from desktop_app.evidence.claims.statement import Fact, Statement
from desktop_app.evidence.claims.synonyms import sense
from desktop_app.text.directions import is_negated
from desktop_app.text.words import Word

_LEAD = 30
_PLAN = re.compile(
    r"\b(?:(?:(?:is|are) )?(?:expected|set|due|likely|scheduled|planning|poised|slated|preparing) to"
    r"|(?:plans?|intends?|aims?|hopes?|expects?|wants?|proposes?|seeks?) to|will|may|might|could)"
    r"(?: (?:likely|probably|also|soon|be))* (?P<word>[a-z]{3,})\b"
)
_PENDING = re.compile(
    r"\b(?:agree[ds] to|(?:plans?|planning|intends?|expected|in talks|offered|seeking) to|considering"
    r"|propos(?:e[ds]|ing)|recommend(?:s|ed|ing)|subject to|pending|applied for)\b"
)
_SETTLED = re.compile(
    r"\b(?:completed|closed|finali[sz]ed|approved|adopted|enacted|acquired|bought|sold|already)\b"
    r"(?! (?:by|at|in)\b)"
)
_POSSIBLE = re.compile(r"\b(?:may|might|could)(?: (?:also|soon|be))* (?P<word>[a-z]{3,})\b")
_CERTAIN = re.compile(r"\bwill(?: (?:also|soon|be))* (?P<word>[a-z]{3,})\b")
_UNSURE = re.compile(
    r"\b(?:may|might|could|likely|probably|possibly|perhaps|suspect(?:ed|s)?|alleged(?:ly)?|reportedly"
    r"|suggests?|appears?|uncertain|unclear|believed|thought to|rumou?red)\b"
)
_SURE = re.compile(
    r"\b(?:definite(?:ly)?|definitive(?:ly)?|certain(?:ly| to)|conclusive(?:ly)?|prove[dns]|confirm(?:ed|s)"
    r"|beyond (?:any )?doubt|guaranteed|ruled out)\b"
)
_TENTATIVE = re.compile(
    r"\b(?:will|would|may(?! \d)|might|could|can\b|should|to be|due|set to|if\b|likely|possibl|probabl"
    r"|potential|expect|plan(?!t)|intend|aim|hope|want|propos|schedul|slated|poised|prepar|forecast|project"
    r"|predict|estimat|guid|outlook|target|goal|anticipat|sees?\b|announc|agree|promis|pledg|commit|warn"
    r"|consider|seek|upcoming|future|next|consensus|analyst|pending|subject to|recommend|await|reportedly)",
    re.IGNORECASE,
)
_SAY_SO = re.compile(r"\b(?:said|says)\b")
_DONE = re.compile(
    r"\b(?:(?P<perfect>has|have|had)(?: (?:already|now|been))* |(?:was|were) )?"
    r"(?P<word>[a-z]{2,}ed|laid|paid|gone|made|built|sold|bought|begun|taken|given|won|cut)\b"
)
_PAST = re.compile(
    r"\b(grew|rose|fell|hit|reached|totall?ed|spent|(?:in|de)creased|declined|came (?:to|in)|amounted to"
    r"|posted|recorded|achieved|delivered|earned|generated|closed|ended|finished|was|were) (?:[\w-]+ ){0,6}\Z"
)
_FORECAST = re.compile(
    r"\b((?:(?:is|are) (?:expected|forecast|projected|set)|(?:expects?|forecasts|projects)(?: [\w-]+){0,3}?"
    r"|plans|aims) to [a-z]+|will [a-z]+|expect(?:s|ing)|sees|forecasts|targets|predicts"
    r"|(?:guidance|forecast|estimate|consensus|target)(?= of ))"
    r" (?:(?!was|were|after|than|from|with|but)[^\s,;]+ ){0,7}\Z"
)


def certainty_clashes(passage: ClaimOnPage) -> Iterator[Clash]:
    if not passage.has_quote:
        return
    for sentence in passage.leading:
        yield from _will_for_may(passage, sentence)
        if not _is_tentative(passage.claim.text):
            yield from _plans(passage, sentence)
    for sentence in passage.quoted:
        yield from _surer_word(passage, sentence, _SURE, _UNSURE)
        if not _is_tentative(passage.claim.text):
            yield from _surer_word(passage, sentence, _SETTLED, _PENDING)


def forecast_told_as_past(passage: ClaimOnPage, ours: Fact, theirs: Fact) -> Clash | None:
    """Notice an amount that the page only expects, and the claim tells as past."""
    if _is_tentative(passage.claim.text) or theirs.is_cell:
        return None
    deed = _PAST.search(ours.statement.text, 0, ours.figure.start)
    forecast = _FORECAST.search(theirs.statement.text, 0, theirs.figure.start)
    return passage.clash(deed.span(1), theirs.statement, forecast.span(1)) if deed and forecast else None


def _is_tentative(text: str) -> bool:
    """Tell whether the text has any word that may mark a plan or a forecast."""
    return _TENTATIVE.search(text) is not None


def _plans(passage: ClaimOnPage, sentence: Statement) -> Iterator[Clash]:
    """Notice a claim that tells as done what the page only expects."""
    claim = passage.claim
    for plan in _PLAN.finditer(sentence.text):
        before, after = sentence.beside(*plan.span(), 3)
        planned = before | after if " be " in plan[0] else after
        for deed in _DONE.finditer(claim.text):
            verb = _verb(claim, deed)
            if not verb or not planned & claim.beside(*deed.span(), 3)[1] or _is_told_as_fact(passage, verb):
                continue
            clash = passage.clash(deed.span(), sentence, plan.span())
            if _are_one(verb, _verb(sentence, plan)):
                yield clash
            elif deed["perfect"] and verb.stem not in sentence.stems and not _SAY_SO.search(claim.text):
                yield clash.as_doubt()


def _will_for_may(passage: ClaimOnPage, sentence: Statement) -> Iterator[Clash]:
    claim = passage.claim
    if _UNSURE.search(claim.text) or any(_CERTAIN.search(each.text) for each in passage.leading):
        return
    for ours in _CERTAIN.finditer(claim.text):
        for theirs in _POSSIBLE.finditer(sentence.text):
            if _are_one(_verb(claim, ours), _verb(sentence, theirs)):
                yield passage.clash(ours.span(), sentence, theirs.span())


def _surer_word(
    passage: ClaimOnPage, sentence: Statement, sure: re.Pattern[str], unsure: re.Pattern[str]
) -> Iterator[Clash]:
    """Notice a word such as "proved" or "completed", where the quote has "suggests" or "agreed to"."""
    claim = passage.claim
    ours, theirs = sure.search(claim.text), unsure.search(sentence.text)
    if not (ours and theirs) or unsure.search(claim.text) or is_negated(claim.text):
        return
    if not any(sure.search(each.text) for each in passage.nearby):
        yield passage.clash(ours.span(), sentence, theirs.span()).as_doubt()


def _verb(statement: Statement, phrase: re.Match[str]) -> Word | None:
    return next((word for word in statement.words if word.start == phrase.start("word")), None)


def _are_one(one: Word | None, other: Word | None) -> bool:
    return bool(one and other and sense(one.stem) == sense(other.stem))


def _is_told_as_fact(passage: ClaimOnPage, verb: Word) -> bool:
    """Tell whether the passage also has the claim's verb outside any plan, in the same company."""
    return any(
        _are_one(verb, theirs)
        and passage.shared_neighbours(verb, sentence, theirs, 2)
        and not _is_tentative(sentence.text[max(theirs.start - _LEAD, 0) : theirs.start])
        for sentence in passage.nearby
        for theirs in sentence.words
    )
