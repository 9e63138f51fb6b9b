"""HTML to PDF with Qt's text engine. It uses no widget, so it runs on any thread."""

import sys
from functools import cache

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QGuiApplication,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)

# Sizes are in the style sheet's pixels, 96 to the inch.
_RESOLUTION = 96
_MARGIN = 76
_FAMILIES = ["Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "Arial"]


class _SealedDocument(QTextDocument):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        return b""  # Given nothing at all, Qt would go on to read the file itself.


@cache
def prepare_headless() -> object:
    """Make the application that fonts need, for a command that has no window. Call it on the main thread."""
    # On Windows the offscreen platform finds no fonts, and the native one needs no display.
    platform = "windows" if sys.platform == "win32" else "offscreen"
    return QGuiApplication.instance() or QGuiApplication(["quotetrail", "-platform", platform])


def render_pdf(html: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(_RESOLUTION)
    writer.setCreator("Quotetrail")

    page = QSizeF(writer.width() - 2 * _MARGIN, writer.height() - 2 * _MARGIN)
    document = _SealedDocument()
    document.setUndoRedoEnabled(False)
    document.setDefaultFont(_font(13))
    document.setDocumentMargin(0)
    document.setHtml(html)
    document.documentLayout().setPaintDevice(writer)
    document.setPageSize(page)
    writer.setTitle(document.metaInformation(QTextDocument.MetaInformation.DocumentTitle))

    count = document.pageCount()
    with QPainter(writer) as painter:
        for index in range(count):
            if index:
                writer.newPage()
            _draw_page(painter, document, QRectF(0, index * page.height(), page.width(), page.height()))
            painter.setFont(_font(10))
            painter.setPen(QColor("#596070"))
            footer = QRectF(_MARGIN, _MARGIN + page.height(), page.width(), _MARGIN)
            painter.drawText(footer, Qt.AlignmentFlag.AlignCenter, f"{index + 1} of {count}")
    return bytes(buffer.data().data())


def _draw_page(painter: QPainter, document: QTextDocument, part: QRectF) -> None:
    context = QAbstractTextDocumentLayout.PaintContext()
    context.clip = part
    context.palette.setColor(QPalette.ColorRole.Text, QColor("#1c1f26"))  # Also under the dark theme.
    painter.save()
    painter.translate(_MARGIN, _MARGIN - part.top())
    painter.setClipRect(part.adjusted(-2, 0, 2, 0))
    document.documentLayout().draw(painter, context)
    painter.restore()


def _font(pixels: int) -> QFont:
    font = QFont(_FAMILIES)
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font
