"""How a watched question, and a watched table, are asked again."""

from contextlib import suppress

from msgspec import structs

from desktop_app.library import watches
from desktop_app.library.library import Library
from desktop_app.model.batch.batch import Batch
from desktop_app.model.check_wording import unfinished_label
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.comparison import turn_asked_again
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import NotInLibrary, QuotetrailError
from desktop_app.model.ids import new_id
from desktop_app.model.jobs import State
from desktop_app.model.turn import Status, Turn, is_in_history
from desktop_app.model.watch import Watch
from desktop_app.research.batch.batches import Batches
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.jobs.answers import JobAnswers
from desktop_app.research.jobs.runner import JobRunner
from desktop_app.research.questions.ask_again import AskAgain
from desktop_app.research.questions.asking import Asking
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
        asking: Asking,
        again: AskAgain,
        checks: CheckRunner,
        answers: JobAnswers,
    ) -> None:
        self._library, self._store, self._asking, self._again = library, store, asking, again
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
        original = await self._again.original_of(answer.conversation)
        comparison = await comparison_of(original, (answer.conversation, turn)) if original else None
        return RunOutcome(run_id, comparison=comparison if comparison and comparison.has_news else None)

    async def cancel(self, watch: Watch) -> None:
        """Do nothing, since the answer stops with the task that waits for it."""

    async def _begin(self, watch: Watch, broken: CitedAnswer | None) -> CitedAnswer:
        run_id = broken.conversation.id if broken else new_id()
        await self._library.write(watches.begin_run, watch, run_id)
        permit = Permit(job_id=watch.id, quiet=True)
        if broken:
            turn = await self._asking.retry(broken.conversation, broken.turn, permit)
            return CitedAnswer(broken.conversation, turn)
        return CitedAnswer(*await self._again.ask(*await self._to_repeat(watch), permit=permit, as_id=run_id))

    async def _to_repeat(self, watch: Watch) -> tuple[Conversation, Turn]:
        """Return the last whole run, under the project and the consent that the watched question has now."""
        watched = await self._store.open(watch.conversation_id or "")
        question, last = watched.turns[watch.turn_id or ""], await self._answer_of(watch.latest_id)
        context = list(filter(is_in_history, watched.before(question)))
        # Deleting any earlier run erases the turns that were copied through it.
        if last is None or len(last.conversation.before(last.turn)) < len(context):
            return watched, question
        filed = structs.replace(last.conversation, project_id=watched.project_id, capture=watched.capture)
        return filed, last.turn

    async def _answer_of(self, run_id: str | None) -> CitedAnswer | None:
        if run_id is None or not await self._store.exists(run_id):
            return None
        conversation = await self._store.open(run_id)
        turn = turn_asked_again(conversation)
        return CitedAnswer(conversation, turn) if turn else None


class WatchedTable:
    """Each run is a batch of its own, which asks the table as it now stands, under the watch's cap."""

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
        return RunOutcome(run_id, shortfall, rows=tuple(await self._batches.changes(run_id)))

    async def cancel(self, watch: Watch) -> None:
        if pending := await self._load(watch.pending_id):
            await self._batches.cancel(pending.id)

    async def _begin(self, watch: Watch) -> str:
        watched = await self._batches.load(watch.table_id or "")
        terms, last = watched.terms, await self._load(watch.latest_id)
        plan = await self._batches.plan_again(
            watched,
            terms.options,
            queued=terms.queued,
            cap_usd=watch.cap_usd,
            capture=terms.capture,
            last_run=last,
        )
        await self._library.write(watches.begin_run, watch, plan.batch.id)
        return await self._batches.begin(plan, quiet=True)

    async def _load(self, batch_id: str | None) -> Batch | None:
        with suppress(NotInLibrary):
            return await self._batches.load(batch_id) if batch_id else None
        return None
