"""Makes one paid request for opinions, and works out which of them count."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from msgspec import Struct

from desktop_app.claude.opinion import Case, Excerpt, View, ask_views, estimate_views
from desktop_app.evidence.checker import CitedQuote
from desktop_app.model.catalog import model_name
from desktop_app.model.checks import Finding, Opinion, Stance, Verdict
from desktop_app.model.costs import Cost
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.pages.page import PageFile
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.pages.store import PageStore
from desktop_app.research.spending import Permit, Spending
from desktop_app.text.plain import shorten

_MOST_SECONDS = 120
"""Commands wait for opinions before they print, so a service that stalls is given up on."""
_MOST_PASSAGE_CHARACTERS = 4000
_SHORTEST_SENTENCE = 8
"""A word or a number alone is on almost any page, so finding it there shows nothing."""

LoadPages = Callable[[], Awaitable[Sequence[PageFile]]]


class Reading(Struct, frozen=True):
    """A claim that is ready to be read, with the way to its cited pages."""

    case: Case
    load_pages: LoadPages
    lacks_a_page: bool


def reading_of(
    claim: str, context: str, findings: Sequence[tuple[str, Finding]], load_pages: LoadPages
) -> Reading | None:
    """Gather a claim's passages from its findings, each with its source's title. None means no passage."""
    by_title: dict[str, list[str]] = {}
    for title, finding in findings:
        passages = by_title.setdefault(shorten(title, 200), [])
        around_quote = f"{finding.before}{finding.passage}{finding.after}" if finding.passage else ""
        for passage in (around_quote, *(sentence.text for sentence in finding.closest)):
            if passage and not any(passage in earlier for earlier in passages):
                passages.append(passage[:_MOST_PASSAGE_CHARACTERS])
    excerpts = tuple(Excerpt(title, tuple(passages)) for title, passages in by_title.items() if passages)
    if not excerpts or not claim.strip():
        return None
    lacks_a_page = any(
        finding.verdict is Verdict.UNCHECKED and not finding.closest for _, finding in findings
    )
    return Reading(Case(claim, "" if context == claim else context, excerpts), load_pages, lacks_a_page)


class OpinionReader:
    """Has claims read within the spending limit. A stance counts only if its sentence is on a cited page."""

    def __init__(self, connection: ServiceConnection, spending: Spending, pages: PageStore) -> None:
        self._connection, self._spending, self._pages = connection, spending, pages

    async def read(
        self, readings: Sequence[Reading], permit: Permit, entry_id: str | None = None
    ) -> list[Opinion]:
        """Return an opinion for each claim, with its share of the cost. One that the reply lacks is void."""
        client, catalog = await self._connection.client(), self._connection.catalog
        cases = [reading.case for reading in readings]
        try:
            async with self._spending.reserved(estimate_views(catalog, cases), permit) as reservation:
                reservation.entry_id = entry_id
                async with asyncio.timeout(_MOST_SECONDS):
                    views, charge = await ask_views(client, catalog, cases)
                reservation.charges.append(charge)
        except TimeoutError:
            raise QuotetrailError("The service took too long over the second opinion.") from None
        share = Cost(charge.cost.usd / len(cases), charge.cost.exact)
        return [
            await self._opinion(reading, view, model_name(charge.model), share)
            for reading, view in zip(readings, views, strict=True)
        ]

    async def is_on_a_page(self, sentence: str, load_pages: LoadPages) -> bool:
        if len(sentence.strip()) < _SHORTEST_SENTENCE:
            return False
        quotes = [CitedQuote(sentence, file) for file in await load_pages()]
        findings = await self._pages.checker.check_claim("", "", quotes)
        return any(finding.verdict is Verdict.FOUND for finding in findings)

    async def _opinion(self, reading: Reading, view: View | None, model: str, cost: Cost) -> Opinion:
        if view is None:
            return Opinion.void(model, cost)
        sentence = view.sentence.strip()[:_MOST_PASSAGE_CHARACTERS]
        # The rest of the claim may be on the page that we could not read, which is no evidence against it.
        is_unsettled = view.stance is Stance.PARTLY and reading.lacks_a_page
        return Opinion(
            stance=Stance.UNCLEAR if is_unsettled else view.stance,
            explanation=shorten(view.explanation, 500),
            sentence=sentence,
            counts=await self.is_on_a_page(sentence, reading.load_pages),
            model=model,
            cost=cost,
            claim=reading.case.claim,
        )
