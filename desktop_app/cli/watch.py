"""Runs `quotetrail watch`, which asks a question or a table again by the calendar."""

from argparse import Namespace
from contextlib import suppress

from desktop_app.cli.as_json import Json
from desktop_app.cli.changes import changes_json, changes_lines
from desktop_app.cli.choices import numbered_turn
from desktop_app.cli.terminal import note, put, put_json
from desktop_app.model.batch.batch import Batch, RowChange
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.comparison import turn_asked_again
from desktop_app.model.errors import NotInLibrary
from desktop_app.model.watch import Every, Watch
from desktop_app.research.research import Research
from desktop_app.research.watches.watches import WatchResult
from desktop_app.text.plain import counted, one_line


async def add(research: Research, arguments: Namespace) -> bool:
    subject = await _subject(research, arguments)
    watch = await research.watches.add(subject, Every(arguments.every), arguments.max_cost)
    put(watch.id)
    note(f"Watching “{one_line(watch.title)}”: {watch.detail}.")
    note("It runs while the window is open, or when your scheduler calls “quotetrail watch run”.")
    return True


async def list_watches(research: Research, arguments: Namespace) -> bool:
    listed = await research.watches.listed()
    if arguments.json:
        put_json(list(map(_watch_json, listed)))
        return True
    for watch in listed:
        facts = (watch.detail, "changed" if watch.news_id else "", watch.problem)
        put(f"{watch.id}  {one_line(watch.title)}\n    {' · '.join(filter(None, facts))}")
    if not listed:
        note("Nothing is watched.")
    return True


async def remove(research: Research, arguments: Namespace) -> bool:
    watch = await research.watches.load(arguments.id)
    await research.watches.remove(watch)
    note(f"No longer watching “{one_line(watch.title)}”.")
    return True


async def run(research: Research, arguments: Namespace) -> bool:
    """Print only what changed, so that a scheduler that mails the output is silent otherwise."""
    watches = research.watches
    if arguments.id:
        results = [await watches.run(await watches.load(arguments.id), early=True)]
    else:
        results = await watches.run_due()
    if arguments.json:
        put_json(list(map(_result_json, results)))
    for result in results:
        title, found = one_line(result.watch.title), result.outcome
        if found.summary and not arguments.json:
            lines = changes_lines(found.comparison) if found.comparison else map(_row_line, found.rows)
            put("\n".join([f"{title}: {found.summary}", *lines, f"Saved as {found.run_id}.\n"]))
        if result.watch.problem:
            note(f"{title}: {result.watch.problem}")
    changed = sum(bool(result.outcome.summary) for result in results)
    note(
        f"{counted(len(results), 'watch', 'watches')} run, {changed} changed."
        if results
        else "Nothing is due."
    )
    return not any(result.watch.problem for result in results)


async def _subject(research: Research, arguments: Namespace) -> CitedAnswer | Batch:
    with suppress(NotInLibrary):
        return await research.batches.load(arguments.id)
    conversation = await research.store.open(arguments.id)
    # Ask again copies earlier turns in as context, and those are not the question.
    asked = turn_asked_again(conversation) if conversation.again_of and arguments.turn is None else None
    return CitedAnswer(
        conversation, asked or numbered_turn(conversation, 1 if arguments.turn is None else arguments.turn)
    )


def _row_line(change: RowChange) -> str:
    return f"  {one_line(str(change))}"


def _watch_json(watch: Watch) -> Json:
    return {
        "id": watch.id,
        "title": watch.title,
        "watches": watch.conversation_id or watch.table_id,
        "every": watch.every,
        "max_cost": watch.cap_usd,
        "due_on": watch.due_on and watch.due_on.isoformat(),
        "latest": watch.latest_id,
        "problem": watch.problem or None,
    }


def _result_json(result: WatchResult) -> Json:
    return _watch_json(result.watch) | {
        "run": result.outcome.run_id,
        "changed": bool(result.outcome.summary),
        "changes": changes_json(result.outcome.comparison),
        "rows": list(map(str, result.outcome.rows)),
    }
