"""From a report's bytes to its text and citations, or to the reason why it cannot be read."""

import re
from pathlib import PurePath

from desktop_app.evidence.content_types import HTML_TYPE, XHTML_TYPE, is_pdf, local_file
from desktop_app.evidence.reading.mhtml import is_mhtml, markup_in
from desktop_app.evidence.reading.plain import decode
from desktop_app.evidence.reports.assembly import assemble
from desktop_app.evidence.reports.draft import Draft, words_in
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.memos.audit import MOST_CHARACTERS, TOO_LONG, OutsideReport, UnreadableReport
from desktop_app.office.package import is_office_file, is_old_office_file

_NOT_A_REPORT = "it is damaged, or is not a Word, PDF, Markdown or HTML file"
_CAUSES = {
    Reason.ENCRYPTED: "it needs a password. Save a copy without one",
    Reason.SCANNED: "it is a scan, with no text to read",
    Reason.TOO_LARGE: TOO_LONG,
}
_PICTURE_DATA = re.compile(r"data:[\w/+.-]{1,40};base64,[\w+/=]*")
_MARKUP_PER_CHARACTER = 5


def read_report(name: str, body: bytes) -> OutsideReport:
    """Read the file of that name, or raise `UnreadableReport`."""
    try:
        draft = _draft(name, body)
    except Unreadable as error:
        raise UnreadableReport(name, _CAUSES.get(error.reason, _NOT_A_REPORT)) from error
    except RecursionError as error:
        raise UnreadableReport(name, "its parts are nested too deeply") from error
    length = sum(len(words.text) for words in words_in(draft.blocks))
    if not length or length > MOST_CHARACTERS:
        raise UnreadableReport(name, TOO_LONG if length else "it has no text")
    return assemble(draft, PurePath(name).stem)


def _draft(name: str, body: bytes) -> Draft:
    """Each reader is imported when its format comes, since together they are slow to load."""
    if is_old_office_file(body) or body.startswith(b"{\\rtf"):
        raise UnreadableReport(name, "it is in one of Word's older formats. Save it as .docx")
    if is_office_file(body):
        from desktop_app.evidence.reports.from_word import word_draft

        return word_draft(body)
    if is_pdf(body):
        from desktop_app.evidence.reports.from_pdf import pdf_draft

        return pdf_draft(body)
    from desktop_app.evidence.reports.from_html import html_draft
    from desktop_app.evidence.reports.from_markdown import markdown_draft, without_pictures

    if is_mhtml(body):
        return html_draft(_within(markup_in(body), _MARKUP_PER_CHARACTER))
    if body and PurePath(name).suffix.lower() in (".docx", ".pdf"):
        raise Unreadable(Reason.UNREADABLE)
    if local_file(name, body).content_type in (HTML_TYPE, XHTML_TYPE):
        return html_draft(_within(decode(body, HTML_TYPE), _MARKUP_PER_CHARACTER))
    return markdown_draft(without_pictures(_within(decode(body, "text/plain"), 1)))


def _within(text: str, allowance: int) -> str:
    """Return the text without the data of its pictures, or refuse it before it is parsed."""
    text = _PICTURE_DATA.sub("data:", text)
    if len(text) > allowance * MOST_CHARACTERS:
        raise Unreadable(Reason.TOO_LARGE)
    return text
