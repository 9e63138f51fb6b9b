"""Turns a user's document into something the service can cite: a PDF, or UTF-8 text."""

from collections.abc import Callable
from pathlib import PurePath

from desktop_app.evidence.content_types import TEXT_SUFFIXES, TEXT_TYPE, is_pdf
from desktop_app.evidence.reading.plain import decode
from desktop_app.evidence.reading.word import is_old_office_file, word_text
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.page import PDF_TYPE, Page, PageFile

_CAUSES = {
    Reason.ENCRYPTED: "is encrypted. Save a copy without the password and attach that",
    Reason.SCANNED: "is a scan with no text, so it cannot be cited. Run text recognition on it first",
    Reason.TOO_LARGE: "is too large to read",
    Reason.UNREADABLE: "could not be read: it is damaged, or not what its name says",
}


def prepare_attachment(name: str, body: bytes, read: Callable[[PageFile], Page]) -> tuple[PageFile, int]:
    """Return the file to send and store, and its number of PDF pages."""
    try:
        if is_pdf(body):
            return _pdf(body, read)
        text = _text(name, body) if body else ""
    except Unreadable as error:
        raise QuotetrailError(f"{name} {_CAUSES[error.reason]}.") from error
    if not text.strip():
        raise QuotetrailError(f"{name} is empty: it holds no text.")
    return PageFile.of(text.encode(), TEXT_TYPE), 0


def _pdf(body: bytes, read: Callable[[PageFile], Page]) -> tuple[PageFile, int]:
    from desktop_app.evidence.reading.pdf import is_encrypted

    if is_encrypted(body):  # The service refuses even one that opens without a password.
        raise Unreadable(Reason.ENCRYPTED)
    file = PageFile.of(body, PDF_TYPE)
    return file, len(read(file).pdf_page_starts)


def _text(name: str, body: bytes) -> str:
    suffix = PurePath(name).suffix.lower()
    if suffix in (".doc", ".docx", ".docm"):
        if (suffix == ".doc" and not body.startswith(b"PK")) or is_old_office_file(body):
            raise QuotetrailError(f"{name} is in Word's old format. Save it as .docx and attach that.")
        return word_text(body)
    if suffix in TEXT_SUFFIXES or not suffix:
        return decode(body, TEXT_TYPE)
    if suffix == ".pdf":
        raise Unreadable(Reason.UNREADABLE)
    raise QuotetrailError(f"{name} is not a kind of file that can be attached: PDF, Word, text or Markdown.")
