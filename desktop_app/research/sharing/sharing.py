"""Exports to files, and bundles from other machines."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from desktop_app.formats.export import WITH_CLIPPINGS, Part, Selection, prepare_to_render, render
from desktop_app.library import listing, memos
from desktop_app.library.database import Database
from desktop_app.library.library import Library
from desktop_app.library.pages import copies
from desktop_app.library.transfer.memo_merging import merge_from_bundle
from desktop_app.library.transfer.merging import merge
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.conversation import BATCH, MEMO, Conversation
from desktop_app.model.memos.memo import CitedMemo, Memo
from desktop_app.research.checks.opinions import Opinions
from desktop_app.research.checks.recheck import Rechecks
from desktop_app.research.checks.renewal import Renewals
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.pages.store import PageStore
from desktop_app.system.files import ensure_writable, read_file, write_atomically
from desktop_app.system.settings import SettingsFile
from desktop_app.system.threads import in_thread
from desktop_app.text.plain import counted

if TYPE_CHECKING:
    from desktop_app.research.memos.memos import Memos


def whole(conversation: Conversation) -> Part:
    return Part.of_turns(conversation, conversation.branch(), is_whole=True)


class Sharing:
    """Writes what is in the library to a file, and reads bundles into it."""

    def __init__(
        self,
        settings: SettingsFile,
        library: Library,
        store: ConversationStore,
        checks: CheckRunner,
        rechecks: Rechecks,
        renewals: Renewals,
        opinions: Opinions,
        pages: PageStore,
        memos: "Callable[[], Memos]",
    ) -> None:
        self._pages, self._memos = pages, memos
        self._settings, self._library, self._store, self._renewals = settings, library, store, renewals
        self._checks, self._rechecks, self._opinions = checks, rechecks, opinions

    async def project_parts(self, project_id: str) -> tuple[Part, ...]:
        """Return a project's memos and then its conversations as the parts of an export, oldest first."""
        entries = await self._library.read(listing.entries, project_id)
        written = [await self._memos().open(each.id) for each in entries if each.kind == MEMO]
        for memo in written:
            await self._memos().settled(memo)
        summaries = await self._library.read(listing.in_project, project_id)
        opened = [await self._store.open(summary.id) for summary in summaries]
        written.sort(key=lambda memo: memo.created_at)
        opened.sort(key=lambda conversation: conversation.created_at)
        return (
            *(Part.of_memo(memo) for memo in written),
            *map(whole, opened),
        )

    async def left_out_of(self, project_id: str) -> str:
        """Say what a project holds that its export does not, if anything."""
        entries = await self._library.read(listing.entries, project_id)
        if tables := sum(each.kind == BATCH for each in entries):
            return f"The project's export leaves out its {counted(tables, 'table')}. Export each by itself."
        return ""

    async def export(self, selection: Selection, path: Path, *, overwrite: bool) -> None:
        """Write `selection` in the format that the name of `path` ends in."""
        ensure_writable(path, overwrite=overwrite)
        if selection.template is None:
            selection = structs.replace(selection, template=self._settings.current.word_template)
        await self._renewals.renew(text for part in selection.parts for text in part.texts)
        frozen = structs.replace(selection, parts=tuple(map(_frozen, selection.parts)))
        if frozen.with_clippings and path.suffix.lower() in WITH_CLIPPINGS:
            from desktop_app.research.sharing.clippings import clippings_for  # It loads the report's code.

            frozen = structs.replace(frozen, clippings=await clippings_for(frozen, self._pages))
        files = {}
        if path.suffix.lower() == ".zip":
            turns = [turn for part in frozen.parts for turn in part.all_turns]
            holders = [*turns, *(text.holder for part in frozen.parts for text in part.texts)]
            files = await self._library.read(
                copies.load_files, [copy for holder in holders for copy in holder.copies()]
            )
        prepare_to_render(path.suffix)
        content = await in_thread(render, path.suffix, frozen, load_file=files.get)
        await in_thread(write_atomically, path, content, overwrite=overwrite)

    async def import_bundle(self, path: Path) -> Sequence[Conversation | Memo]:
        """Add a bundle to the library, and return once its verdicts have been worked out from its copies."""
        from desktop_app.formats.bundle import MOST_BYTES, read_bundle

        bundle = await in_thread(lambda: read_bundle(read_file(path, limit=MOST_BYTES)))
        owner = self._library.owner.id

        def add(db: Database) -> set[str]:
            for memo in bundle.memos:
                merge_from_bundle(db, memo, bundle.files, owner)
            return {turn for each in bundle.conversations for turn in merge(db, each, bundle.files, owner)}

        added = await self._library.write(add)
        await self._store.refresh(force=True)
        imported = [await self._store.open(conversation.id) for conversation in bundle.conversations]
        imported_memos = [await self._library.read(memos.load, memo.id) for memo in bundle.memos]
        texts: list[CitedText] = [CitedMemo(memo) for memo in imported_memos]
        for conversation in imported:
            texts += [
                CitedAnswer(conversation, turn) for turn in conversation.turns.values() if turn.id in added
            ]
        for text in texts:
            await self._checks.check_stored(text)
            await self._checks.finished(text.holder)
            await self._rechecks.redo(text)
            await self._opinions.recount(text)
        if imported_memos:
            await self._store.refresh(force=True)  # One of them may be open.
        return [*imported, *imported_memos]


def _frozen(part: Part) -> Part:
    """Make a copy for the export's thread, since answers and checks may still be arriving."""
    if part.conversation is None:
        return deepcopy(part)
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
    return Part.of_turns(conversation, (turns[turn.id] for turn in part.turns), is_whole=part.is_whole)
