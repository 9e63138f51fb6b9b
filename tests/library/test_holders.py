"""A new table becomes a holder by one line, and copies cost a deletion nothing unless they go with it."""

from contextlib import closing

import pytest

from desktop_app.library import annotations, erasing, index, search
from desktop_app.library.database import connect, migrate, transaction
from desktop_app.library.pages import copies, page_index
from desktop_app.library.pages.packing import pack
from desktop_app.library.schema import MIGRATIONS, holder_kind
from desktop_app.library.transfer import restoring
from desktop_app.model.checks import Review
from desktop_app.model.pages.page import PageFile
from tests.library.test_erasing import keep_page
from tests.support.research import ask, files_holding

STEPS = (*MIGRATIONS, "CREATE TABLE jottings (id TEXT PRIMARY KEY);" + holder_kind("jottings"))


def counts(db):
    tables = ("jottings", "files", "holdings", "annotations", "entries")
    return [db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables]


def test_a_new_kind_of_holder_is_erased_and_restored(tmp_path):
    with closing(connect(tmp_path / "library.db")) as db, closing(connect(tmp_path / "backup.db")) as backup:
        migrate(db, tmp_path / "library.db", may_be_new=True, steps=STEPS)
        db.execute("INSERT INTO jottings VALUES ('j')")
        copies.keep(db, "j", PageFile.of(b"Page", "text/plain"))
        annotations.put(db, "j", {1: Review(note="Note")})
        index.put(db, "jotting:j", ["Words"], holder_id="j")
        db.backup(backup)
        pack(db, backup)
        erasing.erase_holder(db, "j")
        assert counts(db) == [0] * 5
        with transaction(db):
            restoring.merge(db, backup)
        assert counts(db) == [1, 1, 1, 1, 2]


@pytest.mark.anyio
async def test_a_deletion_touches_only_its_own_copies_and_shard(research, home, monkeypatch):
    monkeypatch.setattr(page_index, "SHARD_BYTES", 80_000)
    made = [await ask(research) for _ in range(6)]
    for letter, (_, turn) in zip("abcdef", made, strict=True):
        await research.library.write(keep_page, turn, f"Okapi {letter}qzxjv " + "filler " * 1500)
    files = [path for path in (home / "library.copies").rglob("*") if path.is_file()]
    before = {path: path.stat().st_mtime_ns for path in files}
    assert 1 < len([path for path in files if path.suffix == ".db"]) < 6

    assert await research.maintenance.erase([made[0][0].id])

    touched = [path for path in files if not path.exists() or path.stat().st_mtime_ns != before[path]]
    assert (len(touched), files_holding(home, "aqzxjv")) == (3, [])
    found = await research.library.read(search.find, "okapi")
    assert [hit.summary.id for hit in found] == [conversation.id for conversation, _ in made[:0:-1]]
