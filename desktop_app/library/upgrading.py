"""Moves what an earlier release kept in the library's file to the folder beside it.

All of it can be read where it is, so the work may stop at any point and go on at the next start.
"""

from collections.abc import Callable

from desktop_app.library import conversations
from desktop_app.library.database import Database, transaction, without_overwriting
from desktop_app.library.pages import packing

UPGRADING = "Upgrading the library for this version. This happens once, and nothing is lost if you stop it."


def finish(db: Database, tell: Callable[[str], None]) -> None:
    """Do what the steps of the schema have left, and `tell` how far it has come."""
    if not (total := _left(db)):
        return
    with without_overwriting(db):
        while left := _left(db):
            tell(f"{UPGRADING} {10 * (10 * (total - left) // total)}% of the saved pages are moved.")
            with transaction(db):
                db.execute("INSERT OR IGNORE INTO rewrite_due VALUES (1)")
                if packing.has_packed(db):
                    packing.unpack_some(db)
                else:
                    _unpack_a_turn(db)


def is_rewrite_due(db: Database) -> bool:
    """Say whether the file may have free pages that were not overwritten."""
    return db.execute("SELECT 1 FROM rewrite_due").fetchone() is not None


def rewrite(db: Database) -> None:
    """Write the library's file anew, without its free pages."""
    db.execute("VACUUM")
    db.execute("DELETE FROM rewrite_due")


def _left(db: Database) -> int:
    query = "SELECT (SELECT count(*) FROM packed_files) + (SELECT count(*) FROM packed_turns)"
    return int(db.execute(query).fetchone()[0])


def _unpack_a_turn(db: Database) -> None:
    query = "SELECT * FROM turns WHERE id = (SELECT id FROM packed_turns LIMIT 1)"
    if row := db.execute(query).fetchone():
        conversations.set_documents_apart(db, row)
        db.execute("DELETE FROM packed_turns WHERE id = ?", (row["id"],))
