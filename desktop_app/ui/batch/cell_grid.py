"""A table's cells with their markers. Only those in sight are drawn, and only the first rows are measured."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from desktop_app.model.batch.batch import Row, Terms
from desktop_app.model.batch.cells import CellConcern
from desktop_app.model.batch.sorting import grouping
from desktop_app.model.table.columns import Column, ColumnType
from desktop_app.text.plain import counted
from desktop_app.ui.batch.cell_painting import PADDING, describe, paint_cell
from desktop_app.ui.batch.grid import Index
from desktop_app.ui.batch.stretching import StretchingTable
from desktop_app.ui.theme import SMALL, colours, font, px
from desktop_app.ui.widgets.basic import button, tooltip
from desktop_app.ui.widgets.painting import draw_line, text_width

Place = tuple[int, str]
"""The position of a row, and the name of a column."""
BY_SUBJECT = -1

_TOP = QModelIndex()
_ROW_HEIGHT, _HEADER_HEIGHT, _SUBJECT_WIDTH = 40, 48, 132
_WIDTHS = {ColumnType.TEXT: 156, ColumnType.DATE: 124, ColumnType.YES_NO: 104}
_AMOUNT_WIDTH, _WIDEST_NAME, _WIDEST_VALUE, _MARKER = 140, 220, 260, 44
_ROWS_MEASURED = 40
_DISPLAY, _TIP = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.ToolTipRole)


class CellsModel(QAbstractTableModel):
    """Gives screen readers and tooltips the words. The delegate reads the rows themselves."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.terms: Terms | None = None
        self.columns: Sequence[Column] = ()
        self.rows: Sequence[Row] = ()
        self.concern: CellConcern | None = None
        """Cells without it are drawn faintly."""

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def subject(self, at: int) -> str:
        return self.terms.subject(self.rows[at].cells) if self.terms else ""

    def headerData(self, at: int, along: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        is_column = along is Qt.Orientation.Horizontal
        if role not in (_DISPLAY, _TIP) or not 0 <= at < len(self.columns if is_column else self.rows):
            return None
        name = self.columns[at].heading if is_column else self.subject(at)
        instruction = self.columns[at].instruction if is_column else ""
        return tooltip(f"{name}\n{instruction}".strip()) if role == _TIP else name

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role not in (_DISPLAY, _TIP):
            return None
        words = describe(self.rows[index.row()], self.columns[index.column()].name)
        return tooltip(words) if role == _TIP else words


class _CellDelegate(QStyledItemDelegate):
    def __init__(self, model: CellsModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, is_current = self._model, bool(option.state & QStyle.StateFlag.State_Selected)
        row, column = model.rows[index.row()], model.columns[index.column()]
        paint_cell(painter, option.rect, row, column, model.concern, is_current=is_current)


class _Header(QHeaderView):
    """Draws each column's name over its type, or each row's name."""

    def __init__(self, along: Qt.Orientation, model: CellsModel) -> None:
        super().__init__(along)
        self._model, self._is_across = model, along is Qt.Orientation.Horizontal
        self.sorting: tuple[int, bool] | None = None
        self.least_width = 0
        self.grouping = ""
        """Stands in place of the sorted column's type, where its values are not all comparable."""
        self.setProperty("role", "page")

    def sizeHint(self) -> QSize:
        return QSize(self.least_width, px(_HEADER_HEIGHT))

    def paintSection(self, painter: QPainter, area: QRect, at: int) -> None:
        named = colours()
        painter.fillRect(area, QColor(named.line))
        painter.fillRect(area.adjusted(0, 0, -1, -1), QColor(named.panel if self._is_across else named.page))
        inside = area.adjusted(px(PADDING), px(6), -px(PADDING), -px(6))
        if not self._is_across:
            draw_line(painter, inside, self._model.subject(at), font(bold=True), named.text)
            return
        column, half = self._model.columns[at], inside.height() // 2
        arrow = sort_arrow(self.sorting, at)
        draw_line(painter, inside.adjusted(0, 0, 0, -half), column.heading, font(bold=True), named.text)
        kind = (self.grouping if arrow else "") or column.type.label
        draw_line(painter, inside.adjusted(0, half, 0, 0), kind + arrow, font(SMALL), named.muted)


def sort_arrow(sorting: tuple[int, bool] | None, at: int) -> str:
    if sorting is None or sorting[0] != at:
        return ""
    return "  ↓" if sorting[1] else "  ↑"


class CellGrid(StretchingTable):
    """Shows the rows that it is given. The names of rows and columns stay in sight."""

    cell_chosen = Signal()
    sort_requested = Signal(int)
    """Carries the position of a column, or `BY_SUBJECT`."""
    column_menu_requested = Signal(int, QPoint)
    """Carries the position of a column, and a point on the screen."""

    def __init__(self) -> None:
        super().__init__()
        self.cells = model = CellsModel(self)
        self._across = _Header(Qt.Orientation.Horizontal, model)
        self.setHorizontalHeader(self._across)
        self._down = _Header(Qt.Orientation.Vertical, model)
        self._measured: Terms | None = None
        self._longest = [""]
        """The longest name of a row, and the longest value of each column, that the table has shown."""
        self.setVerticalHeader(self._down)
        self.setModel(model)
        self.setItemDelegate(_CellDelegate(model))
        self.setAccessibleName("Cells of the table")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._across.setSectionsClickable(True)
        self._across.sectionPressed.disconnect()  # Or a click would select the column, too.
        self._across.sectionClicked.connect(self.sort_requested)
        self._across.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._across.customContextMenuRequested.connect(self._on_heading_menu)
        self._corner = button("", lambda: self.sort_requested.emit(BY_SUBJECT), "corner", name="Sort by name")
        self._corner.setParent(self)
        self.selectionModel().currentChanged.connect(lambda *_: self.cell_chosen.emit())

    @property
    def current(self) -> tuple[Row, Column] | None:
        index = self.currentIndex()
        return (self.cells.rows[index.row()], self.cells.columns[index.column()]) if index.isValid() else None

    def choose(self, place: Place) -> None:
        positions, names = [row.position for row in self.cells.rows], [c.name for c in self.cells.columns]
        if place[0] in positions and place[1] in names:
            self.setCurrentIndex(self.cells.index(positions.index(place[0]), names.index(place[1])))

    def show_rows(self, terms: Terms, rows: Sequence[Row], sorting: tuple[int, bool] | None) -> None:
        """Show the rows, keeping the current cell and the scroll position."""
        model, current = self.cells, self.current
        self._across.sorting = sorting
        self._across.grouping = (
            grouping(rows, terms.asked[sorting[0]]) if sorting and sorting[0] != BY_SUBJECT else ""
        )
        own = ", ".join(terms.columns[at] for at in dict.fromkeys(terms.positions.values()))
        self._corner.setText(
            f"{own}\n{counted(len(rows), 'row')}{sort_arrow(sorting, BY_SUBJECT)}".replace("&", "&&")
        )
        self._across.viewport().update()
        if terms == model.terms and [row.position for row in rows] == [row.position for row in model.rows]:
            model.rows = rows
            self._fit_to_values()
            self.viewport().update()
            return
        scrolled = self.verticalScrollBar().value(), self.horizontalScrollBar().value()
        model.beginResetModel()
        model.terms, model.columns, model.rows = terms, terms.asked, rows
        model.endResetModel()
        self._fit_to_values()
        if current:
            self.choose((current[0].position, current[1].name))
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled[0])
        self.horizontalScrollBar().setValue(scrolled[1])

    def keyboardSearch(self, search: str) -> None:
        """Do nothing, since letters are the review keys here."""

    def _on_heading_menu(self, point: QPoint) -> None:
        if (at := self._across.logicalIndexAt(point)) >= 0:
            self.column_menu_requested.emit(at, self._across.mapToGlobal(point))

    def _fit_to_values(self) -> None:
        """Size the columns anew if they are others, or have a longer value than before to show."""
        model, first = self.cells, self.cells.rows[:_ROWS_MEASURED]
        subjects = [model.subject(at) for at in range(len(first))]
        values = [[each.text for row in first if (each := row.values.get(c.name))] for c in model.columns]
        longest = [max(texts, key=len, default="") for texts in (subjects, *values)]
        if model.terms == self._measured:
            longest = [max(pair, key=len) for pair in zip(self._longest, longest, strict=True)]
        if (model.terms, longest) != (self._measured, self._longest):
            self._measured, self._longest = model.terms, longest
            self._share_width()

    def _share_width(self) -> None:
        def least(column: Column, longest: str) -> int:
            name = min(text_width(column.heading, font(bold=True)) + px(2 * PADDING), px(_WIDEST_NAME))
            value = min(text_width(longest, font()) + px(2 * PADDING + _MARKER), px(_WIDEST_VALUE))
            return max(px(_WIDTHS.get(column.type, _AMOUNT_WIDTH)), name, value)

        subject, *values = self._longest
        wanted = min(text_width(subject, font(bold=True)) + px(2 * PADDING + 2), self.width() // 4)
        self._down.least_width = max(px(_SUBJECT_WIDTH), wanted)
        self._down.setDefaultSectionSize(px(_ROW_HEIGHT))
        self._corner.setGeometry(1, 1, self._down.least_width, px(_HEADER_HEIGHT))
        self.updateGeometries()
        self._stretch_columns(list(map(least, self.cells.columns, values)))
