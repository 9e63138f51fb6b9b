"""Makes one request without tools, whose reply follows a JSON schema and so cites nothing."""

from typing import TYPE_CHECKING

from desktop_app.claude.catalog import Catalog
from desktop_app.claude.errors import RequestFailed
from desktop_app.claude.response import is_us_only, read_usage, us_only_prices
from desktop_app.model.blocks import Block, object_at, objects_at, text_at
from desktop_app.model.costs import Charge, Usage
from desktop_app.model.ids import new_id, now

if TYPE_CHECKING:
    from desktop_app.claude.client import Client


def object_of(**properties: Block) -> Block:
    """Write the schema of an object that has exactly these properties."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


async def ask_for_json(
    client: "Client",
    catalog: Catalog,
    *,
    model: str,
    system: str,
    prompt: str,
    schema: Block,
    max_tokens: int,
) -> tuple[Block, Charge]:
    """Return the message as it came, and its charge."""
    effort = {"effort": "low"} if "low" in catalog.info(model).efforts else {}
    body = {
        "model": model,
        "max_tokens": max_tokens,
        "output_config": {**effort, "format": {"type": "json_schema", "schema": schema}},
        "system": system,
        "messages": [{"role": "user", "content": prompt}],
    }

    async def attempt() -> Block:
        try:
            return await client.call("POST", "/v1/messages", body)
        except RequestFailed as failure:
            if failure.may_be_billed:  # The reply was lost on its way, and is not worth paying for twice.
                failure.retryable = False
            raise

    message = await client.backoff.run(attempt)
    usage = read_usage(object_at(message, "usage"), Usage())
    prices = catalog.prices(model, usage.prompt_tokens)
    if is_us_only(object_at(message, "usage")):
        prices = us_only_prices(prices)
    return message, Charge(id=new_id(), at=now(), model=model, usage=usage, prices=prices, final=True)


def written_in(message: Block) -> str:
    return "".join(text_at(block, "text") for block in objects_at(message, "content"))


def json_in(message: Block) -> str:
    """Return the object that the reply holds, without any prose around it."""
    written = written_in(message)
    return written[written.find("{") : written.rfind("}") + 1]
