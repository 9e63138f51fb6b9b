"""Names of people, places and organisations, told by their capitals.

That works in English and most other European languages. It does not in German, where every noun has one.
"""

import re
from typing import NamedTuple

from desktop_app.text.figures.vocabulary import CURRENCIES, MEASURES, MONTHS
from desktop_app.text.folding import fold
from desktop_app.text.words import COMMON_ENGLISH

_WORD = re.compile(r"(?:[A-Z]\.){2,}|[^\W\d_]\w*(?:&\w+|['’](?=[A-Z])\w+)?")
_LINK = re.compile(r" |-| & | (?:[A-Z]\.|van|von|de|del|da|al|bin) ")
_OPENING = re.compile(r"(?:^|[.!?:|•\t\n–—]\s*|[\"“‘(])\Z")
# These take a capital without naming anyone.
_CALENDAR = (
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july "
    "august september october november december"
)
_TITLES = (
    "mr mrs ms dr prof sir jr sr st inc ltd corp co plc llc ag gmbh ceo cfo coo cto chief executive officer "
    "president vice chairman chair director minister prime secretary senator sen gov governor rep professor "
    "former however although despite meanwhile"
)
_TERMS = (
    "fy eps ebit ebitda ebita gdp cpi ipo yoy qoq ytd cagr capex opex gaap ifrs roe roi arr ai tv pm am vs"
)
_NOT_NAMES = frozenset(f"{_CALENDAR} {_TITLES} {_TERMS}".split()) | COMMON_ENGLISH


class ProperName(NamedTuple):
    text: str
    start: int
    end: int
    words: tuple[str, ...]
    """Folded, and without full stops."""
    is_certain: bool
    """False for one word whose capital may only mark the start of a sentence."""
    opens_sentence: bool


def find_names(text: str) -> list[ProperName]:
    """Return the names in `text`, in order, without titles such as "Dr." and "CEO"."""
    runs: list[list[re.Match[str]]] = []
    for word in filter(_may_be_name, _WORD.finditer(text)):
        if runs and _LINK.fullmatch(text, runs[-1][-1].end(), word.start()):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [_name(text, run) for run in runs]


def _may_be_name(word: re.Match[str]) -> bool:
    written = word[0]
    if len(written) < 2 or not any(map(str.isupper, written[:2])) or any(map(str.isdigit, written)):
        return False
    folded, text = fold(written), word.string
    if folded in _NOT_NAMES or text.startswith("$", word.end()):
        return False
    around = text[max(word.start() - 2, 0) : word.end() + 3]
    is_part_of_figure = folded in CURRENCIES or folded in MEASURES or folded in MONTHS
    follows_number = text[word.start() - 1 : word.start()].isdigit()
    return not follows_number and not (is_part_of_figure and any(map(str.isdigit, around)))


def _name(text: str, run: list[re.Match[str]]) -> ProperName:
    start, end = run[0].start(), run[-1].end()
    opens = _OPENING.search(text[max(start - 4, 0) : start]) is not None
    words = tuple(fold(word[0]).replace(".", "") for word in run)
    is_certain = not opens or len(run) > 1 or not run[0][0].istitle()
    return ProperName(text[start:end], start, end, words, is_certain, opens)
