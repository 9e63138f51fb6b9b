"""One window from its first paint until it closes."""

import asyncio
import gc
import importlib
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtGui import QIcon

from desktop_app.model.errors import QuotetrailError
from desktop_app.model.watch import Every
from desktop_app.research.research import Research
from desktop_app.system.bundled import resource
from desktop_app.system.tasks import Tasks
from desktop_app.system.threads import in_thread
from desktop_app.text.plain import counted
from desktop_app.ui.audit.controller import AuditController
from desktop_app.ui.batch.controller import BatchController
from desktop_app.ui.batch.parts import BatchParts
from desktop_app.ui.compare.controller import CompareController
from desktop_app.ui.controllers.ask import AskController
from desktop_app.ui.controllers.capture import CaptureController
from desktop_app.ui.controllers.composer import ComposerController
from desktop_app.ui.controllers.consent import ConsentController
from desktop_app.ui.controllers.costs import CostsController
from desktop_app.ui.controllers.evidence import EvidenceController
from desktop_app.ui.controllers.export import ExportController
from desktop_app.ui.controllers.help import HelpController
from desktop_app.ui.controllers.outline import OutlineController
from desktop_app.ui.controllers.review import ReviewController
from desktop_app.ui.controllers.settings import SettingsController
from desktop_app.ui.controllers.view import ViewController
from desktop_app.ui.controllers.ways_in import WaysInController
from desktop_app.ui.controllers.welcome import WelcomeController
from desktop_app.ui.library.actions import LibraryActions
from desktop_app.ui.library.controller import LibraryController
from desktop_app.ui.library.conversations import conversation_kind
from desktop_app.ui.library.header import HeaderController
from desktop_app.ui.library.kinds import EntryKinds
from desktop_app.ui.library.maintenance import MaintenanceController
from desktop_app.ui.memo.adding import AddingController
from desktop_app.ui.memo.assisting import AssistingController
from desktop_app.ui.memo.controller import MemoController
from desktop_app.ui.panel.side_panel import SidePanel
from desktop_app.ui.project.controller import ProjectController
from desktop_app.ui.runs.controller import RunController
from desktop_app.ui.watches.controller import WatchController
from desktop_app.ui.widgets.prompts import confirm
from desktop_app.ui.window.commands import CommandTable
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.menu_bar import MenuBar
from desktop_app.ui.window.navigation import Navigator
from desktop_app.ui.window.status import StatusReporter


def batch_parts(research: Research) -> BatchParts:
    return BatchParts(
        lambda: research.batches,
        research.jobs,
        research.store,
        research.connection,
        research.consent,
        research.attachments,
        research.settings,
        research.events,
        research.corrections,
        research.is_demo,
    )


class Session:
    """Builds one window's controllers, hands each what it uses, and runs until the window closes.

    A new feature is one more controller here, and one more name in the table if it has commands.
    If it brings a kind of entry, add that to `kinds`.
    """

    def __init__(self, window: MainWindow, research: Research, open_demo: Callable[[], None]) -> None:
        self.window, self.research, self.open_demo = window, research, open_demo
        events, settings, connection = research.events, research.settings, research.connection
        store, listing, asking, pages = research.store, research.listing, research.asking, research.pages
        self.status = status = StatusReporter(window, settings.folder)
        self.tasks = tasks = Tasks(status.report)
        self.navigator = navigator = Navigator(window, SidePanel(pages, tasks), store, events)
        navigator.opened.subscribe(research.renewals.start)
        self.commands = CommandTable()
        self.settings_controller = SettingsController(window, status, tasks, settings, connection)
        self.composer_controller = ComposerController(
            window, navigator, status, tasks, settings, store, connection, asking, research.attachments
        )
        self.ask_controller = AskController(
            window,
            navigator,
            status,
            tasks,
            events,
            settings,
            store,
            connection,
            asking,
            research.attachments,
            self.settings_controller,
            self.composer_controller,
        )
        self.consent_controller = ConsentController(
            window,
            navigator,
            tasks,
            events,
            store,
            research.settings,
            research.consent,
            research.checks,
            self.settings_controller,
        )
        self.ways_in_controller = WaysInController(
            window,
            navigator,
            tasks,
            events,
            settings,
            research.consent,
            research.checks,
            self.settings_controller,
            lambda: research.browser,
            lambda: research.rechecks,
        )
        self.capture_controller = CaptureController(
            window,
            navigator.panel,
            status,
            tasks,
            research.consent,
            lambda: research.browser,
            lambda: research.other_ways,
        )
        self.review_controller = ReviewController(
            window, navigator, tasks, research.annotations, research.corrections
        )
        self.evidence_controller = EvidenceController(
            window,
            navigator,
            status,
            tasks,
            events,
            pages,
            research.checks,
            self.ask_controller,
            self.review_controller,
            lambda: research.rechecks,
            lambda: research.opinions,
            lambda: research.finder,
        )
        self.compare_controller = CompareController(
            window, navigator, tasks, events, asking, research.again, self.ask_controller
        )
        self.batch_controller = BatchController(
            window,
            navigator,
            tasks,
            batch_parts(research),
            self.composer_controller,
            self.ask_controller,
            self.compare_controller,
            lambda batch: self.adding_controller.add_table(batch, research.batches),
        )
        self.export_controller = ExportController(
            window, navigator, status, tasks, store, lambda: research.sharing
        )
        self.kinds = kinds = EntryKinds()
        self.library_controller = LibraryController(
            window, navigator, tasks, events, store, listing, kinds, self.commands
        )
        self.project_controller = ProjectController(
            window,
            navigator,
            status,
            tasks,
            events,
            settings,
            store,
            listing,
            pages,
            lambda: research.projects,
            kinds,
            self.commands,
            self.export_controller,
        )
        self.library_actions = LibraryActions(
            window,
            navigator,
            tasks,
            store,
            listing,
            kinds,
            self.export_controller,
            self.library_controller,
            self.project_controller.edit,
        )
        self.project_controller.list_built.subscribe(self.library_actions.serve)
        self.memo_controller = MemoController(
            window, navigator, status, tasks, events, lambda: research.memos, self.export_controller
        )
        self.adding_controller = AddingController(
            window, navigator, status, tasks, store, lambda: research.memos, self.memo_controller
        )
        self.assisting_controller = AssistingController(
            window,
            status,
            tasks,
            lambda: research.memos,
            lambda: research.finding,
            lambda: research.drafting,
            self.ask_controller.has_key,
            self.memo_controller,
        )
        self.project_controller.cite_requested.subscribe(self.adding_controller.cite)
        self.header_controller = HeaderController(
            window,
            navigator,
            tasks,
            events,
            store,
            listing,
            kinds,
            self.library_controller,
            self.library_actions,
        )
        self.run_controller = RunController(
            window,
            navigator,
            tasks,
            events,
            listing,
            research.consent,
            research.jobs,
            research.checks,
            lambda: research.runs,
            self.composer_controller,
            self.ask_controller,
            self.memo_controller,
        )
        kinds.add(
            conversation_kind(
                window, navigator, store, research.maintenance, self.export_controller, lambda: research.memos
            ),
            self.batch_controller.entry_kind(lambda *move: research.projects.move_job(*move)),
            self.run_controller.entry_kind(lambda *move: research.projects.move_job(*move)),
            self.memo_controller.entry_kind(),
            *self.project_controller.entry_kinds(),
        )
        self.watch_controller = WatchController(
            window,
            navigator,
            status,
            tasks,
            events,
            store,
            listing,
            lambda: research.watches,
            self.library_controller.pane,
            self.compare_controller,
            self.batch_controller,
        )
        self.maintenance_controller = MaintenanceController(window, status, tasks, research.maintenance)
        self.audit_controller = AuditController(
            window, navigator, tasks, events, research.checks, lambda: research.audits, self.memo_controller
        )
        self.costs_controller = CostsController(
            window, navigator, tasks, events, settings, research.spending, lambda: research.batches
        )
        self.welcome_controller = WelcomeController(
            window,
            navigator,
            status,
            tasks,
            store,
            listing,
            connection,
            self.settings_controller,
            self.ask_controller,
            tasks.later(self.batch_controller.new_batch),
            open_demo,
        )
        self.outline_controller = OutlineController(navigator, events)
        self.view_controller = ViewController(window, navigator)
        self.help_controller = HelpController(window, settings, self.commands, tasks, open_demo)
        self.commands.add(
            [
                self.settings_controller,
                self.view_controller,
                self.outline_controller,
                self.ask_controller,
                self.composer_controller,
                self.export_controller,
                self.library_controller,
                self.library_actions,
                self.memo_controller,
                self.audit_controller,
                self.adding_controller,
                self.assisting_controller,
                self.project_controller,
                self.maintenance_controller,
                self.compare_controller,
                self.batch_controller,
                self.run_controller,
                self.watch_controller,
                self.consent_controller,
                self.review_controller,
                self.evidence_controller,
                self.costs_controller,
                self.help_controller,
            ]
        )
        self.menu_bar = MenuBar(window.menus, self.commands, tasks)
        self.ready = asyncio.Event()
        self._closing = asyncio.Event()
        window.setWindowIcon(QIcon(str(resource("icons", "quotetrail.svg"))))
        window.close_requested.connect(tasks.later(self._close_if_agreed))
        research.events.trouble.subscribe(status.report)
        self.settings_controller.changed.subscribe(self.composer_controller.show)
        navigator.show(navigator.conversation)

    async def run(self) -> None:
        self.tasks.start(self._begin())
        if not self.window.closed_early:
            await self._closing.wait()
        self.window.save_layout()
        self.window.hide()
        for last_step in (
            self.composer_controller.save,
            self.library_actions.deleter.finish,
            self.research.maintenance.scrub,
        ):
            with suppress(QuotetrailError):  # There is no window left to say so.
                await last_step()
        await self.tasks.close()
        await self.research.close()

    def quit(self) -> None:
        self._closing.set()

    async def _begin(self) -> None:
        if self.window.asked_early:
            self.tasks.start(self.ask_controller.send())
        if await self.maintenance_controller.open_library():
            await self.welcome_controller.notice_first_start()
        await in_thread(importlib.import_module, "desktop_app.text.markdown.parse")
        if self.research.is_demo:
            await self._add_sample_memo()
        gc.freeze()  # A full collection of all these modules would stall a streaming answer.
        self.ready.set()

    async def _add_sample_memo(self) -> None:
        """Give the demo a project with a memo, whose pages are checked when it is first opened."""
        from desktop_app.demo.memo import sample_memo

        project, memo = await in_thread(sample_memo)
        await self.research.store.save_project(project)
        await self.research.memos.add(memo)
        self.memo_controller.pane_made.subscribe(lambda pane: self.research.checks.start(pane.text))
        self.tasks.start(self._add_sample_watch(project.id))

    async def _add_sample_watch(self, project_id: str) -> None:
        """Have the demo watch an answer that has changed since. Its start does not wait for this."""
        watched = await in_thread(importlib.import_module, "desktop_app.demo.watched")
        await in_thread(importlib.import_module, "desktop_app.research.watches.watches")
        answer = await in_thread(watched.watched_answer, project_id)
        await self.research.store.add(answer.conversation)
        await self.research.watches.add(answer, Every.WEEK, 1)

    async def _close_if_agreed(self) -> None:
        asking = self.research.asking
        with suppress(QuotetrailError):
            await asking.save_unsaved()
        if unsaved := len(asking.unsaved):
            warning = f"{counted(unsaved, 'answer')} could not be saved, and would be lost. Copy it first."
        elif not await self.memo_controller.save():
            warning = "A memo's latest edits could not be saved, and would be lost. Copy them first."
        elif self.research.is_demo:
            warning = ""
        elif self.research.jobs.needs_this_process:
            warning = "A batch or a research run is at work. What is finished is kept, and you can resume it."
        elif self.assisting_controller.is_drafting:
            warning = (
                "Claude is still drafting a memo. The draft will be stopped, and the memo stays as it is."
            )
        elif asking.is_answering:
            warning = "An answer is still being written. It will be stopped, and what has arrived is kept."
        else:
            warning = ""
        if not warning or await confirm(self.window, "Close Quotetrail?", warning, "Close"):
            self.quit()
