"""What the worker process does, and the pages that it keeps between jobs.

The parent imports this module to name the jobs, so each job imports what it needs.
"""

from typing import TYPE_CHECKING, NamedTuple

from desktop_app.model.checks import FigureCheck, Finding
from desktop_app.model.page import Page, PageFile, SheetImage

if TYPE_CHECKING:
    from desktop_app.evidence.exhibit import Exhibit

_KEPT_PAGES = 64
_KEPT_BYTES = 100_000_000


class PageName(NamedTuple):
    sha256: str
    content_type: str


class Examined(NamedTuple):
    """What one page alone shows."""

    finding: Finding
    figures: dict[int, FigureCheck]
    saw_whole_page: bool


class UnknownPage(Exception):
    """The worker does not have the page, so the job must be sent again with it."""


PageOrName = PageFile | PageName
_exhibits: "dict[PageName, Exhibit]" = {}  # Least recently used first.


def load_libraries() -> None:
    import desktop_app.evidence.exhibit  # noqa: F401


def read(page: PageOrName) -> Page:
    return _exhibit(page).page


def examine(page: PageOrName, quote: str, sheet: int | None, claim: str, question: str) -> Examined:
    exhibit = _exhibit(page)
    finding = exhibit.look_for(quote, sheet)
    return Examined(finding, exhibit.figures.check(claim, question, finding.spans), exhibit.obstacle is None)


def render(
    page: PageOrName, sheet: int, spans: tuple[tuple[int, int], ...], width: int, sheet_start: int | None
) -> SheetImage:
    from desktop_app.evidence.reading.pdf import render_sheet

    exhibit = _exhibit(page)
    if sheet_start is None:
        starts = exhibit.page.sheet_starts if spans else ()
        sheet_start = starts[sheet] if 0 <= sheet < len(starts) else 0
    on_sheet = [(start - sheet_start, end - sheet_start) for start, end in spans]
    return render_sheet(exhibit.file.body, sheet, on_sheet, width)


def prepare(name: str, body: bytes) -> tuple[PageFile, int]:
    from desktop_app.evidence.attachments import prepare_attachment

    return prepare_attachment(name, body, read)


def _exhibit(page: PageOrName) -> "Exhibit":
    from desktop_app.evidence.exhibit import Exhibit

    name = PageName(page.sha256, page.content_type)
    if name in _exhibits:
        _exhibits[name] = _exhibits.pop(name)
    elif isinstance(page, PageFile):
        while _exhibits and _is_full(len(page.body)):
            del _exhibits[next(iter(_exhibits))]
        _exhibits[name] = Exhibit(page)
    else:
        raise UnknownPage
    return _exhibits[name]


def _is_full(incoming: int) -> bool:
    kept = sum(len(exhibit.file.body) for exhibit in _exhibits.values())
    return len(_exhibits) >= _KEPT_PAGES or kept + incoming > _KEPT_BYTES
