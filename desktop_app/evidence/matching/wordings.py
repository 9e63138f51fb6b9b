"""The forms in which a page may fairly be quoted. Each has the page's own offsets, with spaces for gaps."""

import re
from collections.abc import Iterable

from desktop_app.model.pages.page import LineKind, Page
from desktop_app.text.marks import STRUCK, STRUCK_OPENING
from desktop_app.text.spans import Span

_NUMBER_IN_CELL = re.compile(r"(?<![^\t\xa0])\d{1,2}\.(?= \D)")
_RAISED = "⁰¹²³⁴-⁹"
_NOTE_MARK = re.compile(
    rf"(?=[\[⁽{_RAISED}ᵃᵇᶜᵈᵉ])(?:\[(?:note )?\d{{1,3}}\]|\[[a-z]\]|⁽[^⁾\s]{{1,3}}⁾"
    # Not a power: those follow `10`, one digit, a bracket, a lone letter or a unit.
    rf"|(?:(?<=[^\W\d{_RAISED}]{{3}})|(?<=[.,;:%”\"’])|(?<=\d\d)(?<!\b10))"
    rf"(?:[{_RAISED}]{{1,3}}(?:,[{_RAISED}]{{1,3}})*|[ᵃᵇᶜᵈᵉ])(?![{_RAISED}]))"
)


def blanked(text: str, spans: Iterable[Span]) -> str:
    """Return the text with spaces in place of the spans, which are in order."""
    parts, reached = [], 0
    for start, end in spans:
        parts += [text[reached:start], " " * (end - start)]
        reached = end
    return "".join(parts) + text[reached:]


def list_numbers(page: Page) -> list[Span]:
    """Return where the numbers of list items are. Most extractors leave them out."""
    spans = []
    if LineKind.NUMBERED_ITEM in page.kinds or page.tables:
        for line in page.lines():
            if line.kind is LineKind.NUMBERED_ITEM:
                spans.append((line.start, line.start + max(line.text.find(" "), 0)))
            elif line.kind is LineKind.TABLE_ROW and ". " in line.text:
                found = _NUMBER_IN_CELL.finditer(line.text)
                spans += [(line.start + number.start(), line.start + number.end()) for number in found]
    return spans


def without_note_marks(text: str) -> str:
    return _NOTE_MARK.sub(lambda mark: " " * len(mark[0]), text)


def with_struck_words(text: str) -> str:
    """Return the text as an extractor has it, which cannot see the line through a word."""
    return STRUCK.sub(lambda mark: f"{' ' * len(STRUCK_OPENING)}{mark[1]} ", text)
