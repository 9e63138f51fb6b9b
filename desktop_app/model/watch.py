"""A question or a table that is asked again each day, week or month."""

from calendar import monthrange
from datetime import date, timedelta
from enum import StrEnum

from msgspec import Struct, field

from desktop_app.model.costs import Cost
from desktop_app.model.ids import new_id
from desktop_app.text.plain import date_label


class Every(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"

    def after(self, day: date) -> date:
        if self is not Every.MONTH:
            return day + timedelta(1 if self is Every.DAY else 7)
        year, month = divmod(day.year * 12 + day.month, 12)
        return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))

    def next_after(self, due: date, today: date) -> date:
        """Keep the rhythm of `due`, and skip the runs that were missed: one run makes up for them all."""
        while due <= today:
            due = self.after(due)
        return due


class Watch(Struct, frozen=True, kw_only=True):
    """What is watched and how often. It holds no text of its own, so deleting its subject leaves none."""

    id: str = field(default_factory=new_id)
    conversation_id: str | None = None
    turn_id: str | None = None
    table_id: str | None = None
    every: Every
    cap_usd: float
    """For each run."""
    due_on: date | None
    """A day, so that a scheduler's hour does not matter. None while paused, as after a restore."""
    latest_id: str | None = None
    """The conversation or table of the last whole run, which the next is compared with."""
    pending_id: str | None = None
    """That of the run under way. It is chosen beforehand, so a killed run is found and not paid for twice."""
    news_id: str | None = None
    """That of the last run with a real change, until the user has looked at it."""
    title: str = ""
    running: bool = False
    problem: str = ""

    def is_due(self, today: date) -> bool:
        return self.due_on is not None and self.due_on <= today

    @property
    def detail(self) -> str:
        """Sum it up, as in `every week · up to $1.50 a run · next on 11 Jan 2027`."""
        state = f"next on {date_label(self.due_on)}" if self.due_on else "paused"
        return (
            f"every {self.every} · up to {Cost(self.cap_usd)} a run · {'running' if self.running else state}"
        )
