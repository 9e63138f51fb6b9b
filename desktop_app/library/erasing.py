"""Deletes conversations, batches and any other holder.

A deletion goes in steps. `hide` takes it out of sight, and can be undone. `erase` removes its rows and notes
that a scrub is due. What a holder kept goes with its row, by the schema's triggers: annotations, search
entries, and the files that no other holder keeps. `scrubbing` then removes the traces.
"""

import json
from collections.abc import Collection

from desktop_app.library import conversations
from desktop_app.library.database import Database
from desktop_app.library.snapshots import Snapshot
from desktop_app.model.ids import new_id

_CHOSEN = "IN (SELECT value FROM json_each(?))"
_ASKED_AGAIN = """
    WITH RECURSIVE family (id) AS (
        SELECT value FROM json_each(?1)
        UNION SELECT conversations.id FROM family JOIN conversations ON again_of_conversation = family.id
    )
    SELECT id FROM family WHERE id NOT IN (SELECT value FROM json_each(?1))
"""


def hide(db: Database, conversation_id: str, owner: str | None) -> None:
    """Hide a conversation, or show it again if `owner` is None.

    If the owner dies, the next start finishes the deletion.
    """
    db.execute("UPDATE conversations SET deleted_by = ? WHERE id = ?", (owner, conversation_id))


def hide_batch(db: Database, batch_id: str, owner: str) -> None:
    """Hide a batch and its conversations. Their mark is the batch's id, so they share its fate."""
    db.execute("UPDATE batches SET deleted_by = ?, run_by = NULL WHERE id = ?", (owner, batch_id))
    db.execute(
        "UPDATE conversations SET deleted_by = ?1 WHERE batch_id = ?1 AND deleted_by IS NULL", (batch_id,)
    )


def unhide_batch(db: Database, batch_id: str) -> None:
    db.execute("UPDATE batches SET deleted_by = NULL WHERE id = ?", (batch_id,))
    db.execute("UPDATE conversations SET deleted_by = NULL WHERE deleted_by = ?", (batch_id,))


def erase(db: Database, conversation_ids: Collection[str]) -> None:
    """Remove the rows, copies of them, and files that only they used. Traces stay until scrubbed."""
    ids = (json.dumps(list(conversation_ids)),)
    for (copied_into,) in db.execute(_ASKED_AGAIN, ids).fetchall():
        _erase_context(db, copied_into, conversation_ids)
    db.execute(f"DELETE FROM drafts WHERE conversation_id {_CHOSEN}", ids)
    db.execute(f"DELETE FROM conversations WHERE id {_CHOSEN}", ids)
    # A batch's row goes with its conversation. What it cost still counts against the cap.
    spent = db.execute(f"SELECT usd, batch_id FROM batch_rows WHERE conversation_id {_CHOSEN}", ids)
    db.executemany("UPDATE batches SET deleted_usd = deleted_usd + ? WHERE id = ?", spent.fetchall())
    db.execute(f"DELETE FROM batch_rows WHERE conversation_id {_CHOSEN}", ids)
    db.execute(f"UPDATE batch_rows SET outcome = NULL, stale = 1 WHERE earlier_id {_CHOSEN}", ids)
    note_traces(db)


def erase_batch(db: Database, batch_id: str) -> None:
    erase_holder(db, batch_id)
    erase(db, [row[0] for row in db.execute("SELECT id FROM conversations WHERE batch_id = ?", (batch_id,))])


def erase_holder(db: Database, holder_id: str) -> None:
    """Remove a holder's row from its table, whichever that is, and all that it kept."""
    for (table,) in db.execute(
        "SELECT name FROM holders JOIN sqlite_master ON name = kind WHERE id = ?", (holder_id,)
    ).fetchall():
        db.execute(f"DELETE FROM {table} WHERE id = ?", (holder_id,))
    note_traces(db)


def note_traces(db: Database) -> None:
    """Note that a scrub is due."""
    db.execute("INSERT INTO scrubs_due VALUES (?)", (new_id(),))


def _erase_context(db: Database, conversation_id: str, originals: Collection[str]) -> None:
    """Remove the turns that Ask again copied from `originals`."""
    conversation = conversations.load(db, conversation_id, even_hidden=True)
    turns = conversation.turns.values()
    copied = {turn.id for turn in turns if not set(turn.copied_from).isdisjoint(originals)}
    if not copied:
        return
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
