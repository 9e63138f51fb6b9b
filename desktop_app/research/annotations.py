"""Changing a check, a review, an opinion or a saved page, which always saves it too."""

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

    def put(self, text: CitedText, values: Annotations) -> Coroutine[None, None, None]:
        """Change the annotations at once. Await the result to have them announced and saved."""
        text.holder.annotate(values)
        return self._save(text, values)

    async def _save(self, text: CitedText, values: Annotations) -> None:
        self._events.annotated.emit(text)
        # The library list shows no progress for an answer that is still arriving.
        progress = None if text.is_arriving else ReviewCounts.of(text)
        await self._library.write(conversations.annotate, text.id, values, progress)
        if progress:
            self._events.library_changed.emit()
