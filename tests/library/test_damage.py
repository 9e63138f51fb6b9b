"""Bad luck gets a clear message, and destroys nothing."""

import os
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

from desktop_app.library import listing
from desktop_app.library.database import connect, migrate
from desktop_app.library.schema import MIGRATIONS
from desktop_app.model.checks import Review
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation, Project, Restored
from desktop_app.model.errors import DamagedLibrary, LibraryError
from desktop_app.model.turn import Status
from tests.support.blocks import text
from tests.support.commands import json_of, run
from tests.support.research import ask, opened, start, stored
from tests.support.service import Message

pytestmark = pytest.mark.anyio


@pytest.fixture
async def saved(home, connected):
    """A conversation in a library that is closed."""
    async with opened(home) as research:
        return (await ask(research))[0]


def execute(path, statement, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchall()


def limit_pages(research, pages):
    return research.library.maintain(lambda db: db.execute(f"PRAGMA max_page_count = {pages}").fetchall())


async def test_only_its_user_can_read_the_library(research, home):
    await ask(research)
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (home, *home.iterdir())} == {0}


async def test_an_answer_that_the_disk_cannot_take_is_held_until_it_can(research, service):
    service.reply(Message([text("word " * 20_000)], hang_after=1, delta_size=50_000))
    conversation, turn = await start(research)
    await limit_pages(research, 1)
    while turn.status is Status.ANSWERING:
        service.release()
        await stored(research, conversation)
    await research.settled(turn)
    assert "The answer is not saved yet. The disk is full" in str(research.troubles.pop())
    assert (await stored(research, conversation)).tip.question == turn.question
    await limit_pages(research, 1_000_000)
    await ask(research, conversation)
    assert (await stored(research, conversation)).branch()[0] == turn


async def test_a_question_that_the_disk_cannot_take_is_not_sent(research, service):
    await limit_pages(research, 1)
    conversation = Conversation()
    with pytest.raises(LibraryError, match="disk is full"):
        await ask(research, conversation, "word " * 20_000)
    assert (service.requests, conversation.title, conversation.turns) == ([], "", {})


@pytest.mark.skipif(not shutil.which("prlimit"), reason="prlimit is not installed")
async def test_a_command_on_a_disk_that_fills_up(saved, service):
    service.reply(Message([text("word " * 200_000)], delta_size=100_000))
    outcome = run("ask", "Long?", through=["prlimit", "--fsize=500000"])
    assert (outcome.returncode, outcome.stdout.count("word")) == (1, 200_000)
    assert "not saved yet. The disk is full" in outcome.stderr
    for through in (["prlimit", "--fsize=40000"], []):
        listed = json_of(run("list", "--json", through=through))
        assert [each["title"] for each in listed] == ["Long?", saved.title]


@pytest.mark.skipif(not shutil.which("setpriv"), reason="setpriv is not installed")
async def test_a_read_only_folder(saved, home, service):
    before = (home / "library.db").read_bytes()
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    home.chmod(0o500)
    outcome = run("ask", "Well?", through=as_a_user)
    home.chmod(0o700)
    assert (outcome.returncode, len(service.requests)) == (1, 1)
    assert f"may not write to {home}" in outcome.stderr
    assert (home / "library.db").read_bytes() == before


@pytest.mark.parametrize("record", [b'{"question": "cut', b"\xff\x00", b"[]", b""])
async def test_a_damaged_turn_is_marked_and_left_alone_and_the_conversation_goes_on(saved, home, record):
    async with opened(home) as research:
        other, _ = await ask(research)
        await ask(research, await research.store.open(saved.id))
    execute(home / "library.db", "UPDATE turns SET record = ? WHERE id = ?", record, saved.tip_id)
    async with opened(home) as research:
        assert await research.store.open(other.id) == other
        conversation, _ = await ask(research, await research.store.open(saved.id))
    damaged, *later = conversation.branch()
    assert (damaged.question, "damaged" in damaged.problem.message) == (saved.tip.question, True)
    assert [turn.status for turn in later] == [Status.COMPLETE] * 2
    assert execute(home / "library.db", "SELECT record FROM turns WHERE id = ?", damaged.id) == [(record,)]


@pytest.mark.parametrize(
    "damage",
    [lambda whole: b"", lambda whole: b"Not a library. " * 500, lambda whole: whole[:9000]],
    ids=["emptied", "replaced", "cut"],
)
async def test_a_damaged_file_is_never_reset_silently(saved, home, damage):
    library = home / "library.db"
    library.write_bytes(damaged := damage(library.read_bytes()))
    async with opened(home) as research:
        with pytest.raises(DamagedLibrary, match="left untouched"):
            await ask(research)
        assert library.read_bytes() == damaged
        assert (await research.maintenance.start_anew()).read_bytes() == damaged
        assert (await ask(research))[1].status is Status.COMPLETE


async def test_a_library_from_a_newer_version_is_left_untouched(saved, home):
    execute(home / "library.db", f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    before = (home / "library.db").read_bytes()
    async with opened(home) as research:
        with pytest.raises(LibraryError, match="newer Quotetrail"):
            await ask(research)
    assert (home / "library.db").read_bytes() == before


async def test_an_upgrade_is_backed_up_first_and_is_all_or_nothing(saved, home):
    library, step = home / "library.db", "ALTER TABLE conversations ADD COLUMN colour DEFAULT 'a;b';"
    with closing(connect(library)) as db:
        with pytest.raises(sqlite3.OperationalError):
            migrate(db, library, may_be_new=False, steps=(*MIGRATIONS, step + "NONSENSE;"))
        migrate(db, library, may_be_new=False, steps=(*MIGRATIONS, step))
    assert execute(library, "SELECT id, colour FROM conversations") == [(saved.id, "a;b")]
    (backup,) = home.glob("library.before-upgrade-*.db")
    assert execute(backup, "SELECT user_version, id FROM pragma_user_version, conversations") == [
        (len(MIGRATIONS), saved.id)
    ]


async def test_restoring_brings_back_what_is_missing_and_keeps_what_is_newer(research, service, tmp_path):
    await research.store.save_project(project := Project(name="Deal"))
    lost, turn = await ask(research, Conversation(project_id=project.id), "Aardvark?")
    await research.annotations.put(CitedAnswer(lost, turn), {2: Review(note="Mine")})
    kept, _ = await ask(research)
    await research.maintenance.back_up(backup := tmp_path / "my backup #1.db")
    before = backup.read_bytes()
    await research.maintenance.erase([lost.id])
    await ask(research, kept)
    assert [await research.maintenance.restore(backup) for _ in range(2)] == [Restored(1, 0), Restored(0, 0)]
    assert (await stored(research, lost), await stored(research, kept)) == (lost, kept)
    assert [each["id"] for each in json_of(run("list", "aardvark", "--json"))] == [lost.id]
    assert backup.read_bytes() == before


async def test_an_answer_that_was_running_is_restored_as_interrupted(research, service, tmp_path):
    service.reply(Message([text("Slowly.")], hang_after=2))
    conversation, _ = await start(research)
    await research.maintenance.back_up(tmp_path / "backup.db")
    async with opened(tmp_path / "other") as other:
        await other.maintenance.restore(tmp_path / "backup.db")
        assert (await other.store.open(conversation.id)).tip.status is Status.INTERRUPTED


async def test_what_is_not_a_backup_is_refused(research, home, tmp_path):
    conversation, _ = await ask(research)
    (tmp_path / "notes.db").write_text("Notes. " * 200)
    (tmp_path / "empty.db").touch()
    execute(tmp_path / "foreign.db", "CREATE TABLE conversations (id)")
    for name in ("notes.db", "empty.db", "foreign.db", "missing.db"):
        with pytest.raises(LibraryError, match=name):
            await research.maintenance.restore(tmp_path / name)
    with pytest.raises(LibraryError, match="the library itself"):
        await research.maintenance.back_up(home / "library.db")
    assert [each.id for each in await research.library.read(listing.newest)] == [conversation.id]
