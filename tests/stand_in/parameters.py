"""The service's rules for a Messages request, apart from its history."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from desktop_app.demo.service.models import Model
from desktop_app.demo.service.replies import JsonObject
from desktop_app.demo.service.transcript import blocks_in
from tests.stand_in.models import NO_FORCED_TOOLS, find_model
from tests.stand_in.replies import Rejected

_Positive = Annotated[int, Meta(gt=0)]
_FILTERING = "code_execution_20260120"
_TOOL_VERSIONS = {
    "web_search": ("20250305", "20260209", "20260318"),
    "web_fetch": ("20250910", "20260209", "20260309", "20260318"),
}
_CLOSED_TO_THE_CRAWLER = ("reuters.com", "reddit.com")
_DOMAIN = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*(/[!-~]*)?", re.ASCII | re.IGNORECASE)
_COUNTRY = re.compile(r"(?!UK|ZZ|X)[A-Z]{2}")  # Without the commonest codes that name no country.
_TIMEZONE = re.compile(r"UTC|GMT|[A-Z][A-Za-z]+(/[A-Z][\w+-]*)+", re.ASCII)


class _Shape(Struct, forbid_unknown_fields=True):
    pass


class _CacheControl(_Shape):
    type: Literal["ephemeral"]
    ttl: Literal["5m", "1h"] = "5m"


class _Thinking(_Shape):
    type: str
    display: Literal["summarized", "omitted"] | None = None
    budget_tokens: int | None = None


class _Output(_Shape):
    effort: str | None = None
    format: JsonObject | None = None


class _ToolChoice(_Shape):
    type: Literal["auto", "none", "any", "tool"]
    name: str | None = None
    disable_parallel_tool_use: bool = False


class _Location(_Shape):
    type: Literal["approximate"]
    city: str | None = None
    region: str | None = None
    country: str | None = None
    timezone: str | None = None


class _Tool(_Shape):
    type: str
    name: str
    max_uses: _Positive | None = None
    allowed_domains: list[str] | None = None
    blocked_domains: list[str] | None = None
    allowed_callers: list[Literal["direct", "code_execution_20260120"]] | None = None
    response_inclusion: Literal["full", "excluded"] | None = None
    cache_control: _CacheControl | None = None
    strict: bool = False
    defer_loading: bool = False
    user_location: _Location | None = None
    citations: dict[Literal["enabled"], bool] | None = None
    max_content_tokens: _Positive | None = None
    use_cache: bool | None = None
    url_sources: Any = None

    @property
    def filters(self) -> bool:
        if self.allowed_callers is None:
            return self.type.rpartition("_")[2] >= "20260209"
        return _FILTERING in self.allowed_callers


class _Message(_Shape):
    role: Literal["user", "assistant"]
    content: str | list[JsonObject]


class _Request(_Shape):
    model: str
    max_tokens: _Positive
    messages: Annotated[list[_Message], Meta(min_length=1)]
    system: str | list[JsonObject] | None = None
    tools: list[_Tool] = []
    tool_choice: _ToolChoice | None = None
    thinking: _Thinking | None = None
    output_config: _Output = msgspec.field(default_factory=_Output)
    cache_control: _CacheControl | None = None
    stream: bool = False
    container: str | None = None
    metadata: JsonObject | None = None
    stop_sequences: list[str] = []


def check_parameters(params: JsonObject, models: Mapping[str, Model]) -> Model:
    """Raise `Rejected`, or return the model that is asked for."""
    request = _parse(params)
    model = find_model(models, request.model)
    if request.max_tokens > model.output_tokens:
        raise Rejected(
            f"max_tokens: {request.max_tokens} > {model.output_tokens}, "
            f"which is the maximum allowed number of output tokens for {model.id}"
        )
    _check_thinking(request, model)
    marks = [each for each in (*blocks_in(params), params) if "cache_control" in each]
    if len(marks) > 4:
        raise Rejected(f"A maximum of 4 blocks with cache_control may be provided. Found {len(marks)}.")
    if request.tool_choice and request.tool_choice.type in ("any", "tool") and model.id in NO_FORCED_TOOLS:
        raise Rejected(f"tool_choice: type `{request.tool_choice.type}` is not supported for this model")
    if len({tool.name for tool in request.tools}) < len(request.tools):
        raise Rejected("tools: Tool names must be unique.")
    for position, tool in enumerate(request.tools):
        _check_tool(tool, model, f"tools.{position}")
    if request.container and not any(tool.filters for tool in request.tools):
        raise Rejected("Container identifier can only be provided when using the code execution tool")
    return model


def _parse(params: JsonObject) -> _Request:
    try:
        return msgspec.convert(params, _Request)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        path = re.findall(r"\w+", place)
        if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem):
            path, problem = [*path, unknown[1]], "Extra inputs are not permitted"
        raise Rejected(f"{'.'.join(path) or 'body'}: {problem}") from None


def _check_thinking(request: _Request, model: Model) -> None:
    effort = request.output_config.effort
    if effort and not model.efforts:
        raise Rejected("This model does not support the effort parameter.")
    if effort and effort not in model.efforts:
        levels = ", ".join(sorted(model.efforts))
        raise Rejected(f"This model does not support effort level '{effort}'. Supported levels: {levels}.")
    if request.thinking is None:
        return
    kind = request.thinking.type
    too_deep_to_disable = effort in ("xhigh", "max") and model.id in ("claude-haiku-5-5", "claude-opus-5")
    if kind not in model.thinking or (kind == "disabled" and too_deep_to_disable):
        raise Rejected(f"thinking.type: {kind} thinking is not supported on this model")


def _check_tool(tool: _Tool, model: Model, path: str) -> None:
    name, _, version = tool.type.rpartition("_")
    if version not in _TOOL_VERSIONS.get(name, ()):
        raise Rejected(f"{path}: Input tag '{tool.type}' does not match any of the expected tags")
    if tool.name != name:
        raise Rejected(f"{path}.name: Input should be '{name}'")
    fetches = name == "web_fetch"
    offered = {
        "user_location": not fetches,
        "citations": fetches,
        "max_content_tokens": fetches,
        "url_sources": fetches,
        "use_cache": fetches and version >= "20260309",
        "response_inclusion": version >= "20260318",
    }
    for field, is_offered in offered.items():
        if not is_offered and getattr(tool, field) is not None:
            raise Rejected(f"{path}.{field}: Extra inputs are not permitted")
    if tool.filters and model.before_4_6:
        raise Rejected(f'{path}: this model has no dynamic filtering. Set `allowed_callers` to ["direct"].')
    _check_domains(tool, path)
    if tool.user_location:
        _check_location(tool.user_location, f"{path}.user_location")


def _check_domains(tool: _Tool, path: str) -> None:
    if tool.allowed_domains is not None and tool.blocked_domains is not None:
        raise Rejected(f"{path}: Cannot specify both allowed_domains and blocked_domains")
    for domain in tool.allowed_domains or tool.blocked_domains or ():
        if not _DOMAIN.fullmatch(domain):
            raise Rejected(f"{path}: Invalid domain {domain!r}: use ASCII, no scheme, and `*` only in a path")
    closed = [
        domain
        for domain in tool.allowed_domains or ()
        if domain.removeprefix("www.").partition("/")[0] in _CLOSED_TO_THE_CRAWLER
    ]
    if closed:
        raise Rejected(f"The following domains are not accessible to our user agent: {closed}")


def _check_location(location: _Location, path: str) -> None:
    if not (location.city or location.region or location.country or location.timezone):
        raise Rejected(f"{path}: at least one of city, region, country or timezone is required")
    if location.country is not None and not _COUNTRY.fullmatch(location.country):
        raise Rejected(f"{path}.country: Country code {location.country} is not supported")
    if location.timezone is not None and not _TIMEZONE.fullmatch(location.timezone):
        raise Rejected(f"{path}.timezone: {location.timezone} is not an IANA time zone")
