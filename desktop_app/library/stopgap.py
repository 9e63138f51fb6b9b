"""Reads a library that cannot be opened in the usual way, because the disk is full.

Opening usually writes: SQLite makes its shared-memory file, and an older library is backed up and upgraded.
Here SQLite keeps that file in memory, and the upgrade is made in a transaction that stays in memory and is
never committed. Both keep other processes out, so the library is let go as soon as the reading pauses.
"""

import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from desktop_app.library.database import Database, checked_version, is_lack_of_space, take_steps
from desktop_app.library.schema import MIGRATIONS

T = TypeVar("T")

_IDLE_SECONDS = 1.0


class Stopgap:
    """Runs queries on the library without writing a byte."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._db: Database | None = None
        self._lock = threading.Lock()
        self._idle: threading.Timer | None = None

    @property
    def is_open(self) -> bool:
        return self._db is not None

    def read(self, query: Callable[[Database], T]) -> T:
        with self._lock:
            if self._idle:
                self._idle.cancel()
            self._db = self._db or self._open()
            try:
                return query(self._db)
            finally:
                self._idle = threading.Timer(_IDLE_SECONDS, self.close)
                self._idle.daemon = True
                self._idle.start()

    def close(self) -> None:
        with self._lock:
            if self._idle:
                self._idle.cancel()
            if self._db:
                self._db.close()
                self._db = None

    def _open(self) -> Database:
        try:
            return self._connect("NORMAL")
        except sqlite3.OperationalError as error:
            if not is_lack_of_space(error):
                raise
        return self._connect("EXCLUSIVE")  # This mode needs no shared-memory file.

    def _connect(self, locking: str) -> Database:
        db = sqlite3.connect(self._path, timeout=30, isolation_level=None, check_same_thread=False)
        db.row_factory = sqlite3.Row
        try:
            db.executescript(
                f"PRAGMA locking_mode = {locking}; PRAGMA cache_spill = OFF; PRAGMA temp_store = MEMORY;"
                " PRAGMA secure_delete = OFF; PRAGMA foreign_keys = ON"
            )
            if checked_version(db, self._path, may_be_new=True) < len(MIGRATIONS):
                if db.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
                    db.execute("PRAGMA journal_mode = MEMORY")
                db.execute("BEGIN IMMEDIATE")
                take_steps(db)
            else:
                db.execute("BEGIN")
        except BaseException:
            db.close()
            raise
        return db
