"""Who is working on each job. Every job has a row in `batches`, whose name is older than the other kinds."""

import json
from collections.abc import Collection

from desktop_app.library.database import Database, stamp
from desktop_app.library.owners import Owner
from desktop_app.model.errors import NotInLibrary, RunningElsewhere
from desktop_app.model.ids import now


def add(db: Database, job_id: str, kind: str) -> None:
    """Store a job that is no batch. What it is about stands in a table of its own."""
    db.execute(
        "INSERT INTO batches (id, kind, title, updated_at, terms) VALUES (?, ?, '', ?, '')",
        (job_id, kind, stamp(now())),
    )


def is_cancelled(db: Database, job_id: str) -> bool:
    return db.execute("SELECT 1 FROM batches WHERE id = ? AND NOT cancelled", (job_id,)).fetchone() is None


def claim(db: Database, job_id: str, owner: Owner) -> None:
    """Make `owner` the one process that works on a job, until it lets go or dies."""
    if (stored := db.execute("SELECT run_by FROM batches WHERE id = ?", (job_id,)).fetchone()) is None:
        raise NotInLibrary("batch", job_id)
    if stored["run_by"] in owner.living() - {owner.id}:
        raise RunningElsewhere
    change(db, job_id, run_by=owner.id, problem="")


def free_all_but(db: Database, owner: Owner, running: Collection[str]) -> None:
    """Let go of the jobs that are marked as ours, apart from those that are `running`."""
    db.execute(
        "UPDATE batches SET run_by = NULL WHERE run_by = ? AND id NOT IN (SELECT value FROM json_each(?))",
        (owner.id, json.dumps(list(running))),
    )


def change(db: Database, job_id: str, /, **values: object) -> None:
    values["updated_at"] = stamp(now())
    assignments = ", ".join(f"{column} = ?" for column in values)
    db.execute(f"UPDATE batches SET {assignments} WHERE id = ?", (*values.values(), job_id))
