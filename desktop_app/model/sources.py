"""What a citation points at: an address, or one of the documents in the conversation."""

from collections.abc import Iterable

from msgspec import Struct

from desktop_app.model.blocks import Block, count_at, object_at, text_at
from desktop_app.model.turn import Attachment, Turn
from desktop_app.text.plain import one_line, site_of


class Source(Struct, frozen=True):
    key: str
    """The address, or `file:` and a hash."""
    title: str
    url: str | None = None
    attachment: Attachment | None = None
    fetched: Block | None = None
    """For a page that Claude read whole: the document's `source`, as the service sent it."""

    @property
    def site(self) -> str:
        return site_of(self.url) or ("your document" if self.attachment else "document")


def web_source(citation: Block) -> Source:
    url = text_at(citation, "url")
    return Source(url, one_line(text_at(citation, "title")) or site_of(url), url)


def documents_in(turns: Iterable[Turn]) -> list[Source]:
    """Attachments and fetched pages, in the order in which the service counts them."""
    documents = []
    for turn in turns:
        documents += [
            Source(f"file:{attachment.copy.sha256}", one_line(attachment.name), attachment=attachment)
            for attachment in turn.attachments
        ]
        for block in turn.blocks:
            fetch = object_at(block, "content")
            if fetch.get("type") == "web_fetch_result":
                url, document = text_at(fetch, "url"), object_at(fetch, "content")
                title = one_line(text_at(document, "title")) or site_of(url)
                documents.append(Source(url, title, url, fetched=object_at(document, "source")))
    return documents


def document_source(citation: Block, documents: list[Source]) -> Source:
    """The index can be off where turns were left out of a request, so title and text outrank it."""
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
