"""Checks each claim of a text as it arrives: gets the pages that it cites, and holds the claim against them.

`start` looks at a text and begins what is still to do. It makes one task for each source, which gets our
copy, and one for each whole claim, which waits for its sources. While an answer streams, `start` is called
again every so often, and repeats nothing. When the last check of a whole text is done, each source that has
not shown its quotes gets a task that tries the other ways to it. After those, one more task gets the second
opinions, if they are wanted, and the pictures of the pages begin, for which nothing waits.

The text is marked in the library for as long as any task runs. If the process dies, the mark stays, and
`resume` takes the work up at the next start.
"""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from desktop_app.library import conversations, recovery
from desktop_app.library.library import Library
from desktop_app.model.checks import Copy, Reason, Unreadable
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.model.conversation import Conversation
from desktop_app.model.sources import Source
from desktop_app.model.standing import check_of
from desktop_app.model.turn import Status, Turn
from desktop_app.research.annotations import AnnotationStore
from desktop_app.research.checks.claims import ClaimChecker
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.pages.consent import Consent, Occasion, Why
from desktop_app.research.pages.store import PageStore
from desktop_app.system.tasks import Tasks

if TYPE_CHECKING:
    from desktop_app.research.checks.opinions import Opinions
    from desktop_app.research.checks.other_ways import OtherWays
    from desktop_app.research.pages.pictures import Pictures

_LOOK_SECONDS = 0.15
"""How soon after a piece of the stream its new citations are taken up, all together."""

_MANY_CLAIMS = 40

T = TypeVar("T")


class _Work(Struct):
    """The tasks for one text. Each source is downloaded once, however often it is cited."""

    text: CitedText
    occasion: Occasion
    copies: dict[str, asyncio.Task[Copy | Reason]] = {}
    claims: dict[int, asyncio.Task[None]] = {}
    other_ways: dict[str, asyncio.Task[None]] = {}
    opinions: asyncio.Task[None] | None = None
    has_new_checks: bool = False
    """Whether a claim has been taken up since second opinions were last thought of."""

    running: set[asyncio.Task[object]] = set()

    def tasks(self) -> list[asyncio.Task[object]]:
        return [task for task in self.running if not task.done()]

    def is_busy(self) -> bool:
        return not all(task.done() for task in self.running)


class CheckRunner:
    """Runs the first check of every claim, in the background."""

    def __init__(
        self,
        library: Library,
        store: ConversationStore,
        consent: Consent,
        pages: PageStore,
        claims: ClaimChecker,
        annotations: AnnotationStore,
        opinions: "Callable[[], Opinions]",
        other_ways: "Callable[[], OtherWays]",
        pictures: "Callable[[], Pictures]",
        events: Events,
    ) -> None:
        self._library, self._store, self._consent = library, store, consent
        self._pages, self._claims, self._events = pages, claims, events
        self._opinions, self._other_ways, self._pictures = opinions, other_ways, pictures
        self._annotations = annotations
        self._tasks = Tasks(events.trouble.emit)
        self._work: dict[str, _Work] = {}
        self._streaming: dict[str, asyncio.TimerHandle | None] = {}
        """The turns that are arriving, each with its next look if one is due."""
        store.protect(self.is_running)
        events.turn_changed.subscribe(self._on_turn_changed)
        events.turn_ended.subscribe(self._on_turn_ended)

    def start(self, text: CitedText, why: Why = Why.CITED) -> None:
        """Begin whatever is still to do and is allowed. Calling it again repeats nothing."""
        occasion = Occasion(why, text)
        may_download = self._consent.allows(occasion)
        work = self._work.get(text.id) or _Work(text, occasion)
        kept_copies = _kept_copies(text)
        for claim in text.claims.values():
            if claim.id in work.claims:
                continue
            waiting = [each for each in claim.citations if _is_waiting(text, each)]
            for source in (each.source for each in waiting if each.source.key not in work.copies):
                kept = kept_copies.get(source.key) or text.copy_sent(source)
                if may_download or kept or not source.is_on_web:
                    work.copies[source.key] = self._spawn(work, self._obtain(text, source, kept, occasion))
            if text.is_whole(claim) and any(each.source.key in work.copies for each in waiting):
                work.claims[claim.id] = self._spawn(work, self._check_when_ready(work, claim))
                work.has_new_checks = True
        self._on_progress(work)

    def look_further(self, text: CitedText) -> None:
        """Try the other ways again, and take the pictures, after the user has allowed more of them."""
        occasion = Occasion(Why.JUST_AGREED, text)
        if text.id not in self._work:  # Or it will come to that by itself.
            self._try_other_ways(_Work(text, occasion), wanting_sources(text))
        if text.id not in self._work:
            self._pictures().start(occasion)

    def start_branch(self, conversation: Conversation) -> None:
        """Start afresh on each answer in sight, after the user's choice about downloading has changed."""
        self.cancel(conversation.id)
        for turn in conversation.branch():
            self.start(CitedAnswer(conversation, turn), Why.JUST_AGREED)

    async def resume(self) -> None:
        """Take up the checks that a closed or killed process left unfinished."""
        if not await self._library.read(recovery.has_unfinished_checks):
            return
        await self._store.refresh()  # A project may forbid downloads.
        for conversation_id, turn_id in await self._library.write(recovery.adopt_checks, self._library.owner):
            conversation = await self._store.open(conversation_id)
            await self.check_stored(CitedAnswer(conversation, conversation.turns[turn_id]))

    async def check_stored(self, text: CitedText, why: Why = Why.CITED) -> None:
        """Start on a text that the library has marked as ours, and take the mark off if nothing is to do."""
        self.start(text, why)
        if not self.is_running(text.holder):
            await self._library.write(conversations.set_checker, text.id, None)

    def is_running(self, holder: ClaimHolder) -> bool:
        return holder.id in self._work

    def busy_citations(self, holder: ClaimHolder) -> set[str]:
        """Return the keys of the citations whose pages are being downloaded or checked."""
        work = self._work.get(holder.id)
        if work is None:
            return set()
        text = work.text
        further = {key for key, task in work.other_ways.items() if not task.done()}
        return {
            each.key
            for each in text.citations
            if (each.source.key in work.copies and _is_waiting(text, each))
            or (each.source.key in further and check_of(holder, each).wants_better_copy)
        }

    async def finished(self, holder: ClaimHolder) -> None:
        """Wait until none of its claims is being checked, or read for a second opinion."""
        while holder.id in self._work and (tasks := self._work[holder.id].tasks()):
            await asyncio.wait(tasks)

    def cancel(self, filed_id: str) -> None:
        """Stop the checks of everything in one entry of the library, such as a conversation."""
        for work in [work for work in self._work.values() if work.text.filed_in.id == filed_id]:
            for task in work.tasks():
                task.cancel()
            self._finish(work)
        self._pictures().cancel(filed_id)

    async def close(self) -> None:
        """Stop all checks. What is unfinished stays marked so, for the next start."""
        self._work.clear()
        await self._tasks.close()

    def _on_turn_changed(self, conversation: Conversation, turn: Turn) -> None:
        if turn.status is Status.ANSWERING and not self._streaming.get(turn.id):
            loop = asyncio.get_running_loop()
            self._streaming[turn.id] = loop.call_later(
                _LOOK_SECONDS, self._look, CitedAnswer(conversation, turn)
            )

    def _look(self, text: CitedText) -> None:
        self._streaming[text.id] = None
        self.start(text)

    def _on_turn_ended(self, conversation: Conversation, turn: Turn) -> None:
        if look := self._streaming.pop(turn.id, None):
            look.cancel()
        self.start(CitedAnswer(conversation, turn))

    def _spawn(self, work: _Work, step: Coroutine[None, None, T]) -> asyncio.Task[T]:
        if work.text.id not in self._work:
            self._work[work.text.id] = work
            self._mark(work.text, self._library.owner.id)
            if len(work.text.cited_claims) > _MANY_CLAIMS and not work.text.is_arriving:
                self._annotations.put_off_counting(work.text)
        task = self._tasks.start(step)
        work.running.add(task)
        task.add_done_callback(work.running.discard)
        task.add_done_callback(lambda _: self._on_progress(work))
        return task

    def _on_progress(self, work: _Work) -> None:
        if self._work.get(work.text.id) is not work:
            return
        if work.text.id not in self._streaming and not work.is_busy():
            sources = wanting_sources(work.text)
            self._try_other_ways(work, [source for source in sources if source.key in work.copies])
        if work.text.id not in self._streaming and not work.is_busy():
            if not work.opinions:
                self._pictures().start(work.occasion)
            self._ask_for_opinions(work)
        if work.text.id in self._streaming or work.is_busy():
            self._events.checks_running.emit(work.text)
        else:
            self._finish(work)

    def _try_other_ways(self, work: _Work, sources: list[Source]) -> None:
        for source in sources:
            if source.key not in work.other_ways:
                looking = self._other_ways().look_further(work.text, source, work.occasion)
                work.other_ways[source.key] = self._spawn(work, looking)
                work.has_new_checks = True

    def _ask_for_opinions(self, work: _Work) -> None:
        if work.has_new_checks and not work.text.is_arriving and self._opinions().is_automatic(work.text):
            work.has_new_checks = False
            work.opinions = self._spawn(work, self._opinions().ask_unprompted(work.text))

    def _finish(self, work: _Work) -> None:
        del self._work[work.text.id]
        self._annotations.count(work.text)
        self._mark(work.text, None)
        self._events.checks_running.emit(work.text)

    def _mark(self, text: CitedText, checker: str | None) -> None:
        marking = self._library.write(conversations.set_checker, text.id, checker)
        marking.add_done_callback(asyncio.Future.exception)  # Saving the checks reports the same failure.

    async def _obtain(
        self, text: CitedText, source: Source, kept: Copy | None, occasion: Occasion
    ) -> Copy | Reason:
        if kept:
            with suppress(Unreadable):
                await self._pages.page(kept)  # An imported copy has yet to be read and indexed.
            return kept
        if source.url and source.is_on_web:
            return await self._pages.capture(text.holder, source.url, occasion)
        return await self._pages.held_copy(text.holder, source)

    async def _check_when_ready(self, work: _Work, claim: Claim) -> None:
        keys = {each.source.key for each in claim.citations} & work.copies.keys()
        lacking = {each.source.key for each in claim.citations if not check_of(work.text.holder, each).copy}
        tasks = [work.copies[key] for key in keys]
        await asyncio.wait(tasks)
        if not any(task.cancelled() or task.exception() for task in tasks):
            await self._claims.check(
                work.text, claim, {key: work.copies[key].result() for key in keys & lacking}
            )


def wanting_sources(text: CitedText) -> list[Source]:
    """List the web sources that were tried, and have a quote that was not found."""
    wanting = (each.source for each in text.citations if check_of(text.holder, each).wants_better_copy)
    return list({source.key: source for source in wanting if source.is_on_web}.values())


def _is_waiting(text: CitedText, citation: Citation) -> bool:
    return check_of(text.holder, citation).finding.reason is Reason.NOT_CAPTURED


def _kept_copies(text: CitedText) -> dict[str, Copy]:
    """Return the first copy that the text has of each source, by `Source.key`."""
    citations = reversed(text.citations) if text.holder.checks else ()
    return {each.source.key: copy for each in citations if (copy := check_of(text.holder, each).copy)}
