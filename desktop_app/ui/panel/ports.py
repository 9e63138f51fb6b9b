"""All that the panel needs from the window, and all that it asks of it."""

from typing import Protocol

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_app.model.checks import Copy
from desktop_app.model.pages.page import Framing, Page, PdfPageImage
from desktop_app.research.pages.highlights import Highlights
from desktop_app.text.spans import Span


class CopyReader(Protocol):
    """Reads stored copies. Each call may raise a `QuotetrailError`, which the panel shows in place."""

    own_highlights: Highlights

    async def page(self, copy: Copy) -> Page: ...

    async def highlights(self, copy: Copy, passage: str, pdf_page: int | None) -> tuple[Span, ...]: ...

    async def pdf_page(
        self, copy: Copy, pdf_page: int, spans: tuple[Span, ...], width: int | Framing
    ) -> PdfPageImage: ...


class Requests(QWidget):
    """The panel changes nothing itself. Its tabs ask through these signals."""

    citation_chosen = Signal(object, object)
    """Carries the `CitedText` and the citation, which the panel already shows."""
    unsourced_chosen = Signal(object, int)
    """Carries the text and the id of a claim that has no source, which the panel already shows."""
    claim_corrected = Signal(object, int, str)
    """Carries the text, the claim's id and its new wording. An empty one withdraws the correction."""
    review_changed = Signal(object, int, object)
    """Carries the text, the claim's id and the review. Each key typed in a note sends it, so none is lost."""
    check_requested = Signal(object, object)
    """Carries the text and the citation."""
    open_requested = Signal(object, object)
    archive_requested = Signal(object, object)
    """Both carry the text and the source."""
    file_supplied = Signal(object, object, object)
    """Carries the text, the citation and the path."""
    opinion_requested = Signal(object, int)
    """Carries the text and the claim's id."""
    save_result_requested = Signal(object, str)
    """Carries the text and the address."""
    memo_requested = Signal(object, int)
    """Carries the text and the id of a claim to add to a memo or, if it is a memo's, to find a source for."""
    cite_requested = Signal(object, object)
    """Carries the `Reference` and the copy."""
    widen_toggled = Signal(bool)
    room_wanted = Signal(int)
    return_requested = Signal()
