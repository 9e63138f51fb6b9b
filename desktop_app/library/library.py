"""Holds the library open, and runs the package's plain functions of a connection off the event loop."""

import asyncio
import os
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from desktop_app.library import packing
from desktop_app.library.database import (
    FILE_NAME,
    Database,
    connect,
    explained,
    is_lack_of_space,
    migrate,
    remove_matching,
    transaction,
    use_write_ahead_log,
    without_overwriting,
)
from desktop_app.library.owners import Owner
from desktop_app.library.stopgap import Stopgap
from desktop_app.model.errors import LibraryError
from desktop_app.system.threads import Lane

P = ParamSpec("P")
T = TypeVar("T")

_LEFT_BY_A_KILL = ("restoring-*", ".????????????.part*")
"""The first release made whole copies of a library under these names while it restored or upgraded."""


class Library:
    """Gives access to the SQLite file that holds everything the user has saved.

    Callers pass a function of a connection to `read`, `write` or `maintain`, and await its result.
    One thread writes and one reads, so a slow write never delays a search or a click.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.owner = Owner(folder / "owners")
        self.writes = 0
        """This counts the writes that have been queued or announced."""
        self.is_only_readable = False
        """This is True while a full disk keeps the library from being opened for writing."""
        self._stopgap = Stopgap(self.path)
        self._writer, self._reader = Lane(), Lane()
        self._connections: dict[int, Database] = {}
        self._opening = threading.Lock()

    def write(
        self, change: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """Runs `change` in one transaction. It is queued at once, so writes land in calling order."""

        def run() -> T:
            with explained(self.path):
                db = self._connection()
                with suppress(OSError):
                    os.utime(self.owner.folder)  # For `watch_for_writers` in other processes.
                with transaction(db):
                    self.owner.hold()
                    return change(db, *args, **kwargs)

        self.writes += 1
        return self._writer.submit(run)

    def make_way(self) -> None:
        """Announces a write, so that long upkeep gives way to what must come before it."""
        self.writes += 1

    def watch_for_writers(self) -> Callable[[], bool]:
        """Returns a test of whether any process has wanted to write since now."""

        def signs() -> tuple[int, int]:
            folder = self.owner.folder
            return self.writes, folder.stat().st_mtime_ns if folder.exists() else 0

        before = signs()
        return lambda: signs() != before

    def maintain(
        self, job: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """Runs a job that cannot be inside a transaction, in turn with the writes."""

        def run() -> T:
            with explained(self.path):
                return job(self._connection(), *args, **kwargs)

        return self._writer.submit(run)

    def read(
        self, query: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """Runs `query` on the reading thread, where it sees one consistent state of the library."""

        def run() -> T:
            with explained(self.path):
                if (db := self._connection_if_room()) is None:
                    return self._stopgap.read(lambda db: query(db, *args, **kwargs))
                with transaction(db, "DEFERRED"):
                    return query(db, *args, **kwargs)

        return self._reader.submit(run)

    def outside_version(self) -> asyncio.Future[int]:
        """Returns a number that changes when another connection commits, after the writes that are queued."""

        def run() -> int:
            with explained(self.path):
                db = self._connection_if_room()
                return int(db.execute("PRAGMA data_version").fetchone()[0]) if db else 0

        return self._writer.submit(run)

    async def disconnect(self) -> None:
        """Finishes what is queued and lets go of the file. The next job opens it again."""
        self.make_way()
        await self._reader.submit(self._disconnect)
        await self._writer.submit(self._disconnect)
        await self._reader.submit(self._stopgap.close)

    async def close(self) -> None:
        await self.disconnect()
        await self._writer.submit(self.owner.release)
        self._reader.close()
        self._writer.close()

    def _connection(self) -> Database:
        """Returns the calling thread's connection, which is opened on first use."""
        thread = threading.get_ident()
        if thread not in self._connections:
            with self._opening:
                self._stopgap.close()
                self._connections[thread] = self._open()
                self.is_only_readable = False
        return self._connections[thread]

    def _connection_if_room(self) -> Database | None:
        if self._stopgap.is_open:
            return None
        try:
            return self._connection()
        except (OSError, sqlite3.OperationalError) as error:
            if not (is_lack_of_space(error) and self.path.exists()):
                raise
        self.is_only_readable = True
        return None

    def _open(self) -> Database:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # An empty file where a library has been in use is damage, and must not pass for a first start.
        used_before = self.owner.folder.exists() and self.path.exists()
        db = connect(self.path)
        try:
            migrate(db, self.path, may_be_new=not used_before)
            use_write_ahead_log(db)
            remove_matching(self.path.parent, _LEFT_BY_A_KILL)
            self._unpack(db)
        except BaseException:
            db.close()
            raise
        return db

    def _unpack(self, db: Database) -> None:
        """Moves packed copies to their folder. If the disk fills up, the rest can be read where they are."""
        if not packing.has_packed(db):
            return
        with suppress(LibraryError), explained(self.path), without_overwriting(db):
            while packing.has_packed(db):
                with transaction(db):
                    packing.unpack_some(db)
            db.execute("VACUUM")  # Gives their room back.

    def _disconnect(self) -> None:
        db = self._connections.pop(threading.get_ident(), None)
        if db:
            db.close()
