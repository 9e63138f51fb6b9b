"""Researches the sections of a run side by side, each as a conversation with one round of fixes.

What is still to do is read from the conversations, so whoever comes after a kill asks only the rest. A fix
waits until every section has had its turn at the cap, and neither may touch what is kept for the report.
"""

import asyncio
from contextlib import suppress

from desktop_app.claude.catalog import Catalog
from desktop_app.library import recovery, runs
from desktop_app.library.library import Library
from desktop_app.library.spending import reservations
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import NoBudget, NotInLibrary, OverCap
from desktop_app.model.fix_request import fix_request
from desktop_app.model.runs.plan import ResearchRun, Section
from desktop_app.model.runs.progress import SectionProgress
from desktop_app.model.runs.requests import section_request
from desktop_app.model.turn import title_from
from desktop_app.research.attachments import load_attached_files
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.jobs.answers import JobAnswers
from desktop_app.research.questions.asking import Asking
from desktop_app.research.runs.estimates import SECTIONS_AT_ONCE, estimate_section
from desktop_app.research.spending import Permit

_LOOK_SECONDS = 0.1


class Sections:
    """Asks, checks and fixes sections, and says how far they have come."""

    def __init__(
        self,
        library: Library,
        store: ConversationStore,
        asking: Asking,
        checks: CheckRunner,
        answers: JobAnswers,
        catalog: Catalog,
    ) -> None:
        self._library, self._store, self._asking = library, store, asking
        self._checks, self._answers, self._catalog = checks, answers, catalog

    async def progress(self, run: ResearchRun) -> list[SectionProgress]:
        return [await self._progress_of(section) for section in run.terms.sections]

    async def research(self, run: ResearchRun, permit: Permit) -> NoBudget | None:
        """Do what is due, and return what held a section back, if anything. Cancel this to stop them all."""
        seats, in_order = asyncio.Semaphore(SECTIONS_AT_ONCE), asyncio.Lock()
        refusals: list[NoBudget] = []

        async def answer(section: Section) -> None:
            async with seats:
                async with in_order:
                    is_due = (await self._progress_of(section)).is_due
                    try:
                        if is_due and not refusals:
                            await self._ask(run.id, section, permit)
                    except NoBudget as refusal:
                        refusals.append(refusal)
                    had_its_turn[section.id].set()
                await self._see_through(section)
            for other in had_its_turn.values():
                await other.wait()
            async with seats:
                with suppress(NoBudget):
                    async with in_order:
                        if not refusals:
                            await self._fix(run.id, await self._progress_of(section), permit)
                await self._see_through(section)

        had_its_turn = {section.id: asyncio.Event() for section in run.terms.sections}
        tasks = [asyncio.create_task(answer(section)) for section in run.terms.sections]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await self._stop(run)
        return next(iter(refusals), None)

    async def take_up_checks(self, run: ResearchRun) -> None:
        """Start the checks that a killed process left undone."""
        await self._library.write(recovery.adopt_checks, self._library.owner, run.id)
        for each in await self.progress(run):
            for answer in each.answers:
                await self._checks.check_stored(answer)

    async def checked(self, run: ResearchRun) -> list[SectionProgress]:
        """Return the sections once their checks are done."""
        sections = await self.progress(run)
        for answer in (answer for each in sections for answer in each.answers):
            await self._checks.finished(answer.turn)
        return sections

    def cancel_checks(self, run: ResearchRun) -> None:
        for section in run.terms.sections:
            self._checks.cancel(section.id)

    async def _progress_of(self, section: Section) -> SectionProgress:
        with suppress(NotInLibrary):
            if await self._store.exists(section.id):
                return SectionProgress(section, await self._store.open(section.id))
        return SectionProgress(section)

    async def _ask(self, run_id: str, section: Section, permit: Permit) -> None:
        run = await self._with_room(run_id, permit)
        terms = run.terms
        new = Conversation(
            id=section.id,
            title=title_from(section.title),
            batch_id=run.id,
            project_id=run.project_id,
            capture=terms.capture,
        )
        files = await load_attached_files(self._library, terms.attachments)
        await self._answers.ask(new, section_request(terms.brief, section), terms.options, files, permit)

    async def _fix(self, run_id: str, section: SectionProgress, permit: Permit) -> None:
        if section.may_be_fixed and (request := fix_request(section.answers[0])):
            await self._with_room(run_id, permit)
            first, *broken = section.answers
            instead_of = broken[0].turn if broken else None
            await self._asking.ask(
                first.conversation, request, first.turn.options, instead_of=instead_of, permit=permit
            )

    async def _with_room(self, run_id: str, permit: Permit) -> ResearchRun:
        """Wait until one more request would leave the report its share, and return the run as it then is.

        The guard lets the last request pass a cap, so this one is taken to cost as much as any has so far.
        """
        while True:
            run = await self._library.read(runs.load, run_id)
            dearest = await self._library.read(reservations.dearest_of_job, run_id)
            usual = estimate_section(self._catalog, run.terms).likely_usd
            spare = run.cap_usd - run.kept_back_usd - run.budget.spent_usd - max(dearest, usual)
            if spare < 0:
                raise OverCap
            if spare >= run.budget.reserved_usd:
                permit.kept_back_usd = run.kept_back_usd
                return run
            await asyncio.sleep(_LOOK_SECONDS)

    async def _see_through(self, section: Section) -> None:
        for answer in (await self._progress_of(section)).answers:
            await self._answers.see_through(answer)

    async def _stop(self, run: ResearchRun) -> None:
        """Stop an answer that began just as its task was cancelled."""
        answers: list[CitedAnswer] = [one for each in await self.progress(run) for one in each.answers]
        for answer in answers:
            self._asking.stop(answer.turn)
            await self._asking.finished(answer.turn)
