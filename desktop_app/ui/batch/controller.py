"""Asking one question for each row of a table."""

from collections.abc import Awaitable, Callable, Collection
from functools import cached_property, partial
from typing import TYPE_CHECKING

from desktop_app.model.conversation import BATCH
from desktop_app.research.events import Event
from desktop_app.system.tasks import Tasks
from desktop_app.ui.batch.exporting import export_batch
from desktop_app.ui.batch.parts import BatchParts
from desktop_app.ui.compare.controller import CompareController
from desktop_app.ui.controllers.ask import AskController
from desktop_app.ui.controllers.composer import ComposerController
from desktop_app.ui.library.kinds import Deletion, EntryKind
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

if TYPE_CHECKING:
    from desktop_app.model.batch.batch import Batch
    from desktop_app.ui.batch.cell_review import CellReview
    from desktop_app.ui.batch.pane import BatchPane
    from desktop_app.ui.batch.table_view import TableView


class BatchController:
    """Starts batches, shows them, and leads back to a batch from one of its rows."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        tasks: Tasks,
        parts: BatchParts,
        composer_controller: ComposerController,
        ask_controller: AskController,
        compare_controller: CompareController,
        add_to_memo: "Callable[[Batch], object]",
    ) -> None:
        self._window = window
        self._navigator = navigator
        self._tasks = tasks
        self._parts = parts
        self._composer_controller = composer_controller
        self._ask_controller = ask_controller
        self._compare_controller = compare_controller
        self._add_to_memo = add_to_memo
        self.watch_wanted = Event[()]()
        self._review: CellReview | None = None
        navigator.navigated.subscribe(self._share_panel)
        navigator.batch_chosen.subscribe(lambda batch_id: tasks.start(self.open_batch(batch_id)))
        navigator.navigated.subscribe(self._show_way_back)

    def commands(self) -> list[Command]:
        return [
            Command(
                "batch.new", Group.TOOLS, "New &batch…", self.new_batch, keys=("Ctrl+Shift+B",), starts=True
            ),
            Command(
                "table.new", Group.TOOLS, "New tab&le…", partial(self.new_batch, as_table=True), starts=True
            ),
        ]

    def entry_kind(self, move: Callable[[str, str | None], Awaitable[None]]) -> EntryKind:
        parts = self._parts
        return EntryKind(
            BATCH,
            "table",
            self.open_batch,
            rename=self._parts.jobs.rename,
            move=move,
            export=lambda batch_id: export_batch(self._window, parts.batches, batch_id),
            delete=Deletion(
                lambda batch_id: parts.batches.hide(batch_id),
                lambda batch_id: parts.batches.unhide(batch_id),
                self._erase,
            ),
        )

    async def new_batch(self, *, as_table: bool = False) -> None:
        from desktop_app.ui.batch.dialog import new_batch

        options = self._composer_controller.options
        if await self._ask_controller.has_key() and (
            batch_id := await new_batch(
                self._window, self._parts, options, self._navigator.project_id, as_table=as_table
            )
        ):
            await self.open_batch(batch_id)

    async def open_batch(self, batch_id: str) -> None:
        pane, is_still_wanted = self._batch_pane, self._navigator.set_out()
        await pane.show_batch(batch_id)
        if is_still_wanted():
            self._navigator.show_other(pane, batch_id, with_panel=bool(pane.batch and pane.batch.terms.asked))

    @cached_property
    def _batch_pane(self) -> "BatchPane":
        from desktop_app.ui.batch.pane import BatchPane

        pane = BatchPane(self._parts, self._tasks)
        pane.conversation_opened.connect(self._open)
        pane.batch_opened.connect(self._navigator.batch_chosen.emit)
        pane.watch.clicked.connect(lambda: self.watch_wanted.emit())
        pane.table_made.connect(self._on_table_made)
        return pane

    def _on_table_made(self, view: "TableView") -> None:
        from desktop_app.ui.batch.cell_review import CellReview

        show_panel = partial(self._window.set_panel_wanted, True)
        self._review = CellReview(view, self._navigator.panel, self._parts.batches, self._tasks, show_panel)
        self._batch_pane.table_read.connect(self._review.follow_changes)
        view.memo_requested.connect(lambda: view.batch and self._add_to_memo(view.batch))

    def _share_panel(self) -> None:
        if self._review:
            self._review.share_panel(is_in_sight=self._window.pages.currentWidget() is self._batch_pane)

    async def _erase(self, batch_ids: Collection[str]) -> None:
        for batch_id in batch_ids:
            await self._parts.batches.delete(batch_id)

    def _open(self, conversation_id: str) -> None:
        self._tasks.start(self._navigator.open(conversation_id))

    def _show_way_back(self) -> None:
        conversation = self._navigator.conversation
        self._window.banners.clear("origin")
        if not (self._navigator.is_reading and conversation.batch_id):
            return
        ways = {"Back to the batch": self._tasks.later(self.open_batch, conversation.batch_id)}
        if conversation.again_of:
            ways["See what changed"] = self._tasks.later(self._compare_controller.compare, conversation)
        self._window.banners.say("origin", "This is one row of a batch.", ways)
