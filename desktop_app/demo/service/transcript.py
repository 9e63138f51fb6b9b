"""A request's messages as the service reads them: merged by role, each block with its path."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from desktop_app.demo.service.replies import Json


class Placed(Struct, frozen=True):
    path: str
    role: str
    block: Json

    @property
    def kind(self) -> str:
        return str(self.block.get("type"))

    @property
    def is_thinking(self) -> bool:
        return self.kind in ("thinking", "redacted_thinking")


def as_blocks(content: str | list[Json] | None) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def placed_blocks(params: Json) -> list[Placed]:
    return [
        Placed(f"messages.{number}.content.{position}", message["role"], block)
        for number, message in enumerate(params["messages"])
        for position, block in enumerate(as_blocks(message["content"]))
    ]


def objects_in(value: Any) -> Iterator[Json]:
    """A block, and the results, citations and documents inside it."""
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item)
    elif isinstance(value, dict) and "type" in value:
        yield value
        yield from objects_in(value.get("content"))
        yield from objects_in(value.get("citations"))


def estimate_tokens(blocks: list[Json]) -> int:
    """About four characters a token, over the parts that a model would read."""
    characters = 0
    for part in objects_in(blocks):
        source = part.get("source")
        if isinstance(source, dict) and source.get("type") == "text":
            characters += len(str(source.get("data")))
        characters += sum(len(str(part.get(key, ""))) for key in ("text", "thinking", "encrypted_content"))
    return characters // 4 + 1


def prompt_tokens(params: Json) -> int:
    return estimate_tokens(as_blocks(params.get("system")) + [each.block for each in placed_blocks(params)])


def user_texts(params: Json) -> list[str]:
    """The last text block of each user message, which is where a question stands."""
    texts = (
        [block["text"] for block in as_blocks(message["content"]) if block["type"] == "text"]
        for message in params["messages"]
        if message["role"] == "user"
    )
    return [each[-1] for each in texts if each]


def search_tool(params: Json) -> Json | None:
    """The search tool, if this request lets the model use it."""
    if (params.get("tool_choice") or {}).get("type") == "none":
        return None
    return next((tool for tool in params.get("tools", ()) if tool["name"] == "web_search"), None)
