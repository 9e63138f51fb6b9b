"""What was spent, with a row for each request."""

from collections.abc import Iterable
from datetime import datetime

import msgspec

from desktop_app.library.database import Database, stamp
from desktop_app.model.costs import Charge, Cost, Month


def record(db: Database, charges: Iterable[Charge], entry_id: str | None = None) -> None:
    """Add or update charges. One that is recorded again without its entry keeps the one that it has."""
    db.executemany(
        "REPLACE INTO ledger"
        " VALUES (?1, ?2, ?3, ?4, ?5, ifnull(?6, (SELECT entry_id FROM ledger WHERE id = ?1)))",
        [
            (each.id, stamp(each.at), each.cost.usd, each.cost.exact, msgspec.json.encode(each), entry_id)
            for each in charges
        ],
    )


def month_start() -> str:
    """Return when this month began, in the user's time zone."""
    return stamp(datetime.now().replace(day=1, hour=0, minute=0, second=0, microsecond=0))  # noqa: DTZ005


def this_month(db: Database) -> Cost:
    usd, exact = db.execute(
        "SELECT total(usd), min(exact) FROM ledger WHERE at >= ?", (month_start(),)
    ).fetchone()
    return Cost(usd, exact != 0)


def of_project(db: Database, project_id: str) -> Cost:
    """Add up what was paid for all that a project holds now. What was imported cost nothing here."""
    query = """
        SELECT total(usd), min(exact) FROM ledger WHERE entry_id IN (
            SELECT id FROM conversations WHERE folder_id = ?1 AND deleted_by IS NULL
            UNION ALL SELECT id FROM memos WHERE folder_id = ?1 AND deleted_by IS NULL
            UNION ALL SELECT id FROM batches WHERE folder_id = ?1 AND deleted_by IS NULL
        )
    """
    usd, exact = db.execute(query, (project_id,)).fetchone()
    return Cost(usd, exact != 0)


def by_month(db: Database) -> list[Month]:
    """Add up the spending of each month, newest first."""
    rows = db.execute(
        """
        SELECT strftime('%Y%m', at, 'localtime') + 0 AS month, count(*),
               sum(json_extract(CAST(charge AS TEXT), '$.usage.searches')), total(usd), min(exact)
        FROM ledger GROUP BY month ORDER BY month DESC
        """
    )
    return [
        Month(month // 100, month % 100, requests, searches, Cost(usd, bool(exact)))
        for month, requests, searches, usd, exact in rows
    ]
