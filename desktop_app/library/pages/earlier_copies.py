"""Finds the copies that we took of an address before. Those in someone else's bundle are never listed."""

from contextlib import suppress

import msgspec

from desktop_app.library.database import Database
from desktop_app.model.checks import Copy

_MOST = 10


def note(db: Database, holder_id: str, url: str, copy: Copy) -> None:
    """List a copy under its address, for as long as the holder keeps it."""
    db.execute(
        "REPLACE INTO copies_of_address SELECT ?, holder_id, sha256, ?, ? FROM holdings"
        " WHERE holder_id = ? AND sha256 = ?",
        (_key(url), copy.taken_at.timestamp(), msgspec.json.encode(copy).decode(), holder_id, copy.sha256),
    )


def of(db: Database, url: str) -> list[Copy]:
    """Return the latest few copies that differ, the newest first."""
    query = "SELECT copy, max(taken_at) FROM copies_of_address WHERE url = ? GROUP BY sha256 ORDER BY 2 DESC"
    found = []
    for encoded, _ in db.execute(f"{query} LIMIT {_MOST}", (_key(url),)):
        with suppress(msgspec.DecodeError):
            found.append(msgspec.json.decode(encoded, type=Copy))
    return found


def _key(url: str) -> str:
    """Drop a fragment that names a place on the page, and keep one that names a page of an app."""
    address, _, fragment = url.partition("#")
    return url if fragment.startswith(("/", "!")) else address
