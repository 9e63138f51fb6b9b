"""Moves copies between their folder and the library's file.

A backup has its copies packed in the file, so that it is whole by itself. So has a library from the first
release. Packed copies can be read as they are, so unpacking may stop at any point and go on later.
"""

import time

from desktop_app.library.database import Database
from desktop_app.library.pages import copies, copy_folder
from desktop_app.model.pages.page import PageFile

_STEP_SECONDS = 0.3


def pack(db: Database, backup: Database) -> list[str]:
    """Fill a copy of the library's file from the folder of `db`. Return the hashes that had no file."""
    missing = []
    unpacked = "SELECT * FROM files WHERE sha256 NOT IN (SELECT sha256 FROM packed_files)"
    for sha256, content_type in backup.execute(unpacked).fetchall():
        if file := copies.load_file(db, sha256):
            backup.execute("INSERT INTO packed_files VALUES (?, ?, ?)", (sha256, content_type, file.body))
        else:
            missing.append(sha256)
    for sha256, content_type, shard in backup.execute("SELECT * FROM pages").fetchall():
        if page := copy_folder.read(db, copy_folder.page_name(sha256, content_type, shard)):
            backup.execute(
                "INSERT OR IGNORE INTO packed_pages SELECT sha256, ?, ? FROM packed_files WHERE sha256 = ?",
                (content_type, page, sha256),
            )
    backup.execute("DELETE FROM pages")
    return missing


def has_packed(db: Database) -> bool:
    return db.execute("SELECT 1 FROM packed_files").fetchone() is not None


def unpack_some(db: Database) -> None:
    """Move some of the library's own packed copies to its folder, in a step that keeps nobody waiting."""
    until = time.monotonic() + _STEP_SECONDS
    while row := db.execute("SELECT sha256 FROM packed_files ORDER BY rowid LIMIT 1").fetchone():
        unpack(db, db, row["sha256"])
        db.execute("DELETE FROM packed_files WHERE sha256 = ?", (row["sha256"],))
        if time.monotonic() > until:
            return


def unpack(db: Database, source: Database, sha256: str) -> None:
    """Write one copy that is packed in `source`, and its text, to the folder of `db`."""
    key = (sha256,)
    file = PageFile(*source.execute("SELECT * FROM packed_files WHERE sha256 = ?", key).fetchone())
    copies.store(db, file)
    for _, content_type, encoded in source.execute("SELECT * FROM packed_pages WHERE sha256 = ?", key):
        if page := copies.stored_page(encoded):
            copies.keep_page(db, PageFile(sha256, content_type, file.body), page)
