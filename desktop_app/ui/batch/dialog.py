"""Setting up a batch: its rows, its question, and what it will ask and cost."""

import asyncio
from functools import partial

from msgspec import structs
from PySide6.QtCore import QStringListModel, QTimer
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QDialog, QHeaderView, QTableView, QWidget
from shiboken6 import isValid

from desktop_app.model.batch.batch import Batch
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import InvalidInput, OverLimit, QuotetrailError
from desktop_app.model.options import Options
from desktop_app.model.table.columns import Column
from desktop_app.research.batch.planning import Plan, plan_batch
from desktop_app.system.tasks import Tasks
from desktop_app.system.threads import in_thread
from desktop_app.text.plain import shorten
from desktop_app.ui.batch.columns_input import ColumnsInput
from desktop_app.ui.batch.money import cap_text, read_cap
from desktop_app.ui.batch.parts import BatchParts
from desktop_app.ui.batch.table_input import TableInput
from desktop_app.ui.options.job_options import JobOptions
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, label, row
from desktop_app.ui.widgets.flow import Flow
from desktop_app.ui.widgets.forms import Choice, Form, line, lines
from desktop_app.ui.widgets.prompts import accepted, default_button, fit
from desktop_app.ui.widgets.refill import refill
from desktop_app.ui.widgets.scrolling import scrolling
from desktop_app.ui.widgets.tab_order import step_focus

_TYPING_MS = 150
_SIDE_BY_SIDE = 780
_MOST_COLUMN_BUTTONS = 12
_WAYS = (("Now, a few rows at a time", False), ("Queued: tokens at half price, within a day", True))


async def new_batch(
    parent: QWidget,
    parts: BatchParts,
    options: Options,
    project_id: str | None = None,
    *,
    as_table: bool = False,
) -> str | None:
    """Return the id of the batch, once it has started."""
    dialog = BatchDialog(parent, parts, options, project_id=project_id)
    if parts.is_demo:
        from desktop_app.demo.questions import sample_batch
        from desktop_app.demo.table import SAMPLE_COLUMNS, SAMPLE_QUESTION

        template, table = sample_batch()
        dialog.template.setPlainText(SAMPLE_QUESTION if as_table else template)
        dialog.rows.pasted.setPlainText(table.decode())
        for each in SAMPLE_COLUMNS if as_table else ():
            dialog.asked.add_line(each)
    elif as_table:
        dialog.asked.add_line(Column(""))
    if as_table:
        dialog.set_title("New table")
    return await dialog.outcome()


async def again_batch(parent: QWidget, parts: BatchParts, earlier: Batch) -> str | None:
    return await BatchDialog(parent, parts, earlier.terms.options, earlier, earlier.project_id).outcome()


class BatchDialog(QDialog):
    """Sets up a batch. It stays open until the batch has started, so an error loses nothing typed."""

    def __init__(
        self,
        parent: QWidget,
        parts: BatchParts,
        options: Options,
        earlier: Batch | None = None,
        project_id: str | None = None,
    ) -> None:
        super().__init__(parent)
        self._parts, self._earlier = parts, earlier
        self._project_id = project_id
        self._tasks = Tasks(self._on_failure)
        self._previewing: asyncio.Task[None] | None = None
        self._batch_id: str | None = None
        self._columns: tuple[str, ...] = ()
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._on_paused)

        self.rows = TableInput(self._tasks)
        self.template = lines(earlier.terms.template if earlier else "", "Who audits {Item}, and since when?")
        self.asked = ColumnsInput()
        self._heading = label(role="heading")
        self._column_buttons = Flow(spacing=4)
        self._setup = JobOptions(self._tasks, parts.settings, parts.connection, parts.attachments, options)
        self._setup.attach.setVisible(earlier is None)
        self.way = Choice(_WAYS, bool(earlier and earlier.terms.queued))
        self.cap = line(cap_text(earlier.cap_usd if earlier else None), "No cap")
        self.capture = QCheckBox("Download cited pages and check the quotes")
        self._usual_capture = parts.consent.choice_for(Conversation(project_id=project_id))
        chosen = earlier.terms.capture if earlier else None
        self.capture.setChecked(bool(self._usual_capture if chosen is None else chosen))
        self.questions = QStringListModel(self)
        self.estimate = label(wrap=True)
        self.error = label(role="warning", wrap=True, selectable=True)
        self._start_button = default_button("Start", self)
        self._lay_out("Ask this batch again" if earlier else "New batch")
        for changed in (
            self.rows.changed,
            self.asked.changed,
            self.template.textChanged,
            self.cap.textChanged,
        ):
            changed.connect(lambda *_: self._typing.start())
            changed.connect(self.error.clear)
        self.way.currentIndexChanged.connect(self._on_paused)
        self._setup.changed.connect(self._typing.start)
        self._setup.refused.connect(self.error.setText)
        self._typing.start()

    async def outcome(self) -> str | None:
        try:
            await accepted(self)
        finally:
            self._typing.stop()
            await self._tasks.close()
        return self._batch_id

    def set_title(self, title: str) -> None:
        self.setWindowTitle(title)
        self._heading.setText(title)

    def accept(self) -> None:
        self._start_button.setEnabled(False)
        self._tasks.start(self._start())

    def focusNextPrevChild(self, forward: bool) -> bool:
        return step_focus(self, forward) or super().focusNextPrevChild(forward)

    def _lay_out(self, title: str) -> None:
        form = Form()
        form.add("Rows", self.rows)
        form.add("Question", column(self.template, self._column_buttons, spacing=4))
        if self._earlier is None:
            form.add(
                "Columns",
                self.asked,
                "Each gets its own value and source. With columns, the question is optional.",
            )
        form.add("Options", self._setup)
        form.add("Ask", self.way)
        form.add("Cap in US$", self.cap, "Rows that would probably pass it are held back.")
        form.add("", self.capture)
        self.template.setAccessibleName("Question")
        self.template.setReadOnly(self._earlier is not None)
        form.setRowVisible(0, self._earlier is None)
        preview = QTableView(showGrid=False)
        preview.setTabKeyNavigation(False)
        preview.setAccessibleName("The questions that will be asked")
        preview.setModel(self.questions)
        preview.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        preview.horizontalHeader().hide()
        preview.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        preview.verticalHeader().hide()
        preview.verticalHeader().setDefaultSectionSize(3 * preview.fontMetrics().lineSpacing() + px(4))
        body = row(column(form, STRETCH), column(label("What will be asked", "strong"), preview), spacing=20)
        body.setStretch(0, 2)
        body.setStretch(1, 1)
        if self.screen().availableSize().width() < px(_SIDE_BY_SIDE):
            body.setDirection(body.Direction.TopToBottom)
        buttons = row(
            column(self.estimate, self.error, spacing=2), button("Cancel", self.reject), self._start_button
        )
        buttons.setStretch(0, 1)
        self.set_title(title)
        self.setLayout(column(self._heading, scrolling(body, fills=True), buttons, spacing=12, margin=20))
        fit(self, 920, 420 if self._earlier else 650)

    async def _plan(self) -> Plan:
        # An unticked box is no refusal if the user has yet to be asked about downloading.
        capture = self.capture.isChecked() or (None if self._usual_capture is None else False)
        parts, queued, cap_usd = self._parts, self.way.value, read_cap(self.cap.text())
        if self._earlier:
            return await parts.batches.plan_again(
                self._earlier, self._setup.options, queued=queued, cap_usd=cap_usd, capture=capture
            )
        template = self.template.toPlainText()
        table = self.rows.table(template)
        try:
            sheet = await in_thread(table.read, template)
        except InvalidInput:
            self._offer_columns(await in_thread(table.columns))
            raise
        self._offer_columns(sheet.columns)
        planning = partial(
            plan_batch, queued=queued, cap_usd=cap_usd, capture=capture, columns=self.asked.columns()
        )
        return await in_thread(
            planning, parts.connection.catalog, sheet, template, self._setup.options, tuple(self._setup.files)
        )

    def _on_paused(self) -> None:
        if self._previewing:
            self._previewing.cancel()
        self._previewing = self._tasks.start(self._preview())

    async def _preview(self) -> None:
        try:
            plan = await self._plan()
        except QuotetrailError as error:
            questions, notes = [], [str(error)]
        else:
            questions, notes = [shorten(each, 300) for each in plan.questions], plan.notes()
        self.questions.setStringList(questions)
        self.estimate.setText(" ".join(notes))

    async def _start(self) -> None:
        self._typing.stop()
        self.error.clear()
        try:
            self._setup.check_ready()
            plan = await self._plan()
            filed = structs.replace(plan.batch, project_id=self._project_id)
            self._batch_id = await self._parts.batches.begin(structs.replace(plan, batch=filed))
            super().accept()
        except OverLimit:
            pass  # The user has just been asked, and said no.
        finally:
            if isValid(self):  # Not if it was cancelled meanwhile.
                self._start_button.setEnabled(True)

    def _offer_columns(self, columns: tuple[str, ...]) -> None:
        if columns == self._columns:
            return
        self._columns = columns
        buttons = [
            button(f"+ {shorten(name, 24)}", partial(self._insert, name), "quiet", name=f"Insert {name}")
            for name in columns[:_MOST_COLUMN_BUTTONS]
        ]
        refill(self._column_buttons, *buttons)

    def _insert(self, name: str) -> None:
        self.template.insertPlainText(f"{{{name}}}")
        self.template.setFocus()

    def _on_failure(self, error: BaseException) -> None:
        if isinstance(error, QuotetrailError):
            self.error.setText(str(error))
        else:
            self._parts.events.trouble.emit(error)
