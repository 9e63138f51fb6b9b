"""Asking a question: save it, stream the answer, and keep saving as it comes."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec import structs

from desktop_app.claude.endings import end_in_failure, end_turn
from desktop_app.claude.estimates import estimate_answer, history_tokens
from desktop_app.claude.exchange import Exchange
from desktop_app.claude.request import setup_for
from desktop_app.library import conversations
from desktop_app.library.library import Library
from desktop_app.library.snapshots import Snapshot
from desktop_app.model.answer import passages_in
from desktop_app.model.budget import Estimate
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import InvalidInput, LibraryError, NoBudget, NotInLibrary, QuotetrailError
from desktop_app.model.options import DEFAULT_MODEL, Options
from desktop_app.model.problems import Problem, Remedy
from desktop_app.model.turn import Status, Turn, is_in_history
from desktop_app.research.attachments import AttachedFile, attached_files_of, check_room
from desktop_app.research.connection import NoKey, ServiceConnection
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.questions.estimating import DocumentSizes, Meter, guess_tokens
from desktop_app.research.spending import Permit, Reservation, Spending
from desktop_app.system.settings import SettingsFile
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import printable
from desktop_app.text.titles import short_title

if TYPE_CHECKING:
    from desktop_app.research.projects.gathered import GatheredSources

MOST_QUESTION_CHARACTERS = 200_000
CONTINUE = "Continue from where you left off."
_SAVE_EVERY = 0.5


class Asking:
    """Runs each answer as two tasks: a stream that Stop cancels, and a keeper that saves it in any case."""

    def __init__(
        self,
        settings: SettingsFile,
        library: Library,
        store: ConversationStore,
        connection: ServiceConnection,
        spending: Spending,
        events: Events,
        gathered: "Callable[[], GatheredSources]",
    ) -> None:
        self._gathered = gathered
        self._settings, self._library, self._store = settings, library, store
        self._connection, self._spending, self._events = connection, spending, events
        self._sizes = DocumentSizes(connection)
        self._tasks = Tasks(events.trouble.emit)
        self._streams: dict[str, asyncio.Task[None]] = {}
        self._keepers: dict[str, asyncio.Task[None]] = {}
        self.unsaved: dict[str, tuple[Conversation, Turn]] = {}
        """Finished answers that the library could not take, which are held until it can."""
        store.protect(lambda turn: self.is_running(turn) or turn.id in self.unsaved)

    def options_for(self, conversation: Conversation) -> Options:
        """Return what its next question is asked with, unless the user changes that."""
        if conversation.tip:
            return conversation.tip.options
        settings, project = self._settings.current, self._store.projects.get(conversation.project_id or "")
        profile = settings.profiles().get(project.profile) if project and project.profile else None
        return profile.applied_to(settings.defaults) if profile else settings.defaults

    async def ask(
        self,
        conversation: Conversation,
        question: str,
        options: Options,
        documents: Sequence[AttachedFile] = (),
        *,
        instead_of: Turn | None = None,
        permit: Permit | None = None,
        reservation: Reservation | None = None,
    ) -> Turn:
        """Save a question and return, while its answer streams in the background.

        With `instead_of`, it becomes another version of that turn. What it could cost is reserved under
        `permit`, unless the caller brings a `reservation`. Raises `NoBudget`.
        """
        turn = await self._prepare(conversation, question, options, documents, instead_of)
        if reservation is None:
            estimate = await self._estimate(conversation, turn, documents)
            reservation = await self._spending.reserve(estimate, permit)
        try:
            await self._begin(conversation, turn, documents)
        except BaseException:
            await self._spending.settle(reservation)
            raise
        self._answer(conversation, turn, reservation)
        return turn

    async def take_up(self, conversation: Conversation, turn: Turn, permit: Permit | None) -> None:
        """Continue a saved answer that has paused. With no permit, or no money left, it ends as stopped."""
        reservation = None
        if permit:
            with suppress(NoBudget):
                reservation = await self._spending.reserve(await self._estimate(conversation, turn), permit)
        self._answer(conversation, turn, reservation or Reservation())
        if reservation is None:
            self.stop(turn)  # Before it has sent anything.

    async def _prepare(
        self,
        conversation: Conversation,
        question: str,
        options: Options,
        documents: Sequence[AttachedFile],
        instead_of: Turn | None,
    ) -> Turn:
        """Check a question and make its turn, which is not saved yet."""
        text = tidy_question(question)
        options.check()
        endpoint = self._connection.endpoint
        self._library.make_way()
        await self.save_unsaved()
        await self._store.refresh()
        parent_id = instead_of.parent_id if instead_of else conversation.tip_id
        attachments = tuple(document.attachment for document in documents)
        turn = Turn(parent_id=parent_id, question=text, options=options, attachments=attachments)
        earlier = conversation.before(turn)
        if options.sends_sources:
            model = self._connection.catalog.info(options.model)
            turn.passages = await self._gathered().for_question(
                conversation.project_id, text, model, passages_in(earlier)
            )
        # Saved with the question, so that the next turn can build on it however early this one ends.
        turn.setup = setup_for(turn, earlier, endpoint)
        if documents:
            sent = await attached_files_of(self._library, list(filter(is_in_history, earlier)))
            check_room([*sent, *documents], self._connection.catalog.info(options.model))
        return turn

    async def _estimate(
        self, conversation: Conversation, turn: Turn, new_documents: Sequence[AttachedFile] = ()
    ) -> Estimate:
        turns = [*filter(is_in_history, conversation.before(turn)), turn]
        saved = await attached_files_of(self._library, turns[:-1] if new_documents else turns)
        documents = [*saved, *new_documents]
        if self._settings.current.monthly_limit is None:  # A count is not worth a second upload.
            attached = guess_tokens(documents)
        else:
            attached = await self._sizes.tokens(documents, turn.options.model)
        return estimate_answer(self._connection.catalog, turn.options, history_tokens(turns) + attached)

    async def retry(self, conversation: Conversation, turn: Turn, permit: Permit) -> Turn:
        """Ask the question of `turn` once more, as another version of it."""
        files = await attached_files_of(self._library, [turn])
        return await self.ask(
            conversation, turn.question, turn.options, files, instead_of=turn, permit=permit
        )

    async def _begin(self, conversation: Conversation, turn: Turn, documents: Sequence[AttachedFile]) -> None:
        """Save a question. If this raises, nothing has changed."""
        titled = structs.replace(conversation, title=conversation.title or short_title(turn.question))
        files = [document.file for document in documents]
        snapshot = Snapshot.of(conversation, turn)
        await self._library.write(conversations.begin_turn, titled, snapshot, files, self._library.owner.id)
        conversation.title = conversation.title or titled.title
        self._store.hold(conversation).add(turn)
        self._events.turn_began.emit(conversation, turn)
        self._events.library_changed.emit()

    def _answer(self, conversation: Conversation, turn: Turn, reservation: Reservation) -> None:
        """Stream a turn that has begun, in the background."""
        meter = Meter(self._spending, self._connection.catalog, turn, reservation)
        stream = self._streams[turn.id] = asyncio.create_task(self._stream(conversation, turn))
        self._keepers[turn.id] = self._tasks.start(self._keep(conversation, turn, stream, meter))

    @property
    def is_answering(self) -> bool:
        return bool(self._keepers)

    def is_running(self, turn: Turn) -> bool:
        """Say whether this process is streaming or saving the turn."""
        return turn.id in self._keepers

    def stop(self, turn: Turn) -> None:
        if stream := self._streams.get(turn.id):
            stream.cancel()

    async def finished(self, turn: Turn) -> None:
        """Wait until the turn has ended and is saved."""
        if keeper := self._keepers.get(turn.id):
            await asyncio.wait([keeper])

    async def save_unsaved(self) -> None:
        for conversation, turn in list(self.unsaved.values()):
            await self._library.write(conversations.save_turn, Snapshot.of(conversation, turn))
            self.unsaved.pop(turn.id, None)
            self._events.library_changed.emit()

    async def close(self) -> None:
        for stream in self._streams.values():
            stream.cancel()
        await asyncio.gather(*self._keepers.values(), return_exceptions=True)
        with suppress(LibraryError):  # It was reported when the answer ended.
            await self.save_unsaved()

    async def _stream(self, conversation: Conversation, turn: Turn) -> None:
        earlier = conversation.before(turn)
        documents = await attached_files_of(self._library, [*earlier, turn])
        await Exchange(
            client=await self._connection.client(),
            catalog=self._connection.catalog,
            conversation=conversation,
            turn=turn,
            files={document.file.sha256: document.file for document in documents},
            spare_model=await self._spare_model(conversation, turn.options.model),
            on_change=lambda: self._events.turn_changed.emit(conversation, turn),
            on_wait=lambda why, until: self._events.turn_waiting.emit(conversation, turn, why, until),
        ).run()

    async def _spare_model(self, conversation: Conversation, model: str) -> str | None:
        """Choose a model to fall back on. One that has answered before, and is unknown now, has retired."""
        turns = list(conversation.turns.values())
        if conversation.again_of:
            with suppress(NotInLibrary):
                turns += (await self._store.open(conversation.again_of[0])).turns.values()
        if not any(each.blocks and each.options.model == model for each in turns):
            return None
        preferred = self._settings.current.defaults.model
        return DEFAULT_MODEL if preferred == model else preferred

    async def _keep(
        self, conversation: Conversation, turn: Turn, stream: asyncio.Task[None], meter: Meter
    ) -> None:
        """Save the turn while it streams and once it has ended, however it ends."""
        saved, saving = turn.revision, None
        try:
            while not (await asyncio.wait([stream], timeout=_SAVE_EVERY))[0]:
                if turn.revision != saved and (saving is None or saving.done()):
                    saved = turn.revision
                    meter.update()
                    saving = self._library.write(conversations.save_turn, Snapshot.of(conversation, turn))
                    saving.add_done_callback(asyncio.Future.exception)  # The last save reports any failure.
            self._end(turn, stream)
            self._events.turn_changed.emit(conversation, turn)
            self.unsaved[turn.id] = (conversation, turn)
            try:
                await self.save_unsaved()
            finally:
                await meter.settle()
        except LibraryError as error:
            raise LibraryError(f"The answer is not saved yet. {error}") from error
        finally:
            del self._streams[turn.id], self._keepers[turn.id]
            self._events.turn_ended.emit(conversation, turn)

    def _end(self, turn: Turn, stream: asyncio.Task[None]) -> None:
        if turn.status is not Status.ANSWERING:
            return
        if stream.cancelled():
            end_turn(turn, Status.STOPPED)
        elif isinstance(error := stream.exception(), QuotetrailError):
            end_in_failure(
                turn, Problem(str(error), Remedy.KEY if isinstance(error, NoKey) else Remedy.RETRY)
            )
        elif error:
            end_in_failure(turn, Problem("Quotetrail ran into a fault of its own. Try again."))
            self._events.trouble.emit(error)


def tidy_question(typed: str) -> str:
    if len(typed) > MOST_QUESTION_CHARACTERS:
        raise InvalidInput(
            f"The question is longer than {MOST_QUESTION_CHARACTERS:,} characters. Attach the text as a file."
        )
    if text := printable("\n".join(typed.splitlines())).strip():
        return text
    raise InvalidInput("The question is empty.")
