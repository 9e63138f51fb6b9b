"""One use of Find a source, from the card's opening until it closes."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine

from PySide6.QtCore import QObject

from desktop_app.model.errors import QuotetrailError
from desktop_app.model.memos.memo import Reference
from desktop_app.model.passages import Passage
from desktop_app.research.memos.finding import SourceFinder
from desktop_app.research.memos.memos import Memos
from desktop_app.system.tasks import Tasks
from desktop_app.ui.memo.citing import cite_words_at_caret
from desktop_app.ui.memo.pane import MemoPane
from desktop_app.ui.memo.source_card import FindSourceCard
from desktop_app.ui.widgets.basic import discard


class SourceSearch(QObject):
    """Suggests passages for the words at a pane's caret, and cites the one that is chosen for them."""

    def __init__(
        self,
        pane: MemoPane,
        statement: str,
        tasks: Tasks,
        memos: Memos,
        finder: SourceFinder,
        has_key: Callable[[], Awaitable[bool]],
    ) -> None:
        for earlier in pane.findChildren(SourceSearch):
            earlier.close()
        super().__init__(pane)
        self._pane, self._statement, self._tasks = pane, statement, tasks
        self._memos, self._finder, self._has_key = memos, finder, has_key
        editor = pane.editor
        self._lines, self._selection = editor.lines, editor.selection
        mark = editor.mark_at_caret()
        claim = pane.text.claims.get(mark.claim_id) if mark else None
        own_view = ""
        if claim and not claim.citations:
            self._own_view = claim.id, not pane.text.is_own_view(claim)
            own_view = "Mark as my own view" if self._own_view[1] else "Not my own view"
        self._card = card = FindSourceCard(editor, own_view)
        card.passage_chosen.connect(lambda passage: self._start(self._cite(passage)))
        card.web_requested.connect(lambda: self._start(self._search_web()))
        card.own_view_chosen.connect(self._mark_own_view)
        card.dismissed.connect(self.close)
        editor.edited.connect(self.close)
        self._work: asyncio.Task[None] | None = None
        self._start(self._search_saved())

    def close(self) -> None:
        if self.parent():
            if self._work and self._work is not asyncio.current_task():
                self._work.cancel()
            self._pane.setFocus()
            discard(self._card)
            self.setParent(None)
            self.deleteLater()

    def _start(self, work: Coroutine[None, None, None]) -> None:
        self._work = self._tasks.start(work)

    async def _search_saved(self) -> None:
        self._card.show_waiting("Looking in the saved pages…")
        passages = await self._finder.find_source(self._pane.memo, self._statement)
        self._card.show_passages(passages, "in the saved pages")

    async def _search_web(self) -> None:
        if not await self._has_key():
            return
        self._card.show_waiting("Searching the web…")
        try:
            passages = await self._finder.find_on_web(self._pane.memo, self._statement)
        except QuotetrailError:
            self._card.show_passages([], "was found")
            raise
        self._card.show_passages(passages, "on the web")

    async def _cite(self, passage: Passage) -> None:
        pane = self._pane
        self._card.show_waiting("Getting the page…")
        try:
            copy = await self._finder.copy_of(pane.memo, passage)
        finally:
            self.close()
        if pane.editor.lines != self._lines:
            raise QuotetrailError("The memo has changed meanwhile. Choose Find a source again.")
        pane.editor.select(*self._selection)
        cite_words_at_caret(
            pane, self._memos, Reference(passage.source, passage.text, passage.pdf_page), copy
        )

    def _mark_own_view(self) -> None:
        self._pane.own_view_marked.emit(*self._own_view)
        self.close()
