"""Asking a saved question afresh, in a conversation of its own, and seeing what has changed.

Once the new answer is in, its unchanged claims get the analyst's reviews, and the old answer's quotes are
looked for on today's pages. What is found is noted beside the old checks, where the comparison reads it.
"""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec import structs

from desktop_app.library import conversations, erasing
from desktop_app.library.database import Database
from desktop_app.library.library import Library
from desktop_app.library.pages import copies
from desktop_app.model.checks import Copy, Origin, Reason
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import InvalidInput, NotInLibrary, QuotetrailError
from desktop_app.model.ids import new_id, now
from desktop_app.model.options import Options
from desktop_app.model.standing import check_of
from desktop_app.model.turn import Status, Turn, is_in_history, title_from
from desktop_app.research.annotations import AnnotationStore
from desktop_app.research.attachments import AttachedFile, attached_files_of
from desktop_app.research.checks.claims import ClaimChecker
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.pages.consent import Consent, Occasion, Why
from desktop_app.research.pages.sources import GotPage, Wanted
from desktop_app.research.pages.store import PageStore
from desktop_app.research.questions.asking import Asking
from desktop_app.research.spending import Permit, Spending
from desktop_app.system.tasks import Tasks

if TYPE_CHECKING:
    from desktop_app.research.pages.finder import PageFinder

_CONTEXT_NOTE = "Copied from the original conversation, as context. It is deleted with the original."


class AskAgain:
    """Asks the question, and then looks for the old quotes in the background."""

    def __init__(
        self,
        *,
        library: Library,
        events: Events,
        store: ConversationStore,
        connection: ServiceConnection,
        spending: Spending,
        asking: Asking,
        consent: Consent,
        pages: PageStore,
        finder: "Callable[[], PageFinder]",
        claims: ClaimChecker,
        checks: CheckRunner,
        annotations: AnnotationStore,
    ) -> None:
        self._finder = finder
        self._library, self._events, self._store = library, events, store
        self._connection, self._spending, self._asking = connection, spending, asking
        self._consent, self._pages, self._claims, self._checks = consent, pages, claims, checks
        self._annotations = annotations
        self._tasks = Tasks(events.trouble.emit)
        self._looking: dict[str, asyncio.Task[None]] = {}

    async def ask(
        self,
        conversation: Conversation,
        turn: Turn,
        options: Options | None = None,
        documents: Sequence[AttachedFile] | None = None,
        *,
        permit: Permit | None = None,
        as_id: str | None = None,
    ) -> tuple[Conversation, Turn]:
        """Save the question in a new conversation and return. Options and files default to the turn's own."""
        options = options or turn.options
        options.check()
        permit = permit or await self._spending.permit()
        await self._connection.client()
        if documents is None:
            documents = await attached_files_of(self._library, [turn])
            if len(documents) < len(turn.attachments):
                raise InvalidInput("This question had attached files, and its bundle came without them.")
        again = Conversation(
            id=as_id or new_id(),
            title=title_from(f"Again: {turn.headline}"),
            project_id=conversation.project_id,
            capture=conversation.capture,
            again_of=(conversation.id, turn.id),
        )
        for earlier in filter(is_in_history, conversation.before(turn)):
            again.add(_as_context(earlier, conversation.id, again.tip_id))
        if again.turns:
            await self._library.write(_save_context, again, self._library.owner.id)
        try:
            asked = await self._asking.ask(again, turn.question, options, documents, permit=permit)
        except QuotetrailError:
            if again.turns:  # The context is of no use without its question.
                await self._library.write(erasing.erase, [again.id])
            raise
        self.look_for_old_quotes(again, asked)
        return again, asked

    async def original_of(self, conversation: Conversation) -> tuple[Conversation, Turn] | None:
        """Return what `conversation` asks again, unless that has been deleted."""
        conversation_id, turn_id = conversation.again_of or ("", "")
        with suppress(NotInLibrary, KeyError):
            original = await self._store.open(conversation_id)
            if await self._store.exists(conversation_id):
                return original, original.turns[turn_id]
        return None

    def look_for_old_quotes(self, conversation: Conversation, turn: Turn, *, requested: bool = False) -> None:
        """Look once the new `turn` has its answer. If `requested`, the user has just asked for downloads."""
        new = CitedAnswer(conversation, turn)

        def on_done(_: object) -> None:
            del self._looking[turn.id]
            self._events.checks_running.emit(new)

        if turn.id not in self._looking:
            self._looking[turn.id] = self._tasks.start(self._look(new, requested))
            self._looking[turn.id].add_done_callback(on_done)

    def is_looking(self, turn: Turn) -> bool:
        return turn.id in self._looking

    async def finished(self, turn: Turn) -> None:
        """Wait until the old quotes have been looked for."""
        if turn.id in self._looking:
            await asyncio.wait([self._looking[turn.id]])

    async def close(self) -> None:
        await self._tasks.close()

    async def _carry_reviews_over(self, old: CitedAnswer, new: CitedAnswer) -> None:
        from desktop_app.model.comparison import carried_reviews  # It is slow to import.

        carried = carried_reviews(old, new) if old.turn.reviews else {}
        if carried:
            await self._annotations.put(new, carried)
        for claim_id, review in carried.items():
            if review.correction and new.claims[claim_id].citations:
                await self._claims.check(new, new.claims[claim_id], {})

    async def _look(self, new: CitedAnswer, requested: bool) -> None:
        await self._asking.finished(new.turn)
        await self._checks.finished(new.turn)
        original = await self.original_of(new.conversation)
        if original is None:
            return
        old = CitedAnswer(*original)
        if not requested:
            await self._carry_reviews_over(old, new)
        # The addresses are the old turn's, and the choice about downloading is the new conversation's.
        occasion = Occasion(Why.CLICKED if requested else Why.CITED, CitedAnswer(new.conversation, old.turn))
        may_download = self._consent.allows(occasion) and (requested or new.turn.status is Status.COMPLETE)
        fresh = {} if requested else _downloaded_for(new)

        async def todays(url: str) -> Copy | Reason:
            if url in fresh and (file := await self._pages.file(fresh[url])):
                got = GotPage(file, fresh[url].final_url, Origin.DOWNLOADED, now())
                return await self._pages.keep(old.turn, url, got)
            return await self._finder().capture(old.turn, Wanted.of(old, cited[url]), occasion, live=True)

        cited = {each.source.url: each.source for each in old.citations}
        urls = [url for url in cited if url and (may_download or url in fresh)]
        later = dict(zip(urls, await asyncio.gather(*map(todays, urls)), strict=True))
        for claim in old.claims.values():
            if any(each.source.key in later for each in claim.citations):
                await self._claims.note_recheck(old, claim, later)


def _downloaded_for(new: CitedAnswer) -> dict[str | None, Copy]:
    """Return the copies that were downloaded for the new answer, which show today's pages, by address."""
    held = {each.source.url: check_of(new.turn, each).copy for each in new.citations}
    return {url: copy for url, copy in held.items() if copy and copy.origin is Origin.DOWNLOADED}


def _as_context(turn: Turn, original_id: str, parent_id: str | None) -> Turn:
    """Copy a turn without its setup. It goes as plain text, so Claude has no old results to cite."""
    return structs.replace(
        turn,
        id=new_id(),
        parent_id=parent_id,
        copied_from=(*turn.copied_from, original_id),
        setup=None,
        charges=[],
        notes=[_CONTEXT_NOTE],
        checks=dict(turn.checks),
        reviews={},
        opinions={},
        saved_pages={},
    )


def _save_context(db: Database, conversation: Conversation, owner: str) -> None:
    files = copies.load_files(db, (copy for turn in conversation.turns.values() for copy in turn.copies()))
    for turn_id in conversations.add_whole(db, conversation, files, owner):
        conversations.set_checker(db, turn_id, None)
