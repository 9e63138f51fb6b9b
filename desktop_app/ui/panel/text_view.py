"""A page of any size as selectable text.

Only a few screens around the reader's place are laid out, and that stretch slides as they scroll.
So the place, the highlight and the selection are all kept as offsets into the page, and a page that
is not laid out whole gets a scroll bar that counts in characters. Menus and footers are folded away, so
inside this view an offset counts in the folded page, and outside it in the whole one.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QMimeData, Qt, QTimer
from PySide6.QtGui import (
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QScrollBar

from desktop_app.model.pages.folded_page import FoldedPage, asides_holding
from desktop_app.model.pages.page import Page
from desktop_app.text.spans import Span
from desktop_app.ui.panel.page_document import PageDocument, stretch_around
from desktop_app.ui.panel.page_layout import MARGIN
from desktop_app.ui.panel.page_marks import PageMarks
from desktop_app.ui.theme import px
from desktop_app.ui.typesetting.row_layout import RowEdit

_NO_PAGE = Page("", "", "p")
_PRESS_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class TextView(RowEdit):
    """Shows the text of a page. Of a large one, only a stretch is laid out at a time."""

    def __init__(self) -> None:
        super().__init__(MARGIN)
        self._folded = FoldedPage(_NO_PAGE)
        self._page = _NO_PAGE
        self.marks = PageMarks()
        """Set `closest` and `differing` before `show_page`."""
        self._selection = (0, 0)
        self._pinned: int | None = None
        """An offset to keep in sight through changes of size, until the user scrolls."""
        self._moving = False
        self._document = PageDocument(_NO_PAGE, (0, 0), 0, self)
        self.rows = self._document.rows
        self.setDocument(self._document)

        self.setAccessibleName("Text of our copy")
        self.setProperty("role", "bare")
        self.setReadOnly(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(False)
        self.setTabChangesFocus(True)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.page_bar = QScrollBar()
        """For the owner to put beside this view."""
        self.page_bar.setAccessibleName("Place in the page")
        self.page_bar.hide()
        self.page_bar.valueChanged.connect(self._on_page_bar_moved)
        self._settle_soon = QTimer(self, singleShot=True, interval=0)
        self._settle_soon.timeout.connect(self._settle)
        self.verticalScrollBar().valueChanged.connect(self._on_scrolled)
        self.verticalScrollBar().actionTriggered.connect(self._unpin)
        self.cursorPositionChanged.connect(self._on_cursor_moved)
        self.selectionChanged.connect(self._on_cursor_moved)

    def show_page(self, page: Page, spans: tuple[Span, ...], offset: int, match: Span | None = None) -> None:
        """Open at `offset`, with the passage's `spans` and a `match` of the find bar marked."""
        self.marks.passage, self.marks.match = spans, match
        opened = asides_holding(page, (*(spans or self.marks.closest[:1]), *([match] if match else [])))
        self.table_bars.shifts.clear()
        self._fold(page, opened | self._folded.opened if page is self._folded.whole else opened)
        self._jump(self._folded.shown(offset))

    def clear_page(self) -> None:
        self.show_page(_NO_PAGE, (), 0)

    def clear_match(self) -> None:
        self.marks.match = None
        self._mark()

    def show_own_highlights(self, spans: tuple[Span, ...]) -> None:
        self.marks.own = spans
        self._mark()

    @property
    def selected_span(self) -> Span:
        return self._folded.original(min(self._selection)), self._folded.original(max(self._selection))

    def clear_selection(self) -> None:
        cursor = self.textCursor()
        cursor.clearSelection()
        self.setTextCursor(cursor)

    def top_offset(self) -> int:
        return self._folded.original(self._offset_at(0))

    def reading_offset(self) -> int:
        """Return where the page was opened or, once the user has scrolled, the first text in sight."""
        return self.top_offset() if self._pinned is None else self._folded.original(self._pinned)

    def createMimeDataFromSelection(self) -> QMimeData:
        """Copy the page's own text, with tabs between cells, even where it is no longer laid out."""
        (start, end), (first, last) = sorted(self._selection), self._document.stretch
        cursor, data = self.textCursor(), QMimeData()
        cells = self._document.selected_cells(cursor) if first <= start and end <= last else None
        whole = self._folded.whole.text
        selected = whole[self._folded.original(start) : self._folded.original(end)]
        data.setText(selected if cells is None else cells)
        return data

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.MoveToStartOfDocument):
            self._jump(0)
        elif event.matches(QKeySequence.StandardKey.MoveToEndOfDocument):
            self._jump(len(self._page.text))
        elif event.matches(QKeySequence.StandardKey.Copy) and self._selection[0] != self._selection[1]:
            QApplication.clipboard().setMimeData(self.createMimeDataFromSelection())
        elif event.key() in _PRESS_KEYS and (aside := self._folded.aside_at(self._selection[1])):
            self._toggle(aside)
        else:
            super().keyPressEvent(event)
            self.table_bars.reveal(self.cursorRect())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        shape = Qt.CursorShape
        self.viewport().setCursor(shape.PointingHandCursor if self._aside_under(event) else shape.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        is_click = event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection()
        if is_click and (aside := self._aside_under(event)):
            self._toggle(aside)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._settle_soon.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.StyleChange and self._page.text:
            anchor = self._offset_at(0) if self._pinned is None else self._pinned
            self._lay_out(anchor, self._height_of(anchor))

    @contextmanager
    def _moving_by_itself(self) -> Iterator[None]:
        was_moving, self._moving = self._moving, True
        try:
            yield
        finally:
            self._moving = was_moving

    def _fold(self, page: Page, opened: Collection[Span]) -> None:
        self._folded = FoldedPage(page, opened)
        self._page = self._folded.page

    def _aside_under(self, event: QMouseEvent) -> Span | None:
        cursor = self.cursorForPosition(event.position().toPoint())
        return self._folded.aside_at(self._document.offset_of(cursor.position()))

    def _toggle(self, aside: Span) -> None:
        """Open or close an aside. Its label stays where it is on the screen."""
        label = self._folded.labels[aside][0]
        height = self._height_of(label)
        self._fold(self._folded.whole, self._folded.opened ^ {aside})
        self._selection, self._pinned = (label, label), None
        self._lay_out(label, height)

    def _outer_width(self) -> int:
        """Return the width less room for one scroll bar, whichever of the two is showing."""
        return self.width() - (
            0 if self.page_bar.isVisible() else self.verticalScrollBar().sizeHint().width()
        )

    def _reading_height(self) -> int:
        """Return where a passage is put: near the top, with a little of what leads up to it."""
        return self.viewport().height() // 4

    def _offset_at(self, height: int) -> int:
        """Find the first text at or below `height`."""
        return bisect_left(range(len(self._page.text)), height, *self._document.stretch, key=self._height_of)

    def _height_of(self, offset: int) -> int:
        return self.cursorRect(self._document.cursor_over(offset, offset)).top()

    def _jump(self, offset: int) -> None:
        self._selection, self._pinned = (offset, offset), offset
        self._lay_out(offset, self._reading_height())

    def _lay_out(self, offset: int, height: int) -> None:
        """Lay out the stretch around `offset`, and put it `height` below the top of the view."""
        lines = max(3 * self.viewport().height() // (2 * px(21)), 24)
        stretch = stretch_around(self._page.text, offset, lines, max(self.viewport().width() // px(5), 120))
        whole = stretch == (0, len(self._page.text))
        with self._moving_by_itself():
            policy = Qt.ScrollBarPolicy
            self.setVerticalScrollBarPolicy(policy.ScrollBarAsNeeded if whole else policy.ScrollBarAlwaysOff)
            self.page_bar.setVisible(not whole)
            QApplication.sendPostedEvents(self.parentWidget(), QEvent.Type.LayoutRequest)
            self.table_bars.clear()
            old, self._document = self._document, PageDocument(self._page, stretch, self._outer_width(), self)
            self._document.setTextWidth(self.viewport().width())  # Or it would be laid out twice.
            self.rows = self._document.rows
            self.setDocument(self._document)
            old.deleteLater()
            self.setTextCursor(self._document.cursor_over(*self._selection))
            self._mark()
            self.table_bars.adopt(self._document.rows.area_of, self._document.tables)
            self._scroll(offset, height)
            self._update_page_bar()

    def _scroll(self, offset: int, height: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self._height_of(offset) - height)
        if self._pinned is not None:  # In a wide table the passage may be off to the side.
            self.table_bars.reveal(self.cursorRect(self._document.cursor_over(offset, offset)))
        self.table_bars.place()

    def _mark(self) -> None:
        self.setExtraSelections(list(self.marks.selections(self._folded, self._document)))

    def _unpin(self) -> None:
        self._pinned = None

    def _on_scrolled(self) -> None:
        if not self._moving:
            self.table_bars.place()
            self._settle_soon.start()

    def _settle(self) -> None:
        """After a scroll or a change of size, slide the stretch if its edge has come near."""
        bar, height = self.verticalScrollBar(), self.viewport().height()
        if self._pinned is not None:
            with self._moving_by_itself():
                self._scroll(self._pinned, self._reading_height())
        start, end = self._document.stretch
        more_above = bar.value() < height // 2 and start > 0
        more_below = bar.maximum() - bar.value() < height // 2 and end < len(self._page.text)
        if more_above or more_below or self._document.laid_out_for != self._outer_width():
            anchor = self._offset_at(height // 2) if self._pinned is None else self._pinned
            self._lay_out(anchor, self._height_of(anchor))
        self.table_bars.place()
        self._update_page_bar()

    def _update_page_bar(self) -> None:
        if self.page_bar.isSliderDown():
            return
        top = self._offset_at(0)
        in_sight = max(self._offset_at(self.viewport().height()) - top, 1)
        self.page_bar.blockSignals(True)
        self.page_bar.setRange(0, max(len(self._page.text) - in_sight, 0))
        self.page_bar.setPageStep(in_sight)
        self.page_bar.setSingleStep(max(in_sight // 10, 1))
        self.page_bar.setValue(top)
        self.page_bar.blockSignals(False)

    def _on_page_bar_moved(self, offset: int) -> None:
        self._unpin()
        self._lay_out(len(self._page.text) if offset == self.page_bar.maximum() else offset, 0)

    def _on_cursor_moved(self) -> None:
        if self._moving:
            return
        self._unpin()
        cursor, document = self.textCursor(), self._document
        anchor = self._selection[0]
        if cursor.anchor() == 0 and cursor.atEnd():  # Select All means the page, not the stretch.
            self._selection = (0, len(self._page.text))
            return
        # An anchor that has slid out of the stretch is shown at its edge, but stays where it was put.
        if not cursor.hasSelection() or cursor.anchor() != document.position_of(anchor):
            anchor = document.offset_of(cursor.anchor())
        self._selection = (anchor, document.offset_of(cursor.position()))
