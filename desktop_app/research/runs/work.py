"""One spell of work on a research run: the plan if it has none, or else its sections and then the report."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import TypeVar

from msgspec import structs

from desktop_app.claude.plan import ask_plan, estimate_plan, plan_in
from desktop_app.library import jobs, runs
from desktop_app.library.database import Database
from desktop_app.library.library import Library
from desktop_app.model.errors import NoBudget, OverCap, QuotetrailError
from desktop_app.model.runs.plan import ResearchRun
from desktop_app.model.runs.progress import SectionProgress
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.events import Events
from desktop_app.research.jobs.run import Run
from desktop_app.research.runs.report import Reports
from desktop_app.research.runs.sections import Sections
from desktop_app.research.spending import Permit, Spending

_LOOK_SECONDS = 0.5
"""How soon a request to stop from another process is noticed."""
_HELD_BY_CAP = "The cap left no room for every section. Raise it, and resume the run."

T = TypeVar("T")


class _Stage(Run):
    """Work on a research run that gives way when the user says so."""

    async def load(self) -> ResearchRun:
        return await self.library.read(runs.load, self.job_id)

    async def unless(self, stops: Callable[[ResearchRun], bool], step: Coroutine[None, None, T]) -> T | None:
        """Return what `step` does, or give it up and return None once the run `stops`."""
        task = asyncio.create_task(step)
        task.add_done_callback(lambda _: self.woken.set())
        try:
            while not task.done():
                self.woken.clear()
                if stops(await self.load()):
                    return None
                await self.doze(_LOOK_SECONDS)
            return task.result()
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)


class Planning(_Stage):
    """Has Claude propose the sections. That counts against the cap like the rest."""

    def __init__(
        self,
        library: Library,
        events: Events,
        run_id: str,
        connection: ServiceConnection,
        spending: Spending,
        permit: Permit,
    ) -> None:
        super().__init__(library, events, run_id)
        self._connection, self._spending, self._permit = connection, spending, permit

    async def work(self) -> None:
        await self.unless(lambda run: run.cancelled, self._propose((await self.load()).terms.brief))

    async def _propose(self, brief: str) -> None:
        client, catalog = await self._connection.client(), self._connection.catalog
        model = (await self.load()).terms.options.model
        async with self._spending.reserved(estimate_plan(catalog, model, brief), self._permit) as reservation:
            reservation.entry_id = self.job_id
            message, charge = await ask_plan(client, catalog, model, brief)
            reservation.charges.append(charge)
            title, sections = plan_in(message)

            def save(db: Database) -> None:
                runs.change_terms(db, self.job_id, sections=sections)
                if title:
                    jobs.change(db, self.job_id, title=title)

            await self.library.write(save)


class Researching(_Stage):
    """Researches the sections that are due, and writes the report if they have added anything."""

    def __init__(
        self,
        library: Library,
        events: Events,
        run_id: str,
        sections: Sections,
        reports: Reports,
        permit: Permit,
    ) -> None:
        super().__init__(library, events, run_id)
        self._sections, self._reports, self._permit = sections, reports, permit

    async def work(self) -> None:
        run, refusal = await self.load(), None
        await self._sections.take_up_checks(run)
        if not run.terms.is_wrapping_up:
            researching = self._sections.research(run, self._permit)
            refusal = await self.unless(lambda now: now.cancelled or now.terms.is_wrapping_up, researching)
        try:
            if not (await self.load()).cancelled:
                await self.unless(lambda now: now.cancelled, self._write(refusal))
        except QuotetrailError:
            await self._wrapped_up()
            raise
        await self._wrapped_up()

    async def _write(self, refusal: NoBudget | None) -> None:
        sections = await self._sections.checked(await self.load())
        held_back = _HELD_BY_CAP if isinstance(refusal, OverCap) else str(refusal or "")
        if not any(each.evidence and each.evidence.written for each in sections):
            why = _first_problem(sections) or held_back
            raise QuotetrailError(f"No section has an answer, so there is no report. {why}".strip())
        run = await self.load()
        if await self._reports.is_due(run, sections):
            await self._reports.write(run, sections, structs.replace(self._permit, kept_back_usd=0))
        if held_back:
            raise QuotetrailError(held_back)

    async def _wrapped_up(self) -> None:
        await self.library.write(runs.change_terms, self.job_id, is_wrapping_up=False)


def _first_problem(sections: list[SectionProgress]) -> str:
    problems = (answer.turn.problem for each in sections for answer in each.answers)
    return str(next(filter(None, problems), ""))
