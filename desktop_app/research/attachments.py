"""The user's own documents, checked before anything is paid for."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from desktop_app.library.library import Library
from desktop_app.library.pages import copies
from desktop_app.model.catalog import ModelInfo
from desktop_app.model.checks import Copy, Origin
from desktop_app.model.errors import InvalidInput
from desktop_app.model.ids import now
from desktop_app.model.pages.page import PageFile
from desktop_app.model.sources import Attachment
from desktop_app.model.turn import Turn
from desktop_app.research.pages.store import PageStore
from desktop_app.system.files import read_file
from desktop_app.system.threads import in_thread
from desktop_app.text.plain import shorten

MOST_FILE_BYTES = 32_000_000
MOST_TOTAL_BYTES = 90_000_000
"""In one conversation. Encoded, that stays under the service's limit for a request."""
_MOST_BYTES_PER_TOKEN = 5


class AttachedFile(Struct, frozen=True):
    """An attachment with its bytes."""

    attachment: Attachment
    file: PageFile


class Attachments:
    """Reads files that the user attaches, and finds those of earlier turns."""

    def __init__(self, library: Library, pages: PageStore) -> None:
        self._library, self._pages = library, pages

    async def read(self, path: Path) -> AttachedFile:
        """Read a file into the form that is sent. Raises `QuotetrailError` with its name and the cause."""
        body = await in_thread(read_file, path, limit=MOST_FILE_BYTES)
        prepared = await self._pages.checker.prepare_document(path.name, body)
        copy = Copy(prepared.file.sha256, prepared.file.content_type, None, now(), Origin.ATTACHED)
        return AttachedFile(Attachment(shorten(path.name, 200), copy, prepared.pdf_pages), prepared.file)

    async def of(self, turn: Turn) -> list[AttachedFile]:
        return await attached_files_of(self._library, [turn])


async def attached_files_of(library: Library, turns: Sequence[Turn]) -> list[AttachedFile]:
    return await load_attached_files(
        library, [attachment for turn in turns for attachment in turn.attachments]
    )


async def load_attached_files(library: Library, attachments: Sequence[Attachment]) -> list[AttachedFile]:
    """Load those that the library holds: a bundle may have come without them."""
    files = await library.read(copies.load_files, [each.copy for each in attachments]) if attachments else {}
    return [AttachedFile(each, files[each.copy.sha256]) for each in attachments if each.copy.sha256 in files]


def check_room(documents: Sequence[AttachedFile], model: ModelInfo) -> None:
    """Refuse documents that would not fit, since every request of a conversation carries them all."""
    most_pdf_pages = 600 if model.context_tokens > 200_000 else 100
    pdf_pages = sum(document.attachment.pdf_pages for document in documents)
    text_bytes = sum(len(document.file.body) for document in documents if not document.attachment.pdf_pages)
    if pdf_pages > most_pdf_pages:
        excess = f"{pdf_pages:,} PDF pages, and {model.name} reads at most {most_pdf_pages}"
    elif text_bytes > model.context_tokens * _MOST_BYTES_PER_TOKEN:
        excess = f"more text than {model.name} can read at once"
    elif sum(len(document.file.body) for document in documents) > MOST_TOTAL_BYTES:
        excess = f"more than the limit of {MOST_TOTAL_BYTES // 1_000_000} MB"
    else:
        return
    names = shorten(", ".join(document.attachment.name for document in documents), 200)
    raise InvalidInput(f"Too large: the documents of this conversation ({names}) hold {excess}.")
