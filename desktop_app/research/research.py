"""Puts the parts together. The window and the commands each make one of these."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_app.library import ledger
from desktop_app.library.library import Library
from desktop_app.model.conversation import Conversation
from desktop_app.model.options import Options
from desktop_app.model.turn import Turn
from desktop_app.research.asking import Asking
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.connection import ServiceConnection, StandIn
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.maintenance import Maintenance
from desktop_app.research.pages.store import Pages
from desktop_app.system.settings import Capture, Settings, SettingsFile

if TYPE_CHECKING:
    from desktop_app.research.batch.batches import Batches
    from desktop_app.research.rechecking import Rechecking

_USUAL_USD = 0.10
"""What one question tends to cost."""


class Research:
    def __init__(self, settings: SettingsFile, stand_in: StandIn | None = None) -> None:
        """With the demo's `stand_in`, all that is saved goes to a throwaway folder."""
        self._scratch = None
        if stand_in:
            from tempfile import TemporaryDirectory

            self._scratch = TemporaryDirectory(prefix="quotetrail-demo-")
            settings = SettingsFile(Path(self._scratch.name))
            settings.current = Settings(capture=Capture.ALWAYS)
        self.settings, self.is_demo = settings, stand_in is not None
        self.events = Events()
        self.library = Library(settings.folder)
        self.connection = ServiceConnection(settings, stand_in)
        self.store = ConversationStore(self.library, self.events, self._is_busy)
        self.pages = Pages(settings, self.library, stand_in)
        self.asking = Asking(settings, self.library, self.store, self.connection, self.events)
        self.checks = CheckRunner(settings, self.library, self.store, self.pages, self.events)
        self.maintenance = Maintenance(self)

    @cached_property
    def batches(self) -> "Batches":
        from desktop_app.research.batch.batches import Batches

        return Batches(self)

    @cached_property
    def rechecking(self) -> "Rechecking":
        from desktop_app.research.rechecking import Rechecking

        return Rechecking(self)

    def options_for(self, conversation: Conversation) -> Options:
        """What its next question is asked with, unless the user changes that."""
        if conversation.tip:
            return conversation.tip.options
        settings, folder = self.settings.current, self.store.folders.get(conversation.folder_id or "")
        profile = settings.profiles().get(folder.profile) if folder and folder.profile else None
        return profile.applied_to(settings.defaults) if profile else settings.defaults

    async def over_limit(self, more_usd: float | None = None) -> str | None:
        """What to tell the user, if spending that much more would pass their monthly limit."""
        if (limit := self.settings.current.monthly_limit) is None:
            return None
        spent = await self.library.read(ledger.this_month)
        if spent.usd + (_USUAL_USD if more_usd is None else more_usd) <= limit:
            return None
        return (
            f"You have spent {spent} this month, and this is likely to go over your limit of ${limit:,.2f}."
        )

    async def settled(self, turn: Turn) -> None:
        """Waits until the turn has ended and its pages are checked."""
        await self.asking.finished(turn)
        await self.checks.finished(turn)

    async def close(self) -> None:
        """Stops what is running, and saves it."""
        if "batches" in vars(self):
            await self.batches.close()
        if "rechecking" in vars(self):
            await self.rechecking.close()
        await self.asking.close()
        await self.checks.close()
        await self.pages.close()
        await self.connection.close()
        await self.library.close()
        if self._scratch:
            self._scratch.cleanup()

    def _is_busy(self, turn: Turn) -> bool:
        return self.asking.is_running(turn) or self.checks.is_running(turn) or turn.id in self.asking.unsaved
