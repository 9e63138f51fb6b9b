"""A batch's rows as a table. Only the cells in sight are ever worked out."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from desktop_app.model.batch.batch import Row, RowSummary, Terms
from desktop_app.model.jobs import RETRIABLE, State
from desktop_app.model.standing import Standing
from desktop_app.text.plain import shorten
from desktop_app.ui.batch.stretching import StretchingTable
from desktop_app.ui.theme import colours, px
from desktop_app.ui.widgets.basic import tooltip

Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_NOTHING_YET = RowSummary()
_MOST_OWN_COLUMNS = 3


class GridColumn(Struct, frozen=True):
    title: str
    width: int
    """At least. The room that is left over is shared in proportion."""
    text: Callable[[Row], str]
    ink: Callable[[Row], str | None] = lambda row: None
    """The name of a theme colour."""


def needs_a_look(row: Row) -> bool:
    has_ended_badly = row.state in (*RETRIABLE, State.CUT_SHORT, State.REFUSED, State.INTERRUPTED)
    return has_ended_badly or _outcome(row).is_doubted


def filters_for(terms: Terms) -> list[tuple[str, Callable[[Row], bool] | None]]:
    changed = [("Rows that changed", lambda row: _outcome(row).figures_changed)]
    return [("All rows", None), ("Rows that need a look", needs_a_look), *(changed if terms.again_of else ())]


def columns_for(terms: Terms) -> list[GridColumn]:
    def own(at: int) -> GridColumn:
        return GridColumn(shorten(terms.columns[at], 40), 116, lambda row: shorten(row.cells[at], 300))

    changes = GridColumn("What changed", 150, lambda row: _outcome(row).changes)
    earlier = GridColumn("Earlier answer", 220, lambda row: _outcome(row).earlier_answer, lambda row: "muted")
    return [
        *map(own, list(dict.fromkeys(terms.positions.values()))[:_MOST_OWN_COLUMNS]),
        GridColumn("Answer", 220, _answer, _answer_ink),
        *([changes] if terms.again_of else ()),
        GridColumn("Checks", 150, _checks, lambda row: "warning" if _outcome(row).is_doubted else "muted"),
        GridColumn("Sources", 126, lambda row: ", ".join(_outcome(row).sites)),
        GridColumn("Cost", 68, lambda row: str(row.cost) if row.cost.usd else ""),
        *([earlier] if terms.again_of else ()),
    ]


def _outcome(row: Row) -> RowSummary:
    return row.outcome or _NOTHING_YET


def _answer(row: Row) -> str:
    if row.state is State.COMPLETE:
        return _outcome(row).answer
    if row.state is State.ANSWERING:
        return "Answering…"
    return f"{row.state.label}. {row.remark}" if row.remark else row.state.label


def _answer_ink(row: Row) -> str | None:
    if row.state is State.COMPLETE:
        return None
    return "warning" if needs_a_look(row) else "muted"


def _checks(row: Row) -> str:
    """Sum up a row's checks. Doubts come first, since a narrow cell cuts the rest off."""
    remarks = sorted(_outcome(row).remarks, key=lambda remark: remark.standing is not Standing.DOUBTED)
    return " · ".join(
        f"! {each.text}" if each.standing is Standing.DOUBTED else each.text for each in remarks
    )


class RowsModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: list[GridColumn] = []
        self.rows: Sequence[Row] = ()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, at: int, along: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role != _DISPLAY:
            return None
        return self.columns[at].title if along is Qt.Orientation.Horizontal else self.rows[at].position + 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role not in (_DISPLAY, _INK, _TIP):
            return None
        row, column = self.rows[index.row()], self.columns[index.column()]
        if role == _INK:
            return QColor(getattr(colours(), ink)) if (ink := column.ink(row)) else None
        text = column.text(row)
        return tooltip(text) if role == _TIP and text else text


# Looked up once, since Qt asks for seven roles of every cell that it paints.
_DISPLAY, _INK, _TIP = map(
    int, (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ForegroundRole, Qt.ItemDataRole.ToolTipRole)
)


class RowGrid(StretchingTable):
    """Shows a batch that has no columns of its own, one row to a line."""

    row_activated = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet("QTableView::item { padding: 0 5px }")
        self._model = RowsModel(self)
        self.setModel(self._model)
        self.setAccessibleName("Rows of the batch")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.activated.connect(lambda index: self.row_activated.emit(self._model.rows[index.row()]))

    @property
    def current_row(self) -> Row | None:
        return self._model.rows[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def set_columns(self, columns: list[GridColumn]) -> None:
        self._model.beginResetModel()
        self._model.columns, self._model.rows = columns, ()
        self._model.endResetModel()
        self.scrollToTop()
        self._share_width()

    def set_rows(self, rows: Sequence[Row]) -> None:
        """Show the rows, keeping the current one and the scroll position."""
        model, current = self._model, self.current_row
        positions = [row.position for row in rows]
        if positions == [row.position for row in model.rows]:
            model.rows = rows
            self.viewport().update()
            return
        scrolled = self.verticalScrollBar().value()
        model.beginResetModel()
        model.rows = rows
        model.endResetModel()
        if current and current.position in positions:
            self.selectRow(positions.index(current.position))
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)

    def _share_width(self) -> None:
        self._stretch_columns([px(column.width) for column in self._model.columns])
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().lineSpacing() + px(14))
