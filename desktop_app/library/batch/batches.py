"""Batches and their rows.

The schema's triggers keep a row in step with its conversation, whoever changes that: it stops waiting in the
transaction that saves its question, and is marked stale by every later change.
"""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

import msgspec
from msgspec import structs

from desktop_app.library.database import Database, stamp
from desktop_app.library.pages import copies
from desktop_app.library.spending import reservations
from desktop_app.model.batch.batch import Batch, Row, RowSummary, Terms
from desktop_app.model.costs import Cost
from desktop_app.model.errors import NotInLibrary
from desktop_app.model.jobs import Progress, State
from desktop_app.model.pages.page import PageFile

_SHOWN = "SELECT * FROM batches WHERE kind = 'batch' AND deleted_by IS NULL"


def add(db: Database, batch: Batch, rows: Iterable[Row], files: Iterable[PageFile]) -> None:
    db.execute(
        "INSERT INTO batches (id, title, updated_at, cap_usd, terms, folder_id)"
        " VALUES (?, ?, ?, ?, ?, (SELECT id FROM folders WHERE id = ?))",
        (
            *(batch.id, batch.title, stamp(batch.updated_at), batch.cap_usd),
            *(msgspec.json.encode(batch.terms), batch.project_id),
        ),
    )
    add_rows(db, batch.id, rows)
    for file in files:
        copies.keep(db, batch.id, file)


def add_rows(db: Database, batch_id: str, rows: Iterable[Row]) -> None:
    db.executemany(
        "INSERT INTO batch_rows (batch_id, position, conversation_id, earlier_id, state, cells)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        (
            (batch_id, row.position, row.conversation_id, row.earlier_id, row.state, json.dumps(row.cells))
            for row in rows
        ),
    )


def load(db: Database, batch_id: str) -> Batch:
    if (stored := db.execute(f"{_SHOWN} AND id = ?", (batch_id,)).fetchone()) is None:
        raise NotInLibrary("batch", batch_id)
    return _batch(db, stored)


def project_of(db: Database, batch_id: str) -> str | None:
    row = db.execute("SELECT folder_id FROM batches WHERE id = ?", (batch_id,)).fetchone()
    return row[0] if row else None


def newest(db: Database) -> list[Batch]:
    return [_batch(db, each) for each in db.execute(f"{_SHOWN} ORDER BY updated_at DESC")]


def rows(db: Database, batch_id: str, known: Mapping[int, Row] | None = None) -> list[Row]:
    """List the rows. Those in `known`, by position, are read again only if they have changed."""
    if not known:
        every = "SELECT * FROM batch_rows WHERE batch_id = ? AND state != ? ORDER BY position"
        return [_row(each) for each in db.execute(every, (batch_id, State.HIDDEN))]
    found = []
    listed = "SELECT position, revision FROM batch_rows WHERE batch_id = ? AND state != ? ORDER BY position"
    for position, revision in db.execute(listed, (batch_id, State.HIDDEN)).fetchall():
        if (row := known.get(position)) is None or row.revision != revision:
            row = row_at(db, batch_id, position)
        if row:
            found.append(row)
    return found


def row_at(db: Database, batch_id: str, position: int) -> Row | None:
    query = "SELECT * FROM batch_rows WHERE batch_id = ? AND position = ?"
    stored = db.execute(query, (batch_id, position)).fetchone()
    return _row(stored) if stored else None


def waiting(db: Database, batch_id: str, limit: int) -> list[Row]:
    query = """
        SELECT * FROM batch_rows WHERE batch_id = ? AND state = ? AND NOT EXISTS (
            SELECT 1 FROM conversations WHERE id = conversation_id AND deleted_by IS NOT NULL
        ) ORDER BY position LIMIT ?
    """
    return [_row(each) for each in db.execute(query, (batch_id, State.WAITING, limit))]


def make_due(db: Database, batch_id: str, states: Sequence[State]) -> None:
    db.executemany(
        "UPDATE batch_rows SET state = ?, tranche_id = NULL WHERE batch_id = ? AND state = ? AND NOT stale",
        [(State.WAITING, batch_id, state) for state in states],
    )


def _batch(db: Database, stored: sqlite3.Row) -> Batch:
    budget = reservations.of_job(db, stored["id"])
    progress = _progress(db, stored["id"], stored["deleted_usd"])
    # Rows know nothing of second opinions, and reservations nothing of rows asked before there were any.
    paid_usd = max(progress.cost.usd, budget.paid_usd)
    return Batch(
        id=stored["id"],
        title=stored["title"],
        project_id=stored["folder_id"],
        updated_at=datetime.fromisoformat(stored["updated_at"]),
        terms=msgspec.json.decode(stored["terms"], type=Terms),
        cap_usd=stored["cap_usd"],
        running=stored["run_by"] is not None,
        cancelled=bool(stored["cancelled"]),
        problem=stored["problem"],
        progress=structs.replace(progress, cost=Cost(paid_usd, progress.cost.exact)),
        budget=structs.replace(budget, paid_usd=paid_usd),
    )


def _progress(db: Database, batch_id: str, usd: float) -> Progress:
    counts: dict[State, int] = {}
    unpriced, measured, measured_usd = 0, 0, 0.0
    for name, exact, count, total in db.execute(
        "SELECT state, exact, count(*), total(usd) FROM batch_rows WHERE batch_id = ? GROUP BY state, exact",
        (batch_id,),
    ):
        state = State(name)
        counts[state] = counts.get(state, 0) + count
        usd += total
        if not exact:
            unpriced += count
        elif state is State.COMPLETE:
            measured, measured_usd = count, total
    cost = Cost(usd, exact=not unpriced and State.UNCONFIRMED not in counts)
    return Progress(counts, cost, measured, measured_usd)


def _row(stored: sqlite3.Row) -> Row:
    return Row(
        position=stored["position"],
        cells=msgspec.json.decode(stored["cells"], type=tuple[str, ...]),
        conversation_id=stored["conversation_id"],
        earlier_id=stored["earlier_id"],
        state=State(stored["state"]),
        cost=Cost(stored["usd"], bool(stored["exact"])),
        outcome=msgspec.json.decode(stored["outcome"], type=RowSummary) if stored["outcome"] else None,
        revision=stored["revision"],
        due=msgspec.json.decode(stored["due"], type=tuple[str, ...]) if stored["due"] else None,
    )
