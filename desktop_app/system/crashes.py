"""Leaves a trace when the process crashes, and finds the traces of earlier ones.

A crashing process cannot open a file, so each process holds an empty one open for `faulthandler` and
removes it on its way out. A file that nobody holds is therefore from a process that died: with a trace
in it, from a crash, and without, from being killed. A trace names files, lines and functions, and
never a value.
"""

import faulthandler
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

# A file this new may belong to a process that has not locked it yet.
_STARTING_SECONDS = 60


@contextmanager
def tracing_crashes(folder: Path) -> Iterator[None]:
    """Write a trace into `folder` if the block crashes. It runs without one where nothing can be written."""
    path = folder / f"running-{os.urandom(6).hex()}.trace"
    with ExitStack() as undo:
        with suppress(OSError):
            if not folder.exists():
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                undo.callback(_remove_if_empty, folder)
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
            undo.callback(_remove, path)
            undo.callback(os.close, descriptor)
            _lock(descriptor)
            faulthandler.enable(descriptor)
            undo.callback(faulthandler.disable)
        yield


def take_crash_news(folder: Path) -> str:
    """Return what to tell the user of crashes that no start has mentioned yet, which may be nothing."""
    traces = []
    with suppress(OSError):
        for path in folder.glob("running-*.trace"):
            with suppress(OSError):  # Its process is running, or another start has taken it.
                if trace := _set_aside(path):
                    traces.append(trace)
    if not traces:
        return ""
    others = f" {len(traces) - 1} more from before it can be found in that folder." if traces[1:] else ""
    return f"Quotetrail crashed earlier. A trace, with no question or key in it, is in {max(traces)}.{others}"


def _set_aside(path: Path) -> Path | None:
    """Give a dead process's trace its lasting name. Only one start can, so only one mentions it."""
    status = path.stat()
    if not status.st_size and time.time() - status.st_mtime < _STARTING_SECONDS:
        return None
    with path.open("rb") as file:
        _lock(file.fileno())
    if not status.st_size:
        path.unlink()
        return None
    moment = time.strftime("%Y-%m-%d-%H%M%S", time.localtime(status.st_mtime))
    return path.rename(path.with_name(f"crash-{moment}-{path.stem.removeprefix('running-')}.log"))


def _lock(descriptor: int) -> None:
    """Raise OSError if another process holds the file. Windows itself refuses to move or remove that."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
