"""What must hold of the conversations and memos in a bundle before the rest of the app may rely on them."""

import re
from collections.abc import Container, Iterator
from datetime import datetime

from msgspec import structs

from desktop_app.formats.bundle.portable import portable_turn
from desktop_app.model.checks import NOT_CHECKED, Check, Copy, Finding, Verdict
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.costs import total_cost
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.memos.memo import CitedMemo, Memo
from desktop_app.model.turn import Turn
from desktop_app.text.markdown.claim_ids import with_claim_ids
from desktop_app.text.markdown.soundness import is_sound
from desktop_app.text.plain import one_line

MOST_TURNS = 2_000
"""In one conversation."""

_ID = re.compile(r"[0-9A-Za-z][\w-]{0,63}", re.ASCII)
_SHA256 = re.compile(r"[0-9a-f]{64}")
_LARGEST_AMOUNT = 2**40


class Damaged(QuotetrailError):
    def __init__(self, reason: str) -> None:
        super().__init__(f"This bundle is damaged: {reason}. Nothing was imported.")


def accept_conversations(received: list[Conversation], files: Container[str]) -> list[Conversation]:
    _require(bool(received), "it holds no conversation")
    _check_ids([each.id for each in received])
    _check_ids([turn.id for each in received for turn in each.turns.values()])
    return [_accept(conversation, files) for conversation in received]


def accept_memos(received: list[Memo], files: Container[str]) -> list[Memo]:
    _check_ids([memo.id for memo in received])
    return [_accept_memo(memo, files) for memo in received]


def _accept_memo(received: Memo, files: Container[str]) -> Memo:
    _require(is_sound(received.body), "a memo's text is not valid")
    # A bundle cannot choose its project or turn on the downloading of pages.
    memo = structs.replace(
        received,
        title=one_line(received.title) or "Memo",
        is_imported=True,
        project_id=None,
        capture=None,
        revision=0,
        saved_pages={},
    )
    _require(all(0 <= claim_id < 2**30 for claim_id in memo.references), "a claim's id is not valid")
    _check_numbers(memo.numbers)
    sources = [each.source for cited in memo.references.values() for each in cited]
    _require(all(source.key in memo.numbers for source in sources), "a cited source has no number")
    text = CitedMemo(memo)
    memo.body = with_claim_ids(memo.body, {claim_id: claim_id for claim_id in text.cited_claims})
    keys = {citation.key for citation in text.citations}
    memo.checks = {key: _distrusted(check) for key, check in memo.checks.items() if key in keys}
    memo.reviews = {key: review for key, review in memo.reviews.items() if key in text.claims}
    memo.opinions = {
        key: structs.replace(opinion, counts=False, cost=total_cost(()))
        for key, opinion in memo.opinions.items()
        if key in text.cited_claims
    }
    for moment in (memo.created_at, memo.updated_at):
        _check_time(moment)
    _check_copies(memo, structs.replace(memo, references={}, original=None).copies(), files)
    return memo


def _require(condition: bool, reason: str) -> None:
    if not condition:
        raise Damaged(reason)


def _accept(received: Conversation, files: Container[str]) -> Conversation:
    if len(received.turns) > MOST_TURNS:
        raise QuotetrailError(
            f"This bundle is too large: the limit is {MOST_TURNS:,} turns in a conversation."
        )
    _check_time(received.created_at)
    numbers = received.numbers
    _check_numbers(numbers)
    # Built anew, so that a bundle cannot choose its project or turn on the downloading of pages.
    conversation = Conversation(
        id=received.id, title=one_line(received.title), created_at=received.created_at, numbers=dict(numbers)
    )
    for turn_id, received_turn in received.turns.items():
        turn = portable_turn(received_turn)
        _require(turn_id == turn.id, "a turn is filed under another id")
        # Parents come first, which also rules out a cycle.
        has_parent = turn.parent_id is None or turn.parent_id in conversation.turns
        _require(has_parent, "a turn follows one that is not before it")
        _check_values(turn, files)
        conversation.add(turn)
        answer = conversation.answer(turn)
        _require(len(conversation.numbers) == len(numbers), "a cited source has no number")
        keys = {citation.key for citation in answer.citations}
        turn.checks = {key: _distrusted(check) for key, check in turn.checks.items() if key in keys}
        claims = CitedAnswer(conversation, turn).claims if turn.reviews else {}
        turn.reviews = {claim_id: review for claim_id, review in turn.reviews.items() if claim_id in claims}
        turn.opinions = {
            block: structs.replace(opinion, counts=False)
            for block, opinion in turn.opinions.items()
            if block in answer.claims
        }
    _require(received.tip_id in conversation.turns, "a conversation has no current turn")
    conversation.tip_id = received.tip_id
    return conversation


def _check_values(turn: Turn, files: Container[str]) -> None:
    moments = [turn.asked_at, turn.ended_at or turn.asked_at]
    moments += [charge.at for charge in turn.charges]
    for moment in moments:
        _check_time(moment)
    _require(all(0 <= amount < _LARGEST_AMOUNT for amount in _amounts(turn)), "a count or cost is not valid")
    _check_copies(turn, structs.replace(turn, attachments=()).copies(), files)


def _check_ids(ids: list[str]) -> None:
    _require(all(map(_ID.fullmatch, ids)), "an id is not valid")
    _require(len(set(ids)) == len(ids), "an id is used twice")


def _check_numbers(numbers: dict[str, int]) -> None:
    usable = {number for number in numbers.values() if 0 < number < _LARGEST_AMOUNT}
    _require(len(usable) == len(numbers), "a source number is not valid, or is used twice")


def _check_copies(holder: Turn | Memo, pages: list[Copy], files: Container[str]) -> None:
    """Check each copy's date and hash, and that the `pages` among them came along. Attachments need not."""
    copies = holder.copies()
    rechecks = [check.recheck.at for check in holder.checks.values() if check.recheck]
    for moment in (*rechecks, *(copy.taken_at for copy in copies)):
        _check_time(moment)
    _require(all(_SHA256.fullmatch(copy.sha256) for copy in copies), "a hash is not valid")
    _require(all(copy.sha256 in files for copy in pages), "a page copy is missing")


def _check_time(moment: datetime) -> None:
    _require(moment.tzinfo is not None and 1971 <= moment.year <= 2999, "a time is not valid")


def _amounts(turn: Turn) -> Iterator[float]:
    yield turn.options.max_searches
    yield from turn.partial_inputs
    yield from (opinion.cost.usd for opinion in turn.opinions.values())
    for charge in turn.charges:
        yield from structs.astuple(charge.usage)
        yield from structs.astuple(charge.prices) if charge.prices else ()


def _distrusted(check: Check) -> Check:
    recheck = check.recheck
    if recheck:
        recheck = structs.replace(recheck, finding=_unproven(recheck.finding, recheck.copy))
    return structs.replace(check, finding=_unproven(check.finding, check.copy), recheck=recheck)


def _unproven(finding: Finding, copy: Copy | None) -> Finding:
    """Drop what the sender says was found. Only their reason for having no copy is kept."""
    if copy is None and finding.verdict is Verdict.UNCHECKED:
        return Finding(Verdict.UNCHECKED, finding.reason)
    return NOT_CHECKED.finding
