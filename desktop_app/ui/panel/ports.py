"""All that the panel needs from the window, and all that it asks of it."""

from typing import Protocol

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_app.model.checks import Copy
from desktop_app.model.page import Page, PdfPageImage
from desktop_app.text.spans import Span

"""A start and an end in `Page.text`."""


class Pages(Protocol):
    """Reads stored copies. Either call may raise a `QuotetrailError`, which the panel shows in place."""

    async def page(self, copy: Copy) -> Page: ...

    async def pdf_page(
        self, copy: Copy, pdf_page: int, spans: tuple[Span, ...], width: int
    ) -> PdfPageImage: ...


class Requests(QWidget):
    """The panel changes nothing itself. Its tabs ask through these signals."""

    citation_chosen = Signal(object, object)
    """Turn and citation. The panel already shows it."""
    review_changed = Signal(object, int, object)
    """Turn, block and review. Sent for every key typed in a note, so that none can be lost."""
    check_requested = Signal(object, object)
    """Turn and citation."""
    file_supplied = Signal(object, object, object)
    """Turn, citation and path."""
    opinion_requested = Signal(object, int)
    """Turn and block."""
    save_result_requested = Signal(object, str)
    """Turn and address."""
    widen_toggled = Signal(bool)
    return_requested = Signal()
