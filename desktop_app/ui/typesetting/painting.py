"""The shapes around the text: bullets, bars, table lines, pills and underlines."""

from functools import lru_cache
from math import ceil

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from desktop_app.model.standing import Standing
from desktop_app.ui.theme import colours, font, px
from desktop_app.ui.typesetting.claim_look import MarkerPill
from desktop_app.ui.typesetting.run_layout import PILL_FACE, Face, baseline, font_of
from desktop_app.ui.typesetting.typeset import Band


def paint_backdrop(painter: QPainter, band: Band, width: int) -> None:
    plan, box, named = band.plan, band.box, colours()
    if plan.kind == "code":
        _rounded(painter, box, px(8), named.panel)
    if plan.kind == "header":
        painter.fillRect(box, QColor(named.panel))
    if plan.kind in ("header", "row", "rule"):
        y = round(box.center().y()) if plan.kind == "rule" else box.bottom() - 1
        painter.fillRect(QRectF(box.left(), y, box.width(), 1), QColor(named.line))
    for indent in plan.bars:
        x = width - indent - px(3) if band.mirrored else indent
        top = 0 if plan.gap <= px(8) else plan.gap  # Join up with the quote's previous band.
        painter.fillRect(QRectF(x, top, px(3), band.height - top), QColor(named.line))
    for indent, bullet in plan.bullets:
        painter.setFont(font(plan.face.size))
        painter.setPen(QColor(named.muted))
        advance = painter.fontMetrics().horizontalAdvance(bullet)
        clear = px(7 if bullet.endswith(".") else 10)
        x = width - indent + clear if band.mirrored else indent - clear - advance
        painter.drawText(QPointF(x, plan.gap + baseline(plan.face)), bullet)


def paint_pill(painter: QPainter, pill: MarkerPill, box: QRectF, *, current: bool) -> None:
    ink, wash = colours().of_standing(pill.standing)
    _rounded(painter, box, box.height() / 2, wash)
    painter.setPen(QColor(ink))
    if pill.standing is Standing.UNSOURCED and not current:
        scale = painter.device().devicePixelRatioF()
        painter.drawImage(box.topLeft(), _dashed_outline(box.width(), box.height(), scale, ink))
    elif current:
        inside = box.adjusted(0.5, 0.5, -0.5, -0.5)
        painter.drawRoundedRect(inside, inside.height() / 2, inside.height() / 2)
    painter.setFont(font_of(PILL_FACE))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, pill.label)


def paint_focus(painter: QPainter, box: QRectF) -> None:
    painter.setPen(QPen(QColor(colours().accent), 2))
    painter.drawRoundedRect(box.adjusted(-1, -1, 1, 1), px(9), px(9))


def paint_wave(painter: QPainter, line: QRectF, face: Face) -> None:
    y, step = line.top() + baseline(face) + px(4), px(3)
    across = range(round(line.left()), round(line.right()) + 1, step)
    painter.setPen(QPen(QColor(colours().warning), 1.3))
    painter.drawPolyline([QPointF(x, y + step * (index % 2 - 0.5) * 0.7) for index, x in enumerate(across)])


def paint_dots(painter: QPainter, line: QRectF, face: Face) -> None:
    y = line.top() + baseline(face) + px(3)
    painter.setPen(QPen(QColor(colours().muted), 1, Qt.PenStyle.DotLine))
    painter.drawLine(QPointF(round(line.left()) + 0.5, y + 0.5), QPointF(line.right(), y + 0.5))


def paint_insertion(painter: QPainter, line: QRectF, face: Face) -> None:
    """Draw the double line that proofreaders and word processors put under inserted words."""
    for below in (3, 5):
        y = line.top() + baseline(face) + px(below)
        painter.fillRect(QRectF(line.left(), y, line.width(), 1), QColor(colours().accent))


@lru_cache(maxsize=16)  # Dashed curves are slow to draw, and a table can show dozens.
def _dashed_outline(width: float, height: float, scale: float, ink: str) -> QImage:
    image = QImage(ceil(width * scale), ceil(height * scale), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(scale)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(ink), 1, Qt.PenStyle.DashLine))
        painter.drawRoundedRect(QRectF(0.5, 0.5, width - 1, height - 1), height / 2, height / 2)
    return image


def _rounded(painter: QPainter, box: QRectF, radius: float, colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, radius, radius)
    painter.setBrush(Qt.BrushStyle.NoBrush)
