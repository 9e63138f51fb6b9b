"""A read-only table of plain text, which costs nothing for the rows that are out of sight."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QTableView

from desktop_app.text.plain import shorten
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import tooltip

_Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()


class _Cells(QAbstractTableModel):
    def __init__(self, columns: Sequence[str], rows: list[Sequence[str]]) -> None:
        super().__init__()
        self.columns, self.rows = columns, rows

    def rowCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _TOP) -> int:
        return len(self.columns)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.DisplayRole:
            return shorten(self.rows[index.row()][index.column()], 300)
        if role == Qt.ItemDataRole.ToolTipRole and (text := self.rows[index.row()][index.column()]):
            return tooltip(shorten(text, 1000))
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        is_wanted = role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        return self.columns[section] if is_wanted else None


class TextTable(QTableView):
    def __init__(self, name: str, widths: dict[str, int], rows: Sequence[Sequence[str]]) -> None:
        """`widths` names the columns. The last takes what is left."""
        super().__init__()
        self._cells = _Cells(list(widths), list(rows))
        self.setModel(self._cells)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(px(30))
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        for position, width in enumerate(widths.values()):
            self.setColumnWidth(position, px(width))

    def set_row(self, position: int, cells: Sequence[str]) -> None:
        self._cells.rows[position] = cells
        self._cells.dataChanged.emit(
            self._cells.index(position, 0), self._cells.index(position, len(cells) - 1)
        )
