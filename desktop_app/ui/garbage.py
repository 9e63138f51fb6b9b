"""Collects garbage on Qt's thread only.

Python collects cycles on whichever thread happens to allocate, and a Qt object that is destroyed
on another thread than its own can crash the process.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_EVERY_MS = 300


def collect_garbage_here(owner: QObject) -> None:
    gc.disable()
    timer = QTimer(owner, interval=_EVERY_MS)
    timer.timeout.connect(_collect_what_is_due)
    timer.start()


def _collect_what_is_due() -> None:
    counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
    if due := [generation for generation, (count, threshold) in enumerate(counts) if count > threshold]:
        gc.collect(max(due))
