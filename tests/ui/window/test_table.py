"""A table in the real window, on the demo's prepared rows."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from desktop_app.model.memos.memo import CitedMemo
from desktop_app.model.standing import Standing
from desktop_app.model.table.columns import ColumnType
from desktop_app.ui.batch.cell_painting import PADDING
from desktop_app.ui.batch.columns_input import ColumnLine
from desktop_app.ui.batch.table_input import TableInput
from desktop_app.ui.batch.table_view import TableView
from desktop_app.ui.theme import apply_theme, font
from desktop_app.ui.widgets.painting import Pill, text_width
from tests.support.batches import run
from tests.support.tables import COLUMNS, filling
from tests.support.waiting import until
from tests.support.window import lay_out, opened_window

pytestmark = pytest.mark.anyio


async def sample_table(user):
    user.choose("Research", "New table")
    await user.click("Start", await user.dialog())
    await user.sees("17 of 20 cells filled")
    view = user.window.findChild(TableView)
    await idle(view)
    user.window.activateWindow()
    return view


async def idle(view):
    await until(lambda: not view.batch.running and not view.batch.progress.due())


def column(view, name):
    return [row.values[name].text if name in row.values else None for row in view.grid.cells.rows]


def cell(view, position, name):
    return next(row for row in view.grid.cells.rows if row.position == position).values[name]


async def test_cells_are_filtered_sorted_and_reviewed_from_the_keyboard():
    async with opened_window(demo=True, demo_pace=0) as user:
        view = await sample_table(user)
        assert [each.text() for each in view.filters.values()] == [
            "All cells",
            "Doubted 2",
            "Changed 0",
            "Not found 3",
        ]
        view.grid.sort_requested.emit(3)
        assert column(view, "Employees") == ["1,840", "3,050", "4,000", "6,120", "200 to 250"]
        await user.click("Doubted 2")
        view.grid.setFocus()
        await user.press("J")
        await user.sees("Ostrel Carbon: key figures", user.navigator.panel)
        await user.press("U")
        await until(lambda: cell(view, 1, "Revenue 2026").value == 784_000_000)
        await user.press("J")
        await user.press("A")
        await until(lambda: cell(view, 4, "Employees").standing is Standing.ACCEPTED)
        await until(lambda: view.filters["doubted"].text() == "Doubted 0")

        await user.click("Not found 3")
        view.grid.choose((4, "Auditor"))
        await user.press("R")
        await user.press("C")
        dialog = await user.dialog()
        dialog.findChild(QLineEdit).setText("Corvin Hale")
        QTest.keyClick(dialog, Qt.Key.Key_Return)
        await until(lambda: column(view, "Auditor") == ["Corvin Hale"])
        assert cell(view, 4, "Employees").standing is Standing.ACCEPTED


async def test_a_table_grows_shows_what_changed_and_goes_into_a_memo():
    async with opened_window(demo=True, demo_pace=0) as user:
        view = await sample_table(user)
        view.grid.choose((3, "Employees"))
        await user.click("Ask this cell again")
        await user.sees("Was 4,000. Now 2,400.")
        await user.sees("Marrow Freight: workforce report", user.navigator.panel)
        await idle(view)

        view.column_requested.emit()
        line = (dialog := await user.dialog()).findChild(ColumnLine)
        line.name.setText("Listed")
        line.kind.choose(ColumnType.YES_NO)
        await user.click("Add and ask", dialog)
        await until(lambda: column(view, "Listed") == ["Yes", "Yes", "Yes", "No", "not found"])
        await idle(view)

        view.rows_requested.emit()
        (dialog := await user.dialog()).findChild(TableInput).pasted.setPlainText("Norvane Cells\nKestrane")
        await user.click("Add and ask", dialog)
        await until(lambda: column(view, "Listed")[5:] == ["not found"])

        memo = await user.research.memos.create("Suppliers")
        view.memo_requested.emit()
        user.choose(await until(QApplication.activePopupWidget), "Suppliers")
        await until(lambda: len(CitedMemo(memo).cited_claims) == 21)


async def test_a_column_is_renamed_and_another_removed():
    async with opened_window(demo=True, demo_pace=0) as user:
        view = await sample_table(user)
        view.grid.column_menu_requested.emit(0, QPoint())
        user.choose(await until(QApplication.activePopupWidget), "Rename this column")
        field = (dialog := await user.dialog()).findChild(QLineEdit)
        field.setText("employees")
        await user.click("Rename", dialog)
        await user.sees("More than one column is called", dialog)
        field.setText("Audit firm")
        await user.click("Rename", dialog)
        await until(lambda: view.grid.cells.headerData(0, Qt.Orientation.Horizontal) == "Audit firm")

        view.sort_by(3)
        view.grid.choose((4, "Employees"))
        view.grid.customContextMenuRequested.emit(QPoint())
        user.choose(await until(QApplication.activePopupWidget), "Remove this column")
        await user.click("Remove", await user.dialog())
        await user.sees("12 of 15 cells filled")
        assert view.filters["doubted"].text() == "Doubted 1"


async def test_no_figure_is_cut_short_and_a_low_window_keeps_room_for_rows(service):
    values = {"Since": "18 November 2019", "Staff": "about 80,000 staff"}
    service.responder = filling(values)
    async with opened_window() as user:
        batch = await run(user.research, 8, columns=(COLUMNS[1], COLUMNS[3], *COLUMNS[::2]), capture=False)
        await user.open_saved(batch.title)
        user.window.resize(1024, 520)
        grid = user.window.findChild(TableView).grid
        lay_out(user.window)
        for at, value in enumerate(values.values()):
            assert (
                grid.columnWidth(at) > text_width(value, font()) + Pill(1, Standing.FOUND).width + 2 * PADDING
            )
        assert grid.viewport().height() >= 3 * grid.rowHeight(0)
        assert not user.can_see("Who audits")

        apply_theme(QApplication.instance(), "light", 2)
        user.window.resize(1024, 640)
        user.window.share_width()
        lay_out(user.window)
        await until(lambda: grid.viewport().height() >= 3 * grid.rowHeight(0))
        assert user.window.height() == 640
        grid.setFocus()
        for _ in range(6):
            await user.press("Down")
        assert grid.viewport().visibleRegion().contains(grid.visualRect(grid.currentIndex()).center())


async def test_a_table_is_watched_and_exported_from_where_it_stands():
    async with opened_window(demo=True, demo_pace=0) as user:
        await sample_table(user)
        await user.click("Watch…")
        await user.click("Watch", await user.dialog())
        await until(lambda: "Watching: every week" in user.window.statusBar().currentMessage())
        user.choose("File", "Export what is open")
        (await user.dialog()).reject()
