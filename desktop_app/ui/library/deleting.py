"""Deleting entries of the library, which can be undone for a few seconds."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from desktop_app.model.conversation import Summary
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import shorten
from desktop_app.ui.library.kinds import Deletion, EntryKinds
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

UNDO_SECONDS = 10.0

_Doomed = dict[Deletion, list[str]]
"""The ids of entries, by the way that they are deleted."""


class _Pending(NamedTuple):
    countdown: asyncio.Task[None]
    doomed: _Doomed
    only: Summary | None
    """The entry, if it was deleted alone. Undo opens it."""


class Deleter:
    """Hides entries at once, and erases them when the time to undo is over."""

    def __init__(self, window: MainWindow, navigator: Navigator, tasks: Tasks, kinds: EntryKinds) -> None:
        self._window, self._navigator, self._tasks, self._kinds = window, navigator, tasks, kinds
        self._pending: dict[str, _Pending] = {}
        """What can still be brought back, by the id of the first entry of each deletion."""
        self._one_at_a_time = asyncio.Lock()

    @property
    def can_undo(self) -> bool:
        return bool(self._pending)

    async def delete(self, entries: Sequence[Summary]) -> None:
        """Delete entries as one step, which one Undo reverses."""
        async with self._one_at_a_time:  # A second countdown for the same entry would outlive Undo.
            taken = {key for each in self._pending.values() for ids in each.doomed.values() for key in ids}
            hidden: list[Summary] = []
            doomed: _Doomed = {}
            try:
                for entry in entries:
                    way = self._kinds[entry.kind].delete
                    if isinstance(way, Deletion) and entry.id not in taken:
                        await way.hide(entry.id)
                        hidden.append(entry)
                        doomed.setdefault(way, []).append(entry.id)
            finally:
                if hidden:
                    await self._offer_undo(hidden, doomed)
        if len(entries) == 1 and callable(ask_and_delete := self._kinds[entries[0].kind].delete):
            await ask_and_delete(entries[0].id)

    async def undo(self, key: str | None = None) -> None:
        key = key or next(reversed(self._pending), "")
        if (pending := self._pending.pop(key, None)) is None:
            return
        pending.countdown.cancel()
        self._window.banners.clear(key)
        for way, ids in pending.doomed.items():
            for entry_id in ids:
                await way.unhide(entry_id)
        if pending.only:
            await self._kinds[pending.only.kind].open(pending.only.id)

    async def finish(self) -> None:
        """Erase all that is hidden. When the window closes, the time to undo is over."""
        pending, self._pending = self._pending.values(), {}
        for each in pending:
            each.countdown.cancel()
        for each in pending:
            await _erase(each.doomed)

    async def _offer_undo(self, hidden: list[Summary], doomed: _Doomed) -> None:
        key, only = hidden[0].id, hidden[0] if len(hidden) == 1 else None
        shown = self._navigator.conversation
        if {self._navigator.open_id, shown.id, shown.batch_id} & {each.id for each in hidden}:
            self._navigator.begin_new()
        self._pending[key] = _Pending(self._tasks.start(self._erase_later(key)), doomed, only)
        news = [f"Deleted “{shorten(only.title, 60)}”." if only else f"Deleted {len(hidden):,} entries."]
        news += [await way.what_stays(ids) for way, ids in doomed.items() if way.what_stays]
        if key in self._pending:
            self._window.banners.say(key, " ".join(news).strip(), {"Undo": self._tasks.later(self.undo, key)})

    async def _erase_later(self, key: str) -> None:
        await asyncio.sleep(UNDO_SECONDS)
        self._window.banners.clear(key)
        await _erase(self._pending.pop(key).doomed)


async def _erase(doomed: _Doomed) -> None:
    for way, ids in doomed.items():
        await way.erase(ids)
