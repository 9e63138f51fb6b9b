"""Runs `quotetrail export` and `import`."""

from argparse import Namespace
from typing import Any

from desktop_app.cli.choices import numbered_turn
from desktop_app.cli.memo import settled_memo
from desktop_app.cli.terminal import note, put
from desktop_app.formats.export import DOCUMENTS, WITH_CLIPPINGS, Part, Selection
from desktop_app.model.claim_summary import left_to_review
from desktop_app.model.errors import InvalidInput
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.model.turn import title_from
from desktop_app.research.research import Research
from desktop_app.research.sharing.sharing import whole


async def export(research: Research, arguments: Namespace) -> bool:
    project = await research.projects.find(arguments.id) if arguments.id.strip() else None
    if project and arguments.turn is None:
        title, parts = project.name, await research.sharing.project_parts(project.id)
        if left_out := await research.sharing.left_out_of(project.id):
            note(left_out)
    elif await research.memos.exists(arguments.id):
        if arguments.turn is not None:
            raise InvalidInput("--turn is for a conversation. A memo is exported whole.")
        memo = await settled_memo(research, arguments.id)
        title, parts = memo.title, (Part.of_memo(memo),)
    else:
        conversation = await research.store.open(arguments.id)
        parts = (whole(conversation),)
        title = parts[0].title
        if arguments.turn is not None:
            turn = numbered_turn(conversation, arguments.turn)
            title, parts = title_from(turn.headline), (Part.of_turns(conversation, (turn,)),)
    if arguments.with_branches and (arguments.output.suffix.lower() != ".zip" or arguments.turn is not None):
        raise InvalidInput("--with-branches is for a bundle (.zip) of a whole conversation or project.")
    can_show_clippings = arguments.output.suffix.lower() in WITH_CLIPPINGS and arguments.evidence is not False
    if arguments.with_clippings and not can_show_clippings:
        raise InvalidInput(f"--with-clippings is for the evidence in one of {', '.join(WITH_CLIPPINGS)}.")
    selection = Selection(
        title,
        parts,
        arguments.with_notes,
        arguments.with_attachments,
        arguments.with_branches,
        with_clippings=arguments.with_clippings,
        **document_options(arguments),
    )
    if selection.with_evidence is False and selection.with_notes and not selection.with_comments:
        raise InvalidInput("Notes stand in the evidence appendix, so --with-notes needs it, or --comments.")
    await research.sharing.export(selection, arguments.output, overwrite=arguments.force)
    note(f"Wrote {arguments.output}.")
    if selection.memo and (concerns := left_to_review(CitedMemo(selection.memo))):
        note(f"Before it goes out: this memo has {concerns}.")
        note(f"Review them in the window, or see them with: quotetrail show {selection.memo.id}")
    return True


def document_options(arguments: Namespace) -> dict[str, Any]:
    """Return the fields of a `Selection` that the options set. One that the format ignores is an error."""
    suffix = arguments.output.suffix.lower() if arguments.output else ""
    if suffix != ".docx" and (arguments.comments or arguments.template):
        raise InvalidInput("--comments and --template are for a Word file (.docx).")
    if suffix not in DOCUMENTS and arguments.evidence is False:
        raise InvalidInput(f"--no-evidence is for a document: {', '.join(DOCUMENTS)}.")
    return {
        "with_evidence": arguments.evidence,
        "with_comments": arguments.comments,
        "template": arguments.template,
    }


async def import_file(research: Research, arguments: Namespace) -> bool:
    for conversation in await research.sharing.import_bundle(arguments.file):
        put(conversation.id)
    return True
