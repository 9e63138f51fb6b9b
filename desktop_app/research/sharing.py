"""Exports to files, and bundles from other machines."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from desktop_app.formats.export import Part, Selection, prepare_to_render, render
from desktop_app.library import copies, listing
from desktop_app.library.merging import merge
from desktop_app.model.conversation import Conversation
from desktop_app.research.checks.recheck import redo_second_looks
from desktop_app.research.research import Research
from desktop_app.system.files import ensure_writable, read_file, write_atomically
from desktop_app.system.threads import in_thread


def whole(conversation: Conversation) -> Part:
    return Part(conversation, tuple(conversation.branch()), is_whole=True)


async def folder_parts(research: Research, folder_id: str) -> tuple[Part, ...]:
    """Oldest first."""
    summaries = await research.library.read(listing.in_folder, folder_id)
    opened = [await research.store.open(summary.id) for summary in summaries]
    return tuple(map(whole, sorted(opened, key=lambda conversation: conversation.created_at)))


async def export(
    research: Research,
    selection: Selection,
    path: Path,
    *,
    overwrite: bool,
) -> None:
    ensure_writable(path, overwrite=overwrite)
    frozen = structs.replace(selection, parts=tuple(map(_frozen, selection.parts)))
    files = {}
    if path.suffix.lower() == ".zip":
        turns = [turn for part in frozen.parts for turn in part.conversation.turns.values()]
        files = await research.library.read(
            copies.load_files, [copy for turn in turns for copy in turn.copies()]
        )
    prepare_to_render(path.suffix)
    content = await in_thread(render, path.suffix, frozen, load_file=files.get)
    await in_thread(write_atomically, path, content, overwrite=overwrite)


async def import_bundle(research: Research, path: Path) -> Sequence[Conversation]:
    """Returns once the verdicts have been worked out afresh from the copies."""
    from desktop_app.formats.bundle import MOST_BYTES, read_bundle

    bundle = await in_thread(lambda: read_bundle(read_file(path, limit=MOST_BYTES)))
    owner = research.library.owner.id
    added = await research.library.write(
        lambda db: {turn for each in bundle.conversations for turn in merge(db, each, bundle.files, owner)}
    )
    await research.store.refresh(force=True)
    imported = [await research.store.open(conversation.id) for conversation in bundle.conversations]
    for conversation in imported:
        for turn in [turn for turn in conversation.turns.values() if turn.id in added]:
            await research.checks.check_stored(conversation, turn)
            await research.checks.finished(turn)
            await redo_second_looks(research, conversation, turn)
    return imported


def _frozen(part: Part) -> Part:
    """A copy for the export's thread, since answers and checks may still be arriving."""
    turns = {
        turn.id: structs.replace(
            turn,
            blocks=[dict(block) for block in turn.blocks],
            checks=dict(turn.checks),
            reviews=dict(turn.reviews),
            opinions=dict(turn.opinions),
            saved_pages=dict(turn.saved_pages),
        )
        for turn in part.conversation.turns.values()
    }
    conversation = structs.replace(part.conversation, turns=turns, numbers=dict(part.conversation.numbers))
    return Part(conversation, tuple(turns[turn.id] for turn in part.turns), part.is_whole)
