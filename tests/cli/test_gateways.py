"""Gateways that differ a little from the service give the same results."""

import gzip
import re
from pathlib import Path

import pytest
from msgspec import structs

from desktop_app.demo.service.server import Streamed, Whole
from tests.support.commands import json_of
from tests.support.service import Failure, Service

PREFIX = "/llm/anthropic"
QUIRKS = {
    "carriage returns": lambda body: body.replace(b"\n", b"\r\n"),
    "no event names": lambda body: re.sub(rb"(?m)^event: .*\n", b"", body),
    "events of its own": lambda body: re.sub(rb"(?m)^event: ", b": alive\n\ndata: [WAIT]\n\nevent: ", body),
    "no last blank line": bytes.rstrip,
}


class Gateway(Service):
    """It serves under a prefix, lists no models, and compresses every response whole."""

    quirk = bytes

    def respond(self, request):
        if not request.path.startswith(f"{PREFIX}/v1/messages"):
            return self.failed(Failure(404, body="<h1>Not found</h1>"))
        response = super().respond(structs.replace(request, path=request.path.removeprefix(PREFIX)))
        if isinstance(response, Streamed):
            response = Whole(200, "text/event-stream; charset=utf-8", b"".join(response.events))
        body = gzip.compress(self.quirk(response.body))
        return Whole(response.status, response.content_type, body, {"Content-Encoding": "gzip"})


@pytest.fixture(params=QUIRKS)
def gateway(quotetrail, monkeypatch, request):
    with Gateway() as running:
        running.quirk = QUIRKS[request.param]
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"{running.url}{PREFIX}/v1/")
        yield running


def test_a_question_and_its_follow_up(quotetrail, gateway):
    first = json_of(quotetrail("ask", "Well?", "--json"))
    turns = json_of(quotetrail("ask", "And?", "--continue", first["id"], "--json"))["turns"]
    assert [(turn["status"], len(turn["citations"])) for turn in turns] == [("complete", 1)] * 2
    assert (len(gateway.accepted), gateway.rejections) == (2, [])


def test_a_queued_batch(quotetrail, gateway):
    Path("firms.csv").write_text("Company\nNorvane\nMarrow\n")
    batch = json_of(quotetrail("batch", "firms.csv", "--question", "Who is {Company}?", "--queued", "--json"))
    assert [row["status"] for row in batch["rows"]] == ["complete"] * 2
