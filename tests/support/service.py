"""The stand-in as tests use it: scripted, and remembering what it was sent."""

from collections import deque
from itertools import count

import pytest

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


class Service(StandIn):
    """Replies serve messages and the requests of batches alike. A rejected request uses none up."""

    def __init__(self, tls=None, key="sk-ant-test-key"):
        super().__init__(key, tls)
        self.responder = cited_answer
        self.requests = []
        self.accepted = []
        """The JSON of each Messages request that the rules accepted, batched ones included."""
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
        with self._lock:
            self.accepted.append(params)
            if self._queue:
                return self._queue.popleft()
        return self.responder(params)


@pytest.fixture
def service():
    with Service() as running:
        yield running
