"""Takes the footnotes out of a PDF report's pages, and ties each to the raised number that calls it."""

import re

from msgspec.structs import replace

from desktop_app.evidence.reports.draft import NOTE_MARK, DraftRun, Words
from desktop_app.evidence.reports.marks import POWER
from desktop_app.evidence.reports.pdf_flow import FOOTNOTE, unwrapped
from desktop_app.evidence.reports.pdf_text import (
    Printed,
    PrintedLine,
    all_lines,
    loose_lines,
)
from desktop_app.evidence.reports.reference_lists import LEVELLED

_RAISED_NUMBER = re.compile(r"[⁰¹²³⁴-⁹]+")


def _raised_in(page: Printed) -> dict[str, float]:
    """Return each raised number, with the size of its line."""
    lines = all_lines(page)
    return {
        mark.translate(LEVELLED): line.size
        for line in lines
        for mark in _RAISED_NUMBER.findall(line.words.text)
    }


def without_footnotes(page: Printed, before: Printed, index: int, notes: dict[str, Words]) -> Printed:
    """Move the page's footnotes to `notes`. Their marks are above them, or on the page before."""
    raised = _raised_in(before)
    start = None
    for at, block in enumerate(page):
        if _opens_footnotes(page[at:], raised):
            start = at
            break
        raised |= _raised_in([block])
    if start is None:
        return page
    own: dict[str, list[PrintedLine]] = {}
    lines: list[PrintedLine] = []
    for line in loose_lines(page[start:]):
        found = FOOTNOTE.match(line.words.text)
        if found and (number := found[1].translate(LEVELLED)) in raised and number not in own:
            lines = own[number] = []
            line = replace(line, words=Words(line.words.cut(found.end(), len(line.words.text))))
        lines.append(line)
    notes |= {f"{index} {number}": unwrapped(lines) for number, lines in own.items()}
    for line in all_lines([*before, *page[:start]]):
        runs, reached = [], 0
        for mark in _RAISED_NUMBER.finditer(line.words.text):
            number = mark[0].translate(LEVELLED)
            if number in own and not POWER.search(line.words.text[: mark.start()]):
                runs += [
                    *line.words.cut(reached, mark.start()),
                    DraftRun(NOTE_MARK, note=f"{index} {number}"),
                ]
                reached = mark.end()
        line.words = Words([*runs, *line.words.cut(reached, len(line.words.text))])
    return page[:start]


def _opens_footnotes(rest: Printed, raised: dict[str, float]) -> bool:
    """Tell whether the rest of a page is notes, all under numbers that were raised above them."""
    first = rest[0]
    if not isinstance(first, PrintedLine) or not (found := FOOTNOTE.match(first.words.text)):
        return False
    number, lines = found[1].translate(LEVELLED), loose_lines(rest)
    if number not in raised or first.words.runs[0].link or len(lines) < len(rest):
        return False
    for line in lines[1:]:
        following = FOOTNOTE.match(line.words.text)
        if following and following[1].translate(LEVELLED) == str(int(number) + 1):
            number = str(int(number) + 1)
    is_set_apart = first.size < 0.95 * raised.get(number, 0) or (number in raised and not found[1].isascii())
    return is_set_apart and all(line.size < 1.05 * first.size for line in lines)
