import json
import random
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_app.claude import events, response
from desktop_app.claude.endings import end_turn
from desktop_app.claude.errors import ServiceError
from desktop_app.claude.events import BadResponse
from desktop_app.claude.history import messages_for
from desktop_app.claude.request import setup_for
from desktop_app.demo.service.events import encode_event
from desktop_app.library.snapshots import Snapshot
from desktop_app.model.conversation import Conversation
from desktop_app.model.costs import Usage
from desktop_app.model.turn import Status, Turn
from tests.stand_in.recordings import split_events
from tests.support.blocks import cite, text
from tests.support.corpus import needs_corpus, recorded_streams
from tests.support.service import Raw
from tests.support.streams import ANSWERS, A, in_pieces, play, stream_of

STREAM = stream_of(ANSWERS["two searches"])


def assert_gives(stream, expected):
    for chunks in ([stream], *(in_pieces(stream, random.Random(seed)) for seed in range(3))):
        turn, received = play(chunks)
        usage = expected["usage"]
        assert turn.blocks == expected["content"]
        assert (received.finished, received.stop_reason) == (True, expected["stop_reason"])
        assert turn.model == expected["model"]
        assert turn.charges[0].usage == Usage(
            usage["input_tokens"],
            usage["output_tokens"],
            usage.get("cache_creation_input_tokens") or 0,
            usage.get("cache_read_input_tokens") or 0,
            (usage.get("server_tool_use") or {}).get("web_search_requests", 0),
        )


@needs_corpus
@pytest.mark.parametrize("path", recorded_streams(), ids=lambda path: path.stem)
def test_a_recording_gives_the_message_of_the_official_sdk(path):
    assert_gives(path.read_bytes(), json.loads(path.with_suffix(".expected.json").read_bytes()))


def test_our_own_streams_give_the_message_of_the_official_sdk(service):
    import anthropic

    with anthropic.Anthropic(base_url=service.url, api_key=service.key) as client:
        for stream in map(stream_of, ANSWERS.values()):
            service.reply(Raw(stream))
            messages = [{"role": "user", "content": "Well?"}]
            with client.messages.stream(model="claude-sonnet-5-6", max_tokens=99, messages=messages) as sdk:
                assert_gives(stream, sdk.get_final_message().to_dict(mode="json", warnings=False))


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_any_line_ending_byte_by_byte(line_end):
    stream = STREAM.replace(b"\n", line_end)
    assert play(bytes([byte]) for byte in stream)[0].blocks == ANSWERS["two searches"]


def test_unknown_events_are_ignored_and_unknown_blocks_are_kept():
    blocks = [{"type": "hologram", "depth": [1]}, text("Hello") | {"mood": "calm"}]
    noise = b': keep-alive\n\nevent: news\ndata: {"type": "news"}\n\ndata: [DONE]\n\n'
    assert play([noise.join(split_events(stream_of(blocks)))])[0].blocks == blocks


def test_citations_may_follow_their_text():
    start, opening, ping, citation, words, *rest = split_events(stream_of([text("Hello", cite(A))]))
    assert play([start, opening, ping, words, citation, *rest])[0].blocks == [text("Hello", cite(A))]


def test_usage_is_overwritten_and_a_missing_count_is_kept():
    *opening, stop = split_events(STREAM)
    last = {"type": "message_delta", "delta": {}, "usage": {"input_tokens": None, "output_tokens": 450}}
    turn, received = play([*opening, encode_event(last), stop])
    assert (turn.charges[0].usage, received.stop_reason) == (Usage(9000, 450), "end_turn")


def test_half_a_surrogate_pair_is_replaced():
    assert play([stream_of([text("a\ud83db \\ud83d")])])[0].blocks == [text("a\ufffdb \\ud83d")]


def repeated(event, times):
    return [*split_events(stream_of([text("a")]))[:2], encode_event(event) * times]


def delta(kind, **fields):
    return {"type": "content_block_delta", "index": 0, "delta": {"type": kind, **fields}}


@pytest.mark.parametrize(
    ("chunks", "limit"),
    [
        (lambda: [b"data: ", *[b"x" * 1_000_000] * (events.MOST_BYTES // 1_000_000)], "100 MB"),
        (lambda: [b'data: {"a":' + b"[" * 60 + b"]" * 60 + b"}\n\n"], "nesting"),
        (lambda: [b'data: {"a":' + b"[" * 200_000 + b"]" * 200_000 + b"}\n\n"], "nesting"),
        (lambda: repeated({"type": "content_block_start"}, response.MOST_BLOCKS), "blocks"),
        (lambda: repeated(delta("text_delta", text="x" * 10_000), 201), "characters"),
        (lambda: repeated(delta("input_json_delta", partial_json="x" * 10_000), 201), "characters"),
        (lambda: repeated(delta("citations_delta", citation={"url": A}), 5_001), "citations"),
    ],
)
def test_a_response_past_a_limit_is_refused_by_name(chunks, limit):
    with pytest.raises(BadResponse, match=limit):
        play(chunks())


def survives(chunks):
    """Whatever arrived can be shown, saved, read back and replayed."""
    conversation, turn = Conversation(), Turn(question="Well?")
    conversation.add(turn)
    with suppress(BadResponse, ServiceError):
        play(chunks, turn)
    conversation.answer(turn)
    end_turn(turn, Status.INTERRUPTED)
    snapshot = Snapshot.of(conversation, turn)
    assert msgspec.json.decode(snapshot.record, type=Turn) == turn
    assert snapshot.searchable.encode()
    following = Turn(question="And?", parent_id=turn.id)
    assert msgspec.json.encode(messages_for(conversation, following, setup_for(following, [], ""), {}))


@settings(max_examples=150)
@given(st.sampled_from(list(ANSWERS)), st.randoms(use_true_random=True))
def test_fuzzed_bytes(name, chance):
    stream = bytearray(stream_of(ANSWERS[name]))
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randrange(len(stream)), chance.randrange(len(stream))
        stream[at : at + chance.choice((0, 1, 40))] = chance.choice(
            (chance.randbytes(2), stream[other : other + 200], b"\\ud800", b"\n\n", b"9" * 30)
        )
    survives(in_pieces(bytes(stream), chance))


ODD_VALUES = [None, True, -1, 2**70, 1.5, "", "\x00\ud800", "http://[", [], [None, {}], {}, {"type": []}]


def places_in(value):
    for key, held in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(held, dict | list):
            yield from places_in(held)


@settings(max_examples=400)
@given(st.sampled_from(list(ANSWERS)), st.randoms(use_true_random=True))
def test_fuzzed_events(name, chance):
    received = list(events.EventReader().feed(stream_of(ANSWERS[name], delta_size=30)))
    for holder, key in chance.sample(list(places_in(received)), 12):
        holder[key] = chance.choice(ODD_VALUES)
    received.insert(chance.randrange(len(received)), chance.choice(received))
    survives(f"data: {json.dumps(event)}\n\n".encode() for event in received)
