"""What each request could cost while it is under way, and what it counts for once it has ended.

A reservation is `running` in one process, `queued` at the service, or `settled`. They are in the library so
that every process sees them all. They hold no text, and outlive deletion as the ledger does.
"""

import json
from collections.abc import Collection, Sequence

from desktop_app.library.database import Database, stamp
from desktop_app.library.owners import Owner
from desktop_app.library.spending import ledger
from desktop_app.model.budget import Budget, Estimate
from desktop_app.model.costs import Charge
from desktop_app.model.ids import new_id, now

_SUMS = """
    SELECT total(paid_usd), total(guessed_usd),
           total(most_usd * (state = 'running')), total(most_usd * (state = 'queued'))
    FROM reservations
"""


def add(db: Database, ids: Sequence[str], estimate: Estimate, job_id: str | None, owner: Owner) -> None:
    db.executemany(
        "REPLACE INTO reservations (id, job_id, state, held_by, at, likely_usd, most_usd)"
        " VALUES (?, ?, 'running', ?, ?, ?, ?)",
        [(each, job_id, owner.id, stamp(now()), estimate.likely_usd, estimate.most_usd) for each in ids],
    )


def mark_queued(db: Database, ids: Sequence[str]) -> None:
    """Keep the reservations when this process ends, since the service works on without it."""
    query = "UPDATE reservations SET state = 'queued', held_by = NULL WHERE id = ?"
    db.executemany(query, [(each,) for each in ids])


def queued(db: Database, prefix: str) -> list[str]:
    query = "SELECT id FROM reservations WHERE state = 'queued' AND instr(id, ?) = 1"
    return [each for (each,) in db.execute(query, (prefix,))]


def raise_likely(db: Database, reservation_id: str, likely_usd: float) -> None:
    db.execute(
        "UPDATE reservations SET likely_usd = max(likely_usd, ?1), most_usd = max(most_usd, ?1)"
        " WHERE id = ?2",
        (likely_usd, reservation_id),
    )


def settle(
    db: Database, reservation_id: str, charges: Sequence[Charge], *, broken: bool, entry_id: str | None = None
) -> None:
    """Replace a reservation with what was charged. A `broken` attempt counts for its likely cost at least."""
    ledger.record(db, charges, entry_id)
    db.execute(
        "UPDATE reservations SET state = 'settled', held_by = NULL, at = ?1, paid_usd = ?2,"
        " guessed_usd = ?3 * max(0, likely_usd - ?2) WHERE id = ?4",
        (stamp(now()), sum(each.cost.usd for each in charges), broken, reservation_id),
    )
    # With no cap to count against and nothing guessed, the ledger says all that there is to say.
    db.execute(
        "DELETE FROM reservations WHERE id = ? AND guessed_usd = 0 AND job_id IS NULL", (reservation_id,)
    )


def settle_open(db: Database, ids: Sequence[str], *, broken: bool) -> None:
    """Settle those of the reservations that are still open, with no charge."""
    query = "SELECT id FROM reservations WHERE state != 'settled' AND id IN (SELECT value FROM json_each(?))"
    for (each,) in db.execute(query, (json.dumps(list(ids)),)).fetchall():
        # A restored backup can bring a queued request's charge, which has its id, without settling it.
        is_paid = db.execute("SELECT 1 FROM ledger WHERE id = ?", (each,)).fetchone() is not None
        settle(db, each, (), broken=broken and not is_paid)


def settle_abandoned(db: Database, owner: Owner, ours: Collection[str]) -> None:
    """Count as broken what nobody will settle: its process has died, or its job is gone from the queue.

    `ours` are the reservations that this process knows of. A restored backup may hold others in its name.
    """
    running = db.execute("SELECT id, held_by FROM reservations WHERE state = 'running'").fetchall()
    others = owner.living() - {owner.id} if any(by != owner.id for _, by in running) else set()
    orphans = db.execute(
        "SELECT id FROM reservations WHERE state = 'queued' AND job_id NOT IN (SELECT id FROM batches)"
    )
    abandoned = [each for each, by in running if by not in others and each not in ours]
    settle_open(db, [*abandoned, *(each for (each,) in orphans)], broken=True)


def account_for(db: Database, job_id: str, known_usd: float) -> None:
    """Make a job's cap count spending that had no reservation, as in a library from an earlier version."""
    missing = known_usd - of_job(db, job_id).paid_usd
    if missing > 1e-6:
        db.execute(
            "INSERT INTO reservations (id, job_id, state, at, paid_usd) VALUES (?, ?, 'settled', ?, ?)",
            (new_id(), job_id, stamp(now()), missing),
        )


def of_job(db: Database, job_id: str | None, kept_back_usd: float = 0.0) -> Budget:
    """Return a job's cap, less what it keeps back, and what counts against it."""
    if job_id is None:
        return Budget()
    (cap,) = db.execute("SELECT cap_usd FROM batches WHERE id = ?", (job_id,)).fetchone() or (None,)
    paid, guessed, running, queued = db.execute(f"{_SUMS} WHERE job_id = ?", (job_id,)).fetchone()
    return Budget(
        limit_usd=None if cap is None else cap - kept_back_usd,
        paid_usd=paid,
        guessed_usd=guessed,
        running_usd=running,
        queued_usd=queued,
        is_meant_to_be_used=True,
    )


def dearest_of_job(db: Database, job_id: str) -> float:
    """Return the most that any one request of the job has cost."""
    query = "SELECT max(paid_usd + guessed_usd) FROM reservations WHERE job_id = ? AND most_usd > 0"
    return db.execute(query, (job_id,)).fetchone()[0] or 0.0


def of_month(db: Database, limit_usd: float | None) -> Budget:
    """Return the monthly limit and what counts against it."""
    if limit_usd is None:
        return Budget()
    _, _, running, queued = db.execute(f"{_SUMS} WHERE state IN ('running', 'queued')").fetchone()
    (guessed,) = db.execute(
        "SELECT total(guessed_usd) FROM reservations WHERE guessed_usd > 0 AND at >= ?",
        (ledger.month_start(),),
    ).fetchone()
    return Budget(
        limit_usd=limit_usd,
        paid_usd=ledger.this_month(db).usd,
        guessed_usd=guessed,
        running_usd=running,
        queued_usd=queued,
    )
