"""Tells a claim that turns the page round once from one that may turn it twice, and so say the same.

"Fewer than half were accepted" is "most were rejected", and a loss that fell is a result that rose.
"""

import re

from desktop_app.evidence.claims.passage import ClaimOnPage, Clash
from desktop_app.evidence.claims.statement import Statement
from desktop_app.evidence.claims.terms import Family
from desktop_app.text.spans import Span

_TURNING = re.compile(
    r"\b(?:loss(?:es)?|decline|deficit|risk|ban|overturned|half|only|most|old|before|outside|rest)\b",
    re.IGNORECASE,
)


def weighed(passage: ClaimOnPage, sentence: Statement, clash: Clash) -> Clash:
    """Return the clash of two opposite wordings, as a mere doubt if something else is turned round too."""
    claim, (start, end) = passage.claim, clash.place
    others = [each for each in claim.directions if not start <= each.start < end]
    degrees = [each for each in claim.terms if each.family is Family.DEGREE and not start <= each.start < end]
    has_second_opposite = any(
        any(map(ours.opposes, sentence.directions)) and not any(map(ours.agrees_with, sentence.directions))
        for ours in others
    ) or any(
        any(map(ours.rivals, sentence.terms)) and not any(map(ours.fits, sentence.terms)) for ours in degrees
    )
    in_claim = _turning_words(claim.text, clash.place)
    first, last = clash.conflict.span or (sentence.start, sentence.start)
    on_page = _turning_words(sentence.text, (first - sentence.start, last - sentence.start))
    is_turned = any(word not in sentence.text.lower() for word in in_claim) or any(
        word not in claim.text.lower() for word in on_page
    )
    return clash.as_doubt() if has_second_opposite or is_turned else clash


def _turning_words(text: str, disputed: Span) -> set[str]:
    """Return the turning words that stand between the same commas as the disputed ones."""
    before, after = text[: disputed[0]].rpartition(", ")[2], text[disputed[1] :].partition(", ")[0]
    return {word.lower() for word in _TURNING.findall(f"{before} {after}")}
