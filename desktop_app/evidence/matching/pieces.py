"""A quote is often several pieces of a page, joined by dots, pipes or ellipses."""

import re

from msgspec import Struct

from desktop_app.evidence.matching.folding import Folded
from desktop_app.model.quotes import FROM_FRAGMENT, clean_quote, without_links

_JOINT = re.compile(r"(\[?(?:\.{3,}|…)\]?|\n\s*\n)|\s·\s|[|\n]")
_SHORTEST_PASSAGE = 12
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
    opens_passage: bool
    """A blank line comes before it."""
    is_fragment: bool = False
    """It only marks an end of a passage, so it may be cut at any sign, and what lies between is meant too."""

    @property
    def key(self) -> str:
        return self.folded.key


def split_quote(cited_text: str) -> list[QuotePart]:
    text, was_cut = clean_quote(cited_text)
    was_cut = was_cut or text.endswith("…")
    parts = _JOINT.split(_SERVICE_LABEL.sub("", without_links(text.removesuffix("…"))))
    pieces = []
    is_fragment = cited_text.startswith(FROM_FRAGMENT)
    elided, opens_passage, lead = False, False, ""
    for index in range(0, len(parts), 2):
        part = parts[index]
        elided = elided or bool(index and parts[index - 1])
        opens_passage = opens_passage or bool(index and "\n" in (parts[index - 1] or ""))
        if (folded := Folded(part)).key:
            is_last = index == len(parts) - 1
            cut = was_cut and is_last and not part[-1].isspace()
            trails_off = was_cut if is_last else bool(parts[index + 1])
            lead = f"{lead} {folded.dropped_before(0)}"
            pieces.append(QuotePart(folded, elided, lead, cut, trails_off, opens_passage, is_fragment))
            elided, opens_passage, lead = False, False, folded.dropped_before(len(folded.key))
        else:
            lead += f" {part}"
    return pieces


def passages_of(pieces: list[QuotePart]) -> list[list[QuotePart]]:
    """Split a quote at its blank lines. The service's passages may repeat each other, or be out of order.

    A few words or a figure say nothing by themselves, so they stay with their neighbour.
    """
    passages: list[list[QuotePart]] = []
    for piece in pieces:
        if piece.opens_passage or not passages:
            passages.append([])
        passages[-1].append(piece)
    standing: list[list[QuotePart]] = []
    for passage in passages:
        if standing and not (_stands_alone(passage) and _stands_alone(standing[-1])):
            standing[-1] += passage
        else:
            standing.append(passage)
    return standing


def _stands_alone(passage: list[QuotePart]) -> bool:
    letters = "".join(filter(str.isalpha, "".join(piece.key for piece in passage)))
    is_cut_word = passage[-1].cut and not any(map(str.isdecimal, passage[-1].key))
    return is_cut_word or len(letters.encode()) >= _SHORTEST_PASSAGE
