"""The ways of getting a page."""

import os
from datetime import datetime
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from desktop_app.model.checks import Copy, Origin
from desktop_app.model.cited_text import CitedText
from desktop_app.model.ids import now
from desktop_app.model.pages.page import PageFile
from desktop_app.model.sources import Source

if TYPE_CHECKING:  # These are slow to import, and most starts download nothing.
    from desktop_app.evidence.archive import WaybackMachine
    from desktop_app.evidence.download import Downloader, DownloadPolicy


class Wanted(Struct, frozen=True):
    """A page, and what we hope to find on it."""

    url: str
    quotes: tuple[str, ...] = ()
    cited_at: datetime | None = None
    """When the quotes were on the page, as far as we know."""

    @classmethod
    def of(cls, text: CitedText, source: Source) -> "Wanted":
        quotes = (each.quote for each in text.citations if each.source.key == source.key)
        return cls(source.url or "", tuple(dict.fromkeys(filter(str.strip, quotes))), text.written_at)


class GotPage(Struct, frozen=True):
    """A page as one of the ways gave it, before it is kept. Its fields are those of `Copy`."""

    file: PageFile
    final_url: str | None
    origin: Origin
    taken_at: datetime
    first_origin: Origin | None = None
    signed_in: bool = False
    picture: PageFile | None = None

    @classmethod
    def reused(cls, copy: Copy, file: PageFile) -> "GotPage":
        """Return an earlier copy, with its own date, and as private as it was."""
        first_origin = copy.first_origin or copy.origin
        return cls(file, copy.final_url, Origin.LIBRARY, copy.taken_at, first_origin, copy.signed_in)

    def as_copy(self) -> Copy:
        return Copy(
            self.file.sha256,
            self.file.content_type,
            self.final_url,
            self.taken_at,
            self.origin,
            self.first_origin,
            self.signed_in,
        )


class PageSource(Protocol):
    """One way to get a page from outside. Only the gate calls it."""

    @property
    def origin(self) -> Origin:
        """Say how a copy from here was got, which also decides what consent it needs."""

    async def get(self, wanted: Wanted, policy: "DownloadPolicy") -> GotPage:
        """Get the page, holding every request to `policy`. Raises `Unreadable` with the reason."""


class PlainDownload:
    """An HTTP request, which runs none of the page's scripts."""

    origin = Origin.DOWNLOADED

    def __init__(self) -> None:
        self._downloader: Downloader | None = None

    async def get(self, wanted: Wanted, policy: "DownloadPolicy") -> GotPage:
        from desktop_app.evidence.download import Downloader

        self._downloader = self._downloader or Downloader(policy)
        self._downloader.policy = policy
        download = await self._downloader.get(wanted.url)
        return GotPage(download.file, download.final_url, self.origin, now())


class ArchiveCopy:
    """The Wayback Machine's copy from nearest to the day on which the page was cited."""

    origin = Origin.ARCHIVE

    def __init__(self) -> None:
        self._archive: WaybackMachine | None = None

    async def get(self, wanted: Wanted, policy: "DownloadPolicy") -> GotPage:
        from desktop_app.evidence.archive import WaybackMachine

        self._archive = self._archive or WaybackMachine(os.environ.get("QUOTETRAIL_ARCHIVE_URL", ""))
        page = await self._archive.nearest(wanted.url, wanted.cited_at or now(), policy)
        return GotPage(page.file, page.address, self.origin, page.taken_at)
