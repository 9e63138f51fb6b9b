"""Joins a memo from a backup or a bundle with the one that the library has. Neither text is lost."""

from collections.abc import Iterator, Mapping

import msgspec
from msgspec import structs

from desktop_app.library import annotations, conversations, memos
from desktop_app.library.database import Database, stamp
from desktop_app.library.memos import MemoSnapshot
from desktop_app.library.pages import copies
from desktop_app.model.checks import Opinion
from desktop_app.model.claims import ANNOTATIONS, Annotations
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.memos.memo import CitedMemo, Memo
from desktop_app.model.pages.page import PageFile
from desktop_app.model.standing import check_of, review_of


def merge_from_backup(db: Database, ours: Memo, theirs: Memo) -> None:
    """Let the later text stand, once all else is restored."""
    if theirs.updated_at > ours.updated_at:
        db.execute("UPDATE memos SET title = ? WHERE id = ?", (theirs.title, ours.id))
        _join(db, theirs, ours, "Before a backup was restored")
    else:
        _join(db, ours, theirs, "From a backup")


def merge_from_bundle(db: Database, received: Memo, files: Mapping[str, PageFile], owner: str) -> None:
    """Add a memo, and leave it to `owner` to check. Ours stays, unless it is an earlier bundle's."""
    held = [files[copy.sha256] for copy in received.copies() if copy.sha256 in files]
    kind = db.execute("SELECT kind FROM holders WHERE id = ?", (received.id,)).fetchone()
    if kind is None:
        memos.add(db, MemoSnapshot.of(received), held)
    elif kind[0] != "memos":
        raise QuotetrailError("This bundle has a memo with the id of something else. Nothing was imported.")
    else:
        memos.hide(db, received.id, None)
        ours = memos.load(db, received.id)
        for file in held:
            copies.keep(db, ours.id, file)
        for name in ANNOTATIONS:
            annotations.put(db, ours.id, _lacking(ours, received, name))
        if ours.is_imported and received.updated_at > ours.updated_at:
            _join(db, received, ours, "Before a bundle was imported")
        else:
            _join(db, ours, received, "From a bundle")
    conversations.set_checker(db, received.id, owner)


def _lacking(ours: Memo, theirs: Memo, name: str) -> Annotations:
    return {key: value for key, value in getattr(theirs, name).items() if key not in getattr(ours, name)}


def _join(db: Database, standing: Memo, other: Memo, reason: str) -> None:
    """Store the text of `standing`, and that of `other` as a version."""
    joined = memos.load(db, standing.id, even_hidden=True)
    if standing.body != other.body:
        memos.add_version(db, other.id, msgspec.json.encode(other.body), stamp(other.updated_at), reason)
    joined.body, joined.updated_at = standing.body, standing.updated_at
    joined.references, joined.numbers = dict(standing.references), dict(standing.numbers)
    for claim_id, references in other.references.items():
        if claim_id not in joined.references:
            joined.cite(references, claim_id)
    for values in _judgements_of(standing, other, joined):
        joined.annotate(values)
        annotations.put(db, joined.id, values)
    memos.put_text(db, MemoSnapshot.of(joined), joined.revision + 1)


def _judgements_of(standing: Memo, other: Memo, joined: Memo) -> Iterator[Annotations]:
    """Yield what `standing` holds of each claim that `other` words differently, whichever came later."""
    others = CitedMemo(other).claims
    for claim in CitedMemo(standing).claims.values():
        if claim.citations and (claim.id not in others or others[claim.id].statement != claim.statement):
            if claim.id in joined.reviews:
                decision = review_of(standing, claim.id).decision
                yield {claim.id: structs.replace(joined.reviews[claim.id], decision=decision)}
            if opinion := joined.opinions.get(claim.id):
                yield {claim.id: standing.opinions.get(claim.id) or Opinion.void(opinion.model, opinion.cost)}
            yield {each.key: check_of(standing, each) for each in claim.citations}
