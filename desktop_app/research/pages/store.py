"""Getting our copy of a page, keeping it, and reading it back."""

import base64
import os
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from desktop_app.library import copies
from desktop_app.library.library import Library
from desktop_app.model.blocks import text_at
from desktop_app.model.checks import Copy, Origin, Reason, Unreadable
from desktop_app.model.ids import now
from desktop_app.model.page import PDF_TYPE, Page, PageFile, PdfPageImage
from desktop_app.model.sites import split_list
from desktop_app.model.sources import Source
from desktop_app.model.turn import Turn
from desktop_app.research.connection import StandIn
from desktop_app.system.settings import SettingsFile

if TYPE_CHECKING:
    from desktop_app.evidence.checker import PageChecker
    from desktop_app.evidence.download import Download, Downloader

MOST_LOCAL_BYTES = 50_000_000


class Pages:
    def __init__(self, settings: SettingsFile, library: Library, stand_in: StandIn | None) -> None:
        self._settings, self._library, self._stand_in = settings, library, stand_in
        self._downloader: Downloader | None = None

    @cached_property
    def checker(self) -> "PageChecker":
        from desktop_app.evidence.checker import PageChecker

        return PageChecker()

    async def download(self, url: str) -> "Download":
        from desktop_app.evidence.download import Downloader, DownloadPolicy

        settings = self._settings.for_network()
        trusted = (*settings.trusted_hosts, *split_list(os.environ.get("QUOTETRAIL_TRUSTED_HOSTS", "")))
        route = (self._stand_in.url, self._stand_in.hosts) if self._stand_in else (settings.proxy, trusted)
        policy = DownloadPolicy(settings.contact, *route, settings.never_contact)
        self._downloader = self._downloader or Downloader(policy)
        self._downloader.policy = policy
        self.checker.warm_up()
        return await self._downloader.get(url)

    async def capture(self, turn: Turn, url: str) -> Copy | Reason:
        try:
            download = await self.download(url)
        except Unreadable as failure:
            return failure.reason
        return await self.keep(turn, download.file, download.final_url, Origin.DOWNLOADED)

    async def held_copy(self, turn: Turn, source: Source) -> Copy | Reason:
        """The copy of a document that is in the conversation itself, so that nothing is downloaded."""
        if source.attachment:
            if file := await self.file(source.attachment.copy):
                await self._store(turn, file)
                return source.attachment.copy
        elif data := text_at(source.fetched or {}, "data"):
            with suppress(ValueError):
                is_pdf = text_at(source.fetched or {}, "type") == "base64"
                body = base64.b64decode(data) if is_pdf else data.encode()
                file = PageFile.of(body, PDF_TYPE if is_pdf else "text/markdown; charset=utf-8")
                return await self.keep(turn, file, source.url, Origin.FETCHED)
        return Reason.UNREADABLE

    async def keep(self, turn: Turn, file: PageFile, final_url: str | None, origin: Origin) -> Copy:
        copy = Copy(file.sha256, file.content_type, final_url, now(), origin)
        await self._store(turn, file)
        return copy

    async def file(self, copy: Copy) -> PageFile | None:
        return (await self._library.read(copies.load_files, [copy])).get(copy.sha256)

    async def page(self, copy: Copy) -> Page:
        """Stored as text too, so that a click on a marker needs no worker. Raises `Unreadable`."""
        if page := await self._library.read(copies.load_page, copy):
            return page
        return await self._read(await self._required(copy))

    async def pdf_page(
        self, copy: Copy, pdf_page: int, spans: tuple[tuple[int, int], ...], width: int
    ) -> PdfPageImage:
        page = await self._library.read(copies.load_page, copy)
        start = (
            page.pdf_page_starts[pdf_page] if page and pdf_page in range(len(page.pdf_page_starts)) else None
        )
        return await self.checker.render_pdf_page(await self._required(copy), pdf_page, spans, width, start)

    async def close(self) -> None:
        if self._downloader:
            await self._downloader.aclose()
        if "examiner" in vars(self):
            await self.checker.aclose()

    async def _store(self, turn: Turn, file: PageFile) -> None:
        await self._library.write(copies.keep, turn.id, file)
        with suppress(Unreadable):  # The check will give the reason.
            await self._read(file)

    async def _read(self, file: PageFile) -> Page:
        page = await self.checker.read(file)
        await self._library.write(copies.keep_page, file, page)
        return page

    async def _required(self, copy: Copy) -> PageFile:
        if file := await self.file(copy):
            return file
        raise Unreadable(Reason.NOT_CAPTURED)
