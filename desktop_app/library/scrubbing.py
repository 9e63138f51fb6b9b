"""Removes the traces of erased rows, so that no byte of them is left in the data folder.

They are in four places: stray files and their shards of the index, the main search index, the library's
file, and its log and old backups. None of the work reads or writes a copy that stays. It runs on a connection
of its own, in short steps, and gives way to writers in every process.

The file is wiped in place (see `slack`). It is written anew only after an upgrade that was cut short.
"""

import sqlite3
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager

from desktop_app.library import upgrading
from desktop_app.library.database import (
    AUTOMATIC_BACKUPS,
    Database,
    connect,
    explained,
    is_lack_of_space,
    remove_matching,
    transaction,
)
from desktop_app.library.library import Library
from desktop_app.library.pages import copy_folder, page_index
from desktop_app.library.slack import Slack

_MERGE_PAGES = 400
_FILES_AT_ONCE = 200
_TRIES = 10
_LOCK_POLL_SECONDS = 0.12  # A little longer than SQLite sleeps between its tries for a lock.
_GIVEN_UP = (sqlite3.SQLITE_INTERRUPT, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_WHOLE_COPIES = (
    AUTOMATIC_BACKUPS,
    f".{AUTOMATIC_BACKUPS}.*",
    "restoring-*/backup.db*",
    ".????????????.part*",
)
"""The backups from before an upgrade, their drafts, and what a kill could leave of the first release's."""


def due(db: Database) -> list[str]:
    return [row[0] for row in db.execute("SELECT id FROM scrubs_due")]


def scrub(library: Library) -> bool:
    """Remove all traces, and return whether that finished. Otherwise the scrub stays due."""
    with (
        explained(library.path),
        library.descriptors.writable() as file,
        closing(connect(library.path)) as db,
    ):
        try:
            return _scrub(db, library, Slack(db, file))
        except (OSError, sqlite3.OperationalError) as error:
            if not is_lack_of_space(error):
                raise
            return False


def _scrub(db: Database, library: Library, slack: Slack) -> bool:
    noted = due(db)
    is_wanted = library.watch_for_writers()
    remove_matching(library.path.parent, _WHOLE_COPIES)  # First, since that makes room for the rest.
    for names in _grouped(_strays(db, copy_folder.names(db))):
        with _step(db, library):
            _remove_strays(db, names)
    _merge_index(db, library)
    if slack.is_in_reach and not upgrading.is_rewrite_due(db):
        is_wiped = _wipe(db, library, slack)
        if is_wiped and is_wanted():  # A write can swap two pages, and so carry old bytes past the search.
            is_wiped = _wipe(db, library, slack)
    else:
        is_wiped = compact(db, is_wanted)
    is_finished = _empty_log(db) and is_wiped
    if is_finished:
        with transaction(db):
            db.executemany("DELETE FROM scrubs_due WHERE id = ?", [(each,) for each in noted])
    return is_finished


def _wipe(db: Database, library: Library, slack: Slack) -> bool:
    """Overwrite the old bytes in the library's file. Return False if a reader kept that from finishing."""
    if not _empty_log(db):
        return False
    pages, refusals = slack.find(), 0
    while pages and refusals < _TRIES:
        is_wanted = library.watch_for_writers()
        done = slack.wipe_some(pages)
        pages, refusals = pages[done:], 0 if done else refusals + 1
        if is_wanted() or not done:
            time.sleep(_LOCK_POLL_SECONDS)
    return not pages


def compact(db: Database, is_wanted: Callable[[], bool], undisturbed_seconds: float = 0.4) -> bool:
    """Write the library's file anew, and return whether that finished.

    It gives up for lack of space, or when it is taking long and the library `is_wanted` by a writer.
    """
    patience = time.monotonic() + undisturbed_seconds
    db.set_progress_handler(lambda: time.monotonic() > patience and is_wanted(), 500)
    try:
        upgrading.rewrite(db)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in _GIVEN_UP:
            raise
        return False
    finally:
        db.set_progress_handler(None, 0)
    return True


@contextmanager
def _step(db: Database, library: Library) -> Iterator[None]:
    """Hold the write lock for one step, then leave it to any writer that came meanwhile."""
    is_wanted = library.watch_for_writers()
    with transaction(db):
        yield
    if is_wanted():
        time.sleep(_LOCK_POLL_SECONDS)


def _strays(db: Database, names: Collection[str]) -> list[str]:
    """Return those of the folder's files that no row stands for."""
    return [name for name in names if not _has_row(db, name)]


def _has_row(db: Database, name: str) -> bool:
    if copy_folder.shard_in(name) is None:
        return db.execute("SELECT 1 FROM files WHERE sha256 = ?", (name,)).fetchone() is not None
    pages = db.execute("SELECT * FROM pages WHERE sha256 = ?", (copy_folder.sha256_in(name),))
    return name in [copy_folder.page_name(*page) for page in pages]


def _grouped(names: Collection[str]) -> Iterator[list[str]]:
    """Divide files into steps of work: the pages of one shard, or some of the other files."""
    by_shard = defaultdict(list)
    for name in names:
        by_shard[copy_folder.shard_in(name)].append(name)
    others = by_shard.pop(None, [])
    for start in range(0, len(others), _FILES_AT_ONCE):
        yield others[start : start + _FILES_AT_ONCE]
    yield from by_shard.values()


def _remove_strays(db: Database, names: list[str]) -> None:
    strays = _strays(db, names)  # One may have been saved since the folder was listed.
    if strays and (shard := copy_folder.shard_in(strays[0])) is not None:
        page_index.erase(db, shard, strays)
    for name in strays:
        (copy_folder.of(db) / name).unlink(missing_ok=True)


def _merge_index(db: Database, library: Library) -> None:
    """Merge the whole of the main search index, which holds deleted words until then."""
    pages = -_MERGE_PAGES  # The sign makes FTS5 begin a merge of everything.
    while True:
        with _step(db, library):
            before = db.total_changes
            db.execute("INSERT INTO search (search, rank) VALUES ('merge', ?)", (pages,))
            if db.total_changes - before < 2:
                return
        pages = _MERGE_PAGES


def _empty_log(db: Database) -> bool:
    """Return False if a reader, such as a backup, kept the write-ahead log from being emptied."""
    db.execute("PRAGMA busy_timeout = 400")  # Writers wait for as long as a try does.
    try:
        for _ in range(_TRIES):
            db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()  # The slow part, with no lock held.
            was_blocked = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            if not was_blocked:
                return True
            time.sleep(_LOCK_POLL_SECONDS)
        return False
    finally:
        db.execute("PRAGMA busy_timeout = 30000")
