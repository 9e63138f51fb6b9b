"""Merges a backup into the library, so that backups can be restored in any order and nothing newer is lost.

Every table gains the rows that it lacks, so a new table needs no code here. Where both sides have a row, ours
stays, with these exceptions: an answer that the backup has more of, an annotation that it has a later value
of, and the tip of a conversation that went on after all that we have of it. Of a memo's two texts the later
stands, and the other becomes a version. A table gets the columns of both, and a run goes on from the further.
"""

import json
import re
from contextlib import suppress
from sqlite3 import Row

import msgspec
from msgspec import structs

from desktop_app.library import annotations, conversations, index, jobs, memos
from desktop_app.library.batch import row_summaries
from desktop_app.library.database import Database
from desktop_app.library.pages import copy_folder, packing
from desktop_app.library.snapshots import Snapshot
from desktop_app.library.transfer import memo_merging
from desktop_app.model.batch.batch import Terms
from desktop_app.model.conversation import RUN, Restored
from desktop_app.model.errors import LibraryError
from desktop_app.model.memos.memo import Memo
from desktop_app.model.runs.plan import RunTerms
from desktop_app.model.table.columns import name_key
from desktop_app.model.turn import Status

_NOT_COPIED = re.compile(
    r"(search|sqlite)_.*|packed_(files|pages)|search|entries|(scrubs|rewrite)_due|pages|numbers|annotations"
)
_MARKS = {"due_on": None, "deleted_by": None, "answered_by": "backup", "checked_by": "backup"}
"""What becomes of marks. Whoever was at work when the backup was made is not working here, and a watch comes
back paused, since the user may have removed it to stop its spending."""
_ANY_CONVERSATION = "SELECT id FROM conversations WHERE deleted_by IS NULL"
_ANY_MEMO = "SELECT id FROM memos WHERE deleted_by IS NULL"


def merge(db: Database, backup: Database) -> Restored:
    """Add `backup`, which has the library's version, and count what that changed."""
    db.execute("PRAGMA defer_foreign_keys = ON")
    held = _ids(db, _ANY_CONVERSATION)
    holders = _ids(db, "SELECT id FROM holders")
    tips = _later_tips(db, backup)
    shown_memos, memo_pairs = _ids(db, _ANY_MEMO), _memos_on_both_sides(db, backup)
    new_jobs = _ids(backup, "SELECT id FROM batches") - _ids(db, "SELECT id FROM batches")
    _add_missing_rows(db, backup)
    _add_displaced_rows(db, backup)
    _stop_sending(db, new_jobs)
    for conversation_id, source, number in backup.execute("SELECT * FROM numbers ORDER BY number"):
        conversations.add_numbers(db, conversation_id, {source: number})
    for (sha256,) in backup.execute("SELECT sha256 FROM packed_files ORDER BY rowid"):
        has_text = db.execute("SELECT 1 FROM pages WHERE sha256 = ?", (sha256,)).fetchone()
        if not (has_text and copy_folder.exists(db, sha256)):
            packing.unpack(db, backup, sha256)
    _add_missing_entries(db, backup)
    changed = _ids(db, "SELECT id FROM holders") - holders
    changed |= _finish_answers(db, backup) | _take_later_annotations(db, backup)
    _take_collected_rows(db, backup)
    _take_later_terms(db, backup)
    for tip in tips:
        db.execute("UPDATE conversations SET tip_id = ?, updated_at = ? WHERE id = ?", tuple(tip))
    came_back = _ids(backup, "SELECT id FROM conversations") - held
    for conversation_id in came_back:  # One that is waiting to be erased comes back too.
        db.execute("UPDATE conversations SET deleted_by = NULL WHERE id = ?", (conversation_id,))
    db.executemany(
        "UPDATE batches SET deleted_by = NULL WHERE id = ?", backup.execute("SELECT id FROM batches")
    )
    query = "SELECT conversation_id FROM turns WHERE id IN (SELECT value FROM json_each(?))"
    updated = _ids(db, query, json.dumps(list(changed))) & held
    for conversation_id in updated:
        _recount(db, conversation_id)
    db.executemany("UPDATE memos SET deleted_by = NULL WHERE id = ?", backup.execute("SELECT id FROM memos"))
    restored_memos = _ids(db, _ANY_MEMO) - shown_memos
    for ours, theirs in memo_pairs:
        differs = (ours.body, ours.references) != (theirs.body, theirs.references)
        if differs or ours.id in changed:
            memo_merging.merge_from_backup(db, ours, theirs)
        if ours.body != theirs.body or ours.id in changed:
            restored_memos.add(ours.id)
    return Restored(len(came_back), len(updated), len(restored_memos))


def _memos_on_both_sides(db: Database, backup: Database) -> list[tuple[Memo, Memo]]:
    """Pair our memos with the backup's. One that is damaged here simply takes the backup's text."""
    pairs = []
    for memo_id in _ids(db, "SELECT id FROM memos") & _ids(backup, "SELECT id FROM memos"):
        with suppress(LibraryError):  # It is damaged in the backup.
            theirs = memos.load(backup, memo_id, even_hidden=True)
            try:
                pairs.append((memos.load(db, memo_id, even_hidden=True), theirs))
            except LibraryError:
                memos.put_text(db, memos.MemoSnapshot.of(theirs), theirs.revision)
    return pairs


def _ids(db: Database, query: str, *values: object) -> set[str]:
    return {row[0] for row in db.execute(query, values)}


def _later_tips(db: Database, backup: Database) -> list[Row]:
    """Find the conversations in which the backup has a question that is later than any of ours."""
    ours = dict(db.execute("SELECT id, updated_at FROM conversations").fetchall())
    later = []
    for theirs in backup.execute("SELECT tip_id, updated_at, id FROM conversations").fetchall():
        if theirs["id"] in ours:
            query = ("SELECT id FROM turns WHERE conversation_id = ?", theirs["id"])
            our_turns, their_turns = _ids(db, *query), _ids(backup, *query)
            is_later = our_turns <= their_turns or theirs["updated_at"] > ours[theirs["id"]]
            if their_turns - our_turns and is_later:
                later.append(theirs)
    return later


def _add_missing_rows(db: Database, backup: Database) -> None:
    for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        if _NOT_COPIED.fullmatch(table):
            continue
        columns = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]
        chosen = ", ".join(
            f'iif("{name}" IS NULL, NULL, :{name})' if name in _MARKS else f'"{name}"' for name in columns
        )
        rows = backup.execute(f"SELECT {chosen} FROM {table} ORDER BY rowid", _MARKS)
        db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)


def _add_displaced_rows(db: Database, backup: Database) -> None:
    """Put at the end of its batch each row whose place another has taken. It is in no queue there."""
    db.executemany(
        "INSERT OR IGNORE INTO batch_rows"
        " (batch_id, conversation_id, earlier_id, state, cells, due, stale, position)"
        " SELECT ?1, ?2, ?3, ?4, ?5, ?6, 1, max(position) + 1 FROM batch_rows WHERE batch_id = ?1",
        backup.execute(
            "SELECT batch_id, conversation_id, earlier_id, iif(state = 'queued', 'unconfirmed', state),"
            " cells, due FROM batch_rows ORDER BY position"
        ),
    )


def _stop_sending(db: Database, job_ids: set[str]) -> None:
    """Stop each queued batch that would send more rows by itself. They may have been paid for since."""
    sending = (
        "SELECT batch_id FROM tranches INTERSECT SELECT batch_id FROM batch_rows WHERE state = 'waiting'"
    )
    for job_id in job_ids & _ids(db, sending):
        jobs.change(db, job_id, cancelled=True)


def _add_missing_entries(db: Database, backup: Database) -> None:
    indexed = _ids(db, "SELECT subject FROM entries")
    for subject, conversation_id, holder_id, texts in backup.execute(
        "SELECT subject, conversation_id, holder_id, json_group_array(text)"
        " FROM entries JOIN search ON search.rowid = id GROUP BY subject ORDER BY min(id)"
    ):
        # A note is indexed with its review, and only if that is taken.
        if subject not in indexed and not subject.startswith("note:"):
            index.put(db, subject, json.loads(texts), conversation_id, holder_id)


def _finish_answers(db: Database, backup: Database) -> set[str]:
    """Replace each turn that is cut short or damaged here, and that the backup has more of."""
    finished = set()
    query = "SELECT conversation_id, id, record FROM turns WHERE answered_by IS NULL"
    for conversation_id, turn_id, record in backup.execute(query):
        ours = db.execute("SELECT * FROM turns WHERE id = ?", (turn_id,)).fetchone()
        if ours["record"] == record or ours["answered_by"] not in (None, _MARKS["answered_by"]):
            continue
        old = conversations.read_turn(ours)
        theirs = conversations.load(backup, conversation_id, even_hidden=True)
        new = theirs.turns[turn_id]
        has_more = new.status is Status.COMPLETE or len(str(new.blocks)) > len(str(old.blocks))
        if old.status is not Status.COMPLETE and has_more:
            conversations.save_turn(db, structs.replace(Snapshot.of(theirs, new), charges=()))
            finished.add(turn_id)
    return finished


def _take_later_annotations(db: Database, backup: Database) -> set[str]:
    """Return the holders that gained an annotation, or a later value of one.

    The first release kept no time with them. In a backup, such a one counts from the last sign of work there.
    In the library it stays.
    """
    (last_work,) = backup.execute(
        "SELECT max(at) FROM (SELECT at FROM ledger UNION ALL SELECT updated_at FROM conversations)"
    ).fetchone()
    changed = set()
    for holder_id, kind, key, value, at in backup.execute("SELECT * FROM annotations ORDER BY rowid"):
        if annotations.put_if_later(db, holder_id, kind, key, value, at or last_work):
            changed.add(holder_id)
    return changed


def _take_collected_rows(db: Database, backup: Database) -> None:
    """Take out of the queue the rows of a batch whose answers the backup has brought."""
    db.executemany(
        "UPDATE batch_rows SET state = ?, tranche_id = NULL, stale = 1"
        " WHERE conversation_id = ? AND tranche_id IS NOT NULL",
        backup.execute(
            "SELECT state, conversation_id FROM batch_rows WHERE tranche_id IS NULL AND state = 'complete'"
        ),
    )


def _take_later_terms(db: Database, backup: Database) -> None:
    """Give a table the columns, and a research run the plan and report, that only the backup knows of."""
    for job_id, kind, terms in backup.execute("SELECT id, kind, terms FROM batches").fetchall():
        (held,) = db.execute("SELECT terms FROM batches WHERE id = ?", (job_id,)).fetchone()
        if held != terms:
            with suppress(msgspec.DecodeError):  # What is damaged on either side stays as it is.
                joined = _later_run(held, terms) if kind == RUN else _with_all_columns(held, terms)
                jobs.change(db, job_id, terms=msgspec.json.encode(joined))
                row_summaries.outdate(db, job_id)


def _with_all_columns(held: bytes, restored: bytes) -> Terms:
    ours, theirs = (msgspec.json.decode(each, type=Terms) for each in (held, restored))
    names = {name_key(column.name) for column in ours.asked}
    lacking = (column for column in theirs.asked if name_key(column.name) not in names)
    return structs.replace(ours, asked=(*ours.asked, *lacking))


def _later_run(held: bytes, restored: bytes) -> RunTerms:
    """Return the terms of whichever has come further. If neither has, ours stay."""
    both = (msgspec.json.decode(each, type=RunTerms) for each in (held, restored))
    return max(
        both, key=lambda run: (bool(run.report_digest), len(run.written_from or ()), len(run.sections))
    )


def _recount(db: Database, conversation_id: str) -> None:
    conversation = conversations.load(db, conversation_id)
    for turn in conversation.turns.values():
        conversations.set_progress(db, conversation_id, turn.id, Snapshot.of(conversation, turn).progress)
