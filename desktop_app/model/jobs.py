"""Long work that is done in parts, each a paid question. A batch is a job whose parts are rows."""

import math
from datetime import datetime
from enum import StrEnum

from msgspec import Struct, field

from desktop_app.model.budget import Budget, Estimate
from desktop_app.model.costs import Cost
from desktop_app.model.ids import new_id, now

MOST_PARTS = 10_000
_ENOUGH_MEASURED = 5
_WORTH_SAYING_USD = 0.005


class State(StrEnum):
    """Where one part of a job stands."""

    WAITING = "waiting"
    SKIPPED = "skipped"  # A cell that the question needs is empty.
    QUEUED = "queued"
    UNCONFIRMED = "unconfirmed"  # Sent to the queue, but we never learned whether it arrived.
    HIDDEN = "hidden"  # Its conversation is being deleted.
    # The others are the `Status` of its answer.
    ANSWERING = "answering"
    COMPLETE = "complete"
    STOPPED = "stopped"
    INTERRUPTED = "interrupted"
    CUT_SHORT = "cut_short"
    REFUSED = "refused"
    FAILED = "failed"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


UNFINISHED = (State.STOPPED, State.INTERRUPTED)
"""Asked anew when the job is resumed."""
RETRIABLE = (State.FAILED, State.UNCONFIRMED)
"""Asked anew only on request."""


def asked_anew(*, retry_failed: bool) -> tuple[State, ...]:
    """Return the states whose parts go back to waiting when a job is resumed."""
    return (*UNFINISHED, *RETRIABLE) if retry_failed else UNFINISHED


class Progress(Struct, frozen=True):
    """How many parts of a job are in each state, and what they have cost."""

    counts: dict[State, int] = {}
    cost: Cost = Cost()
    measured: int = 0
    measured_usd: float = 0.0
    """Of the complete parts whose cost is known."""

    def count(self, *states: State) -> int:
        return sum(self.counts.get(state, 0) for state in states)

    @property
    def total(self) -> int:
        return sum(self.counts.values()) - self.count(State.SKIPPED, State.HIDDEN)

    @property
    def answered(self) -> int:
        return self.count(State.COMPLETE, State.CUT_SHORT, State.REFUSED)

    def due(self, *, retry_failed: bool = False) -> int:
        """Count the parts that resuming would ask."""
        return self.count(State.WAITING, *asked_anew(retry_failed=retry_failed))


class Job(Struct, frozen=True, kw_only=True):
    """Long work as the library has it at one moment: its cap, how far it has come, and who is at it."""

    id: str = field(default_factory=new_id)
    title: str
    project_id: str | None = None
    updated_at: datetime = field(default_factory=now)
    cap_usd: float | None = None
    running: bool = False
    """Whether any process is working on it."""
    cancelled: bool = False
    problem: str = ""
    """What halted it, or what it is waiting out."""
    progress: Progress = Progress()
    budget: Budget = Budget()
    """What counts against its cap: every paid request that was made for it, broken attempts included."""

    @property
    def first_guess_usd(self) -> float | None:
        """Return what a part was expected to cost, if the prices are known."""
        return None

    @property
    def likely_part_usd(self) -> float | None:
        """Estimate the next part. The first guess gives way to what this job's parts have cost."""
        progress = self.progress
        if not progress.measured:
            return self.first_guess_usd
        mean = progress.measured_usd / progress.measured
        return mean if progress.measured >= _ENOUGH_MEASURED else max(mean, self.first_guess_usd or 0)

    def likely_usd(self, parts: int) -> float | None:
        """Estimate what so many more parts would add, as far as the cap lets them."""
        if (each := self.likely_part_usd) is None:
            return None
        room = math.inf if self.cap_usd is None else max(0, self.cap_usd - self.budget.spent_usd)
        return min(parts * each, room)

    @property
    def cost_text(self) -> str:
        """Say what it has cost, and what that probably comes to with the attempts that broke off."""
        cost, guessed = self.progress.cost, self.budget.guessed_usd
        if guessed < _WORTH_SAYING_USD:
            return str(cost)
        return f"{Cost(cost.usd, exact=False)} (probably {Cost(cost.usd + guessed)})"

    @property
    def is_held_by_cap(self) -> bool:
        likely = self.likely_part_usd or 0.0
        has_more = bool(self.progress.count(State.WAITING, *UNFINISHED))
        return not self.running and has_more and self.budget.is_used_up(Estimate(likely, likely))
