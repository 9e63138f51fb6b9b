"""Builds the request that a turn is sent with."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import structs

from desktop_app.model.blocks import Block
from desktop_app.model.catalog import ModelInfo
from desktop_app.model.options import Options, SearchMode
from desktop_app.model.problems import Remedy
from desktop_app.model.turn import Setup, Turn, is_in_history
from desktop_app.system.bundled import resource

MOST_OUTPUT_TOKENS = 64_000
MOST_PAGE_TOKENS = 50_000


def setup_for(turn: Turn, earlier: Sequence[Turn], endpoint: str) -> Setup:
    """Return the last turn's setup, changed as little as the options allow, as thinking is bound to it."""
    last = next(filter(is_in_history, reversed(earlier)), None)
    options, preamble = turn.options, _preamble(turn.options, turn.asked_at)
    if last is None or last.setup is None:
        return Setup(
            endpoint=endpoint,
            system=resource("system-prompt.txt").read_text(encoding="utf-8").strip(),
            tools=_tools(options),
            tools_for=options,
            preamble=preamble,
            flat_before=len(earlier) if last else 0,  # Imported turns lack their encrypted values.
        )
    setup = structs.replace(last.setup, endpoint=endpoint, preamble=preamble)
    # Both are built by today's code, so an update of the app alone never changes a conversation's tools.
    if options.search and _tools(options) != _tools(setup.tools_for):
        setup = structs.replace(setup, tools=_tools(options), tools_for=options, thinking_from=len(earlier))
    if last.problem and last.problem.remedy is Remedy.NEW_CONVERSATION:
        setup = structs.replace(setup, flat_before=len(earlier))
    return setup


def request_body(turn: Turn, setup: Setup, model: ModelInfo, messages: list[Block]) -> Block:
    """Build the body of a request. It leaves out `stream`, which a batch request must not have."""
    options = turn.options
    body: Block = {
        "model": options.model,
        "max_tokens": _max_tokens(options, model),
        "cache_control": {"type": "ephemeral"},
        "system": setup.system,
        "messages": messages,
    }
    if model.adaptive_thinking:
        body["thinking"] = {"type": "adaptive", "display": "summarized"}
    if options.effort in model.efforts:
        body["output_config"] = {"effort": options.effort}
    if setup.tools:
        body["tools"] = setup.tools
        # For searches made from code, `max_uses` starts afresh with each continuation, and lowering it would
        # change the tools. Direct ones count over the whole turn, and a new `tool_choice` discards the cache.
        used_up = sum(charge.usage.searches for charge in turn.charges) >= options.max_searches
        if not options.search or (used_up and options.search_mode is SearchMode.FILTERED):
            body["tool_choice"] = {"type": "none"}
    return body


def _max_tokens(options: Options, model: ModelInfo) -> int:
    """Choose the limit on output.

    Thinking uses this up, so the highest efforts get all that the model has.
    """
    if options.effort in ("xhigh", "max") and options.effort in model.efforts:
        return model.output_tokens
    return min(MOST_OUTPUT_TOKENS, model.output_tokens)


def _preamble(options: Options, asked_at: datetime) -> str:
    """Write the text before the question. What varies goes here, because the system prompt must not."""
    lines = [f"Today's date is {asked_at.astimezone().date().isoformat()}."]
    if not options.search:
        lines.append("Web search is off for this question.")
    if options.sends_sources:
        lines.append("Answer from the saved passages alone, and cite them. Say so if they do not tell.")
    instructions = options.instructions.strip()
    if instructions:
        lines.append(f"Standing instructions: {instructions}")
    return "\n".join(lines)


def _tools(options: Options) -> tuple[Block, ...]:
    if not options.search:
        return ()
    limits: Block = {"max_uses": options.max_searches}
    if options.allowed_sites:
        limits["allowed_domains"] = list(options.allowed_sites)
    if options.blocked_sites:
        limits["blocked_domains"] = list(options.blocked_sites)
    direct = {"allowed_callers": ["direct"]}  # The service's own default loses every citation.
    versions: dict[SearchMode, Block] = {
        SearchMode.DIRECT: {"type": "web_search_20260318", **direct},
        SearchMode.FILTERED: {"type": "web_search_20260318", "allowed_callers": ["code_execution_20260120"]},
        SearchMode.BASIC: {"type": "web_search_20250305"},
    }
    search = {**versions[options.search_mode], "name": "web_search", **limits}
    place = {key: value for key, value in structs.asdict(options.location).items() if value}
    if place:
        search["user_location"] = {"type": "approximate", **place}
    if not options.read_pages:
        return (search,)
    fetch: Block = {"type": "web_fetch_20260318", "name": "web_fetch", **direct, **limits}
    if options.search_mode is SearchMode.BASIC:
        fetch = {"type": "web_fetch_20250910", "name": "web_fetch", **limits}
    # An entry with a path never matches a fetch, so the whole site is allowed or blocked instead.
    for name in ("allowed_domains", "blocked_domains"):
        if name in limits:
            fetch[name] = sorted({site.partition("/")[0] for site in limits[name]})
    return search, fetch | {"citations": {"enabled": True}, "max_content_tokens": MOST_PAGE_TOKENS}
