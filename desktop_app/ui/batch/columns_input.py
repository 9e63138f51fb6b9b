"""Where the columns of a table are named: a line for each, with its type and an optional instruction."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_app.model.table.columns import MOST_COLUMNS, Column, ColumnType, new_column
from desktop_app.ui.icons import icon_button
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, column, discard, row
from desktop_app.ui.widgets.forms import Choice, line


class ColumnLine(QWidget):
    """The fields of one column."""

    def __init__(self, given: Column) -> None:
        super().__init__()
        self.name = line(given.name, "Name", name="Name of the column")
        self.name.setCursorPosition(0)
        self.kind = Choice(((each.label, each) for each in ColumnType), given.type)
        self.kind.setAccessibleName("Type of the column")
        self.kind.setFixedWidth(px(100))
        self.instruction = line(given.instruction, "Instruction", name="Instruction for the column")
        self.remove = icon_button("x", name="Remove the column")
        self.setLayout(row(self.name, self.kind, self.instruction, self.remove, spacing=4))


class ColumnsInput(QWidget):
    """Takes any number of columns. A line that is left empty counts for nothing."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[ColumnLine] = []
        self._list = column(spacing=4)
        self._add = icon_button("plus", "Add a column", self.add_line)
        self.setLayout(column(self._list, row(self._add, STRETCH), spacing=4))

    def columns(self) -> tuple[Column, ...]:
        """Return the columns as they are typed, or raise `InvalidInput`."""
        typed = ((each.name.text(), each.kind.value, each.instruction.text()) for each in self.lines)
        return tuple(new_column(*each) for each in typed if each[0].strip() or each[2].strip())

    def add_line(self, given: Column | None = None) -> None:
        added = ColumnLine(given or Column(""))
        for changed in (
            added.name.textChanged,
            added.kind.currentIndexChanged,
            added.instruction.textChanged,
        ):
            changed.connect(lambda _: self.changed.emit())
        added.remove.clicked.connect(lambda: self._remove(added))
        self.lines.append(added)
        self._list.addWidget(added)
        self._add.setEnabled(len(self.lines) < MOST_COLUMNS)
        if given is None:
            added.name.setFocus()
        self.changed.emit()

    def _remove(self, removed: ColumnLine) -> None:
        self.lines.remove(removed)
        self._add.setEnabled(True)
        self._add.setFocus()
        discard(removed)
        self.changed.emit()
