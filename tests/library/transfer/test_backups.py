"""Backups are whole, can be restored in any order, and leave nothing behind."""

import gzip
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from desktop_app.formats.tables.sheet import Sheet
from desktop_app.library import listing, search
from desktop_app.library.database import file_uri
from desktop_app.library.pages import copies
from desktop_app.model.checks import Decision, Review
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Restored
from desktop_app.model.turn import Status
from tests.cli.test_upgrade import PRINTED, RELEASED
from tests.library.test_erasing import keep_page
from tests.support import batches
from tests.support.blocks import text
from tests.support.research import ask, files_holding, opened, start, stored
from tests.support.service import Message

pytestmark = pytest.mark.anyio

DYING_RESTORE = """
import os, sys
from pathlib import Path
from desktop_app.library.transfer import backups
from desktop_app.library.database import connect

db = connect(Path(sys.argv[1]))
db.set_trace_callback(lambda statement: "INSERT INTO entries" in statement and os._exit(9))
backups.restore(db, Path(sys.argv[2]))
"""

DYING_START = """
import asyncio, os, sys
from pathlib import Path
from desktop_app.library import library

def upgraded(db):
    db.set_trace_callback(lambda statement: sys.argv[2] in statement and os._exit(9))

async def start():
    await library.Library(Path(sys.argv[1])).read(lambda db: None)

library.use_write_ahead_log = upgraded
asyncio.run(start())
"""


def review(research, conversation, turn, decision, note):
    answer = CitedAnswer(conversation, turn)
    return research.annotations.put(answer, {next(iter(answer.claims)): Review(decision, note)})


@pytest.mark.parametrize(("days", "second"), [("mon fri", Restored(0, 1)), ("fri mon", Restored(0, 0))])
async def test_two_backups_give_the_later_state_in_either_order(research, tmp_path, days, second):
    conversation, first = await ask(research)
    await review(research, conversation, first, Decision.ACCEPTED, "Aardvark")
    await research.maintenance.back_up(tmp_path / "mon")
    await review(research, conversation, first, Decision.REJECTED, "Pangolin")
    await ask(research, conversation, "And on Friday?")
    await research.maintenance.back_up(tmp_path / "fri")
    async with opened(tmp_path / "other") as other:
        counts = [await other.maintenance.restore(tmp_path / day) for day in days.split()]
        assert counts == [Restored(1, 0), second]
        assert await stored(other, conversation) == conversation
        assert await other.library.read(listing.newest) == await research.library.read(listing.newest)
        assert [len(await other.library.read(search.find, each)) for each in ("aardvark", "pangolin")] == [
            0,
            1,
        ]


async def test_an_answer_that_ended_after_one_backup_is_finished_by_the_next(research, service, tmp_path):
    service.reply(Message([text("Slowly.")], hang_after=2))
    conversation, turn = await start(research)
    await research.maintenance.back_up(tmp_path / "mon")
    while turn.status is Status.ANSWERING:
        service.release()
        await stored(research, conversation)
    await research.settled(turn)
    await research.maintenance.back_up(tmp_path / "fri")
    async with opened(tmp_path / "other") as other:
        await other.maintenance.restore(tmp_path / "mon")
        assert await other.maintenance.restore(tmp_path / "fri") == Restored(0, 1)
        assert await stored(other, conversation) == conversation


@pytest.mark.parametrize("by_hand", [False, True])
async def test_one_file_brings_back_the_copies_and_their_index(research, tmp_path, by_hand):
    conversation, turn = await ask(research)
    sha256 = await research.library.write(keep_page, turn, "A pangolin.")
    (tmp_path / "other").mkdir()
    await research.maintenance.back_up(backup := tmp_path / ("other/library.db" if by_hand else "backup.db"))
    async with opened(tmp_path / "other") as other:
        if not by_hand:
            await other.maintenance.restore(backup)
        assert (await other.library.read(copies.load_file, sha256)).body == b"A pangolin."
        assert [hit.summary.id for hit in await other.library.read(search.find, "pangolin")] == [
            conversation.id
        ]


async def test_a_released_backup_is_restored(research, tmp_path):
    (tmp_path / "old.db").write_bytes(gzip.decompress((RELEASED / "library.db.gz").read_bytes()))
    restored = await research.maintenance.restore(tmp_path / "old.db")
    assert (
        restored.came_back
        == len(await research.library.read(listing.newest))
        >= len(PRINTED["conversations"])
    )
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        for sha256, body in old.execute("SELECT sha256, body FROM files"):
            assert (await research.library.read(copies.load_file, sha256)).body == body
    assert await research.maintenance.restore(tmp_path / "old.db") == Restored(0, 0)


async def test_nothing_is_left_of_a_killed_restore(research, home, tmp_path):
    conversation, turn = await ask(research, question="Zqxjv?")
    await research.library.write(keep_page, turn, "Wqxjv")
    await research.maintenance.back_up(tmp_path / "backup.db")
    await research.maintenance.erase([conversation.id])
    (home / "restoring-abc").mkdir()  # As the first release left it.
    (home / "restoring-abc" / "backup.db").write_text("Zqxjv")
    dying = subprocess.run([sys.executable, "-c", DYING_RESTORE, home / "library.db", tmp_path / "backup.db"])
    assert (dying.returncode, bool(files_holding(home, "Wqxjv"))) == (9, True)
    async with opened(home) as next_start:
        assert await next_start.maintenance.scrub()
    assert files_holding(home, "Zqxjv", "Wqxjv") == []


@pytest.mark.parametrize("last_words", ["INTO pages", "DELETE FROM packed_files", "VACUUM"])
async def test_a_kill_while_copies_are_unpacked_loses_none(home, last_words):
    home.mkdir()
    (home / "library.db").write_bytes(gzip.decompress((RELEASED / "library.db.gz").read_bytes()))
    with closing(sqlite3.connect(home / "library.db")) as old:
        bodies = old.execute("SELECT sha256, body FROM files").fetchall()
        pages = old.execute("SELECT count(*) FROM pages").fetchone()[0]
    assert subprocess.run([sys.executable, "-c", DYING_START, home, last_words]).returncode == 9
    async with opened(home) as research:
        read = research.library.read
        assert [(sha256, (await read(copies.load_file, sha256)).body) for sha256, _ in bodies] == bodies
        assert await read(lambda db: db.execute("SELECT count(*) FROM pages").fetchone()[0]) == pages


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\my #1.db"), "file:////server/share/my%20%231.db"),
        (PureWindowsPath(r"C:\backups\a.db"), "file:///C:/backups/a.db"),
        (PurePosixPath("/backups/a?.db"), "file:///backups/a%3F.db"),
    ],
)
def test_a_backup_s_address_names_no_host(path, uri):
    assert file_uri(path) == uri


async def test_a_row_comes_back_although_another_has_taken_its_place(research, tmp_path):
    table = await batches.run(research, 2)
    await research.maintenance.back_up(backup := tmp_path / "backup.db")
    await research.maintenance.erase([(await research.batches.rows(table.id))[1].conversation_id])
    await research.batches.add_rows(table.id, Sheet(("Company",), (("Newcomer",),)))
    await batches.ended(research, table.id)
    for _ in range(2):
        await research.maintenance.restore(backup)
        rows = await research.batches.rows(table.id)
        assert [row.cells[0] for row in rows if row.outcome] == ["Firm 0", "Newcomer", "Firm 1"]
