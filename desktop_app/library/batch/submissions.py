"""The rows of a batch that are with the service's queue. Each step is one transaction."""

from collections.abc import Iterable, Sequence

import msgspec

from desktop_app.library import annotations, conversations
from desktop_app.library.database import Database
from desktop_app.library.snapshots import Snapshot
from desktop_app.library.spending import ledger
from desktop_app.model.batch.batch import Row, Submission
from desktop_app.model.conversation import Conversation
from desktop_app.model.jobs import State
from desktop_app.model.pages.page import PageFile
from desktop_app.model.turn import Turn


def announce(db: Database, submission: Submission, rows: Iterable[Row]) -> None:
    """Mark the rows before the request leaves. If we die before its reply, they stay unconfirmed."""
    db.executemany(
        "UPDATE batch_rows SET state = ?, tranche_id = ? WHERE conversation_id = ?",
        [(State.UNCONFIRMED, submission.id, row.conversation_id) for row in rows],
    )


def confirm(db: Database, batch_id: str, submission: Submission) -> None:
    db.execute(
        "INSERT INTO tranches VALUES (?, ?, ?)", (submission.id, batch_id, msgspec.json.encode(submission))
    )
    db.execute("UPDATE batch_rows SET state = ? WHERE tranche_id = ?", (State.QUEUED, submission.id))


def close(db: Database, submission: Submission, rest: State) -> None:
    """Forget a submission, and put the rows that got no result in the state `rest`."""
    release_all(db, submission, rest)
    db.execute("DELETE FROM tranches WHERE id = ?", (submission.id,))


def outstanding(db: Database, batch_id: str) -> list[Submission]:
    stored = db.execute("SELECT record FROM tranches WHERE batch_id = ? ORDER BY rowid", (batch_id,))
    return [msgspec.json.decode(record, type=Submission) for (record,) in stored]


def has_rows(db: Database, submission: Submission) -> bool:
    """Say whether any row still awaits its result from this submission."""
    return bool(db.execute("SELECT 1 FROM batch_rows WHERE tranche_id = ?", (submission.id,)).fetchone())


def release_all(db: Database, submission: Submission, state: State) -> None:
    query = "UPDATE batch_rows SET state = ?, tranche_id = NULL WHERE tranche_id = ?"
    db.execute(query, (state, submission.id))


def batches_to_collect(db: Database) -> list[str]:
    """List the batches with a submission that is still to be collected, or deleted at the service."""
    query = "SELECT DISTINCT batch_id FROM tranches JOIN batches ON batches.id = batch_id"
    return [batch_id for (batch_id,) in db.execute(f"{query} WHERE deleted_by IS NULL")]


def release(db: Database, submission: Submission, conversation_id: str, state: State) -> bool:
    """Take a row out of the queue. False if it has been collected before, or deleted."""
    query = "UPDATE batch_rows SET state = ?, tranche_id = NULL WHERE conversation_id = ? AND tranche_id = ?"
    return bool(db.execute(query, (state, conversation_id, submission.id)).rowcount)


def land(
    db: Database, submission: Submission, new: Conversation, turn: Turn, files: Sequence[PageFile], owner: str
) -> bool:
    """Save a result once, however often it is collected. `new` is for a row that has no conversation yet."""
    ledger.record(db, turn.charges)
    hidden = db.execute("SELECT 1 FROM conversations WHERE id = ? AND deleted_by IS NOT NULL", (new.id,))
    if hidden.fetchone():
        release(db, submission, new.id, State.HIDDEN)
    if not release(db, submission, new.id, State.ANSWERING):
        return False
    conversation = conversations.load(db, new.id) if conversations.exists(db, new.id) else new
    snapshot = Snapshot.of(conversation, turn)
    conversations.begin_turn(db, conversation, snapshot, files, owner)
    conversations.save_turn(db, snapshot)
    annotations.put(db, turn.id, turn.reviews)
    conversations.set_checker(db, turn.id, owner)
    return True
