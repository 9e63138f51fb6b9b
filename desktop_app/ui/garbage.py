"""Collects garbage on Qt's thread only.

Python collects cycles on whichever thread happens to allocate, and a Qt object that is destroyed
on another thread than its own can crash the process.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_EVERY_MS = 300
_MOST_PUT_OFF = 200
"""How many collections of the young the old may wait for, in a program that is never at rest."""


def collect_garbage_here(owner: QObject) -> None:
    gc.disable()
    timer = QTimer(owner, interval=_EVERY_MS)
    timer.timeout.connect(_collect_what_is_due)
    timer.start()


def _collect_what_is_due() -> None:
    """Collect the young at once, and the old in a lull, since they can take longer than a frame."""
    counts = gc.get_count()
    due = [age for age, threshold in enumerate(gc.get_threshold()) if counts[age] > threshold]
    if due:
        gc.collect(max(due) if counts[1] > _MOST_PUT_OFF else min(due))
