"""Runs the app's windows on asyncio: the user's own, and the demo beside it."""

import asyncio
import signal
import sys
from collections.abc import AsyncGenerator
from contextlib import ExitStack, suppress
from functools import partial

import qasync  # type: ignore[import-untyped]
from PySide6.QtWidgets import QApplication

from desktop_app.research.research import Research
from desktop_app.system.faults import report_fault
from desktop_app.system.folders import data_folder
from desktop_app.system.settings import SettingsFile
from desktop_app.ui.dialogs.monthly_limit import go_over_limit
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.wiring.session import Session


def run_windows(app: QApplication, first: MainWindow) -> None:
    with qasync.QEventLoop(app) as loop:
        asyncio.set_event_loop(loop)
        windows = Windows(SettingsFile(data_folder()))
        with suppress(NotImplementedError):  # On Windows.
            for each in (signal.SIGINT, signal.SIGTERM):
                loop.add_signal_handler(each, windows.quit)
        loop.run_until_complete(windows.run(first))


class Windows:
    """Gives each window its own research and session, and reports the errors that nothing caught."""

    def __init__(self, settings: SettingsFile, *, demo_pace: float = 1.0) -> None:
        self._demo_pace = demo_pace
        self.sessions: list[Session] = []
        self._settings = settings
        self._group = asyncio.TaskGroup()

    async def run(self, first: MainWindow) -> None:
        """Serve the first window, and return when the last window has closed."""
        loop = asyncio.get_running_loop()
        sys.excepthook = lambda kind, error, trace: self._on_fault(error)
        loop.set_exception_handler(lambda _, context: self._on_fault(context.get("exception")))
        # qasync would let abandoned generators, such as those of httpx, end outside any task.
        sys.set_asyncgen_hooks(finalizer=partial(_close_in_task, loop))
        async with self._group:
            await self._serve(first)

    def quit(self) -> None:
        for session in self.sessions:
            session.quit()

    def _open_demo(self) -> None:
        if window := next((each.window for each in self.sessions if each.window.is_demo), None):
            window.raise_()
            window.activateWindow()
            return
        window = MainWindow(demo=True)
        window.show()
        self._group.create_task(self._serve(window))

    async def _serve(self, window: MainWindow) -> None:
        with ExitStack() as stack:
            demo = None
            if window.is_demo:
                from desktop_app.demo.demo_server import Demo

                demo = stack.enter_context(Demo(self._demo_pace))
            research = Research(self._settings, demo, go_over_limit=partial(go_over_limit, window))
            session = Session(window, research, self._open_demo)
            self.sessions.append(session)
            try:
                await session.run()
            finally:
                self.sessions.remove(session)
                window.deleteLater()

    def _on_fault(self, error: BaseException | None) -> None:
        if error is not None and self.sessions:
            self.sessions[-1].status.report(error)
        elif error is not None:
            print(report_fault(error, self._settings.folder), file=sys.stderr)


def _close_in_task(loop: asyncio.AbstractEventLoop, generator: AsyncGenerator[object, object]) -> None:
    if not loop.is_closed():
        loop.call_soon_threadsafe(loop.create_task, generator.aclose())
