"""A PDF as it was printed, one page at a time, with the passage highlighted."""

import asyncio

from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter, QPixmap, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QScrollArea

from desktop_app.model.checks import Copy
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.page import PdfPageImage
from desktop_app.system.tasks import Tasks
from desktop_app.text.spans import Span
from desktop_app.ui.panel.ports import CopyReader
from desktop_app.ui.theme import LIGHT

_MOST_PIXELS = 3000


class _Wanted(Struct, frozen=True):
    copy: Copy
    pdf_page: int
    spans: tuple[Span, ...]


class PdfPageView(QScrollArea):
    stepped = Signal(int)
    failed = Signal()

    def __init__(self, pages: CopyReader, tasks: Tasks) -> None:
        super().__init__()
        self._pages, self._tasks = pages, tasks
        self._wanted: _Wanted | None = None
        self._drawn: tuple[_Wanted, int] | None = None
        self._drawing: asyncio.Task[None] | None = None
        self._zoom = 1
        self._highlight: QPointF | None = None
        """Kept in sight through changes of size, until the user scrolls."""
        self.verticalScrollBar().actionTriggered.connect(self._forget_highlight)
        self.picture = QLabel()
        self.setWidget(self.picture)
        self.setAccessibleName("Page of the PDF. The Text button gives its words.")
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        # A bar that came and went would change the width, and so ask for the page again without end.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def show_pdf_page(self, copy: Copy, pdf_page: int, spans: tuple[Span, ...]) -> None:
        self._wanted = _Wanted(copy, pdf_page, spans)
        self._draw_soon()

    def clear(self) -> None:
        if self._drawing:
            self._drawing.cancel()
        self._wanted = self._drawn = self._drawing = None
        self.picture.clear()

    def set_magnified(self, magnified: bool) -> None:
        self._zoom = 2 if magnified else 1
        self._draw_soon()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._scroll_to_highlight()
        self._draw_soon()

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

    def _width(self) -> int:
        return min(int(self.viewport().width() * self._zoom * self.devicePixelRatioF()), _MOST_PIXELS)

    async def _draw(self) -> None:
        """One page is rendered at a time. Whatever was passed over in the meantime is never rendered."""
        while (wanted := self._wanted) and (wanted, width := self._width()) != self._drawn:
            try:
                image = await self._pages.pdf_page(wanted.copy, wanted.pdf_page, wanted.spans, width)
            except QuotetrailError:
                if wanted == self._wanted:
                    self.failed.emit()
                    return
            else:
                if wanted == self._wanted:
                    self._show_image(image)
                    self._drawn = (wanted, width)

    def _show_image(self, image: PdfPageImage) -> None:
        pixels = QImage(image.rgb, image.width, image.height, 3 * image.width, QImage.Format.Format_RGB888)
        picture = QPixmap.fromImage(pixels)
        with QPainter(picture) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            for box in image.highlights:  # The paper is white in either theme.
                painter.fillRect(QRectF(*box).adjusted(-1, -1, 1, 1), QColor(LIGHT.highlight))
        scale = self.devicePixelRatioF()
        picture.setDevicePixelRatio(scale)
        self.picture.setPixmap(picture)
        self.picture.resize(picture.deviceIndependentSize().toSize())
        left, top, _, _ = image.highlights[0] if image.highlights else (0, 0, 0, 0)
        self._highlight = QPointF(left, top) / scale
        self._scroll_to_highlight()

    def _scroll_to_highlight(self) -> None:
        if self._highlight is not None:
            self.horizontalScrollBar().setValue(round(self._highlight.x()) - self.viewport().width() // 8)
            self.verticalScrollBar().setValue(round(self._highlight.y()) - self.viewport().height() // 4)

    def _forget_highlight(self) -> None:
        self._highlight = None
