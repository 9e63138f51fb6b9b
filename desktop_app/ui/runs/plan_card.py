"""The plan of a run as a card: its sections, their sums, and the cap."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from desktop_app.model.costs import Cost
from desktop_app.model.runs.plan import MOST_SECTIONS, Section
from desktop_app.model.runs.progress import SectionProgress
from desktop_app.ui.icons import icon_button
from desktop_app.ui.runs.section_row import PlanLine, SectionRow
from desktop_app.ui.runs.wording import RunView, SectionView
from desktop_app.ui.widgets.basic import STRETCH, button, column, frame, label, row
from desktop_app.ui.widgets.refill import refill


class PlanCard(QFrame):
    """Holds the plan as it is being typed, which the library's replaces only if another has changed that."""

    edited = Signal()
    cap_requested = Signal()
    section_opened = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._view: RunView | None = None
        self._rows: list[SectionRow] = []
        self.saved: tuple[str, tuple[Section, ...]] | None = None
        """The run and the plan that the library is known to have."""
        self._head, self._sums = PlanLine(is_ruled=False, role="muted"), PlanLine(role="strong")
        self._head.lay_out(row(label("Plan", "strong"), STRETCH))
        self._head.figures.say("State", "Searches", "Sources", "Cost")
        self._add = icon_button("plus", "Add a section", self._add_section)
        self._sums.lay_out(row(self._add, STRETCH))
        self._lines = column(spacing=0)
        self._spent, self._expected = label(), label(role="muted")
        self._bar = QProgressBar(textVisible=False, maximum=1000)
        self._bar.setAccessibleName("Share of the cap that is spent")
        self._bar.setMinimumWidth(1)
        money = row(
            self._spent, self._bar, self._expected, button("Change cap", self.cap_requested.emit, "quiet")
        )
        money.setContentsMargins(12, 6, 6, 6)
        self.setProperty("role", "card")
        self.setLayout(column(self._head, self._lines, self._sums, frame("ruled", money), spacing=0))

    @property
    def sections(self) -> list[Section]:
        return [each.section for each in self._rows]

    def show_view(self, view: RunView) -> None:
        self._view, run = view, view.run
        if self.saved != (run.id, run.terms.sections):
            self.saved = run.id, run.terms.sections
            self._build(list(run.terms.sections))
        known = {each.progress.section.id: each for each in view.sections}
        for each in self._rows:
            shown = known.get(each.section.id) or SectionView(SectionProgress(each.section))
            each.show_view(shown, is_running=run.running, is_begun=view.is_begun)
        searches = sum(len(each.progress.searches) for each in view.sections)
        sources = {key for each in view.sections for key in each.sources}
        usd = sum(each.usd for each in view.sections)
        self._sums.figures.say("So far", searches, len(sources), f"${usd:,.2f}")
        for line in (self._head, self._sums):
            line.figures.setVisible(view.is_begun or (run.running and not view.is_planning))
        self._add.setVisible(not run.running and len(self._rows) < MOST_SECTIONS)
        spent = max(run.budget.spent_usd, usd)  # The budget has a request only once it has ended.
        self._spent.setText(f"${spent:,.2f} of a ${run.cap_usd:,.2f} cap")
        self._bar.setValue(min(round(1000 * spent / run.cap_usd), 1000))
        self._expected.setText(f"Expected: about {Cost(spent + view.likely_usd)}")
        self._expected.setVisible(view.has_more and bool(view.sections))

    def _build(self, sections: list[Section]) -> None:
        for old in self._rows:
            old.blockSignals(True)  # A field that loses the focus as it goes would report an edit.
        self._rows = [SectionRow(number, section) for number, section in enumerate(sections, 1)]
        for at, each in enumerate(self._rows):
            each.edited.connect(self.edited)
            each.moved.connect(partial(self._move, at))
            each.removed.connect(partial(self._remove, at))
            each.opened.connect(partial(self.section_opened.emit, each.section.id))
        refill(self._lines, *self._rows)
        for each in self._rows:
            each.show()  # Qt would wait for its event loop, and the focus could not go there before.

    def _rearrange(self, sections: list[Section]) -> None:
        self._build(sections)
        if self._view:
            self.show_view(self._view)
        self.edited.emit()

    def _add_section(self) -> None:
        self._rearrange([*self.sections, Section("")])
        self._rows[-1].title.setFocus()

    def _move(self, at: int, by: int) -> None:
        sections = self.sections
        sections.insert(max(at + by, 0), sections.pop(at))
        self._rearrange(sections)

    def _remove(self, at: int) -> None:
        self._rearrange(self.sections[:at] + self.sections[at + 1 :])
