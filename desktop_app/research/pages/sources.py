"""The ways of getting a page."""

from typing import TYPE_CHECKING, Protocol

from desktop_app.model.checks import Origin

if TYPE_CHECKING:  # These are slow to import, and most starts download nothing.
    from desktop_app.evidence.download import Download, Downloader, DownloadPolicy


class PageSource(Protocol):
    """One way to get a page. Only the gate calls it."""

    @property
    def origin(self) -> Origin:
        """Say how a copy from here was got."""

    async def get(self, url: str, policy: "DownloadPolicy") -> "Download":
        """Get the page, holding every request to `policy`. Raises `Unreadable` with the reason."""

    async def close(self) -> None: ...


class PlainDownload:
    """An HTTP request, which runs none of the page's scripts."""

    origin = Origin.DOWNLOADED

    def __init__(self) -> None:
        self._downloader: Downloader | None = None

    async def get(self, url: str, policy: "DownloadPolicy") -> "Download":
        from desktop_app.evidence.download import Downloader

        self._downloader = self._downloader or Downloader(policy)
        self._downloader.policy = policy
        return await self._downloader.get(url)

    async def close(self) -> None:
        if self._downloader:
            await self._downloader.aclose()
