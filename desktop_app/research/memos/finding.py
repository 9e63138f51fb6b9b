"""Finds a source for a statement of a memo: among the saved pages at once, or on the web on request."""

import json

from msgspec import structs

from desktop_app.model.checks import Copy
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.memos.memo import CitedMemo, Memo
from desktop_app.model.passages import Passage
from desktop_app.model.project_sources import each_once, sources_in
from desktop_app.model.quotes import display_quote
from desktop_app.model.turn import Status, Turn
from desktop_app.research.memos.memos import Memos
from desktop_app.research.memos.one_answer import OneAnswer
from desktop_app.research.pages.consent import Occasion, Why
from desktop_app.research.pages.store import PageStore
from desktop_app.research.projects.gathered import GatheredSources
from desktop_app.research.questions.asking import Asking, tidy_question
from desktop_app.text.markdown.claim_ids import with_claim_ids

MOST_SUGGESTIONS = 5
_MOST_SEARCHES = 3
FIND_HEADLINE = "Find a source for this statement."


class SourceFinder:
    """Suggests passages. A suggestion is only like the statement: the check says whether it agrees."""

    def __init__(
        self, memos: Memos, gathered: GatheredSources, asking: Asking, answers: OneAnswer, pages: PageStore
    ) -> None:
        self._memos, self._gathered, self._asking = memos, gathered, asking
        self._answers, self._pages = answers, pages

    async def find_source(self, memo: Memo, statement: str) -> list[Passage]:
        """Return the closest sentences of the memo's and its project's saved pages, the best first."""
        sources = each_once([*sources_in(CitedMemo(memo)), *await self._gathered.of_project(memo.project_id)])
        return await self._gathered.closest_to(sources, statement, MOST_SUGGESTIONS)

    async def find_on_web(self, memo: Memo, statement: str) -> list[Passage]:
        """Have Claude search for the statement, which is all that is sent. It is paid for.

        Raises `NoBudget`, or `QuotetrailError` if the search failed.
        """
        options = self._asking.options_for(Conversation(project_id=memo.project_id))
        searches = min(options.max_searches, _MOST_SEARCHES)
        question = (
            f"{FIND_HEADLINE} Search the web, and cite the passages that state it or that contradict it."
            f" Answer in three sentences at most.\n\n{json.dumps(statement, ensure_ascii=False)}"
        )
        options = structs.replace(options, search=True, max_searches=searches, read_pages=False)
        turn = Turn(question=tidy_question(question), options=options)
        answer = await self._answers.get(memo.id, turn, None, None)
        if turn.status is not Status.COMPLETE and not answer.citations:
            raise QuotetrailError(str(turn.problem))
        found = (Passage(each.source, (display_quote(each.quote),)) for each in answer.citations)
        return list(dict.fromkeys(found))[:MOST_SUGGESTIONS]

    async def copy_of(self, memo: Memo, passage: Passage) -> Copy | None:
        """Return the copy that a suggestion stands in, downloading it if the memo's cited pages may be."""
        if passage.copy or not passage.source.url:
            return passage.copy
        got = await self._pages.capture(memo, passage.source.url, Occasion(Why.JUST_AGREED, CitedMemo(memo)))
        return got if isinstance(got, Copy) else None

    async def use(self, memo: Memo, claim_id: int, passage: Passage) -> int:
        """Make a statement that has no source cite a suggestion, and return its new id.

        A page from the web is downloaded first, if the memo's cited pages may be.
        """
        text, copy = CitedMemo(memo), await self.copy_of(memo, passage)
        if claim_id not in text.claims or text.claims[claim_id].citations:
            raise QuotetrailError("That statement has been changed meanwhile.")
        new_id = self._memos.cite(memo, passage.source, copy, passage.text, passage.pdf_page)
        ids = {each: each for each in text.cited_claims} | {claim_id: new_id}
        self._memos.replace(memo, with_claim_ids(text.document, ids))
        return new_id
