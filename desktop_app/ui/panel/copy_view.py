"""Reads one stored copy: its text or its PDF pages, with find and a way back to the highlight."""

import asyncio
from functools import partial

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QApplication, QFrame, QSpinBox, QStackedWidget, QWidget

from desktop_app.model.check_wording import explain_reason
from desktop_app.model.checks import Copy, Reason, Unreadable
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.page import FIRST_READING, LineKind, Page
from desktop_app.model.project_sources import Highlight
from desktop_app.system.tasks import Tasks
from desktop_app.text.marks import SCANNED_PAGE
from desktop_app.text.spans import Span
from desktop_app.ui.panel.finder import PageFinder
from desktop_app.ui.panel.highlighter import Highlighter
from desktop_app.ui.panel.parts import Notice, holds_focus, switch
from desktop_app.ui.panel.pdf_page_view import PdfPageView
from desktop_app.ui.panel.ports import CopyReader
from desktop_app.ui.panel.text_view import TextView
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, frame, label, row


class Bookmark(Struct, frozen=True):
    """A copy, and where to open it."""

    copy: Copy
    spans: tuple[Span, ...] = ()
    pdf_page: int | None = None
    words: str = ""
    advice: str = ""
    """What the user can do if the copy cannot be read."""
    closest: tuple[Span, ...] = ()
    """The sentences that are closest to the claim, which may lie outside the quote."""
    differing: tuple[Span, ...] = ()
    """The words in which the page differs from the claim."""
    place: Span | None = None
    """A figure to open at, in place of the quote."""
    passage: str | None = None
    """The text that was under `spans` when they were found."""

    def fits(self, page: Page) -> bool:
        """Tell whether the spans point into this reading of the copy, and not into an earlier one."""
        return page.reading == FIRST_READING or not self.passage or page.passage(self.spans) == self.passage


def _highlights(bookmark: Bookmark) -> tuple[Span, ...]:
    """Join the quote and the closest sentences, since a picture of a page would show an overlap darker."""
    joined: list[Span] = []
    for start, end in sorted((*bookmark.spans, *bookmark.closest)):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    quote_start = bookmark.spans[0][0] if bookmark.spans else 0
    return tuple(sorted(joined, key=lambda span: span[1] <= quote_start))  # The view opens at the first.


class CopyView(QFrame):
    def __init__(self, pages: CopyReader, tasks: Tasks, *tools: QWidget) -> None:
        """`tools` go at the right of the tool bar."""
        super().__init__()
        self._pages, self._tasks = pages, tasks
        self.bookmark: Bookmark | None = None
        self._asked_for: Bookmark | None = None  # As it was before any highlight was found anew.
        self._page: Page | None = None
        self._match: Span | None = None
        self._loading: asyncio.Task[None] | None = None

        self._find_button = button("Find", self.begin_find, "quiet", name="Find in this copy (Ctrl+F)")
        self._to_passage = button(
            "Go to quote", self._open_at_quote, "quiet", name="Go to the highlighted quote"
        )
        self.finder = PageFinder(self, tasks)
        self.finder.matched.connect(self._on_matched)
        self.finder.closed.connect(self.take_focus)
        self._notice = Notice()
        self._notice.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.text = TextView()
        self.highlighter = Highlighter(self.text, pages.own_highlights, tasks)
        self._text_pane = frame("bare", row(self.text, self.text.page_bar, spacing=0))
        self.pdf_pages = PdfPageView(pages, tasks)
        self.pdf_pages.failed.connect(self._on_pdf_page_failed)
        self._stack = QStackedWidget()
        for each in (self._notice, self._text_pane, self.pdf_pages):
            self._stack.addWidget(each)
        self._pdf_page_bar = self._build_pdf_page_bar()

        tool_bar = row(
            self._find_button, self._to_passage, self.highlighter.button, STRETCH, *tools, spacing=0, margin=4
        )
        layout = column(tool_bar, self.finder.bar, self._stack, self._pdf_page_bar, spacing=0, margin=1)
        layout.setContentsMargins(1, 0, 1, 4)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        self.setProperty("role", "card")
        self._stack.setMinimumHeight(px(70))

    def _build_pdf_page_bar(self) -> QWidget:
        self.pdf_page_number = QSpinBox(minimum=1)
        self.pdf_page_number.setAccessibleName("Page of the PDF")
        self.pdf_page_number.setStyleSheet("padding: 1px 4px")
        self.pdf_page_number.setKeyboardTracking(False)
        self.pdf_page_number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.pdf_page_number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.pdf_page_number.valueChanged.connect(self._show_pdf_page)
        self.pdf_pages.stepped.connect(self._step_pdf_page)
        self._pdf_page_count = label(role="muted")
        previous = button("‹", partial(self._step_pdf_page, -1), "quiet", name="Previous page")
        following = button("›", partial(self._step_pdf_page, 1), "quiet", name="Next page")
        self._magnify = switch("Zoom", "Fit", "Zoom in on the page")
        self._magnify.toggled.connect(self.pdf_pages.set_magnified)
        self._as_text = switch("Text", "Page", "Show the PDF as selectable text")
        self._as_text.toggled.connect(self._on_form_switched)
        parts = (previous, self.pdf_page_number, self._pdf_page_count, following, STRETCH, self._magnify)
        return frame("bare", row(*parts, self._as_text, spacing=3, margin=4))

    def show_bookmark(self, bookmark: Bookmark | None, *, again: bool = False) -> None:
        """Showing the same bookmark leaves the reader's place alone, unless it is asked for `again`."""
        if bookmark == self._asked_for and not again:
            return
        same_copy = bookmark and self.bookmark and bookmark.copy == self.bookmark.copy
        self.bookmark = self._asked_for = bookmark
        if self._loading:
            self._loading.cancel()
        if same_copy and bookmark and self._page and bookmark.fits(self._page):
            self._open_at_bookmark()
            return
        self._say("", "Opening our copy…")
        if bookmark:
            self._loading = self._tasks.start(self._load(bookmark))

    def show_highlight(self, copy: Copy, highlight: Highlight) -> None:
        span = highlight.start, highlight.start + len(highlight.text)
        self.show_bookmark(Bookmark(copy, (span,), passage=highlight.text), again=True)

    def sizeHint(self) -> QSize:
        """A few lines. With less room than this, the tab around it scrolls."""
        return QSize(px(240), px(140))

    def take_focus(self) -> None:
        current = self._stack.currentWidget() or self
        (self.text if current is self._text_pane else current).setFocus()

    def begin_find(self) -> None:
        if self._page:
            self.finder.begin(
                self._pdf_page_start() if self._shows_pdf_pages() else self.text.reading_offset()
            )

    async def _load(self, bookmark: Bookmark) -> None:
        try:
            page = await self._page_or_scan(bookmark.copy)
            if bookmark.passage and not bookmark.fits(page):
                spans = await self._pages.highlights(bookmark.copy, bookmark.passage, bookmark.pdf_page)
                self.bookmark = replace(bookmark, spans=spans, closest=(), differing=(), place=None)
        except QuotetrailError as error:
            reason = f"{explain_reason(error.reason)}." if isinstance(error, Unreadable) else str(error)
            self._say(
                "This copy cannot be shown", f"{reason[:1].upper()}{reason[1:]} {bookmark.advice}".strip()
            )
            return
        if not page.text.strip() and not page.pdf_page_starts:
            self._say("This copy has no text", "The page that we saved holds nothing to read.")
            return
        self._page = page
        self.highlighter.follow((bookmark.copy, page))
        self.finder.set_text(page.text)
        self._find_button.setEnabled(True)
        self._pdf_page_bar.setVisible(bool(page.pdf_page_starts))
        self._pdf_page_count.setText(f"of {len(page.pdf_page_starts):,}")
        self._open_at_bookmark()

    async def _page_or_scan(self, copy: Copy) -> Page:
        """Return the copy's text. A scan has none, so it gets one line for each page that can be drawn."""
        try:
            return await self._pages.page(copy)
        except Unreadable as error:
            if error.reason is not Reason.SCANNED:
                raise
        count = (await self._pages.pdf_page(copy, 0, (), 1)).page_count
        line = f"{SCANNED_PAGE}\n"
        starts = tuple(range(0, count * len(line), len(line)))
        return Page("", (line * count).rstrip(), LineKind.PARAGRAPH * count, starts)

    def _say(self, title: str, body: str) -> None:
        self._page = None
        self.highlighter.follow(None)
        self._notice.say(title, body)
        self._switch_to(self._notice)
        self.text.clear_page()
        self.pdf_pages.clear()
        self.finder.set_text("")
        self._find_button.setEnabled(False)
        self._to_passage.hide()
        self._pdf_page_bar.hide()

    def _switch_to(self, pane: QWidget) -> None:
        had_focus = holds_focus(self._stack)
        self._stack.setCurrentWidget(pane)
        if had_focus:
            self.take_focus()

    def _shows_pdf_pages(self) -> bool:
        return bool(self._page and self._page.pdf_page_starts) and not self._as_text.isChecked()

    def _pdf_page_start(self) -> int:
        return self._page.pdf_page_starts[self.pdf_page_number.value() - 1] if self._page else 0

    def _open_at_bookmark(self) -> None:
        if self.bookmark and self.bookmark.place:
            self._to_passage.setVisible(bool(self.bookmark.spans))
            self._on_matched(self.bookmark.place)
        else:
            self._open_at_quote()

    def _open_at_quote(self) -> None:
        page, bookmark = self._page, self.bookmark
        if page is None or bookmark is None:
            return
        self._match = None
        self._to_passage.setVisible(bool(bookmark.spans))
        if highlights := bookmark.spans or bookmark.closest:
            self._go_to(page, bookmark, highlights[0][0])
        else:
            self._go_to(page, bookmark, next(iter(page.pdf_page_starts[bookmark.pdf_page or 0 :]), 0))
        if bookmark.words:
            self.finder.look_for(bookmark.words)

    def _go_to(self, page: Page, bookmark: Bookmark, offset: int) -> None:
        self.pdf_page_number.blockSignals(True)
        self.pdf_page_number.setMaximum(max(len(page.pdf_page_starts), 1))
        self.pdf_page_number.setValue(page.pdf_page_at(offset) + 1)
        self.pdf_page_number.blockSignals(False)
        self._present(page, bookmark, offset)

    def _present(self, page: Page, bookmark: Bookmark, offset: int) -> None:
        self._magnify.setEnabled(self._shows_pdf_pages())
        if self._shows_pdf_pages():
            spans = (self._match,) if self._match else _highlights(bookmark)
            self.pdf_pages.show_pdf_page(bookmark.copy, self.pdf_page_number.value() - 1, spans)
            self._switch_to(self.pdf_pages)
        else:
            self._switch_to(self._text_pane)
            # Settle the view's size first, or the text would be laid out twice.
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            self.text.closest, self.text.differing = bookmark.closest, bookmark.differing
            self.text.show_page(page, bookmark.spans, offset, self._match)

    def _step_pdf_page(self, delta: int) -> None:
        self.pdf_page_number.setValue(self.pdf_page_number.value() + delta)

    def _show_pdf_page(self) -> None:
        """The page that the number names, at the highlight if it is there."""
        page, bookmark = self._page, self.bookmark
        if page and bookmark:
            starts = (start for start, _ in ((self._match,) if self._match else bookmark.spans))
            here = (start for start in starts if page.pdf_page_at(start) == self.pdf_page_number.value() - 1)
            self._present(page, bookmark, next(here, self._pdf_page_start()))

    def _on_form_switched(self, as_text: bool) -> None:
        if as_text:
            self._show_pdf_page()
        elif self._page and self.bookmark:
            self._go_to(self._page, self.bookmark, self.text.reading_offset())

    def _on_pdf_page_failed(self) -> None:
        self._notice.say("This page cannot be drawn", "Choose Text to read its words.")
        self._switch_to(self._notice)

    def _on_matched(self, match: Span | None) -> None:
        self._match = match
        if self._page is None or self.bookmark is None:
            return
        if match:
            self._go_to(self._page, self.bookmark, match[0])
        elif self._shows_pdf_pages():
            self._show_pdf_page()
        else:
            self.text.clear_match()
