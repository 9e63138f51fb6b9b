"""The search index of saved pages, which is cut into shards: small SQLite files, filled one after another.

Deleted words stay in an FTS5 index until all of it is merged, and in its file until that is written anew.
With shards, a deletion does both only to the few megabytes that lie around its own pages.
"""

import json
import re
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from desktop_app.library import copy_folder
from desktop_app.library.database import Database, connect, transaction
from desktop_app.library.index import separated

SHARD_BYTES = 6_000_000
_BYTES_PER_CHARACTER = 2  # The text, and about as much again for its index.
_SCHEMA = """
    CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5(
        text, name UNINDEXED, prefix = '2 3',
        tokenize = "unicode61 remove_diacritics 2 tokenchars '&+#%$€£¥'"
    )
"""
_PART = re.compile(r".{1,8000}(?:\n|\Z)|.{1,8000}\S{0,80}", re.DOTALL)
"""A page is indexed in parts, since the time to make a snippet grows with the length of its row."""


def shard_for(db: Database, text: str) -> int:
    """Return the newest shard if it has room for `text`, or else the next."""
    newest: int = db.execute("SELECT coalesce(max(shard), 0) FROM pages").fetchone()[0]
    path = _path(db, newest)
    is_full = path.exists() and path.stat().st_size + _BYTES_PER_CHARACTER * len(text) > SHARD_BYTES
    return newest + 1 if is_full else newest


def put(db: Database, shard: int, name: str, text: str, *, may_be_there: bool) -> None:
    """Index the text of the page whose file is called `name`."""
    path = _path(db, shard)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with closing(connect(path)) as index, transaction(index):
        index.execute(_SCHEMA)
        if may_be_there:
            index.execute("DELETE FROM search WHERE name = ?", (name,))
        parts = ((separated(part[0]), name) for part in _PART.finditer(text))
        index.executemany("INSERT INTO search VALUES (?, ?)", parts)


def erase(db: Database, shard: int, names: Collection[str]) -> None:
    """Take pages out of a shard, and leave no trace of them in it."""
    path = _path(db, shard)
    if not db.execute("SELECT 1 FROM pages WHERE shard = ?", (shard,)).fetchone():
        path.unlink(missing_ok=True)
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
        return
    with closing(connect(path)) as index:
        with transaction(index):
            index.execute(_SCHEMA)
            chosen = (json.dumps(list(names)),)
            index.execute("DELETE FROM search WHERE name IN (SELECT value FROM json_each(?))", chosen)
            index.execute("INSERT INTO search (search) VALUES ('optimize')")
        index.execute("VACUUM")


def shards(db: Database) -> list[int]:
    """List the shards, newest first."""
    return [shard for (shard,) in db.execute("SELECT DISTINCT shard FROM pages ORDER BY shard DESC")]


@contextmanager
def reading(db: Database, shard: int) -> Iterator[Database | None]:
    """Open a shard for searching. It is None if a deletion has just removed it."""
    path = _path(db, shard)
    if not path.exists():
        yield None
        return
    with closing(sqlite3.connect(path, timeout=30)) as index:
        index.execute("BEGIN")  # So that a deletion cannot come between a match and its snippet.
        yield index if index.execute("SELECT 1 FROM sqlite_master").fetchone() else None


def _path(db: Database, shard: int) -> Path:
    return copy_folder.of(db) / "index" / f"{shard}.db"
