"""An editable document of claims. A research run writes one, and an outside report is read into one.

The text is stored as a tree and not as Markdown, so nothing that is typed can turn into a marker. A cited
claim is the text that carries its id, and the `Marker` after it. Its citations are kept apart from the text,
and outlast it, so that undo, paste and an earlier version all find them again.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from msgspec import Struct, field, structs

from desktop_app.model.checks import Copy, Decision
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.model.conversation import Summary
from desktop_app.model.ids import now
from desktop_app.model.sources import Attachment, Source
from desktop_app.text.markdown.runs import runs_of
from desktop_app.text.markdown.tree import Document, Marker


class Reference(Struct, frozen=True, omit_defaults=True):
    """A citation as a memo stores it: without its number, which belongs to the source."""

    source: Source
    quote: str = ""
    pdf_page: int | None = None


class Memo(ClaimHolder, kw_only=True, weakref=True):
    """The record of a memo. Change it through `research.memos`, which saves it and checks what changed."""

    title: str
    project_id: str | None = None
    capture: bool | None = None
    """Whether cited pages are downloaded. None follows the project, then Settings."""
    created_at: datetime = field(default_factory=now)
    updated_at: datetime = field(default_factory=now)
    revision: int = 0
    """That of the stored text which `body` is, or is an edit of."""
    body: Document = ()
    references: dict[int, tuple[Reference, ...]] = field(default_factory=dict)
    """By `Claim.id`."""
    numbers: dict[str, int] = field(default_factory=dict)
    """Source numbers by `Source.key`: given at the first citation, and kept for good."""
    original: Attachment | None = None
    """The outside report that it was read from, unchanged."""

    def cite(self, references: Sequence[Reference], claim_id: int | None = None) -> int:
        """Give a claim its citations, and return its id, which is a new one unless it is given."""
        while claim_id is None:
            drawn = random.SystemRandom().randrange(2**30)  # Two windows may add claims at once.
            claim_id = None if drawn in self.references else drawn
        for reference in references:
            if reference.source.key not in self.numbers:
                self.numbers[reference.source.key] = max(self.numbers.values(), default=0) + 1
        # The memo keeps a copy of a page that Claude read, so the text need not stand in each citation too.
        self.references[claim_id] = tuple(
            structs.replace(each, source=structs.replace(each.source, fetched=None)) for each in references
        )
        self.derived.pop("claims", None)
        return claim_id

    def copies(self) -> list[Copy]:
        sources = (each.source for cited in self.references.values() for each in cited)
        files = (self.original, *(source.attachment for source in sources))
        return [*(each.copy for each in files if each), *super().copies()]


class Version(Struct, frozen=True):
    """An earlier text of a memo."""

    id: str
    at: datetime
    """When that text was last edited."""
    reason: str = ""
    """Why it was kept, as in `Before Claude's draft`. It is empty for those that are kept as time passes."""


@dataclass(frozen=True, eq=False)
class CitedMemo(CitedText):
    """A memo as the checks, the side panel and the exporters see it."""

    memo: Memo

    @property
    def holder(self) -> Memo:
        return self.memo

    @property
    def filed_in(self) -> Memo:
        return self.memo

    @property
    def written(self) -> Document:
        return self.memo.body

    @property
    def written_at(self) -> datetime:
        return self.memo.updated_at

    @property
    def unsourced(self) -> list[Claim]:
        return [claim for claim in super().unsourced if not self.is_own_view(claim)]

    def is_own_view(self, claim: Claim) -> bool:
        """Say whether the analyst stands behind a statement that has no source, by having accepted it."""
        review = self.memo.reviews.get(claim.id)
        return not claim.citations and review is not None and review.decision is Decision.ACCEPTED

    @property
    def cited_claims(self) -> Mapping[int, Claim]:
        memo = self.memo
        body, known = memo.derived.get("claims", (None, {}))
        if body is not memo.body:
            claims = {}
            for claim_id, words in marked_words(memo.body).items():
                was = known.get(claim_id)
                if was and was.markdown == words:
                    claims[claim_id] = was
                elif memo.references.get(claim_id):
                    claims[claim_id] = Claim(claim_id, words, _citations(memo, claim_id))
            memo.derived["claims"] = memo.body, claims
        found: dict[int, Claim] = memo.derived["claims"][1]
        return found


def marked_words(body: Document) -> dict[int, str]:
    """Return the words of each claim that has its marker, by id, in the order of the markers."""
    words: dict[int, str] = {}
    order: dict[int, None] = {}
    for part in chain.from_iterable(runs_of(body)):
        if isinstance(part, Marker):
            order[part.claim] = None
        elif part.claim is not None:
            words[part.claim] = words.get(part.claim, "") + part.text
    return {claim_id: words.get(claim_id, "") for claim_id in order}


def still_held(memos: Sequence[Summary]) -> str:
    """Say what a deletion leaves behind in the memos that drew on what was deleted."""
    titles = ", ".join(f"“{memo.title}”" for memo in memos)
    who = f"The memo {titles} still holds" if len(memos) == 1 else f"The memos {titles} still hold"
    return f"{who} the text that was added from it, with its quotes, notes and page copies."


def corrected_claims(body: Document) -> set[int]:
    """Return the claims that hold words which the analyst put in place of Claude's."""
    texts = (part for run in runs_of(body) for part in run if not isinstance(part, Marker))
    return {part.claim for part in texts if part.corrected and part.claim is not None}


def _citations(memo: Memo, claim_id: int) -> tuple[Citation, ...]:
    return tuple(
        Citation(claim_id, position, memo.numbers[each.source.key], each.source, each.quote, each.pdf_page)
        for position, each in enumerate(memo.references[claim_id])
    )
