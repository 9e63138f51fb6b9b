"""What asking now and asking through the queue have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress

from desktop_app.library import conversations, recovery
from desktop_app.library.batch import batches, row_summaries
from desktop_app.library.library import Library
from desktop_app.model.batch import Batch, Row
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import NotInLibrary
from desktop_app.research.attachments import AttachedFile
from desktop_app.research.events import Events
from desktop_app.research.jobs.answers import JobAnswers
from desktop_app.research.jobs.run import Run
from desktop_app.research.spending import Permit


async def catch_up(library: Library) -> None:
    """Bring the rows of all batches in step with their conversations."""
    if await library.read(row_summaries.any_stale):
        while await library.write(row_summaries.refresh_some):
            pass


class BatchRun(Run):
    """Finishes the rows that a dead process left half done, and then asks the ones that are waiting."""

    def __init__(
        self,
        library: Library,
        events: Events,
        answers: JobAnswers,
        batch: Batch,
        documents: Sequence[AttachedFile],
        permit: Permit,
    ) -> None:
        super().__init__(library, events, batch.id)
        self.answers, self.terms, self.documents, self.permit = answers, batch.terms, documents, permit

    async def work(self) -> None:
        await self.finish(await self.library.write(recovery.adopt_checks, self.library.owner, self.job_id))
        await self.ask_rows()

    @abstractmethod
    async def ask_rows(self) -> None:
        """Return when no more rows may be sent, or raise what halted the batch."""

    async def current(self) -> Batch:
        """Read the batch afresh. Whatever changes after this wakes the run."""
        self.woken.clear()
        return await self._load()

    async def finish(self, saved: Sequence[tuple[str, str]]) -> None:
        await self.answers.finish(saved, self.permit, self._may_continue)

    async def new_conversation(self, row: Row) -> Conversation:
        conversation = Conversation(id=row.conversation_id, batch_id=self.job_id, capture=self.terms.capture)
        if row.earlier_id:
            with suppress(NotInLibrary):
                original = await self.library.read(conversations.load, row.earlier_id)
                conversation.again_of = (original.id, original.branch()[0].id)
        return conversation

    async def _load(self) -> Batch:
        await catch_up(self.library)
        return await self.library.read(batches.load, self.job_id)

    async def _may_continue(self) -> bool:
        batch = await self._load()
        is_spent = batch.cap_usd is not None and batch.progress.cost.usd >= batch.cap_usd
        return not batch.cancelled and not is_spent
