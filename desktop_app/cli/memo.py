"""Runs `quotetrail memo`, and `show` and `delete` for a memo."""

from argparse import Namespace

from msgspec import structs

from desktop_app.cli.as_json import memo_json
from desktop_app.cli.choices import chosen_project, numbered_turn
from desktop_app.cli.terminal import note, put, put_json
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.errors import InvalidInput, QuotetrailError
from desktop_app.model.memos.memo import CitedMemo, Memo
from desktop_app.model.turn import FIX_HEADLINE
from desktop_app.research.conversation_store import tidy_name
from desktop_app.research.pages.consent import Why
from desktop_app.research.research import Research
from desktop_app.text.markdown.runs import words_of
from desktop_app.text.markdown.sections import section_at
from desktop_app.text.markdown.tree import Heading
from desktop_app.text.plain import counted, one_line


async def new(research: Research, arguments: Namespace) -> bool:
    memo = await research.memos.create(tidy_name(arguments.title), await chosen_project(research, arguments))
    if arguments.json:
        put_json(memo_json(memo))
    else:
        put(memo.id)
    return True


async def add(research: Research, arguments: Namespace) -> bool:
    memo, conversation = await research.memos.open(arguments.memo), await research.store.open(arguments.id)
    chosen = arguments.turn
    turns = conversation.branch() if chosen is None else [numbered_turn(conversation, chosen)]
    texts = [CitedAnswer(conversation, turn) for turn in turns]
    await research.renewals.renew(texts)
    nodes = tuple(node for text in texts for node in research.memos.take(memo, text))
    if not nodes:
        raise QuotetrailError("There is no answer there to add.")
    before = len(CitedMemo(memo).cited_claims)
    research.memos.append(memo, nodes)
    await research.memos.settled(memo)
    added = counted(len(CitedMemo(memo).cited_claims) - before, "cited claim")
    note(f"Added {added} to “{one_line(memo.title)}”.")
    if any(turn.headline == FIX_HEADLINE for turn in turns[1:]):
        note("That includes an answer from before it was fixed. To add the fixed one alone, use --turn N.")
    if arguments.json:
        put_json(memo_json(memo))
    return True


async def draft(research: Research, arguments: Namespace) -> bool:
    memo = await research.memos.open(arguments.memo)
    section = None if arguments.section is None else _section_under(memo, arguments.section)
    chosen = {name: value for name in ("model", "effort") if (value := getattr(arguments, name))}
    options = structs.replace(research.settings.current.defaults, **chosen)
    drafted = await research.drafting.draft(memo, arguments.instruction, section=section, options=options)
    text = CitedMemo(memo)
    if arguments.capture:
        research.checks.start(text, Why.JUST_AGREED)
        await research.memos.settled(memo)
    if arguments.opinion:
        await research.opinions.ask_unprompted(text)
    put_memo(memo, as_json=arguments.json)
    note(f"cost {drafted.cost} · saved as {memo.id}, with any earlier text as a version")
    return True


def _section_under(memo: Memo, typed: str) -> slice:
    headings = {at: words_of(node.inlines) for at, node in enumerate(memo.body) if isinstance(node, Heading)}
    for at, heading in headings.items():
        if one_line(heading).casefold() == one_line(typed).casefold():
            return section_at(memo.body, at)
    known = ", ".join(f"“{heading}”" for heading in headings.values()) or "none"
    raise InvalidInput(f"The memo has no heading “{typed}”. Its headings: {known}.")


async def settled_memo(research: Research, memo_id: str) -> Memo:
    """Open a memo, and finish the checks that need no download."""
    memo = await research.memos.open(memo_id)
    await research.renewals.renew([CitedMemo(memo)])
    await research.memos.settled(memo)
    return memo


def put_memo(memo: Memo, *, as_json: bool) -> None:
    from desktop_app.formats.plain import answer_as_text  # It is slow to import.

    if as_json:
        put_json(memo_json(memo))
    else:
        put(f"# {one_line(memo.title)}\n\n{answer_as_text(CitedMemo(memo))}".rstrip())
