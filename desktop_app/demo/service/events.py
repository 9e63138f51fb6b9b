"""Turns a message into the server-sent events that stream it."""

import json
from collections.abc import Iterator

from desktop_app.demo.service.replies import JsonObject


def encode_event(event: JsonObject) -> bytes:
    data = json.dumps(event, ensure_ascii=False, separators=(",", ":"))
    padding = " " * (len(data) % 7)  # The service pads its JSON too.
    return f"event: {event['type']}\ndata: {data[:-1]}{padding}}}\n\n".encode(errors="backslashreplace")


def events_of(message: JsonObject, delta_size: int) -> Iterator[JsonObject]:
    """Yield the events of a message, with at most `delta_size` characters in each delta."""
    ending = {key: message[key] for key in ("stop_reason", "stop_sequence", "stop_details")}
    usage = message["usage"]
    # The opening usage counts the first pass only.
    first_pass = {"input_tokens": min(usage["input_tokens"], 2000), "output_tokens": 1}
    opening = {**message, **dict.fromkeys(ending), "content": [], "usage": first_pass}
    yield {"type": "message_start", "message": opening}
    for index, block in enumerate(message["content"]):
        start, deltas = _take_apart(block, delta_size)
        yield {"type": "content_block_start", "index": index, "content_block": start}
        if index == 0:
            yield {"type": "ping"}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": ending, "usage": usage}
    yield {"type": "message_stop"}


def _take_apart(block: JsonObject, size: int) -> tuple[JsonObject, list[JsonObject]]:
    def pieces(kind: str, field: str, text: str) -> list[JsonObject]:
        return [{"type": kind, field: text[at : at + size]} for at in range(0, len(text), size)]

    match block:
        case {"type": "text", "text": text}:
            cited = [{"type": "citations_delta", "citation": each} for each in block.get("citations") or ()]
            start = {**block, "text": ""}
            if cited:
                start["citations"] = []
            return start, cited + pieces("text_delta", "text", text)
        case {"type": "thinking", "thinking": text, "signature": signature}:
            signed = {"type": "signature_delta", "signature": signature}
            start = {**block, "thinking": "", "signature": ""}
            return start, [*pieces("thinking_delta", "thinking", text), signed]
        # A search made by filtering code arrives whole.
        case {"type": "server_tool_use", "input": given} if "tool_id" not in (block.get("caller") or {}):
            empty = {"type": "input_json_delta", "partial_json": ""}
            text = json.dumps(given, ensure_ascii=False)
            return {**block, "input": {}}, [empty, *pieces("input_json_delta", "partial_json", text)]
    return block, []
