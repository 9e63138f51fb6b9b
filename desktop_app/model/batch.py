"""One question asked for each row of a table. Every row that is asked becomes a conversation."""

import math
from datetime import datetime
from enum import StrEnum

from msgspec import Struct, field

from desktop_app.model.check_wording import Remark, Standing
from desktop_app.model.costs import Cost
from desktop_app.model.ids import new_id, now
from desktop_app.model.options import Options
from desktop_app.model.template import fill
from desktop_app.model.turn import Attachment, Setup
from desktop_app.text.plain import counted

MOST_ROWS = 10_000
_ENOUGH_MEASURED = 5
_GUESS_MARGIN, _MEASURED_MARGIN = 3.0, 1.5
"""How many times its likely cost is set aside for a row in flight, before and after some are measured."""


class State(StrEnum):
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
"""Asked anew when the batch is resumed."""
RETRIABLE = (State.FAILED, State.UNCONFIRMED)
"""Asked anew only on request."""


class Terms(Struct, frozen=True, kw_only=True):
    """What every row of a batch is asked with."""

    template: str
    columns: tuple[str, ...]
    positions: dict[str, int]
    """The column that each name in the template stands for."""
    options: Options
    attachments: tuple[Attachment, ...] = ()
    queued: bool = False
    capture: bool | None = None
    row_usd: float | None = None
    """What a row was expected to cost. None for a model whose prices are unknown."""
    again_of: str | None = None

    def question(self, cells: tuple[str, ...]) -> str | None:
        """None if a cell that it needs is empty."""
        values = {name: cells[at] for name, at in self.positions.items()}
        return fill(self.template, values) if all(values.values()) else None


class Progress(Struct, frozen=True):
    counts: dict[State, int] = {}
    cost: Cost = Cost()
    unpriced: int = 0
    """Rows that have ended, and cost more than is known."""
    measured: int = 0
    measured_usd: float = 0.0
    """Of the complete rows whose cost is known."""

    def count(self, *states: State) -> int:
        return sum(self.counts.get(state, 0) for state in states)

    @property
    def total(self) -> int:
        return sum(self.counts.values()) - self.count(State.SKIPPED, State.HIDDEN)

    @property
    def answered(self) -> int:
        return self.count(State.COMPLETE, State.CUT_SHORT, State.REFUSED)


class Batch(Struct, frozen=True, kw_only=True):
    id: str = field(default_factory=new_id)
    title: str
    updated_at: datetime = field(default_factory=now)
    terms: Terms
    cap_usd: float | None = None
    running: bool = False
    """In any process."""
    cancelled: bool = False
    problem: str = ""
    """What halted it, or what it is waiting out."""
    progress: Progress = Progress()

    @property
    def likely_row_usd(self) -> float | None:
        """The first guess gives way to what this batch's rows have cost."""
        progress = self.progress
        if not progress.measured:
            return self.terms.row_usd
        mean = progress.measured_usd / progress.measured
        return mean if progress.measured >= _ENOUGH_MEASURED else max(mean, self.terms.row_usd or 0)

    def likely_usd(self, rows: int) -> float | None:
        """What so many more rows would add, as far as the cap lets them."""
        if (each := self.likely_row_usd) is None:
            return None
        room = math.inf if self.cap_usd is None else max(0, self.cap_usd - self.progress.cost.usd)
        return min(rows * each, room)

    def room(self) -> int:
        """How many more rows the cap lets us send now."""
        progress, likely = self.progress, self.likely_row_usd
        if self.cap_usd is None or not likely:
            return MOST_ROWS
        left = (
            self.cap_usd
            - progress.cost.usd
            - likely * (progress.unpriced + progress.count(State.UNCONFIRMED))
        )
        in_flight = progress.count(State.ANSWERING, State.QUEUED)
        margin = _MEASURED_MARGIN if progress.measured >= _ENOUGH_MEASURED else _GUESS_MARGIN
        fitting = int(min(left / (likely * margin), MOST_ROWS)) - in_flight
        return max(fitting, int(left >= likely and not in_flight))  # The last few go one at a time.

    @property
    def is_held_by_cap(self) -> bool:
        return not self.running and bool(self.progress.count(State.WAITING, *UNFINISHED)) and not self.room()

    @property
    def detail(self) -> str:
        """`12 of 40 rows · running`."""
        progress = self.progress
        parts = [f"{progress.answered:,} of {counted(progress.total, 'row')}"]
        if progress.count(State.QUEUED) or self.running:
            activity = "queued" if progress.count(State.QUEUED) else "running"
            parts.append("cancelling" if self.cancelled else activity)
        elif progress.count(State.WAITING, *UNFINISHED):
            parts.append("cancelled" if self.cancelled else "at its cap" if self.is_held_by_cap else "paused")
        parts += [f"{progress.count(state):,} {state}" for state in RETRIABLE if progress.count(state)]
        return " · ".join(parts)


class BatchSummary(Struct, frozen=True):
    """A line of the library list."""

    id: str
    title: str
    updated_at: datetime
    detail: str


class RowSummary(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What the grid shows of a row's conversation. It can always be derived again."""

    answer: str = ""
    problem: str = ""
    sites: tuple[str, ...] = ()
    remarks: tuple[Remark, ...] = ()
    earlier_answer: str = ""
    changes: str = ""
    figures_changed: bool = False
    """These three are for a row that was asked again."""

    @property
    def is_doubted(self) -> bool:
        return any(remark.standing is Standing.DOUBTED for remark in self.remarks)


class Row(Struct, frozen=True, kw_only=True):
    position: int
    cells: tuple[str, ...]
    conversation_id: str = field(default_factory=new_id)
    """Chosen in advance. The conversation exists once the row has an `outcome`."""
    earlier_id: str | None = None
    """The conversation that this row asks again."""
    state: State = State.WAITING
    cost: Cost = Cost()
    outcome: RowSummary | None = None
    revision: int = 0

    @property
    def remark(self) -> str:
        """Why it has no whole answer."""
        if self.state is State.SKIPPED:
            return "A cell that the question needs is empty."
        if self.state is State.UNCONFIRMED:
            return (
                "The service never confirmed this request. It may have been billed, so it was not sent again."
            )
        is_pending = self.state in (State.WAITING, State.QUEUED)
        return self.outcome.problem if self.outcome and not is_pending else ""


class Submission(Struct, frozen=True, kw_only=True):
    """Rows that went to the service's queue together."""

    id: str = field(default_factory=new_id)
    sent_at: datetime
    setup: Setup
    service_id: str = ""
