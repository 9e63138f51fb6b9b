"""Changing a check, a review, an opinion or a saved page, which always saves it too."""

import asyncio
from collections.abc import Coroutine

from desktop_app.library import conversations
from desktop_app.library.library import Library
from desktop_app.library.snapshots import ReviewCounts
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Annotations
from desktop_app.research.events import Events


class AnnotationStore:
    """The one way that annotations change, so that memory, the views and the library always agree."""

    def __init__(self, library: Library, events: Events) -> None:
        self._library, self._events = library, events
        self._uncounted: set[str] = set()

    def put(self, text: CitedText, values: Annotations) -> Coroutine[None, None, None]:
        """Change the annotations at once. Await the result to have them announced and saved."""
        text.holder.annotate(values)
        return self._save(text, values)

    def put_off_counting(self, text: CitedText) -> None:
        """Leave the counts in the library list until `count`. Each count reads every claim."""
        self._uncounted.add(text.id)

    def count(self, text: CitedText) -> None:
        if text.id in self._uncounted:
            self._uncounted.remove(text.id)
            saving = self._library.write(conversations.annotate, text.id, {}, ReviewCounts.of(text))
            saving.add_done_callback(self._on_counted)

    def _on_counted(self, saving: asyncio.Future[None]) -> None:
        if not saving.cancelled() and not saving.exception():  # Saving the checks reports a failure.
            self._events.library_changed.emit()

    async def _save(self, text: CitedText, values: Annotations) -> None:
        self._events.annotated.emit(text)
        # The library list shows no progress for an answer that is still arriving.
        progress = None if text.is_arriving or text.id in self._uncounted else ReviewCounts.of(text)
        await self._library.write(conversations.annotate, text.id, values, progress)
        if progress:
            self._events.library_changed.emit()
