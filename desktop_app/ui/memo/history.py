"""Undo and redo, as the lines that the memo had before each step."""

from collections.abc import Callable

from desktop_app.ui.memo.edits import Edit

_MOST_STEPS, _MOST_REBASED = 1000, 20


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

    def rebase(self, change: Callable[[Edit], Edit | None]) -> None:
        """Put an edit from elsewhere into the latest steps, so that no undo takes it back.

        The history now ends at the first step that `change` cannot put it into.
        """
        latest, self._past, self._future, self._burst = self._past[-_MOST_REBASED:], [], [], None
        while latest and (step := change(latest.pop())):
            self._past.insert(0, step)

    def _step(self, now: Edit, source: list[Edit], target: list[Edit]) -> Edit | None:
        self._burst = None
        if not source:
            return None
        target.append(now)
        return source.pop()
