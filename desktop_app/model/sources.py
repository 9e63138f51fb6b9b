"""What a citation points at: an address, or one of the documents in the conversation."""

from msgspec import Struct, field

from desktop_app.model.blocks import Block, count_at, text_at
from desktop_app.model.checks import Copy
from desktop_app.text.plain import one_line, site_of


class Attachment(Struct, frozen=True):
    """One of the user's own files. The library holds its bytes."""

    name: str
    copy: Copy
    pdf_pages: int = field(default=0, name="sheets")
    """How many pages it has, if it is a PDF."""


class Source(Struct, frozen=True):
    """A page or a document that can be cited."""

    key: str
    """The address, or `file:` and a hash."""
    title: str
    url: str | None = None
    attachment: Attachment | None = None
    fetched: Block | None = None
    """For a page that Claude read whole: the document's `source`, as the service sent it."""
    is_unresolved: bool = False
    """An outside report cited it by a mark, which is its title, that names no address."""

    @classmethod
    def of_file(cls, attachment: Attachment) -> "Source":
        return cls(f"file:{attachment.copy.sha256}", one_line(attachment.name), attachment=attachment)

    @property
    def is_on_web(self) -> bool:
        """Say whether a copy has to come from its site, as we hold none with the conversation."""
        return self.url is not None and self.fetched is None

    @property
    def site(self) -> str:
        return site_of(self.url) or ("your document" if self.attachment else "document")


def web_source(citation: Block) -> Source:
    url = text_at(citation, "url")
    return Source(url, one_line(text_at(citation, "title")) or site_of(url), url)


def document_source(citation: Block, documents: list[Source]) -> Source:
    """Find the cited document. Its index is off if turns were left out, so title and text come first."""
    index, title = count_at(citation, "document_index"), one_line(text_at(citation, "document_title"))
    quote = text_at(citation, "cited_text").strip()

    def fit(position: int) -> tuple[bool, bool, bool, int]:
        document = documents[position]
        fetched = document.fetched or {}
        may_hold_quote = fetched.get("type") != "text" or quote in text_at(fetched, "data")
        return may_hold_quote, document.title == title, position == index, position

    if documents:
        best = max(range(len(documents)), key=fit)
        if fit(best)[0] or fit(best)[1]:
            return documents[best]
    return Source(f"document:{index}:{title}", title or f"Document {index + 1}")
