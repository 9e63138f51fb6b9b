"""Takes the picture of each copy's page in the background. No check waits for one."""

import asyncio
from collections import Counter
from contextlib import suppress

from msgspec import structs

from desktop_app.library.library import Library
from desktop_app.library.pages import pictures
from desktop_app.model.checks import Copy, Origin, Unreadable, Verdict
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import ClaimHolder
from desktop_app.model.ids import now
from desktop_app.model.pages.page import PDF_TYPE, PageFile
from desktop_app.model.sources import Source
from desktop_app.research.annotations import AnnotationStore
from desktop_app.research.events import Events
from desktop_app.research.pages.browser import Browser, BrowserLoad
from desktop_app.research.pages.consent import Occasion
from desktop_app.research.pages.gate import DownloadGate
from desktop_app.research.pages.sources import Wanted
from desktop_app.research.pages.store import PageStore
from desktop_app.system.settings import SettingsFile
from desktop_app.system.tasks import Tasks

_AT_ONCE = 2
_LEAST_ROOM = 500_000
"""With fewer bytes left, a site is spared a visit whose picture would hardly fit."""
_FRESH_SECONDS = 3600
"""The page of an older copy may look different by now, so it gets no picture."""


class Pictures:
    """Takes and keeps pictures, until they fill the room that Settings give them. It never deletes one."""

    def __init__(
        self,
        settings: SettingsFile,
        library: Library,
        gate: DownloadGate,
        browser: Browser,
        pages: PageStore,
        annotations: AnnotationStore,
        events: Events,
    ) -> None:
        self._settings, self._library, self._gate = settings, library, gate
        self._browser, self._pages, self._annotations = browser, pages, annotations
        self._tasks = Tasks(events.trouble.emit)
        self._taking: dict[tuple[str, Copy], tuple[CitedText, asyncio.Task[None]]] = {}
        self._holders = Counter[str]()
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._full = events.pictures_full

    def start(self, occasion: Occasion, only: Source | None = None) -> None:
        """Begin on each new copy of a web page that the occasion's text has, if the browser is allowed."""
        text = occasion.text
        if text is None or not self._gate.allows(Origin.BROWSER, occasion):
            return
        passages: dict[tuple[str, Copy], list[str]] = {}
        for citation in (each for each in text.citations if only is None or each.source.key == only.key):
            check, url = text.holder.checks.get(citation.key), citation.source.url
            if url and check and check.copy and not check.picture and _is_fresh_web_page(check.copy):
                found = passages.setdefault((url, check.copy), [])
                if check.finding.verdict is Verdict.FOUND:
                    found.append(citation.quote)
        for (url, copy), quotes in passages.items():
            if (text.id, copy) not in self._taking:
                self._start(text, copy, Wanted(url, tuple(quotes)), occasion)

    async def keep(self, text: CitedText, copy: Copy, file: PageFile) -> None:
        """Store a picture if there is room, and name it on every check of `copy`."""
        if not await self._library.write(pictures.keep, text.id, file, self._room):
            self._say_full()
            return
        picture = Copy(file.sha256, PDF_TYPE, copy.final_url, now(), Origin.BROWSER, signed_in=copy.signed_in)
        checks = {key: check for key, check in text.holder.checks.items() if check.copy == copy}
        await self._annotations.put(
            text, {key: structs.replace(check, picture=picture) for key, check in checks.items()}
        )

    async def room_taken(self) -> int:
        return await self._library.read(pictures.room_taken)

    def is_taking(self, holder: ClaimHolder) -> bool:
        return holder.id in self._holders

    async def finished(self) -> None:
        while self._taking:
            await asyncio.wait([task for _, task in self._taking.values()])

    def cancel(self, filed_id: str) -> None:
        for text, task in self._taking.values():
            if text.filed_in.id == filed_id:
                task.cancel()

    async def close(self) -> None:
        await self._tasks.close()

    @property
    def _room(self) -> int:
        return self._settings.current.picture_megabytes * 1_000_000

    def _say_full(self) -> None:
        if self._room:  # Otherwise the user has turned pictures off.
            self._full.emit()

    def _start(self, text: CitedText, copy: Copy, wanted: Wanted, occasion: Occasion) -> None:
        def on_done(_: object) -> None:
            del self._taking[text.id, copy]
            self._holders -= Counter([text.id])

        task = self._tasks.start(self._take(text, copy, wanted, occasion))
        self._taking[text.id, copy] = (text, task)
        self._holders[text.id] += 1
        task.add_done_callback(on_done)

    async def _take(self, text: CitedText, copy: Copy, wanted: Wanted, occasion: Occasion) -> None:
        from desktop_app.evidence.checker import CitedQuote  # It is slow to import.

        # The wait comes before the gate, so that a change of mind holds for the pictures still to take.
        async with self._places:
            if self._room - await self.room_taken() < _LEAST_ROOM:
                self._say_full()
                return
            with suppress(Unreadable):
                source = BrowserLoad(self._browser, signed_in=copy.signed_in, with_picture=True)
                got = await self._gate.get(source, wanted, occasion)
                # A site may show the browser a wall, or other words than it gave us. That is not our page.
                await self._pages.checker.read(got.file)
                quotes = [CitedQuote(quote, got.file) for quote in wanted.quotes]
                findings = await self._pages.checker.check_claim("", "", quotes)
                if got.picture and all(each.verdict is Verdict.FOUND for each in findings):
                    await self.keep(text, copy, got.picture)


def _is_fresh_web_page(copy: Copy) -> bool:
    is_live = copy.origin in (Origin.DOWNLOADED, Origin.BROWSER)
    return (
        is_live and "html" in copy.content_type and (now() - copy.taken_at).total_seconds() < _FRESH_SECONDS
    )
