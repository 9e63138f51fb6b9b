"""Holds each request to the service's rules before the loopback server answers it."""

from msgspec.structs import asdict

from desktop_app.demo.demo_server import Demo
from desktop_app.demo.service.api import LoopbackApi, json_response
from desktop_app.demo.service.events import encode_event, events_of
from desktop_app.demo.service.models import MODELS
from desktop_app.demo.service.replies import JsonObject, PreparedMessage
from desktop_app.demo.service.server import HttpRequest, Streamed, Whole
from desktop_app.demo.service.transcript import prompt_tokens
from tests.stand_in.batches import StrictBatches
from tests.stand_in.faults import FaultyServer
from tests.stand_in.history import check_history
from tests.stand_in.ledger import Ledger
from tests.stand_in.models import find_model, requested_page
from tests.stand_in.parameters import check_parameters
from tests.stand_in.recordings import message_of, split_events
from tests.stand_in.replies import Disconnect, Expired, Failure, Message, Raw, Rejected

_VERSIONS = ("2023-06-01", "2026-10-21")
_MOST_BYTES = 128_000_000


class StandIn(LoopbackApi):
    """Rejects what the service would. For the rest, `answer` may return any `Reply`, faults included."""

    def __init__(self, key, tls=None):
        super().__init__(key)
        self.workspace = None
        """When set, the key spans workspaces and every call has to name this one."""
        self.models = {model.id: model for model in MODELS}
        self.models_per_page = 1000
        self.batches = StrictBatches(self._batch_result, self._batch_ended)
        self.ledger = Ledger()
        self.billing = None
        """When set, a `Billing` works out the usage of each reply, unless the reply names its own."""
        self.rejections = []
        """The message of each 400 that the rules produced."""
        self._tls = tls

    def respond(self, request):
        try:
            self._check_headers(request)
            return super().respond(request)
        except Rejected as rejected:
            return self.failed(self._noted(rejected))

    def failed(self, failure):
        request_id = self._new_id("req")
        if failure.body is None:
            headers = {"request-id": request_id, **failure.headers}
            return json_response(failure.json(request_id), failure.status, headers)
        body = failure.body.encode() if isinstance(failure.body, str) else failure.body
        return Whole(failure.status, "text/html", body, failure.headers)

    def _listen(self):
        return FaultyServer(self.respond, self._tls)

    def _route(self, request):
        if (request.method, request.path) != ("POST", "/v1/messages/count_tokens"):
            return super()._route(request)
        params = self._body(request)
        if params.get("tools"):
            raise Rejected("Server tools are not supported in the count_tokens endpoint")
        find_model(self.models, params["model"])
        return json_response({"input_tokens": prompt_tokens(params)})

    def _batch_ended(self):
        if self.billing:
            self.billing.share_entries()

    def _noted(self, rejected: Rejected) -> Failure:
        if rejected.failure.status == 400:
            self.rejections.append(rejected.failure.message)
        return rejected.failure

    def _check_headers(self, request: HttpRequest) -> None:
        headers = request.headers
        if headers["x-api-key"] != self.key and headers["authorization"] != f"Bearer {self.key}":
            raise Rejected("invalid x-api-key", 401)
        if headers["anthropic-version"] not in _VERSIONS:
            raise Rejected(f"anthropic-version: header is required, and one of {', '.join(_VERSIONS)}")
        if self.workspace and headers["anthropic-workspace-id"] != self.workspace:
            raise Rejected(
                "anthropic-workspace-id is required when authenticating with an identity-linked API key"
            )

    def _body(self, request: HttpRequest) -> JsonObject:
        if len(request.body) > _MOST_BYTES:
            raise Rejected("Request exceeds the maximum allowed number of bytes.", 413)
        if request.headers.get_content_type() != "application/json":
            raise Rejected("content-type: must be application/json")
        try:
            body = request.json
        except ValueError as error:
            raise Rejected(f"The request body is not valid JSON: {error}") from None
        if not isinstance(body, dict):
            raise Rejected("The request body must be a JSON object")
        return body

    def _models(self, query):
        return requested_page(self.models.values(), query, self.models_per_page)

    def _message(self, params):
        reply = self._reply_to(params)
        if isinstance(reply, Failure):
            return self.failed(reply)
        if isinstance(reply, Disconnect | Expired):
            return Disconnect()
        message = self._issue(reply, params)
        headers = {"request-id": self._new_id("req")}
        if isinstance(reply, Message):
            first_pass = self._bill(params, reply, message, queued=False)
            if not (first_pass and params.get("stream")):
                return self._deliver(params, message, reply, reply.delta_size)
            events = list(events_of(message, reply.delta_size))
            events[0]["message"]["usage"] = first_pass
            return Streamed([encode_event(event) for event in events], reply, headers)
        if params.get("stream"):
            return Streamed(split_events(reply.data), reply, headers)
        return json_response(message, headers=headers)

    def _batch_result(self, params):
        try:
            if "stream" in params:
                raise Rejected("stream: not supported in a Message Batch")
            reply = self._reply_to(params)
        except Rejected as rejected:
            reply = self._noted(rejected)
        if isinstance(reply, Failure):
            return {"type": "errored", "error": reply.json()}
        if isinstance(reply, Disconnect | Expired):
            return {"type": "expired"}
        message = self._issue(reply, params)
        if isinstance(reply, Message):
            self._bill(params, reply, message, queued=True)
        return {"type": "succeeded", "message": message}

    def _bill(self, params, reply, message, *, queued):
        """Puts the billed usage in the message, and returns that of its first pass."""
        if not self.billing or reply.usage:
            return None
        with self._lock:
            first_pass, message["usage"] = self.billing.bill(params, reply.blocks, queued=queued)
        return first_pass

    def _reply_to(self, params):
        with self._lock:
            check_history(params, check_parameters(params, self.models), self.ledger)
        reply = self.answer(params)
        return Message(**asdict(reply)) if isinstance(reply, PreparedMessage) else reply

    def _issue(self, reply, params):
        """Returns the message of a reply, whose opaque values are ours from now on."""
        if isinstance(reply, Raw):
            message = message_of(reply.data)
        else:
            ending = {"stop_reason": reply.stop_reason, "stop_details": reply.stop_details}
            message = self._compose(params, reply) | ending
        with self._lock:
            self.ledger.record(params, message["content"], paused=message.get("stop_reason") == "pause_turn")
        return message


class StrictDemo(Demo, StandIn):
    """Gives the demo's answers, but only to requests that the service would accept."""
