"""The search index of saved pages, which is cut into shards: small SQLite files, filled one after another.

Deleted words stay in an FTS5 index until all of it is merged, and in its file until that is written anew.
With shards, a deletion does both only to the few megabytes that lie around its own pages.
"""

import json
import re
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from desktop_app.library.database import Database, connect, transaction
from desktop_app.library.index import separated
from desktop_app.library.pages import copy_folder
from desktop_app.model.errors import LibraryError
from desktop_app.model.pages.page import Page

SHARD_BYTES = 6_000_000
_BYTES_PER_CHARACTER = 2  # The text, and about as much again for its index.
_SIGNS_OF_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_SCHEMA = """
    CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5(
        text, name UNINDEXED, prefix = '2 3',
        tokenize = "unicode61 remove_diacritics 2 tokenchars '&+#%$€£¥'"
    )
"""
_PART = re.compile(r".{1,8000}(?:\n|\Z)|.{1,8000}\S{0,80}", re.DOTALL)
"""A page is indexed in parts, since the time to make a snippet grows with the length of its row."""


class DamagedShard(LibraryError):
    """A shard is damaged or is not there. It holds nothing that the pages' files do not."""

    def __init__(self, shard: int) -> None:
        super().__init__("The index of saved pages cannot be read, and could not be rebuilt. Try again.")
        self.shard = shard


def shard_for(db: Database, text: str) -> int:
    """Return the newest shard if it has room for `text`, or else the next."""
    newest: int = db.execute("SELECT coalesce(max(shard), 0) FROM pages").fetchone()[0]
    path = _path(db, newest)
    is_full = path.exists() and path.stat().st_size + _BYTES_PER_CHARACTER * len(text) > SHARD_BYTES
    return newest + 1 if is_full else newest


def put(db: Database, shard: int, name: str, text: str, *, may_be_there: bool) -> None:
    """Index the text of the page whose file is called `name`, which has its row and its file already."""
    try:
        with _opened(db, shard) as index, transaction(index):
            if may_be_there:
                index.execute("DELETE FROM search WHERE name = ?", (name,))
            _insert(index, name, text)
    except DamagedShard:
        rebuild(db, shard)


def erase(db: Database, shard: int, names: Collection[str]) -> None:
    """Take pages out of a shard, and leave no trace of them in it."""
    if not db.execute("SELECT 1 FROM pages WHERE shard = ?", (shard,)).fetchone():
        _remove(db, shard)
        return
    try:
        with _opened(db, shard) as index:
            with transaction(index):
                chosen = (json.dumps(list(names)),)
                index.execute("DELETE FROM search WHERE name IN (SELECT value FROM json_each(?))", chosen)
                index.execute("INSERT INTO search (search) VALUES ('optimize')")
            index.execute("VACUUM")
    except DamagedShard:
        rebuild(db, shard)


def rebuild(db: Database, shard: int) -> None:
    """Make a shard from the files of its pages, within a write transaction of `db`."""
    _remove(db, shard)
    rows = db.execute("SELECT * FROM pages WHERE shard = ? ORDER BY rowid", (shard,)).fetchall()
    if not rows:
        return
    path = _path(db, shard)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(connect(path)) as index, transaction(index):
        index.execute(_SCHEMA)
        for row in rows:
            name = copy_folder.page_name(*row)
            with suppress(msgspec.DecodeError, UnicodeError):  # The others can still be found.
                _insert(
                    index, name, msgspec.msgpack.decode(copy_folder.read(db, name) or b"", type=Page).text
                )


def shards(db: Database) -> list[int]:
    """List the shards, newest first."""
    return [shard for (shard,) in db.execute("SELECT DISTINCT shard FROM pages ORDER BY shard DESC")]


@contextmanager
def reading(db: Database, shard: int) -> Iterator[Database]:
    """Open a shard for searching. `Library.read` rebuilds one that is damaged, and asks again."""
    with _opened(db, shard) as index:
        index.row_factory = None
        index.execute("BEGIN")  # So that a deletion cannot come between a match and its snippet.
        yield index


@contextmanager
def _opened(db: Database, shard: int) -> Iterator[Database]:
    path = _path(db, shard)
    if not path.exists():
        raise DamagedShard(shard)
    try:
        with closing(connect(path)) as index:
            if not index.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise DamagedShard(shard)
            yield index
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _SIGNS_OF_DAMAGE:
            raise DamagedShard(shard) from error
        raise


def _insert(index: Database, name: str, text: str) -> None:
    parts = ((separated(part[0]), name) for part in _PART.finditer(text))
    index.executemany("INSERT INTO search VALUES (?, ?)", parts)


def _remove(db: Database, shard: int) -> None:
    path = _path(db, shard)
    path.unlink(missing_ok=True)
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)


def _path(db: Database, shard: int) -> Path:
    return copy_folder.of(db) / "index" / f"{shard}.db"
