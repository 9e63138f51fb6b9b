"""`quotetrail list`, `show` and `delete`."""

from argparse import Namespace

from desktop_app.cli.as_json import conversation_json
from desktop_app.cli.memo import put_memo, settled_memo
from desktop_app.cli.terminal import note, put, put_json
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Summary
from desktop_app.model.memo import MemoSummary, still_held
from desktop_app.research.research import Research
from desktop_app.text.plain import one_line


async def list_saved(research: Research, arguments: Namespace) -> bool:
    found: list[tuple[Summary | MemoSummary, str]]
    if words := " ".join(arguments.words).strip():
        hits = await research.listing.find(words, limit=None)
        found = [(hit.summary, hit.snippet) for hit in hits]
    else:
        found = [(summary, "") for summary in await research.listing.newest()]
        found += [(summary, "") for summary in await research.memos.newest()]
        found.sort(key=lambda each: each[0].updated_at, reverse=True)
    if arguments.json:
        put_json(
            [
                {"id": each.id, "title": each.title, "updated_at": each.updated_at.isoformat()}
                | {"sources": each.sources, "snippet": snippet or None}
                | {"pinned": isinstance(each, Summary) and each.pinned}
                | {"kind": "conversation" if isinstance(each, Summary) else "memo"}
                for each, snippet in found
            ]
        )
    elif found:
        lines = (
            f"{each.id}  {each.updated_at.astimezone():%Y-%m-%d}  {one_line(each.title)}"
            + ("" if isinstance(each, Summary) else "  (memo)")
            + (f"\n    {snippet}" if snippet else "")
            for each, snippet in found
        )
        put("\n".join(lines))
    else:
        note("Nothing matches." if words else "The library is empty.")
    return True


async def show(research: Research, arguments: Namespace) -> bool:
    if await research.memos.exists(arguments.id):
        put_memo(await settled_memo(research, arguments.id), as_json=arguments.json)
        return True
    conversation = await research.store.open(arguments.id)
    await research.renewals.renew_branch(conversation)
    if arguments.json:
        put_json(conversation_json(conversation))
        return True
    from desktop_app.formats.plain import answer_as_text

    for turn in conversation.branch():
        parts = (
            f"# {turn.headline}",
            answer_as_text(CitedAnswer(conversation, turn)),
            *turn.notes,
            str(turn.problem or ""),
        )
        put("\n\n".join(filter(None, parts)), end="\n\n")
    put(f"Cost: {conversation.cost}")
    return True


async def delete(research: Research, arguments: Namespace) -> bool:
    memo_id = one_line(arguments.id)
    if memo := next((each for each in await research.memos.newest() if each.id == memo_id), None):
        left_no_trace = await research.memos.erase(memo.id)
        note(f"Deleted the memo “{one_line(memo.title)}”.")
    else:
        conversation = await research.store.open(arguments.id)
        left_no_trace = await research.maintenance.erase([conversation.id])
        note(f"Deleted “{one_line(conversation.title)}”.")
        if holding := await research.memos.drawing_on([conversation.id]):
            note(still_held(holding))
    if not left_no_trace:
        note("The library is busy or the disk is full, so traces may stay until the window next opens.")
    return left_no_trace
