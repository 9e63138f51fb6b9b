"""Offers Cite this for the words that are selected in a copy."""

from PySide6.QtCore import QObject, Signal

from desktop_app.model.checks import Copy
from desktop_app.model.memos.memo import Reference
from desktop_app.model.pages.page import Page
from desktop_app.model.sources import Source
from desktop_app.ui.panel.text_view import TextView
from desktop_app.ui.widgets.basic import button
from desktop_app.ui.widgets.shortcuts import bind

_LONGEST_QUOTE = 2000


class Citer(QObject):
    """Its button shows while there is a selection, and it is known which source is being read."""

    cited = Signal(object, object)
    """Carries the `Reference` and the copy."""

    def __init__(self, view: TextView) -> None:
        super().__init__(view)
        self._view = view
        self.source: Source | None = None
        self._shown: tuple[Copy, Page] | None = None
        self.button = button("Cite this", self._cite, "quiet", name="Cite this in a memo (Ctrl+Shift+Q)")
        self.button.hide()
        view.selectionChanged.connect(self._show_button)
        bind(view, "Ctrl+Shift+Q", self._cite, repeat=False)

    def follow(self, shown: tuple[Copy, Page] | None) -> None:
        self._shown = shown
        self._show_button()

    def _quote(self) -> str:
        start, end = self._view.selected_span
        return self._shown[1].text[start:end].strip() if self._shown and end - start <= _LONGEST_QUOTE else ""

    def _show_button(self) -> None:
        self.button.setVisible(bool(self.source and self._quote()))

    def _cite(self) -> None:
        if self.source and self._shown and (quote := self._quote()):
            copy, page = self._shown
            pdf_page = page.pdf_page_at(self._view.selected_span[0]) if page.pdf_page_starts else None
            self._view.clear_selection()
            self.cited.emit(Reference(self.source, quote, pdf_page), copy)
