"""The one way that background work starts."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, ParamSpec

P = ParamSpec("P")


class Tasks:
    """Holds on to each task, reports its failure, and cancels what is left at the end."""

    def __init__(self, on_failure: Callable[[BaseException], None]) -> None:
        self._on_failure = on_failure
        self._running: set[asyncio.Task[Any]] = set()
        self._closed = False

    def start(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[Any]:
        task = asyncio.get_running_loop().create_task(work)
        if self._closed:  # A timer can still fire while the window is closing.
            task.cancel()
        self._running.add(task)
        task.add_done_callback(self._on_done)
        return task

    def later(
        self, work: Callable[P, Coroutine[Any, Any, object]], *args: P.args, **kwargs: P.kwargs
    ) -> Callable[[], None]:
        """Return a callback, for a button or a timer, that starts `work` each time that it is called."""

        def start() -> None:
            self.start(work(*args, **kwargs))

        return start

    async def close(self) -> None:
        self._closed = True
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _on_done(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._on_failure(error)
