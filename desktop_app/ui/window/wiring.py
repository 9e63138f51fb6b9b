"""One window from its first paint until it closes."""

import asyncio
import gc
import importlib
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtGui import QIcon

from desktop_app.model.errors import QuotetrailError
from desktop_app.research.research import Research
from desktop_app.system.bundled import resource
from desktop_app.system.threads import in_thread
from desktop_app.text.plain import counted
from desktop_app.ui.batch.controller import Repeating
from desktop_app.ui.controllers.ask import AskController
from desktop_app.ui.controllers.composer import ComposerController
from desktop_app.ui.controllers.costs import CostsController
from desktop_app.ui.controllers.evidence import EvidenceController
from desktop_app.ui.controllers.export import ExportController
from desktop_app.ui.controllers.settings import SettingsController
from desktop_app.ui.library.actions import LibraryActions
from desktop_app.ui.library.controller import LibraryController
from desktop_app.ui.library.maintenance import MaintenanceController
from desktop_app.ui.widgets.prompts import confirm
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.menu_bar import MenuBar
from desktop_app.ui.window.navigation import Desk


class Session:
    def __init__(self, window: MainWindow, research: Research, open_demo: Callable[[], object]) -> None:
        self.window, self.research, self.open_demo = window, research, open_demo
        self.desk = desk = Desk(window, research)
        self.preferences = SettingsController(desk)
        self.drafting = ComposerController(desk)
        self.questioning = AskController(desk, self.drafting, self.preferences)
        self.proving = EvidenceController(desk, self.preferences, self.questioning)
        self.repeating = Repeating(desk, self.drafting, self.questioning)
        self.handing_in = ExportController(desk)
        self.browsing = LibraryController(desk)
        self.arranging = LibraryActions(desk, self.browsing, self.handing_in)
        self.safekeeping = MaintenanceController(desk)
        self.costs = CostsController(desk)
        self.menu_bar = MenuBar(self)
        self.ready = asyncio.Event()
        self._closing = asyncio.Event()
        self._needs_key = False
        window.setWindowIcon(QIcon(str(resource("icons", "quotetrail.svg"))))
        window.close_requested.connect(desk.later(self._close_if_agreed))
        desk.opened.subscribe(lambda _: self._greet())
        self.preferences.changed.subscribe(self.drafting.show)
        self.preferences.changed.subscribe(desk.later(self._look_for_key))
        desk.show(desk.conversation)

    async def run(self) -> None:
        self.desk.start(self._begin())
        if not self.window.closed_early:
            await self._closing.wait()
        self.window.save_layout()
        self.window.hide()
        for last_step in (
            self.drafting.save,
            self.arranging.finish_deleting,
            self.research.maintenance.scrub,
        ):
            with suppress(QuotetrailError):  # There is no window left to say so.
                await last_step()
        await self.desk.tasks.close()
        await self.research.close()

    def quit(self) -> None:
        self._closing.set()

    async def _begin(self) -> None:
        if self.window.asked_early:
            self.desk.start(self.questioning.send())
        if await self.safekeeping.open_library() and not await self.research.listing.in_folder(None, 1):
            # Only on a first start: a locked keyring would ask for its password, even for offline reading.
            self._needs_key = not self.research.store.folders and not self.research.is_demo
            self.desk.start(self._look_for_key())
        await in_thread(importlib.import_module, "desktop_app.text.markdown.parse")
        self.desk.transcript  # noqa: B018  # Built now, so that the first click does not wait for it.
        gc.freeze()  # A full collection of all these modules would stall a streaming answer.
        self.ready.set()

    async def _look_for_key(self) -> None:
        if self._needs_key:
            with suppress(QuotetrailError):
                self._needs_key = await self.research.connection.key() is None
            self._greet()

    def _greet(self) -> None:
        welcome, conversation = self.desk.welcome, self.desk.conversation
        if conversation.turns:
            return
        if self.research.is_demo:
            from desktop_app.demo.questions import first_questions

            welcome.demo(
                first_questions(), self.questioning.ask_prepared, self.desk.later(self.repeating.new_batch)
            )
        elif self._needs_key:
            from desktop_app.ui.settings.key_form import KeyForm

            form = KeyForm(self.research.connection, self.desk.tasks)
            form.key_ready.connect(self._on_key_ready)
            welcome.first_start(form, self.open_demo)
        else:
            folder = self.research.store.folders.get(conversation.folder_id or "")
            welcome.invite(folder.name if folder else "")

    def _on_key_ready(self) -> None:
        self.desk.start(self._look_for_key())
        self.desk.say("The key is ready. Ask your first question.")
        self.window.composer.setFocus()

    async def _close_if_agreed(self) -> None:
        asking = self.research.asking
        with suppress(QuotetrailError):
            await asking.save_unsaved()
        if unsaved := len(asking.unsaved):
            warning = f"{counted(unsaved, 'answer')} could not be saved, and would be lost. Copy it first."
        elif self.research.is_demo:
            warning = ""
        elif self.research.jobs.needs_this_process:
            warning = "A batch is running. Its finished rows are kept, and you can resume it later."
        elif asking.is_answering:
            warning = "An answer is still being written. It will be stopped, and what has arrived is kept."
        else:
            warning = ""
        if not warning or await confirm(self.window, "Close Quotetrail?", warning, "Close"):
            self.quit()
