"""Runs `quotetrail batch`, which asks one question for each row of a table."""

import asyncio
from argparse import Namespace

from msgspec import structs

from desktop_app.cli import cells
from desktop_app.cli.as_json import Json, conversation_json
from desktop_app.cli.ask import NOT_DOWNLOADED
from desktop_app.cli.choices import chosen_documents, chosen_options, chosen_project, usual_options
from desktop_app.cli.hints import TRACES_LEFT
from desktop_app.cli.terminal import note, put, put_json
from desktop_app.formats.tables import MOST_BYTES
from desktop_app.model.batch.batch import Batch, Row, doubted_claims, doubts_label
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import InvalidInput
from desktop_app.model.jobs import RETRIABLE, State
from desktop_app.research.batch.planning import Plan, plan_batch, read_rows
from desktop_app.research.batch.results import check_destination
from desktop_app.research.research import Research
from desktop_app.system.files import read_file
from desktop_app.text.plain import one_line

_PROGRESS_SECONDS = 2.0


async def batch(research: Research, arguments: Namespace) -> bool:
    if arguments.list:
        return await _list(research, arguments)
    if arguments.delete:
        left_no_trace = await research.batches.delete(arguments.delete)
        note("Deleted the batch and its conversations.")
        if not left_no_trace:
            note(TRACES_LEFT)
        return left_no_trace
    if arguments.output:
        check_destination(arguments.output, overwrite=arguments.force)
    if arguments.retry_failed and not arguments.resume:
        raise InvalidInput("--retry-failed goes with --resume ID.")
    cells.check_usage(arguments)
    memo = await research.memos.open(arguments.memo) if arguments.memo else None
    if batch_id := arguments.resume or arguments.cancel or arguments.show:
        await _take_up(research, arguments, await research.batches.load(batch_id))
    else:
        plan = await _plan(research, arguments)
        if arguments.dry_run:
            put("\n".join(map(one_line, plan.questions)))
        note(" ".join(plan.notes()))
        if arguments.dry_run:
            return True
        terms = plan.batch.terms
        if arguments.opinion is not None:
            terms = structs.replace(terms, declines_opinions=not arguments.opinion)
        project_id = await chosen_project(research, arguments) or plan.batch.project_id
        plan = structs.replace(plan, batch=structs.replace(plan.batch, terms=terms, project_id=project_id))
        row = Conversation(project_id=project_id, capture=terms.capture)
        if terms.options.search and research.consent.choice_for(row) is None:
            note(NOT_DOWNLOADED)
        batch_id = await research.batches.begin(plan)
        if not research.is_demo:
            note(f"Saved as batch {batch_id}. After Ctrl+C, go on with --resume {batch_id}.")
    await _follow(research, batch_id)
    if memo:
        await cells.add_to_memo(research, await research.batches.load(batch_id), memo)
    return await _report(research, arguments, await research.batches.load(batch_id))


async def _list(research: Research, arguments: Namespace) -> bool:
    listed = await research.batches.listed()
    if arguments.json:
        put_json([{"id": each.id, "title": each.title, "detail": each.detail} for each in listed])
    else:
        for each in listed:
            put(f"{each.id}  {each.updated_at.astimezone():%Y-%m-%d}  {each.title}\n    {each.detail}")
    return True


async def _plan(research: Research, arguments: Namespace) -> Plan:
    if arguments.again:
        if arguments.question or arguments.attach or arguments.column:
            raise InvalidInput("--again keeps the batch's question, columns and files.")
        earlier = await research.batches.load(arguments.again)
        return await research.batches.plan_again(
            earlier,
            chosen_options(research, arguments, earlier.terms.options),
            queued=earlier.terms.queued if arguments.queued is None else arguments.queued,
            cap_usd=earlier.cap_usd if arguments.max_cost is None else arguments.max_cost,
            capture=earlier.terms.capture if arguments.capture is None else arguments.capture,
        )
    if arguments.file and (arguments.question is not None or arguments.column):
        name, template = arguments.file.name, arguments.question or ""
        body = read_file(arguments.file, limit=MOST_BYTES)
    elif arguments.demo and not arguments.file:
        from desktop_app.demo.questions import sample_batch

        template, body = sample_batch()
        name, template = "The sample table", arguments.question or template
    else:
        raise InvalidInput("Give a table and --question, or --resume ID, or --demo to try a prepared batch.")
    return plan_batch(
        research.connection.catalog,
        read_rows(name, body, template),
        template,
        chosen_options(research, arguments, await usual_options(research, arguments, Conversation())),
        await chosen_documents(research, arguments),
        queued=bool(arguments.queued),
        cap_usd=arguments.max_cost,
        capture=arguments.capture,
        columns=cells.chosen_columns(arguments),
    )


async def _take_up(research: Research, arguments: Namespace, saved: Batch) -> None:
    options = saved.terms.options
    changes = arguments.question or arguments.attach or arguments.queued not in (None, saved.terms.queued)
    if changes or chosen_options(research, arguments, options) != options:
        raise InvalidInput("A batch keeps its question and options. To change its options, use --again.")
    if arguments.dry_run:
        raise InvalidInput("--dry-run is for a new batch. --show ID prints a saved one.")
    if project_id := await chosen_project(research, arguments):
        await research.projects.move_job(saved.id, project_id)
    if arguments.cancel:
        await research.batches.cancel(saved.id)
    elif arguments.resume:
        if arguments.max_cost is not None:
            await research.batches.set_cap(saved.id, arguments.max_cost)
        await cells.ask_more(research, arguments, saved)
        await research.batches.go_on(saved.id, retry_failed=arguments.retry_failed)
    elif arguments.correct is not None:
        await cells.correct(research, arguments, saved)


async def _follow(research: Research, batch_id: str) -> None:
    """Follow a batch until its run ends.

    Ctrl+C stops the answers that are running, and leaves queued rows with the service.
    """
    ending, shown = asyncio.ensure_future(research.jobs.finished(batch_id)), ""
    try:
        while not (await asyncio.wait([ending], timeout=_PROGRESS_SECONDS))[0]:
            if (line := _progress_line(await research.batches.load(batch_id))) != shown:
                note(shown := line)
    except asyncio.CancelledError:
        await research.jobs.close()


def _progress_line(batch: Batch) -> str:
    return " · ".join(filter(None, (batch.detail, f"cost {batch.cost_text}", batch.problem)))


async def _report(research: Research, arguments: Namespace, batch: Batch) -> bool:
    rows = await research.batches.rows(batch.id)
    if arguments.json:
        listed = [await _row_json(research, batch, row) for row in rows]
        cost = batch.progress.cost.known_usd
        put_json(
            {
                "id": batch.id,
                "title": batch.title,
                "cost_usd": cost,
                "doubted": doubted_claims(rows),
                "rows": listed,
            }
        )
    elif not arguments.output:
        for row in rows:
            put(_row_text(batch, row))
    if arguments.output:
        await research.batches.export(batch.id, arguments.output, overwrite=arguments.force)
        note(f"Wrote {arguments.output}.")
    note(" · ".join(filter(None, (_progress_line(batch), doubts_label(rows)))))
    if batch.is_held_by_cap and not batch.cancelled:
        note(f"The next row would probably pass the cap. Go on with --resume {batch.id} --max-cost USD.")
    if batch.progress.count(*RETRIABLE):
        note(f"Ask the rows that failed once more with --resume {batch.id} --retry-failed.")
    is_complete = batch.progress.count(State.COMPLETE) == batch.progress.total
    return is_complete or bool(arguments.cancel or arguments.show)


def _row_text(batch: Batch, row: Row) -> str:
    lines = [f"{row.position + 1:>4}  {one_line(batch.terms.question(row.cells) or '')}".rstrip()]
    if row.state is not State.COMPLETE:
        lines.append(f"{row.state.label}. {row.remark}".rstrip())
    lines += cells.cell_lines(batch.terms, row)
    if (outcome := row.outcome) and outcome.answer:
        facts = (*outcome.sites, *(remark.text for remark in outcome.remarks), str(row.cost))
        lines += filter(None, (outcome.answer, " · ".join(facts), outcome.changes))
    return "\n      ".join(lines)


async def _row_json(research: Research, batch: Batch, row: Row) -> Json:
    conversation = await research.store.open(row.conversation_id) if row.outcome else None
    if conversation:
        await research.renewals.renew_branch(conversation)
    return {
        "row": row.position + 1,
        "cells": row.cells,
        "question": batch.terms.question(row.cells),
        "status": row.state,
        "cost_usd": row.cost.known_usd,
        "doubted": doubted_claims([row]),
        "changes": (row.outcome and row.outcome.changes) or None,
        "values": cells.values_json(batch.terms, row, conversation),
        "conversation": conversation_json(conversation) if conversation else None,
    }
