"""Opens memos in the window, and joins each one's pane to research and to the side panel."""

import asyncio
from collections.abc import Callable, Collection
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation
from desktop_app.model.conversation import MEMO, Hit
from desktop_app.model.memos.memo import CitedMemo, Memo
from desktop_app.research.events import Event, Events
from desktop_app.system.tasks import Tasks
from desktop_app.ui.controllers.export import ExportController
from desktop_app.ui.library.kinds import Deletion, EntryKind
from desktop_app.ui.typesetting.claim_look import NoSource
from desktop_app.ui.widgets.basic import discard
from desktop_app.ui.widgets.prompts import ask_text
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator
from desktop_app.ui.window.status import StatusReporter

if TYPE_CHECKING:
    from desktop_app.formats.export import Part
    from desktop_app.research.memos.memos import Memos
    from desktop_app.ui.memo.pane import MemoPane
    from desktop_app.ui.memo.view import Mark

_MOST_PANES = 6
"""So many memos keep their place and their undo history while something else is open."""
_SLOW_TO_LOAD = (
    "ui.memo.view",
    "ui.memo.pane",
    "ui.panel.claim_row",
    "ui.panel.review_tab",
)
_PAUSE = 0.001


class MemoController:
    """Makes, opens and exports memos. Nothing of the editor is loaded until the first one is opened."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        status: StatusReporter,
        tasks: Tasks,
        events: Events,
        memos: "Callable[[], Memos]",
        export_controller: ExportController,
    ) -> None:
        self._window, self._navigator, self._status, self._tasks = window, navigator, status, tasks
        self._events, self._memos, self._export_controller = events, memos, export_controller
        self._panes: dict[str, MemoPane] = {}
        """By the memo's id, the one that was open last at the end."""
        self.pane_made: Event[MemoPane] = Event()
        navigator.panel.citation_chosen.connect(self._reveal)
        navigator.panel.unsourced_chosen.connect(self._reveal_unsourced)
        events.annotated.subscribe(self._on_annotated)
        export_controller.memo_imported.subscribe(lambda memo_id: tasks.start(self.open(memo_id)))
        export_controller.review_wanted.subscribe(lambda memo_id: tasks.start(self._review(memo_id)))
        events.memo_changed.subscribe(self._on_changed)
        events.memo_merged.subscribe(partial(self._on_changed, is_undoable=False))

    @property
    def pane(self) -> "MemoPane | None":
        """Return the pane of the memo in sight."""
        return self._panes.get(self._navigator.open_id)

    def with_pane(self, act: "Callable[[MemoPane], object]") -> Callable[[], object]:
        """Return a callback that acts on the memo in sight, if there is one."""
        return lambda: act(pane) if (pane := self.pane) else None

    def commands(self) -> list[Command]:
        return [
            Command("memo.new", Group.NEW, "New &memo…", self.new, keys=("Ctrl+Shift+M",)),
            Command(
                "memo.versions",
                Group.CONVERSATION,
                "Earlier &versions…",
                self.with_pane(lambda pane: self._versions(pane.memo.id)),
                when=lambda: self.pane,
            ),
        ]

    def entry_kind(self) -> EntryKind:
        """Say what the library can do with a memo."""
        return EntryKind(
            MEMO,
            "file-text",
            self.open,
            rename=lambda memo_id, title: self._memos().rename(memo_id, title),
            move=lambda memo_id, project_id: self._memos().move(memo_id, project_id),
            export=self.export,
            part=self._part,
            delete=Deletion(
                lambda memo_id: self._memos().hide(memo_id),
                lambda memo_id: self._memos().unhide(memo_id),
                self._erase,
            ),
            open_hit=self._open_hit,
            more=lambda memo_id: {"Earlier versions…": self._tasks.later(self._versions, memo_id)},
        )

    async def new(self) -> None:
        if memo := await self.create(self._navigator.project_id):
            await self.open(memo.id)

    async def create(self, project_id: str | None) -> Memo | None:
        """Ask for a title, and make a memo of that name."""
        title = await ask_text(self._window, "New memo", "Title", "Create", "Untitled memo")
        return await self._memos().create(title, project_id) if title else None

    async def prepare(self) -> None:
        """Load what the first memo needs in steps, with room for the user's keys in between."""
        for module in _SLOW_TO_LOAD:
            await asyncio.sleep(_PAUSE)
            import_module(f"desktop_app.{module}")
        await asyncio.sleep(_PAUSE)
        self._navigator.panel.review.ensurePolished()

    async def open(self, memo_id: str) -> bool:
        """Show a memo. Returns False if the user has gone somewhere else meanwhile."""
        is_wanted = self._navigator.set_out()
        memo = await self._memos().open(memo_id)
        if not is_wanted():
            return False
        pane = self._panes.pop(memo.id) if memo.id in self._panes else self._make_pane(memo)
        self._panes[memo.id] = pane
        if len(self._panes) > _MOST_PANES:
            discard(self._panes.pop(next(iter(self._panes))))
        self._navigator.show_other(pane, memo.id, pane.text)
        return True

    async def export(self, memo_id: str) -> None:
        part = await self._part(memo_id)
        await self._export_controller.export_parts(part.title, (part,))

    async def save(self) -> bool:
        """Save the memos that have been open, and say whether that has worked."""
        if self._panes:
            await self._memos().save_all()
        return all(self._memos().is_saved(pane.memo) for pane in self._panes.values())

    async def _review(self, memo_id: str) -> None:
        if await self.open(memo_id):
            self._window.set_panel_wanted(True)
            self._navigator.panel.show_review()

    def _make_pane(self, memo: Memo) -> "MemoPane":
        from desktop_app.ui.memo.pane import MemoPane
        from desktop_app.ui.memo.saved_label import SavedLabel

        text, memos = CitedMemo(memo), self._memos()
        pane = MemoPane(text, partial(memos.take, memo, text))
        saved = SavedLabel(memo, partial(memos.is_saved, memo), self._events)
        self._navigator.header.add(pane, saved)
        pane.editor.edited.connect(partial(memos.edit, memo))
        pane.editor.edited.connect(saved.refresh)
        pane.editor.refused.connect(self._status.report)
        pane.editor.marker_activated.connect(partial(self._open_marker, pane))
        pane.own_view_marked.connect(
            lambda claim_id, is_own: self._tasks.start(memos.mark_own_view(memo, claim_id, is_own))
        )
        self.pane_made.emit(pane)
        return pane

    def _open_marker(self, pane: "MemoPane", mark: "Mark") -> None:
        pane.editor.reveal(mark)
        if isinstance(mark, Citation):
            self._window.set_panel_wanted(True)
            self._navigator.panel.show_citation(pane.text, mark, focus=True)
        else:
            pane.source_wanted.emit()

    def _reveal(self, text: CitedText, mark: "Mark") -> None:
        if pane := self._panes.get(text.id):
            pane.editor.reveal(mark)

    def _reveal_unsourced(self, text: CitedText, claim_id: int) -> None:
        self._reveal(text, NoSource(claim_id))

    def _on_annotated(self, text: CitedText) -> None:
        if pane := self._panes.get(text.id):
            pane.show_claims_soon()

    def _on_changed(self, memo: Memo, *, is_undoable: bool = True) -> None:
        if pane := self._panes.get(memo.id):
            pane.editor.show_body(is_undoable=is_undoable)
            self._navigator.panel.text_changed(pane.text)

    async def _part(self, memo_id: str) -> "Part":
        from desktop_app.formats.export import Part

        memo = await self._memos().open(memo_id)
        with self._status.working("Finishing the checks…"):
            await self._memos().settled(memo)
        return Part.of_memo(memo)

    async def _erase(self, memo_ids: Collection[str]) -> None:
        for memo_id in memo_ids:
            if pane := self._panes.pop(memo_id, None):
                discard(pane)
            await self._memos().erase(memo_id)

    async def _open_hit(self, hit: Hit) -> None:
        if not (await self.open(hit.summary.id) and self.pane):
            return
        if hit.source and hit.copy:
            self._window.set_panel_wanted(True)
            self._navigator.panel.show_copy(hit.source.title, hit.copy.final_url, hit.copy, hit.match)
        elif hit.match:
            self.pane.find_words(hit.match)

    async def _versions(self, memo_id: str) -> None:
        from desktop_app.ui.memo.dialogs import choose_version

        memos = self._memos()
        memo = await memos.open(memo_id)
        versions = await memos.versions(memo)
        if not versions:
            self._status.say("This memo has no earlier version yet.")
        elif version := await choose_version(self._window, self._tasks, versions, memos.version_body):
            await self.open(memo_id)
            await memos.go_back_to(memo, version)
