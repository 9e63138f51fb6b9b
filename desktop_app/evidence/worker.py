"""A process for work that may hang or crash: parsing what strangers wrote, and pdfium.

A job and its result travel through a pipe. If the pipe closes or stays silent for too long, the process is
killed, that job fails with `WorkerLost`, and the next job starts a new process. The process limits its own
memory, and exits when its parent does.
"""

import asyncio
import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar, cast

from desktop_app.model.checks import Reason, Unreadable

_Result = TypeVar("_Result")
_MEMORY_LIMIT = 4 * 2**30


class WorkerLost(Unreadable):
    """The job crashed the process, or took so long that the process was killed."""


class Worker:
    """Runs one job at a time. The process starts with the first, and is stopped when none comes.

    One thread does all the starting, sending and waiting, so any event loop will do.
    """

    def __init__(self, *, job_seconds: float, idle_seconds: float) -> None:
        self._job_seconds, self._idle_seconds = job_seconds, idle_seconds
        self._thread = ThreadPoolExecutor(1, "page worker")
        self._running: tuple[BaseProcess, Connection] | None = None
        self._idle_timer: threading.Timer | None = None
        self._closed = False

    def start(self, job: Callable[[], object]) -> None:
        """Run `job` without waiting for it."""
        self._thread.submit(self._exchange, job, ())

    async def run(self, job: Callable[..., _Result], *arguments: object) -> _Result:
        """Call a module-level function in the process, and return or raise what it does."""
        return cast(_Result, await asyncio.wrap_future(self._thread.submit(self._exchange, job, arguments)))

    async def aclose(self) -> None:
        if self._closed:
            return
        self._closed = True
        if running := self._running:
            running[0].kill()
        await asyncio.wrap_future(self._thread.submit(self._stop))
        self._thread.shutdown(wait=False)

    def _exchange(self, job: Callable[..., object], arguments: tuple[object, ...]) -> Any:
        self._cancel_idle_timer()
        try:
            pipe = self._pipe()
            pipe.send((job, arguments))
            if not pipe.poll(self._job_seconds):
                raise TimeoutError
            result, error = pipe.recv()
        except (EOFError, OSError) as loss:
            self._stop()
            if self._closed:  # No fault of the page, so nothing may be recorded against it.
                raise asyncio.CancelledError from loss
            raise WorkerLost(
                Reason.TIMED_OUT if isinstance(loss, TimeoutError) else Reason.UNREADABLE
            ) from loss
        self._idle_timer = threading.Timer(self._idle_seconds, self._on_idle)
        self._idle_timer.daemon = True
        self._idle_timer.start()
        if error is not None:
            raise error
        return result

    def _pipe(self) -> Connection:
        if not self._closed and not (self._running and self._running[0].is_alive()):
            self._stop()
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, self._job_seconds), daemon=True)
            with theirs:
                process.start()
            self._running = process, ours
        if self._closed or not self._running:
            raise EOFError
        return self._running[1]

    def _on_idle(self) -> None:
        with suppress(RuntimeError):  # Closed meanwhile.
            self._thread.submit(self._stop)

    def _cancel_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()

    def _stop(self) -> None:
        self._cancel_idle_timer()
        if self._running:
            (process, pipe), self._running = self._running, None
            process.kill()
            process.join()
            pipe.close()


def _serve(pipe: Connection, job_seconds: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _limit_memory()
    nowhere = os.open(os.devnull, os.O_WRONLY)
    with suppress(EOFError, OSError):
        while True:
            job, arguments = pipe.recv()
            # Ends an orphan that is stuck in C, where no Python thread gets to run.
            faulthandler.dump_traceback_later(job_seconds + 5, exit=True, file=nowhere)
            pipe.send(_outcome(job, arguments))
            faulthandler.cancel_dump_traceback_later()


def _outcome(job: Callable[..., object], arguments: tuple[object, ...]) -> tuple[object, Exception | None]:
    try:
        return job(*arguments), None
    except MemoryError:
        return None, Unreadable(Reason.TOO_LARGE)
    except Exception as error:
        error.add_note(traceback.format_exc())  # A traceback does not survive pickling.
        return None, error


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_LIMIT, _MEMORY_LIMIT))
