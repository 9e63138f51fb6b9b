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
    "fy eps ebit ebitda ebita gdp cpi ipo yoy qoq ytd cagr capex opex gaap ifrs roe roi arr ai tv pm am vs "
    "agm api sla fx r&d m&a p&l esg kpi sme saas ev evs lng pc pcs gps faq hq ttm ltm fcf mrr aum etf "
    "apac emea latam mena hr"
)
_NOT_NAMES = frozenset(f"{_CALENDAR} {_TITLES} {_TERMS}".split()) | COMMON_ENGLISH
_LONGEST_INITIALS = 6
_OTHER_FORMS = [
    group.split("|")
    for group in (
        "us|usa|united states|america|american|americans",
        "uk|united kingdom|britain|great britain|british|england|english",
        "eu|european union|europe|european|eurozone|euro area",
        "fed|federal reserve|fomc",
        "netherlands|holland|dutch",
        *("france|french", "spain|spanish", "poland|polish", "denmark|danish", "sweden|swedish"),
        *("switzerland|swiss", "ireland|irish", "wales|welsh", "scotland|scottish", "finland|finnish"),
        *("china|chinese", "italy|italian", "greece|greek", "turkey|turkish", "norway|norwegian"),
    )
]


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
        if runs and _continues(runs[-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [_name(text, run) for run in runs]


def may_be_known_as(name: ProperName, text: str) -> bool:
    """Tell whether `text` has the name's initials, the words that it stands for, or another usual form."""
    written = " ".join(name.words)
    forms = [form for group in _OTHER_FORMS if written in group for form in group if form != written]
    if forms and re.search(rf"\b(?:{'|'.join(forms)})\b", fold(text).replace(".", "")):
        return True
    if len(name.words) > 1:
        initials = r"\.?".join(re.escape(word[0].upper()) for word in name.words)
        return re.search(rf"\b{initials}[A-Z]?\b", text) is not None
    if not name.text.isupper() or len(written) > _LONGEST_INITIALS:
        return False
    between = r"(?:\.|[a-z]*,?[ -](?:(?:of|and|for|the|&) ){0,2})"
    letters = [
        f"[{re.escape(each.upper() + each)}]" if len(written) > 2 else each.upper() for each in written
    ]
    return re.search(r"\b" + between.join(letters), text) is not None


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


def _continues(run: list[re.Match[str]], word: re.Match[str]) -> bool:
    """Tell whether the word is more of the name. "Bank of Ghana" is one name, and "Ann Lee of Yale" two."""
    text, gap = word.string, word.string[run[-1].end() : word.start()]
    if gap in (" of ", " of the "):
        return len(run) == 1 and not _opens_sentence(text, run[0].start())
    return _LINK.fullmatch(gap) is not None


def _opens_sentence(text: str, start: int) -> bool:
    return _OPENING.search(text[max(start - 4, 0) : start]) is not None


def _name(text: str, run: list[re.Match[str]]) -> ProperName:
    start, end = run[0].start(), run[-1].end()
    opens = _opens_sentence(text, start)
    words = tuple(fold(word[0]).replace(".", "") for word in run)
    is_certain = not opens or len(run) > 1 or not run[0][0].istitle()
    return ProperName(text[start:end], start, end, words, is_certain, opens)
