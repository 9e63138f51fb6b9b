"""Reads one stored copy: its text, its PDF pages or its picture, with find and a way to the quote."""

import asyncio

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QStackedWidget, QWidget

from desktop_app.model.checks import Copy
from desktop_app.model.pages.page import Page
from desktop_app.model.project_sources import Highlight
from desktop_app.system.tasks import Tasks
from desktop_app.text.spans import Span
from desktop_app.ui.icons import icon_button
from desktop_app.ui.panel.bookmark import Bookmark, drawn_highlights
from desktop_app.ui.panel.citer import Citer
from desktop_app.ui.panel.copy_loading import NothingToShow, load_copy
from desktop_app.ui.panel.finder import PageSearch
from desktop_app.ui.panel.highlighter import Highlighter
from desktop_app.ui.panel.parts import Notice, holds_focus
from desktop_app.ui.panel.pdf_bar import PdfBar
from desktop_app.ui.panel.pdf_page_view import PdfPageView
from desktop_app.ui.panel.ports import CopyReader
from desktop_app.ui.panel.text_view import TextView
from desktop_app.ui.theme import colours, px
from desktop_app.ui.widgets.basic import STRETCH, column, frame, label, row
from desktop_app.ui.widgets.segments import Segments

_ROOM_FOR_WORDS = 350


class CopyView(QFrame):
    """Shows a copy as text, or as it looked: a PDF by its own pages, and a web page by its picture."""

    page_read = Signal(object)
    """Carries the `Page` of the copy, once it has been loaded."""

    def __init__(self, pages: CopyReader, tasks: Tasks) -> None:
        super().__init__()
        self._pages, self._tasks = pages, tasks
        self.bookmark: Bookmark | None = None
        self._shown: Bookmark | None = None
        """The bookmark in the copy or in its picture, with any highlight found anew."""
        self._page: Page | None = None
        self._match: Span | None = None
        self._loading: asyncio.Task[None] | None = None
        # The user's choices hold from one source to the next.
        self._wants_picture, self._wants_pdf_pages = False, True

        self._form = Segments("Article", "As it looked")
        self._form.chosen.connect(self._on_form_chosen)
        self._find_button = icon_button("search", "", self.begin_find, name="Find in this copy (Ctrl+F)")
        self._to_passage = icon_button("locate", "Go to quote", self._open_at_quote, name="Go to quote")
        self.finder = PageSearch(self, tasks)
        self.finder.matched.connect(self._on_matched)
        self.finder.closed.connect(self.take_focus)
        self._notice = Notice()
        self._notice.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._not_pictured = label(
            "The picture does not show the passage. It is under Article.", "muted", wrap=True
        )
        self._not_pictured.setContentsMargins(10, 0, 10, 4)
        self.text = TextView()
        self.highlighter = Highlighter(self.text, pages.own_highlights, tasks)
        self.citer = Citer(self.text)
        self._text_pane = frame("bare", row(self.text, self.text.page_bar, spacing=0))
        self.pdf_pages = PdfPageView(pages, tasks)
        self.pdf_pages.failed.connect(self._on_pdf_page_failed)
        self._stack = QStackedWidget()
        for each in (self._notice, self._text_pane, self.pdf_pages):
            self._stack.addWidget(each)
        self._pdf_bar = PdfBar()
        self.pdf_page_number = self._pdf_bar.number
        self.pdf_page_number.valueChanged.connect(self._show_pdf_page)
        self._pdf_bar.zoomed.connect(self.pdf_pages.zoom)
        self.pdf_pages.stepped.connect(self._pdf_bar.step)
        self.pdf_pages.zoom_changed.connect(self._pdf_bar.show_zoom)

        self.tools = row(
            self._form,
            STRETCH,
            self.citer.button,
            self.highlighter.button,
            self._find_button,
            self._to_passage,
            spacing=0,
            margin=4,
        )
        """The owner can add its own at the right."""
        layout = column(
            self.tools, self.finder.bar, self._not_pictured, self._stack, self._pdf_bar, spacing=1
        )
        layout.setContentsMargins(1, 0, 1, 2)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        self.setProperty("role", "card")
        self._stack.setMinimumHeight(px(70))

    def show_bookmark(self, bookmark: Bookmark | None, *, again: bool = False) -> None:
        """Go to a bookmark. The one on show leaves the reader's place alone, unless asked for `again`."""
        before, self.bookmark = self.bookmark, bookmark
        if again or _without_picture(before) != _without_picture(bookmark):
            in_picture = self._wants_picture and not (bookmark and bookmark.place)  # A place is in the text.
            self._open(bookmark.in_picture() if bookmark and in_picture else bookmark)
        else:
            self._show_form()  # A picture may have arrived.

    def show_highlight(self, copy: Copy, highlight: Highlight) -> None:
        span = highlight.start, highlight.start + len(highlight.text)
        self.show_bookmark(Bookmark(copy, (span,), passage=highlight.text), again=True)

    def minimumSizeHint(self) -> QSize:
        return QSize(px(200), super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tools()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Rule off the tool bar, and the foot where there is one."""
        super().paintEvent(event)
        area = self._stack.geometry()
        with QPainter(self) as painter:
            for top in (area.top() - 1, area.bottom() + 1)[: 1 + self._pdf_bar.isVisible()]:
                painter.fillRect(area.left(), top, area.width(), 1, QColor(colours().line))

    def sizeHint(self) -> QSize:
        """Ask for a few lines. With less room than this, the tab around it scrolls."""
        return QSize(px(240), px(140))

    def take_focus(self) -> None:
        current = self._stack.currentWidget() or self
        (self.text if current is self._text_pane else current).setFocus()

    def begin_find(self) -> None:
        if self._page:
            self.finder.begin(
                self._pdf_page_start() if self._shows_pdf_pages() else self.text.reading_offset()
            )

    def _open(self, bookmark: Bookmark | None) -> None:
        same_copy = bookmark and self._shown and bookmark.copy == self._shown.copy
        self._shown = bookmark
        if self._loading:
            self._loading.cancel()
        if same_copy and bookmark and self._page and bookmark.fits(self._page):
            self._open_at_bookmark()
            return
        self._say("", "Opening our copy…")
        if bookmark:
            self._loading = self._tasks.start(self._load(bookmark))

    async def _load(self, bookmark: Bookmark) -> None:
        try:
            page, self._shown = await load_copy(self._pages, bookmark)
        except NothingToShow as notice:
            self._say(*notice.args)
            return
        self._page = page
        self.highlighter.follow((bookmark.copy, page))
        self.citer.follow((bookmark.copy, page))
        self.finder.set_text(page.text)
        self._find_button.setEnabled(True)
        pictured = bookmark.copy.taken_at if self._shows_picture() else None
        self._pdf_bar.show_file(len(page.pdf_page_starts), pictured)
        self._pdf_bar.setVisible(bool(page.pdf_page_starts))
        if not self._shows_picture():
            self.page_read.emit(page)
        self._open_at_bookmark()

    def _say(self, title: str, body: str) -> None:
        self._page = None
        self.highlighter.follow(None)
        self.citer.follow(None)
        self._notice.say(title, body)
        self._switch_to(self._notice)
        self.text.clear_page()
        self.pdf_pages.clear()
        self.finder.set_text("")
        self._find_button.setEnabled(False)
        self._to_passage.hide()
        self._pdf_bar.hide()
        self._show_form()

    def _switch_to(self, pane: QWidget) -> None:
        had_focus = holds_focus(self._stack)
        self._stack.setCurrentWidget(pane)
        if had_focus:
            self.take_focus()

    def _shows_pdf_pages(self) -> bool:
        is_drawable = bool(self._page and self._page.pdf_page_starts)
        return is_drawable and (self._wants_pdf_pages or self._shows_picture())

    def _shows_picture(self) -> bool:
        return bool(self.bookmark and self._shown and self._shown.copy != self.bookmark.copy)

    def _show_form(self) -> None:
        """Offer the two forms where there are two, and say if the picture lacks the passage."""
        is_pictured = self._shows_picture()
        is_pdf = bool(self._page and self._page.pdf_page_starts) and not is_pictured
        self._form.rename(0, "Text" if is_pdf else "Article")
        self._form.set_current(int(is_pictured or self._shows_pdf_pages()))
        self._form.setVisible(is_pdf or bool(self.bookmark and self.bookmark.picture))
        self._pdf_bar.zoom.setVisible(self._shows_pdf_pages())
        is_lacking = self._page and self._shown and self._shown.passage and not self._shown.spans
        self._not_pictured.setVisible(is_pictured and bool(is_lacking))
        self._fit_tools()

    def _fit_tools(self) -> None:
        has_room = self._form.isHidden() or self.width() >= px(_ROOM_FOR_WORDS)
        self._to_passage.setText("Go to quote" if has_room else "")

    def _pdf_page_start(self) -> int:
        return self._page.pdf_page_starts[self.pdf_page_number.value() - 1] if self._page else 0

    def _open_at_bookmark(self) -> None:
        if self._shown and self._shown.place:
            self._to_passage.setVisible(bool(self._shown.spans))
            self._on_matched(self._shown.place)
        else:
            self._open_at_quote()

    def _open_at_quote(self) -> None:
        page, bookmark = self._page, self._shown
        if page is None or bookmark is None:
            return
        self._match = None
        self._to_passage.setVisible(bool(bookmark.spans))
        if highlights := bookmark.spans or bookmark.closest:
            self._go_to(page, bookmark, highlights[0][0])
        else:
            self._go_to(page, bookmark, next(iter(page.pdf_page_starts[bookmark.pdf_page or 0 :]), 0))
        if self._shows_pdf_pages():
            self.pdf_pages.go_to_passage()
        if bookmark.words:
            self.finder.look_for(bookmark.words)

    def _go_to(self, page: Page, bookmark: Bookmark, offset: int) -> None:
        self._pdf_bar.show_number(page.pdf_page_at(offset) + 1)
        self._present(page, bookmark, offset)

    def _present(self, page: Page, bookmark: Bookmark, offset: int) -> None:
        self._show_form()
        if self._shows_pdf_pages():
            spans = (self._match,) if self._match else drawn_highlights(bookmark)
            self.pdf_pages.show_pdf_page(bookmark.copy, self.pdf_page_number.value() - 1, spans)
            self._switch_to(self.pdf_pages)
        else:
            self._switch_to(self._text_pane)
            # Settle the view's size first, or the text would be laid out twice.
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            self.text.marks.closest, self.text.marks.differing = bookmark.closest, bookmark.differing
            self.text.show_page(page, bookmark.spans, offset, self._match)

    def _show_pdf_page(self) -> None:
        """Show the page that the number names, at the highlight if it is there."""
        page, bookmark = self._page, self._shown
        if page and bookmark:
            starts = (start for start, _ in ((self._match,) if self._match else bookmark.spans))
            here = (start for start in starts if page.pdf_page_at(start) == self.pdf_page_number.value() - 1)
            self._present(page, bookmark, next(here, self._pdf_page_start()))

    def _on_form_chosen(self, index: int) -> None:
        as_it_looked = bool(index)
        if self.bookmark and self.bookmark.picture:
            self._wants_picture = as_it_looked
            self._open(self.bookmark.in_picture() if as_it_looked else self.bookmark)
        elif self._page and self._shown:
            self._wants_pdf_pages = as_it_looked
            if as_it_looked:
                self._go_to(self._page, self._shown, self.text.reading_offset())
            else:
                self._show_pdf_page()

    def _on_pdf_page_failed(self) -> None:
        self._notice.say("This page cannot be drawn", "Its words can still be read as text.")
        self._switch_to(self._notice)

    def _on_matched(self, match: Span | None) -> None:
        self._match = match
        if self._page is None or self._shown is None:
            return
        if match:
            self._go_to(self._page, self._shown, match[0])
        elif self._shows_pdf_pages():
            self._show_pdf_page()
        else:
            self.text.clear_match()


def _without_picture(bookmark: Bookmark | None) -> Bookmark | None:
    return replace(bookmark, picture=None) if bookmark else None
