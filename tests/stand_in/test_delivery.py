"""How the stand-in's responses travel, read by the official SDK where it can."""

import math
import ssl

import httpx
import pytest
import trustme

from tests.support.blocks import cite, result, results, text, thinking, use
from tests.support.service import Disconnect, Expired, Failure, Message, Raw, Service

URL = "https://a.example/"
BLOCKS = [thinking(), use("café \u2028"), results(result(URL)), text("收入 rose, they say.", cite(URL))]
PARAMS = {"model": "claude-sonnet-5-6", "max_tokens": 9, "messages": [{"role": "user", "content": "Why?"}]}
STREAM = {**PARAMS, "stream": True}


@pytest.fixture
def sdk(service):
    import anthropic

    with anthropic.Anthropic(base_url=service.url, api_key=service.key, max_retries=0) as client:
        yield client


def test_the_sdk_reads_a_stream_in_random_chunks(service, sdk):
    service.reply(Message(BLOCKS, usage={"input_tokens": 260_000}, chunk_seed=1))
    with sdk.messages.stream(**PARAMS) as stream:
        message = stream.get_final_message()
    assert [block.model_dump(exclude_none=True).keys() for block in message.content] == [
        b.keys() for b in BLOCKS
    ]
    assert message.content[1].input == BLOCKS[1]["input"]
    assert message.content[3].text == BLOCKS[3]["text"]
    assert (message.usage.input_tokens, message.usage.server_tool_use.web_search_requests) == (260_000, 1)


def test_models_come_in_pages(service, sdk):
    service.models_per_page = 4
    assert [model.id for model in sdk.models.list(limit=1000)] == list(service.models)
    assert len(service.requests) == 4


def test_a_batch_has_every_kind_of_result_out_of_order(service, sdk):
    service.batches.seconds = math.inf
    service.reply(Failure(529), Expired(), Message([use("q")], "pause_turn"))
    requests = [{"custom_id": f"row-{row}", "params": PARAMS} for row in range(8)]
    batch = sdk.messages.batches.create(requests=[*requests, {"custom_id": "streamed", "params": STREAM}])
    assert sdk.messages.batches.retrieve(batch.id).request_counts.processing == 9
    service.batches.seconds = 0
    counts = sdk.messages.batches.retrieve(batch.id).request_counts
    assert (counts.succeeded, counts.errored, counts.expired) == (6, 2, 1)
    outcomes = {line.custom_id: line.result for line in sdk.messages.batches.results(batch.id)}
    assert list(outcomes) != sorted(outcomes)
    assert outcomes["row-2"].message.stop_reason == "pause_turn"


def test_a_cancelled_batch_keeps_what_was_done(service, sdk):
    service.batches.seconds, service.batches.done_before_cancel = math.inf, 1
    batch = sdk.messages.batches.create(requests=[{"custom_id": name, "params": PARAMS} for name in "abc"])
    assert sdk.messages.batches.cancel(batch.id).processing_status == "canceling"
    counts = sdk.messages.batches.retrieve(batch.id).request_counts
    assert (counts.succeeded, counts.canceled) == (1, 2)


@pytest.mark.parametrize("names", [[], ["a", "a"], ["row 1"]])
def test_a_batch_needs_good_names(http, names):
    requests = [{"custom_id": name, "params": PARAMS} for name in names]
    assert http.post("/v1/messages/batches", json={"requests": requests}).status_code == 400


def test_a_call_can_be_served_and_its_response_lost(service, http):
    service.intercept("/batches", Disconnect(), served=True)
    with pytest.raises(httpx.RemoteProtocolError):
        http.post("/v1/messages/batches", json={"requests": [{"custom_id": "a", "params": PARAMS}]})
    assert len(service.batches.created) == 1


def test_a_failure_has_the_services_shape(service, http):
    service.reply(Failure(429, "Slow down.", code="ramp_limit_exceeded", headers={"retry-after": "3"}))
    response = http.post("/v1/messages", json=STREAM)
    assert response.json()["error"]["type"] == "rate_limit_error"
    assert response.json()["error"]["details"] == {"error_code": "ramp_limit_exceeded"}
    assert (response.json()["request_id"], "3") == (
        response.headers["request-id"],
        response.headers["retry-after"],
    )
    assert not service.rejections


def test_streams_can_end_early(service, http):
    service.reply(
        Message(BLOCKS, cut_after=3),
        Message(BLOCKS, cut_after=3, clean_cut=True),
        Raw(b"event: ping\n\n" * 3, cut_after_bytes=15, clean_cut=True),
        Message(BLOCKS, error_after=2),
    )
    with pytest.raises(httpx.RemoteProtocolError):
        http.post("/v1/messages", json=STREAM)
    assert http.post("/v1/messages", json=STREAM).text.count("event: ") == 3
    assert http.post("/v1/messages", json=STREAM).text == "event: ping\n\nev"
    assert "overloaded_error" in http.post("/v1/messages", json=STREAM).text.split("event: ")[3]


def test_a_hung_stream_goes_on_when_released(service, http):
    service.reply(Message(BLOCKS, hang_after=1))
    with http.stream("POST", "/v1/messages", json=STREAM) as response:
        chunks = response.iter_text()
        assert next(chunks).count("event: ") == 1
        while not service.hanging:
            pass
        service.release()
        assert "message_stop" in "".join(chunks)


def test_https():
    authority = trustme.CA()
    served, trusted = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authority.issue_cert("127.0.0.1").configure_cert(served)
    authority.configure_trust(trusted)
    with Service(tls=served) as service:
        with pytest.raises(httpx.ConnectError):
            httpx.get(service.url)
        assert httpx.get(service.url, verify=trusted).status_code == 401
