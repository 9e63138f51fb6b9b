"""Starts Qt. The window takes typing first, and everything else, asyncio included, loads behind it."""

import importlib
import os
import sys
import threading

from PySide6.QtCore import QEventLoop, QMetaObject, Qt
from PySide6.QtWidgets import QApplication

from desktop_app.ui.garbage import collect_garbage_here
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window_state import restore_appearance

SWITCH_SECONDS = 0.0005
"""Qt gives up Python's lock in many calls, and by default would wait 5 ms each time to get it back."""


def run_window(*, demo: bool) -> int:
    if not _has_display():
        print("There is no display, so the window cannot open. Try “quotetrail ask”.", file=sys.stderr)
        return 1
    sys.setswitchinterval(SWITCH_SECONDS)
    app = QApplication(["quotetrail", "-style", "Fusion"])  # `setStyle` would load Qt's style classes.
    collect_garbage_here(app)
    app.setApplicationName("Quotetrail")
    app.setDesktopFileName("quotetrail")
    app.setQuitOnLastWindowClosed(False)  # Cleaning up needs the loop, which would end first.
    restore_appearance(app)
    window = MainWindow(demo=demo)
    window.show()
    _load_research_behind(window)
    from desktop_app.system.crashes import take_crash_news, tracing_crashes
    from desktop_app.system.files import data_folder
    from desktop_app.ui.wiring.event_loop import run_windows

    if news := take_crash_news(data_folder()):
        window.banners.say("crash", news)
    with tracing_crashes(data_folder()):
        run_windows(app, window)
    return 0


def _load_research_behind(window: MainWindow) -> None:
    """Research uses no Qt, so it can load on a thread while Qt's own loop takes the user's keys."""
    loop = QEventLoop()

    def load() -> None:
        try:
            window.painted.wait(timeout=1)  # A window that starts minimised never paints.
            importlib.import_module("desktop_app.system.late_tls").load_asyncio_without_tls()
            importlib.import_module("desktop_app.research.research")
            importlib.import_module("platformdirs")
        finally:
            QMetaObject.invokeMethod(loop, "quit", Qt.ConnectionType.QueuedConnection)

    threading.Thread(target=load, daemon=True).start()
    loop.exec()


def _has_display() -> bool:
    named = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(os.environ.get(name) for name in named)
