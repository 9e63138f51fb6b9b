"""Getting our copy of a page, keeping it, and reading it back."""

import base64
from contextlib import suppress
from typing import TYPE_CHECKING

from desktop_app.library.library import Library
from desktop_app.library.pages import copies, earlier_copies
from desktop_app.model.blocks import text_at
from desktop_app.model.checks import Copy, Origin, Reason, Unreadable
from desktop_app.model.claims import ClaimHolder
from desktop_app.model.ids import now
from desktop_app.model.pages.page import PDF_TYPE, READING, Framing, Page, PageFile, PdfPageImage
from desktop_app.model.sources import Source
from desktop_app.research.pages.consent import Occasion
from desktop_app.research.pages.gate import DownloadGate
from desktop_app.research.pages.highlights import Highlights
from desktop_app.research.pages.sources import GotPage, PlainDownload, Wanted
from desktop_app.system.threads import in_thread

if TYPE_CHECKING:
    from desktop_app.evidence.checker import PageChecker

MOST_LOCAL_BYTES = 50_000_000


class PageStore:
    """Gets pages through the gate, keeps them in the library, and has the worker process read them."""

    def __init__(self, library: Library, gate: DownloadGate) -> None:
        self._library, self._gate, self._download = library, gate, PlainDownload()
        self._checker: PageChecker | None = None
        self.own_highlights = Highlights(library)

    @property
    def checker(self) -> "PageChecker":
        from desktop_app.evidence.checker import PageChecker  # It is slow to import.

        self._checker = self._checker or PageChecker()
        return self._checker

    async def get(self, url: str, occasion: Occasion) -> GotPage | Reason:
        """Download a page, or say why that failed. `PageFinder` knows the other ways to it."""
        self.checker.warm_up()
        try:
            return await self._gate.get(self._download, Wanted(url), occasion)
        except Unreadable as failure:
            return failure.reason

    async def capture(self, holder: ClaimHolder, url: str, occasion: Occasion) -> Copy | Reason:
        """Get a page and keep it for `holder`, or say why there is no copy."""
        got = await self.get(url, occasion)
        if isinstance(got, Reason):
            return got
        return await self.keep(holder, url, got)

    async def held_copy(self, holder: ClaimHolder, source: Source) -> Copy | Reason:
        """Return the copy of a document that is in the conversation itself, so that nothing is downloaded."""
        if source.is_unresolved:
            return Reason.NO_ADDRESS
        if source.attachment:
            if file := await self.file(source.attachment.copy):
                await self._store(holder, file)
                return source.attachment.copy
        elif data := text_at(source.fetched or {}, "data"):
            with suppress(ValueError):
                is_pdf = text_at(source.fetched or {}, "type") == "base64"
                body = base64.b64decode(data) if is_pdf else data.encode()
                file = PageFile.of(body, PDF_TYPE if is_pdf else "text/markdown; charset=utf-8")
                # An imported text can say anything of any address, so ours must never rest on its copy.
                url = None if holder.is_imported else source.url
                return await self.keep(holder, url, GotPage(file, source.url, Origin.FETCHED, now()))
        return Reason.UNREADABLE

    async def keep(self, holder: ClaimHolder, url: str | None, got: GotPage) -> Copy:
        """Keep a page for `holder`. It can also serve later as the copy of `url`, should the site be gone."""
        copy = got.as_copy()
        await self._store(holder, got.file)
        if url:
            await self._library.write(earlier_copies.note, holder.id, url, copy)
        return copy

    async def earlier_copies(self, url: str) -> list[Copy]:
        """List our latest copies of an address. Looking makes no library where there is none."""
        has_library = await in_thread(self._library.path.exists)
        return await self._library.read(earlier_copies.of, url) if has_library else []

    async def file(self, copy: Copy) -> PageFile | None:
        return (await self._library.read(copies.load_files, [copy])).get(copy.sha256)

    async def page(self, copy: Copy) -> Page:
        """Return the text of a copy. It is stored, so a click needs no worker. Raises `Unreadable`.

        What an earlier reader stored is replaced, since every new check points into today's reading.
        """
        stored = await self._library.read(copies.load_page, copy)
        if stored and stored.reading == READING:
            return stored
        try:
            file = await self._required(copy)
            page = await self.checker.read(file)
        except Unreadable:
            if stored is None:
                raise
            return stored
        await self._library.write(copies.renew_page, file, page)
        return page

    async def highlights(self, copy: Copy, passage: str, pdf_page: int | None) -> tuple[tuple[int, int], ...]:
        """Return where a passage that was found in an earlier reading of the copy is in today's."""
        from desktop_app.evidence.checker import CitedQuote  # It is slow to import.

        quote = CitedQuote(passage, await self.file(copy) or Reason.NOT_CAPTURED, pdf_page)
        return (await self.checker.check_claim("", "", [quote]))[0].spans

    async def pdf_page(
        self, copy: Copy, pdf_page: int, spans: tuple[tuple[int, int], ...], width: int | Framing
    ) -> PdfPageImage:
        page = await self._library.read(copies.load_page, copy)
        stored = page.pdf_page_text(pdf_page) if page and page.reading == READING else None
        return await self.checker.render_pdf_page(await self._required(copy), pdf_page, spans, width, stored)

    async def close(self) -> None:
        if self._checker:
            await self._checker.aclose()

    async def _store(self, holder: ClaimHolder, file: PageFile) -> None:
        await self._library.write(copies.keep, holder.id, file)
        with suppress(Unreadable):  # The check will give the reason.
            await self._library.write(copies.keep_page, file, await self.checker.read(file))

    async def _required(self, copy: Copy) -> PageFile:
        if file := await self.file(copy):
            return file
        raise Unreadable(Reason.NOT_CAPTURED)
