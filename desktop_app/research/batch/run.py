"""What asking now and asking through the queue have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from desktop_app.library import conversations, recovery
from desktop_app.library.batch import batches, growing, row_summaries
from desktop_app.library.library import Library
from desktop_app.library.spending import reservations
from desktop_app.model.batch.batch import Batch, Row
from desktop_app.model.budget import Estimate
from desktop_app.model.checks import Review
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import NotInLibrary, OverCap, OverLimit, QuotetrailError
from desktop_app.model.table.columns import read_request
from desktop_app.model.turn import Status, Turn, title_from
from desktop_app.research.attachments import AttachedFile
from desktop_app.research.events import Events
from desktop_app.research.jobs.answers import JobAnswers
from desktop_app.research.jobs.run import Run
from desktop_app.research.spending import Permit, Reservation, Spending

HELD_BY_OTHERS = "Waiting for other work to end, since it could use up the monthly limit or the cap."
_WORTH_CACHING_TOKENS = 1_000


class Allowance(Struct, frozen=True):
    """How a batch pays for its rows."""

    spending: Spending
    permit: Permit
    row: Estimate
    """What a row was expected to cost before any had been asked."""


async def catch_up(library: Library) -> None:
    """Bring the rows of all batches in step with their conversations."""
    if await library.read(row_summaries.any_stale):
        while await library.write(row_summaries.refresh_some):
            pass


def _fullest_answer(row: Conversation) -> Turn:
    """Return the row's answer. In a table, later ones may be for a single cell."""
    first = row.branch()[0]
    whole = [each for each in row.versions(first)[::-1] if each.status is Status.COMPLETE]
    if not whole or read_request(first.question) is None:
        return first
    return max(whole, key=lambda turn: len(row.answer(turn).cells))


class BatchRun(Run):
    """Finishes the rows that a dead process left half done, and then asks the ones that are waiting."""

    def __init__(
        self,
        library: Library,
        events: Events,
        answers: JobAnswers,
        batch: Batch,
        documents: Sequence[AttachedFile],
        allowance: Allowance,
    ) -> None:
        super().__init__(library, events, batch.id)
        self.answers, self.terms, self.documents = answers, batch.terms, documents
        self.spending, self.permit, self._first_estimate = allowance.spending, allowance.permit, allowance.row
        self.halt = ""
        """Why no more rows are asked. Those that are under way are still seen through."""
        self.is_cache_cold = batch.terms.attached_tokens >= _WORTH_CACHING_TOKENS
        """Whether one row should go first, so that the others find its attachments in the cache."""

    async def work(self) -> None:
        known_usd = (await self._load()).progress.cost.usd
        await self.library.write(reservations.account_for, self.job_id, known_usd)
        await self.finish(await self.library.write(recovery.adopt_checks, self.library.owner, self.job_id))
        await self.ask_rows()
        if self.halt:
            raise QuotetrailError(self.halt)

    @abstractmethod
    async def ask_rows(self) -> None:
        """Return when no more rows may be sent, or raise what halted the batch."""

    async def current(self) -> Batch:
        """Read the batch afresh. Whatever changes after this wakes the run."""
        self.woken.clear()
        return await self._load()

    async def estimate(self, batch: Batch) -> Estimate:
        """Estimate the next row. It could cost as much as any request of the batch has."""
        likely = batch.likely_part_usd or self._first_estimate.likely_usd
        dearest = await self.library.read(reservations.dearest_of_job, self.job_id)
        return Estimate(likely, max(self._first_estimate.most_usd, dearest, likely))

    async def reserve(self, ids: Sequence[str], estimate: Estimate) -> list[Reservation] | None:
        """Reserve for as many rows as fit now. Return None if waiting would not make room for any."""
        try:
            return await self.spending.reserve_some(ids, estimate, self.permit)
        except OverCap:
            return None
        except OverLimit as refusal:
            self.halt = str(refusal)
            return None

    async def finish(self, saved: Sequence[tuple[str, str]]) -> None:
        await self.answers.finish(saved, self.permit, self._may_continue)

    async def new_conversation(self, row: Row) -> Conversation:
        conversation = Conversation(id=row.conversation_id, batch_id=self.job_id, capture=self.terms.capture)
        conversation.project_id = await self.library.read(batches.project_of, self.job_id)
        if self.terms.asked:
            conversation.title = title_from(self.terms.question(row.cells) or "")
        if row.earlier_id:
            with suppress(NotInLibrary):
                original = await self.library.read(conversations.load, row.earlier_id)
                conversation.again_of = (original.id, _fullest_answer(original).id)
        return conversation

    async def corrections_of(self, row: Row) -> dict[int, Review]:
        """Return the analyst's corrections of the cells that are about to be asked, for the new answer."""
        request = read_request(self.terms.request(row)) if row.outcome or row.earlier_id else None
        return await self.library.read(growing.corrections, row, request) if request else {}

    async def _load(self) -> Batch:
        await catch_up(self.library)
        return await self.library.read(batches.load, self.job_id)

    async def _may_continue(self) -> bool:
        return not (await self._load()).cancelled
