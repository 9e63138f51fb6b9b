"""Writing and reading whole conversations, turn by turn."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from sqlite3 import Row

import msgspec

from desktop_app.library import annotations, index
from desktop_app.library.database import Database, stamp
from desktop_app.library.pages import copies, fetched
from desktop_app.library.snapshots import ReviewCounts, Snapshot, record_of
from desktop_app.library.spending import ledger
from desktop_app.model.claims import ANNOTATIONS, Annotations
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import NotInLibrary, QuotetrailError
from desktop_app.model.ids import now
from desktop_app.model.pages.page import PageFile
from desktop_app.model.problems import Problem
from desktop_app.model.turn import Status, Turn

_DAMAGED = Problem(
    "The saved record of this answer is damaged. It has been left as it is: ask again to replace it."
)


def begin_turn(
    db: Database, conversation: Conversation, snapshot: Snapshot, files: Iterable[PageFile], owner: str
) -> None:
    """Save a question before it is sent, and its conversation if it is the first."""
    if not conversation.turns:
        _insert(db, conversation)
    elif not exists(db, conversation.id):
        raise NotInLibrary("conversation", conversation.id)
    # Two answers at once would give the same number to different sources.
    running = "SELECT 1 FROM turns WHERE conversation_id = ? AND answered_by IS NOT NULL"
    if db.execute(running, (conversation.id,)).fetchone():
        raise QuotetrailError("This conversation is still being answered. Wait for that, or stop it.")
    _insert_turn(db, snapshot, owner)
    for file in files:
        copies.keep(db, snapshot.turn_id, file)
    copies.hold(db, snapshot.turn_id, snapshot.copies_sent)
    db.execute("UPDATE conversations SET updated_at = ? WHERE id = ?", (stamp(now()), conversation.id))
    set_tip(db, conversation.id, snapshot.turn_id)


def save_turn(db: Database, snapshot: Snapshot) -> None:
    ledger.record(db, snapshot.charges, snapshot.conversation_id)
    changed = db.execute(
        "UPDATE turns SET record = ?, answered_by = iif(?, answered_by, NULL) WHERE id = ?",
        (snapshot.record, snapshot.answering, snapshot.turn_id),
    )
    if not changed.rowcount:  # It has been deleted meanwhile.
        return
    fetched.keep(db, snapshot.turn_id, snapshot.documents)
    add_numbers(db, snapshot.conversation_id, snapshot.numbers)
    if not snapshot.answering:
        index.put_turn(db, snapshot.conversation_id, snapshot.turn_id, snapshot.searchable)
        set_progress(db, snapshot.conversation_id, snapshot.turn_id, snapshot.progress)


def annotate(db: Database, holder_id: str, values: Annotations, progress: ReviewCounts | None) -> None:
    """Store the annotations of any holder. For a turn or a memo, also note how far its review has come."""
    annotations.put(db, holder_id, values)
    turn = db.execute("SELECT conversation_id FROM turns WHERE id = ?", (holder_id,)).fetchone()
    if turn and progress:
        set_progress(db, turn["conversation_id"], holder_id, progress)
    elif progress:
        counts = progress.columns
        db.execute("UPDATE memos SET claims = ?, reviewed = ?, doubts = ? WHERE id = ?", (*counts, holder_id))


def add_whole(
    db: Database, conversation: Conversation, files: Mapping[str, PageFile], owner: str
) -> list[str]:
    """Add what is new in a conversation from elsewhere. Returns the new turns, which await checks."""
    _insert(db, conversation)
    db.execute("UPDATE conversations SET deleted_by = NULL WHERE id = ?", (conversation.id,))
    add_numbers(db, conversation.id, conversation.numbers)
    added = []
    for turn in conversation.turns.values():
        if db.execute("SELECT 1 FROM turns WHERE id = ?", (turn.id,)).fetchone():
            continue
        snapshot = Snapshot.of(conversation, turn)
        _insert_turn(db, snapshot, None)
        add_numbers(db, conversation.id, snapshot.numbers)
        keep_evidence(db, turn, snapshot, files, owner)
        added.append(turn.id)
    if conversation.tip_id in added:
        set_tip(db, conversation.id, conversation.tip_id)
    return added


def keep_evidence(
    db: Database, turn: Turn, snapshot: Snapshot, files: Mapping[str, PageFile], owner: str
) -> None:
    """Store the copies and annotations that a turn came with, and leave it to `owner` to check."""
    for sha256 in dict.fromkeys(copy.sha256 for copy in turn.copies()):
        if file := files.get(sha256):
            copies.keep(db, turn.id, file)
    for name in ANNOTATIONS:
        annotate(db, turn.id, getattr(turn, name), snapshot.progress)
    set_checker(db, turn.id, owner)


def set_tip(db: Database, conversation_id: str, turn_id: str) -> None:
    db.execute("UPDATE conversations SET tip_id = ? WHERE id = ?", (turn_id, conversation_id))
    _sum_up(db, conversation_id)


def set_checker(db: Database, holder_id: str, owner: str | None) -> None:
    for table in ("turns", "memos"):
        db.execute(f"UPDATE {table} SET checked_by = ? WHERE id = ?", (owner, holder_id))


def exists(db: Database, conversation_id: str) -> bool:
    query = "SELECT 1 FROM conversations WHERE id = ? AND deleted_by IS NULL"
    return db.execute(query, (conversation_id,)).fetchone() is not None


def load(db: Database, conversation_id: str, *, even_hidden: bool = False) -> Conversation:
    key = (conversation_id,)
    row = db.execute("SELECT * FROM conversations WHERE id = ?", key).fetchone()
    if row is None or (row["deleted_by"] and not even_hidden):
        raise NotInLibrary("conversation", conversation_id)
    stored = db.execute(
        "SELECT id, parent_id, question, CAST(record AS BLOB) AS record FROM turns"
        " WHERE conversation_id = ? ORDER BY rowid",
        key,
    )
    turns = {each["id"]: read_turn(each) for each in stored}
    for turn in turns.values():
        if turn.parent_id not in turns:  # It was a copy of a turn that has been erased.
            turn.parent_id = None
        annotations.load_into(db, turn)
        fetched.load_into(db, turn)
    return Conversation(
        id=conversation_id,
        title=row["title"],
        created_at=datetime.fromisoformat(row["created_at"]),
        project_id=row["folder_id"],
        batch_id=row["batch_id"],
        capture=None if row["capture"] is None else bool(row["capture"]),
        again_of=(row["again_of_conversation"], row["again_of_turn"]) if row["again_of_turn"] else None,
        turns=turns,
        tip_id=row["tip_id"],
        numbers=dict(
            db.execute("SELECT source, number FROM numbers WHERE conversation_id = ?", key).fetchall()
        ),
    )


def read_turn(row: Row) -> Turn:
    try:
        return msgspec.json.decode(row["record"], type=Turn)
    except (msgspec.DecodeError, UnicodeError):
        return Turn(
            id=row["id"],
            parent_id=row["parent_id"],
            question=row["question"],
            status=Status.FAILED,
            problem=_DAMAGED,
        )


def set_documents_apart(db: Database, row: Row) -> None:
    """Move the fetched PDFs out of a record that was stored with them."""
    record, documents = record_of(read_turn(row))
    if documents:
        fetched.keep(db, row["id"], documents)
        db.execute("UPDATE turns SET record = ? WHERE id = ?", (record, row["id"]))


def _insert(db: Database, conversation: Conversation) -> None:
    created = stamp(conversation.created_at)
    added = db.execute(
        "INSERT OR IGNORE INTO conversations (id, title, created_at, updated_at, folder_id, batch_id,"
        " capture, again_of_conversation, again_of_turn)"
        " VALUES (?, ?, ?, ?, (SELECT id FROM folders WHERE id = ?), ?, ?, ?, ?)",
        (
            *(conversation.id, conversation.title, created, stamp(now())),
            *(conversation.project_id, conversation.batch_id, conversation.capture),
            *(conversation.again_of or (None, None)),
        ),
    )
    if added.rowcount:
        index.put_title(db, conversation.id, conversation.title)


def _insert_turn(db: Database, snapshot: Snapshot, owner: str | None) -> None:
    db.execute(
        "INSERT INTO turns (id, conversation_id, parent_id, answered_by, question, record)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        (
            snapshot.turn_id,
            snapshot.conversation_id,
            snapshot.parent_id,
            owner,
            snapshot.question,
            snapshot.record,
        ),
    )
    fetched.keep(db, snapshot.turn_id, snapshot.documents)
    index.put_turn(db, snapshot.conversation_id, snapshot.turn_id, snapshot.searchable)


def add_numbers(db: Database, conversation_id: str, numbers: Mapping[str, int]) -> None:
    """Store source numbers. One that is taken, as after research on two machines, gets the next."""
    db.executemany(
        "INSERT OR IGNORE INTO numbers SELECT ?1, ?2, iif(max(number = ?3), max(number) + 1, ?3)"
        " FROM numbers WHERE conversation_id = ?1 AND number >= ?3",
        [(conversation_id, *each) for each in numbers.items()],
    )


def set_progress(db: Database, conversation_id: str, turn_id: str, progress: ReviewCounts) -> None:
    db.execute(
        "UPDATE turns SET claims = ?, reviewed = ?, doubts = ? WHERE id = ?",
        (*progress.columns, turn_id),
    )
    if progress.is_of_row:
        set_row_doubts(db, conversation_id, progress.doubts)
    _sum_up(db, conversation_id)


def set_row_doubts(db: Database, conversation_id: str, doubts: int) -> None:
    """Note how many cells of a table's row are doubted, whichever version of its question is shown."""
    query = "UPDATE turns SET doubts = ?1 WHERE conversation_id = ?2 AND parent_id IS NULL AND doubts != ?1"
    if db.execute(query, (doubts, conversation_id)).rowcount:
        _sum_up(db, conversation_id)


def _sum_up(db: Database, conversation_id: str) -> None:
    db.execute(
        """
        WITH RECURSIVE branch (id) AS (
            SELECT tip_id FROM conversations WHERE id = ?1
            UNION SELECT parent_id FROM branch JOIN turns USING (id)
        )
        UPDATE conversations SET
            sources = (SELECT count(*) FROM numbers WHERE conversation_id = ?1),
            (claims, reviewed, doubts) = (
                SELECT total(claims), total(reviewed), total(doubts) FROM branch JOIN turns USING (id)
            )
        WHERE id = ?1
        """,
        (conversation_id,),
    )
