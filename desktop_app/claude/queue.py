"""Uses the service's Message Batches, which are answered within a day with tokens at half price."""

import asyncio
from collections.abc import AsyncGenerator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import quote

from desktop_app.claude.catalog import Catalog
from desktop_app.claude.endings import end_as_told, end_in_failure
from desktop_app.claude.errors import NotConnected, RequestFailed, ServiceError
from desktop_app.claude.events import MOST_BYTES, BadResponse, read_object
from desktop_app.claude.response import Response
from desktop_app.model.blocks import Block, object_at, text_at
from desktop_app.model.costs import Prices
from desktop_app.model.problems import Problem
from desktop_app.model.turn import Turn

if TYPE_CHECKING:
    from desktop_app.claude.client import Client

QUEUED_FACTOR = 0.5
_PATH = "/v1/messages/batches"
_WITHDRAWAL_WAITS = (0, 0.5, 1.5)


class MaybeQueued(RequestFailed):
    """The service may have accepted the requests, and will then bill them. Never send them again unasked."""

    def __init__(self) -> None:
        super().__init__(
            Problem(
                "The service did not confirm that it had queued the rows. It may have, so they were not "
                "sent again. Look under Batches in the Claude Console before you retry them."
            )
        )


def queued_prices(prices: Prices | None) -> Prices | None:
    """Halve the prices of tokens. Searches cost the same."""
    return prices.with_tokens_times(QUEUED_FACTOR) if prices else None


async def create(client: "Client", bodies: Mapping[str, Block]) -> str:
    """Submit the requests once. Any `RequestFailed` but `MaybeQueued` means that nothing was queued."""
    requests = [{"custom_id": name, "params": body} for name, body in bodies.items()]
    try:
        created = await client.call("POST", _PATH, {"requests": requests})
    except (RequestFailed, BadResponse) as failure:
        refused = isinstance(failure, ServiceError) and (
            failure.status == 529 or (300 <= failure.status < 500 and failure.status != 408)
        )
        if refused or isinstance(failure, NotConnected):
            raise
        raise MaybeQueued from failure
    service_id = text_at(created, "id")
    if service_id:
        return service_id
    raise MaybeQueued


async def has_ended(client: "Client", service_id: str) -> bool:
    return (await client.call("GET", _path(service_id))).get("processing_status") == "ended"


async def cancel(client: "Client", service_id: str) -> None:
    await client.call("POST", f"{_path(service_id)}/cancel")


async def delete(client: "Client", service_id: str) -> None:
    """Remove the requests and results of an ended batch, which the service would keep for 29 days."""
    try:
        async with client.open("DELETE", _path(service_id)):
            pass
    except ServiceError as error:
        if error.status != 404:
            raise


async def withdraw(client: "Client", service_id: str) -> None:
    """Cancel a batch whose results nobody wants, and delete it if it ends at once."""
    with suppress(ServiceError):  # It is being cancelled already, or has ended.
        await cancel(client, service_id)
    for wait in _WITHDRAWAL_WAITS:
        await asyncio.sleep(wait)
        if await has_ended(client, service_id):
            await delete(client, service_id)
            return


async def results(client: "Client", service_id: str) -> AsyncGenerator[tuple[str, Block], None]:
    """Yield each request's name and result, in any order.

    We build the address ourselves, so that the key goes nowhere else.
    """
    async with client.open("GET", f"{_path(service_id)}/results") as chunks:
        pending = bytearray()
        async for chunk in chunks:
            pending += chunk
            if b"\n" in chunk:
                *lines, pending = pending.split(b"\n")
                for line in filter(bytearray.strip, lines):
                    yield _named_result(line)
            if len(pending) > MOST_BYTES:
                raise BadResponse(f"A result passed the limit of {MOST_BYTES // 1_000_000} MB.")
        if pending.strip():
            yield _named_result(pending)


def take_result(turn: Turn, result: Block, catalog: Catalog, *, may_continue: bool) -> None:
    """End the turn, unless it has paused and an ordinary request may continue it."""
    match result.get("type"):
        case "succeeded":
            response = Response(turn, lambda model, tokens: queued_prices(catalog.prices(model, tokens)))
            try:
                response.take_message(object_at(result, "message"))
            except BadResponse as error:
                end_in_failure(turn, Problem(str(error)))
                return
            if response.stop_reason != "pause_turn" or not may_continue:
                end_as_told(turn, response)
        case "errored":
            end_in_failure(turn, ServiceError.in_stream(object_at(result, "error")).problem)
        case _:
            end_in_failure(turn, Problem("The service did not get to this question within a day. Try again."))


def _path(service_id: str) -> str:
    return f"{_PATH}/{quote(service_id, safe='')}"


def _named_result(line: bytearray) -> tuple[str, Block]:
    entry = read_object(bytes(line))
    return text_at(entry, "custom_id"), object_at(entry, "result")
