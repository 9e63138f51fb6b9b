"""Gets the text of a copy for showing, or says in the user's terms why there is none."""

from msgspec.structs import replace

from desktop_app.model.check_wording import explain_reason
from desktop_app.model.checks import Copy, Reason, Unreadable
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.pages.page import LineKind, Page
from desktop_app.text.marks import SCANNED_PAGE
from desktop_app.text.plain import capitalised
from desktop_app.ui.panel.bookmark import Bookmark
from desktop_app.ui.panel.ports import CopyReader


class NothingToShow(Exception):
    """Its arguments are the title and the body of a notice."""


async def load_copy(pages: CopyReader, bookmark: Bookmark) -> tuple[Page, Bookmark]:
    """Return the copy's text, and the bookmark with its highlight found anew if that no longer fits."""
    try:
        page = await _page_or_scan(pages, bookmark.copy)
        if bookmark.passage and not bookmark.fits(page):
            spans = await pages.highlights(bookmark.copy, bookmark.passage, bookmark.pdf_page)
            bookmark = replace(bookmark, spans=spans, closest=(), differing=(), place=None)
    except QuotetrailError as error:
        reason = f"{explain_reason(error.reason)}." if isinstance(error, Unreadable) else str(error)
        raise NothingToShow(
            "This copy cannot be shown", f"{capitalised(reason)} {bookmark.advice}".strip()
        ) from error
    if not page.text.strip() and not page.pdf_page_starts:
        raise NothingToShow("This copy has no text", "The page that we saved holds nothing to read.")
    return page, bookmark


async def _page_or_scan(pages: CopyReader, copy: Copy) -> Page:
    """Return the copy's text. A scan has none, so it gets one line for each page that can be drawn."""
    try:
        return await pages.page(copy)
    except Unreadable as error:
        if error.reason is not Reason.SCANNED:
            raise
    count = (await pages.pdf_page(copy, 0, (), 1)).page_count
    line = f"{SCANNED_PAGE}\n"
    starts = tuple(range(0, count * len(line), len(line)))
    return Page("", (line * count).rstrip(), LineKind.PARAGRAPH * count, starts)
