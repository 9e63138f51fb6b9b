"""Making, opening, editing and arranging memos."""

import asyncio
from collections.abc import Collection, Iterable
from contextlib import suppress

from msgspec import structs

from desktop_app.library import erasing, memos
from desktop_app.library.library import Library
from desktop_app.library.memos import MemoSnapshot
from desktop_app.library.pages import copies
from desktop_app.model.checks import NOT_CHECKED, Check, Copy, Decision
from desktop_app.model.cited_text import CitedText
from desktop_app.model.conversation import Summary
from desktop_app.model.errors import LibraryError
from desktop_app.model.memos.memo import CitedMemo, Memo, Reference, Version
from desktop_app.model.pages.page import PageFile
from desktop_app.model.sources import Source
from desktop_app.model.standing import review_of
from desktop_app.research.annotations import AnnotationStore
from desktop_app.research.checks.claims import ClaimChecker
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.conversation_store import tidy_name
from desktop_app.research.events import Events
from desktop_app.research.maintenance import Maintenance
from desktop_app.research.memos import taking
from desktop_app.research.memos.open_memo import OpenMemo, Surroundings
from desktop_app.research.pages.consent import Why
from desktop_app.system.tasks import Tasks
from desktop_app.text.markdown.merging import merged
from desktop_app.text.markdown.omitting import without_claims
from desktop_app.text.markdown.tree import Document, Paragraph
from desktop_app.text.plain import one_line


class Memos:
    """Keeps one object for each open memo, saves it as it changes, and keeps it in step with other processes.

    A method that takes a `Memo` wants the object that `create` or `open` gave.
    """

    def __init__(
        self,
        *,
        library: Library,
        events: Events,
        annotations: AnnotationStore,
        claims: ClaimChecker,
        checks: CheckRunner,
        maintenance: Maintenance,
    ) -> None:
        self._library, self._events, self._annotations = library, events, annotations
        self._checks, self._maintenance = checks, maintenance
        self._tasks = Tasks(events.trouble.emit)
        self._around = Surroundings(library, events, claims, checks, self._tasks)
        self._open: dict[str, OpenMemo] = {}
        events.annotated.subscribe(self._on_annotated)
        events.caught_up.subscribe(self._tasks.later(self.refresh))

    async def create(self, title: str, project_id: str | None = None, body: Document = ()) -> Memo:
        return await self.add(Memo(title=title, project_id=project_id, body=body))

    async def add(self, memo: Memo, files: Iterable[PageFile] = ()) -> Memo:
        """Save a prepared memo with its annotations and files, and open it.

        Nothing is downloaded: for that, give `CitedMemo(memo)` to `CheckRunner.start`.
        """
        memo.title, files = tidy_name(memo.title), list(files)
        await self._change(self._library.write(memos.add, MemoSnapshot.of(memo), files))
        self._open[memo.id] = OpenMemo(memo, self._around)
        return memo

    async def open(self, memo_id: str) -> Memo:
        memo_id = one_line(memo_id)
        if memo_id not in self._open:
            memo = await self._library.read(lambda db: _read_ahead(memos.load(db, memo_id)))
            if memo_id not in self._open:
                self._open[memo_id] = OpenMemo(memo, self._around)
        return self._open[memo_id].memo

    async def exists(self, memo_id: str) -> bool:
        return await self._library.read(memos.exists, one_line(memo_id))

    async def listed(self, project_id: str | None) -> list[Summary]:
        """List a project's memos, or with None those that are in no project. The latest comes first."""
        return await self._library.read(memos.in_project, project_id)

    async def newest(self) -> list[Summary]:
        return await self._library.read(memos.newest)

    async def drawing_on(self, conversation_ids: Collection[str]) -> list[Summary]:
        """List the memos that keep words or copies from these conversations, whatever becomes of those."""
        return await self._library.read(memos.drawing_on, conversation_ids)

    def edit(self, memo: Memo, body: Document, base: Document | None = None) -> None:
        """Take the editor's text. If that is an edit of an older `memo.body`, give that as `base`."""
        if base is None or base is memo.body:
            self._open[memo.id].edit(body)
        else:
            self._open[memo.id].change(merged(base, body, memo.body))

    def replace(self, memo: Memo, body: Document, keeping: str = "") -> None:
        """Change the text from outside the editor. With `keeping`, a reason, the old one is a version."""
        self._open[memo.id].change(body, keeping)

    def rewrite(self, memo: Memo, body: Document, keeping: str) -> None:
        """Do as `replace`, with new claims. One with the words and sources of an old one gets its review."""
        held = self._open[memo.id]
        held.follow()
        before = dict(held.text.claims)
        held.change(body, keeping)
        taking.carry_reviews(held, before)
        self._events.annotated.emit(held.text)

    def append(self, memo: Memo, nodes: Document) -> None:
        body = memo.body[:-1] if memo.body[-1:] == (Paragraph(()),) else memo.body
        self.replace(memo, (*body, *nodes))

    def take(self, memo: Memo, text: CitedText, document: Document | None = None) -> Document:
        """Return part of `text.document`, or of a memo's body, as nodes for this memo. It inserts nothing.

        The claims get new ids, and bring their citations, copies, checks, opinions, reviews and corrections.
        With no `document`, it takes all of the text but for announcements and rejected claims.
        """
        into, source = self._open[memo.id], self._open.get(text.id)
        if source:
            source.follow()
        if document is None:
            reviews = text.holder.reviews.items()
            rejected = {key for key, review in reviews if review.decision is Decision.REJECTED}
            document = without_claims(taking.without_announcements(text.document), rejected)
        claims = source.judgements.last_seen if source else text.claims  # A cut claim has left its memo.
        taken, ids = taking.take(into, text.holder, claims, document)
        self._hold(into, taking.copies_of(memo, list(ids.values())))
        self._in_background(self._library.write(memos.note_origin, memo.id, text.filed_in.id))
        if self._checks.is_running(text.holder):
            self._tasks.start(self._take_later_checks(into, text, ids))
        return taken

    def take_claim(self, memo: Memo, text: CitedText, claim_id: int) -> Document:
        """Return one claim as a paragraph for this memo, with the label that it needs to be understood."""
        return self.take(memo, text, taking.claim_alone(text, claim_id))

    def cite(
        self, memo: Memo, source: Source, copy: Copy | None, quote: str, pdf_page: int | None = None
    ) -> int:
        """Return the id of a new claim that cites a saved copy. It is checked once it stands in the text."""
        return self.cite_all(memo, [(Reference(source, quote, pdf_page), copy)])

    def cite_all(self, memo: Memo, cited: Collection[tuple[Reference, Copy | None]]) -> int:
        """Do as `cite`, for a claim with several citations."""
        claim_id = memo.cite([reference for reference, _ in cited])
        checks = {
            f"{claim_id}.{at}": Check(NOT_CHECKED.finding, copy) for at, (_, copy) in enumerate(cited) if copy
        }
        self._open[memo.id].judgements.annotate(checks)
        self._hold(self._open[memo.id], taking.copies_of(memo, [claim_id]))
        return claim_id

    async def mark_own_view(self, memo: Memo, claim_id: int, is_own: bool = True) -> None:
        """Say that a statement needs no source, or take that back. See `CitedMemo.is_own_view`."""
        self._open[memo.id].follow()
        review = structs.replace(review_of(memo, claim_id), decision=Decision.ACCEPTED if is_own else None)
        await self._annotations.put(CitedMemo(memo), {claim_id: review})

    def is_saved(self, memo: Memo) -> bool:
        """Say whether the library has the memo's text as it now stands."""
        return memo.id not in self._open or self._open[memo.id].is_saved

    async def settled(self, memo: Memo) -> None:
        """Wait until every edit so far is saved and checked. Do this before an export."""
        await self._checks.finished(memo)
        await self._open[memo.id].checked()
        await self._open[memo.id].save()

    def keep_version(self, memo: Memo, body: Document, reason: str) -> None:
        """Keep a text among the versions, and leave the memo's own as it is."""
        self._open[memo.id].keep_version(body, reason)

    async def versions(self, memo: Memo) -> list[Version]:
        """List the earlier versions, the latest first."""
        await self._open[memo.id].save_quietly()
        return await self._library.read(memos.versions, memo.id)

    async def version_body(self, version: Version) -> Document:
        return await self._library.read(memos.version_body, version.id)

    async def go_back_to(self, memo: Memo, version: Version) -> None:
        """Bring back an earlier version. Today's text becomes one."""
        self.replace(memo, await self.version_body(version), "Before going back to an earlier version")
        await self._open[memo.id].save()

    async def forget_versions(self, memo: Memo) -> None:
        """Delete the earlier versions for good. What only they cite is let go at the next quit."""
        self._open[memo.id].save_soon()
        await self._open[memo.id].save()
        await self._library.write(memos.forget_versions, memo.id)

    async def rename(self, memo_id: str, typed: str) -> None:
        title = tidy_name(typed)
        await self._change(self._library.write(memos.rename, memo_id, title))
        if held := self._open.get(memo_id):
            held.memo.title = title
            self._events.memo_changed.emit(held.memo)

    async def move(self, memo_id: str, project_id: str | None) -> None:
        if held := self._open.get(memo_id):
            held.memo.project_id = project_id
        await self._change(self._library.write(memos.move, memo_id, project_id))

    async def set_capture(self, memo: Memo, capture: bool | None) -> None:
        memo.capture = capture
        await self._change(self._library.write(memos.set_capture, memo.id, capture))

    async def hide(self, memo_id: str) -> None:
        """Take a memo off the list, in a way that `unhide` undoes until it is erased."""
        self._checks.cancel(memo_id)
        await self._change(self._library.write(memos.hide, memo_id, self._library.owner.id))

    async def unhide(self, memo_id: str) -> None:
        await self._change(self._library.write(memos.hide, memo_id, None))

    async def erase(self, memo_id: str) -> bool:
        """Delete a memo and its versions for good. Return False if traces are left for a later scrub."""
        self._checks.cancel(memo_id)
        await self._change(self._library.write(erasing.erase_holder, memo_id))
        self._open.pop(memo_id, None)
        return await self._maintenance.scrub()

    async def refresh(self) -> None:
        """Catch up with other processes. `ConversationStore.refresh` sets this off by itself."""
        for held in list(self._open.values()):
            with suppress(LibraryError):  # It has been reported where it mattered.
                await held.refresh()

    async def resume(self) -> None:
        """Take up the checks that a closed or killed process left unfinished."""
        for memo_id in await self._library.write(memos.adopt_checks, self._library.owner):
            memo = await self.open(memo_id)
            is_agreed_audit = memo.original is not None and memo.capture
            await self._checks.check_stored(
                CitedMemo(memo), Why.JUST_AGREED if is_agreed_audit else Why.CITED
            )

    async def save_all(self) -> None:
        for held in list(self._open.values()):
            await held.save_quietly()

    async def close(self) -> None:
        """Save every memo, and let go of the claims that no undo can bring back any more."""
        await self.save_all()
        await self._tasks.close()
        await self.save_all()
        for held in [held for held in self._open.values() if held.was_edited]:
            with suppress(LibraryError):
                await self._library.write(memos.let_go, held.memo.id, self._library.owner)

    def _on_annotated(self, text: CitedText) -> None:
        if held := self._open.get(text.id):
            held.fold_corrections()

    def _hold(self, into: OpenMemo, held: list[Copy]) -> None:
        self._in_background(self._library.write(copies.hold, into.memo.id, {copy.sha256 for copy in held}))
        into.save_soon()

    async def _take_later_checks(self, into: OpenMemo, text: CitedText, ids: dict[int, int]) -> None:
        """Bring the copies that were still being downloaded when their claims were taken."""
        await self._checks.finished(text.holder)
        taking.bring_checks(into, text.holder, ids)
        self._hold(into, taking.copies_of(into.memo, list(ids.values())))
        into.check(ids.values())

    def _in_background(self, writing: asyncio.Future[None]) -> None:
        writing.add_done_callback(asyncio.Future.exception)  # Saving the text reports the same failure.

    async def _change(self, saving: asyncio.Future[None]) -> None:
        await saving
        self._events.library_changed.emit()


def _read_ahead(memo: Memo) -> Memo:
    """Work out the statements while the memo is still on the library's thread."""
    _ = CitedMemo(memo).claims
    return memo
