"""Overwrites the unused middle of the library's pages, where SQLite can leave old copies of rows.

`secure_delete` overwrites a row where it now is. But SQLite moves rows between pages as they fill and empty,
and leaves the old bytes between a page's list of rows and the rows themselves. No SQL reaches those but
VACUUM, which keeps every writer out for as long as it takes to write the whole file.

So they are overwritten in the file, by its documented format (sqlite.org/fileformat2.html, "B-tree Pages").
SQLite never reads those bytes, so readers and a crash meet the same library before, during and after. Three
rules keep it so:

- A page is read again and written under the write lock, once the log has been copied to the file. Nobody else
  can then be changing it.
- Each step ends in a commit, which makes every connection forget the pages that it has cached.
- The caller keeps the file open until its connections are closed, since closing it drops their locks.
  `descriptors` sees to that.
"""

import os
import struct
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import BinaryIO

from desktop_app.library.database import Database, connect, path_of, transaction

_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
"""By a page's first byte. Other kinds of page start with a page number, and so with 0 or 1."""
_MOST_PAGES = 2**25
"""Beyond this, a page number could start with 2."""
_LOCK_BYTES_AT = 2**30
"""The page here holds nothing, and Windows lets nobody read it."""
_CHUNK_BYTES = 2**20
_STEP_SECONDS = 0.1
_COUNT_AND_START = struct.Struct(">3xHH")


class Slack:
    """Finds and overwrites the old bytes in the file that `db` is open on."""

    def __init__(self, db: Database, file: BinaryIO) -> None:
        self._db, self._file = db, file
        self._size: int = db.execute("PRAGMA page_size").fetchone()[0]

    @property
    def is_in_reach(self) -> bool:
        """Say whether each page tells its kind, and whether SQLite writes through its log."""
        query = "SELECT * FROM pragma_page_count, pragma_auto_vacuum, pragma_journal_mode"
        pages, auto_vacuum, journal = self._db.execute(query).fetchone()
        return bool(pages < _MOST_PAGES and not auto_vacuum and journal == "wal")

    def find(self) -> list[int]:
        """List where the pages with old bytes start. It takes no lock, so `wipe_some` looks again."""
        return [start for start, page in self._pages() if _old_bytes(page)]

    def wipe_some(self, starts: Sequence[int]) -> int:
        """Wipe the first pages of `starts` in one short step, and return how many. A reader can make it 0."""
        done = 0
        self._db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()  # The slow part, with no lock held.
        with closing(connect(path_of(self._db))) as lock, transaction(lock):
            is_busy, logged, copied = self._db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
            if is_busy or copied < logged:
                return 0
            until = time.monotonic() + _STEP_SECONDS
            while done < len(starts) and time.monotonic() < until:
                if old := _old_bytes(self._read(starts[done], self._size)):
                    self._file.seek(starts[done] + old.start)
                    self._file.write(bytes(len(old)))
                done += 1
            version = lock.execute("PRAGMA user_version").fetchone()[0]
            lock.execute(f"PRAGMA user_version = {version}")  # Something to commit.
        os.fsync(self._file.fileno())
        return done

    def _pages(self) -> Iterator[tuple[int, bytes]]:
        """Yield the pages that hold rows, after the first, which has only the schema."""
        size = self._size
        for start in range(0, os.fstat(self._file.fileno()).st_size, _CHUNK_BYTES):
            first = start + size if start in (0, _LOCK_BYTES_AT) else start
            chunk = self._read(first, start + _CHUNK_BYTES - first)
            for at in range(0, len(chunk) - size + 1, size):
                if chunk[at] in _HEADER_BYTES:
                    yield first + at, chunk[at : at + size]

    def _read(self, start: int, length: int) -> bytes:
        self._file.seek(start)
        return self._file.read(length)


def _old_bytes(page: bytes) -> range | None:
    """Return the unused middle of a page, unless it is blank."""
    if not page or page[0] not in _HEADER_BYTES:
        return None
    rows, rows_start = _COUNT_AND_START.unpack_from(page)
    start, end = _HEADER_BYTES[page[0]] + 2 * rows, rows_start or 65536
    if start < end <= len(page) and page[start:end] != bytes(end - start):
        return range(start, end)
    return None
