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
from desktop_app.ui.panel.side_panel import SidePanel
from desktop_app.ui.widgets.prompts import confirm
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.menu_bar import MenuBar
from desktop_app.ui.window.navigation import Navigator
from desktop_app.ui.window.status import StatusReporter
from desktop_app.ui.wiring.controllers import Controllers


class Session:
    """Starts one window's work, runs until the window closes, and asks first if that would lose anything."""

    def __init__(self, window: MainWindow, research: Research, open_demo: Callable[[], None]) -> None:
        self.window, self.research, self.open_demo = window, research, open_demo
        self.status = status = StatusReporter(window, research.settings.folder)
        self.tasks = tasks = Tasks(status.report)
        self.navigator = navigator = Navigator(
            window, SidePanel(research.pages, tasks), research.store, research.events
        )
        navigator.opened.subscribe(research.renewals.start)
        self.controllers = Controllers(window, navigator, status, tasks, research, open_demo)
        self.menu_bar = MenuBar(window.menus, self.controllers.commands, tasks)
        self.ready = asyncio.Event()
        self._closing = asyncio.Event()
        window.setWindowIcon(QIcon(str(resource("icons", "quotetrail.svg"))))
        window.close_requested.connect(tasks.later(self._close_if_agreed))
        research.events.trouble.subscribe(status.report)
        navigator.show(navigator.conversation)

    async def run(self) -> None:
        self.tasks.start(self._begin())
        if not self.window.closed_early:
            await self._closing.wait()
        self.window.save_layout()
        self.window.hide()
        for last_step in (
            self.controllers.composer.save,
            self.controllers.library_actions.deleter.finish,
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
            self.tasks.start(self.controllers.ask.send())
        if await self.controllers.maintenance.open_library():
            await self.controllers.welcome.notice_first_start()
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
        self.controllers.memo.pane_made.subscribe(lambda pane: self.research.checks.start(pane.text))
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
        elif not await self.controllers.memo.save():
            warning = "A memo's latest edits could not be saved, and would be lost. Copy them first."
        elif self.research.is_demo:
            warning = ""
        elif self.research.jobs.needs_this_process:
            warning = "A batch or a research run is at work. What is finished is kept, and you can resume it."
        elif self.controllers.assisting.is_drafting:
            warning = (
                "Claude is still drafting a memo. The draft will be stopped, and the memo stays as it is."
            )
        elif asking.is_answering:
            warning = "An answer is still being written. It will be stopped, and what has arrived is kept."
        else:
            warning = ""
        if not warning or await confirm(self.window, "Close Quotetrail?", warning, "Close"):
            self.quit()
