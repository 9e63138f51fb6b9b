"""Does one thing for a burst of changes."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


class Soon(QTimer):
    def __init__(self, owner: QObject, milliseconds: int, action: Callable[[], object]) -> None:
        super().__init__(owner, singleShot=True, interval=milliseconds)
        self.timeout.connect(action)

    def request(self) -> None:
        """Ask for a run. Unlike `start`, it does not put off a run that is already due."""
        if not self.isActive():
            self.start()
