"""What the user does with a research run: plan, start, stop, resume and delete it."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec import structs

from desktop_app.claude.plan import estimate_plan
from desktop_app.library import erasing, runs
from desktop_app.library.library import Library
from desktop_app.model.budget import check_cap_can_be_kept
from desktop_app.model.costs import Cost
from desktop_app.model.errors import InvalidInput, RunningElsewhere
from desktop_app.model.memos.memo import Memo
from desktop_app.model.runs.plan import ResearchRun, RunTerms, Section, tidy_brief, tidy_plan
from desktop_app.model.runs.progress import SectionProgress
from desktop_app.research.attachments import AttachedFile, check_room
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.jobs.runner import JobRunner
from desktop_app.research.maintenance import Maintenance
from desktop_app.research.memos.memos import Memos
from desktop_app.research.questions.estimating import guess_tokens
from desktop_app.research.runs import estimates
from desktop_app.research.runs.report import Reports
from desktop_app.research.runs.sections import Sections
from desktop_app.research.runs.work import Planning, Researching
from desktop_app.research.spending import Permit, Spending
from desktop_app.text.plain import one_line
from desktop_app.text.titles import short_title


def with_files(terms: RunTerms, files: Sequence[AttachedFile]) -> RunTerms:
    """Return the terms of a run whose sections are all sent these files, so that estimates count them."""
    attachments = tuple(each.attachment for each in files)
    return structs.replace(terms, attachments=attachments, attached_tokens=guess_tokens(files))


class Runs:
    """Turns briefs into jobs. `JobRunner` claims, caps and cancels them, and says when they have finished."""

    def __init__(
        self,
        *,
        library: Library,
        events: Events,
        store: ConversationStore,
        connection: ServiceConnection,
        spending: Spending,
        jobs: JobRunner,
        maintenance: Maintenance,
        memos: Memos,
        sections: Sections,
        reports: Reports,
    ) -> None:
        self._library, self._events, self._store = library, events, store
        self._connection, self._spending, self._jobs = connection, spending, jobs
        self._maintenance, self._memos, self._sections, self._reports = maintenance, memos, sections, reports

    def check(self, terms: RunTerms, cap_usd: float, files: Sequence[AttachedFile] = ()) -> None:
        """Raise `InvalidInput` for what could never work, before anything is saved or spent."""
        tidy_brief(terms.brief)
        terms.options.check()
        catalog = self._connection.catalog
        check_room(files, catalog.info(terms.options.model))
        check_cap_can_be_kept(cap_usd, has_prices=catalog.prices(terms.options.model, 0) is not None)
        least = math.ceil(100 * 2 * estimates.estimate_section(catalog, terms).likely_usd) / 100
        if cap_usd < least:
            raise InvalidInput(f"The cap is too low for a section and a report. Give at least {Cost(least)}.")

    async def add(
        self,
        terms: RunTerms,
        cap_usd: float,
        project_id: str | None = None,
        files: Sequence[AttachedFile] = (),
    ) -> ResearchRun:
        """Save a run, and spend nothing yet. Without a key, nothing is saved."""
        terms, catalog = with_files(terms, files), self._connection.catalog
        self.check(terms, cap_usd, files)
        await self._connection.client()
        terms = structs.replace(
            terms,
            brief=tidy_brief(terms.brief),
            sections=tidy_plan(terms.sections),
            report_usd=estimates.estimate_report(catalog, terms.options).most_usd,
        )
        run = ResearchRun(title=short_title(terms.brief), terms=terms, cap_usd=cap_usd, project_id=project_id)
        await self._library.write(runs.add, run, [each.file for each in files])
        self._events.library_changed.emit()
        return await self.load(run.id)

    async def load(self, run_id: str) -> ResearchRun:
        return await self._library.read(runs.load, one_line(run_id))

    async def listed(self) -> list[ResearchRun]:
        return await self._library.read(runs.newest)

    async def holding(self, entry_id: str) -> ResearchRun | None:
        """Find the run of which a conversation is a section, or a memo the report."""
        return await self._library.read(runs.holding, entry_id)

    async def progress(self, run: ResearchRun) -> list[SectionProgress]:
        return await self._sections.progress(run)

    async def report(self, run: ResearchRun) -> Memo | None:
        return await self._reports.memo_of(run)

    async def is_report_due(self, run: ResearchRun, sections: Sequence[SectionProgress]) -> bool:
        return await self._reports.is_due(run, sections)

    def likely_usd(self, terms: RunTerms, sections: int) -> float:
        """Estimate so many more sections, with their fixes and the report."""
        return estimates.likely_usd(self._connection.catalog, terms, sections)

    def fair_cap(self, terms: RunTerms) -> float:
        return estimates.fair_cap(self._connection.catalog, terms)

    async def propose(self, run_id: str) -> None:
        """Begin to have Claude plan a run that has no sections."""
        terms = (await self.load(run_id)).terms
        likely = estimate_plan(self._connection.catalog, terms.options.model, terms.brief).likely_usd
        permit = await self._spending.permit(likely, job_id=run_id)
        planning = Planning(self._library, self._events, run_id, self._connection, self._spending, permit)
        await self._jobs.start(planning)

    async def set_plan(self, run_id: str, sections: Iterable[Section]) -> None:
        """Save the analyst's plan, for a run that is at rest."""
        if (await self.load(run_id)).running:
            raise InvalidInput("Pause the run before you change its plan.")
        await self._library.write(runs.change_terms, run_id, sections=tidy_plan(sections))
        self._events.library_changed.emit()

    async def set_cap(self, run_id: str, cap_usd: float) -> None:
        self.check((await self.load(run_id)).terms, cap_usd)
        await self._jobs.set_cap(run_id, cap_usd)

    async def go_on(self, run_id: str) -> None:
        """Start or resume a run. A section that has its answer is never asked again."""
        await self._store.refresh()  # It settles what a killed process left.
        run = await self.load(run_id)
        if not run.terms.sections:
            raise InvalidInput("The plan has no sections yet.")
        due = sum(each.is_due for each in await self.progress(run))
        likely = min(self.likely_usd(run.terms, due), max(run.cap_usd - run.budget.spent_usd, 0))
        await self._connection.client()
        permit = await self._spending.permit(likely, job_id=run.id) if due else Permit(job_id=run.id)
        await self._spending.settle_abandoned()
        work = Researching(self._library, self._events, run.id, self._sections, self._reports, permit)
        await self._jobs.start(work)

    async def write_now(self, run_id: str) -> None:
        """Stop the sections, in whichever process, and have the report written from what there is."""
        await self._store.refresh()
        if not (await self.load(run_id)).terms.sections:
            raise InvalidInput("The plan has no sections yet.")
        await self._library.write(runs.change_terms, run_id, is_wrapping_up=True)
        self._events.library_changed.emit()
        with suppress(RunningElsewhere):
            if not (await self.load(run_id)).running:
                await self.go_on(run_id)

    async def hide(self, run_id: str) -> None:
        """Stop a run and take it off the list, in a way that `unhide` undoes until it is deleted."""
        async with self._jobs.halted(run_id):
            run = await self.load(run_id)
            self._sections.cancel_checks(run)
            await self._library.write(erasing.hide_batch, run_id, self._library.owner.id)
        if memo_id := await self._reports.untouched(run):
            await self._memos.hide(memo_id)
        await self._store.refresh(force=True)

    async def unhide(self, run_id: str) -> None:
        await self._library.write(erasing.unhide_batch, run_id)
        if memo_id := await self._reports.untouched(await self.load(run_id)):
            await self._memos.unhide(memo_id)
        await self._store.refresh(force=True)

    async def keeps_report(self, run_id: str) -> bool:
        """Say whether the report of a hidden run is still there, since the analyst has worked on it."""
        run = await self._library.read(runs.load, run_id, even_hidden=True)
        return await self._reports.memo_of(run) is not None

    async def delete(self, run_id: str) -> bool:
        """Delete a run and its sections for good. The report goes too, unless the analyst has worked on it.

        Return False if traces are left for a later scrub.
        """
        await self._library.read(runs.load, run_id, even_hidden=True)
        async with self._jobs.halted(run_id):
            run = await self._library.read(runs.load, run_id, even_hidden=True)
            self._sections.cancel_checks(run)
            await self._library.write(erasing.erase_batch, run_id)
        await self._store.refresh(force=True)
        if memo_id := await self._reports.untouched(run):
            await self._memos.erase(memo_id)
        return await self._maintenance.scrub()
