"""HTML to PDF with Qt's text engine. It uses no widget, so it runs on any thread."""

import sys
from collections import defaultdict
from functools import cache

from PySide6.QtCore import (
    QBuffer,
    QEventLoop,
    QIODevice,
    QLoggingCategory,
    QMarginsF,
    QRectF,
    QSizeF,
    Qt,
    QUrl,
)
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QGuiApplication,
    QImage,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from desktop_app.formats.pdf_text import corrected, draw_hidden_text, hidden_runs, outline_shaped_words

# Sizes are in the style sheet's pixels, 96 to the inch.
_RESOLUTION = 96
_MARGIN = 76
_ROOM_BELOW_HEADING = 64
_EDGE = 2
_INK = "#1c1f26"  # Also under the dark theme.
_FAMILIES = ["Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "Arial"]


class _SealedDocument(QTextDocument):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        blank = QImage(1, 1, QImage.Format.Format_RGB32)
        blank.fill(Qt.GlobalColor.white)
        return blank  # Given no picture, Qt would go on to read the file itself.


@cache
def prepare_headless() -> object:
    """Make the application that fonts need, for a command that has no window. Call it on the main thread."""
    # Or Qt would name each font that it passes over for a script, on the terminal.
    QLoggingCategory.setFilterRules("qt.text.font.db=false")
    # On Windows the offscreen platform finds no fonts, and the native one needs no display.
    platform = "windows" if sys.platform == "win32" else "offscreen"
    return QGuiApplication.instance() or QGuiApplication(["quotetrail", "-platform", platform])


def render_pdf(html: str) -> bytes:
    """Draw HTML as a PDF, laying each `<section>` out by itself after the one before.

    As one document, the cost would grow with the square of the length, in calls that hold up the window.
    """
    QEventLoop()  # Gives a plain thread the event dispatcher that the layout's timers ask for.
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(_RESOLUTION)
    writer.setCreator("Quotetrail")
    page = QSizeF(writer.width() - 2 * _MARGIN, writer.height() - 2 * _MARGIN)

    head, _, body = html.rpartition("<body>")
    title = _laid_out(head, writer, page).metaInformation(QTextDocument.MetaInformation.DocumentTitle)
    writer.setTitle(title)
    number, filled, written = 1, 0.0, set("0123456789")
    with QPainter(writer) as painter:
        for section in filter(str.strip, body.split("<section>")):
            document = _laid_out(f"{head}<body>{_spacer(filled)}{section}", writer, page)
            hidden = list(hidden_runs(outline_shaped_words(document)))
            continued = _continued_blocks(document)
            written.update(document.toRawText())
            for index in range(document.pageCount()):
                if index:
                    _draw_number(painter, number, page)
                    writer.newPage()
                    number += 1
                top = index * page.height()
                _draw_page(painter, document, QRectF(0, top, page.width(), page.height()), continued[index])
                painter.save()
                painter.translate(_MARGIN, _MARGIN - top)
                draw_hidden_text(
                    painter, (each for each in hidden if each[0].center().y() // page.height() == index)
                )
                painter.restore()
            end = document.documentLayout().blockBoundingRect(document.lastBlock()).bottom()
            filled = min(end - top, page.height() - 1)
        _draw_number(painter, number, page)
    return corrected(bytes(buffer.data().data()), "".join(written), _font(13))


def _spacer(height: float) -> str:
    style = f"-qt-paragraph-type:empty; margin:0; line-height:{int(height)}px; -qt-line-height-type:fixed"
    return f'<p style="{style}"><br></p>' if height >= 1 else ""


def _laid_out(html: str, writer: QPdfWriter, page: QSizeF) -> QTextDocument:
    document = _SealedDocument()
    document.setUndoRedoEnabled(False)
    document.setDefaultFont(_font(13))
    document.setDocumentMargin(0)
    document.setIndentWidth(22)
    document.setHtml(html)
    document.documentLayout().setPaintDevice(writer)
    document.setPageSize(page)
    _keep_headings_with_their_text(document)
    return document


def _keep_headings_with_their_text(document: QTextDocument) -> None:
    layout, height = document.documentLayout(), document.pageSize().height()
    layout.documentSize()  # Finishes the layout. An edit during Qt's lazy layout loses the text after it.
    block = document.begin()
    while block.isValid():
        style = block.blockFormat()
        if style.headingLevel():
            place = layout.blockBoundingRect(block)
            if place.top() // height != (place.bottom() + _ROOM_BELOW_HEADING) // height:
                style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
                QTextCursor(block).setBlockFormat(style)
        block = block.next()


def _continued_blocks(document: QTextDocument) -> defaultdict[int, list[QTextBlock]]:
    """Find, for each page's index, the paragraphs on it that began on an earlier page."""
    continued = defaultdict(list)
    layout, height = document.documentLayout(), document.pageSize().height()
    block = document.begin()
    while block.isValid():
        top, lines = layout.blockBoundingRect(block).top(), block.layout()
        if lines.lineCount() > 1:
            first = top + lines.lineAt(0).rect().center().y()
            last = top + lines.lineAt(lines.lineCount() - 1).rect().center().y()
            for index in range(int(first // height) + 1, int(last // height) + 1):
                continued[index].append(block)
        block = block.next()
    return continued


def _draw_page(painter: QPainter, document: QTextDocument, part: QRectF, continued: list[QTextBlock]) -> None:
    """Draw the lines in `part` and no others, since a line that is clipped away is still in a PDF's text.

    Qt would add any line that touches the edge, so it is asked for a little less than the page. Of a
    `continued` paragraph it would add the bullet and the line before, so those paragraphs are drawn here.
    """
    context = QAbstractTextDocumentLayout.PaintContext()
    context.clip = part.adjusted(0, _EDGE, 0, -_EDGE)
    context.palette.setColor(QPalette.ColorRole.Text, QColor(_INK))
    painter.save()
    painter.translate(_MARGIN, _MARGIN - part.top())
    painter.setClipRect(part.adjusted(-2, 0, 2, 0))
    # A cell's shading would cover its text, so a cell is drawn last. Other text keeps its reading order.
    in_cells = [block for block in continued if QTextCursor(block).currentTable()]
    for block in continued:
        if block not in in_cells:
            _draw_lines(painter, block, part)
        block.setVisible(False)
    document.documentLayout().draw(painter, context)
    for block in continued:
        block.setVisible(True)
    for block in in_cells:
        _draw_lines(painter, block, part)
    painter.restore()


def _draw_lines(painter: QPainter, block: QTextBlock, part: QRectF) -> None:
    place, lines = block.document().documentLayout().blockBoundingRect(block), block.layout()
    painter.fillRect(lines.boundingRect().translated(place.topLeft()), block.blockFormat().background())
    painter.setPen(QColor(_INK))
    for line in map(lines.lineAt, range(lines.lineCount())):
        if part.top() <= place.top() + line.rect().center().y() < part.bottom():
            line.draw(painter, place.topLeft())


def _draw_number(painter: QPainter, number: int, page: QSizeF) -> None:
    painter.setFont(_font(10))
    painter.setPen(QColor("#596070"))
    footer = QRectF(_MARGIN, _MARGIN + page.height(), page.width(), _MARGIN)
    painter.drawText(footer, Qt.AlignmentFlag.AlignCenter, str(number))


def _font(pixels: int) -> QFont:
    font = QFont(_FAMILIES)
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Qt maps a substituted glyph to no character, so "[1]" and "profit" could not be searched or copied.
    for feature in ("calt", "liga", "clig", "locl"):
        font.setFeature(QFont.Tag(feature), 0)
    return font
