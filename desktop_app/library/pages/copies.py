"""Stores page copies and attachments, each once under its hash, for as long as any holder keeps it."""

import json
from collections.abc import Collection, Iterable

import msgspec

from desktop_app.library.database import Database
from desktop_app.library.pages import copy_folder, page_index
from desktop_app.model.checks import Copy
from desktop_app.model.pages.page import Page, PageFile


def keep(db: Database, holder_id: str, file: PageFile) -> None:
    """Store a file for a turn, a batch or any other holder, unless that has been deleted meanwhile."""
    if db.execute("SELECT 1 FROM holders WHERE id = ?", (holder_id,)).fetchone():
        store(db, file)
        db.execute("INSERT OR IGNORE INTO holdings VALUES (?, ?)", (holder_id, file.sha256))


def hold(db: Database, holder_id: str, sha256s: Collection[str]) -> None:
    """Keep stored files for one more holder, so that they outlast whatever it took them from."""
    db.execute(
        "INSERT OR IGNORE INTO holdings SELECT holders.id, sha256 FROM holders, files"
        " WHERE holders.id = ? AND sha256 IN (SELECT value FROM json_each(?))",
        (holder_id, json.dumps(list(sha256s))),
    )


def store(db: Database, file: PageFile) -> None:
    """Store a file that is given its holder in the same transaction."""
    db.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", (file.sha256, file.content_type))
    if not copy_folder.exists(db, file.sha256):
        copy_folder.write(db, file.sha256, file.body)


def keep_page(db: Database, file: PageFile, page: Page) -> None:
    """Store and index the text of a file, unless it has one already or has been deleted meanwhile."""
    shard = page_index.shard_for(db, page.text)
    added = db.execute(
        "INSERT OR IGNORE INTO pages SELECT sha256, ?, ? FROM files WHERE sha256 = ?",
        (file.content_type, shard, file.sha256),
    )
    if added.rowcount:
        name = copy_folder.page_name(file.sha256, file.content_type, shard)
        was_stray = copy_folder.exists(db, name)
        copy_folder.write(db, name, msgspec.msgpack.encode(page))
        page_index.put(db, shard, name, page.text, may_be_there=was_stray)


def renew_page(db: Database, file: PageFile, page: Page) -> None:
    """Store and index the text of a file, in place of any that an earlier reader made of it."""
    key = file.sha256, file.content_type
    row = db.execute("SELECT * FROM pages WHERE sha256 = ? AND content_type = ?", key).fetchone()
    if row is None:
        keep_page(db, file, page)
        return
    name = copy_folder.page_name(*row)
    copy_folder.write(db, name, msgspec.msgpack.encode(page))
    page_index.put(db, row["shard"], name, page.text, may_be_there=True)


def load_file(db: Database, sha256: str) -> PageFile | None:
    row = db.execute(
        "SELECT files.content_type, body FROM files LEFT JOIN packed_files USING (sha256) WHERE sha256 = ?",
        (sha256,),
    ).fetchone()
    if row is None:
        return None
    body = copy_folder.read(db, sha256) if row["body"] is None else row["body"]
    return None if body is None else PageFile(sha256, row["content_type"], body)


def load_files(db: Database, copies: Iterable[Copy]) -> dict[str, PageFile]:
    """Load the files by hash, each with the content type that its copy came with."""
    content_types = {copy.sha256: copy.content_type for copy in copies}  # Many citations share one file.
    return {
        sha256: PageFile(sha256, content_type, file.body)
        for sha256, content_type in content_types.items()
        if (file := load_file(db, sha256))
    }


def load_page(db: Database, copy: Copy) -> Page | None:
    key, chosen = (copy.sha256, copy.content_type), "WHERE sha256 = ? AND content_type = ?"
    if row := db.execute(f"SELECT * FROM pages {chosen}", key).fetchone():
        return stored_page(copy_folder.read(db, copy_folder.page_name(*row)) or b"")
    row = db.execute(f"SELECT page FROM packed_pages {chosen}", key).fetchone()
    return stored_page(row["page"]) if row else None


def stored_page(encoded: bytes) -> Page | None:
    """Return None for a damaged page, which will be read again from its file."""
    try:
        return msgspec.msgpack.decode(encoded, type=Page)
    except (msgspec.DecodeError, UnicodeError):
        return None
