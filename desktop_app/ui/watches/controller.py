"""Sets watches, has those that are due run while the window is open, and announces their news."""

import asyncio
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import BATCH
from desktop_app.model.watch import Every, Watch
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.listing import LibraryListing
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import counted, shorten
from desktop_app.ui.batch.controller import BatchController
from desktop_app.ui.compare.controller import CompareController
from desktop_app.ui.library.pane import LibraryPane, Place
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator
from desktop_app.ui.window.status import StatusReporter

if TYPE_CHECKING:
    from desktop_app.model.batch.batch import Batch
    from desktop_app.research.watches.watches import Watches
    from desktop_app.ui.watches.pane import WatchesPane

_UPDATE_MS = 300
_PAGE_ID = "watches"


class WatchController:
    """Loads nothing of watches, and shows no sign of them in the library, until there is one."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        status: StatusReporter,
        tasks: Tasks,
        events: Events,
        store: ConversationStore,
        listing: LibraryListing,
        watches: Callable[[], "Watches"],
        library_pane: LibraryPane,
        compare_controller: CompareController,
        batch_controller: BatchController,
    ) -> None:
        self._window, self._navigator, self._status, self._tasks = window, navigator, status, tasks
        self._store, self._listing, self._watches = store, listing, watches
        self._compare_controller, self._batch_controller = compare_controller, batch_controller
        self._listed: list[Watch] = []
        self._announced: set[str] = set()
        self._running: asyncio.Task[None] | None = None
        self._place = Place("eye", "Watching", self.show_list)
        library_pane.places.addWidget(self._place)
        self._soon = Soon(self._place, _UPDATE_MS, tasks.later(self._update))
        events.library_changed.subscribe(self._soon.request)
        navigator.navigated.subscribe(lambda: self._place.set_open(navigator.open_id == _PAGE_ID))
        batch_controller.watch_wanted.subscribe(tasks.later(self._watch_what_is_open))

    def commands(self) -> list[Command]:
        return [
            Command(
                "watch.add",
                Group.TOOLS,
                "&Watch this…",
                self._watch_what_is_open,
                long_title="Watch this question or table",
                when=lambda: self._navigator.is_reading or self._open_table_id,
            ),
            Command("watch.list", Group.TOOLS, "Watc&hing", self.show_list, long_title="List the watches"),
        ]

    def show_list(self) -> None:
        self._pane.show_watches(self._listed)
        self._navigator.show_other(self._pane, _PAGE_ID)

    @property
    def _open_table_id(self) -> str | None:
        entry = self._navigator.entry
        return entry.id if entry and entry.kind == BATCH else None

    @cached_property
    def _pane(self) -> "WatchesPane":
        from desktop_app.ui.watches.pane import WatchesPane

        pane = WatchesPane()
        pane.requested.connect(lambda watch, action: self._tasks.start(self._do(watch, action)))
        return pane

    async def _watch_what_is_open(self) -> None:
        from desktop_app.ui.watches.dialog import choose_watch

        turn, watches = self._navigator.turn, self._watches()
        subject: CitedAnswer | Batch
        if turn:
            subject = CitedAnswer(self._navigator.conversation, turn)
        else:
            subject = await watches.table(self._open_table_id or "")
        if chosen := await choose_watch(self._window, Every.WEEK, watches.fair_cap(subject)):
            watch = await watches.add(subject, *chosen)
            self._status.say(f"Watching: {watch.detail}.")

    async def _do(self, watch: Watch, action: str) -> None:
        from desktop_app.ui.watches.dialog import choose_watch
        from desktop_app.ui.watches.pane import WatchAction

        watches = self._watches()
        match WatchAction(action):
            case WatchAction.SEE_NEWS:
                await self._see_news(watch)
            case WatchAction.OPEN if watch.table_id:
                await self._batch_controller.open_batch(watch.table_id)
            case WatchAction.OPEN:
                await self._navigator.open(watch.conversation_id or "")
            case WatchAction.RUN:
                result = await watches.run(watch, early=True)
                self._status.say(result.outcome.summary or result.watch.problem or "Nothing has changed.")
            case WatchAction.CANCEL:
                await watches.cancel(watch)
            case WatchAction.EDIT | WatchAction.RESUME:
                if chosen := await choose_watch(self._window, watch.every, watch.cap_usd):
                    await watches.change(watch, *chosen)
            case WatchAction.REMOVE:
                await watches.remove(watch)

    async def _see_news(self, watch: Watch) -> None:
        self._window.banners.clear(_PAGE_ID)
        await self._watches().mark_seen(watch)
        if watch.table_id:
            await self._batch_controller.open_batch(watch.news_id or "")
        else:
            await self._compare_controller.compare(await self._store.open(watch.news_id or ""))

    async def _update(self) -> None:
        self._listed = listed = await self._listing.watches()
        changed = [watch for watch in listed if watch.news_id]
        self._place.say(f"{len(changed)} changed" if changed else "")
        self._place.setVisible(bool(listed))
        if self._navigator.open_id == _PAGE_ID:
            self._pane.show_watches(listed)
        if listed and self._running is None:
            self._running = self._tasks.start(self._watches().keep_running())
        if fresh := [watch for watch in changed if watch.news_id not in self._announced]:
            self._announced.update(watch.news_id or "" for watch in fresh)
            self._announce(changed)

    def _announce(self, changed: list[Watch]) -> None:
        if len(changed) == 1:
            news = f"Something has changed in “{shorten(changed[0].title, 60)}”."
            see = self._tasks.later(self._see_news, changed[0])
        else:
            news, see = f"{counted(len(changed), 'watch', 'watches')} found changes.", self.show_list
        self._window.banners.say(_PAGE_ID, news, {"See what changed": see})
