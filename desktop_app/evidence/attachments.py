"""Turns a user's document into something the service can cite: a PDF, or UTF-8 text."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePath

from desktop_app.evidence.content_types import TEXT_SUFFIXES, TEXT_TYPE, is_pdf
from desktop_app.evidence.reading.documents import delimited_parts, office_parts, text_from
from desktop_app.evidence.reading.plain import decode
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.pages.page import PDF_TYPE, Page, PageFile
from desktop_app.office.package import is_office_file, is_old_office_file
from desktop_app.office.rows import BadTable

_PROGRAMS = {
    **dict.fromkeys((".doc", ".docx", ".docm", ".dotx"), ("Word", ".docx")),
    **dict.fromkeys((".xls", ".xlsx", ".xlsm", ".xltx"), ("Excel", ".xlsx")),
}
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
    if suffix in _PROGRAMS:
        if is_old_office_file(body) or (suffix in (".doc", ".xls") and not is_office_file(body)):
            program, newer = _PROGRAMS[suffix]
            raise QuotetrailError(f"{name} is in {program}'s old format. Save it as {newer} and attach that.")
        return text_from(office_parts(body))
    if suffix in TEXT_SUFFIXES or not suffix:
        text = decode(body, TEXT_TYPE)
        if suffix in (".csv", ".tsv"):
            with suppress(BadTable):  # What is no table is still text that can be cited.
                return text_from(delimited_parts(text))
        return text
    if suffix == ".pdf":
        raise Unreadable(Reason.UNREADABLE)
    raise QuotetrailError(
        f"{name} is not a kind of file that can be attached: PDF, Word, Excel, CSV, text or Markdown."
    )
