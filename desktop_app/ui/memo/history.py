"""Undo and redo, as the lines that the memo had before each step."""

from collections.abc import Callable

from desktop_app.ui.memo.edits import Edit

_MOST_STEPS = 1000


class History:
    def __init__(self) -> None:
        self._past: list[Edit] = []
        self._future: list[Edit] = []
        self._burst: object = None

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def record(self, before: Edit, burst: object = None) -> None:
        """Note a step. Steps of one `burst`, such as the letters of a word, are undone together."""
        if burst is None or burst != self._burst:
            self._past = [*self._past[-_MOST_STEPS:], before]
        self._future, self._burst = [], burst

    def end_burst(self) -> None:
        self._burst = None

    def undo(self, now: Edit) -> Edit | None:
        return self._step(now, self._past, self._future)

    def redo(self, now: Edit) -> Edit | None:
        return self._step(now, self._future, self._past)

    def rebase(self, change: Callable[[Edit], Edit], most: int) -> None:
        """Put an edit from elsewhere into the last `most` steps, so that no undo takes it back."""
        self._past, self._future, self._burst = [change(each) for each in self._past[-most:]], [], None

    def _step(self, now: Edit, source: list[Edit], target: list[Edit]) -> Edit | None:
        self._burst = None
        if not source:
            return None
        target.append(now)
        return source.pop()
