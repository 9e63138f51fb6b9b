"""The costs in the status bar."""

from desktop_app.ui.widgets.basic import button, label
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.navigation import Desk

_UPDATE_MS = 250


class CostsController:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._line = button("", desk.later(self.show_spending), "quiet", name="Spending")
        self._soon = Soon(self._line, _UPDATE_MS, desk.later(self._update))
        bar = desk.window.statusBar()
        if desk.research.is_demo:
            warning = label("Demo: all is invented, and nothing is saved or spent.", "warning")
            warning.setMinimumWidth(1)  # Or large text would widen the window.
            bar.addPermanentWidget(warning)
        bar.addPermanentWidget(self._line)
        for event in (desk.research.events.library_changed, desk.navigated):
            event.subscribe(self._soon.request)

    async def show_spending(self) -> None:
        from desktop_app.ui.dialogs.spending import show_spending

        await show_spending(self._desk.window, self._desk.research)

    async def _update(self) -> None:
        parts = [f"This month {await self._desk.research.spending.this_month()}"]
        if self._desk.is_reading:
            parts.insert(0, f"This conversation {self._desk.conversation.cost}")
        self._line.setText(" · ".join(parts))
        self._line.setAccessibleDescription(self._line.text())
