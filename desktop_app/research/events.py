"""What research announces. The window and the terminal listen, and neither is known here."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVarTuple

from desktop_app.model.cited_text import CitedText
from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Turn

if TYPE_CHECKING:
    from desktop_app.model.memos.memo import Memo

Args = TypeVarTuple("Args")


class Event(Generic[*Args]):
    """A signal without Qt. Listeners are called at once, on the event loop."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[*Args], object]] = []

    def subscribe(self, listener: Callable[[*Args], object]) -> None:
        self._listeners.append(listener)

    def unsubscribe(self, listener: Callable[[*Args], object]) -> None:
        self._listeners.remove(listener)

    def emit(self, *args: *Args) -> None:
        for listener in self._listeners.copy():
            try:
                listener(*args)
            except Exception as error:  # A fault in a view must not end an answer that is being paid for.
                asyncio.get_running_loop().call_exception_handler({"message": "listener", "exception": error})


class Events:
    """Everything that can be listened to."""

    def __init__(self) -> None:
        self.turn_began = Event[Conversation, Turn]()
        self.turn_changed = Event[Conversation, Turn]()
        """For every piece of the stream, and every check, review and opinion."""
        self.turn_ended = Event[Conversation, Turn]()
        self.turn_waiting = Event[Conversation, Turn, str, float | None]()
        """Why a request waits and until what `time.monotonic()`; None when the wait is over."""
        self.annotated = Event[CitedText]()
        """A check, review, opinion or saved page has changed, in a turn or anywhere else."""
        self.checks_running = Event[CitedText]()
        """The citations that are being checked have changed."""
        self.reloaded = Event[Conversation]()
        """Its branch has been switched, or another process has changed it and some turns are new objects."""
        self.memo_changed: Event[Memo] = Event()
        """Its text or title has been changed by something other than its editor."""
        self.memo_merged: Event[Memo] = Event()
        """The change comes from another process. This is announced just before `memo_changed`."""
        self.caught_up = Event[()]()
        """The library has been read again, since another process or a restore has changed it."""
        self.library_changed = Event[()]()
        self.upgrading = Event[str]()
        """How far the upgrade of an older library has come, and "" once it is over."""
        self.browser_unavailable = Event[str]()
        """A page went without the browser that it was allowed. It says why, and what to do about it."""
        self.pictures_full = Event[()]()
        """The picture of a page was not kept, for want of room."""
        self.trouble = Event[BaseException]()
        """Background work has failed."""
