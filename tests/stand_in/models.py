"""Looks up a model by its name, and pages through the Models API."""

from collections.abc import Iterable, Mapping

from desktop_app.demo.service.models import Model, models_page
from desktop_app.demo.service.replies import JsonObject
from tests.stand_in.replies import Rejected

NO_FORCED_TOOLS = (
    "claude-sonnet-5-6",
    "claude-opus-5-6",
    "claude-fable-5-2",
    "claude-sonnet-5-5",
    "claude-opus-5-5",
    "claude-fable-5-1",
)
"""These models refuse a `tool_choice` of `any` or `tool`."""
_ALIASES = {"claude-haiku-4-5": "claude-haiku-4-5-20251001"}


def find_model(models: Mapping[str, Model], model_id: str) -> Model:
    model = models.get(_ALIASES.get(model_id, model_id))
    if model is None:
        raise Rejected(f"model: {model_id}", 404)
    return model


def requested_page(models: Iterable[Model], query: Mapping[str, str], most: int) -> JsonObject:
    limit = query.get("limit", "20")
    if not limit.isdecimal() or not 1 <= int(limit) <= 1000:
        raise Rejected("limit: Input should be from 1 to 1000")
    rest = list(models)
    if after := query.get("after_id"):
        ids = [model.id for model in rest]
        if after not in ids:
            raise Rejected(f"after_id: unknown model {after}")
        rest = rest[ids.index(after) + 1 :]
    page = rest[: min(int(limit), most)]
    return models_page(page, has_more=len(page) < len(rest))
