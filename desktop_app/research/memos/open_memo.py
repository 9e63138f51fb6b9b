"""One memo that is open in this process: its edits, their saving, and what other processes do to it.

An edit only sets the body and starts a timer. When that fires, `Judgements` finds the claims that changed,
they are checked again, and the text is saved in one transaction with the annotations that it withdrew. A
save that finds another revision in the library merges with it, and tries again.
"""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct, structs

from desktop_app.library import memos
from desktop_app.library.library import Library
from desktop_app.library.memos import MemoSnapshot
from desktop_app.model.checks import Review
from desktop_app.model.claims import ANNOTATIONS
from desktop_app.model.errors import LibraryError, NotInLibrary
from desktop_app.model.ids import now
from desktop_app.model.memos.memo import CitedMemo, Memo
from desktop_app.model.standing import check_of
from desktop_app.research.checks.claims import ClaimChecker
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.events import Events
from desktop_app.research.memos.judging import Judgements
from desktop_app.system.tasks import Tasks
from desktop_app.text.markdown.claim_ids import with_claim_ids, with_repeats_renamed
from desktop_app.text.markdown.merging import merged
from desktop_app.text.markdown.tree import Document

_SETTLE_SECONDS = 0.3
_RETRY_SECONDS = 2.0


class Surroundings(Struct, frozen=True):
    """What every open memo uses."""

    library: Library
    events: Events
    claims: ClaimChecker
    checks: CheckRunner
    tasks: Tasks


class OpenMemo:
    """Does the duties of editing one memo."""

    def __init__(self, memo: Memo, around: Surroundings) -> None:
        self.memo, self.text, self._around = memo, CitedMemo(memo), around
        self.judgements = Judgements(self.text)
        self.was_edited = False
        self._stored_body = memo.body
        self._is_unsaved = self._has_failed = False
        self._reviews_at_edit: dict[int, Review] | None = None
        self._to_keep: list[tuple[str, Document]] = []
        self._timer: asyncio.TimerHandle | None = None
        self._saving = asyncio.Lock()
        self._checking: asyncio.Task[None] | None = None
        self._to_check_again: set[int] = set()
        self.fold_corrections()
        self._check_soon()

    @property
    def is_saved(self) -> bool:
        return self._stored_body == self.memo.body

    def edit(self, body: Document) -> None:
        if body != self.memo.body:
            self.memo.body, self.memo.updated_at = body, now()
            self._reviews_at_edit = dict(self.memo.reviews)
            self.save_soon()

    def change(self, body: Document, keeping: str = "") -> None:
        """Edit on behalf of something other than the editor. `keeping` is why the old text is a version."""
        self.follow()
        if keeping:
            self.keep_version(self.memo.body, keeping)
        self.edit(body)
        self.follow()
        self._around.events.memo_changed.emit(self.memo)

    def keep_version(self, body: Document, reason: str) -> None:
        self._to_keep.append((reason, body))
        self.save_soon()

    def save_soon(self, seconds: float = _SETTLE_SECONDS) -> None:
        self._is_unsaved = self.was_edited = True
        if self._timer is None:
            saving = self._around.tasks.later(self.save_quietly)
            self._timer = asyncio.get_running_loop().call_later(seconds, saving)

    def follow(self) -> None:
        """Withdraw what was said of the claims that have been edited, and have them checked again."""
        if self._reviews_at_edit is not None:
            reviews, self._reviews_at_edit = self._reviews_at_edit, None
            if self.judgements.follow(reviews):
                self._around.events.annotated.emit(self.text)
            self._check_soon()

    def fold_corrections(self) -> None:
        """Make an edit of each correction, since a memo has no record for it to lie beside."""
        memo = self.memo
        corrected = {key: review for key, review in memo.reviews.items() if review.correction}
        if corrected:
            body = with_claim_ids(self.text.document, {key: key for key in self.text.cited_claims})
            self.judgements.annotate(
                {key: structs.replace(review, correction="") for key, review in corrected.items()}
            )
            self.save_soon()
            self.change(body)

    async def save(self) -> None:
        """Store what has been edited, merging it with whatever another process has stored."""
        if self._timer:
            self._timer.cancel()
            self._timer = None
        async with self._saving:
            while self._is_unsaved:
                await self._save_once()
                if self._timer and self._stored_body is not self.memo.body:
                    break  # What was typed meanwhile has its own timer.

    async def save_quietly(self) -> None:
        """Save in the background. A full disk is reported once, and it is tried again until there is room."""
        try:
            await self.save()
            self._has_failed = False
        except LibraryError as error:
            if not self._has_failed:
                self._around.events.trouble.emit(error)
            self._has_failed = True
            self.save_soon(_RETRY_SECONDS)

    async def checked(self) -> None:
        self.follow()
        while self._checking and not self._checking.done():
            await asyncio.wait([self._checking])

    def check(self, claim_ids: Iterable[int]) -> None:
        self.judgements.to_check.update(claim_ids)
        self._check_soon()

    async def refresh(self) -> None:
        """Catch up with what other processes have stored."""
        async with self._saving:
            try:
                stored = await self._around.library.read_latest(memos.load, self.memo.id)
            except NotInLibrary:
                return
            self._adopt(stored)

    async def _save_once(self) -> None:
        self.follow()
        snapshot, changed, kept = MemoSnapshot.of(self.memo), self.judgements.unsaved(), self._to_keep.copy()
        self._is_unsaved = False
        try:
            saving = self._around.library.write(memos.save, snapshot, changed, kept)
            theirs = await asyncio.shield(saving)
        except BaseException:
            self._is_unsaved = True
            raise
        if theirs:
            self._is_unsaved = True
            self._adopt(theirs)
            return
        self.memo.revision += 1
        self._stored_body = snapshot.memo.body
        self.judgements.note_saved(changed)
        del self._to_keep[: len(kept)]
        self._around.events.library_changed.emit()

    def _adopt(self, stored: Memo) -> None:
        """Make ours an edit of `stored`."""
        self.follow()
        memo, events = self.memo, self._around.events
        shown, reviews = (memo.title, memo.project_id, memo.body, dict(memo.numbers)), dict(memo.reviews)
        memo.title, memo.project_id, memo.capture = stored.title, stored.project_id, stored.capture
        for values in self.judgements.unsaved():
            stored.annotate(values)
        is_annotated = any(getattr(memo, name) != getattr(stored, name) for name in ANNOTATIONS)
        for name in ANNOTATIONS:
            getattr(memo, name).update(getattr(stored, name))
        if stored.revision != memo.revision:
            self._merge(stored, reviews)
        if shown != (memo.title, memo.project_id, memo.body, memo.numbers):
            events.memo_merged.emit(memo)
            events.memo_changed.emit(memo)
        if is_annotated:
            events.annotated.emit(self.text)

    def _merge(self, stored: Memo, reviews: dict[int, Review]) -> None:
        memo = self.memo
        ours, memo.references, memo.numbers = memo.references, stored.references, stored.numbers
        for claim_id in [claim_id for claim_id in ours if claim_id not in stored.references]:
            memo.cite(ours[claim_id], claim_id)
        memo.derived.pop("claims", None)
        body = merged(self._stored_body, memo.body, stored.body)
        memo.revision, memo.updated_at = stored.revision, max(memo.updated_at, stored.updated_at)
        self._stored_body = stored.body
        memo.body, twins = self._with_own_ids(body)
        self.judgements.adopt(reviews)
        if twins:
            self.judgements.doubt(twins)
            self._check_soon()
        if self.judgements.unsaved():
            self.save_soon()

    def _with_own_ids(self, body: Document) -> tuple[Document, set[int]]:
        """Make two claims of each that a clash has left in the text twice. Return them too."""
        twins: set[int] = set()

        def twin_of(claim_id: int) -> int:
            twin = self.memo.cite(self.memo.references.get(claim_id, ()))
            for position in range(len(self.memo.references[twin])):
                if check := self.memo.checks.get(f"{claim_id}.{position}"):
                    self.judgements.annotate({f"{twin}.{position}": check})
            twins.update((claim_id, twin))
            return twin

        return with_repeats_renamed(body, twin_of), twins

    def _check_soon(self) -> None:
        if self.judgements.to_check and (self._checking is None or self._checking.done()):
            self._checking = self._around.tasks.start(self._check())

    async def _check(self) -> None:
        to_check = self.judgements.to_check
        while to_check:
            claim = self.text.claims.get(to_check.pop())
            if claim is None:
                continue
            if any(check_of(self.memo, each).copy for each in claim.citations):
                with suppress(LibraryError):  # Saving the text reports the same failure.
                    await self._around.claims.check(self.text, claim, {})
            self._check_after_runner(claim.id)

    def _check_after_runner(self, claim_id: int) -> None:
        """Check a claim once more if its first check, which may be of older words, is still to come."""
        if self._around.checks.is_running(self.memo):
            if not self._to_check_again:
                self._around.tasks.start(self._check_again())
            self._to_check_again.add(claim_id)

    async def _check_again(self) -> None:
        await self._around.checks.finished(self.memo)
        self.check(self._to_check_again)
        self._to_check_again.clear()
