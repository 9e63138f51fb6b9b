"""The open library. Its other modules are plain functions of a connection, which this runs off the loop."""

import asyncio
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from desktop_app.library.database import (
    FILE_NAME,
    Database,
    connect,
    explained,
    migrate,
    transaction,
    use_write_ahead_log,
)
from desktop_app.library.owners import Owner
from desktop_app.system.threads import Lane

P = ParamSpec("P")
T = TypeVar("T")


class Library:
    """One thread writes and one reads, so a slow write never delays a search or a click."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.owner = Owner(folder / "owners")
        self.writes = 0
        """How many have been queued or announced."""
        self._writer, self._reader = Lane(), Lane()
        self._connections: dict[int, Database] = {}
        self._opening = threading.Lock()

    def write(
        self, change: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """One transaction. It is queued at once, so writes land in the order in which they were called."""

        def run() -> T:
            with explained(self.path), transaction(db := self._connection()):
                self.owner.hold()
                return change(db, *args, **kwargs)

        self.writes += 1
        return self._writer.submit(run)

    def make_way(self) -> None:
        """Announce a write, so that long upkeep gives way to what must come before it."""
        self.writes += 1

    def maintain(
        self, job: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """In turn with the writes, for a job that cannot run inside a transaction."""

        def run() -> T:
            with explained(self.path):
                return job(self._connection(), *args, **kwargs)

        return self._writer.submit(run)

    def read(
        self, query: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        def run() -> T:
            with explained(self.path), transaction(db := self._connection(), "DEFERRED"):
                return query(db, *args, **kwargs)

        return self._reader.submit(run)

    async def disconnect(self) -> None:
        """Finishes what is queued and lets go of the file. The next job opens it again."""
        self.make_way()
        await self._reader.submit(self._disconnect)
        await self._writer.submit(self._disconnect)

    async def close(self) -> None:
        await self.disconnect()
        await self._writer.submit(self.owner.release)
        self._reader.close()
        self._writer.close()

    def _connection(self) -> Database:
        """That of the calling thread."""
        thread = threading.get_ident()
        if thread not in self._connections:
            with self._opening:
                self._connections[thread] = self._open()
        return self._connections[thread]

    def _open(self) -> Database:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # An empty file where a library has been in use is damage, and must not pass for a first start.
        used_before = self.owner.folder.exists() and self.path.exists()
        db = connect(self.path)
        try:
            migrate(db, self.path, may_be_new=not used_before)
            use_write_ahead_log(db)
        except BaseException:
            db.close()
            raise
        return db

    def _disconnect(self) -> None:
        if db := self._connections.pop(threading.get_ident(), None):
            db.close()
