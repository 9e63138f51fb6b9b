"""What the library holds, as lists."""

from desktop_app.library import listing, search, watches
from desktop_app.library.library import Library
from desktop_app.model.conversation import CONVERSATION, MEMO, Hit, Summary
from desktop_app.model.search_filter import EVERYTHING, SearchFilter
from desktop_app.model.watch import Watch


class LibraryListing:
    """Lists and searches entries without opening any of them."""

    def __init__(self, library: Library) -> None:
        self._library = library

    async def newest(self, only: SearchFilter = EVERYTHING) -> list[Summary]:
        """List all conversations and memos, or the kind that is asked for, the latest first."""
        found = await self._library.read(listing.newest, [only.kind] if only.kind else [CONVERSATION, MEMO])
        return [summary for summary in found if only.allows(summary)]

    async def entries(self, project_id: str | None, limit: int | None = None) -> list[Summary]:
        """List a project, or with None the top of the library. Pinned conversations come first."""
        return await self._library.read(listing.entries, project_id, limit)

    async def everything(self, only: SearchFilter, limit: int, *, is_doubted: bool) -> list[Summary]:
        """List the latest entries, in projects or not. `is_doubted` keeps those with claims to look at."""
        return await self._library.read(listing.everything, only, is_doubted, limit)

    async def count(self, most: int) -> int:
        """Count the entries, up to `most`."""
        return await self._library.read(listing.count, most)

    async def watches(self) -> list[Watch]:
        return await self._library.read(watches.listed)

    async def summary_of(self, entry_id: str) -> Summary | None:
        return next(iter(await self._library.read(listing.summaries_of, [entry_id])), None)

    async def find(
        self, words: str, limit: int | None, only: SearchFilter = EVERYTHING, *, grouped: bool = False
    ) -> list[Hit]:
        """Search questions, answers, memos, notes and saved pages.

        If `grouped`, a source is one hit however many entries keep it, and so are the rows of a batch.
        """
        return await self._library.read(search.find, words, limit, only, grouped)
