"""Adds a conversation from a bundle to the library, which may hold some of it already.

A bundle only ever adds. It never changes a turn that was asked here, nor words, copies or decisions that an
earlier bundle brought.
"""

from collections.abc import Mapping
from typing import Any

from msgspec import structs

from desktop_app.library import conversations
from desktop_app.library.database import Database
from desktop_app.library.snapshots import Snapshot
from desktop_app.model.checks import NOT_CHECKED, Opinion, Review
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.pages.page import PageFile
from desktop_app.model.standing import review_of
from desktop_app.model.turn import Status, Turn


def merge(db: Database, received: Conversation, files: Mapping[str, PageFile], owner: str) -> list[str]:
    """Add what the library lacks, and return the turns that are new or have grown, which await checks."""
    taken = "SELECT 1 FROM holders LEFT JOIN turns USING (id) WHERE id = ? AND conversation_id IS NOT ?"
    if any(db.execute(taken, (turn_id, received.id)).fetchone() for turn_id in received.turns):
        raise QuotetrailError(
            "This bundle has a turn of another conversation or entry. Nothing was imported."
        )
    changed = conversations.add_whole(db, received, files, owner)
    held = conversations.load(db, received.id)
    for theirs in received.turns.values():
        ours = held.turns[theirs.id]
        if not ours.is_imported or ours.id in changed:
            continue
        if not _grows(ours.blocks, theirs.blocks):
            continue
        if ours.status is Status.COMPLETE and held.answer(ours).markdown != received.answer(theirs).markdown:
            continue
        if (turn := _combined(ours, theirs)) != ours:
            held.turns[turn.id] = turn
            snapshot = structs.replace(Snapshot.of(held, turn), charges=())  # They were not paid for here.
            conversations.save_turn(db, snapshot)
            conversations.keep_evidence(db, turn, snapshot, files, owner)
            changed.append(turn.id)
    return changed


def _grows(old: Any, new: Any) -> bool:
    """Say whether the JSON `new` has all of `old`, as when an answer has ended or its quotes are let in."""
    match old, new:
        case dict(), dict():
            return all(_grows(value, new.get(key)) for key, value in old.items())
        case list(), list():
            return len(old) <= len(new) and all(map(_grows, old, new))
        case str(), str():
            return bool(new.startswith(old))
    return bool(old == new)


def _combined(ours: Turn, theirs: Turn) -> Turn:
    reviews = dict(ours.reviews)
    for block, review in theirs.reviews.items():
        own = review_of(ours, block)
        # A decision is about one wording, so it never passes to another.
        leading = own if own.decision or own.correction else review
        decision = leading.decision or (review.decision if review.correction == leading.correction else None)
        reviews[block] = Review(decision, own.note or review.note, leading.correction)
    checks = theirs.checks | ours.checks
    checks |= {key: check for key, check in theirs.checks.items() if check.copy and not checks[key].copy}
    # Our checks and opinions of a claim that takes their correction were about other words.
    reworded = {
        key for key, review in reviews.items() if review.correction != review_of(ours, key).correction
    }
    checks |= {
        key: structs.replace(check, finding=NOT_CHECKED.finding)
        for key, check in checks.items()
        if int(key.partition(".")[0]) in reworded
    }
    opinions = {
        key: Opinion.void(opinion.model, opinion.cost) if key in reworded else opinion
        for key, opinion in (theirs.opinions | ours.opinions).items()
    }
    return structs.replace(
        ours,
        blocks=theirs.blocks,
        status=ours.status if ours.status is Status.COMPLETE else theirs.status,
        charges=theirs.charges,
        checks=checks,
        reviews=reviews,
        opinions=opinions,
        saved_pages=theirs.saved_pages | ours.saved_pages,
    )
