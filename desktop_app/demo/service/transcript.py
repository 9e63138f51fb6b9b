"""Reads the messages and tools of a request."""

from collections.abc import Iterator
from typing import Any

from desktop_app.demo.service.replies import JsonObject


def as_blocks(content: str | list[JsonObject] | None) -> list[JsonObject]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def blocks_in(params: JsonObject) -> list[JsonObject]:
    """Return the blocks of all the request's messages, in order."""
    return [block for message in params["messages"] for block in as_blocks(message["content"])]


def objects_in(value: Any) -> Iterator[JsonObject]:
    """Yield each block, and the results, citations and documents inside it."""
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item)
    elif isinstance(value, dict) and "type" in value:
        yield value
        yield from objects_in(value.get("content"))
        yield from objects_in(value.get("citations"))


def estimate_tokens(blocks: list[JsonObject]) -> int:
    """Count about four characters a token, over the parts that a model would read."""
    characters = 0
    for part in objects_in(blocks):
        source = part.get("source")
        if isinstance(source, dict) and source.get("type") == "text":
            characters += len(str(source.get("data")))
        characters += sum(len(str(part.get(key, ""))) for key in ("text", "thinking", "encrypted_content"))
    return characters // 4 + 1


def prompt_tokens(params: JsonObject) -> int:
    return estimate_tokens(as_blocks(params.get("system")) + blocks_in(params))


def user_texts(params: JsonObject) -> list[str]:
    """Return the last text block of each user message, which is where a question stands."""
    texts = (
        [block["text"] for block in as_blocks(message["content"]) if block["type"] == "text"]
        for message in params["messages"]
        if message["role"] == "user"
    )
    return [each[-1] for each in texts if each]


def search_tool(params: JsonObject) -> JsonObject | None:
    """Return the search tool, if this request lets the model use it."""
    if (params.get("tool_choice") or {}).get("type") == "none":
        return None
    return next((tool for tool in params.get("tools", ()) if tool["name"] == "web_search"), None)
