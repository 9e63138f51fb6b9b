"""Sending, stopping and retrying questions, and the next step after a failure."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec import structs

from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.options import Options
from desktop_app.model.problems import Remedy
from desktop_app.model.turn import Status, Turn
from desktop_app.research.asking import CONTINUE
from desktop_app.research.attachments import AttachedFile
from desktop_app.system.keys import KeyringUnavailable
from desktop_app.ui.controllers.composer import ComposerController, Draft
from desktop_app.ui.controllers.settings import SettingsController
from desktop_app.ui.widgets.basic import open_link
from desktop_app.ui.window.navigation import Desk

if TYPE_CHECKING:
    from desktop_app.ui.chat.transcript import Transcript


class AskController:
    def __init__(self, desk: Desk, drafting: ComposerController, preferences: SettingsController) -> None:
        self._desk, self._drafting, self._preferences = desk, drafting, preferences
        self._research, self._composer = desk.research, desk.window.composer
        self._sending = False
        self._composer.field.submitted.connect(desk.later(self.send))
        self._composer.send.clicked.connect(lambda: self.stop() if self.running else desk.start(self.send()))
        desk.opened.subscribe(lambda _: self._show_state())
        desk.research.events.turn_ended.subscribe(lambda *_: self._show_state())
        desk.transcript_made.subscribe(self._connect)

    @property
    def running(self) -> Turn | None:
        """The turn of the open conversation that is being answered, on whichever branch."""
        newest = next(reversed(self._desk.conversation.turns.values()), None)
        return newest if newest and newest.status is Status.ANSWERING else None

    async def send(self) -> None:
        draft, conversation = self._drafting.draft, self._desk.conversation
        if draft.reading:
            self._desk.say("A file is still being read. Ask again in a moment.")
        elif (text := draft.text).strip() and await self.ask(
            text, self._drafting.options, draft.documents, draft.editing
        ):
            self._drafting.mark_sent(draft, text, conversation)

    async def ask(
        self,
        text: str,
        options: Options,
        documents: Sequence[AttachedFile] = (),
        instead_of: Turn | None = None,
    ) -> bool:
        """Whether the question was taken."""
        desk, conversation = self._desk, self._desk.conversation
        if self._sending:
            return False
        self._sending = True
        try:
            if (turn := self.running) and not self._research.asking.is_running(turn):
                # Another process was writing it when we last looked, and may have finished since.
                await self._research.store.refresh()
            if self.running:
                desk.say("Wait for this answer, or stop it first.")
                return False
            if not await self.has_key():
                return False
            await self._research.asking.ask(conversation, text, options, documents, instead_of=instead_of)
        finally:
            self._sending = False
        desk.window.banners.clear("trouble")
        desk.panel.show_searches(focus=False)
        return True

    async def has_key(self) -> bool:
        """Asks for one if there is none."""
        if self._research.settings.damage:
            raise QuotetrailError("Your question was not sent, because the settings could not be read.")
        key = None
        with suppress(KeyringUnavailable):  # The key dialog says so.
            key = await self._research.connection.key()
        if key is None and not await self._preferences.ask_for_key():
            return False
        self._preferences.refresh_models()
        return True

    def ask_prepared(self, question: str) -> None:
        self._desk.start(self.ask(question, self._drafting.options))

    def stop(self) -> None:
        if (turn := self.running) and self._research.asking.is_running(turn):
            self._research.asking.stop(turn)
        elif turn:
            self._desk.say("Another Quotetrail is writing this answer. Stop it there.")

    async def retry(self, turn: Turn, **changes: object) -> None:
        """The last turn takes the composer's options, which the user may have changed for this."""
        options = self._drafting.options if turn is self._desk.conversation.tip else turn.options
        conversation, documents = (
            self._desk.conversation,
            await self._research.attachments.of(turn),
        )
        if conversation is self._desk.conversation and await self.ask(
            turn.question, structs.replace(options, **changes), documents, turn
        ):
            self._drafting.follow_last_turn()

    def _connect(self, transcript: "Transcript") -> None:
        start = self._desk.start
        transcript.stop_requested.connect(self._research.asking.stop)
        transcript.retry_requested.connect(lambda turn: start(self.retry(turn)))
        transcript.edit_requested.connect(lambda turn: start(self._drafting.begin_edit(turn)))
        transcript.remedy_requested.connect(lambda turn, remedy: start(self._remedy(turn, remedy)))
        transcript.version_chosen.connect(
            lambda turn: start(self._research.store.switch_to(self._desk.conversation, turn))
        )
        transcript.suggestion_chosen.connect(self.ask_prepared)

    async def _remedy(self, turn: Turn, remedy: Remedy) -> None:
        match remedy:
            case Remedy.CONTINUE:
                await self.ask(CONTINUE, self._drafting.options)
            case Remedy.KEY if await self._preferences.ask_for_key():
                await self.retry(turn)
            case Remedy.ACCOUNT:
                from desktop_app.ui.settings.key_form import CONSOLE

                open_link(CONSOLE)
            case Remedy.CONNECTION:
                await self._preferences.edit("Connection")
            case Remedy.SEARCH_OFF:
                await self.retry(turn, search=False)
            case Remedy.REMOVE_SITES if turn.problem:
                blocking = turn.problem.sites
                sites = tuple(
                    each
                    for each in turn.options.allowed_sites
                    if not {each, each.partition("/")[0]} & set(blocking)
                )
                if not sites:  # An empty list would mean the whole web, which the user did not choose.
                    raise QuotetrailError(
                        "No allowed site would be left. Choose other sites below, then retry."
                    )
                await self.retry(turn, allowed_sites=sites, profile="")
            case Remedy.OPTIONS if await self._drafting.edit_options():
                await self.retry(turn, **structs.asdict(self._drafting.options))
            case Remedy.NEW_CONVERSATION:
                documents = await self._research.attachments.of(turn)
                self._desk.show(
                    Conversation(
                        folder_id=self._desk.conversation.folder_id, capture=self._desk.conversation.capture
                    )
                )
                text = "\n\n".join(filter(None, (turn.question, self._drafting.draft.text)))
                self._drafting.replace(Draft(text, turn.options, documents))
                self._composer.setFocus()

    def _show_state(self) -> None:
        conversation = self._desk.conversation
        self._composer.show_state(follow_up=bool(conversation.turns), answering=self.running is not None)
        self._drafting.show()  # The answer may have come from another model than the one asked for.
        if self._research.is_demo and conversation.tip:
            from desktop_app.demo.questions import follow_ups

            self._desk.transcript.set_suggestions(
                [] if self.running else follow_ups(conversation.tip.question)
            )
