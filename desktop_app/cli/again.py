"""`quotetrail again`."""

from argparse import Namespace

from desktop_app.cli.as_json import Json, conversation_json, finding_json
from desktop_app.cli.ask import follow
from desktop_app.cli.choices import chosen_documents, chosen_options, conversation_or_demo, numbered_turn
from desktop_app.cli.terminal import note, put, put_json
from desktop_app.model.check_wording import recheck_remark
from desktop_app.model.comparison import Comparison
from desktop_app.model.errors import InvalidInput
from desktop_app.model.quotes import display_quote
from desktop_app.model.sources import Source
from desktop_app.model.turn import Status
from desktop_app.research.comparing import comparison_of
from desktop_app.research.research import Research
from desktop_app.text.changes.redline import as_plain_text, is_edited
from desktop_app.text.plain import counted, day_label, one_line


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
        put_json(conversation_json(conversation) | {"again_of": original.id, "changes": _json(comparison)})
    elif comparison:
        put(
            "\n".join(
                [f"\nSince {day_label(old_turn.asked_at)}: {comparison.summary()}", *_lines(comparison)]
            )
        )
    if comparison and comparison.unchecked_quotes:
        note(f"{counted(comparison.unchecked_quotes, 'old quote')} not looked for: the page was not read.")
    return comparison is not None


def _lines(comparison: Comparison) -> list[str]:
    lines = [f"  {each}\n      {each.context}" for each in (*comparison.words, *comparison.figures)]
    for label, sources in (("New source", comparison.new_sources), ("Source gone", comparison.gone_sources)):
        lines += [f"  {label}: {each.title} {one_line(each.url or '')}".rstrip() for each in sources]
    lines += [
        f"  Old quote from {each.citation.source.site}: “{display_quote(each.citation.quote)}”\n"
        f"      {recheck_remark(each.recheck).text}"
        for each in comparison.lost_quotes
    ]
    edited = [f"  {as_plain_text(row)}" for row in comparison.redline if is_edited(row)]
    return [*lines, "\nRedline", *edited] if edited else lines


def _json(comparison: Comparison | None) -> Json | None:
    def source(each: Source) -> Json:
        return {"url": each.url, "title": each.title}

    if comparison is None:
        return None
    return {
        "figures": [
            {"before": each.before, "after": each.after, "context": each.context}
            for each in comparison.figures
        ],
        "words": [
            {"kind": each.kind, "before": each.before, "after": each.after, "context": each.context}
            for each in comparison.words
        ],
        "redline": [[{"edit": each.edit, "text": each.text} for each in row] for row in comparison.redline],
        "summary": comparison.summary(),
        "new_sources": list(map(source, comparison.new_sources)),
        "gone_sources": list(map(source, comparison.gone_sources)),
        "lost_quotes": [
            source(each.citation.source) | {"quote": each.citation.quote} | finding_json(each.recheck.finding)
            for each in comparison.lost_quotes
        ],
        "unchecked_quotes": comparison.unchecked_quotes,
    }
