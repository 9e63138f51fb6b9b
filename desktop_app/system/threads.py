"""Blocking work, off the event loop.

These are daemon threads, unlike asyncio's own: a keyring that waits for its password must not hang the exit.
"""

import asyncio
import contextlib
import threading
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> asyncio.Future[T]:
    outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
    threading.Thread(target=_run, args=(partial(work, *args, **kwargs), outcome), daemon=True).start()
    return outcome


class Lane:
    """One thread that does its jobs in the order given. A job is done even if nobody waits for it."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def submit(self, work: Callable[[], T]) -> asyncio.Future[T]:
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._jobs.put(partial(_run, work, outcome))
        return outcome

    def close(self) -> None:
        self._jobs.put(None)

    def _serve(self) -> None:
        while job := self._jobs.get():
            job()
            del job  # Or the last result would stay in memory until the next job.


def _run(work: Callable[[], T], outcome: asyncio.Future[T]) -> None:
    def settle(setter: Callable[[Any], None], value: object) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            outcome.get_loop().call_soon_threadsafe(lambda: None if outcome.done() else setter(value))

    try:
        settle(outcome.set_result, work())
    except Exception as error:
        settle(outcome.set_exception, error)
