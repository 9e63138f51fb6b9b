"""What the Source tab is about: a citation, a claim with no source, an uncited result, or a copy alone."""

from msgspec import Struct

from desktop_app.model.checks import NOT_CHECKED, Check, Copy
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation
from desktop_app.model.searches import Result, Search
from desktop_app.model.sources import Attachment, Source
from desktop_app.model.standing import check_of
from desktop_app.text.spans import Span
from desktop_app.ui.panel.claim_order import ClaimKey


class OpenSource(Struct, frozen=True, eq=False):
    """The open source. Its check and copy are looked up each time, since they arrive while it is open."""

    title: str
    url: str | None
    text: CitedText | None = None
    citation: Citation | None = None
    claim_id: int | None = None
    found: tuple[Search, Result] | None = None
    stored: Copy | None = None
    words: str = ""
    """What to scroll to where there is no quote."""
    place: Span | None = None
    """A figure on the page, to open at in place of the quote."""

    @classmethod
    def of_claim(cls, text: CitedText, claim_id: int, citation: Citation | None) -> "OpenSource":
        if citation is None:
            return cls("No source", None, text, claim_id=claim_id)
        source = citation.source
        return cls(source.title, source.url, text, citation, claim_id, text.find_result(source.url))

    @property
    def claim_key(self) -> ClaimKey | None:
        return (self.text.id, self.claim_id) if self.text and self.claim_id is not None else None

    @property
    def check(self) -> Check:
        return check_of(self.text.holder, self.citation) if self.text and self.citation else NOT_CHECKED

    @property
    def copy(self) -> Copy | None:
        attachment = self.citation.source.attachment if self.citation else None
        saved = self.text.holder.saved_pages.get(self.url or "") if self.text and not self.citation else None
        return self.stored or self.check.copy or saved or (attachment.copy if attachment else None)

    @property
    def source(self) -> Source | None:
        """Return what a new citation of this would name."""
        if self.citation:
            return self.citation.source
        if self.url:
            return Source(self.url, self.title, self.url)
        copy = self.copy
        return Source.of_file(Attachment(self.title, copy)) if copy else None
