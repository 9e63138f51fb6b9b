"""Runs `quotetrail fix`, which has Claude correct the claims that do not stand."""

from argparse import Namespace

from desktop_app.cli.as_json import conversation_json
from desktop_app.cli.ask import follow
from desktop_app.cli.choices import chosen_documents, chosen_options, conversation_or_demo, file_in_project
from desktop_app.cli.terminal import note, put_json
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.fix_request import claims_to_fix, fix_request
from desktop_app.model.turn import Status, is_in_history
from desktop_app.research.research import Research
from desktop_app.text.plain import counted


async def fix(research: Research, arguments: Namespace) -> bool:
    conversation = await conversation_or_demo(research, arguments)
    # A request that failed or was refused left no answer, so the one before it is still the last.
    last = next((turn for turn in conversation.branch()[::-1] if is_in_history(turn)), None)
    if last is None:
        raise QuotetrailError("This conversation has no answer to fix.")
    if last.status is Status.ANSWERING:
        raise QuotetrailError("The last answer is still being written. Wait for it, or stop it first.")
    options = chosen_options(research, arguments, research.asking.options_for(conversation))
    documents = await chosen_documents(research, arguments)
    await file_in_project(research, arguments, conversation)
    text = CitedAnswer(conversation, last)
    await research.renewals.renew_branch(conversation)
    research.checks.start(text)
    await research.settled(last)
    is_done = True
    if request := fix_request(text, with_private_copies=True):
        note(f"Asking Claude to fix {counted(len(claims_to_fix(text)), 'claim')}.")
        turn = await research.asking.ask(conversation, request, options, documents)
        await follow(research, conversation, turn, with_answer=not arguments.json)
        is_done = turn.status is Status.COMPLETE
        if conversation.batch_id:
            note("This is a follow-up, so the batch keeps its own answer. Its --cell option changes a cell.")
    else:
        note("Nothing to fix: no claim of the last answer is doubted, rejected or without a source.")
    if arguments.json:
        put_json(conversation_json(conversation))
    return is_done
