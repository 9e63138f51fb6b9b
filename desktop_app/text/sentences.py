"""Splits text into sentences, and keeps their offsets.

One pattern finds each place where a sentence could end: a line break, a stop that needs no space after it
(as in Chinese), or a stop and a space. Closing quotes, brackets and footnote marks stay with their sentence.
A decimal point or a dot in an address has no space after it, so it is never a candidate.

A stop and a space are then judged by the word on each side. A lower-case word carries the sentence on.
After a full stop, so does any word that follows `Dr.`, and a number that follows `Fig.`. An initial, `U.S.`
or `Inc.` may stand at the end as well, so there the next word must be one that usually opens a sentence.

Each judgement reads a few characters only, so the time is linear, and part of a long page can be split alone.
A line break always ends a sentence: unwrap hard-wrapped text first.
"""

import re
from collections.abc import Iterator

from desktop_app.text.spans import Span

_CLOSERS = r"""["'”’“»›)\]*_\ufffc]"""  # German closes with “. U+FFFC stands for a citation marker.
_FOOTNOTE = r"\[\^?\w{1,4}\]|[⁰¹²³⁴-⁹]"
_CANDIDATE = re.compile(
    r"(?=[\n.!?…。！？｡؟।])(?:"
    r"(?P<line>\n\s*)"
    r"|[。！？｡]+(?P<quoted>[」』”’）》]*)\ufffc*(?P<after_wide>\s*)"
    rf"|(?P<stop>[.!?…؟।]{{1,4}})(?:{_CLOSERS}|{_FOOTNOTE}| »){{0,12}}(?P<space>\s+)(?![\s»]))"
)
_REACH = 24
_WORD_BEFORE = re.compile(r"[\w.]*")  # It is matched against the reversed text.
_WORD_AFTER = re.compile(r"""["'“‘„«(\[*_¿¡]{0,4}(\w{1,24}\.?|\S?)""")
_LIST_NUMBER = re.compile(r"\n[ \t]*(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z]|[IVXivx]{1,4})\Z")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]|[^\W\d_]")


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_NEVER_LAST = _words(
    "Mr Mrs Ms Messrs Dr Prof Rev Hon Gov Sen Rep Gen Col Lt Sgt Capt Adm Pres Mt Mme Mlle Sra "
    "e.g E.g i.e I.e cf Cf viz vs v approx Approx incl excl bzw ca vgl z.B"
)
_BEFORE_A_NUMBER = _words(
    "no nos nr fig figs tab vol vols p pp ch sec art para eq ref est rs rp tel ext max min avg "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
_SOMETIMES_LAST = _words(
    "inc ltd co corp plc pty pte pvt bros jr sr st ave blvd dept univ assn govt intl etc al mio mrd "
    "calif fla jan feb aug sept oct nov dec"
)
_OPENERS = _words(
    "A An The This That These Those It Its He She His Her They Their We Our I You There Here "
    "In On At As By For From With Of To After Before Since During Despite According Under Over "
    "But And Yet So However Meanwhile Although Though While If When What Why How Who Then Now Also "
    "Both Each All Some Many Most Other Such No Not One Last Sales Revenue Shares Der Die Das Le La Les El"
)
_GERMAN_ORDINAL = re.compile(r"\b(?:[Aa]m|[Ii]m|[Vv]om|[Zz]um|[Dd]e[mnr]) \d{1,2}\Z")


def sentences(text: str) -> list[str]:
    """Return the sentences of `text`, without the space around them."""
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> Iterator[Span]:
    """Yield where each sentence stands. Together the spans cover everything but white space."""
    start = 0
    for end, following in (*sentence_breaks(text), (len(text), len(text))):
        sentence = text[start:end]
        if sentence.strip():
            yield end - len(sentence.lstrip()), start + len(sentence.rstrip())
        start = following


def sentence_breaks(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """Yield the gap, which may be empty, after each sentence that ends in `text[start:end]`.

    The words just outside that stretch are still read, so a stop at its edge is judged as in the whole text.
    """
    for found in _CANDIDATE.finditer(text, start, len(text) if end is None else end):
        if found["line"]:
            yield found.span()
        elif found["stop"]:
            if "\n" in found["space"] or _ends_sentence(text, found):
                yield found.span("space")
        elif not (found["quoted"] and text.startswith(("と", "って"), found.end())):  # "…," he said.
            yield found.span("after_wide")


def has_sentence_break(text: str, start: int, end: int) -> bool:
    """Tell whether a sentence ends in `text[start:end]`."""
    return next(sentence_breaks(text, start, end), None) is not None


def _ends_sentence(text: str, candidate: re.Match[str]) -> bool:
    following = _WORD_AFTER.match(text, candidate.end())
    after = following[1] if following else ""
    if after.islower() and after[0].isalpha():  # `iPhone` can open a sentence.
        return False
    if candidate["stop"] != ".":
        return True
    if after == "." or text.endswith(". ", 0, candidate.start()):  # A spaced ellipsis.
        return after in _OPENERS

    lead = text[max(candidate.start() - _REACH, 0) : candidate.start()]
    if _LIST_NUMBER.search(lead if candidate.start() > _REACH else f"\n{lead}"):
        return False
    preceding = _WORD_BEFORE.match(lead[::-1])
    before = preceding[0][::-1] if preceding else ""
    if before in _NEVER_LAST:
        return False
    if before.lower() in _BEFORE_A_NUMBER and after[:1].isdigit():
        return False
    if before.lower() in _SOMETIMES_LAST or _is_initials(before):
        return after in _OPENERS
    return _GERMAN_ORDINAL.search(lead) is None


def _is_initials(word: str) -> bool:
    """Tell whether `word` is like `J`, `U.S`, `p.m` or `Ph.D`. A lone small letter is more often a unit."""
    return _INITIALS.fullmatch(word) is not None and ("." in word or word.isupper())
