"""Deleting conversations so that no byte of their text is left in the data folder."""

import json
from collections.abc import Collection, Iterable
from pathlib import Path
from sqlite3 import Row

from desktop_app.library.database import AUTOMATIC_BACKUPS, Database
from desktop_app.model.turn import new_id

_MERGE_PAGES = 400


def hide(db: Database, conversation_id: str, owner: str | None) -> None:
    """The first step, which None undoes. If the owner dies, the next start finishes the deletion."""
    db.execute("UPDATE conversations SET deleted_by = ? WHERE id = ?", (owner, conversation_id))


def erase(db: Database, conversation_ids: Collection[str]) -> None:
    """Removes the rows, and the copies that only they used. Traces stay until they are scrubbed."""
    chosen = "IN (SELECT value FROM json_each(?))"
    ids = (json.dumps(list(conversation_ids)),)
    used = db.execute(
        f"SELECT DISTINCT sha256 FROM turns JOIN turn_files ON turn_id = id WHERE conversation_id {chosen}",
        ids,
    ).fetchall()
    db.execute(f"DELETE FROM drafts WHERE conversation_id {chosen}", ids)
    db.execute(f"DELETE FROM conversations WHERE id {chosen}", ids)
    # A batch's row goes with its conversation. What it cost still counts against the cap.
    spent = db.execute(f"DELETE FROM batch_rows WHERE conversation_id {chosen} RETURNING usd, batch_id", ids)
    db.executemany("UPDATE batches SET deleted_usd = deleted_usd + ? WHERE id = ?", spent.fetchall())
    db.execute(f"UPDATE batch_rows SET outcome = NULL, stale = 1 WHERE earlier_id {chosen}", ids)
    _drop_unused(db, used)
    db.execute("INSERT INTO scrubs_due VALUES (?)", (new_id(),))


def erase_batch(db: Database, batch_id: str) -> None:
    key = (batch_id,)
    attached = db.execute("SELECT sha256 FROM batch_files WHERE batch_id = ?", key).fetchall()
    db.execute("DELETE FROM batches WHERE id = ?", key)
    erase(db, [row[0] for row in db.execute("SELECT id FROM conversations WHERE batch_id = ?", key)])
    _drop_unused(db, attached)


def _drop_unused(db: Database, hashes: Iterable[Row]) -> None:
    db.executemany(
        "DELETE FROM files WHERE sha256 = ?1 AND NOT EXISTS (SELECT 1 FROM turn_files WHERE sha256 = ?1)"
        " AND NOT EXISTS (SELECT 1 FROM batch_files WHERE sha256 = ?1)",
        hashes,
    )


def scrubs_due(db: Database) -> list[str]:
    return [row[0] for row in db.execute("SELECT id FROM scrubs_due")]


def merge_index(db: Database, *, first: bool) -> bool:
    """Deleted words stay in the index until it is merged. This is one short step; True when all is merged."""
    before = db.total_changes
    db.execute(
        "INSERT INTO search (search, rank) VALUES ('merge', ?)", (-_MERGE_PAGES if first else _MERGE_PAGES,)
    )
    return db.total_changes - before < 2


def finish_scrubbing(db: Database, library: Path, done: list[str]) -> None:
    """Empties the write-ahead log, and drops the backups of past upgrades, which hold the text too."""
    for backup in library.parent.glob(AUTOMATIC_BACKUPS):
        backup.unlink(missing_ok=True)
    was_blocked = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    if not was_blocked:
        db.executemany("DELETE FROM scrubs_due WHERE id = ?", [(each,) for each in done])
