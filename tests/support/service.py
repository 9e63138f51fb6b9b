"""The stand-in as tests use it: scripted, and remembering what it was sent."""

import json
from collections import deque
from itertools import count

import pytest

from desktop_app.demo.opinions import claims_in
from desktop_app.demo.service.transcript import search_tool, user_texts
from tests.stand_in.api import StandIn
from tests.stand_in.ledger import Ledger
from tests.stand_in.replies import Disconnect, Expired, Failure, Message, Raw
from tests.support.blocks import cite, result, results, text, use

__all__ = ["Disconnect", "Expired", "Failure", "Message", "Raw", "Service", "question_in", "service"]

_use_numbers = count(1)


def question_in(params):
    return user_texts(params)[-1]


def cited_answer(params):
    if not search_tool(params):
        return Message([text("Revenue rose 12% in 2026.")])
    url, use_id = "https://source.example/report", f"srvtoolu_auto{next(_use_numbers)}"
    return Message(
        [
            use("annual revenue", use_id),
            results(result(url, "Annual report", "3 days ago"), use_id=use_id),
            text("Revenue rose 12% in 2026.", cite(url, "Revenue rose 12% in 2026.", "Annual report")),
        ]
    )


def views(*entries):
    """A reply to a request for opinions, from the id, stance and sentence of each entry."""
    claims = [dict(zip(("id", "stance", "sentence"), each, strict=True)) for each in entries]
    return Message(
        [text(json.dumps({"claims": [each | {"explanation": "So it reads."} for each in claims]}))]
    )


def no_views(params):
    """A free reply that settles nothing, so that a test of something else sees no opinions and no cost."""
    return Message([text('{"claims": []}')], usage={"input_tokens": 0, "output_tokens": 0})


def _wants_opinions(params):
    return not params.get("tools") and any(map(claims_in, user_texts(params)))


class Service(StandIn):
    """Replies serve messages and the requests of batches alike. A rejected request uses none up.

    Requests for opinions are kept apart: `opine` answers them, and only `opinion_requests` lists them.
    """

    def __init__(self, tls=None, key="sk-ant-test-key"):
        super().__init__(key, tls)
        self.responder = cited_answer
        self.requests = []
        self.accepted = []
        """The JSON of each Messages request that the rules accepted, batched ones included."""
        self.opine = no_views
        self.opinion_requests = []
        self._queue = deque()
        self._interceptions = []

    def reply(self, *replies):
        self._queue.extend(replies)

    def intercept(self, path_ending, reply, *, served=False):
        """Meet the next call to that path with a `Failure` or `Disconnect`, having served it or not."""
        self._interceptions.append((path_ending, reply, served))

    @property
    def hanging(self):
        """How many streams are silent at their `hang_after`."""
        return len(self._server.hung)

    def release(self):
        """Let the streams that are hanging now go on."""
        for released in self._server.hung.copy():
            released.set()

    def forget(self):
        """Refuse every signature and encrypted value issued so far, as another organisation would."""
        self.ledger = Ledger()

    def respond(self, request):
        if b"<claim id=" in request.body and _wants_opinions(request.json):
            return super().respond(request)
        self.requests.append(request)
        with self._lock:
            path = request.path.partition("?")[0]
            interception = next((each for each in self._interceptions if path.endswith(each[0])), None)
            if interception:
                self._interceptions.remove(interception)
        if not interception:
            return super().respond(request)
        _, reply, served = interception
        if served:
            super().respond(request)
        return self.failed(reply) if isinstance(reply, Failure) else reply

    def answer(self, params):
        if _wants_opinions(params):
            self.opinion_requests.append(params)
            return self.opine(params)
        with self._lock:
            self.accepted.append(params)
            if self._queue:
                return self._queue.popleft()
        return self.responder(params)


@pytest.fixture
def service():
    with Service() as running:
        yield running
