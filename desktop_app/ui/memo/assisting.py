"""The help that can be had with a memo: finding a source for a statement, and a draft by Claude."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import shorten
from desktop_app.ui.memo.controller import MemoController
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.status import StatusReporter

if TYPE_CHECKING:
    from desktop_app.research.memos.drafting import Drafting
    from desktop_app.research.memos.finding import SourceFinder
    from desktop_app.research.memos.memos import Memos
    from desktop_app.ui.memo.pane import MemoPane


class AssistingController:
    """Runs Find a source and Draft with Claude for the memo in sight."""

    def __init__(
        self,
        window: MainWindow,
        status: StatusReporter,
        tasks: Tasks,
        memos: "Callable[[], Memos]",
        finder: "Callable[[], SourceFinder]",
        drafting: "Callable[[], Drafting]",
        has_key: Callable[[], Awaitable[bool]],
        memo_controller: MemoController,
    ) -> None:
        self._window, self._status, self._tasks = window, status, tasks
        self._memos, self._finder, self._drafting = memos, finder, drafting
        self._has_key, self._memo_controller = has_key, memo_controller
        self._drafts: dict[str, asyncio.Task[object]] = {}
        """By the memo's id."""
        memo_controller.pane_made.subscribe(self._connect)

    @property
    def is_drafting(self) -> bool:
        return bool(self._drafts)

    def commands(self) -> list[Command]:
        with_pane = self._memo_controller.with_pane
        return [
            Command(
                f"memo.{name}", Group.EVIDENCE, words, with_pane(act), when=lambda: self._memo_controller.pane
            )
            for name, words, act in (
                ("find_source", "Find a so&urce", self._find_source),
                ("draft", "Draft &with Claude…", self._draft),
            )
        ]

    def _connect(self, pane: "MemoPane") -> None:
        pane.source_wanted.connect(partial(self._find_source, pane))
        pane.toolbar.draft_requested.connect(lambda: self._tasks.start(self._draft(pane)))

    def _find_source(self, pane: "MemoPane") -> None:
        from desktop_app.ui.memo.citing import statement_at_caret
        from desktop_app.ui.memo.sourcing import SourceSearch

        if statement := statement_at_caret(pane):
            SourceSearch(pane, statement, self._tasks, self._memos(), self._finder(), self._has_key)
        else:
            self._status.say("First put the cursor in the statement that needs a source.")

    async def _draft(self, pane: "MemoPane") -> None:
        from desktop_app.ui.memo.dialogs import ask_for_draft

        memo, topic = pane.memo, f"draft {pane.memo.id}"
        if memo.id in self._drafts or not await self._has_key():
            return
        wish = await ask_for_draft(self._window, pane.section_at_caret())
        if wish is None:
            return
        instruction, is_section = wish
        section = found[1] if is_section and (found := pane.section_at_caret()) else None
        drafting = asyncio.create_task(self._drafting().draft(memo, instruction, section=section))
        self._drafts[memo.id] = drafting
        news = f"Claude is drafting “{shorten(memo.title, 60)}”. What you type meanwhile is kept."
        self._window.banners.say(topic, news, {"Stop": drafting.cancel}, closable=False)
        try:
            draft = await drafting
        finally:
            del self._drafts[memo.id]
            self._window.banners.clear(topic)
        self._status.say(f"The draft cost {draft.cost}. Undo brings back your text.")
