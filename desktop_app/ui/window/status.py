"""Tells the user what is going on, and what went wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from desktop_app.model.errors import OverLimit, QuotetrailError
from desktop_app.system.faults import report_fault
from desktop_app.text.plain import one_line
from desktop_app.ui.window.main_window import MainWindow

_STATUS_MS = 6000


class StatusReporter:
    """Puts news in the status bar and errors in a banner. Unexpected errors are also logged."""

    def __init__(self, window: MainWindow, log_folder: Path) -> None:
        self._window, self._log_folder = window, log_folder
        self.library_error = ""
        """Why the library cannot be opened, which stands in the window for as long as it is so."""

    def say(self, news: str) -> None:
        self._window.statusBar().showMessage(one_line(news), _STATUS_MS)

    @contextmanager
    def working(self, what: str) -> Iterator[None]:
        bar = self._window.statusBar()
        bar.showMessage(message := one_line(what))
        try:
            yield
        finally:
            if bar.currentMessage() == message:
                bar.clearMessage()

    def report(self, error: BaseException) -> None:
        if isinstance(error, OverLimit):  # The user has just been asked, and said no.
            return
        is_expected = isinstance(error, QuotetrailError)
        message = str(error) if is_expected else report_fault(error, self._log_folder)
        if message != self.library_error:
            self._window.banners.say("trouble", message, role="problem")
