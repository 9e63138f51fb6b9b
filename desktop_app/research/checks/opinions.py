"""Second opinions: what a small model says after reading a claim beside its passages."""

import asyncio
from collections.abc import Sequence

from msgspec import structs

from desktop_app.claude.opinion import ask_view
from desktop_app.evidence.checker import CitedQuote
from desktop_app.model.catalog import model_name
from desktop_app.model.check_wording import check_of
from desktop_app.model.checks import Opinion, Verdict
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Claim
from desktop_app.model.errors import QuotetrailError
from desktop_app.research.annotations import AnnotationStore
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.pages.store import PageStore
from desktop_app.research.spending import Spending
from desktop_app.text.plain import shorten


class Opinions:
    """Asks for opinions, and counts one only if its sentence is on a cited page."""

    def __init__(
        self,
        connection: ServiceConnection,
        spending: Spending,
        pages: PageStore,
        annotations: AnnotationStore,
    ) -> None:
        self._connection, self._spending = connection, spending
        self._pages, self._annotations = pages, annotations

    def lacking(self, text: CitedText) -> list[Claim]:
        """List the claims that have a passage and no opinion yet."""
        without = (claim for claim in text.claims.values() if claim.id not in text.holder.opinions)
        return [claim for claim in without if _passages(text, claim)]

    async def ask(self, text: CitedText, claims: Sequence[Claim]) -> None:
        """Get an opinion on each claim. One that fails does not cost the others theirs."""
        if not all(_passages(text, claim) for claim in claims):
            raise QuotetrailError("An opinion needs a passage, and none was found for this claim.")
        await self._spending.permit()
        outcomes = await asyncio.gather(*(self._ask(text, claim) for claim in claims), return_exceptions=True)
        for outcome in outcomes:
            if outcome is not None:
                raise outcome

    async def recount(self, text: CitedText) -> None:
        """Work out which opinions of an imported text count, since a file can claim anything."""
        for claim in text.claims.values():
            if claim.id in text.holder.opinions:
                await self._keep(text, claim, text.holder.opinions[claim.id])

    async def _ask(self, text: CitedText, claim: Claim) -> None:
        client = await self._connection.client()
        view, charge = await ask_view(client, self._connection.catalog, claim.text, _passages(text, claim))
        await self._spending.record(charge)
        opinion = Opinion(
            stance=view.stance,
            explanation=shorten(view.explanation, 500),
            sentence=shorten(view.sentence, 1000),
            counts=False,
            model=model_name(charge.model),
            cost=charge.cost,
        )
        await self._keep(text, claim, opinion)

    async def _keep(self, text: CitedText, claim: Claim, opinion: Opinion) -> None:
        copies = (check_of(text.holder, each).copy for each in claim.citations)
        files = [await self._pages.file(copy) for copy in copies if copy]
        quotes = [CitedQuote(opinion.sentence, file) for file in files if file]
        findings = await self._pages.checker.check_claim("", "", quotes)
        counts = any(finding.verdict is Verdict.FOUND for finding in findings)
        await self._annotations.put(text, {claim.id: structs.replace(opinion, counts=counts)})


def _passages(text: CitedText, claim: Claim) -> list[str]:
    findings = (check_of(text.holder, citation).finding for citation in claim.citations)
    return list(
        dict.fromkeys(f"{each.before}{each.passage}{each.after}" for each in findings if each.passage)
    )
