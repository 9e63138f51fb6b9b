"""A quote is often several pieces of a page, joined by dots, pipes or ellipses."""

import re

from msgspec import Struct

from desktop_app.evidence.matching.folding import Folded
from desktop_app.model.quotes import clean_quote, without_links

_JOINT = re.compile(r"(\[?(?:\.{3,}|…)\]?|\n\s*\n)|\s·\s|[|\n]")
_SERVICE_LABEL = re.compile(r"\ABREAKING NEWS: (?=.*\n\n)")  # Put before the headline of some articles.


class QuotePart(Struct, frozen=True):
    """A stretch of a quote that must stand unbroken on the page."""

    folded: Folded
    elided: bool
    """An ellipsis or a blank line comes before it, so anything may have been left out there."""
    lead: str
    """What the key dropped since the piece before, such as the dash of an empty cell."""
    cut: bool
    """It may end inside a word or number."""
    trails_off: bool
    """An ellipsis comes after it."""

    @property
    def key(self) -> str:
        return self.folded.key


def split_quote(cited_text: str) -> list[QuotePart]:
    text, was_cut = clean_quote(cited_text)
    was_cut = was_cut or text.endswith("…")
    parts = _JOINT.split(_SERVICE_LABEL.sub("", without_links(text.removesuffix("…"))))
    pieces = []
    elided, lead = False, ""
    for index in range(0, len(parts), 2):
        part = parts[index]
        elided = elided or bool(index and parts[index - 1])
        if (folded := Folded(part)).key:
            is_last = index == len(parts) - 1
            cut = was_cut and is_last and not part[-1].isspace()
            trails_off = was_cut if is_last else bool(parts[index + 1])
            pieces.append(QuotePart(folded, elided, f"{lead} {folded.dropped_before(0)}", cut, trails_off))
            elided, lead = False, folded.dropped_before(len(folded.key))
        else:
            lead += f" {part}"
    return pieces
