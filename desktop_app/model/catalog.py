"""What is known about one of the service's models."""

import re

from msgspec import Struct

from desktop_app.model.costs import Prices


class ModelInfo(Struct, frozen=True, kw_only=True):
    """A model's abilities, limits and prices."""

    id: str
    adaptive_thinking: bool = False
    efforts: tuple[str, ...] = ()
    context_tokens: int = 200_000
    output_tokens: int = 32_000
    prices: Prices | None = None
    long_prompt: tuple[int, Prices] | None = None
    """Past this many tokens, a prompt has these prices."""

    @property
    def name(self) -> str:
        return model_name(self.id)


def undated(model_id: str) -> str:
    return re.sub(r"-\d{8}$", "", model_id)


def model_name(model_id: str) -> str:
    """Name a model as people do, such as `Sonnet 5.6`, even if it has since been retired."""
    named = re.fullmatch(r"claude-([a-z]+)-(\d+(?:-\d+)?)", undated(model_id))
    return f"{named[1].title()} {named[2].replace('-', '.')}" if named else model_id
