"""A message as server-sent events, and back."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from desktop_app.demo.service.replies import Json

_EVENT_END = re.compile(rb"(?<=\n\n)|(?<=\r\n\r\n)")


def encode_event(event: Json) -> bytes:
    data = json.dumps(event, ensure_ascii=False, separators=(",", ":"))
    padding = " " * (len(data) % 7)  # The service pads its JSON too.
    return f"event: {event['type']}\ndata: {data[:-1]}{padding}}}\n\n".encode(errors="backslashreplace")


def split_events(stream: bytes) -> list[bytes]:
    return [event for event in _EVENT_END.split(stream) if event]


def events_of(message: Json, delta_size: int) -> Iterator[Json]:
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


def _take_apart(block: Json, size: int) -> tuple[Json, list[Json]]:
    def pieces(kind: str, field: str, text: str) -> list[Json]:
        return [{"type": kind, field: text[at : at + size]} for at in range(0, len(text), size)]

    match block:
        case {"type": "text", "text": text}:
            cited = [{"type": "citations_delta", "citation": each} for each in block.get("citations") or ()]
            start = {**block, "text": "", **({"citations": []} if cited else {})}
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


def message_of(stream: bytes) -> Json:
    """As much of the message as a recorded stream holds. Tests play broken ones on purpose."""
    message: Json = {}
    blocks: dict[int, Json] = {}
    inputs: dict[int, str] = {}
    for line in stream.splitlines():
        if line.startswith(b"data:"):
            with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                _apply(json.loads(line[5:]), message, blocks, inputs)
    return {**message, "content": list(blocks.values())}


def _apply(event: Json, message: Json, blocks: dict[int, Json], inputs: dict[int, str]) -> None:
    match event:
        case {"type": "message_start", "message": opening}:
            message.update(opening)
        case {"type": "message_delta", "delta": ending}:
            message.update(ending)
            message["usage"].update(event["usage"])
        case {"type": "content_block_start", "index": index, "content_block": {"type": str()} as block}:
            blocks[index] = block
        case {"type": "content_block_stop", "index": index} if inputs.get(index):
            blocks[index]["input"] = json.loads(inputs[index])
        case {"index": index, "delta": {"type": "input_json_delta", "partial_json": piece}}:
            inputs[index] = inputs.get(index, "") + piece
        case {"index": index, "delta": {"type": "citations_delta", "citation": citation}}:
            blocks[index]["citations"] = [*(blocks[index].get("citations") or ()), citation]
        case {
            "index": index,
            "delta": {"type": "text_delta" | "thinking_delta" | "signature_delta"} as delta,
        }:
            field = delta["type"].removesuffix("_delta")
            blocks[index][field] = blocks[index].get(field, "") + delta[field]
