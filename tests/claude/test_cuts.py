"""Wherever a response is cut, the conversation can go on."""

import json
import random
from itertools import accumulate, count

import pytest

from desktop_app.claude.client import Client
from desktop_app.claude.endings import end_turn
from desktop_app.claude.exchange import Exchange
from desktop_app.claude.history import messages_for
from desktop_app.claude.request import request_body
from desktop_app.model.conversation import Conversation
from desktop_app.model.options import Options, SearchMode
from desktop_app.model.turn import Status, Turn
from tests.stand_in.history import check_history
from tests.stand_in.recordings import split_events
from tests.support.blocks import text, thinking
from tests.support.corpus import needs_corpus, recorded_messages, recorded_streams
from tests.support.research import answers_in
from tests.support.service import Message, Raw
from tests.support.streams import ANSWERS, CATALOG, play, stream_of

pytestmark = pytest.mark.anyio
_signatures = count()


@pytest.fixture
async def client(service):
    client = Client(service.url, service.key)
    client.backoff.first_wait = 0
    service.responder = lambda params: Message([thinking("", f"later {next(_signatures)}"), text("Yes.")])
    yield client
    await client.aclose()


def options_for(name):
    mode = SearchMode.FILTERED if name.startswith(("filtered", "dynamic")) else SearchMode.DIRECT
    return Options(read_pages=True, search_mode=mode)


async def exchange(client, conversation, options):
    conversation.add(turn := Turn(question="And?", parent_id=conversation.tip_id, options=options))
    await Exchange(
        client=client,
        catalog=CATALOG,
        conversation=conversation,
        turn=turn,
        files={},
        spare_model=None,
        on_change=lambda: None,
        on_wait=lambda why, until: None,
    ).run()
    return turn


async def follow_up_after(client, service, reply, options):
    """Twice, since the second follow-up carries thinking that is bound to the tidied turn."""
    conversation = Conversation()
    service.reply(reply)
    await exchange(client, conversation, options)
    for _ in range(2):
        turn = await exchange(client, conversation, options)
        assert (service.rejections, turn.status, turn.notes) == ([], Status.COMPLETE, []), reply


def random_cuts(stream, number):
    chance = random.Random(len(stream))
    for _ in range(number):
        yield Raw(stream, cut_after_bytes=chance.randrange(len(stream)), clean_cut=chance.random() < 0.5)


@pytest.mark.parametrize("name", ANSWERS)
async def test_cut_at_every_event_and_at_random_bytes(client, service, name):
    stream = stream_of(ANSWERS[name], delta_size=20)
    for events in range(len(split_events(stream)) + 1):
        reply = Raw(stream, cut_after=events) if events % 2 else Raw(stream, error_after=events)
        await follow_up_after(client, service, reply, options_for(name))
    for reply in random_cuts(stream, 10):
        await follow_up_after(client, service, reply, options_for(name))


@pytest.mark.parametrize("name", ANSWERS)
async def test_the_length_limit_after_every_block(client, service, name):
    for blocks in range(len(ANSWERS[name])):
        reply = Message(ANSWERS[name][:blocks], "max_tokens")
        await follow_up_after(client, service, reply, options_for(name))


@needs_corpus
@pytest.mark.parametrize("path", recorded_streams(), ids=lambda path: path.stem)
async def test_a_recording_cut_at_every_event_and_at_random_bytes(client, service, path):
    stream, options = path.read_bytes(), options_for(path.stem)
    for reply in (Raw(stream), *random_cuts(stream, 2)):
        await follow_up_after(client, service, reply, options)

    # There are thousands of events, so these requests go to the stand-in's rules without HTTP.
    setup = (await exchange(client, Conversation(), options)).setup
    for end in accumulate(map(len, split_events(stream))):
        turn, _ = play([stream[:end]], Turn(question="And?", setup=setup))
        end_turn(turn, Status.STOPPED)
        conversation, following = Conversation(), Turn(question="So?", parent_id=turn.id)
        conversation.add(turn)
        messages = messages_for(conversation, following, setup, {})
        body = request_body(following, setup, CATALOG.info(options.model), messages)
        check_history(body | {"tools": list(setup.tools)}, service.models[options.model], service.ledger)


def without_file_ids(blocks):
    return [
        block | {"citations": [{k: v for k, v in each.items() if k != "file_id"} for each in cited]}
        if (cited := block.get("citations"))
        else block
        for block in blocks
    ]


@needs_corpus
@pytest.mark.parametrize(
    "path",
    [path for path in recorded_messages() if path.name.startswith(("fetch", "dynamic", "search"))],
    ids=lambda path: path.name.split(".")[0],
)
async def test_a_whole_recorded_answer_is_replayed_as_received(client, service, path):
    blocks = json.loads(path.read_bytes())["content"]
    await follow_up_after(client, service, Message(blocks, delta_size=500), options_for(path.name))
    if not any(part in path.name for part in ("turn2", "resumed", "starts_with", "max_tokens", "without")):
        # Two recordings end by calling a tool of their own client, which we do not have.
        sendable = [block for block in blocks if block.get("text") != "" and block["type"] != "tool_use"]
        assert answers_in(service.accepted[-1])[0] == without_file_ids(sendable)
