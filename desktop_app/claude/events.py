"""Turns bytes into server-sent events, however the bytes were cut.

Unlike httpx-sse, it does no I/O, limits the size of a response, and does not insist on a content type.
"""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from desktop_app.model.blocks import Block
from desktop_app.model.errors import QuotetrailError

MOST_BYTES = 100_000_000
"""One response may be this large. Real ones are 50 KB, or a few MB with a fetched PDF."""
MOST_DEPTH = 50

# The first two branches step over what is valid. JSON allows half a surrogate pair, but UTF-8 does not.
_SURROGATE = re.compile(r"\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|(\\u[dD][89a-fA-F]..)")


class BadResponse(QuotetrailError):
    """What arrived is not what the service sends, or is past a limit."""


class EventReader:
    """Reads the events of one response, keeping an unfinished one until the rest arrives."""

    def __init__(self) -> None:
        self.has_events = False
        self._line: list[bytes] = []
        self._data: list[bytes] = []
        self._after_return = False
        self._size = 0

    def feed(self, chunk: bytes) -> Iterator[Block]:
        """Yield the events that `chunk` completes. Their data repeats their name, so only it is read."""
        self._size += len(chunk)
        if self._size > MOST_BYTES:
            raise BadResponse(f"The response passed the limit of {MOST_BYTES // 1_000_000} MB.")
        # Unlike `str`, `bytes` splits at CR and LF only.
        for piece in chunk.splitlines(keepends=True):
            second_half_of_crlf = self._after_return and piece == b"\n"
            self._after_return = piece.endswith(b"\r")
            if second_half_of_crlf:
                continue
            self._line.append(piece)
            if not piece.endswith((b"\r", b"\n")):
                continue
            line = b"".join(self._line).rstrip(b"\r\n")
            self._line.clear()
            if line.startswith(b"data:"):
                self._data.append(line[5:])
            elif not line and self._data:
                data, self._data = b"\n".join(self._data).strip(), []
                if data.startswith(b"{"):  # Gateways add events of their own, such as `[DONE]`.
                    self.has_events = True
                    yield read_object(data)


def read_object(data: bytes) -> Block:
    """Decode a JSON object, and make sure that it is safe to store and to send back."""
    text = _SURROGATE.sub(lambda found: "\ufffd" if found[1] else found[0], data.decode(errors="replace"))
    try:
        value = msgspec.json.decode(text, type=Block)
    except msgspec.DecodeError:
        raise BadResponse("The response was garbled on its way here.") from None
    except RecursionError:
        value = None
    if value is None or _too_deep(value):
        raise BadResponse(f"The response passed the limit of {MOST_DEPTH} levels of nesting.")
    return value


def _too_deep(value: Block) -> bool:
    level: list[Any] = [value]
    for _ in range(MOST_DEPTH):
        members = (each for held in level for each in (held.values() if isinstance(held, dict) else held))
        level = [each for each in members if isinstance(each, dict | list)]
        if not level:
            return False
    return True
