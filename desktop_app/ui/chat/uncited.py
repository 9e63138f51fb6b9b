"""Finds an answer's uncited figures a slice at a time, so that a long table never stalls the window."""

import time
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_app.text.figures import Figure
from desktop_app.text.markdown.tree import Document
from desktop_app.text.markdown.uncited import uncited_by_run

_SLICE_SECONDS = 0.003


class UncitedFigures(QObject):
    finished = Signal()
    """Only where `look_in` returned before it was done."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.document: Document = ()
        self.count = 0
        """Zero until all are found."""
        self._found: list[list[Figure]] = []
        self._unread: Iterator[list[Figure]] = iter(())
        self._later = QTimer(self, singleShot=True, interval=2)
        self._later.timeout.connect(self._on_later)

    def look_in(self, document: Document, question: str) -> None:
        self.document, self.count, self._found = document, 0, []
        self._unread = uncited_by_run(document, question)
        self._read_slice()

    def in_run(self, index: int) -> list[tuple[int, int]]:
        return [(each.start, each.end) for each in self._found[index]] if index < len(self._found) else []

    def _read_slice(self) -> bool:
        deadline = time.perf_counter() + _SLICE_SECONDS
        for figures in self._unread:
            self._found.append(figures)
            if time.perf_counter() > deadline:
                self._later.start()
                return False
        self.count = sum(map(len, self._found))
        return True

    def _on_later(self) -> None:
        if self._read_slice():
            self.finished.emit()
