"""Real processes that share a library, and die."""

import asyncio
import json
import signal
import sys

import pytest

from desktop_app.library import conversations, listing
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.turn import Status
from tests.stand_in.recordings import split_events
from tests.support.blocks import text
from tests.support.commands import json_of, launch, run
from tests.support.research import answers_in, ask, start
from tests.support.service import Message, Raw
from tests.support.streams import ANSWERS, play, stream_of
from tests.support.waiting import until

pytestmark = pytest.mark.anyio
STREAM = stream_of(ANSWERS["two searches"], delta_size=4)
EVENTS = split_events(STREAM)


def saved_blocks(db):
    return sorted((conversations.load(db, each.id).tip.blocks for each in listing.newest(db)), key=len)


async def assert_whole_and_can_go_on(research, service):
    await research.store.refresh()
    assert await research.library.read(lambda db: db.execute("PRAGMA integrity_check").fetchone()[0]) == "ok"
    saved = [await research.store.open(each.id) for each in await research.library.read(listing.newest)]
    turns = [conversation.tip for conversation in saved]
    for conversation in saved:
        assert (await ask(research, conversation))[1].status is Status.COMPLETE
    assert service.rejections == []
    return turns


async def test_a_kill_keeps_the_question_and_the_answer_so_far(research, service):
    moments = [0, 4, 17, 28, len(EVENTS) - 1]
    service.reply(*(Raw(STREAM, hang_after=events) for events in moments))
    processes = [launch("ask", "Well?") for _ in moments]
    arrived = [play(EVENTS[:events])[0].blocks for events in moments]
    await until(lambda: service.hanging == len(moments))
    async with asyncio.timeout(10):
        while await research.library.read(saved_blocks) != arrived:
            await asyncio.sleep(0.02)
    for process in processes:
        process.kill()
        process.communicate()
    turns = await assert_whole_and_can_go_on(research, service)
    assert {(turn.question, turn.status) for turn in turns} == {("Well?", Status.INTERRUPTED)}
    assert sorted((turn.blocks for turn in turns), key=len) == arrived


async def test_a_kill_in_full_flow_leaves_the_library_whole(research, service):
    for sent, seconds in enumerate((0, 0.01, 0.02, 0.04, 0.5), 1):
        service.reply(Raw(STREAM, pace=seconds / 40))
        with launch("ask", "Well?") as process:
            await until(lambda sent=sent: len(service.accepted) == sent)
            await asyncio.sleep(seconds)
            process.kill()
    turns = await assert_whole_and_can_go_on(research, service)
    assert len(turns) == 5
    assert {turn.status for turn in turns} <= {Status.INTERRUPTED, Status.COMPLETE}


async def test_a_kill_before_the_response_costs_the_history_nothing(research, service):
    conversation, first = await ask(research)
    service.reply(Raw(STREAM, hang_after=0))
    with launch("ask", "And?", "--continue", conversation.id) as process:
        await until(lambda: service.hanging)
        process.kill()
    await ask(research, conversation)
    assert answers_in(service.accepted[-1]) == [first.blocks]


async def test_neither_process_takes_the_others_answer_for_abandoned(research, service):
    service.reply(*[Message([text("Slowly.")], hang_after=2)] * 2)
    ours, turn = await start(research)
    with launch("ask", "Theirs?", "--json") as process:
        await until(lambda: service.hanging == 2)
        assert json_of(run("show", ours.id, "--json"))["turns"][0]["status"] == "answering"
        await research.store.refresh()
        theirs = await research.store.open((await research.library.read(listing.newest))[0].id)
        assert theirs.tip.status is Status.ANSWERING
        with pytest.raises(QuotetrailError, match="still being answered"):
            await ask(research, theirs)
        service.release()
        assert json.loads(process.communicate()[0])["turns"][0]["status"] == "complete"
    await research.settled(turn)
    await research.store.refresh()
    assert (turn.status, theirs.answer(theirs.tip).markdown) == (Status.COMPLETE, "Slowly.")


async def test_ctrl_c_stops_and_saves(research, service):
    service.reply(Message([text("The first words, and more.")], hang_after=4))
    with launch("ask", "Well?") as process:
        assert process.stdout.read(12) == "The first wo"
        process.send_signal(signal.SIGINT)
        assert "this answer was stopped" in process.communicate()[1]
    (turn,) = await assert_whole_and_can_go_on(research, service)
    assert (process.returncode, turn.status) == (1, Status.STOPPED)


@pytest.mark.skipif(sys.platform != "linux", reason="Only there does a file dialog run in our process.")
async def test_looking_at_the_librarys_files_loses_nothing_that_is_saved_later(research, home):
    await ask(research)
    for path in home.glob("library.db*"):  # As a file dialog does, to choose their icons.
        path.read_bytes()
    assert len(json_of(run("list", "--json"))) == 1
    await ask(research)
    assert len(json_of(run("list", "--json"))) == 2
    await research.library.disconnect()
    assert [path.name for path in home.glob("library.db*")] == ["library.db"]
