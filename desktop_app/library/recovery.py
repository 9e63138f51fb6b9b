"""Finds the work of processes that died."""

from collections.abc import Callable

from desktop_app.library import conversations, erasing
from desktop_app.library.database import Database
from desktop_app.library.owners import Owner
from desktop_app.library.snapshots import Snapshot
from desktop_app.model.turn import Status, Turn


def has_work_of_others(db: Database, owner: Owner) -> bool:
    query = """
        SELECT 1 FROM turns WHERE answered_by IS NOT NULL AND answered_by != ?1
        UNION ALL SELECT 1 FROM conversations WHERE deleted_by IS NOT NULL AND deleted_by != ?1
            AND deleted_by IS NOT batch_id
        UNION ALL SELECT 1 FROM memos WHERE deleted_by != ?1
        UNION ALL SELECT 1 FROM batches WHERE run_by != ?1 OR deleted_by != ?1
    """
    return db.execute(query, (owner.id,)).fetchone() is not None


def settle_abandoned(db: Database, owner: Owner, end: Callable[[Turn], None]) -> bool:
    """Finish the deletions of dead processes, end their answers with `end`, and free their batches.

    Returns whether there was any such work.
    """
    living = owner.living()
    # One that has rows at the service waits for a process that can withdraw them.
    queued = {batch_id for (batch_id,) in db.execute("SELECT batch_id FROM tranches")}
    deleted_batches = [each for each in half_deleted_batches(db, owner) if each not in queued]
    for batch_id in deleted_batches:
        erasing.erase_batch(db, batch_id)
    hidden = db.execute(
        "SELECT id, deleted_by FROM conversations WHERE deleted_by IS NOT NULL AND deleted_by IS NOT batch_id"
    ).fetchall()
    deleted = [each for each, by in hidden if by not in living]
    if deleted:
        erasing.erase(db, deleted)
    hidden = db.execute("SELECT id, deleted_by FROM memos WHERE deleted_by IS NOT NULL").fetchall()
    for memo_id in [each for each, by in hidden if by not in living]:
        erasing.erase_holder(db, memo_id)
        deleted.append(memo_id)
    running = db.execute("SELECT conversation_id, id, answered_by FROM turns WHERE answered_by IS NOT NULL")
    abandoned = [row for row in running.fetchall() if row["answered_by"] not in living]
    for conversation_id, turn_id, _ in abandoned:
        if not conversations.exists(db, conversation_id):
            continue
        conversation = conversations.load(db, conversation_id)
        turn = conversation.turns[turn_id]
        if turn.status is Status.ANSWERING:
            end(turn)
            conversations.save_turn(db, Snapshot.of(conversation, turn))
        else:  # Its record is damaged, and stays as it is.
            db.execute("UPDATE turns SET answered_by = NULL WHERE id = ?", (turn_id,))
    claimed = db.execute("SELECT id, run_by FROM batches WHERE run_by IS NOT NULL").fetchall()
    left = [(each,) for each, by in claimed if by not in living]
    db.executemany("UPDATE batches SET run_by = NULL WHERE id = ?", left)
    return bool(deleted or deleted_batches or abandoned or left)


def has_batches_to_resume(db: Database) -> bool:
    """Say whether any batch has rows with the service's queue, or is being deleted."""
    return db.execute("SELECT 1 FROM tranches").fetchone() is not None or has_hidden_batches(db)


def has_hidden_batches(db: Database) -> bool:
    return db.execute("SELECT 1 FROM batches WHERE deleted_by IS NOT NULL").fetchone() is not None


def half_deleted_batches(db: Database, owner: Owner) -> list[str]:
    """List the batches that were hidden by a process that died before it erased them."""
    hidden = db.execute("SELECT id, deleted_by FROM batches WHERE deleted_by IS NOT NULL").fetchall()
    living = owner.living() if hidden else set()
    return [each for each, by in hidden if by not in living]


def has_unfinished_checks(db: Database) -> bool:
    return db.execute("SELECT 1 FROM turns WHERE checked_by IS NOT NULL").fetchone() is not None


def has_unchecked_memos(db: Database) -> bool:
    return db.execute("SELECT 1 FROM memos WHERE checked_by IS NOT NULL").fetchone() is not None


def adopt_checks(db: Database, owner: Owner, batch_id: str | None = None) -> list[tuple[str, str]]:
    """Take over the turns whose pages were left unchecked. Return each one's conversation id and id."""
    living = owner.living()
    waiting = db.execute(
        "SELECT conversation_id, id, checked_by FROM turns WHERE checked_by IS NOT NULL"
        " AND (?1 IS NULL OR (SELECT batch_id FROM conversations WHERE id = conversation_id) = ?1)",
        (batch_id,),
    )
    adopted = [
        (conversation_id, turn_id) for conversation_id, turn_id, by in waiting.fetchall() if by not in living
    ]
    for _, turn_id in adopted:
        conversations.set_checker(db, turn_id, owner.id)
    return [each for each in adopted if conversations.exists(db, each[0])]
