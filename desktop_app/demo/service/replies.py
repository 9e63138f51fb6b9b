"""These values describe what the loopback server answers."""

from typing import Any

from msgspec import Struct

JsonObject = dict[str, Any]


class Pacing(Struct, frozen=True, kw_only=True):
    """Says how slowly a response is streamed."""

    pace: float = 0
    """The server waits this many seconds before each event."""
    search_seconds: float = 0
    """The server waits this much longer before each tool result."""


class PreparedMessage(Pacing, frozen=True):
    """Holds content blocks that are sent exactly as given. `usage` replaces the counts that it names."""

    blocks: list[JsonObject]
    usage: JsonObject | None = None


class NotServed(Exception):
    """The request names a path or a batch that the server does not have."""


def error_body(kind: str, message: str, request_id: str | None) -> JsonObject:
    return {"type": "error", "error": {"type": kind, "message": message}, "request_id": request_id}
