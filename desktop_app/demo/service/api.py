"""The stand-in's endpoints."""

import json
import ssl
import threading
from collections.abc import Callable
from itertools import count
from typing import Self
from urllib.parse import parse_qsl, urlsplit

from desktop_app.demo.service.batches import Batches
from desktop_app.demo.service.events import encode_event, events_of, message_of, split_events
from desktop_app.demo.service.history import check_history
from desktop_app.demo.service.ledger import Ledger
from desktop_app.demo.service.models import MODELS, models_page
from desktop_app.demo.service.parameters import check_parameters
from desktop_app.demo.service.replies import Disconnect, Expired, Failure, Json, Message, Raw, Rejected, Reply
from desktop_app.demo.service.server import Request, Response, Server, Streamed, Whole
from desktop_app.demo.service.transcript import estimate_tokens, prompt_tokens

_VERSIONS = ("2023-06-01", "2026-10-21")
_MOST_BYTES = 128_000_000


class StandIn:
    """Listens inside a `with` block. `answer` gives the reply to each request that the rules accept."""

    def __init__(self, answer: Callable[[Json], Reply], key: str, tls: ssl.SSLContext | None = None) -> None:
        self.key = key
        self.workspace: str | None = None
        """When set, the key spans workspaces and every call has to name this one."""
        self.models = {model.id: model for model in MODELS}
        self.models_per_page = 1000
        self.batches = Batches(self._batch_result)
        self.ledger = Ledger()
        self.rejections: list[str] = []
        """The message of each 400 that the rules produced."""
        self._answer, self._tls = answer, tls
        self._lock = threading.RLock()
        self._numbers = count(1)

    def __enter__(self) -> Self:
        self._server = Server(self.respond, self._tls)
        self.url = self._server.url
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.close()

    def respond(self, request: Request) -> Response:
        try:
            self._check_headers(request)
            return self._route(request)
        except Rejected as rejected:
            return self.failed(self._noted(rejected))

    def failed(self, failure: Failure) -> Whole:
        request_id = self._new_id("req")
        if failure.body is None:
            headers = {"request-id": request_id, **failure.headers}
            return _json(failure.json(request_id), failure.status, headers)
        body = failure.body.encode() if isinstance(failure.body, str) else failure.body
        return Whole(failure.status, "text/html", body, failure.headers)

    def _new_id(self, prefix: str) -> str:
        return f"{prefix}_{next(self._numbers):024}"

    def _noted(self, rejected: Rejected) -> Failure:
        if rejected.failure.status == 400:
            self.rejections.append(rejected.failure.message)
        return rejected.failure

    def _check_headers(self, request: Request) -> None:
        headers = request.headers
        if headers["x-api-key"] != self.key and headers["authorization"] != f"Bearer {self.key}":
            raise Rejected("invalid x-api-key", 401)
        if headers["anthropic-version"] not in _VERSIONS:
            raise Rejected(f"anthropic-version: header is required, and one of {', '.join(_VERSIONS)}")
        if self.workspace and headers["anthropic-workspace-id"] != self.workspace:
            raise Rejected(
                "anthropic-workspace-id is required when authenticating with an identity-linked API key"
            )

    def _route(self, request: Request) -> Response:
        address = urlsplit(request.path)
        match request.method, address.path.split("/")[1:]:
            case "POST", ["v1", "messages"]:
                return self._message(_body(request))
            case "GET", ["v1", "models"]:
                query = dict(parse_qsl(address.query))
                return _json(models_page(self.models.values(), query, self.models_per_page))
            case _, ["v1", "messages", "batches", *rest]:
                with self._lock:
                    return self._batch(request, rest)
        raise Rejected("Not found", 404)

    def _batch(self, request: Request, path: list[str]) -> Response:
        match request.method, path:
            case "POST", []:
                return _json(self.batches.create(_body(request), self.url))
            case "GET", [batch_id]:
                return _json(self.batches.retrieve(batch_id, self.url))
            case "POST", [batch_id, "cancel"]:
                return _json(self.batches.cancel(batch_id, self.url))
            case "GET", [batch_id, "results"]:
                return Whole(200, "application/x-jsonl", self.batches.results(batch_id))
        raise Rejected("Not found", 404)

    def _message(self, params: Json) -> Response:
        reply = self._reply_to(params)
        if isinstance(reply, Failure):
            return self.failed(reply)
        if isinstance(reply, Disconnect | Expired):
            return Disconnect()
        message = self._issue(reply, params)
        headers = {"request-id": self._new_id("req")}
        if not params.get("stream"):
            return _json(message, headers=headers)
        if isinstance(reply, Raw):
            return Streamed(split_events(reply.data), reply, headers)
        return Streamed([encode_event(each) for each in events_of(message, reply.delta_size)], reply, headers)

    def _batch_result(self, params: Json) -> Json:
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
        return {"type": "succeeded", "message": self._issue(reply, params)}

    def _reply_to(self, params: Json) -> Reply:
        with self._lock:
            check_history(params, check_parameters(params, self.models), self.ledger)
        return self._answer(params)

    def _issue(self, reply: Message | Raw, params: Json) -> Json:
        """The message of a reply, whose opaque values are ours from now on."""
        if isinstance(reply, Raw):
            message = message_of(reply.data)
        else:
            message = {
                "id": self._new_id("msg"),
                "type": "message",
                "role": "assistant",
                "model": params["model"],
                "content": reply.blocks,
                "stop_reason": reply.stop_reason,
                "stop_sequence": None,
                "stop_details": reply.stop_details,
                "usage": _usage(params, reply.blocks) | (reply.usage or {}),
            }
        with self._lock:
            self.ledger.record(params, message["content"], paused=message.get("stop_reason") == "pause_turn")
        return message


def _usage(params: Json, blocks: list[Json]) -> Json:
    results = [block for block in blocks if block["type"].endswith("_tool_result")]
    searches = sum(
        block["type"] == "web_search_tool_result" and isinstance(block["content"], list) for block in results
    )
    return {
        "input_tokens": prompt_tokens(params) + estimate_tokens(results),
        "cache_creation_input_tokens": 0,
        "cache_read_input_tokens": 0,
        "output_tokens": estimate_tokens([block for block in blocks if block not in results]),
        "server_tool_use": {"web_search_requests": searches, "web_fetch_requests": 0},
    }


def _body(request: Request) -> Json:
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


def _json(value: Json, status: int = 200, headers: dict[str, str] | None = None) -> Whole:
    return Whole(status, "application/json", json.dumps(value).encode(), headers or {})
