"""Runs `quotetrail again`, which asks a saved question afresh and reports what changed."""

from argparse import Namespace

from desktop_app.cli.as_json import conversation_json
from desktop_app.cli.ask import follow
from desktop_app.cli.changes import changes_json, changes_lines
from desktop_app.cli.choices import chosen_documents, chosen_options, conversation_or_demo, numbered_turn
from desktop_app.cli.terminal import note, put, put_json
from desktop_app.model.errors import InvalidInput
from desktop_app.model.turn import Status
from desktop_app.research.questions.comparing import comparison_of
from desktop_app.research.research import Research
from desktop_app.text.plain import counted, day_label


async def again(research: Research, arguments: Namespace) -> bool:
    if any(each.id == arguments.id for each in await research.batches.listed()):
        raise InvalidInput(f"That is a batch. Ask it again with “quotetrail batch --again {arguments.id}”.")
    original = await conversation_or_demo(research, arguments)
    old_turn = numbered_turn(original, arguments.turn)
    options = chosen_options(research, arguments, old_turn.options)
    documents = await chosen_documents(research, arguments) or None
    conversation, turn = await research.again.ask(original, old_turn, options, documents)
    await follow(research, conversation, turn, with_answer=not arguments.json)
    comparison = None
    if turn.status is Status.COMPLETE:
        await research.again.finished(turn)
        comparison = await comparison_of((original, old_turn), (conversation, turn))
    if arguments.json:
        put_json(
            conversation_json(conversation) | {"again_of": original.id, "changes": changes_json(comparison)}
        )
    elif comparison:
        put(
            "\n".join(
                [
                    f"\nSince {day_label(old_turn.asked_at)}: {comparison.summary()}",
                    *changes_lines(comparison),
                ]
            )
        )
    if comparison and comparison.unchecked_quotes:
        note(f"{counted(comparison.unchecked_quotes, 'old quote')} not looked for: the page was not read.")
    return comparison is not None
