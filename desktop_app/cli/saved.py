"""Runs `quotetrail list`, `show` and `delete`."""

from argparse import Namespace
from collections.abc import Mapping

from desktop_app.cli.as_json import Json, conversation_json
from desktop_app.cli.hints import TRACES_LEFT
from desktop_app.cli.memo import put_memo, settled_memo
from desktop_app.cli.research import delete as delete_run
from desktop_app.cli.terminal import note, put, put_json
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import CONVERSATION, SOURCE, Hit, Project
from desktop_app.model.errors import InvalidInput, NotInLibrary
from desktop_app.model.memos.memo import still_held
from desktop_app.model.search_filter import EVERYTHING, KINDS, SearchFilter
from desktop_app.research.research import Research
from desktop_app.text.plain import one_line


async def list_saved(research: Research, arguments: Namespace) -> bool:
    only = await _chosen_filter(research, arguments)
    words = " ".join(arguments.words).strip()
    if words:
        # Programs get every conversation that matches, and a reader gets each source once.
        hits = await research.listing.find(words, None, only, grouped=not arguments.json)
    elif only.kind == SOURCE:
        raise InvalidInput("Give words to look for in the sources.")
    else:
        hits = [Hit(summary, None, "", "") for summary in await research.listing.newest(only)]
    if arguments.json:
        put_json([_hit_json(hit, research.store.projects) for hit in hits])
    elif hits:
        put("\n".join(map(_hit_text, hits)))
    else:
        note("Nothing matches." if words or only != EVERYTHING else "The library is empty.")
    return True


async def _chosen_filter(research: Research, arguments: Namespace) -> SearchFilter:
    project = None if arguments.project is None else await research.projects.find(arguments.project)
    if arguments.project is not None and project is None:
        raise NotInLibrary("project", arguments.project)
    return SearchFilter(
        project.id if project else None, KINDS.get(arguments.kind), arguments.since, arguments.until
    )


def _word_for(kind: str) -> str:
    return next((word for word, each in KINDS.items() if each == kind), kind)


def _hit_json(hit: Hit, projects: Mapping[str, Project]) -> Json:
    entry, project = hit.summary, projects.get(hit.summary.project_id or "")
    return {
        "id": entry.id,
        "title": hit.source.title if hit.source else entry.title,
        "updated_at": entry.updated_at.isoformat(),
        "sources": entry.sources,
        "pinned": entry.pinned,
        "snippet": hit.snippet or None,
        "kind": _word_for(SOURCE if hit.source else entry.kind),
        "project": project.name if project else None,
        "url": hit.source.url if hit.source else None,
    }


def _hit_text(hit: Hit) -> str:
    entry = hit.summary
    line = f"{entry.id}  {entry.updated_at.astimezone():%Y-%m-%d}  {one_line(entry.title)}"
    if entry.kind != CONVERSATION:
        line += f"  ({_word_for(entry.kind)})"
    if hit.others:
        line += f"  (and {hit.others:,} more)"
    source = f"{hit.source.title}  {one_line(hit.source.url or '')}".rstrip() if hit.source else ""
    return "\n    ".join(filter(None, (line, source, hit.snippet)))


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
    entry_id = one_line(arguments.id)
    if memo := next((each for each in await research.memos.newest() if each.id == entry_id), None):
        left_no_trace = await research.memos.erase(memo.id)
        note(f"Deleted the memo “{one_line(memo.title)}”.")
        if origin := await research.runs.holding(memo.id):
            note(f"Its research run, {origin.id}, still has the sections. Delete that too to leave nothing.")
    elif run := next((each for each in await research.runs.listed() if each.id == entry_id), None):
        return await delete_run(research, run)
    elif table := next((each for each in await research.batches.listed() if each.id == entry_id), None):
        left_no_trace = await research.batches.delete(table.id)
        note(f"Deleted the table “{one_line(table.title)}” and its conversations.")
    else:
        conversation = await research.store.open(arguments.id)
        left_no_trace = await research.maintenance.erase([conversation.id])
        note(f"Deleted “{one_line(conversation.title)}”.")
        if holding := await research.memos.drawing_on([conversation.id]):
            note(still_held(holding))
    if not left_no_trace:
        note(TRACES_LEFT)
    return left_no_trace
