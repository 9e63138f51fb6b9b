"""Starts Qt and the event loop. Only what the first paint needs is imported before it."""

import asyncio
import importlib
import os
import signal
import sys
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

import qasync  # type: ignore[import-untyped]
from PySide6.QtWidgets import QApplication

from desktop_app.files import data_folder
from desktop_app.settings import SettingsFile
from desktop_app.threads import in_thread
from desktop_app.ui.theme import apply_theme
from desktop_app.ui.window.frame import MainWindow

if TYPE_CHECKING:
    from desktop_app.ui.window.session import Session


def run_window(*, demo: bool) -> int:
    if not _has_display():
        print("There is no display, so the window cannot open. Try “quotetrail ask”.", file=sys.stderr)
        return 1
    app = QApplication(["quotetrail"])
    app.setApplicationName("Quotetrail")
    app.setDesktopFileName("quotetrail")
    app.setQuitOnLastWindowClosed(False)  # Cleaning up needs the loop, which would end first.
    settings = SettingsFile(data_folder())
    apply_theme(app, settings.current.theme, settings.current.zoom)
    with qasync.QEventLoop(app) as loop:
        asyncio.set_event_loop(loop)
        windows = Windows(settings)
        with suppress(NotImplementedError):  # On Windows.
            for each in (signal.SIGINT, signal.SIGTERM):
                loop.add_signal_handler(each, windows.quit)
        loop.run_until_complete(windows.run(demo=demo))
    return 0


class Windows:
    """The app's windows: the user's own, and the demo beside it."""

    def __init__(self, settings: SettingsFile) -> None:
        self.sessions: list[Session] = []
        self._settings = settings
        self._group = asyncio.TaskGroup()

    async def run(self, *, demo: bool) -> None:
        """Returns when the last one has closed."""
        loop = asyncio.get_running_loop()
        sys.excepthook = lambda kind, error, trace: self._on_fault(error)
        loop.set_exception_handler(lambda _, context: self._on_fault(context.get("exception")))
        async with self._group:
            self._open(demo=demo)

    def quit(self) -> None:
        for session in self.sessions:
            session.quit()

    def _open(self, *, demo: bool = True) -> None:
        self._group.create_task(self._show(demo))

    async def _show(self, demo: bool) -> None:
        window = MainWindow(None if demo else self._settings.folder / "layout.ini")
        window.show()
        await window.painted.wait()
        # The user can type meanwhile. Modules that use Qt are loaded on its own thread only.
        await in_thread(importlib.import_module, "desktop_app.research.research")
        from desktop_app.research.research import Research
        from desktop_app.ui.window.session import Session

        with ExitStack() as stack:
            stand_in = None
            if demo:
                from desktop_app.demo.session import Demo

                stand_in = stack.enter_context(Demo())
            session = Session(window, Research(self._settings, stand_in), open_demo=self._open)
            self.sessions.append(session)
            try:
                await session.run()
            finally:
                self.sessions.remove(session)
                window.deleteLater()

    def _on_fault(self, error: BaseException | None) -> None:
        if error is not None and self.sessions:
            self.sessions[-1].desk.report(error)
        elif error is not None:
            from desktop_app.faults import report_fault

            print(report_fault(error, self._settings.folder), file=sys.stderr)


def _has_display() -> bool:
    named = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(os.environ.get(name) for name in named)
