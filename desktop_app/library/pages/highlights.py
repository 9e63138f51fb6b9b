"""Stores the analyst's highlights, by the file that they are in."""

import json
from collections.abc import Collection

import msgspec

from desktop_app.library.database import Database, stamp
from desktop_app.model.project_sources import Highlight


def of_files(db: Database, hashes: Collection[str]) -> list[Highlight]:
    query = "SELECT * FROM highlights WHERE sha256 IN (SELECT value FROM json_each(?)) ORDER BY start"
    rows = [dict(row) for row in db.execute(query, (json.dumps(list(hashes)),))]
    return msgspec.convert(rows, list[Highlight])


def add(db: Database, highlight: Highlight) -> None:
    """Store a highlight, unless its file has been deleted meanwhile."""
    db.execute(
        "INSERT INTO highlights SELECT ?, sha256, ?, ?, ? FROM files WHERE sha256 = ?",
        (highlight.id, highlight.start, highlight.text, stamp(highlight.at), highlight.sha256),
    )


def remove(db: Database, ids: Collection[str]) -> None:
    db.executemany("DELETE FROM highlights WHERE id = ?", [(each,) for each in ids])
