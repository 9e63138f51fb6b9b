"""What the worker process does, and the pages that it keeps between jobs.

The parent imports this module to name the jobs, so each job imports what it needs.
"""

from typing import TYPE_CHECKING, NamedTuple

from desktop_app.evidence.claims.report import Examined
from desktop_app.model.checks import Finding, Verdict
from desktop_app.model.pages.page import Clipping, Framing, Page, PageFile, PdfPageImage

if TYPE_CHECKING:
    from desktop_app.evidence.indexed_page import IndexedPage
    from desktop_app.model.memos.audit import OutsideReport

_KEPT_PAGES = 64
_KEPT_BYTES = 100_000_000


class PageName(NamedTuple):
    sha256: str
    content_type: str


class UnknownPage(Exception):
    """The worker does not have the page, so the job must be sent again with it."""


PageOrName = PageFile | PageName
_kept: "dict[PageName, IndexedPage]" = {}  # Least recently used first.


def load_libraries() -> None:
    import desktop_app.evidence.indexed_page  # noqa: F401


def read(page: PageOrName) -> Page:
    return _indexed(page).page


def examine(page: PageOrName, quote: str, pdf_page: int | None, claim: str, question: str) -> Examined:
    return _indexed(page).examine(quote, pdf_page, claim, question)


def render(
    page: PageOrName,
    pdf_page: int,
    spans: tuple[tuple[int, int], ...],
    width: int | Framing,
    stored: tuple[int, str] | None,
) -> PdfPageImage:
    from desktop_app.evidence.reading.pdf import render_pdf_page

    indexed = _indexed(page)
    start, text = stored or (indexed.page.pdf_page_text(pdf_page) if spans else (0, ""))
    on_pdf_page = [(first - start, end - start) for first, end in spans]
    return render_pdf_page(indexed.file.body, pdf_page, text, on_pdf_page, width)


def clip(page: PageOrName, finding: Finding) -> Clipping | None:
    from desktop_app.evidence import clipping

    indexed = _indexed(page)
    if indexed.page.passage(finding.spans) != finding.passage:  # It was found in the copy, not the picture.
        finding = indexed.look_for(finding.passage or "", finding.pdf_page)
        if finding.verdict is not Verdict.FOUND:
            return None
    return clipping.clip(indexed.file.body, indexed.page, finding.spans)


def prepare(name: str, body: bytes) -> tuple[PageFile, int]:
    from desktop_app.evidence.attachments import prepare_attachment

    return prepare_attachment(name, body, read)


def read_report(name: str, body: bytes) -> "OutsideReport":
    from desktop_app.evidence.reports import reading

    return reading.read_report(name, body)


def _indexed(page: PageOrName) -> "IndexedPage":
    from desktop_app.evidence.indexed_page import IndexedPage

    name = PageName(page.sha256, page.content_type)
    if name in _kept:
        _kept[name] = _kept.pop(name)
    elif isinstance(page, PageFile):
        while _kept and _is_full(len(page.body)):
            del _kept[next(iter(_kept))]
        _kept[name] = IndexedPage(page)
    else:
        raise UnknownPage
    return _kept[name]


def _is_full(incoming: int) -> bool:
    kept = sum(len(indexed.file.body) for indexed in _kept.values())
    return len(_kept) >= _KEPT_PAGES or kept + incoming > _KEPT_BYTES
