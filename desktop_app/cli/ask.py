"""Runs `quotetrail ask`, which streams an answer and saves it."""

import asyncio
from argparse import Namespace

from desktop_app.cli.as_json import conversation_json
from desktop_app.cli.choices import chosen_documents, chosen_options, file_in_project, usual_options
from desktop_app.cli.live import LivePrinter, put_sources
from desktop_app.cli.terminal import note, put_json, read_input
from desktop_app.model.catalog import model_name
from desktop_app.model.check_wording import tally, unfinished_label
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import InvalidInput
from desktop_app.model.turn import Status, Turn
from desktop_app.research.questions.asking import MOST_QUESTION_CHARACTERS, tidy_question
from desktop_app.research.research import Research

NOT_DOWNLOADED = "Cited pages are not downloaded. To keep and check them, add --capture or see Settings."


async def ask(research: Research, arguments: Namespace) -> bool:
    question = tidy_question(_question(arguments))
    earlier = arguments.conversation
    conversation = Conversation() if earlier is None else await research.store.open(earlier)
    options = chosen_options(research, arguments, await usual_options(research, arguments, conversation))
    if arguments.sources:
        await _check_sources(research, arguments, conversation)
        options = options.with_saved_sources()
    documents = await chosen_documents(research, arguments)
    await file_in_project(research, arguments, conversation)
    turn = await research.asking.ask(conversation, question, options, documents)
    await follow(research, conversation, turn, with_answer=not arguments.json)
    if arguments.json:
        put_json(conversation_json(conversation))
    return turn.status is Status.COMPLETE


async def follow(research: Research, conversation: Conversation, turn: Turn, *, with_answer: bool) -> None:
    """Show a turn until it has ended and its pages are checked. Ctrl+C stops it."""
    printer = LivePrinter(conversation, turn, with_answer=with_answer)
    research.events.turn_changed.subscribe(printer.on_turn_changed)
    research.events.turn_waiting.subscribe(printer.on_turn_waiting)
    try:
        await research.settled(turn)
    except asyncio.CancelledError:
        research.asking.stop(turn)
        await research.asking.finished(turn)
    answer = conversation.answer(turn)
    if with_answer:
        put_sources(turn, answer)
    for line in (*turn.notes, unfinished_label(turn), turn.problem):
        if line:
            note(str(line))
    is_undecided = research.consent.choice_for(conversation) is None and not turn.options.sends_sources
    if is_undecided and any(each.source.url for each in answer.citations):
        note(NOT_DOWNLOADED)
    facts = [remark.text for remark in tally(CitedAnswer(conversation, turn))]
    facts += [model_name(turn.model), f"cost {turn.cost}"] if turn.charges else []
    facts += [f"second opinion {turn.opinions_cost}"] if turn.opinions_cost.usd else []
    facts += [] if research.is_demo or research.asking.unsaved else [f"saved as {conversation.id}"]
    note(" · ".join(facts))


async def _check_sources(research: Research, arguments: Namespace, conversation: Conversation) -> None:
    if arguments.search:
        raise InvalidInput("--sources answers with search off. Leave out --search.")
    if arguments.project is None and conversation.project_id is None:
        raise InvalidInput("--sources needs --project NAME, whose saved sources it answers from.")
    if arguments.project is not None and not await research.projects.find(arguments.project):
        raise InvalidInput(f"There is no project “{arguments.project}”, so there are no sources to ask.")


def _question(arguments: Namespace) -> str:
    if arguments.question == "-":
        return read_input(MOST_QUESTION_CHARACTERS + 1)
    if arguments.question is not None:
        return str(arguments.question)
    if not arguments.demo:
        raise InvalidInput("Give a question, or add --demo to try a prepared one.")
    from desktop_app.demo.questions import first_questions

    note(first_questions()[0])
    return first_questions()[0]
