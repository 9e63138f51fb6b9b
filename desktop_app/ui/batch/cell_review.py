"""Keeps the side panel on the table's current cell, and lets the review keys work across cells."""

from collections.abc import Callable
from functools import partial

from desktop_app.model.cited_text import CitedText
from desktop_app.research.batch.batches import Batches
from desktop_app.system.tasks import Tasks
from desktop_app.ui.batch.table_view import TableView
from desktop_app.ui.panel.side_panel import SidePanel
from desktop_app.ui.widgets.shortcuts import bind


class CellReview:
    """Joins a `TableView` to the Source and Review tabs, which do all the reviewing."""

    def __init__(
        self,
        view: TableView,
        panel: SidePanel,
        batches: Batches,
        tasks: Tasks,
        show_panel: Callable[[], None],
    ) -> None:
        self._view, self._panel, self._batches, self._show_panel = view, panel, batches, show_panel
        self._shown: tuple[str, int, bool] | None = None
        self._tasks = tasks
        view.grid.cell_chosen.connect(tasks.later(self._show_cell))
        view.grid.clicked.connect(lambda _: show_panel())
        panel.citation_chosen.connect(lambda text, citation: self._on_claim_chosen(text, citation.claim_id))
        panel.unsourced_chosen.connect(self._on_claim_chosen)
        panel.return_requested.connect(view.setFocus)
        bind(view.grid, "J", partial(view.step, 1))
        bind(view.grid, "K", partial(view.step, -1))
        for key in "ARUN":
            bind(view.grid, key, tasks.later(self._press, key), repeat=False)

    def share_panel(self, *, is_in_sight: bool) -> None:
        """Lead the panel for as long as the table is in sight."""
        self._panel.step_elsewhere = self._view.step if is_in_sight else None
        if is_in_sight:
            self._panel.show_text(None)
            self._tasks.start(self._show_cell())

    def follow_changes(self) -> None:
        """Show the current cell anew if it has another answer."""
        if self._current() != self._shown:
            self._tasks.start(self._show_cell())

    def _current(self) -> tuple[str, int, bool] | None:
        current = self._view.grid.current
        # A correction of the old answer would come too late for the one that is on its way.
        if current is None or current[0].is_asking(current[1].name):
            return None
        cell = current[0].values.get(current[1].name)
        return (cell.turn_id, cell.claim_id, cell.is_found) if cell else None

    async def _show_cell(self) -> bool:
        """Return whether the panel now shows the claim of the cell that was current."""
        current, wanted = self._view.grid.current, self._current()
        if not self._view.isVisible():
            return False
        if current is None or wanted is None:
            self._shown = None
            self._panel.show_text(None)
            return False
        row, cell = current[0], current[0].values[current[1].name]
        text = await self._batches.answer_of(row, cell)
        if not self._view.isVisible() or self._current() != wanted:
            return False
        self._shown = wanted
        if cell.claim_id in text.claims:
            self._panel.show_claim(text, cell.claim_id)
            return True
        self._panel.show_text(None)  # Or a key could decide on the cell that was open before.
        self._panel.show_text(text)
        self._panel.show_searches(focus=False)
        return False

    async def _press(self, key: str) -> None:
        self._show_panel()
        if await self._show_cell():
            self._panel.press_review_key(key)

    def _on_claim_chosen(self, text: CitedText, claim_id: int) -> None:
        current = self._view.grid.current
        if current and self._view.isVisible():
            for name, cell in current[0].values.items():
                if (cell.turn_id, cell.claim_id) == (text.id, claim_id):
                    self._view.grid.choose((current[0].position, name))
