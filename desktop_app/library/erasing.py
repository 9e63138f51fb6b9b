"""Deletes conversations so that no byte of their text is left in the data folder.

A deletion goes in steps. `hide` takes a conversation out of sight, and can be undone. `erase` removes
its rows and notes that a scrub is due. Scrubbing then removes the traces: `merge_index` those in the
search index, `compacting` those in the file, and `finish_scrubbing` those in the log and old backups.
"""

import json
from collections.abc import Collection, Iterable
from pathlib import Path
from sqlite3 import Row

from desktop_app.library import conversations
from desktop_app.library.database import AUTOMATIC_BACKUPS, Database
from desktop_app.library.snapshots import Snapshot
from desktop_app.model.ids import new_id

_MERGE_PAGES = 400
_CHOSEN = "IN (SELECT value FROM json_each(?))"
_ASKED_AGAIN = """
    WITH RECURSIVE family (id) AS (
        SELECT value FROM json_each(?1)
        UNION SELECT conversations.id FROM family JOIN conversations ON again_of_conversation = family.id
    )
    SELECT id FROM family WHERE id NOT IN (SELECT value FROM json_each(?1))
"""


def hide(db: Database, conversation_id: str, owner: str | None) -> None:
    """Hides a conversation, or shows it again if `owner` is None.

    If the owner dies, the next start finishes the deletion.
    """
    db.execute("UPDATE conversations SET deleted_by = ? WHERE id = ?", (owner, conversation_id))


def erase(db: Database, conversation_ids: Collection[str]) -> None:
    """Removes the rows, copies of them, and files that only they used. Traces stay until scrubbed."""
    ids = (json.dumps(list(conversation_ids)),)
    used = db.execute(
        f"SELECT DISTINCT sha256 FROM turns JOIN turn_files ON turn_id = id WHERE conversation_id {_CHOSEN}",
        ids,
    ).fetchall()
    for (copied_into,) in db.execute(_ASKED_AGAIN, ids).fetchall():
        used += _erase_context(db, copied_into, conversation_ids)
    db.execute(f"DELETE FROM drafts WHERE conversation_id {_CHOSEN}", ids)
    db.execute(f"DELETE FROM conversations WHERE id {_CHOSEN}", ids)
    # A batch's row goes with its conversation. What it cost still counts against the cap.
    spent = db.execute(f"DELETE FROM batch_rows WHERE conversation_id {_CHOSEN} RETURNING usd, batch_id", ids)
    db.executemany("UPDATE batches SET deleted_usd = deleted_usd + ? WHERE id = ?", spent.fetchall())
    db.execute(f"UPDATE batch_rows SET outcome = NULL, stale = 1 WHERE earlier_id {_CHOSEN}", ids)
    _drop_unused(db, used)
    db.execute("INSERT INTO scrubs_due VALUES (?)", (new_id(),))


def erase_batch(db: Database, batch_id: str) -> None:
    key = (batch_id,)
    attached = db.execute("SELECT sha256 FROM batch_files WHERE batch_id = ?", key).fetchall()
    db.execute("DELETE FROM batches WHERE id = ?", key)
    erase(db, [row[0] for row in db.execute("SELECT id FROM conversations WHERE batch_id = ?", key)])
    _drop_unused(db, attached)


def _erase_context(db: Database, conversation_id: str, originals: Collection[str]) -> list[Row]:
    """Removes the turns that Ask again copied from `originals`. Returns the hashes of their files."""
    conversation = conversations.load(db, conversation_id, even_hidden=True)
    turns = conversation.turns.values()
    copied = {turn.id for turn in turns if not set(turn.copied_from).isdisjoint(originals)}
    if not copied:
        return []
    kept, cited = [turn for turn in turns if turn.id not in copied], set()
    for turn in kept:
        sources = [citation.source for citation in conversation.answer(turn).citations]
        cited |= {source.key for source in sources}
        # An attached file stays with an answer that cites it.
        files = (source.attachment for source in sources if source.attachment)
        attachments = tuple(dict.fromkeys((*turn.attachments, *files)))
        if attachments != turn.attachments:
            turn.attachments = attachments
            conversations.save_turn(db, Snapshot.of(conversation, turn))
    ids = (json.dumps(list(copied)),)
    used = db.execute(f"SELECT sha256 FROM turn_files WHERE turn_id {_CHOSEN}", ids).fetchall()
    db.execute(
        f"DELETE FROM entries WHERE conversation_id = ? AND turn_id {_CHOSEN}", (conversation_id, *ids)
    )
    db.execute(f"DELETE FROM turns WHERE id {_CHOSEN}", ids)
    db.execute(
        f"DELETE FROM numbers WHERE conversation_id = ? AND source NOT {_CHOSEN}",
        (conversation_id, json.dumps(list(cited))),
    )
    if kept:
        tip = conversation.tip if conversation.tip in kept else None
        conversations.set_tip(db, conversation_id, (tip or kept[-1]).id)
    else:
        db.execute("DELETE FROM conversations WHERE id = ?", (conversation_id,))
    return used


def _drop_unused(db: Database, hashes: Iterable[Row]) -> None:
    db.executemany(
        "DELETE FROM files WHERE sha256 = ?1 AND NOT EXISTS (SELECT 1 FROM turn_files WHERE sha256 = ?1)"
        " AND NOT EXISTS (SELECT 1 FROM batch_files WHERE sha256 = ?1)",
        hashes,
    )


def scrubs_due(db: Database) -> list[str]:
    return [row[0] for row in db.execute("SELECT id FROM scrubs_due")]


def merge_index(db: Database, *, first: bool) -> bool:
    """Takes one short step of merging the index, and returns whether all is merged.

    Deleted words stay in the index until then.
    """
    before = db.total_changes
    db.execute(
        "INSERT INTO search (search, rank) VALUES ('merge', ?)", (-_MERGE_PAGES if first else _MERGE_PAGES,)
    )
    return db.total_changes - before < 2


def finish_scrubbing(db: Database, library: Path, done: list[str]) -> bool:
    """Empties the write-ahead log, and drops the backups of past upgrades, which hold the text too.

    Returns False if another process's reading kept the log from being emptied.
    """
    for backup in library.parent.glob(AUTOMATIC_BACKUPS):
        backup.unlink(missing_ok=True)
    was_blocked = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    if not was_blocked:
        db.executemany("DELETE FROM scrubs_due WHERE id = ?", [(each,) for each in done])
    return not was_blocked
