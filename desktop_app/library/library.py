"""Holds the library open, and runs the package's plain functions of a connection off the event loop."""

import asyncio
import os
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from desktop_app.library import upgrading
from desktop_app.library.database import (
    FILE_NAME,
    Database,
    checked_version,
    connect,
    explained,
    is_lack_of_space,
    migrate,
    transaction,
    use_write_ahead_log,
)
from desktop_app.library.descriptors import Descriptors
from desktop_app.library.owners import Owner
from desktop_app.library.pages import page_index
from desktop_app.library.schema import MIGRATIONS
from desktop_app.library.stopgap import Stopgap
from desktop_app.model.errors import LibraryError
from desktop_app.system.threads import Lane

P = ParamSpec("P")
T = TypeVar("T")


class Library:
    """Gives access to the SQLite file that holds everything the user has saved.

    Callers pass a function of a connection to `read`, `write` or `maintain`, and await its result.
    One thread writes and one reads, so a slow write never delays a search or a click.
    """

    def __init__(self, folder: Path, on_upgrade: Callable[[str], None] = lambda news: None) -> None:
        """`on_upgrade` is told how the upgrade of an older library is going, and "" when it is over."""
        self._on_upgrade, self._upgrade_news = on_upgrade, ""
        self._loop: asyncio.AbstractEventLoop | None = None
        self.path = folder / FILE_NAME
        self.owner = Owner(folder / "owners")
        self.descriptors = Descriptors(self.path)
        self._writes = 0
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
        """Run `change` in one transaction. It is queued at once, so writes land in calling order."""

        def run() -> T:
            with explained(self.path):
                db = self._connection()
                with suppress(OSError):
                    os.utime(self.owner.folder)  # For `watch_for_writers` in other processes.
                with transaction(db):
                    self.owner.hold()
                    return change(db, *args, **kwargs)

        self._writes += 1
        return self._submit(self._writer, run)

    def make_way(self) -> None:
        """Announce a write, so that long upkeep gives way to what must come before it."""
        self._writes += 1

    def watch_for_writers(self) -> Callable[[], bool]:
        """Return a test of whether any process has wanted to write since now."""

        def signs() -> tuple[int, int]:
            folder = self.owner.folder
            return self._writes, folder.stat().st_mtime_ns if folder.exists() else 0

        before = signs()
        return lambda: signs() != before

    def maintain(
        self, job: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """Run a job that cannot be inside a transaction, in turn with the writes."""

        def run() -> T:
            with explained(self.path):
                return job(self._connection(), *args, **kwargs)

        return self._submit(self._writer, run)

    def read(
        self, query: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """Run `query` on the reading thread, where it sees one consistent state of the library."""

        def run() -> T:
            with explained(self.path):
                if (db := self._connection_if_room()) is None:
                    return self._stopgap.read(lambda db: query(db, *args, **kwargs))
                rebuilt: set[int] = set()
                while True:
                    try:
                        with transaction(db, "DEFERRED"):
                            return query(db, *args, **kwargs)
                    except page_index.DamagedShard as damage:
                        if damage.shard in rebuilt:
                            raise
                        rebuilt.add(damage.shard)
                        with closing(connect(self.path)) as writer, transaction(writer):
                            page_index.rebuild(writer, damage.shard)

        return self._submit(self._reader, run)

    async def read_latest(
        self, query: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Read after the queued writes, and again for as long as more are queued meanwhile."""
        while True:
            writes = self._writes
            await self.outside_version()
            found = await self.read(query, *args, **kwargs)
            if writes == self._writes:
                return found

    def outside_version(self) -> asyncio.Future[int]:
        """Return a number that changes when another connection commits, after the writes that are queued."""

        def run() -> int:
            with explained(self.path):
                db = self._connection_if_room()
                return int(db.execute("PRAGMA data_version").fetchone()[0]) if db else 0

        return self._submit(self._writer, run)

    async def disconnect(self) -> None:
        """Finish what is queued and let go of the file. The next job opens it again."""
        self.make_way()
        await self._reader.submit(self._disconnect)
        await self._writer.submit(self._disconnect)

    async def close(self) -> None:
        await self.disconnect()
        await self._writer.submit(self.owner.release)
        self._reader.close()
        self._writer.close()

    def _submit(self, lane: Lane, job: Callable[[], T]) -> asyncio.Future[T]:
        self._loop = asyncio.get_running_loop()
        return lane.submit(job)

    def _connection(self) -> Database:
        """Return the calling thread's connection, which is opened on first use."""
        thread = threading.get_ident()
        if thread not in self._connections:
            with self._opening:
                self._stopgap.close()
                self._connections[thread] = self._open()
                self.descriptors.lock()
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
            if 0 < checked_version(db, self.path, may_be_new=not used_before) < len(MIGRATIONS):
                self._tell(upgrading.UPGRADING)
            migrate(db, self.path, may_be_new=not used_before)
            use_write_ahead_log(db)
            with suppress(LibraryError), explained(self.path):  # On a full disk, the rest is left for later.
                upgrading.finish(db, self._tell)
                if self._upgrade_news and upgrading.is_rewrite_due(db):
                    upgrading.rewrite(db)
        except BaseException:
            db.close()
            raise
        finally:
            self._tell("")
        return db

    def _tell(self, news: str) -> None:
        if self._loop and news != self._upgrade_news:
            self._upgrade_news = news
            self._loop.call_soon_threadsafe(self._on_upgrade, news)

    def _disconnect(self) -> None:
        """Close the calling thread's connection, and with the last one all else that holds the file."""
        with self._opening:
            db = self._connections.pop(threading.get_ident(), None)
            if not self._connections:
                self.descriptors.unlock()
            if db:
                db.close()
            if not self._connections:
                self._stopgap.close()
                self.descriptors.close()
