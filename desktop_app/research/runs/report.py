"""Writes a run's report as a memo, from the evidence of its sections."""

import asyncio
import hashlib
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from desktop_app.library import annotations, memos, runs
from desktop_app.library.library import Library
from desktop_app.model.checks import NOT_CHECKED, Check
from desktop_app.model.errors import LibraryError, NotInLibrary, OverCap, QuotetrailError
from desktop_app.model.memos.draft_request import draft_request
from desktop_app.model.memos.memo import CitedMemo, Memo
from desktop_app.model.runs.plan import ResearchRun
from desktop_app.model.runs.progress import SectionProgress
from desktop_app.model.runs.requests import gaps_in, report_instruction
from desktop_app.model.standing import check_of
from desktop_app.research.memos.drafting import Drafting
from desktop_app.research.memos.memos import Memos
from desktop_app.research.spending import Permit
from desktop_app.text.markdown.tree import Document, Heading, Text

_STAND_IN = "The memo has the sections' own answers instead. Resume the run to have the report written."


class Reports:
    """Has Claude draft the report. If that fails, the memo gets the sections' answers, which cost nothing."""

    def __init__(self, library: Library, memos: Memos, drafting: Drafting) -> None:
        self._library, self._memos, self._drafting = library, memos, drafting

    async def memo_of(self, run: ResearchRun) -> Memo | None:
        """Open the report, unless none has been delivered or it has been deleted."""
        with suppress(NotInLibrary):
            if run.terms.memo_id and run.terms.report_digest and await self._memos.exists(run.terms.memo_id):
                return await self._memos.open(run.terms.memo_id)
        return None

    async def is_due(self, run: ResearchRun, sections: Sequence[SectionProgress]) -> bool:
        return run.terms.written_from != _basis(sections) or await self.memo_of(run) is None

    async def untouched(self, run: ResearchRun) -> str | None:
        """Return the id of the report if the analyst has neither edited nor reviewed it."""
        with suppress(NotInLibrary):
            await self._memos.save_all()
            memo = await self._library.read(memos.load, run.terms.memo_id or "", even_hidden=True)
            if not memo.reviews and (not memo.body or _digest(memo.body) == run.terms.report_digest):
                return memo.id
        return None

    async def write(self, run: ResearchRun, sections: Sequence[SectionProgress], permit: Permit) -> None:
        """Deliver the report. An earlier one stays as a version. Raises if Claude did not write it."""
        memo, problem = await self._memo_for(run), ""
        try:
            body = await self._drafted(memo, run, sections, permit)
        except asyncio.CancelledError:
            if not memo.body:
                await self._memos.erase(memo.id)
            raise
        except LibraryError:
            raise
        except QuotetrailError as error:
            why = "Too little of the cap is left." if isinstance(error, OverCap) else error
            problem = f"Claude did not write the report. {why}"
            if run.terms.written_from is not None and memo.body:
                raise QuotetrailError(f"{problem} The earlier one stands.") from error
            body = self._gathered(memo, sections)
        self._memos.replace(memo, (*body, *gaps_in(sections)), "Before the report was written again")
        unread = _unread_pages(memo, sections)
        memo.annotate(unread)
        digest, basis = _digest(memo.body), None if problem else _basis(sections)
        await self._memos.save_all()
        await self._library.write(runs.change_terms, run.id, written_from=basis, report_digest=digest)
        await self._library.write(annotations.put, memo.id, unread)
        await self._memos.settled(memo)
        if problem:
            raise QuotetrailError(f"{problem} {_STAND_IN}")

    async def _memo_for(self, run: ResearchRun) -> Memo:
        if run.terms.memo_id and await self._memos.exists(run.terms.memo_id):
            return await self._memos.open(run.terms.memo_id)
        memo = Memo(title=run.title, project_id=run.project_id, capture=run.terms.capture)
        await self._library.write(runs.change_terms, run.id, memo_id=memo.id, report_digest="")
        await self._memos.add(memo)
        for origin_id in (run.id, *(section.id for section in run.terms.sections)):
            await self._library.write(memos.note_origin, memo.id, origin_id)
        return memo

    async def _drafted(
        self, memo: Memo, run: ResearchRun, sections: Sequence[SectionProgress], permit: Permit
    ) -> Document:
        terms = run.terms
        words = "\n".join([terms.brief, *(each.title for each in terms.sections)])
        evidence = [each.evidence for each in sections if each.evidence]
        claims, passages = await self._drafting.passages_for(evidence, words, terms.options)
        if not passages:  # There is nothing to write from, so nothing is paid for.
            return self._gathered(memo, sections)
        request = draft_request(run.title, report_instruction(terms.brief, sections), claims, (), None)
        draft = await self._drafting.write(memo, request, passages, terms.options, permit)
        if draft.problem:
            self._memos.keep_version(memo, draft.nodes, "Claude's unfinished report")
            raise QuotetrailError(draft.problem)
        return draft.nodes

    def _gathered(self, memo: Memo, sections: Sequence[SectionProgress]) -> Document:
        body: Document = ()
        for each in sections:
            if each.evidence and (nodes := self._memos.take(memo, each.evidence)):
                body += (Heading(2, (Text(each.section.title),)), *nodes)
        return body


def _unread_pages(memo: Memo, sections: Sequence[SectionProgress]) -> dict[str, Check]:
    """Return checks that say why a page could not be read, for the citations whose quotes stood in for it."""
    answers = [each.evidence for each in sections if each.evidence]
    checks = ((cited, check_of(answer.turn, cited)) for answer in answers for cited in answer.citations)
    unread = {
        cited.source.key: check for cited, check in checks if check.copy is None and check != NOT_CHECKED
    }
    lacking = (each for each in CitedMemo(memo).citations if check_of(memo, each).copy is None)
    return {each.key: unread[each.source.key] for each in lacking if each.source.key in unread}


def _basis(sections: Sequence[SectionProgress]) -> tuple[str, ...]:
    return tuple(each.evidence.id if each.evidence else each.section.id for each in sections)


def _digest(body: Document) -> str:
    return hashlib.sha256(msgspec.json.encode(body)).hexdigest()
