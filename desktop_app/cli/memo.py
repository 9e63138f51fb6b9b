"""`quotetrail memo`, and what `show` and `delete` do with a memo."""

from argparse import Namespace

from desktop_app.cli.as_json import memo_json
from desktop_app.cli.choices import chosen_project, numbered_turn
from desktop_app.cli.terminal import note, put, put_json
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.memo import CitedMemo, Memo
from desktop_app.research.conversation_store import tidy_name
from desktop_app.research.research import Research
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
    if arguments.json:
        put_json(memo_json(memo))
    return True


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
