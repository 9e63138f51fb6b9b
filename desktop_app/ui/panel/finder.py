"""Finds words in the whole of a page, whatever part of it is laid out."""

import asyncio

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from desktop_app.system.tasks import Tasks
from desktop_app.text.folding import fold, fold_typed
from desktop_app.text.spans import Span
from desktop_app.ui.widgets.find_bar import FindBar

_SLICE = 100_000


class PageSearch(QObject):
    """Searches the text of one page for the words in its `bar`."""

    matched = Signal(object)
    """The span of the current match, or None."""
    closed = Signal()

    def __init__(self, parent: QObject, tasks: Tasks) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self._text = ""
        self._slices: list[str] = []
        self._folded: str | None = None
        self._offset = 0
        self._search: asyncio.Task[None] | None = None

        self.bar = FindBar("Find in this copy")
        self.bar.edited.connect(lambda: self.step(0))
        self.bar.stepped.connect(self.step)
        self.bar.dismissed.connect(self._on_dismissed)

    def set_text(self, text: str) -> None:
        self._cancel()
        self._text, self._slices, self._folded = text, [], None
        self.bar.hide()

    def begin(self, offset: int) -> None:
        if self.bar.isHidden():
            self._offset = offset
            self.bar.clear_count()
        self.bar.open()

    def look_for(self, words: str) -> None:
        """Go to `words` from a library search, which need not stand together on the page."""
        self._offset = 0
        self.bar.show()
        self._cancel()
        self._search = self._tasks.start(self._find_any(words))

    def step(self, direction: int) -> None:
        """Go to the next match, the previous one, or with 0 the first from the present place."""
        self._cancel()
        self._search = self._tasks.start(self._find(direction))

    def _on_dismissed(self) -> None:
        self._cancel()
        self.closed.emit()
        self.matched.emit(None)

    def _cancel(self) -> None:
        if self._search:
            self._search.cancel()

    async def _haystack(self) -> str:
        """Fold the text a slice at a time, so that a filing of many megabytes does not hold up the window."""
        if self._folded is None:
            for start in range(len(self._slices) * _SLICE, len(self._text), _SLICE):
                self._slices.append(fold(self._text[start : start + _SLICE]))
                await asyncio.sleep(0)
            self._folded, self._slices = "".join(self._slices), []
        return self._folded

    async def _find_any(self, words: str) -> None:
        haystack = await self._haystack()
        each = [word.strip('"“”*') for word in words.split()]
        choices = [" ".join(each), *sorted(each, key=len, reverse=True)]
        best = next((choice for choice in choices if choice and fold_typed(choice) in haystack), words)
        with QSignalBlocker(self.bar):  # Or the edit would cancel this very search.
            self.bar.field.setText(best)
        await self._find(0)

    async def _find(self, direction: int) -> None:
        haystack, needle = await self._haystack(), fold_typed(self.bar.words)
        match = _next_match(haystack, needle, self._offset, direction) if needle else None
        self.matched.emit(match)
        if match is None:
            self.bar.show_count(0, 0)
            return
        self._offset = match[0]
        await asyncio.sleep(0)
        before = haystack.count(needle, 0, match[0])
        self.bar.show_count(before, before + haystack.count(needle, match[0]))


def _next_match(haystack: str, needle: str, offset: int, direction: int) -> Span | None:
    if direction < 0:
        start = haystack.rfind(needle, 0, offset)
        start = start if start >= 0 else haystack.rfind(needle)
    else:
        on_match = direction > 0 and haystack.startswith(needle, offset)
        start = haystack.find(needle, offset + len(needle) if on_match else offset)
        start = start if start >= 0 else haystack.find(needle)
    return (start, start + len(needle)) if start >= 0 else None
