"""How a watched question, and a watched table, are asked again."""

from contextlib import suppress

from desktop_app.library import watches
from desktop_app.library.library import Library
from desktop_app.model.batch.batch import Batch
from desktop_app.model.check_wording import unfinished_label
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.comparison import Comparison, turn_asked_again
from desktop_app.model.errors import NotInLibrary, QuotetrailError
from desktop_app.model.ids import new_id
from desktop_app.model.jobs import State
from desktop_app.model.turn import Status
from desktop_app.model.watch import Watch
from desktop_app.research.batch.batches import Batches
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.jobs.answers import JobAnswers
from desktop_app.research.jobs.runner import JobRunner
from desktop_app.research.questions.ask_again import AskAgain
from desktop_app.research.questions.comparing import comparison_of
from desktop_app.research.spending import Permit
from desktop_app.research.watches.run import RunOutcome

_WORTH_ANOTHER_TRY = (Status.FAILED, Status.INTERRUPTED, Status.STOPPED)


class WatchedQuestion:
    """Each run is Ask again on the last whole answer."""

    def __init__(
        self,
        library: Library,
        store: ConversationStore,
        again: AskAgain,
        checks: CheckRunner,
        answers: JobAnswers,
    ) -> None:
        self._library, self._store, self._again = library, store, again
        self._checks, self._answers = checks, answers

    async def ask(self, watch: Watch) -> RunOutcome:
        answer = await self._answer_of(watch.pending_id)
        if answer and answer.turn.status not in _WORTH_ANOTHER_TRY:
            self._checks.start(answer)
        else:
            answer = await self._begin(watch, answer)
        await self._answers.see_through(answer)
        turn, run_id = answer.turn, answer.conversation.id
        why = str(turn.problem or f"{unfinished_label(turn)}.")
        if turn.status in _WORTH_ANOTHER_TRY:
            raise QuotetrailError(why)
        if turn.status is not Status.COMPLETE:
            return RunOutcome(run_id, shortfall=why)
        comparison = await self.comparison(run_id)
        return RunOutcome(run_id, has_news=bool(comparison and comparison.has_news))

    async def cancel(self, watch: Watch) -> None:
        """Do nothing, since the answer stops with the task that waits for it."""

    async def comparison(self, run_id: str) -> Comparison | None:
        """Compare a run with the answer before it, unless either has been deleted."""
        answer = await self._answer_of(run_id)
        original = await self._again.original_of(answer.conversation) if answer else None
        if answer is None or original is None:
            return None
        return await comparison_of(original, (answer.conversation, answer.turn))

    async def _begin(self, watch: Watch, broken: CitedAnswer | None) -> CitedAnswer:
        run_id = broken.conversation.id if broken else new_id()
        await self._library.write(watches.begin_run, watch, run_id)
        permit = Permit(job_id=watch.id, quiet=True)
        if broken:
            return await self._answers.retry(broken, permit)
        last = await self._answer_of(watch.latest_id)
        if last is None:
            original = await self._store.open(watch.conversation_id or "")
            last = CitedAnswer(original, original.turns[watch.turn_id or ""])
        return CitedAnswer(*await self._again.ask(last.conversation, last.turn, permit=permit, as_id=run_id))

    async def _answer_of(self, run_id: str | None) -> CitedAnswer | None:
        if run_id is None or not await self._store.exists(run_id):
            return None
        conversation = await self._store.open(run_id)
        turn = turn_asked_again(conversation)
        return CitedAnswer(conversation, turn) if turn else None


class WatchedTable:
    """Each run is a batch of its own, which asks the last whole one again under the watch's cap."""

    def __init__(self, library: Library, batches: Batches, jobs: JobRunner) -> None:
        self._library, self._batches, self._jobs = library, batches, jobs

    async def ask(self, watch: Watch) -> RunOutcome:
        if pending := await self._load(watch.pending_id):
            run_id, may_be_billed = pending.id, pending.progress.count(State.UNCONFIRMED)
            await self._batches.go_on(run_id, retry_failed=not may_be_billed, quiet=True)
        else:
            run_id = await self._begin(watch)
        await self._jobs.finished(run_id)
        batch = await self._batches.load(run_id)
        if batch.problem and not batch.is_held_by_cap:
            raise QuotetrailError(batch.problem)
        is_whole = batch.progress.answered == batch.progress.total
        shortfall = "" if is_whole else f"Not every row was answered: {batch.detail}."
        return RunOutcome(run_id, bool(await self._batches.changes(run_id)), shortfall)

    async def cancel(self, watch: Watch) -> None:
        if pending := await self._load(watch.pending_id):
            await self._batches.cancel(pending.id)

    async def _begin(self, watch: Watch) -> str:
        last = await self._load(watch.latest_id) or await self._batches.load(watch.table_id or "")
        terms = last.terms
        plan = await self._batches.plan_again(
            last, terms.options, queued=terms.queued, cap_usd=watch.cap_usd, capture=terms.capture
        )
        await self._library.write(watches.begin_run, watch, plan.batch.id)
        return await self._batches.begin(plan, quiet=True)

    async def _load(self, batch_id: str | None) -> Batch | None:
        with suppress(NotInLibrary):
            return await self._batches.load(batch_id) if batch_id else None
        return None
