"""What the analyst does to a table: correct a cell, ask it again, add rows, and change columns."""

from collections.abc import Callable
from functools import partial

from msgspec import structs
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from desktop_app.formats.tables.formula_guard import guard_commas
from desktop_app.formats.tables.sheet import Sheet
from desktop_app.model.costs import Cost
from desktop_app.model.errors import InvalidInput
from desktop_app.model.table.columns import Column, check_columns, new_column
from desktop_app.research.batch.planning import fitted
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import counted, shorten
from desktop_app.ui.batch.columns_input import ColumnsInput
from desktop_app.ui.batch.parts import BatchParts
from desktop_app.ui.batch.table_input import TableInput
from desktop_app.ui.batch.table_view import TableView
from desktop_app.ui.widgets.basic import column, label
from desktop_app.ui.widgets.forms import FormDialog, line
from desktop_app.ui.widgets.menus import add_item, passing_menu
from desktop_app.ui.widgets.prompts import ask_text, confirm
from desktop_app.ui.widgets.shortcuts import bind


class CellActions:
    """Answers the requests of a `TableView`."""

    def __init__(
        self, view: TableView, parts: BatchParts, tasks: Tasks, open_row: Callable[[str], None]
    ) -> None:
        self._view, self._parts, self._tasks, self._open_conversation = view, parts, tasks, open_row
        view.correction_requested.connect(tasks.later(self._correct))
        view.withdrawal_requested.connect(tasks.later(self._withdraw))
        view.answer_requested.connect(tasks.later(self._ask_again))
        view.row_requested.connect(self._open_row)
        view.column_requested.connect(tasks.later(self._add_columns))
        view.rows_requested.connect(tasks.later(self._add_rows))
        view.grid.doubleClicked.connect(lambda _: view.correction_requested.emit())
        view.grid.customContextMenuRequested.connect(self._show_menu)
        view.grid.column_menu_requested.connect(self._show_column_menu)
        for key in ("C", "F2"):
            bind(view.grid, key, view.correction_requested.emit, repeat=False)
        bind(view.grid, "Return", self._open_row)
        bind(view.grid, QKeySequence.StandardKey.Copy, self._copy)

    def _show_menu(self, point: QPoint) -> None:
        view, items = self._view, dict[str, Callable[[], object]]()
        if (current := view.grid.current) is None:
            return
        if current[1].name in current[0].values:
            items |= {"Copy": self._copy, "Correct…": view.correction_requested.emit}
        if current[0].outcome:
            items |= {"Ask this cell again": view.answer_requested.emit, "Open row": self._open_row}
        menu = passing_menu(view, items)
        menu.addSeparator()
        self._offer_column(menu, view.grid.currentIndex().column())  # The keyboard cannot reach a heading.
        cell = view.grid.visualRect(view.grid.currentIndex())
        menu.popup(view.grid.viewport().mapToGlobal(point if cell.contains(point) else cell.center()))

    def _show_column_menu(self, at: int, point: QPoint) -> None:
        menu = passing_menu(self._view)
        self._offer_column(menu, at)
        menu.popup(point)

    def _offer_column(self, menu: QMenu, at: int) -> None:
        columns, later = self._view.grid.cells.columns, self._tasks.later
        add_item(menu, "Sort by this column", partial(self._view.sort_by, at))
        add_item(menu, "Rename this column…", later(self._rename_column, columns[at]))
        if len(columns) > 1:
            add_item(menu, "Remove this column…", later(self._remove_column, columns[at]))

    def _open_row(self) -> None:
        if (current := self._view.grid.current) and current[0].outcome:
            self._open_conversation(current[0].conversation_id)

    def _copy(self) -> None:
        if (current := self._view.grid.current) and (cell := current[0].values.get(current[1].name)):
            QGuiApplication.clipboard().setText(guard_commas(cell.text))

    async def _correct(self, wording: str | None = None) -> None:
        if (current := self._view.grid.current) is None:
            return
        row, name = current[0], current[1].name
        if (cell := row.values.get(name)) is None or row.is_asking(name):
            return
        if wording is None:
            said = shorten(cell.replaced or cell.text, 80)
            hint = f"Your value for {current[1].heading}. Leave it empty to go back to Claude's: {said}"
            wording = await ask_text(
                self._view, "Correct the cell", hint, "Save", cell.text if cell.is_found else ""
            )
        if wording is not None:
            text = await self._parts.batches.answer_of(row, cell)
            await self._parts.corrections.correct(text, cell.claim_id, wording)

    async def _withdraw(self) -> None:
        await self._correct("")

    async def _ask_again(self) -> None:
        batch, current = self._view.batch, self._view.grid.current
        if batch and current and not current[0].is_asking(current[1].name):
            await self._parts.batches.ask_cell(batch.id, current[0].position, current[1].name)

    async def _add_columns(self) -> None:
        if (batch := self._view.batch) is None:
            return
        batch.check_idle()
        fields, rows = ColumnsInput(), batch.progress.total
        fields.add_line()
        usd = batch.likely_usd(rows)
        cost = "" if usd is None else f" That may cost about {Cost(usd)}."
        hint = label(f"{counted(rows, 'row')} will be asked for the new columns alone.{cost}", wrap=True)

        def read() -> tuple[Column, ...]:
            if not (columns := fields.columns()):
                raise InvalidInput("Give the column a name.")
            check_columns((*batch.terms.asked, *columns))
            return columns

        dialog = FormDialog(self._view, "Add a column", column(fields, hint), "Add and ask", read)
        if columns := await dialog.outcome():
            await self._parts.batches.add_columns(batch.id, columns)

    async def _rename_column(self, chosen: Column) -> None:
        if (batch := self._view.batch) is None:
            return
        field = line(chosen.heading, name="Heading")
        field.selectAll()
        hint = label(f"Only the heading changes. Claude is still asked for “{chosen.name}”.", wrap=True)

        def read() -> str:
            renamed = structs.replace(chosen, renamed=new_column(field.text()).name)
            check_columns([renamed if each == chosen else each for each in batch.terms.asked])
            return renamed.heading

        dialog = FormDialog(self._view, "Rename the column", column(field, hint), "Rename", read)
        if heading := await dialog.outcome():
            await self._parts.batches.rename_column(batch.id, chosen.name, heading)

    async def _remove_column(self, chosen: Column) -> None:
        if (batch := self._view.batch) is None:
            return
        batch.check_idle()
        message = (
            f"“{chosen.heading}” leaves this table and its exports, and is no longer asked. "
            "What Claude answered stays in each row's conversation."
        )
        if await confirm(self._view, "Remove this column?", message, "Remove"):
            await self._parts.batches.remove_column(batch.id, chosen.name)

    async def _add_rows(self) -> None:
        if (batch := self._view.batch) is None:
            return
        template, field = batch.terms.template, TableInput(self._tasks)
        each = "" if batch.likely_part_usd is None else f" Each may cost about {Cost(batch.likely_part_usd)}."
        hint = label(f"Only rows that the table does not have yet are asked.{each}", wrap=True)

        def read() -> Sheet:
            sheet = field.table(template).read(template)
            fitted(batch.terms, sheet)
            return sheet

        dialog = FormDialog(self._view, "Add rows", column(field, hint), "Add and ask", read)
        if sheet := await dialog.outcome():
            await self._parts.batches.add_rows(batch.id, sheet)
