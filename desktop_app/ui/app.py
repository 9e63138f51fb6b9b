"""Starts Qt. The window takes typing first, and everything else, asyncio included, loads behind it."""

import os
import sys
import threading

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from desktop_app.system.bundled import resource

SWITCH_SECONDS = 0.0005
"""Qt gives up Python's lock in many calls, and by default would wait 5 ms each time to get it back."""


def run_window(*, demo: bool) -> int:
    if not _has_display():
        print("There is no display, so the window cannot open. Try “quotetrail ask”.", file=sys.stderr)
        return 1
    sys.setswitchinterval(SWITCH_SECONDS)
    app = QApplication(["quotetrail", "-style", "Fusion"])  # `setStyle` would load Qt's style classes.
    app.setApplicationName("Quotetrail")
    app.setDesktopFileName("quotetrail")
    app.setQuitOnLastWindowClosed(False)  # Cleaning up needs the loop, which would end first.
    fonts = _start_loading_fonts()
    from desktop_app.ui.window.first_window import open_first_window

    fonts.join()
    window = open_first_window(app, demo=demo)
    from desktop_app.system.crashes import take_crash_news, tracing_crashes
    from desktop_app.system.folders import data_folder
    from desktop_app.ui.wiring.event_loop import run_windows

    if news := take_crash_news(data_folder()):
        window.banners.say("crash", news)
    with tracing_crashes(data_folder()):
        run_windows(app, window)
    return 0


def _start_loading_fonts() -> threading.Thread:
    """Have Qt list the system's fonts on another core, by drawing a picture of a letter.

    `QFontDatabase` would do it more plainly, but holds Python's lock meanwhile.
    """
    thread = threading.Thread(target=QImage, args=[str(resource("icons", "letter.svg"))])
    thread.start()
    return thread


def _has_display() -> bool:
    named = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(os.environ.get(name) for name in named)
