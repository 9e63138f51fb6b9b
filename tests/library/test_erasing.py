import asyncio
import random
from contextlib import closing

import pytest

from desktop_app.library import conversations, erasing, listing, scrubbing, search
from desktop_app.library.database import connect, copy_to
from desktop_app.library.library import Library
from desktop_app.library.pages import copies
from desktop_app.model.checks import Review
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.errors import NotInLibrary
from desktop_app.model.pages.page import Page, PageFile
from desktop_app.model.turn import Status
from tests.support.blocks import cite, conversation_of, result, results, text, thinking, use
from tests.support.research import ask, files_holding, opened, start, stored
from tests.support.service import Message

pytestmark = pytest.mark.anyio
# The index stores only the end of a word that starts like its neighbour, so no two of these do.
SECRETS = [f"{letter}qzx{letter}jv" for letter in "abcdefghijk"]


def keep_page(db, turn, words):
    file = PageFile.of(words.encode(), "text/plain")
    copies.keep(db, turn.id, file)
    copies.keep_page(db, file, Page("", words, "p"))
    return file.sha256


async def test_no_byte_of_a_deleted_conversation_is_left(research, service, home):
    question, thought, query, site, title, answer, quote, note, draft, name, page = SECRETS
    url = f"https://{site}.example/"
    blocks = [thinking(thought), use(query), results(result(url, title)), text(answer, cite(url, quote))]
    service.reply(Message(blocks))
    secret, turn = await ask(research, question=question)
    other, other_turn = await ask(research)
    library = research.library
    await research.annotations.put(CitedAnswer(secret, turn), {3: Review(note=note)})
    await research.store.rename(secret.id, name)
    await library.write(listing.save_draft, secret.id, draft)
    await library.write(keep_page, turn, f"{page} " * 5000)
    shared, _ = [await library.write(keep_page, each, "A page of both.") for each in (turn, other_turn)]
    await library.maintain(copy_to, home / "library.before-upgrade-1.db")
    assert {word for _, word in files_holding(home, *SECRETS)} == set(SECRETS)

    await research.maintenance.erase([secret.id])
    assert files_holding(home, *SECRETS) == []
    assert await stored(research, other) == other
    assert await library.read(copies.load_file, shared)
    assert [hit.summary.id for hit in await library.read(search.find, "both")] == [other.id]


def fill(db, chance, words):
    """Rows of many sizes, which then grow, make SQLite move them between pages."""
    for _ in range(60):
        word = "".join(chance.choices("bcdfghjklmnpqrstvwxz", k=14))
        blocks = [text(f"{word} " * chance.choice((1, 5, 30, 300)), cite(f"https://{word}.example/"))]
        conversations.add_whole(db, conversation := conversation_of(blocks, title=word), {}, "owner")
        words[conversation.id] = word
    for chosen in chance.sample(list(words), 20):
        listing.rename(db, chosen, words[chosen] * chance.randint(1, 8))


async def test_nothing_is_left_of_rows_that_have_moved(research, home):
    chance, words = random.Random(2), {}
    for _ in range(20):
        await research.library.write(fill, chance, words)
        await research.maintenance.erase(chosen := chance.sample(list(words), 35))
        assert files_holding(home, *(words.pop(each)[4:] for each in chosen)) == []


async def test_traces_go_beside_another_writer_and_the_rest_stays_sound(research, home):
    chance, words, added = random.Random(3), {}, {}
    other = Library(home)
    for _ in range(8):
        await other.write(fill, chance, words)
        erasing_some = asyncio.ensure_future(
            research.maintenance.erase(chosen := chance.sample(list(words), 35))
        )
        while not erasing_some.done():
            await other.write(fill, chance, more := {})
            added |= more
            await asyncio.wait([erasing_some], timeout=0.3)
        assert await erasing_some
        assert files_holding(home, *(words.pop(each)[4:] for each in chosen)) == []
    assert await other.read(lambda db: db.execute("PRAGMA integrity_check").fetchone()[0]) == "ok"
    assert {each.id for each in await other.read(listing.newest)} == {*words, *added}
    await other.close()


async def test_a_deletion_does_not_write_the_library_anew(research):
    await research.library.write(fill, random.Random(1), words := {})
    await research.maintenance.erase(list(words)[:50])
    assert await research.library.read(lambda db: db.execute("PRAGMA freelist_count").fetchone()[0]) > 0


async def test_a_reader_that_keeps_traces_alive_is_reported(research, monkeypatch, home):
    monkeypatch.setattr(scrubbing, "_TRIES", 1)
    conversation, _ = await ask(research, question=SECRETS[0])
    with closing(connect(research.library.path)) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM turns")
        assert not await research.maintenance.erase([conversation.id])
    assert await research.maintenance.scrub()
    assert files_holding(home, SECRETS[0]) == []


async def test_slow_compacting_gives_way_to_a_write_and_is_done_later(research):
    library = research.library
    await library.write(fill, random.Random(1), words := {})
    await library.write(erasing.erase, list(words)[:1])
    assert not await library.maintain(scrubbing.compact, lambda: True, undisturbed_seconds=0)
    await research.maintenance.scrub()
    assert (await library.read(scrubbing.due), len(await library.read(listing.newest))) == ([], 59)


async def test_a_deletion_stops_the_answer_and_can_be_undone(research, service):
    service.reply(Message([text("Slowly.")], hang_after=2))
    conversation, turn = await start(research)
    await research.maintenance.hide(conversation.id)
    assert (turn.status, await research.library.read(listing.newest)) == (Status.STOPPED, [])
    with pytest.raises(NotInLibrary):
        await ask(research, conversation)
    await research.maintenance.unhide(conversation.id)
    assert await stored(research, conversation) == conversation


async def test_the_next_start_finishes_a_deletion(home, connected):
    async with opened(home) as research:
        conversation, _ = await ask(research, question=SECRETS[0])
        await research.maintenance.hide(conversation.id)
    async with opened(home) as research:
        await research.store.refresh()
        await research.maintenance.scrub()
        assert files_holding(home, SECRETS[0]) == []
