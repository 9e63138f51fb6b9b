"""Asks Claude to divide a brief into sections. A plan cites nothing, so a schema suits it."""

from typing import TYPE_CHECKING

import msgspec

from desktop_app.claude.catalog import Catalog
from desktop_app.claude.estimates import estimate_call, tokens_in
from desktop_app.claude.structured import ask_for_json, json_in, object_of, written_in
from desktop_app.model.blocks import Block, objects_at, text_at
from desktop_app.model.budget import Estimate
from desktop_app.model.costs import Charge
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.runs.plan import (
    LIST_MARK,
    MOST_SECTION_CHARACTERS,
    MOST_SECTIONS,
    Section,
    tidy_plan,
    without_list_mark,
)
from desktop_app.text.plain import one_line, shorten

if TYPE_CHECKING:
    from desktop_app.claude.client import Client

_MOST_TOKENS = 6000
_SYSTEM = """\
You plan an analyst's research. Divide the brief into three to seven sections that together answer it all. \
Each is researched on the web by someone who sees no other, so none may overlap or depend on another. \
Add no introduction, summary or conclusion. Follow any parts that the brief names. Give each section a title \
of a few words, and a focus: one sentence on what to find out. Give the report a short title too. Write in \
the language of the brief, and do not answer it.

Reply with JSON only: {"title": "…", "sections": [{"title": "…", "focus": "…"}]}"""
_WORDS = {"type": "string"}
_SCHEMA = object_of(title=_WORDS, sections={"type": "array", "items": object_of(title=_WORDS, focus=_WORDS)})


def estimate_plan(catalog: Catalog, model: str, brief: str) -> Estimate:
    return estimate_call(catalog, model, tokens_in(_SYSTEM + brief), _MOST_TOKENS)


async def ask_plan(client: "Client", catalog: Catalog, model: str, brief: str) -> tuple[Block, Charge]:
    """Return the reply, for `plan_in`, and its charge, which stands even if the reply is of no use."""
    return await ask_for_json(
        client, catalog, model=model, system=_SYSTEM, prompt=brief, schema=_SCHEMA, max_tokens=_MOST_TOKENS
    )


def plan_in(message: Block) -> tuple[str, tuple[Section, ...]]:
    """Read the report's title, which may be empty, and its sections. A plain list will do for those."""
    if text_at(message, "stop_reason") == "refusal":
        raise QuotetrailError("Claude declined to plan this brief. Reword it, or give the sections yourself.")
    try:
        reply = msgspec.json.decode(json_in(message), type=Block)
        parts = [(text_at(each, "title"), text_at(each, "focus")) for each in objects_at(reply, "sections")]
    except (ValueError, RecursionError, msgspec.DecodeError):
        listed = filter(LIST_MARK.match, written_in(message).splitlines())
        reply, parts = {}, [(without_list_mark(line), "") for line in listed if not line.startswith("#")]
    most = MOST_SECTION_CHARACTERS // 2
    sections = tidy_plan(Section(title[:most], focus[:most]) for title, focus in parts[:MOST_SECTIONS])
    if not sections:
        raise QuotetrailError("Claude's plan could not be read. Try again, or give the sections yourself.")
    return shorten(one_line(text_at(reply, "title")), 100), sections
