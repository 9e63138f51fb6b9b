"""The searches and fetches of a turn, derived from its blocks."""

import json
import re
from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from desktop_app.model.blocks import Block, object_at, objects_at, text_at
from desktop_app.model.page_age import PageAge, read_page_age
from desktop_app.model.turn import Status, Turn
from desktop_app.text.plain import counted, one_line, site_of

_TOOLS = {"web_search": "query", "web_fetch": "url"}
_RESULT_TYPES = {f"{name}_tool_result": name for name in _TOOLS}
_OPEN_STRING = re.compile(r'"(?:query|url)"\s*:\s*"((?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*)')

_ERRORS = {
    "too_many_requests": "the search service was getting too many requests",
    "invalid_tool_input": "the service could not understand the request",
    "max_uses_exceeded": "the limit for this question was reached",
    "query_too_long": "the query was too long",
    "request_too_large": "the request was too large, usually because of a long list of sites",
    "unavailable": "the search service was unavailable",
    "url_too_long": "the address was too long",
    "url_not_allowed": "the address is not allowed",
    "url_not_in_prior_context": "the address came neither from you nor from a search",
    "url_not_accessible": "the page could not be reached",
    "unsupported_content_type": "the page is neither text nor PDF",
    "content_too_large": "the page was too large",
}


class SearchState(StrEnum):
    RUNNING = "running"
    DONE = "done"
    EMPTY = "empty"
    FAILED = "failed"
    INTERRUPTED = "interrupted"


class Result(Struct, frozen=True):
    url: str
    title: str
    """On one line; the site's name where the service gave none."""
    page_age: str | None
    """As received."""
    searched_at: datetime

    @property
    def site(self) -> str:
        return site_of(self.url)

    @property
    def age(self) -> PageAge:
        return read_page_age(self.page_age, self.searched_at)


class Search(Struct, frozen=True, kw_only=True):
    """One query, or one fetch of a page, with what it found."""

    id: str
    turn_id: str
    query: str
    """For a fetch, the address."""
    state: SearchState
    results: tuple[Result, ...] = ()
    error: str | None = None
    """The service's code."""
    is_fetch: bool = False
    nested: bool = False
    """Run by Claude's filtering code rather than by Claude itself."""

    def outcome(self) -> str:
        """Say in a few words how it went."""
        match self.state:
            case SearchState.RUNNING:
                return "Reading the page…" if self.is_fetch else "Searching…"
            case SearchState.EMPTY:
                return "No results: the search ran and found nothing"
            case SearchState.FAILED:
                return f"Failed: {_ERRORS.get(self.error or '', one_line(self.error or ''))}"
            case SearchState.INTERRUPTED:
                return "Interrupted: the answer ended before the results came"
            case SearchState.DONE:
                return "Read the whole page" if self.is_fetch else counted(len(self.results), "result")


def read_searches(turn: Turn, so_far: Iterable[Search] = ()) -> tuple[Search, ...]:
    """Derive the searches of a turn. Those of `so_far` that have their results are not read again."""
    done = {search.id: search for search in so_far if search.state is SearchState.DONE}
    uses: dict[str, tuple[int, Block]] = {}
    outcomes: dict[str, Block] = {}
    for index, block in enumerate(turn.blocks):
        if (kind := text_at(block, "type")) == "server_tool_use" and text_at(block, "name") in _TOOLS:
            uses[text_at(block, "id")] = (index, block)
        elif kind in _RESULT_TYPES:
            use_id = text_at(block, "tool_use_id")
            outcomes[use_id] = block
            # A response can open with the result of a use that we never saw.
            uses.setdefault(use_id, (index, {"name": _RESULT_TYPES[kind]}))
    return tuple(
        done.get(use_id)
        or _search(turn, use_id, use, turn.partial_inputs.get(index, ""), outcomes.get(use_id))
        for use_id, (index, use) in uses.items()
    )


def addresses_found(turn: Turn) -> set[str]:
    """Return the addresses of a turn's results. This is far quicker than reading its searches."""
    revision, found = turn.derived.get("addresses", (None, set()))
    if revision != turn.revision:
        outcomes = (block for block in turn.blocks if text_at(block, "type") in _RESULT_TYPES)
        found = {text_at(item, "url") for outcome in outcomes for item in _items_of(outcome)}
        turn.derived["addresses"] = turn.revision, found
    addresses: set[str] = found
    return addresses


def _search(turn: Turn, use_id: str, use: Block, partial_input: str, outcome: Block | None) -> Search:
    query = text_at(object_at(use, "input"), _TOOLS[use["name"]]) or _query_so_far(partial_input)
    results, error = _read_outcome(outcome, turn.asked_at) if outcome else ((), None)
    if outcome is None:
        state = SearchState.RUNNING if turn.status is Status.ANSWERING else SearchState.INTERRUPTED
    elif error:
        state = SearchState.FAILED
    else:
        state = SearchState.DONE if results else SearchState.EMPTY
    return Search(
        id=use_id,
        turn_id=turn.id,
        query=one_line(query),
        state=state,
        results=results,
        error=error,
        is_fetch=use["name"] == "web_fetch",
        nested="tool_id" in object_at(use, "caller"),
    )


def _read_outcome(outcome: Block, searched_at: datetime) -> tuple[tuple[Result, ...], str | None]:
    single = object_at(outcome, "content")
    if text_at(single, "type").endswith("_error"):
        return (), text_at(single, "error_code") or "unknown"
    results = []
    for item in _items_of(outcome):
        url, age = text_at(item, "url"), item.get("page_age")
        title = one_line(text_at(item, "title")) or site_of(url)
        results.append(Result(url, title, age if isinstance(age, str) else None, searched_at))
    return tuple(results), None


def _items_of(outcome: Block) -> list[Block]:
    if fetch := object_at(outcome, "content"):
        return [{"url": fetch.get("url"), "title": object_at(fetch, "content").get("title")}]
    return objects_at(outcome, "content")


def _query_so_far(partial_input: str) -> str:
    found = _OPEN_STRING.search(partial_input)
    return json.loads(f'"{found[1]}"', strict=False) if found else ""
