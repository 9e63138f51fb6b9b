"""Turns the marks of a paragraph or cell into markers, each on the statement that it follows."""

import re
from bisect import bisect_left, bisect_right
from itertools import groupby

from msgspec.structs import replace

from desktop_app.evidence.reports.draft import DraftRun, Words
from desktop_app.evidence.reports.marks import CitationMark
from desktop_app.model.memos.memo import Reference
from desktop_app.model.quotes import FROM_ANY_SOURCE
from desktop_app.text.markdown.runs import MARKER
from desktop_app.text.markdown.statements import SOURCE_LABEL
from desktop_app.text.markdown.tree import Inlines, Marker, Text
from desktop_app.text.plain import one_line, printable
from desktop_app.text.sentences import sentence_spans

_BETWEEN_MARKS = re.compile(r"[\s,;，、|()\[\]]*(?:and )?")
_LEAD_IN = r"(?:\b(?:sources?|see(?: also)?|via|refs?|quellen?|fuentes?|来源)[:：]?\s*)"
_OPENING = re.compile(rf"[(\[（⁽]\s*{_LEAD_IN}?\Z", re.IGNORECASE)
_CLOSING = re.compile(r"(?:,? [\w .]{0,12}\d{4})?\s*[)\]）⁾]")
_ANNOUNCED = re.compile(rf"(?:(?:\A|(?<=[.!?。\n]))\s*{_LEAD_IN}|\s[—–]\s*)\Z", re.IGNORECASE)
_QUOTATION = re.compile(
    r'“([^“”]{1,1500})”|(?<!\w)"([^"]{1,1500})"(?!\w)|„([^„“]{1,1500})“|«([^«»]{1,1500})»|「([^「」]{1,1500})」'
    r"|(?<!\w)‘((?:[^‘’]|’(?=\w)){1,1500})’(?!\w)"
)
_SPACE_BEFORE_SIGN = re.compile(r" [.,;:!?)](?!\w)")
_INSERTION = re.compile(r"\w*\[[^\[\]]*\]\w*")
_FEWEST_QUOTED_WORDS = 4
"""Fewer are more often a term or a figure of speech than a quotation."""
_REACH = 24
_LONGEST_SOURCE_LINE = 400


class Claims:
    """Collects the claims of one report. Their ids count from 1, in reading order."""

    def __init__(self) -> None:
        self.references: dict[int, tuple[Reference, ...]] = {}

    def marked(self, words: Words, marks: list[CitationMark]) -> Inlines:
        """Return the words without their marks, and with a marker after each statement that had any."""
        if not marks:
            return tuple(texts(words.runs))
        words, cited_at = _without_marks(words, marks)
        text = words.text
        starts = [start for start, _ in sentence_spans(text)] or [0]
        quotations = [found for found in _QUOTATION.finditer(text) if _quote_in(found)]
        parts: list[Text | Marker] = []
        reached = 0
        for end, cited in sorted(cited_at.items()):
            start = max(starts[max(bisect_left(starts, end) - 1, 0)], reached)
            # Those that end in the statement, or just after its mark.
            first = bisect_right(quotations, start + 2 if start else 0, key=re.Match.end)
            last = bisect_right(quotations, end + 3, key=re.Match.end)
            quoted = quotations[first:last]
            if quoted and quoted[0].start() < start:
                start = max(starts[bisect_right(starts, quoted[0].start()) - 1], reached)
            if start == reached > 0:
                start = end - len(text[start:end].lstrip(" ,;:"))
            claim = self.add(cited, [_quote_in(each) for each in quoted])
            parts += [*texts(words.cut(reached, start)), *texts(words.cut(start, end), claim), Marker(claim)]
            reached = end + 1
        return (*parts, *texts(words.cut(reached, len(text))))

    def add(self, cited: list[Reference], quotations: list[str]) -> int:
        """Note a claim's citations, and return its id."""
        quote = "\n\n".join(quotations)
        if quote and len({each.source.key for each in cited}) > 1:
            quote = FROM_ANY_SOURCE + quote
        claim = len(self.references) + 1
        self.references[claim] = tuple(
            dict.fromkeys(replace(each, quote=each.quote or quote) for each in cited)
        )
        return claim


def texts(runs: list[DraftRun], claim: int | None = None) -> list[Text]:
    """Return the runs as a memo has them. Their links are citations now."""
    return [
        Text(printable("".join(run.text for run in alike)), *look, claim=claim)
        for look, alike in groupby(runs, key=lambda run: (run.bold, run.italic, run.code, run.struck))
    ]


def has_only_marks(words: Words, marks: list[CitationMark]) -> bool:
    """Tell whether the words make no statement of their own, like `Source: [3]`."""
    return bool(marks) and not any(map(str.isalnum, _without_marks(words, marks)[0].text))


def is_source_line(words: Words, marks: list[CitationMark]) -> bool:
    """Tell whether the words only credit what stands above them, like `Source: Port authority [3]`."""
    is_credit = SOURCE_LABEL.match(words.text) and len(words.text) <= _LONGEST_SOURCE_LINE
    return bool(marks and is_credit) or has_only_marks(words, marks)


def unmarked(words: Words, marks: list[CitationMark]) -> Inlines:
    """Return the words without their marks, citing nothing."""
    return tuple(
        texts(
            [replace(run, text=run.text.replace(MARKER, "")) for run in _without_marks(words, marks)[0].runs]
        )
    )


def _without_marks(words: Words, marks: list[CitationMark]) -> tuple[Words, dict[int, list[Reference]]]:
    """Return the words with one `MARKER` for each group of marks, and what is cited at each of those."""
    runs: list[DraftRun] = []
    cited_at: dict[int, list[Reference]] = {}
    staying: list[tuple[int, list[Reference]]] = []
    reached = length = 0
    for mark in _grouped(words.text, marks):
        start = max(mark.start, reached)
        if mark.stays:
            staying.append((length + start - reached, mark.cited))
            continue
        start = reached + len(words.text[reached:start].rstrip())
        runs += words.cut(reached, start)
        length += start - reached
        if start == reached and length - 1 in cited_at:
            cited_at[length - 1] += mark.cited
        else:
            cited_at[length] = list(mark.cited)
            runs.append(DraftRun(MARKER))
            length += 1
        reached = mark.end
        if words.text[reached : reached + 1].isalnum() and words.text[reached] < "\u2e80":
            runs.append(DraftRun(" "))
            length += 1
    words = Words([*runs, *words.cut(reached, len(words.text))])
    return _with_staying(words, cited_at, staying) if staying else (words, cited_at)


def _with_staying(
    words: Words, cited_at: dict[int, list[Reference]], staying: list[tuple[int, list[Reference]]]
) -> tuple[Words, dict[int, list[Reference]]]:
    """Cite linked words at the next marker of their sentence, or at a new one after it."""
    ends, markers = [end for _, end in sentence_spans(words.text)], sorted(cited_at)
    added: dict[int, list[Reference]] = {}
    for offset, cited in reversed(staying):
        end = ends[min(bisect_right(ends, offset + 1), len(ends) - 1)]
        following = bisect_left(markers, offset)
        if following < len(markers) and markers[following] < end:
            cited_at[markers[following]][:0] = cited
        else:
            added.setdefault(end, [])[:0] = cited
    runs: list[DraftRun] = []
    places = sorted(added)
    for start, end in zip([0, *places], places, strict=False):
        runs += [*words.cut(start, end), DraftRun(MARKER)]
    moved = {offset + bisect_right(places, offset): cited for offset, cited in cited_at.items()}
    moved |= {offset + count: added[offset] for count, offset in enumerate(places)}
    return Words([*runs, *words.cut(places[-1] if places else 0, len(words.text))]), moved


def _grouped(text: str, marks: list[CitationMark]) -> list[CitationMark]:
    """Join neighbouring marks, and take in the brackets and the "Source:" that belong to them."""
    groups: list[CitationMark] = []
    for mark in marks:
        last = groups[-1] if groups and not groups[-1].stays and not mark.stays else None
        if (
            last
            and _BETWEEN_MARKS.fullmatch(text, last.end, mark.start)
            and _is_balanced(text[last.end : mark.start])
        ):
            last.cited.extend(mark.cited)
            groups[-1] = replace(last, end=mark.end)
        else:
            groups.append(replace(mark, cited=list(mark.cited)))
    return [group if group.stays else _widened(text, group) for group in groups]


def _is_balanced(between: str) -> bool:
    return between.count("(") == between.count(")")


def _widened(text: str, mark: CitationMark) -> CitationMark:
    start, end = mark.start, mark.end
    while (opening := _OPENING.search(text, max(start - _REACH, 0), start)) and (
        closing := _CLOSING.match(text, end)
    ):
        start, end = opening.start(), closing.end()
    if announced := _ANNOUNCED.search(text, max(start - _REACH, 0), start):
        start = announced.start()
    if _SPACE_BEFORE_SIGN.match(text, end):
        end += 1
    if text[end : end + 1] == "." and text[max(start - _REACH, 0) : start].rstrip().endswith("."):
        end += 1
    return replace(mark, start=start, end=end)


def _quote_in(quotation: re.Match[str]) -> str:
    """Return the quoted words, without those that the writer put in. Too few count as none."""
    words = one_line(quotation[quotation.lastindex or 0].replace(MARKER, ""))
    count = len(words.split()) + sum(each >= "\u2e80" for each in words) // 3
    return _INSERTION.sub("…", words).strip(" ,;") if count >= _FEWEST_QUOTED_WORDS else ""
