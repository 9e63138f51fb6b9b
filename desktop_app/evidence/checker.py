"""Reads pages and checks claims against them, without ever holding up the caller's event loop."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from desktop_app.evidence import jobs
from desktop_app.evidence.claims.report import Examined, conclude, unread
from desktop_app.evidence.worker import Worker, WorkerLost
from desktop_app.model.checks import Finding, Reason, Unreadable, Verdict
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.pages.page import Clipping, Framing, Page, PageFile, PdfPageImage
from desktop_app.model.quotes import FROM_ANY_SOURCE

if TYPE_CHECKING:
    from desktop_app.model.memos.audit import OutsideReport

_Result = TypeVar("_Result")


class CitedQuote(Struct, frozen=True):
    """A quote, and the file in which to look for it."""

    quote: str
    """`cited_text` as received."""
    page: PageFile | Reason
    """The page, or why there is none."""
    pdf_page: int | None = None
    """The PDF page to prefer, counted from 0."""


class PreparedDocument(Struct, frozen=True):
    """An attachment in a form that the service can cite."""

    file: PageFile
    pdf_pages: int
    """0 unless it is a PDF."""


class PageChecker:
    """A frozen program must call `multiprocessing.freeze_support()` before anything else."""

    def __init__(self, *, job_seconds: float = 60, idle_seconds: float = 60) -> None:
        self._worker = Worker(job_seconds=job_seconds, idle_seconds=idle_seconds)
        self._too_slow: set[str] = set()

    def warm_up(self) -> None:
        """Start the process now, so that the first page need not wait for it."""
        self._worker.start(jobs.load_libraries)

    async def read(self, file: PageFile) -> Page:
        """Return the page's text, or raise `Unreadable`. The same bytes always give the same text."""
        return await self._run_on(file, jobs.read)

    async def check_claim(self, claim: str, question: str, cited: Sequence[CitedQuote]) -> list[Finding]:
        """Return one finding for each quote, each made in the light of all the cited pages."""
        results = [await self._examine(claim, question, each) for each in cited]
        shared = [at for at, each in enumerate(cited) if each.quote.startswith(FROM_ANY_SOURCE)]
        # A page that could not be read may be the one that holds the words.
        if any(results[at].finding.verdict is not Verdict.ABSENT for at in shared):
            for at in (at for at in shared if results[at].finding.verdict is Verdict.ABSENT):
                results[at] = await self._examine(claim, question, replace(cited[at], quote=""))
        return conclude(claim, results)

    async def read_report(self, name: str, body: bytes) -> "OutsideReport":
        """Return the text and the citations of someone's report, or raise `QuotetrailError`."""
        try:
            return await self._worker.run(jobs.read_report, name, body)
        except Unreadable as error:
            raise QuotetrailError(f"{name} could not be audited: it is damaged or too complex.") from error

    async def render_pdf_page(
        self,
        file: PageFile,
        pdf_page: int,
        spans: Sequence[tuple[int, int]],
        width: int | Framing,
        stored: tuple[int, str] | None = None,
    ) -> PdfPageImage:
        """Draw one page of a PDF. `stored` is the `Page.pdf_page_text` in which the spans count."""
        return await self._run_on(file, jobs.render, pdf_page, tuple(spans), width, stored)

    async def clip(self, file: PageFile, finding: Finding) -> Clipping | None:
        """Cut a finding's passage out of a PDF or a picture. Returns None unless its very words are there."""
        return await self._run_on(file, jobs.clip, finding)

    async def prepare_document(self, name: str, body: bytes) -> PreparedDocument:
        """Return an attachment as a PDF or as UTF-8 text.

        Raises `QuotetrailError` with the name and cause.
        """
        try:
            return PreparedDocument(*await self._worker.run(jobs.prepare, name, body))
        except Unreadable as error:
            raise QuotetrailError(f"{name} could not be read: it is damaged or too complex.") from error

    async def aclose(self) -> None:
        await self._worker.aclose()

    async def _examine(self, claim: str, question: str, cited: CitedQuote) -> Examined:
        if isinstance(cited.page, Reason):
            return unread(cited.page, claim, cited.quote)
        try:
            return await self._run_on(cited.page, jobs.examine, cited.quote, cited.pdf_page, claim, question)
        except Unreadable as error:
            return unread(error.reason, claim, cited.quote)

    async def _run_on(self, file: PageFile, job: Callable[..., _Result], *arguments: object) -> _Result:
        try:
            return await self._attempt(job, jobs.PageName(file.sha256, file.content_type), arguments)
        except jobs.UnknownPage:
            return await self._attempt(job, file, arguments)

    async def _attempt(
        self, job: Callable[..., _Result], page: jobs.PageOrName, arguments: tuple[object, ...]
    ) -> _Result:
        if page.sha256 in self._too_slow:  # Or each claim that cites it would wait as long again.
            raise Unreadable(Reason.TIMED_OUT)
        try:
            return await self._worker.run(job, page, *arguments)
        except WorkerLost as loss:
            if loss.reason is Reason.TIMED_OUT:
                self._too_slow.add(page.sha256)
            raise
