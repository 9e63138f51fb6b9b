"""Reads a recorded stream back into its events and its message."""

import json
import re
from contextlib import suppress

from desktop_app.demo.service.replies import JsonObject

_EVENT_END = re.compile(rb"(?<=\n\n)|(?<=\r\n\r\n)")


def split_events(stream: bytes) -> list[bytes]:
    return [event for event in _EVENT_END.split(stream) if event]


def message_of(stream: bytes) -> JsonObject:
    """As much of the message as a recorded stream holds. Tests play broken ones on purpose."""
    message: JsonObject = {}
    blocks: dict[int, JsonObject] = {}
    inputs: dict[int, str] = {}
    for line in stream.splitlines():
        if line.startswith(b"data:"):
            with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                _apply(json.loads(line[5:]), message, blocks, inputs)
    return {**message, "content": list(blocks.values())}


def _apply(
    event: JsonObject, message: JsonObject, blocks: dict[int, JsonObject], inputs: dict[int, str]
) -> None:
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
