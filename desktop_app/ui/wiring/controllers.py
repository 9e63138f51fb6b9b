"""Builds the controllers of one window, and hands each what it uses."""

from collections.abc import Callable

from desktop_app.research.research import Research
from desktop_app.system.tasks import Tasks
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
from desktop_app.ui.project.controller import ProjectController
from desktop_app.ui.runs.controller import RunController
from desktop_app.ui.watches.controller import WatchController
from desktop_app.ui.window.commands import CommandTable
from desktop_app.ui.window.main_window import MainWindow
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


class Controllers:
    """Holds a window's controllers. Each `_wire` method builds one group, and may use those before it.

    A new feature is one more controller in its group, and one more name in `_list_commands` if it has any.
    If it brings a kind of entry, add that to `kinds`. A part of research that is slow to import is handed
    over as a lambda, so that it is built only when first used.
    """

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        status: StatusReporter,
        tasks: Tasks,
        research: Research,
        open_demo: Callable[[], None],
    ) -> None:
        self._window, self._navigator, self._status, self._tasks = window, navigator, status, tasks
        self.commands = CommandTable()
        self.kinds = EntryKinds()
        self._wire_asking(research)
        self._wire_evidence(research)
        self._wire_tables(research)
        self._wire_library(research)
        self._wire_memos(research)
        self._wire_entries(research)
        self._wire_tools(research)
        self._wire_help(research, open_demo)
        self._list_commands()
        self.settings.changed.subscribe(self.composer.show)

    def _wire_asking(self, research: Research) -> None:
        window, navigator, status, tasks = self._window, self._navigator, self._status, self._tasks
        self.settings = SettingsController(window, status, tasks, research.settings, research.connection)
        self.composer = ComposerController(
            window,
            navigator,
            status,
            tasks,
            research.settings,
            research.store,
            research.connection,
            research.asking,
            research.attachments,
        )
        self.ask = AskController(
            window,
            navigator,
            status,
            tasks,
            research.events,
            research.settings,
            research.store,
            research.connection,
            research.asking,
            research.attachments,
            self.settings,
            self.composer,
        )

    def _wire_evidence(self, research: Research) -> None:
        window, navigator, status, tasks = self._window, self._navigator, self._status, self._tasks
        self.consent = ConsentController(
            window,
            navigator,
            tasks,
            research.events,
            research.store,
            research.settings,
            research.consent,
            research.checks,
            self.settings,
        )
        self.ways_in = WaysInController(
            window,
            navigator,
            tasks,
            research.events,
            research.settings,
            research.consent,
            research.checks,
            self.settings,
            lambda: research.browser,
            lambda: research.rechecks,
        )
        self.capture = CaptureController(
            window,
            navigator.panel,
            status,
            tasks,
            research.consent,
            lambda: research.browser,
            lambda: research.other_ways,
        )
        self.review = ReviewController(window, navigator, tasks, research.annotations, research.corrections)
        self.evidence = EvidenceController(
            window,
            navigator,
            status,
            tasks,
            research.events,
            research.pages,
            research.checks,
            self.ask,
            self.review,
            lambda: research.rechecks,
            lambda: research.opinions,
            lambda: research.finder,
        )

    def _wire_tables(self, research: Research) -> None:
        window, navigator, tasks = self._window, self._navigator, self._tasks
        self.compare = CompareController(
            window, navigator, tasks, research.events, research.asking, research.again, self.ask
        )
        self.batch = BatchController(
            window,
            navigator,
            tasks,
            batch_parts(research),
            self.composer,
            self.ask,
            self.compare,
            lambda batch: self.adding.add_table(batch, research.batches),
        )

    def _wire_library(self, research: Research) -> None:
        window, navigator, status, tasks = self._window, self._navigator, self._status, self._tasks
        self.export = ExportController(
            window, navigator, status, tasks, research.store, lambda: research.sharing
        )
        self.library = LibraryController(
            window,
            navigator,
            tasks,
            research.events,
            research.store,
            research.listing,
            self.kinds,
            self.commands,
        )
        self.project = ProjectController(
            window,
            navigator,
            status,
            tasks,
            research.events,
            research.settings,
            research.store,
            research.listing,
            research.pages,
            lambda: research.projects,
            self.kinds,
            self.commands,
            self.export,
        )
        self.library_actions = LibraryActions(
            window,
            navigator,
            tasks,
            research.store,
            research.listing,
            self.kinds,
            self.export,
            self.library,
            self.project.edit,
        )
        self.project.list_built.subscribe(self.library_actions.serve)

    def _wire_memos(self, research: Research) -> None:
        window, navigator, status, tasks = self._window, self._navigator, self._status, self._tasks
        self.memo = MemoController(
            window, navigator, status, tasks, research.events, lambda: research.memos, self.export
        )
        self.adding = AddingController(
            window, navigator, status, tasks, research.store, lambda: research.memos, self.memo
        )
        self.assisting = AssistingController(
            window,
            status,
            tasks,
            lambda: research.memos,
            lambda: research.source_finder,
            lambda: research.drafting,
            self.ask.has_key,
            self.memo,
        )
        self.project.cite_requested.subscribe(self.adding.cite)

    def _wire_entries(self, research: Research) -> None:
        window, navigator, tasks = self._window, self._navigator, self._tasks
        self.header = HeaderController(
            window,
            navigator,
            tasks,
            research.events,
            research.store,
            research.listing,
            self.kinds,
            self.library,
            self.library_actions,
        )
        self.run = RunController(
            window,
            navigator,
            tasks,
            research.events,
            research.listing,
            research.settings,
            research.connection,
            research.attachments,
            research.consent,
            research.jobs,
            research.checks,
            lambda: research.runs,
            self.composer,
            self.ask,
            self.memo,
        )
        self.kinds.add(
            conversation_kind(
                window, navigator, research.store, research.maintenance, self.export, lambda: research.memos
            ),
            self.batch.entry_kind(lambda *move: research.projects.move_job(*move)),
            self.run.entry_kind(lambda *move: research.projects.move_job(*move)),
            self.memo.entry_kind(),
            *self.project.entry_kinds(),
        )

    def _wire_tools(self, research: Research) -> None:
        window, navigator, status, tasks = self._window, self._navigator, self._status, self._tasks
        self.watch = WatchController(
            window,
            navigator,
            status,
            tasks,
            research.events,
            research.store,
            research.listing,
            lambda: research.watches,
            self.library.pane,
            self.compare,
            self.batch,
        )
        self.maintenance = MaintenanceController(window, status, tasks, research.maintenance)
        self.audit = AuditController(
            window, navigator, tasks, research.events, research.checks, lambda: research.audits, self.memo
        )
        self.costs = CostsController(
            window,
            navigator,
            tasks,
            research.events,
            research.settings,
            research.spending,
            lambda: research.batches,
        )

    def _wire_help(self, research: Research, open_demo: Callable[[], None]) -> None:
        window, navigator, status, tasks = self._window, self._navigator, self._status, self._tasks
        self.welcome = WelcomeController(
            window,
            navigator,
            status,
            tasks,
            research.store,
            research.listing,
            research.connection,
            self.settings,
            self.ask,
            tasks.later(self.batch.new_batch),
            open_demo,
        )
        self.outline = OutlineController(navigator, research.events)
        self.view = ViewController(window, navigator)
        self.help = HelpController(window, research.settings, self.commands, tasks, open_demo)

    def _list_commands(self) -> None:
        self.commands.add(
            [
                self.settings,
                self.view,
                self.outline,
                self.ask,
                self.composer,
                self.export,
                self.library,
                self.library_actions,
                self.memo,
                self.audit,
                self.adding,
                self.assisting,
                self.project,
                self.maintenance,
                self.compare,
                self.batch,
                self.run,
                self.watch,
                self.consent,
                self.review,
                self.evidence,
                self.costs,
                self.help,
            ]
        )
