"""Holds the library's files open beside SQLite, for locks that cannot be lost and for `slack`.

POSIX drops all of a process's locks on a file when any descriptor of that file is closed. A file dialog does
that just by showing the data folder, since it reads each file to choose its icon. The next command would then
take itself for the library's last user and remove the write-ahead log, with all that we save from then on.

Linux also has locks that belong to one descriptor, so SQLite's two lasting locks are doubled with those.
Elsewhere the dialog is another process, or locks belong to a handle anyway.
"""

import struct
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_IN_USE = {"": (2**30 + 2, 510), "-shm": (128, 1)}
"""The start and length of the bytes whose shared lock tells SQLite that a file is in use, by its suffix."""


class Descriptors:
    """Opens each file once. Call `close` only when the library's connections are closed."""

    def __init__(self, library: Path) -> None:
        self._library = library
        self._locked: dict[str, BinaryIO] = {}
        self._writable: BinaryIO | None = None
        self._lending = threading.Lock()

    def lock(self) -> None:
        """Double the locks of a connection that has read the library through its log."""
        for suffix in _IN_USE.keys() - self._locked.keys() if sys.platform == "linux" else ():
            with suppress(OSError):  # The disk is full, or the file system lacks such locks.
                self._locked[suffix] = Path(f"{self._library}{suffix}").open("rb", buffering=0)  # noqa: SIM115
        self._set_locks(is_held=True)

    def unlock(self) -> None:
        """Let the last connection tidy the log away when it closes."""
        self._set_locks(is_held=False)

    @contextmanager
    def writable(self) -> Iterator[BinaryIO]:
        """Lend the library's file as bytes."""
        with self._lending:
            self._writable = self._writable or self._library.open("r+b", buffering=0)
            yield self._writable

    def close(self) -> None:
        with self._lending:
            for file in filter(None, (self._writable, *self._locked.values())):
                file.close()
            self._writable, self._locked = None, {}

    def _set_locks(self, *, is_held: bool) -> None:
        if sys.platform == "linux":
            import fcntl

            kind = fcntl.F_RDLCK if is_held else fcntl.F_UNLCK
            for suffix, file in self._locked.items():
                with suppress(OSError):
                    fcntl.fcntl(file, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", kind, 0, *_IN_USE[suffix], 0))
