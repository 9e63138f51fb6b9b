"""Whom a statement is about."""

import re

from desktop_app.text.names import ProperName, find_names

_ATTRIBUTION = re.compile(r"(?i)(?:according to|reported by|\bper|\bsource:) (?:the )?\Z")
_COMMON_OPENING = re.compile(
    r"(?i)\w+(?:ly|ing|ed|tions?|ments?|ness|ity|ances?|ers|ors|sts)|revenues?|sales|turnover|profits?|loss(?:es)?"
    r"|margins?|growth|prices?|costs?|shares?|demand|supply|output|income|net|gross|total|annual|overall|last|next"
    r"|today|now|yes|debt|cash|rates?|staff|headcount|orders?|volumes?|capacity|data|figures?|results?|many|several"
)


def subjects_in(text: str) -> list[ProperName]:
    """List the names, apart from those of sources and from ordinary words that open the sentence."""
    return [
        name
        for name in find_names(text)
        if (name.is_certain or not _COMMON_OPENING.fullmatch(name.text))
        and not _ATTRIBUTION.search(text, 0, name.start)
    ]
