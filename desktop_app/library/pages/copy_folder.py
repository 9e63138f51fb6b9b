"""The folder beside the library's file that holds the bytes of copies, one plain file each.

The library's rows say which files count. A file is on the disk before its row is committed, and stays until
after its row has gone, so a crash can leave a stray file but never a row without one. Files are written and
removed only inside a write transaction, which keeps the processes that share a library apart.
"""

import os
import re
import zlib
from pathlib import Path

from desktop_app.library.database import Database, path_of
from desktop_app.model.errors import LibraryError

_PAGE_NAME = re.compile(r"(\w+)\.(\d+)\.\w+")


def beside(library: Path) -> Path:
    return library.with_suffix(".copies")


def of(db: Database) -> Path:
    return beside(path_of(db))


def page_name(sha256: str, content_type: str, shard: int) -> str:
    """Name the file of a page's text. It tells the shard of the index, so a stray leads to its traces."""
    return f"{sha256}.{shard}.{zlib.crc32(content_type.encode()):08x}"


def sha256_in(name: str) -> str:
    return name.partition(".")[0]


def shard_in(name: str) -> int | None:
    """Return the shard that a page's file is indexed in, or None for any other file."""
    match = _PAGE_NAME.fullmatch(name)
    return int(match[2]) if match else None


def read(db: Database, name: str) -> bytes | None:
    try:
        return _path(db, name).read_bytes()
    except FileNotFoundError:
        return None


def exists(db: Database, name: str) -> bool:
    return _path(db, name).exists()


def write(db: Database, name: str, content: bytes) -> None:
    """Write a file whole or not at all, readable by this user alone."""
    path = _path(db, name)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    draft = path.with_name("draft")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    if os.name == "posix":  # The new name must outlive a power cut if the row does.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def names(db: Database) -> set[str]:
    """List the files that `write` may have left, which the shards of the index are not."""
    folder = of(db)
    return {entry.name for entry in os.scandir(folder) if entry.is_file()} if folder.exists() else set()


def _path(db: Database, name: str) -> Path:
    if not re.fullmatch(r"\w[\w.]*", name):  # A name from a backup must not lead out of the folder.
        raise LibraryError("A saved copy has a damaged name.")
    return of(db) / name
