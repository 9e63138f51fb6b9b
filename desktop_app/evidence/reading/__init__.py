"""From a page's bytes to its text."""

from msgspec import Struct
from msgspec.structs import replace

from desktop_app.evidence.content_types import is_pdf, looks_like_html
from desktop_app.evidence.reading.html import read_html
from desktop_app.evidence.reading.html_doubles import HAS_DOUBLES, Extraction, extractions
from desktop_app.evidence.reading.html_markup import xml_as_html
from desktop_app.evidence.reading.mhtml import is_mhtml, markup_in
from desktop_app.evidence.reading.plain import decode, read_plain
from desktop_app.evidence.reading.walls import has_content, obstacle_in
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.pages.page import READING, Page, PageFile
from desktop_app.office.package import is_office_file


class ExtractedPage(Struct, frozen=True):
    """A page's text, with what reading it showed about how whole it is."""

    page: Page
    obstacle: Reason | None = None
    """Why the text may not be all there is. What it lacks is then no evidence."""
    margins: tuple[tuple[int, int], ...] = ()
    """The running headers and footers of a PDF, in order."""


def read_page(file: PageFile) -> ExtractedPage:
    extracted = _extract(file)
    return replace(extracted, page=replace(extracted.page, reading=READING))


def extractions_of(file: PageFile) -> list[Extraction]:
    """Return a web page's text as extractors have it, if it has ruby or maths for them to double."""
    media_type = _media_type(file)
    if not ("html" in media_type or is_mhtml(file.body)) or not HAS_DOUBLES.search(file.body):
        return []
    return list(extractions(_markup(file, media_type)))


def _media_type(file: PageFile) -> str:
    return file.content_type.partition(";")[0].strip().lower()


def _extract(file: PageFile) -> ExtractedPage:
    media_type = _media_type(file)
    if is_office_file(file.body):  # Sites send these under many types.
        from desktop_app.evidence.reading.documents import read_office

        reading = ExtractedPage(*read_office(file.body))
        if not reading.page.text:
            raise Unreadable(Reason.UNREADABLE)
        return reading
    if is_pdf(file.body):
        from desktop_app.evidence.reading.pdf import read_pdf

        return ExtractedPage(*read_pdf(file.body))
    is_text = media_type in ("text/plain", "text/markdown", "text/csv", "application/json")
    is_html = (
        "html" in media_type or media_type.endswith("/xml") or (not is_text and looks_like_html(file.body))
    )
    if is_html or is_mhtml(file.body):
        page, signs = read_html(_markup(file, media_type))
        reading = ExtractedPage(page, obstacle_in(page, signs))
    elif is_text or not media_type or media_type.startswith("text/"):
        reading = ExtractedPage(read_plain(decode(file.body, file.content_type)))
    else:
        raise Unreadable(Reason.UNREADABLE)
    if not reading.page.text or (reading.obstacle and not has_content(reading.page)):
        raise Unreadable(reading.obstacle or Reason.UNREADABLE)
    return reading


def _markup(file: PageFile, media_type: str) -> str:
    if is_mhtml(file.body):
        return markup_in(file.body)
    markup = decode(file.body, file.content_type)
    return xml_as_html(markup) if media_type.endswith("xml") or markup.startswith("<?xml") else markup
