"""One question asked for each row of a table. Every row that is asked becomes a conversation."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct, field

from desktop_app.model.batch.cells import Cell
from desktop_app.model.batch.template import fill
from desktop_app.model.check_wording import Remark
from desktop_app.model.costs import Cost
from desktop_app.model.errors import InvalidInput
from desktop_app.model.ids import new_id
from desktop_app.model.jobs import RETRIABLE, UNFINISHED, Job, State
from desktop_app.model.options import Options
from desktop_app.model.sources import Attachment
from desktop_app.model.standing import Standing
from desktop_app.model.table.columns import Column, write_request
from desktop_app.model.turn import Setup
from desktop_app.text.plain import counted, shorten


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
    declines_opinions: bool = False
    """It was begun with `--no-opinion`, which holds for whichever process goes on with it."""
    row_usd: float | None = None
    """What a row was expected to cost. None for a model whose prices are unknown."""
    question_tokens: int = 0
    attached_tokens: int = 0
    """These two are the size of the longest question, and of the attachments that every row shares."""
    again_of: str | None = None
    asked: tuple[Column, ...] = ()
    """The columns that Claude fills, which make the batch a table. `columns` are the user's own."""

    def question(self, cells: tuple[str, ...]) -> str | None:
        """Fill in the template for one row, or return None if a cell that it needs is empty."""
        values = {name: cells[at] for name, at in self.positions.items()}
        return fill(self.template, values) if all(values.values()) else None

    def subject(self, cells: tuple[str, ...]) -> str:
        """Name a row by those of its own cells that the question uses."""
        return shorten(", ".join(cells[at] for at in dict.fromkeys(self.positions.values())), 200)

    def heading_of(self, name: str) -> str:
        return next((each.heading for each in self.asked if each.name == name), name)

    def request(self, row: "Row") -> str:
        """Return what is sent for a row: its question and, in a table, the columns that are due."""
        question = self.question(row.cells) or ""
        columns = [each for each in self.asked if row.due is None or each.name in row.due]
        return write_request(question, self.subject(row.cells), columns) if columns else question


class Batch(Job, frozen=True, kw_only=True):
    """The job of asking one question for each row of a table."""

    terms: Terms

    @property
    def first_guess_usd(self) -> float | None:
        return self.terms.row_usd

    def check_idle(self) -> None:
        """Refuse a change of columns while rows are on their way, since those were sent with the old ones."""
        if self.running or self.progress.count(State.ANSWERING, State.QUEUED):
            raise InvalidInput("Rows are still being answered. Wait for them, or cancel, and then try again.")

    @property
    def detail(self) -> str:
        """Sum up the progress, as in `12 of 40 rows · running`."""
        progress = self.progress
        parts = [f"{progress.answered:,} of {counted(progress.total, 'row')}"]
        if progress.count(State.QUEUED) or self.running:
            activity = "queued" if progress.count(State.QUEUED) else "running"
            parts.append("cancelling" if self.cancelled else activity)
        elif progress.count(State.WAITING, *UNFINISHED):
            pause = "at its cap" if self.is_held_by_cap else "paused"
            parts.append("cancelled" if self.cancelled else pause)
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
    doubted: int = 0
    """How many claims are doubted and not yet decided."""
    earlier_answer: str = ""
    changes: str = ""
    figures_changed: bool = False
    """These three are for a row that was asked again."""
    values: dict[str, Cell] = {}
    """In a table, the cells that have been answered, by column."""

    @property
    def is_doubted(self) -> bool:
        return any(remark.standing is Standing.DOUBTED for remark in self.remarks)


class Row(Struct, frozen=True, kw_only=True):
    """One row of the user's table, and how far its question has come."""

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
    due: tuple[str, ...] | None = None
    """The columns that it was last put in line for. None stands for all of them."""

    @property
    def values(self) -> dict[str, Cell]:
        return self.outcome.values if self.outcome else {}

    def is_asking(self, column: str) -> bool:
        """Say whether an answer for this cell is on its way, or in line."""
        is_pending = self.state in (State.WAITING, State.QUEUED, State.ANSWERING)
        return is_pending and (self.due is None or column in self.due)

    @property
    def remark(self) -> str:
        """Say why the row has no whole answer."""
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


class RowChange(Struct, frozen=True):
    """Something that a run really says differently from the run before."""

    row: Row
    subject: str
    column: str | None
    """None in a batch without columns."""
    summary: str

    def __str__(self) -> str:
        return f"{' · '.join(filter(None, (self.subject, self.column)))}: {self.summary}"


def changes_in(terms: Terms, rows: Iterable[Row]) -> list[RowChange]:
    """List the real changes. Other wording or other sources alone are none."""
    changes = []
    for row in rows:
        found: dict[str | None, str] = {
            terms.heading_of(name): cell.change for name, cell in row.values.items() if cell.change
        }
        if not terms.asked and row.outcome and row.outcome.figures_changed:
            found[None] = row.outcome.changes
        changes += [RowChange(row, terms.subject(row.cells), *each) for each in found.items()]
    return changes


def doubted_claims(rows: Iterable[Row]) -> int:
    return sum(row.outcome.doubted for row in rows if row.outcome)


def doubts_label(rows: Iterable[Row]) -> str:
    """Count the doubted claims, as in `3 claims doubted`. It is empty if there are none."""
    count = doubted_claims(rows)
    return f"{counted(count, 'claim')} doubted" if count else ""
