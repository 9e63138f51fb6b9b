"""Gives claims that an earlier version checked today's check, when they are next looked at.

It works from the stored copies alone: nothing is downloaded, nothing is paid for, and reviews stay.
"""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from desktop_app.model.checks import CHECK_VERSION, Check
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.claims import ClaimHolder
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import LibraryError
from desktop_app.model.standing import check_of
from desktop_app.research.checks.claims import ClaimChecker
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.pages.store import PageStore
from desktop_app.system.tasks import Tasks


class Renewals:
    """Checks outdated claims again, each text once however many ask for it."""

    def __init__(
        self, store: ConversationStore, pages: PageStore, claims: ClaimChecker, events: Events
    ) -> None:
        self._pages, self._claims = pages, claims
        self._tasks = Tasks(events.trouble.emit)
        self._running: dict[str, asyncio.Task[None]] = {}
        store.protect(lambda turn: turn.id in self._running)

    def start(self, conversation: Conversation) -> None:
        """Renew the answers in sight in the background, the latest first."""
        if any(_has_outdated(turn) for turn in conversation.turns.values()):
            self._tasks.start(self.renew_branch(conversation))

    async def renew_branch(self, conversation: Conversation) -> None:
        await self.renew(CitedAnswer(conversation, turn) for turn in reversed(conversation.branch()))

    async def renew(self, texts: Iterable[CitedText]) -> None:
        """Return once none of the texts has an outdated check that can be made again."""
        for text in texts:
            if text.id not in self._running and _has_outdated(text.holder):
                self._running[text.id] = self._tasks.start(self._renew(text))
            if task := self._running.get(text.id):
                await asyncio.wait([task])

    async def close(self) -> None:
        await self._tasks.close()

    async def _renew(self, text: CitedText) -> None:
        try:
            for claim_id in list(text.claims):
                with suppress(LibraryError):  # On a full disk the new check is shown, though not saved.
                    await self._renew_claim(text, claim_id)
        finally:
            del self._running[text.id]

    async def _renew_claim(self, text: CitedText, claim_id: int) -> None:
        checks = {each.source.key: check_of(text.holder, each) for each in text.claims[claim_id].citations}
        if not any(map(_is_outdated, checks.values())):
            return
        for check in checks.values():
            if check.copy and await self._pages.file(check.copy) is None:
                return  # The old finding is all that is left of that page.
        await self._claims.check(text, text.claims[claim_id], {})
        for key, check in checks.items():
            if check.recheck and check.recheck.copy and await self._pages.file(check.recheck.copy):
                later = {key: check.recheck.copy}
                await self._claims.note_recheck(text, text.claims[claim_id], later, check.recheck.at)


def _has_outdated(holder: ClaimHolder) -> bool:
    return any(map(_is_outdated, holder.checks.values()))


def _is_outdated(check: Check) -> bool:
    return check.copy is not None and check.finding.version < CHECK_VERSION
