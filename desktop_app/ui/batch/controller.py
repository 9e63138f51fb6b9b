"""Asking one question for each row of a table."""

from collections.abc import Awaitable, Callable, Collection
from functools import cached_property, partial
from typing import TYPE_CHECKING

from desktop_app.model.conversation import BATCH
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
    from desktop_app.ui.batch.pane import BatchPane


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
    ) -> None:
        self._window = window
        self._navigator = navigator
        self._tasks = tasks
        self._parts = parts
        self._composer_controller = composer_controller
        self._ask_controller = ask_controller
        self._compare_controller = compare_controller
        navigator.batch_chosen.subscribe(lambda batch_id: tasks.start(self.open_batch(batch_id)))
        navigator.navigated.subscribe(self._show_way_back)

    def commands(self) -> list[Command]:
        return [
            Command(
                "batch.new", Group.TOOLS, "New &batch…", self.new_batch, keys=("Ctrl+Shift+B",), starts=True
            ),
        ]

    def entry_kind(self, move: Callable[[str, str | None], Awaitable[None]]) -> EntryKind:
        batches = self._parts.batches
        return EntryKind(
            BATCH,
            "table",
            self.open_batch,
            rename=self._parts.jobs.rename,
            move=move,
            export=partial(export_batch, self._window, batches),
            delete=Deletion(batches.hide, batches.unhide, self._erase),
        )

    async def new_batch(self) -> None:
        from desktop_app.ui.batch.dialog import new_batch

        options = self._composer_controller.options
        if await self._ask_controller.has_key() and (
            batch_id := await new_batch(self._window, self._parts, options, self._navigator.project_id)
        ):
            await self.open_batch(batch_id)

    async def open_batch(self, batch_id: str) -> None:
        await self._batch_pane.show_batch(batch_id)
        self._navigator.show_other(self._batch_pane, batch_id)

    @cached_property
    def _batch_pane(self) -> "BatchPane":
        from desktop_app.ui.batch.pane import BatchPane

        pane = BatchPane(self._parts, self._tasks)
        pane.conversation_opened.connect(self._open)
        pane.batch_opened.connect(self._navigator.batch_chosen.emit)
        return pane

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
