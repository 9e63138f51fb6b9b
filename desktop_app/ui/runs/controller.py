"""Starts research runs, lists them in the library, and says when they have ended."""

from collections.abc import Awaitable, Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING

from desktop_app.model.conversation import RUN, Conversation
from desktop_app.model.errors import QuotetrailError
from desktop_app.research.attachments import Attachments
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.events import Events
from desktop_app.research.jobs.runner import JobRunner
from desktop_app.research.listing import LibraryListing
from desktop_app.research.pages.consent import Consent
from desktop_app.system.settings import SettingsFile
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import shorten
from desktop_app.ui.controllers.ask import AskController
from desktop_app.ui.controllers.composer import ComposerController
from desktop_app.ui.library.kinds import Deletion, EntryKind
from desktop_app.ui.memo.controller import MemoController
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

if TYPE_CHECKING:
    from desktop_app.research.runs.runs import Runs
    from desktop_app.ui.runs.page import RunPage

_NEWS = "report"


class RunController:
    """Loads nothing else of research runs until one is started or opened."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        tasks: Tasks,
        events: Events,
        listing: LibraryListing,
        settings: SettingsFile,
        connection: ServiceConnection,
        attachments: Attachments,
        consent: Consent,
        jobs: JobRunner,
        checks: CheckRunner,
        runs: Callable[[], "Runs"],
        composer_controller: ComposerController,
        ask_controller: AskController,
        memo_controller: MemoController,
    ) -> None:
        self._window, self._navigator, self._tasks, self._events = window, navigator, tasks, events
        self._settings, self._connection, self._attachments = settings, connection, attachments
        self._consent, self._jobs, self._checks, self._runs = consent, jobs, checks, runs
        self._composer_controller, self._ask_controller = composer_controller, ask_controller
        self._memo_controller, self._listing = memo_controller, listing
        navigator.welcome.demo_run_requested.connect(tasks.later(self.new))
        navigator.navigated.subscribe(self._on_navigated)
        self._known: set[str] = set()
        """Jobs that have turned out to be runs."""

    def commands(self) -> list[Command]:
        return [Command("run.new", Group.TOOLS, "New research ru&n…", self.new, starts=True)]

    def entry_kind(self, move: Callable[[str, str | None], Awaitable[None]]) -> EntryKind:
        return EntryKind(
            RUN,
            "list-tree",
            self.open,
            rename=self._jobs.rename,
            move=move,
            export=self._export,
            delete=Deletion(
                lambda run_id: self._runs().hide(run_id),
                lambda run_id: self._runs().unhide(run_id),
                self._erase,
                self._what_stays,
            ),
        )

    async def new(self) -> None:
        from desktop_app.ui.options.job_options import JobOptions
        from desktop_app.ui.runs.dialogs import ask_for_brief

        if not await self._ask_controller.has_key():
            return
        runs, project_id, brief = self._runs(), self._navigator.project_id, ""
        if self._window.is_demo:
            from desktop_app.demo.runs import sample_brief

            brief = sample_brief()
        capture = self._consent.choice_for(Conversation(project_id=project_id))
        options, own_tasks = self._composer_controller.options, Tasks(self._events.trouble.emit)
        setup = JobOptions(own_tasks, self._settings, self._connection, self._attachments, options)
        try:
            chosen = await ask_for_brief(self._window, runs, setup, capture, brief)
        finally:
            await own_tasks.close()  # A file may still be being read for a dialog that was cancelled.
        if chosen:
            terms, cap_usd, wants_plan = chosen
            run = await runs.add(terms, cap_usd, project_id, setup.files)
            await self.open(run.id)
            if wants_plan:
                await runs.propose(run.id)

    async def open(self, run_id: str) -> None:
        self._window.banners.clear(_NEWS)
        self._known.add(run_id)
        await self._page.open(run_id)

    @cached_property
    def _page(self) -> "RunPage":
        from desktop_app.ui.runs.page import RunPage

        runs, open_memo = self._runs(), self._memo_controller.open
        page = RunPage(self._navigator, self._tasks, self._events, runs, self._jobs, self._checks, open_memo)
        page.started.subscribe(lambda run_id: self._tasks.start(self._announce_end(run_id)))
        return page

    def _on_navigated(self) -> None:
        """Lead back from a section. This replaces the banner that the rows of a batch get."""
        job_id = self._navigator.conversation.batch_id if self._navigator.is_reading else None
        if job_id and job_id in self._known:
            back = {"Back to the run": self._tasks.later(self.open, job_id)}
            self._window.banners.say("origin", "This is one section of a research run.", back)
        elif job_id:
            self._tasks.start(self._look_up(job_id))

    async def _look_up(self, job_id: str) -> None:
        if (entry := await self._listing.summary_of(job_id)) and entry.kind == RUN:
            self._known.add(job_id)
            self._on_navigated()

    async def _announce_end(self, run_id: str) -> None:
        """Say how a run ended, if the user is working elsewhere by then."""
        await self._jobs.finished(run_id)
        run = next((each for each in await self._runs().listed() if each.id == run_id), None)
        if run and not run.cancelled and self._navigator.open_id != run_id:
            title = shorten(run.title, 60)
            news = (
                f"“{title}” has ended. {run.problem}" if run.problem else f"The report on “{title}” is ready."
            )
            self._window.banners.say(_NEWS, news, {"Open": self._tasks.later(self.open, run_id)})

    async def _export(self, run_id: str) -> None:
        report = await self._runs().report(await self._runs().load(run_id))
        if report is None:
            raise QuotetrailError("There is no report to export yet.")
        await self._memo_controller.export(report.id)

    async def _erase(self, run_ids: Collection[str]) -> None:
        for run_id in run_ids:
            await self._runs().delete(run_id)

    async def _what_stays(self, run_ids: Collection[str]) -> str:
        kept = [await self._runs().keeps_report(run_id) for run_id in run_ids]
        return "Its report stays, since you have worked on it." if any(kept) else ""
