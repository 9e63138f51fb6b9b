"""Writes the library's file anew, which is the only way to be rid of every trace of a deleted row.

`secure_delete` overwrites a row where it now is. But SQLite moves rows between pages as they fill and empty,
and can leave an old copy behind in the unused part of a page.
"""

import sqlite3
import time

from desktop_app.library.database import Database
from desktop_app.library.library import Library
from desktop_app.library.recovery import has_work_of_others

_GIVEN_UP = (sqlite3.SQLITE_INTERRUPT, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def compact(db: Database, library: Library, writes: int, undisturbed_seconds: float = 1.0) -> bool:
    """Rewrites the file, and returns whether it finished.

    It gives up for lack of space, or when it is taking long and holding up newer `writes`.
    """
    is_shared = has_work_of_others(db, library.owner)
    patience = time.monotonic() + undisturbed_seconds
    db.set_progress_handler(
        lambda: (is_shared or library.writes != writes) and time.monotonic() > patience, 500
    )
    try:
        db.execute("VACUUM")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in _GIVEN_UP:
            raise
        return False
    finally:
        db.set_progress_handler(None, 0)
    return True
