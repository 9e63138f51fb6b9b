"""What kind of page some bytes are."""

import re
from pathlib import PurePath

from desktop_app.model.pages.page import PDF_TYPE, PageFile
from desktop_app.office.package import is_office_file, is_old_office_file

HTML_TYPE = "text/html"
XHTML_TYPE = "application/xhtml+xml"
TEXT_TYPE = "text/plain"
WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
EXCEL_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
TEXT_SUFFIXES = {".txt", ".text", ".md", ".markdown", ".csv", ".tsv"}
_HTML_SUFFIXES = {".html", ".htm"}
_XHTML_SUFFIXES = {".xhtml", ".xht"}
_OLD_OFFICE_TYPES = {".doc": "application/msword", ".xls": "application/vnd.ms-excel"}
_PDF_START = re.compile(rb"\W{0,1024}%PDF-\d|(?s:.){0,1024}?%PDF-\d\.\d\s+(?:%[^\r\n]*\s+)*\d+ \d+ obj")
"""A server may print a notice before the file. In a page about PDFs, no object follows the signature."""
_HTML_START = re.compile(rb"<(?:!doctype html|html|head|body|div|p)[\s>]", re.IGNORECASE)


def is_pdf(body: bytes) -> bool:
    return _PDF_START.match(body) is not None


def looks_like_html(body: bytes) -> bool:
    return _HTML_START.search(body, 0, 2048) is not None


def local_file(name: str, body: bytes) -> PageFile:
    """Return a saved page or document, with the content type that a site would have sent."""
    suffix = PurePath(name).suffix.lower()
    if is_old_office_file(body) and suffix in _OLD_OFFICE_TYPES:
        return PageFile.of(body, _OLD_OFFICE_TYPES[suffix])
    if is_office_file(body):  # A zip file's list of names is not compressed.
        return PageFile.of(
            body, EXCEL_TYPE if b"xl/workbook" in body and b"word/document" not in body else WORD_TYPE
        )
    if is_pdf(body):
        return PageFile.of(body, PDF_TYPE)
    if suffix in _XHTML_SUFFIXES:
        return PageFile.of(body, XHTML_TYPE)
    if suffix in _HTML_SUFFIXES or (suffix not in TEXT_SUFFIXES and looks_like_html(body)):
        return PageFile.of(body, HTML_TYPE)
    return PageFile.of(body, PDF_TYPE if suffix == ".pdf" else TEXT_TYPE)
