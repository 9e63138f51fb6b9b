"""Shows a memo's lines with their markers, and tells where the caret and the pointer are among them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTextBlock,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QFrame, QToolTip

from desktop_app.model.claims import Citation
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.text.markdown.runs import MARKER, Position
from desktop_app.text.markdown.tree import Marker
from desktop_app.ui.chat.card import SourceCard, spoken
from desktop_app.ui.memo.layout import MemoLayout
from desktop_app.ui.memo.lines import Line, Lines, common_ends
from desktop_app.ui.memo.markers import Markers, UnsourcedSpan
from desktop_app.ui.memo.rendering import Renderer, offset_in
from desktop_app.ui.memo.scrolling import MemoScroller
from desktop_app.ui.theme import READING, colours, font, px
from desktop_app.ui.typesetting.claim_look import NoSource
from desktop_app.ui.typesetting.run_layout import qt_length
from desktop_app.ui.widgets.basic import discard, tooltip
from desktop_app.ui.widgets.painting import set_direction

Mark = Citation | NoSource


class MemoView(MemoScroller):
    """The part of the editor that changes no words. `lines` always has one line for each block."""

    marker_activated = Signal(object)
    """Carries the citation, or the `NoSource`."""

    def __init__(self, text: CitedMemo, lines: Lines) -> None:
        super().__init__()
        self.cited, self.lines, self.markers = text, lines, Markers(text)
        self.is_writing = False
        """Whether it is we who are changing the document, and not the user."""
        self._document = QTextDocument(self, undoRedoEnabled=False)
        self.renderer = Renderer(self._document)
        self.rows = MemoLayout(self._document, lambda: self.lines, self.markers)
        self._document.setDocumentLayout(self.rows)
        self._current: Mark | None = None
        self._hovered: Mark | None = None
        self._announced: Mark | None = None
        self._card: SourceCard | None = None
        self._appearance = colours(), px(100)
        self.setAccessibleName("Memo")
        self.setProperty("role", "memo")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMouseTracking(True)
        self.markers.refresh(lines)
        self.redraw()
        # Only now, or writing would push the caret to the end, and finding it there would lay everything out.
        self.show_rows()
        self.cursorPositionChanged.connect(self._announce_marker)
        self.verticalScrollBar().valueChanged.connect(lambda: self.point_at(None))

    @property
    def is_in_step(self) -> bool:
        """Say whether `lines` can be looked up by the caret, which they cannot in the middle of a change."""
        return not self.is_writing and self._document.blockCount() == len(self.lines)

    @property
    def caret(self) -> Position:
        return self.place_of(self.textCursor().position())

    @property
    def selection(self) -> tuple[Position, Position]:
        cursor = self.textCursor()
        return self.place_of(cursor.selectionStart()), self.place_of(cursor.selectionEnd())

    def place_of(self, position: int) -> Position:
        block = self._document.findBlock(position)
        return block.blockNumber(), offset_in(block.text(), position - block.position())

    def select(self, start: Position, end: Position | None = None) -> None:
        cursor = self.textCursor()
        cursor.setPosition(self._position_of(start))
        cursor.setPosition(self._position_of(end or start), QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def show_lines(self, lines: Lines, shown: Lines | None = None) -> None:
        """Show other lines. `shown` is what the document holds, if the user has just changed it."""
        self.markers.follow(self.lines, lines)
        (head, tail), old, self.lines = common_ends(self.lines, lines), shown or self.lines, lines
        with self._writing():
            self._make_room({*self.renderer.write(old, lines), *range(head, len(lines) - tail)})
        if shown is None:
            self.viewport().update()  # The numbers of later items may have changed.

    def redraw(self) -> None:
        with self._writing():
            self._document.setDefaultFont(font(READING))
            self.renderer.write_all(self.lines)
            self._make_room(range(len(self.lines)))

    def show_claims(self) -> None:
        """Bring the markers up to date with the memo's claims, checks and reviews."""
        for at in self.markers.refresh(self.lines):
            with self._writing():  # One at a time, or all that lies between two would be laid out again.
                self._make_room([at])

    def restore_room(self) -> None:
        """Make room for the markers of the caret's line again. An input method takes it away."""
        if self.is_in_step:
            with self._writing():
                self._make_room([self.caret[0]])

    def reveal(self, mark: Mark) -> None:
        """Outline a marker, and put the caret beside it."""
        before, self._current = self._current, mark
        places = [self.place_of_marker(each.claim_id) for each in (before, mark) if each]
        for at, _ in filter(None, places):
            self.rows.repaint(self.rows.blockBoundingRect(self._document.findBlockByNumber(at)))
        if places[-1]:
            self.select(places[-1])

    def place_of_marker(self, claim: int) -> Position | None:
        marker = Marker(claim)
        for at, line in enumerate(self.lines):
            if marker in line.parts:
                return at, len(Line(line.parts[: line.parts.index(marker) + 1]).text)
            for each in self.markers.unsourced[at]:
                if each.claim == claim:
                    return at, each.end
        return None

    def step_marker(self, forward: bool) -> None:
        """Put the caret after the next marker, or after the one before."""
        caret = self.caret
        for at in range(caret[0], len(self.lines)) if forward else range(caret[0], -1, -1):
            ends = [offset + 1 for offset, letter in enumerate(self.lines[at].text) if letter == MARKER]
            places = [(at, end) for end in (*ends, *(each.end for each in self.markers.unsourced[at]))]
            if ahead := [place for place in places if (place > caret if forward else place < caret)]:
                self.select(min(ahead) if forward else max(ahead))
                return

    def unsourced_at(self, place: Position) -> UnsourcedSpan | None:
        return next(
            (each for each in self.markers.unsourced[place[0]] if each.start <= place[1] <= each.end), None
        )

    def mark_at_caret(self) -> Mark | None:
        """Return the marker of the claim that the caret is in or beside."""
        at, offset = self.caret
        around = (self.lines[at].part_at(each) for each in (offset - 1, offset))
        claims = [part.claim for part in around if part and part.claim is not None]
        if found := self.unsourced_at((at, offset)):
            claims.append(found.claim)
        return next((pill.citation for claim in claims for pill in self.markers.pills_of(claim)), None)

    def pills_in_sight(self) -> Iterator[tuple[Mark, QRectF]]:
        for at, block, corner in self._blocks_in(self.viewport().rect()):
            for pill, box in self.markers.pills(block, at, self.lines[at]):
                yield pill.citation, box.translated(corner)

    def mark_at(self, point: QPointF) -> Mark | None:
        return next((mark for mark, box in self.pills_in_sight() if box.contains(point)), None)

    def point_at(self, mark: Mark | None) -> None:
        """Show the card of a marker, or with None no card."""
        if mark == self._hovered:
            return
        self._hovered = mark
        if self._card:
            discard(self._card)
        self._card = None
        box = next((box for each, box in self.pills_in_sight() if each == mark), None) if mark else None
        if box and isinstance(mark, Citation):
            self._card = SourceCard(self, self.cited, mark)
            self._card.show_beside(box.toRect().translated(self.viewport().pos()), self.rect())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if mark else Qt.CursorShape.IBeamCursor)
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at, block, corner in self._blocks_in(event.rect()):
                painter.resetTransform()
                painter.translate(corner)
                self.markers.paint(painter, block, at, self.lines[at], (self._current, self._hovered))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.point_at(None if event.buttons() else self.mark_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        mark = self.mark_at(event.position())
        if mark and event.button() is Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.point_at(None)
            self.marker_activated.emit(mark)

    def leaveEvent(self, event: QEvent) -> None:
        self.point_at(None)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() is QEvent.Type.ToolTip:
            at, offset = self.place_of(self.cursorForPosition(event.pos()).position())
            doubts = self.markers.doubted(self.lines[at]).items()
            hint = next((reason for (start, end), reason in doubts if start <= offset <= end), "")
            QToolTip.showText(event.globalPos(), tooltip(hint) if hint else "", self)
            return True
        return super().viewportEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.StyleChange and self._appearance != (colours(), px(100)):
            self._appearance, selection = (colours(), px(100)), self.selection
            self.redraw()
            self.select(*selection)
            self.return_to_what_was_seen()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        cursor, self.is_writing = QTextCursor(self._document), True
        cursor.beginEditBlock()
        try:
            yield
        finally:
            cursor.endEditBlock()
            self.is_writing = False

    def _make_room(self, indexes: Iterable[int]) -> None:
        for at in indexes:
            block, line = self._document.findBlockByNumber(at), self.lines[at]
            set_direction(block, line.text)
            self.markers.make_room(block, at, line)

    def _position_of(self, place: Position) -> int:
        block = self._document.findBlockByNumber(min(place[0], len(self.lines) - 1))
        return block.position() + qt_length(block.text()[: place[1]])

    def _blocks_in(self, area: QRect) -> Iterator[tuple[int, QTextBlock, QPointF]]:
        """Yield the blocks that reach into part of the viewport, each with the corner of its layout."""
        scrolled = QPointF(0, self.verticalScrollBar().value())
        for at, block, corner in self.rows.blocks_in(QRectF(area).translated(scrolled)):
            yield at, block, corner - scrolled

    def _announce_marker(self) -> None:
        """Tell a screen reader of the marker that the caret has come to, since it reads that as a space."""
        if not self.is_in_step:
            return
        at, offset = self.caret
        statement = self.unsourced_at((at, offset))
        is_there = isinstance(self.lines[at].part_at(offset - 1), Marker) or (
            statement and statement.end == offset
        )
        mark = self.mark_at_caret() if is_there else None
        if mark != self._announced:
            self._announced = mark
            pills = self.markers.pills_of(mark.claim_id) if mark else ()
            words = " ".join(spoken(self.cited, pill.citation) for pill in pills)
            self.setAccessibleDescription(words)
            if words:
                QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, words))
