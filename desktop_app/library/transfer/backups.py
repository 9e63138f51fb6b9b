"""Backs the library up to one file, and reads such a file back."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from desktop_app.library import erasing
from desktop_app.library.database import (
    Database,
    checked_version,
    connect,
    drafted_copy,
    explained,
    file_uri,
    take_steps,
    transaction,
)
from desktop_app.library.pages import copy_folder, packing
from desktop_app.library.schema import MIGRATIONS
from desktop_app.library.transfer import restoring
from desktop_app.model.conversation import Restored
from desktop_app.model.errors import DamagedLibrary, LibraryError
from desktop_app.model.ids import new_id


class _DeletedMeanwhileError(Exception):
    """A deletion took a file from a backup that was being made."""


def back_up(library: Path, destination: Path) -> None:
    """Copy the library on a connection of its own, so that answers go on being saved meanwhile."""
    if destination.exists() and destination.samefile(library):
        raise LibraryError("That is the library itself. Choose another name for the backup.")
    if destination.resolve().is_relative_to(copy_folder.beside(library).resolve()):
        raise LibraryError("That folder belongs to the library. Choose another for the backup.")
    with explained(destination), closing(connect(library)) as db:
        while True:
            try:
                return _write(db, destination)
            except _DeletedMeanwhileError:
                continue


def restore(db: Database, backup: Path) -> Restored:
    """Merge a backup into the library, all or nothing. `backup` is only read."""
    with _opened(backup) as source:
        with transaction(db):
            erasing.note_traces(db)  # If we are killed, the files written so far are strays.
        with transaction(db):
            return restoring.merge(db, source)


def set_aside(library: Path) -> Path:
    """Move a damaged library and its copies out of the way, so that a new one can begin."""
    kept = library.with_name(f"library.damaged-{new_id()}.db")
    with explained(library):
        if copy_folder.beside(library).exists():
            copy_folder.beside(library).rename(copy_folder.beside(kept))
        for suffix in ("-wal", "-shm", ""):
            part = library.with_name(library.name + suffix)
            if part.exists():
                part.rename(kept.with_name(kept.name + suffix))
    return kept


def _write(db: Database, destination: Path) -> None:
    with drafted_copy(db, destination) as copy, transaction(copy):
        for sha256 in packing.pack(db, copy):
            if not db.execute("SELECT 1 FROM files WHERE sha256 = ?", (sha256,)).fetchone():
                raise _DeletedMeanwhileError


@contextmanager
def _opened(backup: Path) -> Iterator[Database]:
    """Open a backup at the library's version.

    An older one is upgraded in a temporary database of SQLite's own, which the system removes however the
    process ends.
    """
    if not backup.is_file():
        raise LibraryError(f"There is no file {backup}.")
    with closing(sqlite3.connect("", isolation_level=None)) as upgraded:
        with explained(backup):
            source = sqlite3.connect(f"{file_uri(backup.absolute())}?mode=ro", uri=True)
        with closing(source):
            source.row_factory = upgraded.row_factory = sqlite3.Row
            with explained(backup):
                if source.execute("PRAGMA quick_check").fetchone()[0] != "ok":
                    raise DamagedLibrary(backup)
                is_older = checked_version(source, backup, may_be_new=False) < len(MIGRATIONS)
                if is_older:
                    source.backup(upgraded)
                    upgraded.execute("PRAGMA foreign_keys = ON")
                    with transaction(upgraded):
                        take_steps(upgraded)
            yield upgraded if is_older else source
