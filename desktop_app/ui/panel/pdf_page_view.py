"""A PDF or a picture, one page at a time. It opens zoomed to the highlighted passage."""

import asyncio

from msgspec import Struct
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter, QPixmap, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QLabel, QScrollArea

from desktop_app.model.checks import Copy
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.pages.page import Framing, PdfPageImage
from desktop_app.system.tasks import Tasks
from desktop_app.text.spans import Span
from desktop_app.ui.panel.ports import CopyReader
from desktop_app.ui.theme import LIGHT, px

_MOST_PIXELS = 4000
_LEAST_LINE, _MOST_LINE = 10, 15  # How high a line of the passage is drawn, unless the user zooms.
_ZOOMS = (0.25, 0.33, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 2.5, 3)
_PIXELS_TO_A_POINT = 96 / 72  # At 100%.


class _Wanted(Struct, frozen=True):
    copy: Copy
    pdf_page: int
    spans: tuple[Span, ...]


class PdfPageView(QScrollArea):
    """Shows one page of a PDF as a picture, with its highlights."""

    stepped = Signal(int)
    failed = Signal()
    zoom_changed = Signal(float)
    room_wanted = Signal(int)
    """Carries the width that is lacking for a passage's lines to be read whole. It is asked for once."""

    def __init__(self, pages: CopyReader, tasks: Tasks) -> None:
        super().__init__()
        self._pages, self._tasks = pages, tasks
        self._wanted: _Wanted | None = None
        self._drawn: tuple[_Wanted, int | Framing] | None = None
        self._drawing: asyncio.Task[None] | None = None
        self._zoom = 1.0
        self._held_width: int | None = None
        """The width that the user chose, or that suited the passage. Other pages are drawn at it too."""
        self._is_zoomed = False
        self._passage: QRectF | None = None
        """Kept in sight through changes of size, until the user scrolls."""
        self._column = (0.0, 0.0)
        self._asked_room_for: _Wanted | None = None
        self.verticalScrollBar().actionTriggered.connect(self._forget_passage)
        self.horizontalScrollBar().actionTriggered.connect(self._forget_passage)
        self.picture = QLabel()
        self.setWidget(self.picture)
        self.setAccessibleName("Page of the PDF. Its words are under Text or Article.")
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        # A bar that came and went would change the width, and so ask for the page again without end.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def show_pdf_page(self, copy: Copy, pdf_page: int, spans: tuple[Span, ...]) -> None:
        if self._wanted and self._wanted.spans != spans and not self._is_zoomed:
            self._held_width = None
        self._wanted = _Wanted(copy, pdf_page, spans)
        self._draw_soon()

    def clear(self) -> None:
        if self._drawing:
            self._drawing.cancel()
        self._wanted = self._drawn = self._drawing = self._held_width = self._asked_room_for = None
        self._is_zoomed = False
        self.picture.clear()

    def go_to_passage(self) -> None:
        self._drawn = None
        self._draw_soon()

    def zoom(self, direction: int) -> None:
        """Go one step in or out, or with 0 back to the size that suits the passage."""
        if direction == 0:
            self._held_width, self._is_zoomed = None, False
            self.go_to_passage()
            return
        further = [each for each in _ZOOMS[::direction] if (each / self._zoom) ** direction > 1.05]
        if further and self._held_width:
            width = round(self._held_width * further[0] / self._zoom)
            if width <= _MOST_PIXELS:
                self._zoom, self._held_width, self._is_zoomed = further[0], width, True
                self._draw_soon()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width() and not self._is_zoomed:
            self._held_width = None
        self._scroll_to_passage()
        self._draw_soon()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta().y()
        if turn and event.modifiers() == Qt.KeyboardModifier.ControlModifier:
            self.zoom(1 if turn > 0 else -1)
        else:
            super().wheelEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._draw_soon()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        bar = self.verticalScrollBar()
        if event.key() == Qt.Key.Key_PageDown and bar.value() == bar.maximum():
            self.stepped.emit(1)
        elif event.key() == Qt.Key.Key_PageUp and bar.value() == 0:
            self.stepped.emit(-1)
        else:
            super().keyPressEvent(event)

    def _draw_soon(self) -> None:
        if self._wanted and self.isVisible() and (self._drawing is None or self._drawing.done()):
            self._drawing = self._tasks.start(self._draw())

    def _width(self) -> int | Framing:
        ratio = self.devicePixelRatioF()
        room = round(self.viewport().width() * ratio)
        return self._held_width or Framing(room, px(_LEAST_LINE) * ratio, px(_MOST_LINE) * ratio)

    async def _draw(self) -> None:
        """Render one page at a time, and skip whatever was passed over in the meantime."""
        while (wanted := self._wanted) and (wanted, width := self._width()) != self._drawn:
            try:
                image = await self._pages.pdf_page(wanted.copy, wanted.pdf_page, wanted.spans, width)
            except QuotetrailError:
                if wanted == self._wanted:
                    self.failed.emit()
                    return
            else:
                if wanted == self._wanted:
                    is_same_page = self._drawn is not None and self._drawn[0] == wanted
                    self._show_image(image, keeps_place=is_same_page and self._passage is None)
                    if width == self._width() and isinstance(width, Framing):
                        width = self._held_width = image.width
                    self._drawn = (wanted, width)
                    if image.highlights and not self._is_zoomed:
                        self._ask_for_room(wanted)

    def _ask_for_room(self, wanted: _Wanted) -> None:
        lacking = round(self._column[1] - self._column[0]) - self.viewport().width()
        if lacking > 0 and wanted != self._asked_room_for:
            self._asked_room_for = wanted
            self.room_wanted.emit(lacking + px(2 * _MOST_LINE))

    def _show_image(self, image: PdfPageImage, *, keeps_place: bool) -> None:
        pixels = QImage(image.rgb, image.width, image.height, 3 * image.width, QImage.Format.Format_RGB888)
        picture = QPixmap.fromImage(pixels)
        with QPainter(picture) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            for box in image.highlights:  # The paper is white in either theme.
                painter.fillRect(QRectF(*box).adjusted(-1, -1, 1, 1), QColor(LIGHT.highlight))
        ratio, old_width = self.devicePixelRatioF(), max(self.picture.width(), 1)
        middle = self.viewport().rect().center() - self.picture.pos()
        picture.setDevicePixelRatio(ratio)
        self.picture.setPixmap(picture)
        self.picture.resize(picture.deviceIndependentSize().toSize())
        self._zoom = image.scale / ratio / _PIXELS_TO_A_POINT
        self.zoom_changed.emit(self._zoom)
        if keeps_place:
            corner = middle * (self.picture.width() / old_width) - self.viewport().rect().center()
            self.horizontalScrollBar().setValue(corner.x())
            self.verticalScrollBar().setValue(corner.y())
            return
        self._column = image.column[0] / ratio, image.column[1] / ratio
        boxes = image.highlights or ((image.column[0], 0, 0, 0),)
        first_lines = [box for box in boxes if abs(box[1] - boxes[0][1]) < 4 * image.line_height] or boxes
        left, right = min(box[0] for box in first_lines), max(box[0] + box[2] for box in first_lines)
        self._passage = QRectF(left / ratio, boxes[0][1] / ratio, (right - left) / ratio, 0)
        self._scroll_to_passage()

    def _scroll_to_passage(self) -> None:
        """Centre the passage's column. Of one that is too wide, show the part that the passage is in."""
        if self._passage is None:
            return
        (start, end), room, margin = self._column, self.viewport().width(), px(8)
        left = (start + end - room) / 2
        if end - start > room:
            left = max(
                start - margin, min(self._passage.left() - margin, self._passage.right() + margin - room)
            )
        self.horizontalScrollBar().setValue(round(left))
        self.verticalScrollBar().setValue(round(self._passage.top()) - self.viewport().height() // 4)

    def _forget_passage(self) -> None:
        self._passage = None
