"""The demo's research run: a brief, its plan, the answers of its sections, and its report."""

import json
from functools import cache

import msgspec
from msgspec import Struct

from desktop_app.demo.answers import CLAIM, blocks_of
from desktop_app.demo.content import PreparedExchange, Topic, pages, topics
from desktop_app.demo.from_passages import citation_of, passages_in
from desktop_app.demo.service.replies import JsonObject
from desktop_app.model.runs.requests import REPORT_TASK
from desktop_app.model.turn import FIX_HEADLINE
from desktop_app.system.bundled import resource


class _PreparedSection(Struct, frozen=True):
    focus: str
    exchange: PreparedExchange
    """Its question is the section's title."""
    report: str
    """What the report says of it."""


class _PreparedRun(Struct, frozen=True):
    title: str
    brief: str
    conclusion: str
    sections: tuple[_PreparedSection, ...]
    quotes: dict[str, tuple[str, str]] = {}
    """These add to the quotes of the first topic."""


@cache
def _run() -> _PreparedRun:
    return msgspec.toml.decode(resource("demo", "research.toml").read_bytes(), type=_PreparedRun)


def sample_brief() -> str:
    return _run().brief


def blocks_for_run(asked: list[str], params: JsonObject) -> list[JsonObject] | None:
    """Answer a request for a plan, a prepared section, its fix or the report. Return None for any other."""
    question = asked[-1]
    if "sections" in params.get("output_config", {}).get("format", {}).get("schema", {}).get("required", ()):
        sections = [{"title": each.exchange.question, "focus": each.focus} for each in _run().sections]
        return [{"type": "text", "text": json.dumps({"title": _run().title, "sections": sections})}]
    if REPORT_TASK in question and passages_in(params):
        return _report(question, passages_in(params))
    title = asked[0].partition("\n")[0]
    exchange = next((each.exchange for each in _run().sections if each.exchange.question == title), None)
    if exchange and question.startswith(FIX_HEADLINE):
        return blocks_of(exchange.fix or PreparedExchange(title, exchange.answer), _topic(), params)
    return blocks_of(exchange, _topic(), params) if exchange and len(asked) == 1 else None


def _topic() -> Topic:
    return Topic((), topics()[0].quotes | _run().quotes)


def _report(request: str, passages: list[JsonObject]) -> list[JsonObject] | None:
    """Write those prepared parts whose sections were researched, and whose quotes have all been sent."""
    parts = [each.report for each in _run().sections if f". {each.exchange.question}\n" in request]
    written = [blocks for part in parts if (blocks := _cited(part, passages))]
    if not written:
        return None
    opening = [{"type": "text", "text": _run().conclusion}] if len(written) == len(_run().sections) else []
    return [*opening, *(block for blocks in written for block in blocks)]


def _cited(marked_up: str, passages: list[JsonObject]) -> list[JsonObject] | None:
    first, *rest = CLAIM.split(marked_up)
    blocks: list[JsonObject] = [{"type": "text", "text": f"\n{first}"}]
    for words, key, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        page_key, quote = _topic().quotes[key]
        places = [
            citation_of(passages, index, at, at + 1)
            for index, passage in enumerate(passages)
            for at, block in enumerate(passage["content"])
            if passage["source"] == pages()[page_key].url and quote[:40] in " ".join(block["text"].split())
        ]
        if not places:
            return None
        blocks += [{"type": "text", "text": words, "citations": places[:1]}, {"type": "text", "text": after}]
    return [block for block in blocks if block["text"]]
