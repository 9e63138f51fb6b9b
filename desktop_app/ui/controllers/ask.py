"""Sending, stopping and retrying questions, and the next step after a failure."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import structs

from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.options import Options
from desktop_app.model.problems import Remedy
from desktop_app.model.turn import Status, Turn
from desktop_app.research.attachments import AttachedFile, Attachments
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.questions.asking import CONTINUE, Asking
from desktop_app.system.keys import KeyringUnavailable
from desktop_app.system.settings import SettingsFile
from desktop_app.system.tasks import Tasks
from desktop_app.ui.controllers.composer import ComposerController, QuestionDraft
from desktop_app.ui.controllers.settings import SettingsController
from desktop_app.ui.widgets.links import open_link
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator
from desktop_app.ui.window.status import StatusReporter


class AskController:
    """Sends the draft as a question, stops and retries answers, and carries out a failure's remedy."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        status: StatusReporter,
        tasks: Tasks,
        events: Events,
        settings: SettingsFile,
        store: ConversationStore,
        connection: ServiceConnection,
        asking: Asking,
        attachments: Attachments,
        settings_controller: SettingsController,
        composer_controller: ComposerController,
    ) -> None:
        self._window = window
        self._navigator = navigator
        self._status = status
        self._tasks = tasks
        self._settings = settings
        self._store = store
        self._connection = connection
        self._asking = asking
        self._attachments = attachments
        self._settings_controller = settings_controller
        self._composer_controller = composer_controller
        self._composer = window.composer
        self._sending = False
        self._composer.field.submitted.connect(tasks.later(self.send))
        self._composer.send.clicked.connect(lambda: self.stop() if self.running else tasks.start(self.send()))
        navigator.opened.subscribe(lambda _: self._show_state())
        events.turn_ended.subscribe(lambda *_: self._show_state())
        self._connect_transcript()

    def commands(self) -> list[Command]:
        navigator = self._navigator
        return [
            Command(
                "answer.stop",
                Group.QUESTION,
                "&Stop",
                self.stop,
                keys=("Ctrl+.",),
                long_title="Stop the answer",
                when=lambda: self.running,
            ),
            Command(
                "question.retry",
                Group.QUESTION,
                "&Retry the question",
                navigator.with_turn(self.retry),
                when=lambda: navigator.is_reading,
            ),
            Command(
                "answer.fix",
                Group.QUESTION,
                "Fi&x the last answer's claims",
                self._tasks.later(self.fix),
                when=lambda: navigator.is_reading,
            ),
        ]

    @property
    def running(self) -> Turn | None:
        """Return the turn of the open conversation that is being answered, on whichever branch."""
        newest = next(reversed(self._navigator.conversation.turns.values()), None)
        return newest if newest and newest.status is Status.ANSWERING else None

    async def send(self) -> None:
        draft, conversation = self._composer_controller.draft, self._navigator.conversation
        if draft.reading:
            self._status.say("A file is still being read. Ask again in a moment.")
        elif (text := draft.text).strip() and await self.ask(
            text, self._composer_controller.options, draft.documents, draft.editing
        ):
            self._composer_controller.mark_sent(draft, text, conversation)

    async def ask(
        self,
        text: str,
        options: Options,
        documents: Sequence[AttachedFile] = (),
        instead_of: Turn | None = None,
    ) -> bool:
        """Ask in the open conversation, and return whether the question was taken."""
        conversation = self._navigator.conversation
        if self._sending:
            return False
        self._sending = True
        try:
            if (turn := self.running) and not self._asking.is_running(turn):
                # Another process was writing it when we last looked, and may have finished since.
                await self._store.refresh()
            if self.running:
                self._status.say("Wait for this answer, or stop it first.")
                return False
            if not await self.has_key():
                return False
            await self._asking.ask(conversation, text, options, documents, instead_of=instead_of)
        finally:
            self._sending = False
        self._window.banners.clear("trouble")
        self._navigator.panel.show_searches(focus=False)
        return True

    async def has_key(self) -> bool:
        """Return whether there is a key, after asking the user for one if there was none."""
        if self._settings.damage:
            raise QuotetrailError("Your question was not sent, because the settings could not be read.")
        key = None
        with suppress(KeyringUnavailable):  # The key dialog says so.
            key = await self._connection.key()
        if key is None and not await self._settings_controller.ask_for_key():
            return False
        self._settings_controller.refresh_models()
        return True

    def ask_prepared(self, question: str) -> None:
        self._tasks.start(self.ask(question, self._composer_controller.options))

    def stop(self) -> None:
        if (turn := self.running) and self._asking.is_running(turn):
            self._asking.stop(turn)
        elif turn:
            self._status.say("Another Quotetrail is writing this answer. Stop it there.")

    async def retry(self, turn: Turn, **changes: object) -> None:
        """Try a turn again.

        The last turn takes the composer's options, which the user may have changed for this.
        """
        options = (
            self._composer_controller.options if turn is self._navigator.conversation.tip else turn.options
        )
        conversation, documents = (
            self._navigator.conversation,
            await self._attachments.of(turn),
        )
        if conversation is self._navigator.conversation and await self.ask(
            turn.question, structs.replace(options, **changes), documents, turn
        ):
            self._composer_controller.follow_last_turn()

    async def fix(self) -> None:
        """Send Claude the doubted, rejected and unsourced claims of the last answer."""
        from desktop_app.model.fix_request import fix_request

        conversation = self._navigator.conversation
        last = conversation.tip
        request = last and fix_request(CitedAnswer(conversation, last), with_private_copies=True)
        if request:
            await self.ask(request, self._composer_controller.options)
        else:
            self._status.say("No claim of the last answer is doubted, rejected or without a source.")

    def _connect_transcript(self) -> None:
        transcript = self._navigator.transcript
        start = self._tasks.start
        transcript.stop_requested.connect(self._asking.stop)
        transcript.retry_requested.connect(lambda turn: start(self.retry(turn)))
        transcript.fix_requested.connect(lambda _: start(self.fix()))
        transcript.edit_requested.connect(lambda turn: start(self._composer_controller.begin_edit(turn)))
        transcript.remedy_requested.connect(lambda turn, remedy: start(self._remedy(turn, remedy)))
        transcript.version_chosen.connect(
            lambda turn: start(self._store.switch_to(self._navigator.conversation, turn))
        )
        transcript.suggestion_chosen.connect(self.ask_prepared)

    async def _remedy(self, turn: Turn, remedy: Remedy) -> None:
        match remedy:
            case Remedy.CONTINUE:
                await self.ask(CONTINUE, self._composer_controller.options)
            case Remedy.KEY if await self._settings_controller.ask_for_key():
                await self.retry(turn)
            case Remedy.ACCOUNT:
                from desktop_app.ui.settings.key_form import CONSOLE

                open_link(CONSOLE)
            case Remedy.CONNECTION:
                await self._settings_controller.edit("Connection")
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
            case Remedy.OPTIONS if await self._composer_controller.edit_options():
                await self.retry(turn, **structs.asdict(self._composer_controller.options))
            case Remedy.NEW_CONVERSATION:
                documents = await self._attachments.of(turn)
                left = self._navigator.conversation
                self._navigator.show(Conversation(project_id=left.project_id, capture=left.capture))
                text = "\n\n".join(filter(None, (turn.question, self._composer_controller.draft.text)))
                self._composer_controller.replace(QuestionDraft(text, turn.options, documents))
                self._composer.setFocus()

    def _show_state(self) -> None:
        conversation = self._navigator.conversation
        self._composer.show_state(follow_up=bool(conversation.turns), answering=self.running is not None)
        # The answer may have come from another model than the one asked for.
        self._composer_controller.show()
        if self._window.is_demo and conversation.tip:
            from desktop_app.demo.questions import follow_ups

            self._navigator.transcript.set_suggestions(
                [] if self.running else follow_ups(conversation.tip.question)
            )
