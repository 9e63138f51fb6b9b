"""A document on screen, as text that can be selected. It shows nothing but text, so it loads nothing."""

import operator
from collections.abc import Iterator, Mapping
from itertools import takewhile

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTextLayout,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QScrollBar, QWidget

from desktop_app.text.markdown.runs import Position, runs_of, words_of
from desktop_app.text.markdown.selection import cut
from desktop_app.text.markdown.tree import Document
from desktop_app.ui.theme import colours
from desktop_app.ui.typesetting.caret import moved
from desktop_app.ui.typesetting.claim_look import ClaimLook
from desktop_app.ui.typesetting.painting import paint_backdrop
from desktop_app.ui.typesetting.phrase import DocumentRange, Phrase
from desktop_app.ui.typesetting.run_layout import Face, RunLayout
from desktop_app.ui.typesetting.typeset import Typesetter
from desktop_app.ui.widgets.menus import passing_menu

PASSING_FOCUS = (
    Qt.FocusReason.PopupFocusReason,
    Qt.FocusReason.MenuBarFocusReason,
    Qt.FocusReason.ActiveWindowFocusReason,
)


class Prose(QWidget):
    wants_in_view = Signal(QRectF)
    grew = Signal()
    """The height has changed since `show_document`, because more of a long text has been laid out."""

    def __init__(self, parent: QWidget, face: Face) -> None:
        super().__init__(parent)
        self.document: Document = ()
        self.page = Typesetter(face)
        self._anchor = self._cursor = (0, 0)
        self._share: DocumentRange | None = None
        self._phrase: Phrase | None = None
        self._match: DocumentRange | None = None
        self._table_bars: dict[int | None, QScrollBar] = {}
        self._idle = QTimer(self, singleShot=True, interval=1)
        self._idle.timeout.connect(self._lay_out_more)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCursor(Qt.CursorShape.IBeamCursor)

    def show_document(
        self, document: Document, width: int, looks: Mapping[int, ClaimLook] | None = None
    ) -> None:
        self.document = document
        before = self.page.bands
        self.page.lay_out(document, looks or {}, width)
        self._fit(width)
        kept = sum(1 for _ in takewhile(bool, map(operator.is_, before, self.page.bands)))
        top = self.page.tops[max(kept - 1, 0)]  # A band's backdrop can join that of the next.
        self.update(0, top, width, self.height() - top)

    def lay_out_to(self, y: float) -> bool:
        """Lay the text out down to a height, and say whether any was still to do."""
        page, was_due = self.page, False
        while page.waiting and page.tops[page.waiting[0]] < y:
            self._lay_out_more(page.band_at(y))
            was_due = True
        return was_due

    def show_matches(self, phrase: Phrase | None, current: DocumentRange | None) -> None:
        self._phrase, self._match = phrase, current
        self.update()

    def reveal_match(self) -> None:
        if self._match:
            self._reveal_text(*self._match[0], self._match[1][1])

    def bring_into_view(self, band: int, box: QRectF) -> None:
        if bar := self._table_bars.get(self.page.bands[band].plan.table):
            bar.setValue(round(min(max(bar.value(), box.right() + 8 - self.width()), box.left() - 8)))
        self.wants_in_view.emit(box.translated(self.origin(band)))

    def origin(self, band: int) -> QPointF:
        """Return where a band is drawn. A table that is too wide scrolls sideways by itself."""
        if self.page.waiting and self.page.waiting[0] <= band:
            self._lay_out_more(band)
        return self._corner(band)

    def table_at(self, y: float) -> int | None:
        return self.page.bands[self.page.band_at(y)].plan.table if self.page.bands else None

    def table_bars(self) -> list[QScrollBar]:
        return list(self._table_bars.values())

    def selection(self) -> Document:
        return cut(self.document, *self._selected()) if self._anchor != self._cursor else ()

    def select(self, start: Position, end: Position) -> None:
        self._anchor, self._cursor = start, end
        self.update()

    def show_share(self, share: DocumentRange | None) -> None:
        """Show this part of a selection that reaches beyond the text, in place of the text's own."""
        if share != self._share:
            self._share = share
            self.update()

    def selectAll(self) -> None:
        self.select((0, 0), (self.page.first_runs[-1], 0))

    def copy(self) -> None:
        runs = runs_of(self.selection() or self.document)
        QGuiApplication.clipboard().setText("\n".join(map(words_of, runs)))

    def run_at(self, point: QPointF) -> tuple[int, RunLayout, QPointF] | None:
        """Return the nearest run in the band at `point`: its index, itself, and `point` within it."""
        band = self.page.band_at(point.y())
        if not self.page.bands or not (runs := self.page.bands[band].runs):
            return None
        point = point - self.origin(band)
        column = sum(point.x() >= run.area.left() for run in runs[1:])
        return self.page.first_runs[band] + column, runs[column], point

    def position_at(self, point: QPointF) -> Position:
        if point.y() < 0:
            return 0, 0
        if point.y() >= self.height() or not (found := self.run_at(point)):
            below = self.page.band_at(point.y()) + bool(self.page.bands)
            return self.page.first_runs[below], 0
        index, run, inside = found
        return index, run.offset_at(inside)

    def highlights(self, index: int, run: RunLayout) -> Iterator[QTextLayout.FormatRange]:
        named = colours()
        for start, end in self._phrase.spans_in(run.text) if self._phrase else ():
            yield run.highlight(start, end, named.highlight)
        for span, background in (
            (self._match, named.warning),
            (self._share or self._selected(), named.accent),
        ):
            if span and span[0] != span[1] and span[0][0] <= index <= span[1][0]:
                start = span[0][1] if span[0][0] == index else 0
                end = span[1][1] if span[1][0] == index else len(run.text)
                yield run.highlight(start, end, background, named.on_accent)

    def paint_over(self, painter: QPainter, index: int, run: RunLayout) -> None:
        """Draw on top of the text. This is for subclasses to override."""

    def fill_menu(self, menu: QMenu, point: QPointF) -> None:
        menu.addAction("Copy", self.copy)
        menu.addAction("Select all", self.selectAll)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.page.bands:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in range(
                self.page.band_at(event.rect().top()), self.page.band_at(event.rect().bottom()) + 1
            ):
                band, origin = self.page.bands[index], self._corner(index)
                painter.resetTransform()
                painter.translate(origin)
                paint_backdrop(painter, band, self.width())
                clip = QRectF(event.rect()).translated(-origin)
                for number, run in enumerate(band.runs, self.page.first_runs[index]):
                    painter.setPen(run.face.colour)
                    run.layout.draw(painter, QPointF(), list(self.highlights(number, run)), clip)
                    self.paint_over(painter, number, run)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton:
            position = self.position_at(event.position())
            extends = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.select(self._anchor if extends else position, position)
            self.wants_in_view.emit(QRectF())  # Hold still under the pointer.

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.select(self._anchor, self.position_at(event.position()))
            if not self.visibleRegion().contains(event.position().toPoint()):
                self.wants_in_view.emit(QRectF(0, min(max(event.position().y(), 0), self.height()), 1, 1))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if found := self.run_at(event.position()):
            index, run, point = found
            start, end = run.word_at(run.offset_at(point))
            self.select((index, start), (index, end))

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, table = event.angleDelta(), self.table_at(event.position().y())
        if abs(turn.x()) > abs(turn.y()) and (bar := self._table_bars.get(table)):
            bar.setValue(bar.value() - turn.x())
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = passing_menu(self)
        self.fill_menu(menu, QPointF(event.pos()))
        menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.selectAll()
        elif position := moved(self.page, self._cursor, event):
            self.select(self._anchor, position)
            self._reveal_text(position[0], max(position[1] - 1, 0), position[1] + 1)
        else:
            event.ignore()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() not in PASSING_FOCUS:
            self.select((0, 0), (0, 0))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride:
            own = (QKeySequence.StandardKey.Copy, QKeySequence.StandardKey.SelectAll)
            event.setAccepted(any(map(event.matches, own)))
            return True
        return super().event(event)

    def _lay_out_more(self, through: int = 0) -> None:
        if self.page.waiting:
            top = self.page.tops[self.page.waiting[0]]
            self.page.lay_out_more(through)
            self._fit(self.width())
            self.update(0, top, self.width(), self.height() - top)
            self.grew.emit()

    def _corner(self, band: int) -> QPointF:
        bar = self._table_bars.get(self.page.bands[band].plan.table)
        return QPointF(-bar.value() if bar else 0, self.page.tops[band])

    def _fit(self, width: int) -> None:
        self.resize(width, self.page.tops[-1])
        self._place_table_bars()
        if self.page.waiting:
            self._idle.start()

    def _reveal_text(self, index: int, start: int, end: int) -> None:
        if found := self.page.find_run(index):
            band, run = found
            for line in run.rects(min(start, len(run.text)), min(end, len(run.text)))[:1]:
                self.bring_into_view(band, line)

    def _selected(self) -> DocumentRange:
        return min(self._anchor, self._cursor), max(self._anchor, self._cursor)

    def _place_table_bars(self) -> None:
        unused, self._table_bars = self._table_bars, {}
        for band, top in zip(self.page.bands, self.page.tops, strict=False):
            if band.plan.kind == "scroll bar":
                table = band.plan.table
                bar = self._table_bars[table] = unused.pop(table) if table in unused else self._table_bar()
                bar.setRange(0, round(band.box.right()) - self.width())
                bar.setPageStep(self.width())
                bar.setGeometry(0, top + 2, self.width(), band.height - 2)
                bar.show()
        for bar in unused.values():
            bar.deleteLater()

    def _table_bar(self) -> QScrollBar:
        bar = QScrollBar(Qt.Orientation.Horizontal, self)
        bar.setAccessibleName("Scroll the table sideways")
        bar.setCursor(Qt.CursorShape.ArrowCursor)
        bar.setSingleStep(40)
        bar.valueChanged.connect(lambda: self.update())
        return bar
