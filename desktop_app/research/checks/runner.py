"""Checks each claim of an answer as it arrives: gets the pages that it cites, and looks for its quotes."""

import asyncio
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from msgspec import Struct

from desktop_app.library import conversations, recovery
from desktop_app.library.library import Library
from desktop_app.model.answer import Answer, Citation, Claim
from desktop_app.model.check_wording import check_of
from desktop_app.model.checks import Check, Copy, Finding, Reason, Unreadable
from desktop_app.model.conversation import Conversation
from desktop_app.model.sources import Source
from desktop_app.model.turn import Status, Turn
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.pages.store import Pages
from desktop_app.system.settings import Capture, SettingsFile
from desktop_app.system.tasks import Tasks

_LOOK_SECONDS = 0.15
"""How soon after a piece of the stream its new citations are taken up, all together."""
_CLAIMS_AT_ONCE = 4
"""Each holds its pages in memory."""

T = TypeVar("T")
Copies = Mapping[str, Copy | Reason]
"""By `Source.key`: our copy, or why there is none."""


class _Run(Struct):
    """The work on one turn. Each source is downloaded once, however often it is cited."""

    conversation: Conversation
    turn: Turn
    copies: dict[str, asyncio.Task[Copy | Reason]] = {}
    claims: dict[int, asyncio.Task[None]] = {}

    def tasks(self) -> list[asyncio.Task[object]]:
        return [task for task in (*self.copies.values(), *self.claims.values()) if not task.done()]


class CheckRunner:
    def __init__(
        self, settings: SettingsFile, library: Library, store: ConversationStore, pages: Pages, events: Events
    ) -> None:
        self.capture_override: bool | None = None
        """From the command line, which outranks every setting."""
        self._settings, self._library, self._store = settings, library, store
        self._pages, self._events = pages, events
        self._tasks = Tasks(events.trouble.emit)
        self._runs: dict[str, _Run] = {}
        self._streaming: dict[str, asyncio.TimerHandle | None] = {}
        """The turns that are arriving, each with its next look if one is due."""
        self._examining = asyncio.Semaphore(_CLAIMS_AT_ONCE)
        events.turn_changed.subscribe(self._on_turn_changed)
        events.turn_ended.subscribe(self._on_turn_ended)

    def may_download(self, conversation: Conversation) -> bool | None:
        """None if the user has not been asked yet."""
        folder = self._store.folders.get(conversation.folder_id or "")
        setting = {Capture.ALWAYS: True, Capture.NEVER: False}.get(self._settings.current.capture)
        choices = (self.capture_override, conversation.capture, folder.capture if folder else None, setting)
        return next((choice for choice in choices if choice is not None), None)

    def start(self, conversation: Conversation, turn: Turn, *, download: bool = True) -> None:
        """Begin whatever is still to do and is allowed. Calling it again repeats nothing."""
        download = download and bool(self.may_download(conversation)) and not self._settings.damage
        run = self._runs.get(turn.id) or _Run(conversation, turn)
        answer = conversation.answer(turn)
        for claim in answer.claims.values():
            if claim.block in run.claims:
                continue
            waiting = [each for each in claim.citations if _is_waiting(turn, each)]
            for source in (each.source for each in waiting if each.source.key not in run.copies):
                kept = _kept_copy(turn, answer, source)
                if download or kept or not _is_on_web(source):
                    run.copies[source.key] = self._spawn(run, self._obtain(turn, source, kept))
            is_whole = turn.status is not Status.ANSWERING or claim.block < len(turn.blocks) - 1
            if is_whole and any(each.source.key in run.copies for each in waiting):
                run.claims[claim.block] = self._spawn(run, self._check_when_ready(run, claim))
        self._on_progress(run)

    def start_branch(self, conversation: Conversation) -> None:
        """After the user's choice about downloading has changed."""
        self.cancel(conversation.id)
        for turn in conversation.branch():
            self.start(conversation, turn)

    async def resume(self) -> None:
        """Take up the checks that a closed or killed process left unfinished."""
        if not await self._library.read(recovery.has_unfinished_checks):
            return
        await self._store.refresh()  # A folder may forbid downloads.
        for conversation_id, turn_id in await self._library.write(recovery.adopt_checks, self._library.owner):
            conversation = await self._store.open(conversation_id)
            await self.check_stored(conversation, conversation.turns[turn_id])

    async def check_stored(self, conversation: Conversation, turn: Turn) -> None:
        """The addresses of an imported turn came from a file, and are never contacted unasked."""
        self.start(conversation, turn, download=turn.setup is not None)
        if not self.is_running(turn):
            await self._library.write(conversations.set_checker, turn.id, None)

    def is_running(self, turn: Turn) -> bool:
        return turn.id in self._runs

    def busy_citations(self, turn: Turn) -> set[str]:
        run = self._runs.get(turn.id)
        citations = run.conversation.answer(turn).citations if run else ()
        return {
            each.key
            for each in citations
            if run and each.source.key in run.copies and _is_waiting(turn, each)
        }

    async def finished(self, turn: Turn) -> None:
        while (run := self._runs.get(turn.id)) and (tasks := run.tasks()):
            await asyncio.wait(tasks)

    def cancel(self, conversation_id: str) -> None:
        for run in [run for run in self._runs.values() if run.conversation.id == conversation_id]:
            for task in run.tasks():
                task.cancel()
            self._finish(run)

    async def close(self) -> None:
        """What is unfinished stays marked so, for the next start."""
        self._runs.clear()
        await self._tasks.close()

    async def examine(self, turn: Turn, claim: Claim, pages: Sequence[Copy | Reason]) -> list[Finding]:
        """A finding for each citation of `claim`, given its page."""
        from desktop_app.evidence.checker import CitedQuote

        async with self._examining:
            quotes = []
            for citation, page in zip(claim.citations, pages, strict=True):
                file = await self._pages.file(page) or Reason.NOT_CAPTURED if isinstance(page, Copy) else page
                quotes.append(CitedQuote(citation.quote, file, citation.pdf_page))
            return await self._pages.checker.check_claim(claim.text, turn.question, quotes)

    async def check_claim(self, conversation: Conversation, turn: Turn, claim: Claim, new: Copies) -> None:
        """Sources that are not in `new` keep the copy that they have."""
        earlier = [check_of(turn, citation) for citation in claim.citations]
        pages = [
            new.get(citation.source.key) or check.copy or check.finding.reason or Reason.NOT_CAPTURED
            for citation, check in zip(claim.citations, earlier, strict=True)
        ]
        findings = await self.examine(turn, claim, pages)
        checks = {
            citation.key: Check(finding, page if isinstance(page, Copy) else None, check.recheck)
            for citation, finding, page, check in zip(claim.citations, findings, pages, earlier, strict=True)
        }
        turn.checks |= checks
        await self._store.annotate(conversation, turn, checks)

    def _on_turn_changed(self, conversation: Conversation, turn: Turn) -> None:
        if turn.status is Status.ANSWERING and not self._streaming.get(turn.id):
            loop = asyncio.get_running_loop()
            self._streaming[turn.id] = loop.call_later(_LOOK_SECONDS, self._look, conversation, turn)

    def _look(self, conversation: Conversation, turn: Turn) -> None:
        self._streaming[turn.id] = None
        self.start(conversation, turn)

    def _on_turn_ended(self, conversation: Conversation, turn: Turn) -> None:
        if look := self._streaming.pop(turn.id, None):
            look.cancel()
        self.start(conversation, turn)

    def _spawn(self, run: _Run, work: Coroutine[None, None, T]) -> asyncio.Task[T]:
        if run.turn.id not in self._runs:
            self._runs[run.turn.id] = run
            self._mark(run.turn, self._library.owner.id)
        task = self._tasks.start(work)
        task.add_done_callback(lambda _: self._on_progress(run))
        return task

    def _on_progress(self, run: _Run) -> None:
        if self._runs.get(run.turn.id) is not run:
            return
        if run.turn.id in self._streaming or run.tasks():
            self._events.checks_running.emit(run.conversation, run.turn)
        else:
            self._finish(run)

    def _finish(self, run: _Run) -> None:
        del self._runs[run.turn.id]
        self._mark(run.turn, None)
        self._events.checks_running.emit(run.conversation, run.turn)

    def _mark(self, turn: Turn, checker: str | None) -> None:
        marking = self._library.write(conversations.set_checker, turn.id, checker)
        marking.add_done_callback(asyncio.Future.exception)  # Saving the checks reports the same failure.

    async def _obtain(self, turn: Turn, source: Source, kept: Copy | None) -> Copy | Reason:
        if kept:
            with suppress(Unreadable):
                await self._pages.page(kept)  # An imported copy has yet to be read and indexed.
            return kept
        if source.url and _is_on_web(source):
            return await self._pages.capture(turn, source.url)
        return await self._pages.held_copy(turn, source)

    async def _check_when_ready(self, run: _Run, claim: Claim) -> None:
        wanted = [each for each in claim.citations if not check_of(run.turn, each).copy]
        tasks = {key: run.copies[key] for each in claim.citations if (key := each.source.key) in run.copies}
        await asyncio.wait(tasks.values())
        if not any(task.cancelled() or task.exception() for task in tasks.values()):
            new = {key: tasks[key].result() for each in wanted if (key := each.source.key) in tasks}
            await self.check_claim(run.conversation, run.turn, claim, new)


def _is_waiting(turn: Turn, citation: Citation) -> bool:
    return check_of(turn, citation).finding.reason is Reason.NOT_CAPTURED


def _kept_copy(turn: Turn, answer: Answer, source: Source) -> Copy | None:
    citations = answer.citations if turn.checks else ()
    copies = (check_of(turn, each).copy for each in citations if each.source.key == source.key)
    return next(filter(None, copies), None)


def _is_on_web(source: Source) -> bool:
    return source.url is not None and source.fetched is None
