"""Long work that is done in parts, each a paid question. A batch is a job whose parts are rows."""

import math
from datetime import datetime
from enum import StrEnum

from msgspec import Struct, field

from desktop_app.model.costs import Cost
from desktop_app.model.ids import new_id, now

MOST_PARTS = 10_000
_ENOUGH_MEASURED = 5
_GUESS_MARGIN, _MEASURED_MARGIN = 3.0, 1.5
"""How many times its likely cost is set aside for a part in flight, before and after some are measured."""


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
    unpriced: int = 0
    """Parts that have ended, and cost more than is known."""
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
    updated_at: datetime = field(default_factory=now)
    cap_usd: float | None = None
    running: bool = False
    """Whether any process is working on it."""
    cancelled: bool = False
    problem: str = ""
    """What halted it, or what it is waiting out."""
    progress: Progress = Progress()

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
        room = math.inf if self.cap_usd is None else max(0, self.cap_usd - self.progress.cost.usd)
        return min(parts * each, room)

    def room(self) -> int:
        """Count how many more parts the cap lets us send now."""
        progress, likely = self.progress, self.likely_part_usd
        if self.cap_usd is None or not likely:
            return MOST_PARTS
        left = (
            self.cap_usd
            - progress.cost.usd
            - likely * (progress.unpriced + progress.count(State.UNCONFIRMED))
        )
        in_flight = progress.count(State.ANSWERING, State.QUEUED)
        margin = _MEASURED_MARGIN if progress.measured >= _ENOUGH_MEASURED else _GUESS_MARGIN
        fitting = int(min(left / (likely * margin), MOST_PARTS)) - in_flight
        return max(fitting, int(left >= likely and not in_flight))  # The last few go one at a time.

    @property
    def is_held_by_cap(self) -> bool:
        return not self.running and bool(self.progress.count(State.WAITING, *UNFINISHED)) and not self.room()
