"""Backs the library up, and restores from a backup without losing anything newer."""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from desktop_app.library import index
from desktop_app.library.database import (
    Database,
    checked_version,
    connect,
    copy_to,
    explained,
    migrate,
    transaction,
)
from desktop_app.model.errors import DamagedLibrary, LibraryError
from desktop_app.model.ids import new_id

_NOT_COPIED = ("entries", "search", "scrubs_due", "sqlite_")


def back_up(library: Path, destination: Path) -> None:
    """Copies the library on a connection of its own, so that answers go on being saved meanwhile."""
    if destination.exists() and destination.samefile(library):
        raise LibraryError("That is the library itself. Choose another name for the backup.")
    with explained(destination), closing(connect(library)) as db:
        copy_to(db, destination)


def restore(db: Database, library: Path, backup: Path) -> int:
    """Adds what the library lacks, and returns how many conversations came back. `backup` is only read."""
    with tempfile.TemporaryDirectory(dir=library.parent, prefix="restoring-") as scratch:
        upgraded = Path(scratch, "backup.db")
        _copy_checked(backup, upgraded)
        db.execute("ATTACH ? AS backup", (str(upgraded),))
        try:
            with transaction(db):
                return _merge(db)
        finally:
            db.execute("DETACH backup")


def set_aside(library: Path) -> Path:
    """Moves a damaged library out of the way, so that a new one can begin."""
    kept = library.with_name(f"library.damaged-{new_id()}.db")
    with explained(library):
        for suffix in ("-wal", "-shm", ""):
            part = library.with_name(library.name + suffix)
            if part.exists():
                part.rename(kept.with_name(kept.name + suffix))
    return kept


def _copy_checked(backup: Path, upgraded: Path) -> None:
    if not backup.is_file():
        raise LibraryError(f"There is no file {backup}.")
    with explained(backup):
        with closing(sqlite3.connect(f"{backup.resolve().as_uri()}?mode=ro", uri=True)) as source:
            if source.execute("PRAGMA quick_check").fetchone()[0] != "ok":
                raise DamagedLibrary(backup)
            checked_version(source, backup, may_be_new=False)
            copy_to(source, upgraded)
        with closing(connect(upgraded)) as copy:
            migrate(copy, upgraded, may_be_new=False)


def _merge(db: Database) -> int:
    count = "SELECT count(*) FROM main.conversations"
    before: int = db.execute(count).fetchone()[0]
    db.execute("PRAGMA defer_foreign_keys = ON")
    db.execute("UPDATE backup.conversations SET deleted_by = NULL")
    # Whoever was at work when the backup was made is not working on these rows.
    for column in ("answered_by", "checked_by"):
        db.execute(f"UPDATE backup.turns SET {column} = 'backup' WHERE {column} IS NOT NULL")
    for (table,) in db.execute("SELECT name FROM main.sqlite_schema WHERE type = 'table'").fetchall():
        if not table.startswith(_NOT_COPIED):
            db.execute(f"INSERT OR IGNORE INTO main.{table} SELECT * FROM backup.{table} ORDER BY rowid")
    missing = db.execute(
        "SELECT subject, conversation_id, turn_id, sha256, json_group_array(text)"
        " FROM backup.entries JOIN backup.search ON search.rowid = id"
        " WHERE subject NOT IN (SELECT subject FROM main.entries) GROUP BY subject ORDER BY min(id)"
    )
    for subject, conversation_id, turn_id, sha256, texts in missing:
        index.put(db, subject, json.loads(texts), conversation_id, turn_id, sha256)
    after: int = db.execute(count).fetchone()[0]
    return after - before
