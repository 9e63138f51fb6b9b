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
