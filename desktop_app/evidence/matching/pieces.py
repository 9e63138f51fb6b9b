"""A quote is often several pieces of a page, joined by dots, pipes or ellipses."""

import re

from msgspec import Struct

from desktop_app.evidence.matching.folding import Folded
from desktop_app.model.quotes import clean_quote, without_links

_JOINT = re.compile(r"(\[?(?:\.{3,}|…)\]?|\n\s*\n)|\s·\s|[|\n]")
_SERVICE_LABEL = re.compile(r"\ABREAKING NEWS: (?=.*\n\n)")  # Put before the headline of some articles.


class Piece(Struct, frozen=True):
    folded: Folded
    elided: bool
    """An ellipsis or a blank line comes before it, so anything may have been left out there."""
    cut: bool = False
    """It may end inside a word or number."""

    @property
    def key(self) -> str:
        return self.folded.key


def split_quote(cited_text: str) -> list[Piece]:
    text, was_cut = clean_quote(cited_text)
    was_cut = was_cut or text.endswith("…")
    parts = _JOINT.split(_SERVICE_LABEL.sub("", without_links(text.removesuffix("…"))))
    pieces = []
    elided = False
    for index in range(0, len(parts), 2):
        part = parts[index]
        elided = elided or bool(index and parts[index - 1])
        if (folded := Folded(part)).key:
            pieces.append(
                Piece(folded, elided, was_cut and index == len(parts) - 1 and not part[-1].isspace())
            )
            elided = False
    return pieces
