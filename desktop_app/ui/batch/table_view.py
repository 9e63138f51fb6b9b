"""A table with its filters: which rows are in sight, in what order, and what is said of the current cell."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QWidget

from desktop_app.model.batch.batch import Batch, Row, Terms
from desktop_app.model.batch.cells import Cell, CellConcern
from desktop_app.model.batch.sorting import sorted_by
from desktop_app.text.plain import shorten
from desktop_app.ui.batch.cell_grid import BY_SUBJECT, CellGrid, Place
from desktop_app.ui.batch.cell_painting import describe
from desktop_app.ui.icons import icon_button, with_icon
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import button, column, frame, label, row
from desktop_app.ui.widgets.flow import Flow
from desktop_app.ui.widgets.forms import line
from desktop_app.ui.widgets.refill import refill
from desktop_app.ui.widgets.shortcuts import bind

_ROOM_FOR_CONCERNS, _FINDER_WIDTH = 520, 110


class TableView(QWidget):
    """A passive view. A row stays where it is while it is worked on, until the order or filter is changed."""

    correction_requested = Signal()
    withdrawal_requested = Signal()
    answer_requested = Signal()
    row_requested = Signal()
    """These four are about the current cell."""
    column_requested = Signal()
    rows_requested = Signal()
    memo_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.batch: Batch | None = None
        self._rows: dict[int, Row] = {}
        self._sorting: tuple[int, bool] | None = None
        self._firsts: list[tuple[CellConcern, Place, str, str]] = []
        self.grid = CellGrid()
        self.grid.sort_requested.connect(self.sort_by)
        self.grid.cell_chosen.connect(self._show_current)
        self.filters = {
            each: button("", partial(self.filter_to, each), "segment") for each in (None, *CellConcern)
        }
        for each in self.filters.values():
            each.setCheckable(True)
        self.finder = line(example="Find", name="Find in the table")
        self.finder.setFixedWidth(px(_FINDER_WIDTH))
        self.finder.setProperty("role", "small")
        self.finder.textChanged.connect(lambda: self._arrange())
        bind(self, QKeySequence.StandardKey.Find, self.finder.setFocus)

        segments = frame("segments", row(*self.filters.values(), spacing=0, margin=2))
        add_column = icon_button("plus", "Add column", self.column_requested.emit)
        add_rows = icon_button("plus", "Add rows", self.rows_requested.emit)
        to_memo = icon_button(
            "file-plus", "Add to memo", self.memo_requested.emit, name="Add the table to a memo"
        )
        self.detail = label(wrap=True, selectable=True)
        self._correct = button(
            "Correct…", self.correction_requested.emit, "quiet", name="Correct this cell (C)"
        )
        self._withdraw = button("Use Claude's value", self.withdrawal_requested.emit, "quiet")
        self._again = button("Ask this cell again", self.answer_requested.emit, "quiet")
        self._open = button("Open row", self.row_requested.emit, "quiet")
        icons = {
            self._correct: "pencil",
            self._withdraw: "undo-2",
            self._again: "rotate-cw",
            self._open: "message-square",
        }
        for control, icon in icons.items():
            with_icon(control, icon)
        self._cell_actions = frame(
            "bare", Flow(self._correct, self._withdraw, self._again, self._open, spacing=2)
        )
        self._cell_actions.setMinimumHeight(px(24))
        self._concern_lines = column(spacing=2)
        self._concerns = frame("bare", column(label("To look at", "strong"), self._concern_lines, spacing=4))
        tools = Flow(segments, self.finder, add_column, add_rows, to_memo, spacing=6)
        layout = column(tools, self.grid, column(self.detail, self._cell_actions, spacing=2), self._concerns)
        layout.setStretchFactor(self.grid, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.grid)

    def show_table(self, batch: Batch, rows: dict[int, Row]) -> None:
        is_another = self.batch is None or self.batch.id != batch.id
        if self.batch and len(batch.terms.asked) < len(self.batch.terms.asked):
            self._sorting = None  # Another column now has its position.
        self.batch, self._rows = batch, rows
        if is_another:
            self._sorting, self.grid.cells.concern = None, None
            self.grid.selectionModel().clear()
            self.grid.scrollToTop()
            self.finder.clear()
        self._arrange(keeping=() if is_another else self.grid.cells.rows)
        self._count(batch.terms)

    def filter_to(self, concern: CellConcern | None) -> None:
        self.grid.cells.concern = concern
        self._arrange()

    def sort_by(self, at: int) -> None:
        """Sort upwards, then downwards, and then as the rows were given."""
        self._sorting = None if self._sorting == (at, True) else (at, self._sorting == (at, False))
        self._arrange()

    def step(self, delta: int) -> None:
        """Go to the next cell that the filter shows, in reading order, and round from last to first."""
        model, index = self.grid.cells, self.grid.currentIndex()
        across, count = len(model.columns), len(model.columns) * len(model.rows)
        start = index.row() * across + index.column() if index.isValid() else -(delta > 0)
        for taken in range(1, count + 1):
            down, right = divmod((start + taken * delta) % count, across)
            cell = model.rows[down].values.get(model.columns[right].name)
            if cell and (cell.has(model.concern) if model.concern else cell.is_found):
                self.grid.setCurrentIndex(model.index(down, right))
                return

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.StyleChange:
            self.finder.setFixedWidth(px(_FINDER_WIDTH))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._concerns.setVisible(bool(self._firsts) and self.height() >= px(_ROOM_FOR_CONCERNS))

    def _arrange(self, keeping: Sequence[Row] = ()) -> None:
        if self.batch is None:
            return
        terms, concern, words = (
            self.batch.terms,
            self.grid.cells.concern,
            self.finder.text().strip().casefold(),
        )

        def is_wanted(each: Row) -> bool:
            cells = each.values.values()
            if concern and not any(cell.has(concern) for cell in cells):
                return False
            return not words or any(
                words in text.casefold() for text in (*each.cells, *(c.text for c in cells))
            )

        kept = {each.position: self._rows[each.position] for each in keeping if each.position in self._rows}
        added = [each for each in self._rows.values() if each.position not in kept and is_wanted(each)]
        self.grid.show_rows(terms, [*kept.values(), *self._sorted(terms, added)], self._sorting)
        for each, control in self.filters.items():
            control.setChecked(each is concern)
        self._show_current()

    def _sorted(self, terms: Terms, rows: list[Row]) -> list[Row]:
        if self._sorting is None:
            return rows
        at, is_falling = self._sorting
        if at == BY_SUBJECT:
            return sorted(rows, key=lambda each: terms.subject(each.cells).casefold(), reverse=is_falling)
        return sorted_by(rows, terms.asked[at], is_falling=is_falling)

    def _cells(self) -> Iterator[tuple[Row, str, Cell]]:
        return ((each, *pair) for each in self._rows.values() for pair in each.values.items())

    def _count(self, terms: Terms) -> None:
        notable = [each for each in self._cells() if each[2].remark or each[2].before is not None]
        firsts = []
        self.filters[None].setText("All cells")
        for concern in CellConcern:
            found = [each for each in notable if each[2].has(concern)]
            self.filters[concern].setText(f"{concern.capitalize()} {len(found):,}")
            for each, name, cell in found[:1]:
                where = f"{terms.subject(each.cells)} · {terms.heading_of(name)}"
                firsts.append((concern, (each.position, name), where, cell.explain(concern)))
        if firsts != self._firsts:
            self._firsts = firsts
            refill(self._concern_lines, *(self._concern_line(*each) for each in firsts))
        self._concerns.setVisible(bool(firsts) and self.height() >= px(_ROOM_FOR_CONCERNS))

    def _concern_line(self, concern: CellConcern, place: Place, where: str, why: str) -> QWidget:
        def go_there() -> None:
            self.finder.clear()
            self.filter_to(concern)
            self.grid.choose(place)
            self.grid.setFocus()

        kind = label(concern.capitalize(), "warning" if concern is CellConcern.DOUBTED else "")
        kind.setFixedWidth(px(76))
        reason = label(shorten(why, 120), "muted", wrap=True)
        show = button("Show", go_there, "quiet", name=f"Show the cells that are {concern}")
        layout = row(kind, label(shorten(where, 36), "strong"), reason, show, spacing=12)
        layout.setStretchFactor(reason, 1)
        return frame("bare", layout)

    def _show_current(self) -> None:
        current = self.grid.current
        if current is None or self.batch is None:
            self.detail.setText(
                "Select a cell to see its source." if self.grid.cells.rows else "No cell is like that."
            )
            for each in (self._correct, self._withdraw, self._again, self._open):
                each.hide()
            return
        chosen, name = current[0], current[1].name
        cell, is_asking = chosen.values.get(name), chosen.is_asking(name)
        subject = shorten(self.batch.terms.subject(chosen.cells), 60)
        self.detail.setText(shorten(f"{subject} · {current[1].heading}: {describe(chosen, name)}", 320))
        self._correct.setVisible(cell is not None and not is_asking)
        self._withdraw.setVisible(cell is not None and cell.replaced is not None and not is_asking)
        self._again.setVisible(chosen.outcome is not None and not is_asking)
        self._open.setVisible(chosen.outcome is not None)
