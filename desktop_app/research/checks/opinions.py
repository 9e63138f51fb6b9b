"""Second opinions: what a small model says after reading the claims of a text beside their passages.

A claim that was in a paid request keeps an opinion for good, even if the reply had nothing on it or its words
have changed since. Such an opinion is void: it shows nowhere, but it holds its share of the cost, and it is
why nothing but a click sends that claim again.
"""

import asyncio
from collections.abc import Sequence
from functools import partial

from msgspec import structs

from desktop_app.claude.opinion import share_out
from desktop_app.library import runs, watches
from desktop_app.library.batch import batches
from desktop_app.library.library import Library
from desktop_app.model.checks import Copy, Opinion
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.claims import Claim
from desktop_app.model.costs import total_cost
from desktop_app.model.errors import LibraryError, QuotetrailError
from desktop_app.model.pages.page import PageFile
from desktop_app.model.runs.progress import is_part_of_run
from desktop_app.model.standing import check_of, opinion_of
from desktop_app.model.turn import Status, Turn
from desktop_app.research.annotations import AnnotationStore
from desktop_app.research.checks.opinion_reader import OpinionReader, Reading, reading_of
from desktop_app.research.pages.consent import Consent
from desktop_app.research.pages.store import PageStore
from desktop_app.research.spending import Permit
from desktop_app.system.settings import SettingsFile


class Opinions:
    """Decides which claims are sent for an opinion, and keeps what comes back."""

    def __init__(
        self,
        settings: SettingsFile,
        library: Library,
        consent: Consent,
        reader: OpinionReader,
        pages: PageStore,
        annotations: AnnotationStore,
        override: bool | None,
    ) -> None:
        """`override` comes from the command line, and outranks the setting."""
        self._settings, self._consent, self._override = settings, consent, override
        self.reader, self._pages, self._annotations = reader, pages, annotations
        self._library = library
        self.failure = ""
        """Why opinions that nobody waited for last failed to come, if they did."""
        self._requests: dict[tuple[str, int], asyncio.Event] = {}
        """What is set when the request that a claim is in has ended, by the ids of its text and itself."""

    def is_automatic(self, text: CitedText) -> bool:
        """Say whether the text gets opinions as soon as its pages are checked."""
        holder = text.holder
        if isinstance(holder, Turn) and holder.status is Status.STOPPED:
            return False
        if self._override is not None:
            return self._override
        is_our_answer = isinstance(holder, Turn) and not holder.is_imported
        is_downloading = bool(self._consent.choice_for(text.filed_in))
        return self._settings.current.opinions and is_our_answer and is_downloading

    def lacking(self, text: CitedText) -> list[Claim]:
        """List the claims that have a passage and no opinion to show."""
        without = (claim for claim in text.claims.values() if opinion_of(text.holder, claim.id) is None)
        return [claim for claim in without if self._reading(text, claim)]

    async def ask(self, text: CitedText, claims: Sequence[Claim]) -> None:
        """Get the opinions that the user has asked for, whatever copies their passages come from."""
        if not all(self._reading(text, claim) for claim in claims):
            raise QuotetrailError("An opinion needs a passage, and none was found for this claim.")
        await self._ask(text, claims, Permit())
        if claims and not any(opinion_of(text.holder, claim.id) for claim in claims):
            raise QuotetrailError("The model gave no opinion that could be read.")

    async def ask_unprompted(self, text: CitedText) -> None:
        """Get opinions on the claims that were never sent. If that fails, their checks stand alone."""
        unsent = [claim for claim in text.claims.values() if claim.id not in text.holder.opinions]
        if not self._override:
            unsent = _without_private(text, unsent)
        try:
            permit, is_declined = await self._terms_of_job(text)
            permit.quiet = not self._override  # `--opinion` is a request, so `--over-limit` covers it.
            if self._override or not is_declined:
                await self._ask(text, unsent, permit)
        except LibraryError:
            raise
        except QuotetrailError as error:
            self.failure = str(error)

    async def recount(self, text: CitedText) -> None:
        """Work out which opinions of an imported text count, since a file can claim anything."""
        for claim in text.claims.values():
            if opinion := text.holder.opinions.get(claim.id):
                counts = await self.reader.is_on_a_page(opinion.sentence, partial(self._files, text, claim))
                await self._annotations.put(text, {claim.id: structs.replace(opinion, counts=counts)})

    async def _terms_of_job(self, text: CitedText) -> tuple[Permit, bool]:
        """Return whose cap the opinions count against, and whether that job does without them."""
        is_answer = isinstance(text, CitedAnswer)
        if run := await self._library.read(runs.holding, text.filed_in.id):
            if isinstance(text, CitedAnswer) and is_part_of_run(text.turn):
                permit = Permit(job_id=run.id, kept_back_usd=run.kept_back_usd, quiet=True)
                return permit, run.terms.declines_opinions
            return Permit(job_id=run.id if run.running and not is_answer else None, quiet=True), False
        if watch_id := await self._library.read(watches.working_on, text.filed_in.id):
            return Permit(job_id=watch_id, quiet=True), False
        job_id = _job_of(text)
        is_declined = job_id and (await self._library.read(batches.load, job_id)).terms.declines_opinions
        return Permit(job_id=job_id, quiet=True), bool(is_declined)

    async def _ask(self, text: CitedText, claims: Sequence[Claim], permit: Permit) -> None:
        """Send the claims that are in no request yet, and wait for those that are."""
        keys = {claim.id: (text.id, claim.id) for claim in claims}
        under_way = {self._requests[key] for key in keys.values() if key in self._requests}
        readings = {
            claim.id: reading
            for claim in claims
            if keys[claim.id] not in self._requests and (reading := self._reading(text, claim))
        }
        ended = asyncio.Event()
        self._requests |= {keys[claim_id]: ended for claim_id in readings}
        try:
            listed = list(readings.items())
            for positions in share_out([reading.case for reading in readings.values()]):
                await self._read(text, dict(listed[each] for each in positions), permit)
        finally:
            for claim_id in readings:
                del self._requests[keys[claim_id]]
            ended.set()
        for request in under_way:
            await request.wait()

    async def _read(self, text: CitedText, readings: dict[int, Reading], permit: Permit) -> None:
        opinions = await self.reader.read(list(readings.values()), permit, text.filed_in.id)
        kept = {
            claim_id: _kept(text, claim_id, opinion)
            for claim_id, opinion in zip(readings, opinions, strict=True)
        }
        await self._annotations.put(text, kept)

    def _reading(self, text: CitedText, claim: Claim) -> Reading | None:
        findings = [(each.source.title, check_of(text.holder, each).finding) for each in claim.citations]
        return reading_of(claim.text, claim.statement, findings, partial(self._files, text, claim))

    async def _files(self, text: CitedText, claim: Claim) -> list[PageFile]:
        files = [await self._pages.file(copy) for copy in _copies(text, claim)]
        return [file for file in files if file]


def _kept(text: CitedText, claim_id: int, new: Opinion) -> Opinion:
    """Return what to keep of a new opinion, with the cost of all that the claim has had."""
    earlier, claim = text.holder.opinions.get(claim_id), text.claims.get(claim_id)
    cost = total_cost([new.cost, earlier.cost]) if earlier else new.cost
    if new.is_void or claim is None or claim.text != new.claim:
        new = earlier or Opinion.void(new.model, cost)
    return structs.replace(new, cost=cost)


def _job_of(text: CitedText) -> str | None:
    """Return the batch whose cap the opinions count against. A row's follow-ups are no part of it."""
    if isinstance(text, CitedAnswer) and text.turn.parent_id is None:
        return text.conversation.batch_id
    return None


def _copies(text: CitedText, claim: Claim) -> list[Copy]:
    copies = (check_of(text.holder, citation).copy for citation in claim.citations)
    return list(dict.fromkeys(copy for copy in copies if copy))


def _without_private(text: CitedText, claims: Sequence[Claim]) -> list[Claim]:
    """Leave out the claims that would send a private copy, or a correction anywhere in their sentence."""
    corrected = [claim.statement for claim in text.claims.values() if claim.correction]
    return [
        claim
        for claim in claims
        if not any(claim.statement in each or each in claim.statement for each in corrected)
        and not any(copy.is_private for copy in _copies(text, claim))
    ]
