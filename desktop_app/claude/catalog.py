"""Lists the models on offer. The service says what they can do, and the bundled table what they cost."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING
from urllib.parse import quote

import msgspec
from msgspec import structs

from desktop_app.claude.counting import COUNTER_PATH
from desktop_app.model.blocks import Block, count_at, object_at, objects_at, text_at
from desktop_app.model.catalog import ModelInfo, undated
from desktop_app.model.costs import Prices
from desktop_app.model.options import EFFORTS
from desktop_app.system.bundled import resource

if TYPE_CHECKING:
    from desktop_app.claude.client import Client

_MOST_PAGES = 10


class Catalog:
    """Knows each model's abilities and prices, starting from the bundled table."""

    def __init__(self, deployments: Callable[[], Mapping[str, str]] = dict) -> None:
        """`deployments` gives the model behind each name that a platform uses in place of a model's id."""
        self._deployments = deployments
        self._listed = msgspec.json.decode(resource("models.json").read_bytes(), type=list[ModelInfo])
        self._known = {model.id: model for model in self._listed}

    @property
    def offered(self) -> list[ModelInfo]:
        return [*map(self.info, self._deployments()), *self._listed]

    def info(self, model_id: str) -> ModelInfo:
        """Describe a model. One that we know nothing of is asked in the plainest way, at an unknown cost."""
        served = self._deployments().get(model_id)
        known = self._known.get(undated(served or model_id))
        if known is None:
            return ModelInfo(id=model_id, efforts=EFFORTS)
        return structs.replace(known, id=model_id) if served else known

    def prices(self, model_id: str, prompt_tokens: int) -> Prices | None:
        model = self.info(model_id)
        if model.long_prompt and prompt_tokens > model.long_prompt[0]:
            return model.long_prompt[1]
        return model.prices

    async def refresh(self, client: "Client") -> None:
        """Ask the service for its models. The call is free, so it is also how a key is tested."""
        if not client.platform.lists_models:  # Counting a word is free too, and tests the key as well.
            body = {"model": self.offered[0].id, "messages": [{"role": "user", "content": "Hello"}]}
            await client.call("POST", COUNTER_PATH, body)
            return
        entries: list[Block] = []
        after = ""
        for _ in range(_MOST_PAGES):
            page = await client.call("GET", f"/v1/models?limit=1000{after}")
            entries += objects_at(page, "data")
            if not page.get("has_more"):
                break
            after = f"&after_id={quote(text_at(page, 'last_id'))}"
        listed = [self._merged(entry) for entry in entries if _is_usable(entry)]
        self._known |= {undated(model.id): model for model in listed}
        self._listed = listed or self._listed

    def _merged(self, entry: Block) -> ModelInfo:
        bundled = self.info(entry["id"])
        adaptive = _supports(entry, "thinking", "types", "adaptive")
        efforts = tuple(level for level in EFFORTS if _supports(entry, "effort", level))
        return structs.replace(
            bundled,
            id=entry["id"],
            adaptive_thinking=bundled.adaptive_thinking if adaptive is None else adaptive,
            efforts=bundled.efforts if _supports(entry, "effort") is None else efforts,
            context_tokens=count_at(entry, "max_input_tokens") or bundled.context_tokens,
            output_tokens=count_at(entry, "max_tokens") or bundled.output_tokens,
        )


def _is_usable(entry: Block) -> bool:
    can_search = _supports(entry, "server_tools", "web_search") is not False
    return bool(text_at(entry, "id")) and can_search and entry.get("lifecycle") != "retired"


def _supports(entry: Block, *path: str) -> bool | None:
    """Return whether the model has the capability, or None if the service does not say."""
    for key in ("capabilities", *path):
        entry = object_at(entry, key)
    return bool(entry["supported"]) if "supported" in entry else None
