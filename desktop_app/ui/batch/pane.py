"""A batch in the middle of the window: its grid, how far it has come, and what can be done with it."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QPushButton, QTableView, QWidget

from desktop_app.model.batch.batch import Batch, Row, doubts_label
from desktop_app.model.catalog import model_name
from desktop_app.model.costs import Cost
from desktop_app.model.errors import NotInLibrary
from desktop_app.model.jobs import RETRIABLE, UNFINISHED, State
from desktop_app.research.batch.planning import check_cap
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import counted, shorten
from desktop_app.ui.batch.grid import RowGrid, columns_for, filters_for
from desktop_app.ui.batch.money import cap_text, read_cap
from desktop_app.ui.batch.parts import BatchParts
from desktop_app.ui.icons import with_icon
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import button, column, frame, label, row
from desktop_app.ui.widgets.flow import Flow
from desktop_app.ui.widgets.forms import Choice, FormDialog, line
from desktop_app.ui.widgets.listening import listen
from desktop_app.ui.widgets.prompts import confirm
from desktop_app.ui.widgets.scrolling import scrolling

if TYPE_CHECKING:
    from desktop_app.ui.batch.table_view import TableView

_ROOM_FOR_TITLE = 500
_FRAME_MS = 200
_ELSEWHERE_MS = 1500
"""How often a batch that another process is running is read again."""


class BatchPane(QWidget):
    """Shows one batch, and reads it again whenever the library changes."""

    conversation_opened = Signal(str)
    batch_opened = Signal(str)
    table_made = Signal(object)
    """Carries the `TableView`, which is built for the first batch that has columns."""
    table_read = Signal()

    def __init__(self, parts: BatchParts, tasks: Tasks) -> None:
        super().__init__()
        self._parts, self._tasks = parts, tasks
        self._batch_id: str | None = None
        self._batch: Batch | None = None
        self._rows: dict[int, Row] = {}
        self.table: TableView | None = None
        self._is_reading = self._is_outdated = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: tasks.start(self._refresh()))

        self._title = label(role="title", wrap=True, selectable=True)
        self._terms = label(role="muted", wrap=True)
        self.status = label(wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Rows answered")
        self.notice = label(wrap=True, selectable=True)
        self._notice_box = frame("notice", column(self.notice, margin=10))
        self.grid = RowGrid()
        self.grid.row_activated.connect(self._open_row)
        self.grid.selectionModel().currentChanged.connect(self._on_current_changed)
        self.filter: Choice[Callable[[Row], bool] | None] = Choice((), None)
        self.filter.setAccessibleName("Show")
        self.filter.setMinimumWidth(px(220))
        self.filter.activated.connect(self._show_rows)
        self._resume = self._action("Resume", self._go_on, "primary")
        self._cancel = self._action("Cancel", lambda batch: parts.batches.cancel(batch.id))
        self._retry = self._action("Retry failed rows", self._retry_failed)
        self._cap = self._action("Set a cap…", self._change_cap)
        self._again = self._action("Ask again…", self._ask_again)
        self._open = button("Open row", lambda: self._open_row(self.grid.current_row))
        self._buttons = self._resume, self._cancel, self._retry, self._cap, self._open
        icons = {
            self._cancel: "square",
            self._retry: "rotate-cw",
            self._cap: "sliders-horizontal",
            self._open: "message-square",
        }
        for control, icon in icons.items():
            with_icon(control, icon).setProperty("role", "action")
        with_icon(self._again, "rotate-cw")
        actions = Flow(self._resume, self._cancel, self._retry, self._cap, spacing=4)
        self.watch = with_icon(button("Watch…", role="action"), "eye")
        heading = row(column(self._title, self._terms, spacing=2), self.watch, self._again)
        heading.setStretch(0, 1)
        tools = row(actions, self._open, self.filter)
        tools.setStretch(0, 1)
        body = self._body = column(
            column(heading, self.status, spacing=4), self._notice_box, tools, self._bar, self.grid, spacing=10
        )
        body.setStretchFactor(self.grid, 1)
        self._area = scrolling(body, margin=20, fills=True)
        self.setLayout(column(frame("page", column(self._area))))
        self.setFocusProxy(self.grid)
        listen(self, parts.events.library_changed, self._on_library_changed)

    @property
    def batch(self) -> Batch | None:
        return self._batch

    async def show_batch(self, batch_id: str) -> None:
        self._batch_id = batch_id
        await self._read(batch_id)

    def showEvent(self, event: QShowEvent) -> None:
        self._on_library_changed()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a low window the rows come first. The header gives the title too."""
        for each in (self._title, self._terms):
            each.setVisible(self.height() >= px(_ROOM_FOR_TITLE))

    def _action(
        self, text: str, work: Callable[[Batch], Coroutine[None, None, None]], role: str = ""
    ) -> QPushButton:
        return button(text, lambda: self._batch and self._tasks.start(work(self._batch)), role)

    def _on_library_changed(self) -> None:
        self._is_outdated = True
        is_soon = self._timer.isActive() and self._timer.interval() == _FRAME_MS
        if self.isVisible() and not self._is_reading and not is_soon:
            self._timer.start(_FRAME_MS)

    async def _refresh(self) -> None:
        if self._batch_id is None or not self.isVisible():
            return
        self._is_reading, self._is_outdated = True, False
        try:
            await self._parts.store.refresh()
            await self._read(self._batch_id)
        except NotInLibrary:
            self._forget()
        finally:
            self._is_reading = False
        if self._is_outdated:
            self._on_library_changed()

    async def _read(self, batch_id: str) -> None:
        batches = self._parts.batches
        known = self._rows if self._batch and self._batch.id == batch_id else None
        batch, rows = await batches.load(batch_id), await batches.rows(batch_id, known)
        if batch_id != self._batch_id:
            return
        is_another = self._batch is None or self._batch.id != batch_id
        self._batch, self._rows = batch, {each.position: each for each in rows}
        if is_another:
            self.grid.set_columns(columns_for(batch.terms))
            self.filter.offer(filters_for(batch.terms), None)
        if batch.terms.asked:
            self._table_view().show_table(batch, self._rows)
            self.table_read.emit()
        else:
            self._show_rows()
        self._show_grid(is_table=bool(batch.terms.asked))
        self._show_state(batch)
        if batch.running and not self._parts.jobs.is_running_here(batch_id) and not self._timer.isActive():
            self._timer.start(_ELSEWHERE_MS)

    def _table_view(self) -> "TableView":
        from desktop_app.ui.batch.cell_actions import CellActions
        from desktop_app.ui.batch.table_view import TableView

        if self.table is None:
            self.table = TableView()
            self._cell_actions = CellActions(
                self.table, self._parts, self._tasks, self.conversation_opened.emit
            )
            self._body.addWidget(self.table, 1)
            self.table.grid.cell_chosen.connect(partial(self._keep_in_sight, self.table.grid))
            self.table_made.emit(self.table)
        return self.table

    def _keep_in_sight(self, grid: QTableView) -> None:
        """Scroll a page that is too low for all of it to the row that is being worked on."""
        if grid.hasFocus():
            cell = grid.visualRect(grid.currentIndex())
            middle = grid.viewport().mapTo(self._body.parentWidget() or self, cell.center())
            self._area.ensureVisible(0, middle.y(), 0, cell.height() // 2)

    def _show_grid(self, *, is_table: bool) -> None:
        for part in (self.grid, self.filter):
            part.setVisible(not is_table)
        if self.table:
            self.table.setVisible(is_table)
        self.setFocusProxy(self.table if self.table and is_table else self.grid)

    def _forget(self) -> None:
        self._show_grid(is_table=False)
        self._batch_id, self._batch, self._rows = None, None, {}
        self.grid.set_columns([])
        self.status.setText("This batch has been deleted")
        for each in (self._title, self._terms):
            each.clear()
        for part in (self._notice_box, self.watch, self._again, *self._buttons):
            part.hide()

    def _show_rows(self) -> None:
        self.grid.set_rows(list(filter(self.filter.value, self._rows.values())))
        self._on_current_changed()

    def _show_state(self, batch: Batch) -> None:
        progress, terms = batch.progress, batch.terms
        facts = [model_name(terms.options.model), terms.options.search_summary()]
        facts += [each.name for each in terms.attachments] + (["queued"] if terms.queued else [])
        facts += [] if terms.template in batch.title else [terms.template]
        self._title.setText(batch.title)
        self._terms.setText(shorten(" · ".join(facts), 240))
        cap = "" if batch.cap_usd is None else f" of a {Cost(batch.cap_usd)} cap"
        rows = self._rows.values()
        filled = sum(cell.is_found for each in rows for cell in each.values.values())
        cells = f"{filled:,} of {counted(progress.total * len(terms.asked), 'cell')} filled"
        parts = batch.detail, f"cost {batch.cost_text}{cap}", cells if terms.asked else doubts_label(rows)
        self.status.setText(" · ".join(filter(None, parts)))
        self._bar.setRange(0, max(1, progress.total))
        self._bar.setValue(progress.answered)
        self.notice.setText(notice := self._notice(batch))
        self._notice_box.setVisible(bool(notice))

        is_idle, to_do = not batch.running, progress.count(State.WAITING, State.QUEUED, *UNFINISHED)
        if batch.is_held_by_cap:
            self._cap.setText("Raise the cap…")
        else:
            self._cap.setText("Change the cap…" if cap else "Set a cap…")
        offered = {
            self._resume: is_idle and to_do and (not batch.is_held_by_cap or progress.count(State.QUEUED)),
            self._cancel: not batch.cancelled if batch.running else progress.count(State.QUEUED),
            self._retry: is_idle and progress.count(*RETRIABLE),
            self._cap: terms.row_usd is not None and (progress.answered < progress.total),
            self._again: is_idle and progress.answered,
            self.watch: is_idle and progress.answered,
            self._open: not terms.asked,
        }
        for each, is_offered in offered.items():
            each.setVisible(bool(is_offered))
        self._bar.setVisible(not terms.asked or progress.answered < progress.total)

    def _notice(self, batch: Batch) -> str:
        if batch.problem:
            return batch.problem
        if batch.running and not self._parts.jobs.is_running_here(batch.id):
            return "Another Quotetrail window or command is running this batch."
        if queued := batch.progress.count(State.QUEUED):
            later = " The rest are sent when these are back." if batch.progress.count(State.WAITING) else ""
            return (
                f"{counted(queued, 'row is', 'rows are')} with the service, usually for under an hour. "
                f"You can close Quotetrail: it collects them when it next starts.{later}"
            )
        if batch.is_held_by_cap and not batch.cancelled:
            return f"The next row, at about {Cost(batch.likely_part_usd or 0)}, would probably pass the cap."
        return ""

    def _on_current_changed(self) -> None:
        self._keep_in_sight(self.grid)
        current = self.grid.current_row
        self._open.setEnabled(bool(current and current.outcome))

    def _open_row(self, chosen: Row | None) -> None:
        if chosen and chosen.outcome:
            self.conversation_opened.emit(chosen.conversation_id)

    async def _go_on(self, batch: Batch, *, retry_failed: bool = False) -> None:
        await self._parts.batches.go_on(batch.id, retry_failed=retry_failed)

    async def _retry_failed(self, batch: Batch) -> None:
        unconfirmed = batch.progress.count(State.UNCONFIRMED)
        warning = (
            f"The service may have accepted {counted(unconfirmed, 'row')} without confirming it, and you "
            "would then pay twice. Look under Batches in the Claude Console first."
        )
        if not unconfirmed or await confirm(self, "Retry unconfirmed rows?", warning, "Retry"):
            await self._go_on(batch, retry_failed=True)

    async def _change_cap(self, batch: Batch) -> None:
        field = line(cap_text(batch.cap_usd), "No cap", name="Cap in US dollars")
        field.selectAll()
        left = batch.progress.total - batch.progress.answered
        hint = (
            f"In US dollars, for the whole batch. It has cost {batch.cost_text} so far, and the "
            f"remaining {counted(left, 'row')} may cost about {Cost(left * (batch.likely_part_usd or 0))}."
        )

        def read() -> tuple[float | None]:
            check_cap(cap_usd := read_cap(field.text()), batch.terms)
            return (cap_usd,)

        action = "Save and resume" if batch.is_held_by_cap else "Save"
        dialog = FormDialog(self, "Spending cap", column(label(hint, wrap=True), field), action, read)
        if chosen := await dialog.outcome():
            await self._parts.batches.set_cap(batch.id, *chosen)
            if batch.is_held_by_cap:
                await self._go_on(await self._parts.batches.load(batch.id))

    async def _ask_again(self, batch: Batch) -> None:
        from desktop_app.ui.batch.dialog import again_batch

        if batch_id := await again_batch(self, self._parts, batch):
            self.batch_opened.emit(batch_id)
