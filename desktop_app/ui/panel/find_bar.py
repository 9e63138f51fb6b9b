"""Find in the whole of a page, whatever part of it is laid out."""

import asyncio
import re
import unicodedata
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from desktop_app.system.tasks import Tasks
from desktop_app.ui.panel.ports import Span
from desktop_app.ui.widgets.basic import button, label, row

# What people type for what pages print.
_TYPED_AS = {"‘’": "'", "“”": '"', "‐‑–—−": "-", "\n\t\xa0\u2009\u202f": " "}
_ACCENTED = re.compile("[\xc0-\u024f\u1e00-\u1eff]")
_SLICE = 100_000


def fold(text: str) -> str:
    """`text` without differences of case, accents and typography. Every character keeps its offset."""
    for printed, typed in _TYPED_AS.items():
        for character in printed:
            text = text.replace(character, typed)
    text = _ACCENTED.sub(lambda letter: unicodedata.normalize("NFD", letter[0])[0], text)
    return text.lower().replace("ς", "σ")


class FindBar(QWidget):
    matched = Signal(object)
    """A span, or None."""
    closed = Signal()

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self._text = ""
        self._slices: list[str] = []
        self._folded: str | None = None
        self._offset = 0
        self._search: asyncio.Task[None] | None = None

        self.field = QLineEdit(placeholderText="Find in this copy")
        self.field.setAccessibleName("Find in this copy")
        self.field.textEdited.connect(lambda: self.step(0))
        self._count = label(role="muted")
        previous = button("↑", partial(self.step, -1), "quiet", name="Previous match (Shift+Enter)")
        following = button("↓", partial(self.step, 1), "quiet", name="Next match (Enter)")
        close = button("✕", self.dismiss, "quiet", name="Close find (Esc)")
        self.setLayout(row(self.field, self._count, previous, following, close, spacing=3, margin=6))
        self.hide()

    def set_text(self, text: str) -> None:
        self._cancel()
        self._text, self._slices, self._folded = text, [], None
        self.hide()

    def begin(self, offset: int) -> None:
        if self.isHidden():
            self._offset = offset
            self._count.clear()
            self.show()
        self.field.setFocus()
        self.field.selectAll()

    def look_for(self, words: str) -> None:
        """Go to `words` from a library search, which need not stand together on the page."""
        self._offset = 0
        self.show()
        self._cancel()
        self._search = self._tasks.start(self._find_any(words))

    def step(self, direction: int) -> None:
        """To the next match, the previous one, or with 0 the first from the present place."""
        self._cancel()
        self._search = self._tasks.start(self._find(direction))

    def dismiss(self) -> None:
        self._cancel()
        self.closed.emit()
        self.hide()
        self.matched.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def _cancel(self) -> None:
        if self._search:
            self._search.cancel()

    async def _haystack(self) -> str:
        """Folded a slice at a time, so that a filing of many megabytes does not hold up the window."""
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
        self.field.setText(next((choice for choice in choices if choice and fold(choice) in haystack), words))
        await self._find(0)

    async def _find(self, direction: int) -> None:
        haystack, needle = await self._haystack(), fold(self.field.text())
        match = _next_match(haystack, needle, self._offset, direction) if needle.strip() else None
        self.matched.emit(match)
        if match is None:
            self._count.setText("No matches" if needle.strip() else "")
            return
        self._offset = match[0]
        await asyncio.sleep(0)
        before = haystack.count(needle, 0, match[0])
        self._count.setText(f"{before + 1:,} of {before + haystack.count(needle, match[0]):,}")


def _next_match(haystack: str, needle: str, offset: int, direction: int) -> Span | None:
    if direction < 0:
        start = haystack.rfind(needle, 0, offset)
        start = start if start >= 0 else haystack.rfind(needle)
    else:
        on_match = direction > 0 and haystack.startswith(needle, offset)
        start = haystack.find(needle, offset + len(needle) if on_match else offset)
        start = start if start >= 0 else haystack.find(needle)
    return (start, start + len(needle)) if start >= 0 else None
