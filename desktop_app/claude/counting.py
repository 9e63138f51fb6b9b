"""Finds out how many tokens attached documents are, which their size in bytes says little about."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from desktop_app.claude.errors import RequestFailed
from desktop_app.claude.events import BadResponse
from desktop_app.claude.history import document_block
from desktop_app.model.blocks import count_at
from desktop_app.model.pages.page import PageFile

if TYPE_CHECKING:
    from desktop_app.claude.client import Client

COUNTER_PATH = "/v1/messages/count_tokens"


async def count_tokens(client: "Client", model: str, files: Sequence[PageFile]) -> int | None:
    """Ask the service's free counter. Return None if the endpoint has none, or it fails.

    The request has no tools, since the counter refuses them.
    """
    content = [document_block("Document", file) for file in files]
    body = {"model": model, "messages": [{"role": "user", "content": content}]}
    with suppress(RequestFailed, BadResponse):
        return count_at(await client.call("POST", COUNTER_PATH, body), "input_tokens") or None
    return None
