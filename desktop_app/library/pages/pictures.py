"""Stores the pictures of pages. They are files like any copy, and their size is counted."""

from desktop_app.library.database import Database
from desktop_app.library.pages import copies
from desktop_app.model.pages.page import PageFile


def room_taken(db: Database) -> int:
    """Return the bytes of all the pictures that were taken here."""
    return int(db.execute("SELECT total(size) FROM pictures").fetchone()[0])


def keep(db: Database, holder_id: str, file: PageFile, most_bytes: int) -> bool:
    """Store a picture unless all of them would then take more than `most_bytes`. Say whether it was."""
    if room_taken(db) + len(file.body) > most_bytes:
        return False
    copies.keep(db, holder_id, file)
    query = "INSERT OR IGNORE INTO pictures SELECT sha256, ? FROM files WHERE sha256 = ?"
    db.execute(query, (len(file.body), file.sha256))
    return True
