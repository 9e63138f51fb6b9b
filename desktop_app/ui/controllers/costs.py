"""The costs in the status bar."""

from desktop_app.research.events import Events
from desktop_app.research.spending import Spending
from desktop_app.system.settings import SettingsFile
from desktop_app.system.tasks import Tasks
from desktop_app.ui.widgets.basic import button, label
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

_UPDATE_MS = 250


class CostsController:
    """Shows what the open conversation and this month have cost."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        tasks: Tasks,
        events: Events,
        settings: SettingsFile,
        spending: Spending,
    ) -> None:
        self._window = window
        self._navigator = navigator
        self._settings = settings
        self._spending = spending
        self._line = button("", tasks.later(self.show_spending), "quiet", name="Spending")
        self._soon = Soon(self._line, _UPDATE_MS, tasks.later(self._update))
        bar = window.statusBar()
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
        parts = [f"This month {await self._spending.this_month()}"]
        if self._navigator.is_reading:
            parts.insert(0, f"This conversation {self._navigator.conversation.cost}")
        self._line.setText(" · ".join(parts))
        self._line.setAccessibleDescription(self._line.text())
