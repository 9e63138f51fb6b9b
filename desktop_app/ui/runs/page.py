"""Joins the page of the open run, and its part of the side panel, to research."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from desktop_app.model.cited_text import CitedText
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import NotInLibrary
from desktop_app.model.runs.plan import tidy_plan
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.events import Event, Events
from desktop_app.research.jobs.runner import JobRunner
from desktop_app.research.runs.runs import Runs
from desktop_app.system.tasks import Tasks
from desktop_app.ui.runs.dialogs import ask_for_cap
from desktop_app.ui.runs.pane import RunPane
from desktop_app.ui.runs.searches import SectionSearches
from desktop_app.ui.runs.wording import RunView, SectionView
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.navigation import Navigator

_UPDATE_MS = 120


class RunPage:
    """Reads the open run again after each burst of changes, and does what its buttons ask."""

    def __init__(
        self,
        navigator: Navigator,
        tasks: Tasks,
        events: Events,
        runs: Runs,
        jobs: JobRunner,
        checks: CheckRunner,
        open_memo: Callable[[str], Awaitable[object]],
    ) -> None:
        self._navigator, self._runs, self._checks = navigator, runs, checks
        self._open_memo = open_memo
        self._view: RunView | None = None
        self._in_turn = asyncio.Lock()
        """Edits and readings take turns, so that an older plan never replaces what has been typed."""
        self.started = Event[str]()
        self.pane, self._searches = pane, searches = RunPane(), SectionSearches()
        navigator.header.add(pane, pane.controls)
        self._soon = Soon(pane, _UPDATE_MS, tasks.later(self._update))
        events.library_changed.subscribe(self._on_changed)
        events.turn_changed.subscribe(lambda conversation, _: self._on_section_changed(conversation))
        events.checks_running.subscribe(self._on_checks)
        navigator.navigated.subscribe(self._share_panel)
        searches.citation_opened.connect(navigator.panel.show_citation)
        searches.result_opened.connect(navigator.panel.show_result)
        pane.plan.edited.connect(tasks.later(self._save_plan))
        pane.plan.section_opened.connect(lambda section_id: tasks.start(navigator.open(section_id)))
        pane.plan.cap_requested.connect(tasks.later(self._change_cap))
        pane.open_report.clicked.connect(tasks.later(self._open_report))
        for control, act in (
            (pane.start, runs.go_on),
            (pane.propose, runs.propose),
            (pane.pause, jobs.cancel),
            (pane.write_now, runs.write_now),
        ):
            control.clicked.connect(tasks.later(self._do, act))

    @property
    def _is_in_sight(self) -> bool:
        return self._view is not None and self._navigator.open_id == self._view.run.id

    async def open(self, run_id: str) -> None:
        is_still_wanted = self._navigator.set_out()
        await self._save_plan()
        async with self._in_turn:
            view = await self._read(run_id)
            if is_still_wanted():
                self._show(view)
                self._navigator.show_other(self.pane, run_id, with_panel=True)
                self._navigator.panel.show_text(None)
                self._navigator.panel.show_searches(focus=False)

    async def _read(self, run_id: str) -> RunView:
        run = await self._runs.load(run_id)
        progress = await self._runs.progress(run)
        sections = [
            SectionView(each, any(self._checks.is_running(one.turn) for one in each.answers))
            for each in progress
        ]
        unfinished = sum(each.is_busy or each.progress.is_due for each in sections)
        return RunView(
            run,
            sections,
            await self._runs.report(run),
            await self._runs.is_report_due(run, progress),
            self._runs.likely_usd(run.terms, unfinished),
        )

    async def _update(self) -> None:
        async with self._in_turn:
            if self._view and self._is_in_sight:
                with suppress(NotInLibrary):  # Whoever deleted it leads elsewhere.
                    self._show(await self._read(self._view.run.id))

    def _show(self, view: RunView) -> None:
        self._view = view
        self.pane.show_view(view)
        self._searches.show_sections(view.sections)
        self._share_panel()

    def _share_panel(self) -> None:
        sections = self._view.sections if self._view and self._is_in_sight else []
        count = sum(len(each.progress.searches) for each in sections)
        self._navigator.panel.lend_searches(self._searches if sections else None, count)

    def _on_changed(self) -> None:
        if self._is_in_sight:
            self._soon.request()

    def _on_section_changed(self, conversation: Conversation) -> None:
        if conversation.batch_id == self._navigator.open_id:
            self._on_changed()

    def _on_checks(self, text: CitedText) -> None:
        if isinstance(text.filed_in, Conversation):
            self._on_section_changed(text.filed_in)

    async def _save_plan(self) -> None:
        async with self._in_turn:
            card = self.pane.plan
            if card.saved and (sections := tidy_plan(card.sections)) != card.saved[1]:
                run_id = card.saved[0]
                await self._runs.set_plan(run_id, sections)
                card.saved = run_id, sections

    async def _do(self, act: Callable[[str], Awaitable[None]]) -> None:
        if view := self._view:
            if not view.run.running:
                await self._save_plan()  # A field that still has the focus has not reported its edit.
            await act(view.run.id)
            if act in (self._runs.go_on, self._runs.write_now) and not view.run.running:
                self.started.emit(view.run.id)

    async def _change_cap(self) -> None:
        if view := self._view:
            check = partial(self._runs.check, view.run.terms)
            if cap_usd := await ask_for_cap(self.pane.window(), view.run.cap_usd, check):
                await self._runs.set_cap(view.run.id, cap_usd)

    async def _open_report(self) -> None:
        if self._view and self._view.report:
            await self._open_memo(self._view.report.id)
