"""Says in a few words where a run and its sections stand."""

from msgspec import Struct

from desktop_app.model.costs import Cost
from desktop_app.model.jobs import State
from desktop_app.model.memos.memo import Memo
from desktop_app.model.runs.plan import ResearchRun
from desktop_app.model.runs.progress import DISAGREEMENT, NOT_FOUND, SectionProgress
from desktop_app.model.searches import SearchState
from desktop_app.text.plain import counted


class SectionView(Struct, frozen=True):
    """A section as the plan and the live panel show it."""

    progress: SectionProgress
    is_checking: bool = False

    @property
    def is_busy(self) -> bool:
        return self.progress.state is State.ANSWERING or self.progress.is_fixing or self.is_checking

    @property
    def state(self) -> str:
        progress = self.progress
        if progress.is_fixing:
            return "Fixing"
        if progress.state is State.ANSWERING:
            is_writing = progress.answers[0].citations
            return "Writing" if is_writing else "Searching"
        if progress.state is State.COMPLETE:
            return "Checking" if self.is_checking else "Done"
        return progress.state.label

    @property
    def sign(self) -> str:
        if self.is_busy:
            return "◑"
        return {State.WAITING: "○", State.COMPLETE: "●"}.get(self.progress.state, "!")

    @property
    def remark(self) -> tuple[str, bool]:
        """Return the line under its title, and whether that is a warning."""
        progress = self.progress
        if running := [each for each in progress.searches if each.state is SearchState.RUNNING]:
            return f"Searching for {running[-1].query}…", False
        if self.is_busy or progress.state is State.WAITING:
            return progress.section.focus, False
        if progress.gap:
            return f"It {progress.gap}. {progress.answers[0].turn.problem or ''}".strip(), True
        for lead in (DISAGREEMENT, NOT_FOUND):
            if lines := progress.closing_lines(lead):
                return f"{lead}: {lines[0]}", lead == DISAGREEMENT
        return progress.section.focus, False

    @property
    def sources(self) -> set[str]:
        evidence = self.progress.evidence
        return {each.source.key for each in evidence.citations} if evidence else set()

    @property
    def usd(self) -> float:
        return sum(each.turn.cost.usd + each.turn.opinions_cost.usd for each in self.progress.answers)


class RunView(Struct, frozen=True):
    """All that the page of a run shows at one moment."""

    run: ResearchRun
    sections: list[SectionView]
    report: Memo | None
    is_report_due: bool
    likely_usd: float
    """What is still to do would probably cost this much."""

    @property
    def is_begun(self) -> bool:
        return any(each.progress.conversation for each in self.sections)

    @property
    def is_planning(self) -> bool:
        return self.run.running and not self.sections

    @property
    def is_writing(self) -> bool:
        has_more = any(each.is_busy or each.progress.state is State.WAITING for each in self.sections)
        return self.run.running and self.is_begun and (self.run.terms.is_wrapping_up or not has_more)

    @property
    def has_evidence(self) -> bool:
        return any(each.sources for each in self.sections)

    @property
    def has_more(self) -> bool:
        return self.is_report_due or any(each.progress.is_due for each in self.sections)

    @property
    def status(self) -> str:
        done = sum(each.progress.state is State.COMPLETE and not each.is_busy for each in self.sections)
        count = f"{done} of {counted(len(self.sections), 'section')} done"
        if self.is_planning:
            return "Claude is planning the sections…"
        if self.run.running:
            return f"{count} · {'writing the report…' if self.is_writing else 'running'}"
        if not self.sections:
            return "Add the sections to research"
        if not self.is_begun:  # The plan's own estimate may be out of sight, below Start.
            return f"Edit the plan, then start it · about {Cost(self.run.budget.spent_usd + self.likely_usd)}"
        return count if self.report else f"{count} · paused"
