"""Asking a question again on a later day."""

from functools import cached_property
from typing import TYPE_CHECKING

from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Turn
from desktop_app.research.events import Events
from desktop_app.research.questions.ask_again import AskAgain
from desktop_app.research.questions.asking import Asking
from desktop_app.system.tasks import Tasks
from desktop_app.ui.controllers.ask import AskController
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

if TYPE_CHECKING:
    from desktop_app.ui.compare.pane import ComparePane


class CompareController:
    """Asks a question again, and shows the new answer beside the old one."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        tasks: Tasks,
        events: Events,
        asking: Asking,
        again: AskAgain,
        ask_controller: AskController,
    ) -> None:
        self._window = window
        self._navigator = navigator
        self._tasks = tasks
        self._events = events
        self._asking = asking
        self._again = again
        self._ask_controller = ask_controller
        self._asking_again = False
        navigator.navigated.subscribe(self._offer_comparison)
        navigator.transcript.again_requested.connect(lambda turn: tasks.start(self.ask_again(turn)))

    def commands(self) -> list[Command]:
        navigator = self._navigator
        return [
            Command(
                "question.again",
                Group.TOOLS,
                "Ask &again, and compare",
                navigator.with_turn(self.ask_again),
                when=lambda: navigator.is_reading,
            ),
        ]

    async def ask_again(self, turn: Turn) -> None:
        if self._asking_again:  # A double click must not pay twice.
            return
        conversation, self._asking_again = self._navigator.conversation, True
        try:
            if await self._ask_controller.has_key():
                again, _ = await self._again.ask(conversation, turn)
                await self.compare(again)
        finally:
            self._asking_again = False

    @cached_property
    def _compare_pane(self) -> "ComparePane":
        from desktop_app.ui.compare.pane import ComparePane

        pane = ComparePane(self._again, self._asking, self._events, self._tasks)
        pane.conversation_opened.connect(self._open)
        return pane

    async def compare(self, conversation: Conversation) -> None:
        await self._compare_pane.show_comparison(conversation)
        self._navigator.show_other(self._compare_pane, conversation.id)

    def _open(self, conversation_id: str) -> None:
        self._tasks.start(self._navigator.open(conversation_id))

    def _offer_comparison(self) -> None:
        conversation, banners = self._navigator.conversation, self._window.banners
        banners.clear("asked before")
        # A row of a batch gets this offer in the batch's own banner.
        if self._navigator.is_reading and conversation.again_of and not conversation.batch_id:
            ways = {"See what changed": self._tasks.later(self.compare, conversation)}
            banners.say("asked before", "This question was asked before.", ways)
