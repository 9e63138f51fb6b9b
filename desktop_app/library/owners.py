"""Tells work that another process is still doing from work that it abandoned.

Each process holds a lock on a file of its own, which the system drops however the process dies.
The lock is SQLite's, which is the same on every platform.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from desktop_app.model.ids import new_id


class Owner:
    """Stands for this process in the library, where its id marks the work that it has under way."""

    def __init__(self, folder: Path) -> None:
        self.id = new_id()
        self.folder = folder
        self._lock: sqlite3.Connection | None = None

    def hold(self) -> None:
        """Take this process's lock, unless it is held already.

        This and `living` run inside write transactions, so a new file is never taken for a dead one.
        """
        if self._lock is None:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            self._lock = _locked(self.folder / self.id)

    def living(self) -> set[str]:
        """Return the owners that are running, and remove the files of the others."""
        found = {self.id}
        for path in self.folder.glob("*"):
            try:
                with closing(_locked(path)):
                    pass
            except sqlite3.DatabaseError:
                found.add(path.name)
            else:
                path.unlink(missing_ok=True)
        return found

    def release(self) -> None:
        if self._lock is not None:
            self._lock.close()
            with suppress(OSError):
                (self.folder / self.id).unlink()


def _locked(path: Path) -> sqlite3.Connection:
    lock = sqlite3.connect(path, timeout=0, isolation_level=None)
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError:
        lock.close()
        raise
    return lock
