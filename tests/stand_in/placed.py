"""Gives each block of a request its role and its path, which a rejection names."""

from msgspec import Struct

from desktop_app.demo.service.replies import JsonObject
from desktop_app.demo.service.transcript import as_blocks


class Placed(Struct, frozen=True):
    path: str
    role: str
    block: JsonObject

    @property
    def kind(self) -> str:
        return str(self.block.get("type"))

    @property
    def is_thinking(self) -> bool:
        return self.kind in ("thinking", "redacted_thinking")


def placed_blocks(params: JsonObject) -> list[Placed]:
    return [
        Placed(f"messages.{number}.content.{position}", message["role"], block)
        for number, message in enumerate(params["messages"])
        for position, block in enumerate(as_blocks(message["content"]))
    ]
