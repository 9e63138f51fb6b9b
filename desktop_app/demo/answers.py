"""Turns a prepared exchange into the service's blocks, within the limits that the request sets.

Searches obey the site lists and the search limit. A claim keeps its citation only if its page is among
the results so far, just as the real model can cite only what it has seen.
"""

import html
import re
import secrets
from collections.abc import Iterator
from fnmatch import fnmatchcase

from desktop_app.demo.content import PreparedExchange, PreparedSearch, SamplePage, Topic, pages
from desktop_app.demo.service.replies import JsonObject
from desktop_app.demo.service.transcript import blocks_in, objects_in, search_tool

CLAIM = re.compile(r"«(.*?)»\(([\w-]+)\)")
_LONGEST_QUOTE = 150


def blocks_of(exchange: PreparedExchange, topic: Topic, params: JsonObject) -> list[JsonObject]:
    research = list(_research(exchange, params))
    so_far = blocks_in(params) + research
    seen = {part["url"] for part in objects_in(so_far) if part["type"] == "web_search_result"}
    return research + list(_answer(exchange.answer.strip(), topic, seen))


def _research(exchange: PreparedExchange, params: JsonObject) -> Iterator[JsonObject]:
    tool, thinking = search_tool(params), params.get("thinking")
    made = 0
    for step in exchange.steps:
        if step.thinking and thinking and (tool or not step.searches):
            shown = step.thinking if thinking.get("display") == "summarized" else ""
            yield {"type": "thinking", "thinking": shown, "signature": _opaque()}
        if tool is None:
            continue
        if step.narration:
            yield {"type": "text", "text": step.narration}
        uses = {f"srvtoolu_{secrets.token_hex(12)}": search for search in step.searches}
        for use_id, search in uses.items():
            yield {
                "type": "server_tool_use",
                "id": use_id,
                "name": "web_search",
                "input": {"query": search.query},
            }
        for use_id, search in uses.items():
            made += 1
            yield {
                "type": "web_search_tool_result",
                "tool_use_id": use_id,
                "content": _outcome(search, tool, made),
            }


def _outcome(search: PreparedSearch, tool: JsonObject, number: int) -> JsonObject | list[JsonObject]:
    limit = tool.get("max_uses")
    error = "max_uses_exceeded" if limit and number > limit else search.error
    if error:
        return {"type": "web_search_tool_result_error", "error_code": error}
    allowed, blocked = tool.get("allowed_domains"), tool.get("blocked_domains") or []
    return [
        {
            "type": "web_search_result",
            "url": page.url,
            "title": page.title,
            "page_age": page.age,
            "encrypted_content": _opaque(),
        }
        for page in (pages()[key] for key in search.found)
        if (not allowed or _is_listed(page, allowed)) and not _is_listed(page, blocked)
    ]


def _is_listed(page: SamplePage, domains: list[str]) -> bool:
    return any(
        f".{page.host}".endswith(f".{host}") and fnmatchcase(page.path, f"/{path}*")
        for host, _, path in (domain.partition("/") for domain in domains)
    )


def _answer(marked_up: str, topic: Topic, seen: set[str]) -> Iterator[JsonObject]:
    position = 0
    for claim in CLAIM.finditer(marked_up):
        before = marked_up[position : claim.start()]
        if before:
            yield {"type": "text", "text": before}
        page_key, quote = topic.quotes[claim[2]]
        page = pages()[page_key]
        cited = {"citations": [_citation(page, quote)]} if page.url in seen else {}
        yield {"type": "text", "text": claim[1], **cited}
        position = claim.end()
    rest = marked_up[position:]
    if rest:
        yield {"type": "text", "text": rest}


def _citation(page: SamplePage, quote: str) -> JsonObject:
    extract = html.escape(quote)
    return {
        "type": "web_search_result_location",
        "url": page.url,
        "title": page.title,
        "cited_text": extract if len(extract) <= _LONGEST_QUOTE else f"{extract[:_LONGEST_QUOTE]}...",
        "encrypted_index": _opaque(),
    }


def _opaque() -> str:
    return secrets.token_urlsafe(24)
