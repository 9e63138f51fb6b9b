"""One cell of the grid: its value, what it was before, and its marker."""

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter

from desktop_app.model.batch.batch import Row
from desktop_app.model.batch.cells import Cell, CellConcern
from desktop_app.model.jobs import State
from desktop_app.model.standing import Standing
from desktop_app.model.table.columns import Column, ColumnType
from desktop_app.ui.icons import draw_icon
from desktop_app.ui.theme import NORMAL, colours, font, px
from desktop_app.ui.typesetting.painting import paint_insertion, paint_wave
from desktop_app.ui.typesetting.run_layout import Face
from desktop_app.ui.widgets.painting import Pill, draw_box, draw_line, text_width

PADDING = 9
_GAP, _ICON, _FAINT = 6, 13, 0.4
_FACE = Face(NORMAL)


class _CellPill(Pill, frozen=True):
    """Leaves out the number of a cell that cites nothing."""

    @property
    def text(self) -> str:
        return f"{self.number or ''} {self.standing.sign}".strip()


def describe(row: Row, name: str) -> str:
    """Say all that the cell shows, and why."""
    cell = row.values.get(name)
    if cell is None or row.is_asking(name):
        return f"{_instead(row, name)}. {row.remark}" if row.remark else _instead(row, name)
    decided = cell.standing in (Standing.ACCEPTED, Standing.REJECTED)
    notes = [
        cell.change or ("" if cell.replaced is None else f"Corrected by you. Claude said {cell.replaced}."),
        f"You {cell.standing} this." if decided else "",
        cell.remark,
    ]
    if row.state is not State.COMPLETE and row.due and name in row.due:
        notes.append(f"Asked again: {row.state.label.lower()}. {row.remark}".strip())
    return " — ".join(filter(None, [cell.text, " ".join(filter(None, notes))]))


def paint_cell(
    painter: QPainter, area: QRect, row: Row, column: Column, concern: CellConcern | None, *, is_current: bool
) -> None:
    named, cell = colours(), row.values.get(column.name)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if is_current:
        draw_box(painter, area, 0, named.accent_wash, named.accent)
    inside = area.adjusted(px(PADDING), 0, -px(PADDING), 0)
    painter.setOpacity(_FAINT if concern and not is_current and not (cell and cell.has(concern)) else 1)
    if cell is None or row.is_asking(column.name):
        ink = named.warning if row.remark and row.state is not State.SKIPPED else named.muted
        draw_line(painter, inside, _instead(row, column.name), font(), ink)
    else:
        _paint_value(painter, inside, cell, to_right=column.type in (ColumnType.NUMBER, ColumnType.MONEY))
    painter.setOpacity(1)


def _instead(row: Row, name: str) -> str:
    if row.state is State.ANSWERING:
        return "Answering…" if row.is_asking(name) else "Not answered"
    return "Not answered" if row.state is State.COMPLETE else row.state.label


def _paint_value(painter: QPainter, area: QRect, cell: Cell, *, to_right: bool) -> None:
    named, middle = colours(), area.center().y() + 1
    standing = Standing.DOUBTED if cell.is_doubted else cell.standing
    if standing and (pill := _CellPill(cell.number, standing)).text:
        pill.paint(painter, area.right() - pill.width, middle)
        area.setRight(area.right() - pill.width - px(_GAP))
    face = font(bold=cell.before is not None and cell.is_found)
    face.setStrikeOut(standing is Standing.REJECTED)
    width = text_width(cell.text, face)
    if cell.before is not None:
        draw_icon(painter, "rotate-cw", area.left(), middle, named.accent, _ICON)
        area.setLeft(area.left() + px(_ICON + _GAP))
    old_face = font()
    old_face.setStrikeOut(True)
    old = text_width(cell.before, old_face) + px(_GAP) if cell.before and cell.replaced is None else 0
    old = old if old + width <= area.width() else 0
    if to_right and cell.is_found:
        area.setLeft(max(area.left(), area.right() - width - old))
    if old and cell.before:
        draw_line(painter, area, cell.before, old_face, named.muted)
        area.setLeft(area.left() + old)
    width = draw_line(painter, area, cell.text, face, named.text if cell.is_found else named.muted)
    line = QRectF(area.left(), middle - _FACE.line_height // 2, width, _FACE.line_height)
    if cell.is_doubted:
        paint_wave(painter, line, _FACE)
    elif cell.replaced is not None:
        paint_insertion(painter, line, _FACE)
