"""What the library holds, as lists."""

from desktop_app.library import listing, search
from desktop_app.library.library import Library
from desktop_app.model.conversation import Hit, Summary


class Listing:
    """Lists and searches conversations without opening any of them."""

    def __init__(self, library: Library) -> None:
        self._library = library

    async def newest(self) -> list[Summary]:
        """List all conversations, the latest first."""
        return await self._library.read(listing.newest)

    async def in_project(self, project_id: str | None, limit: int = -1) -> list[Summary]:
        """List a project, or with None the top of the library. Pinned conversations come first."""
        return await self._library.read(listing.in_project, project_id, limit)

    async def summary_of(self, conversation_id: str) -> Summary | None:
        return next(iter(await self._library.read(listing.summaries_of, [conversation_id])), None)

    async def find(self, words: str, limit: int | None) -> list[Hit]:
        """Search questions, answers, notes and saved pages."""
        return await self._library.read(search.find, words, limit)
