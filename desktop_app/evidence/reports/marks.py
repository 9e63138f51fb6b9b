"""Finds the citation marks in one paragraph or cell, in every style.

The surest styles are looked for first, and a stretch of text is never part of two marks. A style that plain
prose can resemble, such as a bare number, counts only where the report's own list bears it out.
"""

import json
import re
from collections.abc import Iterator

from msgspec import Struct

from desktop_app.evidence.reports.addresses import ADDRESS, Sources, addresses_in, unresolved
from desktop_app.evidence.reports.draft import Draft, Words, words_in
from desktop_app.evidence.reports.reference_lists import LEVELLED, YEAR, ReferenceLists, references_in
from desktop_app.model.memos.memo import Reference

_NUMBERS = r"[1-9]\d{0,3}(?:\s?[,;，–—-]\s?[1-9]\d{0,3}){0,30}"
_PAGES = r"(?:[,:]\s?(?:pp?|ch|sec)\.?\s?[\d–, -]{1,20})?"
_BRACKETED = re.compile(
    rf"(?:\[\[?|【)(?:\^|cite: ?|citation:|web:|(?:source|ref)\.? )?({_NUMBERS}){_PAGES}(?:\]\]?|】)", re.I
)
_RAISED = re.compile(
    r"⁽?[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,3}(?:(?:[,˒⁻] ?| )[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,3}){0,30}⁾?|[ⁱᵛˣˡ]+"
    r'|(?<=[.,”")])[ivxl]{2,7}\b'
)
POWER = re.compile(r"(?:(?<![^\W\d])(?:[kcdmµμn]?m|ft|in|mi|yd|[^\W\d])|(?<![\d.,])10|[⁰¹²³⁴-⁹⁻⁺])\Z")
_BARE = re.compile(
    r"""(?:[.!?]["”’')]{0,2}|。)([1-9]\d{0,2}(?:,[1-9]\d{0,2}){0,9})(?=\s+(?:[^\sa-z%]|[a-z][A-Z])|\s*\Z)"""
)
_BEFORE_A_FIGURE = re.compile(
    r"(?:\d|(?:\A|[\s($€£¥<>=≈~±+−.-])|(?<![\w.])[A-Za-z]"
    r"|\b(?i:nos?|nr|figs?|tab|vol|pp|ch|sec|art|para|eq|rs|rp|ver|approx|ca|jan|feb|aug|sept?|oct|nov|dec))\Z"
)
_ENDS_IN_FIGURE = re.compile(
    r"(?:\b(?:[Ii]n|[Bb]y|[Ss]ince|until|through|during|before|after|early|late|year|Q[1-4]|H[12]|January|February"
    r"|March|April|May|June|July|August|September|October|November|December)(?: \d\d?,)? (?:19|20)\d\d"
    r"|[$€£][\d,]+\.\d\d)\Z"
)
_NO_ADDRESS = re.compile(
    r"【[^【】†\n]{1,40}†[^【】\n]{0,200}】|:?contentReference\[oaicite:\d+\](?:\{index=\d+\})?|\[\^[^\[\]\s]{1,80}\]"
    r"|\ue200?(?:file)?cite(?:\ue202?turn\d+[a-z]+\d+(?:\ue202L[\dL-]+)?)+\ue201?"
)
_TOKEN = re.compile(r"turn\d+[a-z]+\d+")
_WIDGET = re.compile(r"\ue200(\w+)\ue202([^\ue200\ue201]*)\ue201")
_NAME = r"(?:(?:van|von|de|der|den|di|da|la|le) ){0,2}[^\W\da-z][\w'’.&-]{0,30}"
_AUTHORS = rf"{_NAME}(?:(?:,? (?:and|&|of|for(?: the)?|on) |,? ){_NAME}){{0,7}}(?: et al\.?)?"
_AUTHOR_YEAR = re.compile(
    rf"\s*(?:(?:see(?: also)?|e\.g\.|cf\.),? )?({_AUTHORS})(,?) ({YEAR}(?:, {YEAR})*)"
    r"(?:[,:] ?[\w. –-]{1,20})?\s*"
)
_PARENTHESES = re.compile(r"[(\[]([^()\[\]]{6,400})[)\]]")
_YEAR_ALONE = re.compile(rf" \(({YEAR}){_PAGES}\)")
_AUTHORS_BEFORE = re.compile(rf"(?<![\w'’.&-])({_AUTHORS})\Z")
_DATE_WORD = re.compile(
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?|Spring|Summer|Autumn|Fall|Winter|Q[1-4]|H[12]|FY|USD|EUR|GBP)\b"
)
_LABEL = re.compile(r"[\W_]*(?:\d{1,3}(?:\W+\d{1,3})*|source ?\d*|link|ref ?\d*)?[\W_]*", re.IGNORECASE)
_SITE = re.compile(r"\W?[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}(?: ?\+\d+)?\W?")
_OPENS = re.compile(
    r"(?:[(\[（]\s*(?:(?:sources?|see(?: also)?|via):? )?|\bsources?:\s*|\s[—–]\s)\Z", re.IGNORECASE
)
_CLOSES = re.compile(r"(?:,? [\w .]{0,12}\d{4})?\s*[)\]）]|\.?[ \t]*(?:\n|\Z)")
_AFTER_STOP = re.compile(r"""[.!?。]["”’')]*\s*\Z""")
_BEFORE_SENTENCE = re.compile(r"\.?[ \t]*(?:\n|\Z)|\s+(?:[A-Z][a-z]|A )")
_BETWEEN_LINKS = re.compile(r"[\s,;|]*(?:and )?")
_SAME_AGAIN = re.compile(r"\W*(?:ibid|id\.|ebd\.)", re.IGNORECASE)
_LONGEST_RANGE = 30
_REACH = 120


class CitationMark(Struct, frozen=True):
    """A stretch of text that cites something."""

    start: int
    end: int
    cited: list[Reference]
    stays: bool = False
    """Its words are part of the sentence, so they are kept, and the marker goes after the statement."""


class MarkFinder:
    """Finds the marks of one report."""

    def __init__(self, draft: Draft, lists: ReferenceLists, sources: Sources) -> None:
        self._lists, self._sources = lists, sources
        self._notes: dict[str, list[Reference]] = {}
        cited: list[Reference] = []
        for key, note in draft.notes.items():
            is_repeat = cited and _SAME_AGAIN.match(note.text) and not any(addresses_in(note))
            cited = self._notes[key] = cited if is_repeat else references_in(note, sources)
        text = "\n".join(words.text for words in words_in(draft.blocks))
        bracketed, raised, bare = (len(style.findall(text)) for style in (_BRACKETED, _RAISED, _BARE))
        self._takes_bare = lists.has_numbers and 2 * bare > bracketed + raised
        self._takes_raised = lists.has_numbers and 4 * raised > bracketed

    def marks_in(self, words: Words, position: int) -> list[CitationMark]:
        """Return the marks in order. `position` counts the blocks before these words."""
        taken = bytearray(len(words.text))
        for start, end, run in words.placed():
            if (run.code and not run.link) or run.struck:
                taken[start:end] = b"\1" * (end - start)
        marks = []
        for found in (
            self._notes_in(words),
            self._links(words),
            _without_address(words.text),
            self._bracketed(words.text, position),
            self._raised(words.text, position),
            self._authors(words.text),
            self._bare(words.text, position) if self._takes_bare else (),
        ):
            for mark in found:
                if taken.find(1, mark.start, mark.end) < 0:
                    taken[mark.start : mark.end] = b"\1" * (mark.end - mark.start)
                    marks.append(mark)
        return sorted(marks, key=lambda mark: mark.start)

    def _notes_in(self, words: Words) -> Iterator[CitationMark]:
        return (
            CitationMark(start, end, self._notes[run.note]) for start, end, run in words.placed() if run.note
        )

    def _links(self, words: Words) -> Iterator[CitationMark]:
        text = words.text
        groups: list[list[tuple[int, int, str]]] = []
        for link in sorted(addresses_in(words)):
            if groups and _BETWEEN_LINKS.fullmatch(text, groups[-1][-1][1], max(link[0], groups[-1][-1][1])):
                groups[-1].append(link)
            else:
                groups.append([link])
        for group in groups:
            before, last = text[max(group[0][0] - 24, 0) : group[0][0]], group[-1][1]
            stands_apart = bool(
                (_OPENS.search(before) and _CLOSES.match(text, last))
                or (text[group[0][0]] in "([" and text[last - 1] in ")]")
                or (
                    _AFTER_STOP.search(before)
                    and _BEFORE_SENTENCE.match(text, last)
                    and text[last - 1] != "."
                )
            )
            for start, end, address in group:
                label = text[start:end].strip()
                is_label = _LABEL.fullmatch(label.translate(LEVELLED)) and not _is_figure(text, start, end)
                is_mark = bool(is_label or ADDRESS.match(label) or _SITE.fullmatch(label))
                title = label.strip("()") if stands_apart and not is_mark else ""
                yield CitationMark(
                    start, end, [self._sources.reference(address, title)], not (is_mark or stands_apart)
                )

    def _listed(self, numbers: str, position: int) -> list[Reference]:
        cited = []
        for number in _spelled_out(numbers):
            cited += self._lists.numbered(number, position) or [unresolved(f"[{number}]")]
        return cited

    def _bracketed(self, text: str, position: int) -> Iterator[CitationMark]:
        for found in _BRACKETED.finditer(text):
            if all(len(each) < 4 or self._lists.numbered(each, position) for each in _spelled_out(found[1])):
                yield CitationMark(*found.span(), self._listed(found[1], position))

    def _raised(self, text: str, position: int) -> Iterator[CitationMark]:
        for found in _RAISED.finditer(text):
            numbers = found[0].translate(LEVELLED).strip("()")
            before = text[max(found.start() - 4, 0) : found.start()]
            follows_stop = before.rstrip().endswith((*'.,;:!?"”。', "\ufff9"))
            is_listed = self._takes_raised and self._lists.numbered(_spelled_out(numbers)[0], position)
            if (follows_stop and numbers[0].isdigit()) or (is_listed and not POWER.search(before)):
                yield CitationMark(*found.span(), self._listed(numbers, position))

    def _bare(self, text: str, position: int) -> Iterator[CitationMark]:
        for found in _BARE.finditer(text):
            before = text[max(found.start() - 24, 0) : found.start()]
            may_be_figure = text[found.start(1) - 1] == "." and _BEFORE_A_FIGURE.search(before)
            if not may_be_figure or _ENDS_IN_FIGURE.search(before):
                is_listed = all(self._lists.numbered(each, position) for each in _spelled_out(found[1]))
                if is_listed or not may_be_figure:
                    yield CitationMark(*found.span(1), self._listed(found[1], position))

    def _authors(self, text: str) -> Iterator[CitationMark]:
        for found in _PARENTHESES.finditer(text):
            works = [self._works(part) for part in found[1].split(";")]
            if all(works):
                yield CitationMark(*found.span(), [reference for cited in works for reference in cited])
        for found in _YEAR_ALONE.finditer(text):
            named = _AUTHORS_BEFORE.search(text, max(found.start() - _REACH, 0), found.start())
            names = re.sub(r"['’]s\Z", "", named[1]).split() if named else []
            # The sentence's first word has a capital too, so try without it.
            attempts = (self._lists.written_by(" ".join(names[at:]), found[1]) for at in range(len(names)))
            if cited := next(filter(None, attempts), None):
                yield CitationMark(*found.span(), cited, stays=True)

    def _works(self, part: str) -> list[Reference]:
        found = _AUTHOR_YEAR.fullmatch(part) if re.search(YEAR, part) else None
        if not found:
            return []
        authors, comma, years = found.groups()
        is_surely_cited = (comma or "et al" in authors) and not _DATE_WORD.match(authors)
        cited = []
        for year in years.split(", "):
            mark = [unresolved(f"({authors}, {year})")] if is_surely_cited else []
            cited += self._lists.written_by(authors, year) or mark
        return cited


def widgets_in(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield each place where ChatGPT drew something other than a citation, with the words that it showed."""
    for found in _WIDGET.finditer(text):
        if not found[1].endswith("cite"):
            try:
                shown = str(json.loads(found[2])[1]) if found[1].endswith("entity") else ""
            except (ValueError, LookupError, TypeError):
                shown = ""
            yield found.start(), found.end(), shown


def _without_address(text: str) -> Iterator[CitationMark]:
    for found in _NO_ADDRESS.finditer(text):
        marks = [f"cite{token}" for token in _TOKEN.findall(found[0])] or [found[0]]
        yield CitationMark(*found.span(), list(map(unresolved, marks)))


def _is_figure(text: str, start: int, end: int) -> bool:
    """Tell whether a linked number belongs to its sentence, as in "rose 12%" or "has 40 shops"."""
    label = text[start:end].strip()
    if re.search(r"[%$€£¥]|\d[.,]\d{3}|\d\.\d", label):
        return True
    return (
        label.isdecimal()
        and re.fullmatch(r"\w  [a-z]", text[max(start - 2, 0) : start] + text[end : end + 2]) is not None
    )


def _spelled_out(numbers: str) -> list[str]:
    """Return each number of a mark such as `1, 3–5`."""
    spelled: list[str] = []
    for first, last in re.findall(r"(\w+)(?:\s?[–—-]\s?(\d+))?", numbers):
        is_range = last and 0 < int(last) - int(first) <= _LONGEST_RANGE
        spelled += map(str, range(int(first), int(last) + 1)) if is_range else filter(None, (first, last))
    return spelled
