"""What the user can ask for after the first check: another download, or their own copy of the page."""

from collections.abc import Iterator
from pathlib import Path

from desktop_app.evidence.content_types import local_file
from desktop_app.model.check_wording import explain_reason
from desktop_app.model.checks import Origin, Reason, Unreadable, Verdict
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation, Claim
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.ids import now
from desktop_app.model.standing import check_of
from desktop_app.research.annotations import AnnotationStore
from desktop_app.research.checks.claims import ClaimChecker
from desktop_app.research.pages.consent import Occasion, Why
from desktop_app.research.pages.finder import PageFinder
from desktop_app.research.pages.pictures import Pictures
from desktop_app.research.pages.sources import GotPage, Wanted
from desktop_app.research.pages.store import MOST_LOCAL_BYTES, PageStore
from desktop_app.system.files import read_file
from desktop_app.system.threads import in_thread


class Rechecks:
    """Gets another copy of one source on request, and checks the claims that cite it."""

    def __init__(
        self,
        pages: PageStore,
        finder: PageFinder,
        pictures: Pictures,
        claims: ClaimChecker,
        annotations: AnnotationStore,
    ) -> None:
        self._finder, self._pictures = finder, pictures
        self._pages, self._claims, self._annotations = pages, claims, annotations

    async def check_again(self, text: CitedText, cited: Citation) -> None:
        """Download the source anew. A copy that gave a verdict stays, and the new look is noted beside it."""
        source, occasion = cited.source, Occasion(Why.CLICKED, text)
        if source.url is None:
            page = await self._pages.held_copy(text.holder, source)
        else:
            has_verdict = any(verdicts != {Verdict.UNCHECKED} for _, verdicts in _citing(text, cited))
            page = await self._finder.capture(
                text.holder, Wanted.of(text, source), occasion, live=has_verdict
            )
        for claim, verdicts in _citing(text, cited):
            if verdicts == {Verdict.UNCHECKED}:
                await self._claims.check(text, claim, {source.key: page})
            else:
                await self._claims.note_recheck(text, claim, {source.key: page})
        self._pictures.start(occasion, only=source)

    async def supply_file(self, text: CitedText, cited: Citation, path: Path) -> None:
        """Check a source against the page as the user saved it from their browser."""
        claims = [claim for claim, verdicts in _citing(text, cited) if verdicts != {Verdict.FOUND}]
        if not claims:
            raise QuotetrailError(
                "Every quote from this source is in the copy that is kept, so that copy stays."
            )
        file = await in_thread(lambda: local_file(path.name, read_file(path, limit=MOST_LOCAL_BYTES)))
        try:
            await self._pages.checker.read(file)
        except Unreadable as failure:
            raise QuotetrailError(f"{path.name} was not used: {explain_reason(failure.reason)}.") from failure
        url = cited.source.url
        copy = await self._pages.keep(text.holder, url, GotPage(file, url, Origin.SUPPLIED, now()))
        for claim in claims:
            await self._claims.check(text, claim, {cited.source.key: copy})

    async def save_result(self, text: CitedText, url: str) -> None:
        """Keep a copy of a search result that was not cited."""
        copy = await self._finder.capture(text.holder, Wanted(url), Occasion(Why.CLICKED, text), live=True)
        if isinstance(copy, Reason):
            raise QuotetrailError(f"The page was not saved: {explain_reason(copy)}.")
        await self._annotations.put(text, {url: copy})

    async def redo(self, text: CitedText) -> None:
        """Work out the later looks of an imported text from its copies, since a file can claim anything."""
        for claim in text.claims.values():
            for citation in claim.citations:
                recheck = check_of(text.holder, citation).recheck
                if recheck and recheck.copy:
                    await self._claims.note_recheck(
                        text, claim, {citation.source.key: recheck.copy}, recheck.at
                    )


def _citing(text: CitedText, cited: Citation) -> Iterator[tuple[Claim, set[Verdict]]]:
    """Yield each claim that cites the same source, with the verdicts on its quotes from there."""
    for claim in text.claims.values():
        citations = [each for each in claim.citations if each.source.key == cited.source.key]
        if citations:
            yield claim, {check_of(text.holder, each).finding.verdict for each in citations}
