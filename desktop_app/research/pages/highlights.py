"""The words that the analyst has highlighted in our copies."""

from collections.abc import Iterable

from desktop_app.library.library import Library
from desktop_app.library.pages import highlights
from desktop_app.model.checks import Copy
from desktop_app.model.project_sources import Highlight
from desktop_app.research.events import Event


class Highlights:
    """Stores highlights with their copy, so that they show wherever it is read and go when it goes."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self.changed = Event[()]()

    async def of(self, copies: Iterable[Copy]) -> list[Highlight]:
        return await self._library.read(highlights.of_files, [copy.sha256 for copy in copies])

    async def add(self, copy: Copy, start: int, text: str) -> None:
        """Highlight `text`, which begins at `start` in the copy's page."""
        await self._library.write(highlights.add, Highlight(sha256=copy.sha256, start=start, text=text))
        self.changed.emit()

    async def remove(self, removed: Iterable[Highlight]) -> None:
        await self._library.write(highlights.remove, [each.id for each in removed])
        self.changed.emit()
