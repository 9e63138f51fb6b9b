"""Puts the parts together. The window and the commands each make one of these, and no part imports it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_app.library import recovery
from desktop_app.library.library import Library
from desktop_app.model.turn import Turn
from desktop_app.research.annotations import AnnotationStore
from desktop_app.research.attachments import Attachments
from desktop_app.research.checks.claims import ClaimChecker
from desktop_app.research.checks.renewal import Renewals
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.connection import DemoService, ServiceConnection
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.corrections import Corrections
from desktop_app.research.events import Events
from desktop_app.research.jobs.answers import JobAnswers
from desktop_app.research.jobs.runner import JobRunner
from desktop_app.research.listing import LibraryListing
from desktop_app.research.maintenance import Maintenance
from desktop_app.research.pages.consent import Consent
from desktop_app.research.pages.gate import DownloadGate
from desktop_app.research.pages.store import PageStore
from desktop_app.research.questions.ask_again import AskAgain
from desktop_app.research.questions.asking import Asking
from desktop_app.research.spending import GoOverLimit, Spending
from desktop_app.system.settings import Capture, Settings, SettingsFile

if TYPE_CHECKING:
    from desktop_app.research.batch.batches import Batches
    from desktop_app.research.checks.opinions import Opinions
    from desktop_app.research.checks.other_ways import OtherWays
    from desktop_app.research.checks.recheck import Rechecks
    from desktop_app.research.memos.audit import Audits
    from desktop_app.research.memos.drafting import Drafting
    from desktop_app.research.memos.finding import SourceFinder
    from desktop_app.research.memos.memos import Memos
    from desktop_app.research.pages.browser import Browser
    from desktop_app.research.pages.finder import PageFinder
    from desktop_app.research.pages.pictures import Pictures
    from desktop_app.research.projects.gathered import GatheredSources
    from desktop_app.research.projects.projects import Projects
    from desktop_app.research.runs.runs import Runs
    from desktop_app.research.sharing.sharing import Sharing
    from desktop_app.research.watches.watches import Watches


class Research:
    """Builds each part, hands it what it uses, and closes them in order.

    Parts that are slow to import, and that most runs never use, are built when they are first asked for.
    """

    def __init__(
        self,
        settings: SettingsFile,
        demo: DemoService | None = None,
        *,
        go_over_limit: GoOverLimit | None = None,
        capture: bool | None = None,
        browser: bool | None = None,
        opinions: bool | None = None,
    ) -> None:
        """With `demo`, all is saved in a throwaway folder. The last three outrank every setting."""
        self._scratch, self._wants_opinions = None, opinions
        if demo:
            from tempfile import TemporaryDirectory

            self._scratch = TemporaryDirectory(prefix="quotetrail-demo-")
            settings = SettingsFile(Path(self._scratch.name))
            settings.current = Settings(capture=Capture.ALWAYS, browser=Capture.NEVER)
        self.settings, self.is_demo = settings, demo is not None
        self.events = events = Events()
        self.library = library = Library(settings.folder, events.upgrading.emit)
        self.store = store = ConversationStore(library, events)
        self.listing = LibraryListing(library)
        self.annotations = AnnotationStore(library, events)

        self.connection = ServiceConnection(settings, demo)
        self.spending = Spending(settings, library, go_over_limit)
        self.asking = Asking(
            settings, library, store, self.connection, self.spending, events, lambda: self.gathered
        )

        self.consent = Consent(settings, store, capture, browser)
        self._gate = DownloadGate(settings, self.consent, demo)
        self.pages = PageStore(library, self._gate)
        self.attachments = Attachments(library, self.pages)
        self.claims = ClaimChecker(self.pages, self.annotations)
        self.renewals = Renewals(store, self.pages, self.claims, events)
        self.corrections = Corrections(self.annotations, self.claims)
        self.checks = CheckRunner(
            library,
            store,
            self.consent,
            self.pages,
            self.claims,
            self.annotations,
            lambda: self.opinions,
            lambda: self.other_ways,
            lambda: self.pictures,
            events,
        )

        self.again = AskAgain(
            library=library,
            events=events,
            store=store,
            connection=self.connection,
            spending=self.spending,
            asking=self.asking,
            consent=self.consent,
            pages=self.pages,
            finder=lambda: self.finder,
            claims=self.claims,
            checks=self.checks,
            annotations=self.annotations,
        )
        self.jobs = JobRunner(library, events)
        self._answers = JobAnswers(store, self.asking, self.checks, self.again)
        self.maintenance = Maintenance(
            library=library,
            events=events,
            store=store,
            asking=self.asking,
            checks=self.checks,
            jobs=self.jobs,
            resumes=(self._resume_batches, self.checks.resume, self._resume_memos),
        )

    @cached_property
    def batches(self) -> "Batches":
        from desktop_app.research.batch.batches import Batches

        return Batches(
            library=self.library,
            events=self.events,
            store=self.store,
            connection=self.connection,
            spending=self.spending,
            checks=self.checks,
            renewals=self.renewals,
            jobs=self.jobs,
            answers=self._answers,
            maintenance=self.maintenance,
        )

    @cached_property
    def memos(self) -> "Memos":
        from desktop_app.research.memos.memos import Memos

        return Memos(
            library=self.library,
            events=self.events,
            annotations=self.annotations,
            claims=self.claims,
            checks=self.checks,
            maintenance=self.maintenance,
        )

    @cached_property
    def audits(self) -> "Audits":
        from desktop_app.research.memos.audit import Audits

        return Audits(self.memos, self.pages, self.checks, self.consent)

    @cached_property
    def gathered(self) -> "GatheredSources":
        from desktop_app.research.projects.gathered import GatheredSources

        return GatheredSources(self.library, self.projects)

    @cached_property
    def drafting(self) -> "Drafting":
        from desktop_app.research.memos.drafting import Drafting
        from desktop_app.research.memos.one_answer import OneAnswer

        answers = OneAnswer(self.connection, self.spending)
        return Drafting(self.settings, self.library, self.connection, self.memos, self.gathered, answers)

    @cached_property
    def source_finder(self) -> "SourceFinder":
        from desktop_app.research.memos.finding import SourceFinder
        from desktop_app.research.memos.one_answer import OneAnswer

        answers = OneAnswer(self.connection, self.spending)
        return SourceFinder(self.memos, self.gathered, self.asking, answers, self.pages)

    @cached_property
    def projects(self) -> "Projects":
        from desktop_app.research.projects.projects import Projects

        return Projects(
            self.library,
            self.events,
            self.store,
            self.pages,
            self.attachments,
            lambda: self.finder,
            lambda memo_id: self.memos.open(memo_id),
        )

    @cached_property
    def watches(self) -> "Watches":
        from desktop_app.research.watches.subjects import WatchedQuestion
        from desktop_app.research.watches.watches import Watches

        return Watches(
            library=self.library,
            events=self.events,
            store=self.store,
            connection=self.connection,
            jobs=self.jobs,
            batches=self.batches,
            question=WatchedQuestion(
                self.library, self.store, self.asking, self.again, self.checks, self._answers
            ),
        )

    @cached_property
    def runs(self) -> "Runs":
        from desktop_app.research.runs.report import Reports
        from desktop_app.research.runs.runs import Runs
        from desktop_app.research.runs.sections import Sections

        catalog = self.connection.catalog
        return Runs(
            library=self.library,
            events=self.events,
            store=self.store,
            connection=self.connection,
            spending=self.spending,
            jobs=self.jobs,
            maintenance=self.maintenance,
            memos=self.memos,
            sections=Sections(self.library, self.store, self.asking, self.checks, self._answers, catalog),
            reports=Reports(self.library, self.memos, self.drafting),
        )

    @cached_property
    def rechecks(self) -> "Rechecks":
        from desktop_app.research.checks.recheck import Rechecks

        return Rechecks(self.pages, self.finder, self.pictures, self.claims, self.annotations)

    @cached_property
    def browser(self) -> "Browser":
        from desktop_app.research.pages.browser import Browser

        return Browser(self.settings.folder, self.events)

    @cached_property
    def finder(self) -> "PageFinder":
        from desktop_app.research.pages.finder import PageFinder

        return PageFinder(self.pages, self._gate, self.browser)

    @cached_property
    def pictures(self) -> "Pictures":
        from desktop_app.research.pages.pictures import Pictures

        pictures = Pictures(
            self.settings, self.library, self._gate, self.browser, self.pages, self.annotations, self.events
        )
        self.store.protect(pictures.is_taking)
        return pictures

    @cached_property
    def other_ways(self) -> "OtherWays":
        from desktop_app.research.checks.other_ways import OtherWays

        return OtherWays(self._gate, self.browser, self.finder, self.pages, self.pictures, self.claims)

    @cached_property
    def opinions(self) -> "Opinions":
        from desktop_app.research.checks.opinion_reader import OpinionReader
        from desktop_app.research.checks.opinions import Opinions

        reader = OpinionReader(self.connection, self.spending, self.pages)
        return Opinions(
            self.settings,
            self.library,
            self.consent,
            reader,
            self.pages,
            self.annotations,
            self._wants_opinions,
        )

    @cached_property
    def sharing(self) -> "Sharing":
        from desktop_app.research.sharing.sharing import Sharing

        return Sharing(
            self.settings,
            self.library,
            self.store,
            self.checks,
            self.rechecks,
            self.renewals,
            self.opinions,
            self.pages,
            lambda: self.memos,
        )

    async def settled(self, turn: Turn) -> None:
        """Wait until the turn has ended, its pages are checked and its second opinions are in."""
        await self.asking.finished(turn)
        await self.checks.finished(turn)

    async def pictures_taken(self) -> None:
        """Wait for the pictures that are being taken, which `close` would give up."""
        if "pictures" in vars(self):
            await self.pictures.finished()

    async def close(self) -> None:
        """Stop what is running, and save it."""
        await self.maintenance.close()
        await self.jobs.close()
        await self.again.close()
        await self.asking.close()
        await self.checks.close()
        await self.renewals.close()
        if "memos" in vars(self):
            await self.memos.close()
        if "pictures" in vars(self):
            await self.pictures.close()
        if "browser" in vars(self):
            await self.browser.close()
        await self.pages.close()
        await self.connection.close()
        await self.library.close()
        if self._scratch:
            self._scratch.cleanup()

    async def _resume_memos(self) -> None:
        if await self.library.read(recovery.has_unchecked_memos):
            await self.memos.resume()

    async def _resume_batches(self) -> None:
        if await self.library.read(recovery.has_batches_to_resume):
            await self.batches.resume()
