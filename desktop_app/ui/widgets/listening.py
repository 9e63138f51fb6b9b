"""Following one of research's events for as long as a widget lives."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from desktop_app.research.events import Args, Event


def listen(owner: QObject, event: Event[*Args], listener: Callable[[*Args], object]) -> None:
    event.subscribe(listener)
    owner.destroyed.connect(lambda: event.unsubscribe(listener))
