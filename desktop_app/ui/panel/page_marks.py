"""What is marked on a page that is being read."""

from collections.abc import Iterator

from msgspec import Struct
from PySide6.QtGui import QColor, QTextCharFormat
from PySide6.QtWidgets import QTextEdit

from desktop_app.model.pages.folded_page import FoldedPage
from desktop_app.text.spans import Span
from desktop_app.ui.panel.page_document import PageDocument
from desktop_app.ui.theme import colours


class PageMarks(Struct):
    """Spans of the whole page. Where they overlap, a later kind is painted over an earlier one."""

    closest: tuple[Span, ...] = ()
    """The sentences closest to the claim."""
    passage: tuple[Span, ...] = ()
    own: tuple[Span, ...] = ()
    """What the analyst has highlighted."""
    differing: tuple[Span, ...] = ()
    """The words that differ from the claim."""
    match: Span | None = None
    """What the find bar has found."""

    def selections(self, folded: FoldedPage, document: PageDocument) -> Iterator[QTextEdit.ExtraSelection]:
        named = colours()
        for spans, ink, wash in (
            (self.closest, named.text, named.accent_wash),
            (self.passage, named.text, named.highlight),
            (self.own, named.text, named.own_highlight),
            (self.differing, named.warning, named.warning_wash),
            ((self.match,) if self.match else (), named.on_accent, named.accent),
        ):
            letters = QTextCharFormat()
            letters.setForeground(QColor(ink))
            letters.setBackground(QColor(wash))
            letters.setFontUnderline(wash == named.warning_wash)
            for cursor in (each for span in spans for each in document.cursors_over(folded.shown_span(span))):
                selection = QTextEdit.ExtraSelection()
                selection.cursor, selection.format = cursor, letters
                yield selection
