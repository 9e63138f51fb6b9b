"""Brings claims and sources into a memo: Add to memo, Cite this, and pasting from another text."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QCursor

from desktop_app.model.checks import Copy
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.errors import NotInLibrary
from desktop_app.model.memos.memo import CitedMemo, Memo, Reference
from desktop_app.model.turn import Turn
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.system.tasks import Tasks
from desktop_app.text.markdown.tree import Document, Marker, Paragraph, Text
from desktop_app.text.plain import one_line, shorten
from desktop_app.ui.memo.controller import MemoController
from desktop_app.ui.widgets.clipboard import CopiedWords
from desktop_app.ui.widgets.menus import add_item, passing_menu
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator
from desktop_app.ui.window.status import StatusReporter

if TYPE_CHECKING:
    from desktop_app.model.batch.batch import Batch
    from desktop_app.research.batch.batches import Batches
    from desktop_app.research.memos.memos import Memos
    from desktop_app.ui.memo.pane import MemoPane

_MOST_OFFERED = 12
_Taking = Callable[[Memo], Document | Awaitable[Document]]


class AddingController:
    """Finds the memo that something is meant for, and puts it there with its citations."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        status: StatusReporter,
        tasks: Tasks,
        store: ConversationStore,
        memos: "Callable[[], Memos]",
        memo_controller: MemoController,
    ) -> None:
        self._window, self._navigator, self._status, self._tasks = window, navigator, status, tasks
        self._store, self._memos, self._memo_controller = store, memos, memo_controller
        navigator.transcript.memo_requested.connect(self._add_from_turn)
        navigator.panel.memo_requested.connect(self._on_claim_chosen)
        navigator.panel.cite_requested.connect(self.cite)
        navigator.navigated.subscribe(partial(window.banners.clear, "memo"))
        memo_controller.pane_made.subscribe(self._connect)

    def commands(self) -> list[Command]:
        navigator = self._navigator
        return [
            Command(
                "answer.to_memo",
                Group.EVIDENCE,
                "A&dd the answer to a memo",
                navigator.with_turn(self._add_from_turn),
                keys=("Ctrl+M",),
                when=lambda: navigator.is_reading,
            )
        ]

    def add(self, text: CitedText, chosen: Document | int | None = None) -> None:
        """Add a selection, the claim with that id, or all of a text but for its rejected claims."""

        def take(memo: Memo) -> Document:
            if isinstance(chosen, int):
                return self._memos().take_claim(memo, text, chosen)
            return self._memos().take(memo, text, chosen)

        self._tasks.start(self._offer_memos(take, text.filed_in.project_id))

    def add_table(self, batch: "Batch", batches: "Batches") -> None:
        """Add the rows of a table that have been answered."""
        from desktop_app.research.batch.memo_table import table_for_memo

        async def take(memo: Memo) -> Document:
            return await table_for_memo(
                batches, self._memos(), memo, batch.terms, await batches.rows(batch.id)
            )

        self._tasks.start(self._offer_memos(take, batch.project_id))

    def cite(self, reference: Reference, copy: Copy) -> None:
        """Cite a passage for the words chosen in the open memo. Failing those, add the passage itself."""
        from desktop_app.ui.memo.citing import cite_chosen_words

        def quoted(memo: Memo) -> Document:
            claim = self._memos().cite_all(memo, [(reference, copy)])
            return (Paragraph((Text(f"“{one_line(reference.quote)}”", claim=claim), Marker(claim))),)

        pane = self._memo_controller.pane
        if pane is None:
            self._tasks.start(self._offer_memos(quoted, self._navigator.project_id))
            return
        if not cite_chosen_words(pane, self._memos(), reference, copy):
            pane.editor.insert_below(quoted(pane.memo))
        pane.setFocus()

    def _on_claim_chosen(self, text: CitedText, claim_id: int) -> None:
        pane = self._memo_controller.pane
        if pane is None or pane.text != text:
            self.add(text, claim_id)
        elif place := pane.editor.place_of_marker(claim_id):
            pane.editor.select(place)
            pane.source_wanted.emit()

    def _add_from_turn(self, turn: Turn, chosen: Document | int | None = None) -> None:
        self.add(CitedAnswer(self._navigator.conversation, turn), chosen)

    async def _offer_memos(self, take: _Taking, project_id: str | None) -> None:
        """Ask which memo is meant, unless the project has just one."""
        memos = self._memos()
        offered = await memos.listed(project_id) if project_id else await memos.newest()
        if not offered or (project_id and len(offered) == 1):
            await self._append(take, offered[0].id if offered else None, project_id)
            return
        menu = passing_menu(self._window)
        for summary in offered[:_MOST_OFFERED]:
            add_item(menu, summary.title, self._tasks.later(self._append, take, summary.id, project_id))
        menu.addSeparator()
        add_item(menu, "New memo…", self._tasks.later(self._append, take, None, project_id))
        menu.setActiveAction(menu.actions()[0])
        pointer, middle = QCursor.pos(), self._window.geometry().center()
        menu.popup(pointer if self._window.geometry().contains(pointer) else middle)

    async def _append(self, take: _Taking, memo_id: str | None, project_id: str | None) -> None:
        memo = await (self._memos().open(memo_id) if memo_id else self._memo_controller.create(project_id))
        if memo is None:
            return
        taken = take(memo)
        if not (nodes := taken if isinstance(taken, tuple) else await taken):
            self._status.say("There is nothing to add, since every claim was rejected.")
            return
        self._memos().append(memo, nodes)
        opening = self._tasks.later(self._memo_controller.open, memo.id)
        self._window.banners.say("memo", f"Added to “{shorten(memo.title, 60)}”.", {"Open the memo": opening})

    def _connect(self, pane: "MemoPane") -> None:
        pane.editor.passage_pasted.connect(lambda passage: self._tasks.start(self._paste(pane, passage)))

    async def _paste(self, pane: "MemoPane", passage: CopiedWords) -> None:
        parts = [await self._taken(pane.memo, each) for each in (passage, *passage.further)]
        pane.editor.insert_nodes(tuple(node for part in parts for node in part))

    async def _taken(self, memo: Memo, passage: CopiedWords) -> Document:
        from desktop_app.text.markdown.claim_ids import with_claim_ids

        try:
            return self._memos().take(memo, await self._origin_of(passage), passage.nodes)
        except (NotInLibrary, KeyError):
            self._status.say(
                "Pasted without citations, since what it was copied from is not in this library."
            )
            return with_claim_ids(passage.nodes, {})

    async def _origin_of(self, passage: CopiedWords) -> CitedText:
        if passage.entry_id == passage.text_id:
            return CitedMemo(await self._memos().open(passage.entry_id))
        conversation = await self._store.open(passage.entry_id)
        return CitedAnswer(conversation, conversation.turns[passage.text_id])
