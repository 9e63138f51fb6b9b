"""Opens the first window, and lets the user type in it while research loads."""

import importlib
import threading

from PySide6.QtCore import QEventLoop, QMetaObject, Qt
from PySide6.QtWidgets import QApplication

from desktop_app.ui.garbage import collect_garbage_here
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window_state import restore_appearance


def open_first_window(app: QApplication, *, demo: bool) -> MainWindow:
    """Return once research has loaded. It uses no Qt, so it loads on a thread while Qt's loop takes keys."""
    collect_garbage_here(app)
    restore_appearance(app)
    window, loop = MainWindow(demo=demo), QEventLoop()
    window.show()
    threading.Thread(target=_load_research, args=[window.painted, loop], daemon=True).start()
    loop.exec()
    return window


def _load_research(painted: threading.Event, loop: QEventLoop) -> None:
    try:
        painted.wait(timeout=1)  # A window that starts minimised never paints.
        from desktop_app.system.late_tls import load_asyncio_without_tls

        load_asyncio_without_tls()
        for module in ("desktop_app.research.research", "desktop_app.text.markdown.parse", "platformdirs"):
            importlib.import_module(module)
    finally:
        QMetaObject.invokeMethod(loop, "quit", Qt.ConnectionType.QueuedConnection)
