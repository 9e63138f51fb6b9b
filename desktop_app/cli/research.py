"""Runs `quotetrail research`, which researches a brief and writes a memo."""

import asyncio
from argparse import Namespace
from pathlib import Path

from desktop_app.cli.as_json import Json, memo_json
from desktop_app.cli.ask import NOT_DOWNLOADED
from desktop_app.cli.choices import chosen_documents, chosen_options, chosen_project, usual_options
from desktop_app.cli.hints import TRACES_LEFT
from desktop_app.cli.memo import put_memo, settled_memo
from desktop_app.cli.terminal import note, put, put_json, read_input
from desktop_app.model.conversation import Conversation
from desktop_app.model.costs import Cost
from desktop_app.model.errors import InvalidInput
from desktop_app.model.jobs import State
from desktop_app.model.runs.plan import MOST_BRIEF_CHARACTERS, ResearchRun, RunTerms, Section, read_plan
from desktop_app.model.runs.progress import SectionProgress
from desktop_app.research.research import Research
from desktop_app.system.files import read_file
from desktop_app.text.decoding import decode_text, is_binary
from desktop_app.text.plain import counted, one_line

_PROGRESS_SECONDS = 1.0
_MOST_PLAN_BYTES = 1_000_000


async def research(research: Research, arguments: Namespace) -> bool:
    if arguments.list:
        return await _list(research, arguments)
    if arguments.delete:
        return await delete(research, await research.runs.load(arguments.delete))
    if arguments.cancel:
        await research.jobs.cancel((await research.runs.load(arguments.cancel)).id)
        note(f"Stopped. Go on with --resume {arguments.cancel}.")
        return True
    if arguments.show:
        await _report(research, arguments, arguments.show)
        return True
    saved_id = arguments.resume or arguments.write_now
    run_id = await (_take_up(research, arguments, saved_id) if saved_id else _begin(research, arguments))
    try:
        await _work(research, arguments, run_id)
    except asyncio.CancelledError:  # Ctrl+C stops the answers that are running.
        await research.jobs.close()
    return await _report(research, arguments, run_id)


async def delete(research: Research, run: ResearchRun) -> bool:
    left_no_trace = await research.runs.delete(run.id)
    if run.terms.memo_id and await research.memos.exists(run.terms.memo_id):
        note(f"Deleted the run. Its report, {run.terms.memo_id}, has your work and stays.")
    else:
        note("Deleted the run, its sections and its report.")
    if not left_no_trace:
        note(TRACES_LEFT)
    return left_no_trace


async def _list(research: Research, arguments: Namespace) -> bool:
    listed = await research.runs.listed()
    if arguments.json:
        put_json([_run_json(run, await research.runs.progress(run)) for run in listed])
    else:
        for run in listed:
            put(f"{run.id}  {run.updated_at.astimezone():%Y-%m-%d}  {one_line(run.title)}")
    return True


async def _begin(research: Research, arguments: Namespace) -> str:
    terms = RunTerms(
        brief=_brief(arguments),
        sections=_plan_in(arguments.plan) if arguments.plan else (),
        options=chosen_options(research, arguments, await usual_options(research, arguments, Conversation())),
        capture=arguments.capture,
        declines_opinions=arguments.opinion is False,
    )
    if arguments.max_cost is None and not arguments.demo:
        raise InvalidInput(f"Give a cap, such as --max-cost {research.runs.fair_cap(terms):g}.")
    cap_usd = research.runs.fair_cap(terms) if arguments.max_cost is None else arguments.max_cost
    research.runs.check(terms, cap_usd)
    files = await chosen_documents(research, arguments)
    run = await research.runs.add(terms, cap_usd, await chosen_project(research, arguments), files)
    section = Conversation(project_id=run.project_id, capture=terms.capture)
    if terms.options.search and research.consent.choice_for(section) is None:
        note(NOT_DOWNLOADED)
    if not research.is_demo:
        note(f"Saved as run {run.id}. After Ctrl+C, go on with --resume {run.id}.")
    return run.id


async def _take_up(research: Research, arguments: Namespace, run_id: str) -> str:
    run = await research.runs.load(run_id)
    options = run.terms.options
    if arguments.attach or chosen_options(research, arguments, options) != options:
        raise InvalidInput("A run keeps its options and files. To change them, start another.")
    if arguments.plan:
        asked = [each.section for each in await research.runs.progress(run) if each.conversation]
        titles = {section.title for section in asked}
        added = [section for section in _plan_in(arguments.plan) if section.title not in titles]
        await research.runs.set_plan(run.id, [*asked, *added])
    if arguments.max_cost is not None:
        await research.runs.set_cap(run.id, arguments.max_cost)
    if project_id := await chosen_project(research, arguments):
        await research.projects.move_job(run.id, project_id)
    return run.id


async def _work(research: Research, arguments: Namespace, run_id: str) -> None:
    if arguments.write_now:
        await research.runs.write_now(run_id)
        await _follow(research, run_id)
        return
    if not (await research.runs.load(run_id)).terms.sections:
        note("Claude is planning the sections.")
        await research.runs.propose(run_id)
        await research.jobs.finished(run_id)
    run = await research.runs.load(run_id)
    if run.terms.sections and not arguments.plan_only:
        due = sum(each.is_due for each in await research.runs.progress(run))
        if due:
            likely = Cost(research.runs.likely_usd(run.terms, due))
            note(f"{counted(due, 'section')} to research, for about {likely}. Cap: ${run.cap_usd:,.2f}.")
        if due > 1 and run.cap_usd < (fair := research.runs.fair_cap(run.terms)):
            note(f"Under this cap, some sections may wait for others. With ${fair:g}, they run side by side.")
        await research.runs.go_on(run_id)
        await _follow(research, run_id)


async def _follow(research: Research, run_id: str) -> None:
    """Print each step of each section once, until the run is at rest in whichever process."""
    shown: set[str] = set()
    ending = asyncio.ensure_future(research.jobs.finished(run_id))
    while (run := await research.runs.load(run_id)).running:
        for number, each in enumerate(await research.runs.progress(run), 1):
            for search in (search for search in each.searches if search.results and search.id not in shown):
                shown.add(search.id)
                note(f"{number}. {search.query} · {search.outcome()}")
        if ending.done():
            await asyncio.sleep(_PROGRESS_SECONDS / 4)
            await research.store.refresh()
        else:
            await asyncio.wait([ending], timeout=_PROGRESS_SECONDS)


async def _report(research: Research, arguments: Namespace, run_id: str) -> bool:
    run = await research.runs.load(run_id)
    sections, memo = await research.runs.progress(run), await research.runs.report(run)
    if memo:
        memo = await settled_memo(research, memo.id)
    if arguments.json:
        put_json((memo_json(memo) if memo else {}) | {"run": _run_json(run, sections)})
    elif memo:
        put_memo(memo, as_json=False)
    else:
        for each in sections:
            put(": ".join(filter(None, (each.section.title, each.section.focus))))
    is_begun = any(each.conversation for each in sections)
    for number, each in enumerate(sections if is_begun else (), 1):
        if each.gap:
            problem = each.answers[0].turn.problem if each.answers else None
            note(f"Section {number}, “{each.section.title}”, {each.gap}. {problem or ''}".rstrip())
    if run.problem:
        note(run.problem)
    facts = [f"cost {Cost(run.budget.spent_usd)} of a ${run.cap_usd:,.2f} cap"]
    if not research.is_demo:
        facts += [f"saved as {memo.id}"] if memo else []
        if memo is None or run.problem or any(each.is_due for each in sections):
            facts.append(f"go on with --resume {run.id}")
    note(" · ".join(facts))
    if arguments.plan_only:
        return bool(sections)
    is_whole = all(each.state is State.COMPLETE for each in sections) or bool(arguments.write_now)
    return memo is not None and is_whole and not run.problem


def _run_json(run: ResearchRun, sections: list[SectionProgress]) -> Json:
    return {
        "id": run.id,
        "title": run.title,
        "brief": run.terms.brief,
        "running": run.running,
        "cost_usd": round(run.budget.spent_usd, 6),
        "cap_usd": run.cap_usd,
        "problem": run.problem or None,
        "memo": run.terms.memo_id if run.terms.report_digest else None,
        "sections": [
            {
                "title": each.section.title,
                "focus": each.section.focus,
                "status": each.state,
                "gap": each.gap or None,
                "conversation": each.conversation.id if each.conversation else None,
            }
            for each in sections
        ],
    }


def _brief(arguments: Namespace) -> str:
    if arguments.brief == "-":
        return read_input(MOST_BRIEF_CHARACTERS + 1)
    if arguments.brief is not None:
        return str(arguments.brief)
    if not arguments.demo:
        raise InvalidInput("Give a brief, or --resume ID, or --demo to try a prepared one.")
    from desktop_app.demo.runs import sample_brief

    note(sample_brief())
    return sample_brief()


def _plan_in(path: Path) -> tuple[Section, ...]:
    text = decode_text(read_file(path, limit=_MOST_PLAN_BYTES))
    if is_binary(text):
        raise InvalidInput(f"{path.name} is not plain text. Save the plan as text, one section a line.")
    return read_plan(text)
