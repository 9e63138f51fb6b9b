"""Forgiving access to the service's JSON, whose shape we do not control."""

from typing import Any

Block = dict[str, Any]
"""A content block in the service's own JSON, unknown fields included."""


def text_at(block: Block, key: str) -> str:
    value = block.get(key)
    return value if isinstance(value, str) else ""


def object_at(block: Block, key: str) -> Block:
    value = block.get(key)
    return value if isinstance(value, dict) else {}


def objects_at(block: Block, key: str) -> list[Block]:
    value: Any = block.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def count_at(block: Block, key: str) -> int:
    value = block.get(key)
    return value if type(value) is int and 0 <= value < 2**53 else 0


def is_tool_use(block: Block) -> bool:
    return text_at(block, "type").endswith("tool_use")


def is_tool_result(block: Block) -> bool:
    return text_at(block, "type").endswith("_tool_result")


def is_thinking(block: Block) -> bool:
    return text_at(block, "type") in ("thinking", "redacted_thinking")
