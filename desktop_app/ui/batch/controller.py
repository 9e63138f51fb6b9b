"""One question many times: across the rows of a batch, or asked again on a later day."""

from functools import cached_property
from typing import TYPE_CHECKING

from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Turn
from desktop_app.ui.controllers.ask import AskController
from desktop_app.ui.controllers.composer import ComposerController
from desktop_app.ui.window.navigation import Desk

if TYPE_CHECKING:
    from desktop_app.ui.batch.pane import BatchPane
    from desktop_app.ui.compare.pane import ComparePane


class Repeating:
    def __init__(self, desk: Desk, drafting: ComposerController, questioning: AskController) -> None:
        self._desk, self._drafting, self._questioning = desk, drafting, questioning
        self._research = desk.research
        self._asking_again = False
        desk.batch_chosen.subscribe(lambda batch_id: desk.start(self.open_batch(batch_id)))
        desk.navigated.subscribe(self._show_way_back)
        desk.transcript_made.subscribe(
            lambda transcript: transcript.again_requested.connect(
                lambda turn: desk.start(self.ask_again(turn))
            )
        )

    async def new_batch(self) -> None:
        from desktop_app.ui.batch.dialog import new_batch

        options = self._drafting.options
        if await self._questioning.has_key() and (
            batch_id := await new_batch(self._desk.window, self._research, options)
        ):
            await self.open_batch(batch_id)

    async def open_batch(self, batch_id: str) -> None:
        await self._batch_pane.show_batch(batch_id)
        self._desk.show_other(self._batch_pane, batch_id)

    async def ask_again(self, turn: Turn) -> None:
        if self._asking_again:  # A double click must not pay twice.
            return
        conversation, self._asking_again = self._desk.conversation, True
        try:
            if await self._questioning.has_key():
                again, _ = await self._research.again.ask(conversation, turn)
                await self._compare(again)
        finally:
            self._asking_again = False

    @cached_property
    def _batch_pane(self) -> "BatchPane":
        from desktop_app.ui.batch.pane import BatchPane

        pane = BatchPane(self._research, self._desk.tasks)
        pane.conversation_opened.connect(self._open)
        pane.batch_opened.connect(self._desk.batch_chosen.emit)
        return pane

    @cached_property
    def _compare_pane(self) -> "ComparePane":
        from desktop_app.ui.compare.pane import ComparePane

        pane = ComparePane(self._research, self._desk.tasks)
        pane.conversation_opened.connect(self._open)
        return pane

    async def _compare(self, conversation: Conversation) -> None:
        await self._compare_pane.show_comparison(conversation)
        self._desk.show_other(self._compare_pane, conversation.id)

    def _open(self, conversation_id: str) -> None:
        self._desk.start(self._desk.open(conversation_id))

    def _show_way_back(self) -> None:
        desk, conversation = self._desk, self._desk.conversation
        desk.window.banners.clear("origin")
        if not desk.is_reading:
            return
        ways = {}
        if conversation.batch_id:
            ways["Back to the batch"] = desk.later(self.open_batch, conversation.batch_id)
        if conversation.again_of:
            ways["See what changed"] = desk.later(self._compare, conversation)
        if ways:
            origin = (
                "This is one row of a batch." if conversation.batch_id else "This question was asked before."
            )
            desk.window.banners.say("origin", origin, ways)
