"""What every rule is handed, and what it hands back."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from desktop_app.evidence.claims.sentences import PageSentences
from desktop_app.evidence.claims.statement import Statement
from desktop_app.model.checks import Conflict
from desktop_app.text.figures import Figure
from desktop_app.text.spans import Span

_SIDE = 4  # Words.


class Stretch(Protocol):
    """A figure, term, name or direction in a statement."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class Clash(NamedTuple):
    """A conflict, with its place in the claim."""

    place: Span
    conflict: Conflict
    is_firm: bool = True
    """Whether the page's words surely stand in the claim's place. If not, the claim is only unbacked."""

    def as_doubt(self) -> "Clash":
        return self._replace(is_firm=False)


class ClaimOnPage(NamedTuple):
    """A claim beside the part of a page that it rests on."""

    claim: Statement
    asked: Statement
    """The question, whose words the page need not repeat."""
    leading: list[Statement]
    """The sentences that the claim restates. Only these can speak against it."""
    nearby: list[Statement]
    """Those, the quote's, their neighbours and the closest. Any of them can speak for it."""
    quoted: list[Statement]
    shares_language: bool
    page: PageSentences
    likeness: Callable[[Statement], float]
    stating: Callable[[Figure], list[Statement]]
    """Returns the sentences of the whole page that give a figure of the claim, the closest first."""
    read: Callable[[int], Statement]

    @property
    def has_quote(self) -> bool:
        return bool(self.quoted)

    def clash(self, ours: Span, sentence: Statement, theirs: Span, wording: str = "") -> Clash:
        """Set words of the claim against words of a sentence, or against a `wording` of them."""
        on_page = wording or " ".join(sentence.text[slice(*theirs)].split())
        span = (sentence.start + theirs[0], sentence.start + theirs[1])
        return Clash(ours, Conflict(self.claim.text[slice(*ours)], on_page, span))

    def shared_neighbours(self, ours: Stretch, sentence: Statement, theirs: Stretch, reach: int) -> int:
        """Count the words that stand on the same side of both stretches, within `reach` words."""
        in_claim = self.claim.beside(ours.start, ours.end, reach)
        on_page = sentence.beside(theirs.start, theirs.end, reach)
        return sum(len(one & other) for one, other in zip(in_claim, on_page, strict=True))

    def is_crossed(self, ours: Stretch, sentence: Statement, theirs: Stretch) -> bool:
        """Tell whether two sides have changed places: if the euro rose against the yen, the yen fell."""
        our_lead, our_tail = self.claim.beside(ours.start, ours.end, _SIDE)
        their_lead, their_tail = sentence.beside(theirs.start, theirs.end, _SIDE)
        moved_back, moved_on = (
            any(map(str.isalpha, each)) for each in (our_tail & their_lead, our_lead & their_tail)
        )
        is_displaced = any(
            map(str.isalpha, their_lead & self.claim.beside(ours.start, ours.end, 2 * _SIDE)[1])
        )
        if is_displaced and our_lead and not our_lead & sentence.stems:
            return True  # As in "retention is at its highest, with churn down".
        is_comparison = " than " in self.claim.text[ours.end :]
        return moved_back and (is_comparison or (moved_on and not our_lead & their_lead))


def span_of(*stretches: Stretch) -> Span:
    return min(each.start for each in stretches), max(each.end for each in stretches)
