"""The standing facts of the status bar: what is saved, and what it has cost."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLabel

from desktop_app.model.conversation import BATCH, RUN
from desktop_app.model.costs import Cost, total_cost
from desktop_app.model.errors import NotInLibrary
from desktop_app.model.turn import Status
from desktop_app.research.events import Events
from desktop_app.research.spending import Spending
from desktop_app.system.settings import SettingsFile
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import counted
from desktop_app.ui.widgets.basic import button, label
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

if TYPE_CHECKING:
    from desktop_app.research.batch.batches import Batches

_UPDATE_MS = 250


class CostsController:
    """Counts the sources of what is open, and shows what it and this month have cost."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        tasks: Tasks,
        events: Events,
        settings: SettingsFile,
        spending: Spending,
        batches: "Callable[[], Batches]",
    ) -> None:
        self._window = window
        self._navigator = navigator
        self._settings = settings
        self._spending = spending
        self._batches = batches
        self._facts = label(role="muted")
        self._facts.setMinimumWidth(1)
        self._facts.setContentsMargins(10, 0, 0, 0)
        self._line = button("", tasks.later(self.show_spending), "quiet", name="Spending")
        self._soon = Soon(self._line, _UPDATE_MS, tasks.later(self._update))
        bar = window.statusBar()
        bar.addWidget(self._facts, 1)
        if window.is_demo:
            warning = label("Demo: all is invented, and nothing is saved or spent.", "warning")
            warning.setMinimumWidth(1)  # Or large text would widen the window.
            bar.addPermanentWidget(warning)
        bar.addPermanentWidget(self._line)
        for event in (events.library_changed, navigator.navigated):
            event.subscribe(self._soon.request)

    def commands(self) -> list[Command]:
        return [
            Command(
                "spending.show",
                Group.TOOLS,
                "Spendin&g…",
                self.show_spending,
                long_title="Show spending by month",
            ),
        ]

    async def show_spending(self) -> None:
        from desktop_app.ui.dialogs.spending import show_spending

        await show_spending(self._window, self._spending, self._settings.current.monthly_limit)

    async def _update(self) -> None:
        costs = {**await self._cost_of_what_is_open(), "This month": await self._spending.this_month()}
        parts = [f"{name} {cost}" for name, cost in costs.items() if not cost.is_unknown]
        self._line.setText(" · ".join(parts) or "Spending")
        self._line.setAccessibleDescription(self._line.text())
        self._facts.setText(self._facts_of_what_is_open())
        bar = self._window.statusBar()
        needed = sum(each.sizeHint().width() + 8 for each in (self._line, *bar.findChildren(QLabel)))
        if needed > bar.width():  # With large text, the costs come first.
            self._facts.clear()

    async def _cost_of_what_is_open(self) -> dict[str, Cost]:
        navigator = self._navigator
        if navigator.is_reading:
            # An answer that is arriving is not in the month's total yet, so it is left out here too.
            turns = navigator.conversation.turns.values()
            paid = [turn for turn in turns if turn.charges and turn.status is not Status.ANSWERING]
            costs = (cost for turn in paid for cost in (turn.cost, turn.opinions_cost))
            return {"This conversation": total_cost(costs)} if paid else {}
        if navigator.entry and navigator.entry.kind == BATCH:
            with suppress(NotInLibrary):  # It has just been deleted.
                return {"This table": (await self._batches().load(navigator.entry.id)).progress.cost}
        if navigator.entry and navigator.entry.kind == RUN:
            return {"This run": await self._spending.of_job(navigator.entry.id)}
        if project_id := navigator.project_id:
            return {"This project": await self._spending.of_project(project_id)}
        return {}

    def _facts_of_what_is_open(self) -> str:
        navigator, entry = self._navigator, self._navigator.entry
        if navigator.is_reading:
            checks = (check for turn in navigator.conversation.branch() for check in turn.checks.values())
            saved = len({check.copy.sha256 for check in checks if check.copy})
            return f"{counted(saved, 'source')} saved on this computer" if saved else ""
        if entry and entry.claims:
            return f"{counted(entry.claims, 'claim')} · {counted(entry.sources, 'source')} cited"
        return ""
