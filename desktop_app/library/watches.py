"""Stores watches. Each is a job, and goes when what it watches is erased."""

import msgspec

from desktop_app.library import jobs
from desktop_app.library.database import Database
from desktop_app.library.spending import reservations
from desktop_app.model.errors import NotInLibrary
from desktop_app.model.watch import Watch

_SHOWN = """
    SELECT watches.*, coalesce(conversations.title, tables.title) AS title,
           job.run_by IS NOT NULL AS running, job.problem
    FROM watches JOIN batches AS job USING (id)
    LEFT JOIN conversations ON conversations.id = conversation_id
    LEFT JOIN batches AS tables ON tables.id = table_id
    WHERE conversations.deleted_by IS NULL AND tables.deleted_by IS NULL
"""


def add(db: Database, watch: Watch) -> None:
    due_on = watch.due_on and watch.due_on.isoformat()
    jobs.add(db, watch.id, "watch")
    db.execute(
        "INSERT INTO watches (id, conversation_id, turn_id, table_id, every, cap_usd, due_on)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        (watch.id, watch.conversation_id, watch.turn_id, watch.table_id, watch.every, watch.cap_usd, due_on),
    )


def listed(db: Database) -> list[Watch]:
    rows = [dict(row) for row in db.execute(f"{_SHOWN} ORDER BY watches.rowid")]
    return msgspec.convert(rows, list[Watch], strict=False)


def load(db: Database, watch_id: str) -> Watch:
    """Find a watch by its own id, or by that of what it watches."""
    query = f"{_SHOWN} AND ? IN (watches.id, conversation_id, table_id)"
    if (row := db.execute(query, (watch_id,)).fetchone()) is None:
        raise NotInLibrary("watch", watch_id)
    return msgspec.convert(dict(row), Watch, strict=False)


def working_on(db: Database, run_id: str) -> str | None:
    """Return the id of the watch whose unfinished run this is, if there is one."""
    row = db.execute("SELECT id FROM watches WHERE pending_id = ?", (run_id,)).fetchone()
    return row[0] if row else None


def change(db: Database, watch_id: str, /, **values: object) -> None:
    assignments = ", ".join(f"{column} = ?" for column in values)
    db.execute(f"UPDATE watches SET {assignments} WHERE id = ?", (*values.values(), watch_id))


def begin_run(db: Database, watch: Watch, run_id: str) -> None:
    """Name the run. A new one gets the whole cap, and one that is tried again what is left of it."""
    if watch.pending_id is None:
        spent = reservations.of_job(db, watch.id, 0).spent_usd
        jobs.change(db, watch.id, cap_usd=spent + watch.cap_usd)
    change(db, watch.id, pending_id=run_id)


def remove(db: Database, watch_id: str) -> None:
    db.execute("DELETE FROM watches WHERE id = ?", (watch_id,))
