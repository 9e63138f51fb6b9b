"""Has Claude write a memo, or one section of it, from passages of our own copies. Search is off."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec import Struct, structs

from desktop_app.library import conversations, projects
from desktop_app.library.database import Database
from desktop_app.library.library import Library
from desktop_app.model.checks import Verdict
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.costs import Cost
from desktop_app.model.errors import InvalidInput, NotInLibrary, QuotetrailError
from desktop_app.model.memos.draft_request import Gathered, draft_request, gathered_in, most_telling
from desktop_app.model.memos.memo import CitedMemo, Memo, Reference
from desktop_app.model.options import Options
from desktop_app.model.passages import Passage
from desktop_app.model.project_sources import ProjectSource, each_once, sources_in
from desktop_app.model.quotes import display_quote
from desktop_app.model.turn import Status, Turn
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.memos.memos import Memos
from desktop_app.research.memos.one_answer import OneAnswer, OnProgress
from desktop_app.research.projects.gathered import GatheredSources, room_for
from desktop_app.research.questions.asking import tidy_question
from desktop_app.research.spending import Permit
from desktop_app.system.settings import SettingsFile
from desktop_app.text.markdown.claim_ids import with_claim_ids
from desktop_app.text.markdown.merging import merged
from desktop_app.text.markdown.outline import outline_text
from desktop_app.text.markdown.runs import words_of
from desktop_app.text.markdown.tree import Document, Heading
from desktop_app.text.sentences import sentences
from desktop_app.text.spans import Span

_BEFORE_A_DRAFT = "Before Claude's draft"


class MemoDraft(Struct, frozen=True):
    """What Claude wrote, as nodes whose claims belong to the memo already."""

    nodes: Document
    cost: Cost
    problem: str = ""
    """Why it is unfinished, if it is."""


class Drafting:
    """Drafts through the spending guard. Each citation lands on the copy that its passage was read from."""

    def __init__(
        self,
        settings: SettingsFile,
        library: Library,
        connection: ServiceConnection,
        memos: Memos,
        gathered: GatheredSources,
        answers: OneAnswer,
    ) -> None:
        self._settings, self._library, self._connection = settings, library, connection
        self._memos, self._gathered, self._answers = memos, gathered, answers

    async def draft(
        self,
        memo: Memo,
        instruction: str = "",
        *,
        section: slice | None = None,
        options: Options | None = None,
        permit: Permit | None = None,
        on_progress: OnProgress | None = None,
    ) -> MemoDraft:
        """Write the memo anew from its project's evidence, or only the blocks of `section_at`.

        The old text stays as a version, and what is typed meanwhile is kept. Cancel this to stop it.
        An unfinished draft raises `QuotetrailError`, leaves the text alone, and is kept as a version.
        """
        options = options or self._settings.current.defaults
        before = memo.body
        part = None if section is None else before[section]
        claims = await self._claims_for(memo)
        words = "\n".join([instruction, memo.title, outline_text(before if part is None else part)])
        passages = await self._passages(memo, claims, words, options)
        request = draft_request(memo.title, instruction, claims, before, part)
        draft = await self.write(memo, request, passages, options, permit, on_progress)
        body = draft.nodes if section is None else _in_place_of(before, section, draft.nodes)
        if draft.problem:
            self._memos.keep_version(memo, body, "Claude's unfinished draft")
            await self._memos.settled(memo)
            raise QuotetrailError(
                f"{draft.problem} The memo is as it was, and the draft is among its versions."
            )
        self._memos.rewrite(memo, merged(before, body, memo.body), _BEFORE_A_DRAFT)
        await self._memos.settled(memo)
        return draft

    async def write(
        self,
        memo: Memo,
        request: str,
        passages: Sequence[Passage],
        options: Options,
        permit: Permit | None = None,
        on_progress: OnProgress | None = None,
    ) -> MemoDraft:
        """Have Claude write from the given passages, and insert nothing: see `Memos.append` and `replace`.

        `request` is sent as it is; `draft_request` writes a good one, and `passages_for` chooses passages.
        Raises `NoBudget`, or `QuotetrailError` if no text came.
        """
        options = structs.replace(options, search=False, read_pages=False)
        turn = Turn(question=tidy_question(request), options=options, passages=tuple(passages))
        answer = await self._answers.get(memo.id, turn, permit, on_progress)
        if not answer.written:
            raise QuotetrailError(str(turn.problem or "Claude wrote nothing. Try again."))
        ids = {}
        for claim in answer.cited_claims.values():
            cited = [
                (Reference(each.source, each.quote, each.pdf_page), answer.copy_sent(each.source))
                for each in claim.citations
            ]
            ids[claim.id] = self._memos.cite_all(memo, cited)
        nodes = _without_title(with_claim_ids(answer.written, ids), memo.title)
        return MemoDraft(nodes, turn.cost, "" if turn.status is Status.COMPLETE else str(turn.problem))

    async def passages_for(
        self, texts: Iterable[CitedAnswer], words: str, options: Options
    ) -> tuple[list[Gathered], list[Passage]]:
        """Return the claims of some answers, and the passages for a draft from those answers alone.

        Nobody has asked for this draft as such, so copies that the user supplied or signed in for stay here.
        """
        texts = list(texts)
        claims = most_telling(claim for text in texts for claim in gathered_in(text))
        sources = each_once(_without_private_copies(each) for text in texts for each in sources_in(text))
        return claims, await self._choose(sources, claims, words, options)

    async def _claims_for(self, memo: Memo) -> list[Gathered]:
        await self._memos.settled(memo)
        others = await self._library.read(_gathered_in_project, memo.project_id)
        return most_telling([*gathered_in(CitedMemo(memo)), *others])

    async def _passages(
        self, memo: Memo, claims: list[Gathered], words: str, options: Options
    ) -> list[Passage]:
        sources = each_once([*sources_in(CitedMemo(memo)), *await self._gathered.of_project(memo.project_id)])
        passages = await self._choose(sources, claims, words, options)
        if not passages:
            raise InvalidInput(
                "There is no evidence to draft from. Add answers to the memo, or sources to its project."
            )
        return passages

    async def _choose(
        self, sources: Sequence[ProjectSource], claims: list[Gathered], words: str, options: Options
    ) -> list[Passage]:
        """Choose the passages behind the claims that stand, and then the best of the rest."""
        cited = [each for claim in claims if claim.stands for each in claim.cited]
        needed: dict[str, list[Span]] = {}
        for _, check in cited:
            spans = check.finding.spans or [each.span for each in check.finding.closest[:1]]
            if check.copy and spans:
                needed.setdefault(check.copy.sha256, []).extend(spans)
        room = room_for(self._connection.catalog.info(options.model))
        passages = await self._gathered.choose(sources, words, room, needed)
        read = {each.source.key for each in passages}
        quotes: dict[str, Passage] = {}
        for citation, check in cited:  # A quote stands in for a page that we cannot send.
            quote, key = display_quote(citation.quote), citation.source.key
            is_withheld = check.copy is not None and check.copy.is_private
            if quote and key not in read and (is_withheld or check.finding.verdict is Verdict.UNCHECKED):
                source = structs.replace(citation.source, fetched=None)
                quotes[f"{key} {quote}"] = Passage(
                    source, tuple(sentences(quote)), check.copy if is_withheld else None
                )
        return [*passages, *quotes.values()]


def _gathered_in_project(db: Database, project_id: str | None) -> list[Gathered]:
    """List the claims of a project's answers. Its other memos and audited reports are not ours to send."""
    found: list[Gathered] = []
    for entry_id in projects.versions(db, project_id) if project_id else ():
        with suppress(NotInLibrary):
            conversation = conversations.load(db, entry_id)
            for turn in conversation.branch():
                found += gathered_in(CitedAnswer(conversation, turn))
    return found


def _without_private_copies(held: ProjectSource) -> ProjectSource:
    """Keep the public copies, and files that were attached to the question, which Claude has read."""
    copies = tuple(each for each in held.copies if held.source.attachment or not each.is_private)
    return structs.replace(held, copies=copies)


def _without_title(nodes: Document, title: str) -> Document:
    first = nodes[0]
    is_title = isinstance(first, Heading) and words_of(first.inlines).casefold() == title.casefold()
    return nodes[1:] if is_title and nodes[1:] else nodes


def _in_place_of(body: Document, section: slice, nodes: Document) -> Document:
    """Put a drafted section in. It keeps the analyst's heading, whatever Claude made of that."""
    heading = tuple(node for node in body[section][:1] if isinstance(node, Heading))
    if heading and isinstance(nodes[0], Heading):
        is_the_same = words_of(nodes[0].inlines).casefold() == words_of(heading[0].inlines).casefold()
        nodes = nodes[1:] if is_the_same or nodes[0].level <= heading[0].level else nodes
    return (*body[: section.start], *heading, *nodes, *body[section.stop :])
