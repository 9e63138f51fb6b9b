"""Stores the checks, reviews, opinions and saved pages of any holder, a row each."""

from contextlib import suppress

import msgspec

from desktop_app.library import index
from desktop_app.library.database import Database, stamp
from desktop_app.model.checks import Review
from desktop_app.model.claims import ANNOTATIONS, Annotations, ClaimHolder, kind_of
from desktop_app.model.ids import now


def put(db: Database, holder_id: str, values: Annotations) -> None:
    """Store annotations, unless their holder has been deleted meanwhile."""
    if db.execute("SELECT 1 FROM holders WHERE id = ?", (holder_id,)).fetchone():
        at = stamp(now())
        for key, value in values.items():
            _put(db, holder_id, kind_of(value), key, msgspec.json.encode(value), at)


def put_if_later(db: Database, holder_id: str, kind: str, key: object, value: bytes, at: str) -> bool:
    """Store an encoded annotation unless ours is the same or may be newer. Return whether it was stored."""
    query = "SELECT value, at FROM annotations WHERE holder_id = ? AND kind = ? AND key = ?"
    ours = db.execute(query, (holder_id, kind, key)).fetchone()
    if ours and (ours["at"] is None or ours["at"] >= at):
        return False
    _put(db, holder_id, kind, key, value, at)
    return not ours or ours["value"] != value


def load_into(db: Database, holder: ClaimHolder) -> None:
    query = "SELECT kind, key, value FROM annotations WHERE holder_id = ?"
    for kind, key, value in db.execute(query, (holder.id,)):
        with suppress(msgspec.DecodeError, UnicodeError):  # A damaged check shows as unchecked.
            getattr(holder, kind)[key] = msgspec.json.decode(value, type=ANNOTATIONS[kind])


def _put(db: Database, holder_id: str, kind: str, key: object, value: bytes, at: str) -> None:
    db.execute("REPLACE INTO annotations VALUES (?, ?, ?, ?, ?)", (holder_id, kind, key, value, at))
    if ANNOTATIONS.get(kind) is Review:
        with suppress(msgspec.DecodeError, UnicodeError):
            index.put_note(db, holder_id, str(key), msgspec.json.decode(value, type=Review).note)
