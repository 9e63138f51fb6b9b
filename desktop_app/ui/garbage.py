"""Collects garbage on Qt's thread only.

Python collects cycles on whichever thread happens to allocate, and a Qt object that is destroyed
on another thread than its own can crash the process.
"""

import gc
import time

from PySide6.QtCore import QObject, QTimer

_EVERY_MS = 300
_LULL_SECONDS = 0.01
"""The most CPU time that Qt's thread uses between two looks while it is at rest."""
_MOST_PUT_OFF = 200
"""How many collections of the young the old may wait for, in a program that is never at rest."""


def collect_garbage_here(owner: QObject) -> None:
    gc.disable()
    used = 0.0

    def look() -> None:
        nonlocal used
        _collect_what_is_due(is_at_rest=time.thread_time() - used < _LULL_SECONDS)
        used = time.thread_time()

    timer = QTimer(owner, interval=_EVERY_MS)
    timer.timeout.connect(look)
    timer.start()


def _collect_what_is_due(*, is_at_rest: bool) -> None:
    """Collect the young at once, and the old in a lull, since they can take longer than a frame."""
    counts = gc.get_count()
    ages = range(3 if is_at_rest or counts[1] > _MOST_PUT_OFF else 1)
    if due := [age for age in ages if counts[age] > gc.get_threshold()[age]]:
        gc.collect(max(due))
