"""What the stand-in can be told to answer."""

from msgspec import Struct

from desktop_app.demo.service.api import DELTA_SIZE
from desktop_app.demo.service.replies import JsonObject, Pacing, error_body

_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


class Failure(Struct, frozen=True):
    """An HTTP error. `body` replaces the service's JSON, as a proxy's error page would."""

    status: int
    message: str = "Something went wrong."
    type: str | None = None
    code: str | None = None
    headers: dict[str, str] = {}
    body: bytes | str | None = None

    def json(self, request_id: str | None = None) -> JsonObject:
        body = error_body(self.type or _ERROR_TYPES.get(self.status, "api_error"), self.message, request_id)
        if self.code:
            body["error"]["details"] = {"error_code": self.code}
        return body


class Rejected(Exception):
    """The request breaks one of the service's rules."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.failure = Failure(status, message)


class Success(Pacing, frozen=True, kw_only=True):
    """How a response travels when it is streamed. Counts of events include pings."""

    chunk_seed: int | None = None
    """Send the bytes in random pieces, chosen by this seed."""
    hang_after: int | None = None
    """Fall silent after this many events, until released or the client leaves."""
    cut_after: int | None = None
    cut_after_bytes: int | None = None
    """Drop the connection after this many events, or bytes."""
    clean_cut: bool = False
    """End a cut response as valid HTTP, as a gateway might."""
    error_after: int | None = None
    """End with `error` as an event after this many events."""
    error: Failure = Failure(529, "Overloaded")


class Message(Success, frozen=True):
    """Content blocks, sent exactly as given. `usage` replaces the keys that it names."""

    blocks: list[JsonObject]
    stop_reason: str = "end_turn"
    usage: JsonObject | None = None
    stop_details: JsonObject | None = None
    delta_size: int = DELTA_SIZE
    """Characters in each delta."""


class Raw(Success, frozen=True):
    """The bytes of a recorded stream."""

    data: bytes


class Disconnect(Struct, frozen=True):
    """Close the connection without any response."""


class Expired(Struct, frozen=True):
    """For a request of a batch: the batch ran out of time before reaching it."""


Reply = Message | Raw | Failure | Disconnect | Expired
