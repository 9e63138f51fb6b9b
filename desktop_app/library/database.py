"""Opening the library's file, bringing it up to date, and naming what can go wrong with it."""

import errno
import os
import shutil
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path, PurePath

from desktop_app.library.schema import APPLICATION_ID, MIGRATIONS
from desktop_app.model.errors import DamagedLibrary, LibraryError

FILE_NAME = "library.db"
AUTOMATIC_BACKUPS = "library.before-upgrade-*.db"

Database = sqlite3.Connection


def is_lack_of_space(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn bad luck into a plain sentence. Any other error is a bug, and passes."""
    full = f"The disk is full or failing, so {path} could not be written. Free some space and try again."
    locked = f"Quotetrail may not write to {path.parent}. Make that folder writable and try again."
    try:
        yield
    except OSError as error:
        raise LibraryError(full if is_lack_of_space(error) else locked) from error
    except sqlite3.DatabaseError as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                raise LibraryError(full) from error
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                raise LibraryError(locked) from error
            case sqlite3.SQLITE_BUSY:
                raise LibraryError("Another program is keeping the library locked. Try again.") from error
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise DamagedLibrary(path) from error
        raise


def connect(path: Path) -> Database:
    """Create a missing file, readable by this user alone. SQLite gives its side files the same mode."""
    if not path.exists():  # Closing any descriptor of an open database would drop this process's locks on it.
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
    db = sqlite3.connect(path, timeout=30, isolation_level=None)
    db.row_factory = sqlite3.Row
    try:
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL")
    except sqlite3.Error:
        db.close()
        raise
    return db


def path_of(db: Database) -> Path:
    return Path(db.execute("PRAGMA database_list").fetchone()[2])


def file_uri(path: PurePath) -> str:
    """Write a path as SQLite takes it: a Windows share's server is part of the path, and not a host."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


@contextmanager
def transaction(db: Database, mode: str = "IMMEDIATE") -> Iterator[None]:
    db.execute(f"BEGIN {mode}")
    with db:
        yield


def checked_version(db: Database, path: Path, *, may_be_new: bool, newest: int = len(MIGRATIONS)) -> int:
    """Return the library's version. Refuse a file that is not ours, or is from a newer Quotetrail."""
    version, kind, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if kind != APPLICATION_ID and (tables or not may_be_new):
        raise DamagedLibrary(path)
    if version > newest:
        raise LibraryError(
            f"{path} is from a newer Quotetrail, and has been left untouched. Update Quotetrail to open it."
        )
    return int(version)


def migrate(db: Database, path: Path, *, may_be_new: bool, steps: Sequence[str] = MIGRATIONS) -> None:
    """Bring the library up to date, after backing it up."""
    version = checked_version(db, path, may_be_new=may_be_new, newest=len(steps))
    if version == len(steps):
        return
    if version:
        if shutil.disk_usage(path.parent).free < path.stat().st_size:  # Rather than fill the disk in vain.
            raise OSError(errno.ENOSPC, "There is no room for a backup")
        with suppress(FileNotFoundError):  # Another process has upgraded it, and a deletion took our draft.
            copy_to(db, path.with_name(AUTOMATIC_BACKUPS.replace("*", str(version))))
    with without_overwriting(db), transaction(db):
        take_steps(db, steps)
        if version:
            db.execute("INSERT OR IGNORE INTO rewrite_due VALUES (1)")


def take_steps(db: Database, steps: Sequence[str] = MIGRATIONS) -> None:
    """Take the steps that are due, within the caller's transaction. Another process may have taken them."""
    for step in steps[db.execute("PRAGMA user_version").fetchone()[0] :]:
        for statement in _statements(step):
            db.execute(statement)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(steps)}")


@contextmanager
def without_overwriting(db: Database) -> Iterator[None]:
    """Free pages without writing over them, for data that is only moving. Note it in `rewrite_due`."""
    db.execute("PRAGMA secure_delete = OFF")
    try:
        yield
    finally:
        db.execute("PRAGMA secure_delete = ON")


def use_write_ahead_log(db: Database) -> None:
    """Switch to the write-ahead log, trying again if need be.

    SQLite does not wait for the lock that this needs, which two first starts at once would trip over.
    """
    for _ in range(100):
        with suppress(sqlite3.OperationalError):
            db.execute("PRAGMA journal_mode = WAL")
            return
        time.sleep(0.01)
    db.execute("PRAGMA journal_mode = WAL")


def copy_to(db: Database, destination: Path) -> None:
    """Write a whole copy of the library's file, or leave no file at all."""
    with drafted_copy(db, destination):
        pass


@contextmanager
def drafted_copy(db: Database, destination: Path) -> Iterator[Database]:
    """Copy the library's file for the caller to add to. It takes the name `destination` only once whole."""
    draft = destination.with_name(f".{destination.name[:40]}.{os.urandom(6).hex()}.part")
    try:
        with closing(connect(draft)) as copy:
            db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            yield copy
        draft.replace(destination)
    finally:
        draft.unlink(missing_ok=True)


def remove_matching(folder: Path, patterns: Sequence[str]) -> None:
    for path in [path for pattern in patterns for path in folder.glob(pattern)]:
        with suppress(FileNotFoundError):  # Another process is doing the same.
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


def stamp(moment: datetime) -> str:
    """Write a time as text that sorts."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def _statements(script: str) -> Iterator[str]:
    """Split a script. `executescript` would commit, and a step must commit with its version number."""
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
