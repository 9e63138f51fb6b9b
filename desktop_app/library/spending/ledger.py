"""What was spent, with a row for each request."""

from collections.abc import Iterable
from datetime import datetime

import msgspec

from desktop_app.library.database import Database, stamp
from desktop_app.model.costs import Charge, Cost, Month


def record(db: Database, charges: Iterable[Charge]) -> None:
    db.executemany(
        "REPLACE INTO ledger VALUES (?, ?, ?, ?, ?)",
        [
            (each.id, stamp(each.at), each.cost.usd, each.cost.exact, msgspec.json.encode(each))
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
