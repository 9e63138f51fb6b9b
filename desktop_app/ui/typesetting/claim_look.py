"""How a claim is shown in running text: its pills, and which of its words are underlined."""

import re
from collections.abc import Iterator

from msgspec import Struct

from desktop_app.model.claims import Citation
from desktop_app.model.standing import Standing
from desktop_app.text.markdown.runs import MARKER, spans_of
from desktop_app.text.markdown.tree import Inlines
from desktop_app.text.spans import Span

_OPENS = re.compile(r"(?<![\dA-Za-z])(?<!\d[.,])")
_CLOSES = re.compile(r"(?![.,]?\d)(?!(?<=[A-Za-z])[a-z])")
_SPACE = re.compile(rf"[\s{MARKER}]+")


class NoSource(Struct, frozen=True):
    """Stands in for the citation of a claim that has none."""

    claim_id: int


class MarkerPill(Struct, frozen=True):
    """The pill that stands for one citation in running text, or for the lack of any."""

    citation: Citation | NoSource
    standing: Standing
    is_rechecking: bool = False
    """Whether its claim has been edited, and not yet checked again."""
    is_own_view: bool = False

    @property
    def label(self) -> str:
        if self.is_own_view:
            return "my view"
        if self.is_rechecking and isinstance(self.citation, Citation):
            return f"{self.citation.number} rechecking"
        name = self.citation.number if isinstance(self.citation, Citation) else "no source"
        return f"{name} {self.standing.sign}".rstrip()


class ClaimLook(Struct, frozen=True):
    pills: tuple[MarkerPill, ...] = ()
    doubts: tuple[tuple[str, str], ...] = ()
    """The words to underline, each with the reason."""
    is_unsourced: bool = False


def claim_spans(inlines: Inlines) -> dict[int, Span]:
    found: dict[int, Span] = {}
    for start, end, span in spans_of(inlines):
        if span.claim is not None:
            found[span.claim] = found.get(span.claim, (start, end))[0], end
    return found


def doubted_words(text: str, start: int, end: int, look: ClaimLook) -> Iterator[tuple[Span, str]]:
    """Find the doubted words. Compiling a pattern for each would take longer than laying out the text."""
    for phrase, reason in look.doubts:
        words, at = phrase.split(), start
        while words and (at := text.find(words[0], at, end)) >= 0:
            stop = _end_of_words(words, text, at, end)
            if stop:
                yield (at, stop), reason
            at = stop or at + 1


def _end_of_words(words: list[str], text: str, start: int, end: int) -> int | None:
    """Return where the words end, if they stand at `start` and are not part of a longer word or figure."""
    if not _OPENS.match(text, start):
        return None
    at = start + len(words[0])
    for word in words[1:]:
        space = _SPACE.match(text, at, end)
        if not space or not text.startswith(word, space.end(), end):
            return None
        at = space.end() + len(word)
    return at if _CLOSES.match(text, at, end) else None
