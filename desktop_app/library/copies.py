"""Stores page copies and attachments, each once under its hash."""

from collections.abc import Iterable

import msgspec

from desktop_app.library import index
from desktop_app.library.database import Database
from desktop_app.model.checks import Copy
from desktop_app.model.page import Page, PageFile


def keep(db: Database, turn_id: str, file: PageFile) -> None:
    """Stores a file together with its link to a turn, so that a deletion elsewhere never finds it unused."""
    if db.execute("SELECT 1 FROM turns WHERE id = ?", (turn_id,)).fetchone():
        store(db, file)
        db.execute("INSERT OR IGNORE INTO turn_files VALUES (?, ?)", (turn_id, file.sha256))


def store(db: Database, file: PageFile) -> None:
    db.execute("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", (file.sha256, file.content_type, file.body))


def keep_page(db: Database, file: PageFile, page: Page) -> None:
    added = db.execute(
        "INSERT OR IGNORE INTO pages SELECT sha256, ?, ? FROM files WHERE sha256 = ?",
        (file.content_type, msgspec.msgpack.encode(page), file.sha256),
    )
    if added.rowcount:
        index.put_page(db, file.sha256, page.text)


def load_file(db: Database, sha256: str) -> PageFile | None:
    row = db.execute("SELECT * FROM files WHERE sha256 = ?", (sha256,)).fetchone()
    return PageFile(*row) if row else None


def load_files(db: Database, copies: Iterable[Copy]) -> dict[str, PageFile]:
    """Loads the files by hash, each with the content type that its copy came with."""
    content_types = {copy.sha256: copy.content_type for copy in copies}  # Many citations share one file.
    return {
        sha256: PageFile(sha256, content_type, file.body)
        for sha256, content_type in content_types.items()
        if (file := load_file(db, sha256))
    }


def load_page(db: Database, copy: Copy) -> Page | None:
    query = "SELECT page FROM pages WHERE sha256 = ? AND content_type = ?"
    row = db.execute(query, (copy.sha256, copy.content_type)).fetchone()
    try:
        return msgspec.msgpack.decode(row[0], type=Page) if row else None
    except (msgspec.DecodeError, UnicodeError):  # It will be read again from the file.
        return None
