"""Puts work off: one run for a burst of changes, or a long job in steps."""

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


def run_in_turn(owner: QObject, *steps: Callable[[], object]) -> None:
    """Run steps that together would take several frames, with painting and the user's keys before each."""

    def run_first() -> None:
        steps[0]()
        run_in_turn(owner, *steps[1:])

    if steps:
        QTimer.singleShot(1, owner, run_first)
