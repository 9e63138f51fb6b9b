"""What the benchmarks of the whole window share. It imports nothing that the app would load only later."""

import asyncio
import os
import sys
import time

import qasync
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QApplication

from desktop_app.ui.app import SWITCH_SECONDS
from desktop_app.ui.garbage import collect_garbage_here
from desktop_app.ui.theme import apply_theme


class Heartbeat(QObject):
    """The gaps between the ticks of a 1 ms timer. An update is a gap in which the window painted.

    `stalls` has the CPU time of each gap and `work` that of each update, which other programs disturb less.
    """

    def __init__(self, window):
        super().__init__()
        self.gaps, self.updates, self.stalls, self.work = [], [], [], []
        self._cpu = time.thread_time()
        self._last, self._painted = time.perf_counter(), False
        window.installEventFilter(self)
        self.startTimer(1, Qt.TimerType.PreciseTimer)

    def eventFilter(self, watched, event):
        self._painted |= event.type() is QEvent.Type.UpdateRequest
        return False

    def timerEvent(self, event):
        before, self._last = self._last, time.perf_counter()
        self.gaps.append((self._last - before) * 1000)
        self.updates += self.gaps[-1:] * self._painted
        cpu, self._cpu = self._cpu, time.thread_time()
        self.stalls.append((self._cpu - cpu) * 1000)
        self.work += self.stalls[-1:] * self._painted
        self._painted = False


def run_as_the_app(measure):
    """Run a coroutine function on Qt's loop, set up as the app is."""
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    sys.setswitchinterval(SWITCH_SECONDS)
    app = QApplication([])
    collect_garbage_here(app)
    app.setQuitOnLastWindowClosed(False)
    apply_theme(app, "light")
    with qasync.QEventLoop(app) as loop:
        asyncio.set_event_loop(loop)
        try:
            loop.run_until_complete(measure())
        finally:
            sys.excepthook = sys.__excepthook__  # The window's own would hide a failure in a log.
