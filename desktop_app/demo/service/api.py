"""Serves the Messages, Message Batches and Models endpoints."""

import json
import threading
from abc import ABC, abstractmethod
from itertools import count
from typing import Self
from urllib.parse import parse_qsl, urlsplit

from desktop_app.demo.service.batches import ServedBatches
from desktop_app.demo.service.events import encode_event, events_of
from desktop_app.demo.service.models import MODELS, models_page
from desktop_app.demo.service.replies import JsonObject, NotServed, Pacing, PreparedMessage, error_body
from desktop_app.demo.service.server import (
    HttpRequest,
    HttpResponse,
    LoopbackHandler,
    LoopbackServer,
    Streamed,
    Whole,
)
from desktop_app.demo.service.transcript import estimate_tokens, prompt_tokens

DELTA_SIZE = 12


class LoopbackApi(ABC):
    """Listens inside a `with` block, and replies to each message with what `answer` returns."""

    def __init__(self, key: str) -> None:
        self.key = key
        self.batches = ServedBatches(self._batch_result)
        self._lock = threading.RLock()
        self._numbers = count(1)

    def __enter__(self) -> Self:
        self._server = self._listen()
        self.url = self._server.url
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.close()

    @abstractmethod
    def answer(self, params: JsonObject) -> PreparedMessage:
        """Return the reply to one Messages request, whether it came alone or in a batch."""

    def respond(self, request: HttpRequest) -> HttpResponse:
        """Return the response to one HTTP request. It runs on the thread of that connection."""
        try:
            return self._route(request)
        except NotServed as error:
            request_id = self._new_id("req")
            body = error_body("not_found_error", str(error), request_id)
            return json_response(body, 404, {"request-id": request_id})

    def _listen(self) -> LoopbackServer:
        return LoopbackServer(self.respond, LoopbackHandler)

    def _route(self, request: HttpRequest) -> HttpResponse:
        address = urlsplit(request.path)
        match request.method, address.path.split("/")[1:]:
            case "POST", ["v1", "messages"]:
                return self._message(self._body(request))
            case "GET", ["v1", "models"]:
                return json_response(self._models(dict(parse_qsl(address.query))))
            case _, ["v1", "messages", "batches", *rest]:
                with self._lock:
                    return self._batch(request, rest)
        raise NotServed("Not found")

    def _batch(self, request: HttpRequest, path: list[str]) -> HttpResponse:
        match request.method, path:
            case "POST", []:
                return json_response(self.batches.create(self._body(request), self.url))
            case "GET", [batch_id]:
                return json_response(self.batches.retrieve(batch_id, self.url))
            case "POST", [batch_id, "cancel"]:
                return json_response(self.batches.cancel(batch_id, self.url))
            case "DELETE", [batch_id]:
                return json_response(self.batches.delete(batch_id))
            case "GET", [batch_id, "results"]:
                return Whole(200, "application/x-jsonl", self.batches.results(batch_id))
        raise NotServed("Not found")

    def _body(self, request: HttpRequest) -> JsonObject:
        return dict(request.json)

    def _models(self, query: dict[str, str]) -> JsonObject:
        return models_page(list(MODELS), has_more=False)

    def _message(self, params: JsonObject) -> HttpResponse:
        reply = self.answer(params)
        return self._deliver(params, self._compose(params, reply), reply, DELTA_SIZE)

    def _batch_result(self, params: JsonObject) -> JsonObject:
        return {"type": "succeeded", "message": self._compose(params, self.answer(params))}

    def _compose(self, params: JsonObject, reply: PreparedMessage) -> JsonObject:
        return {
            "id": self._new_id("msg"),
            "type": "message",
            "role": "assistant",
            "model": params["model"],
            "content": reply.blocks,
            "stop_reason": "end_turn",
            "stop_sequence": None,
            "stop_details": None,
            "usage": _usage(params, reply.blocks) | (reply.usage or {}),
        }

    def _deliver(
        self, params: JsonObject, message: JsonObject, pacing: Pacing, delta_size: int
    ) -> HttpResponse:
        """Wrap a message as a stream or as one JSON object, whichever the request asked for."""
        headers = {"request-id": self._new_id("req")}
        if not params.get("stream"):
            return json_response(message, headers=headers)
        return Streamed([encode_event(event) for event in events_of(message, delta_size)], pacing, headers)

    def _new_id(self, prefix: str) -> str:
        return f"{prefix}_{next(self._numbers):024}"


def json_response(value: JsonObject, status: int = 200, headers: dict[str, str] | None = None) -> Whole:
    return Whole(status, "application/json", json.dumps(value).encode(), headers or {})


def _usage(params: JsonObject, blocks: list[JsonObject]) -> JsonObject:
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
