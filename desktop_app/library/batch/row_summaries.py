"""Derives what a batch's grid shows from its conversations, so that opening it reads none of them."""

from contextlib import suppress

import msgspec

from desktop_app.library import conversations
from desktop_app.library.database import Database
from desktop_app.library.snapshots import ReviewCounts
from desktop_app.model.batch.batch import RowSummary, Terms
from desktop_app.model.check_wording import tally
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.costs import Cost, total_cost
from desktop_app.model.errors import NotInLibrary
from desktop_app.model.jobs import State
from desktop_app.model.table.columns import read_request
from desktop_app.model.turn import Status, Turn
from desktop_app.text.plain import shorten

_ROWS_AT_ONCE = 20
_ANSWER_CHARACTERS = 300
_NOT_FROM_A_TURN = (State.WAITING, State.SKIPPED, State.QUEUED, State.UNCONFIRMED)


def any_stale(db: Database) -> bool:
    return db.execute("SELECT 1 FROM batch_rows WHERE stale").fetchone() is not None


def outdate(db: Database, batch_id: str) -> None:
    """Have a table's rows derived again, since its columns have changed."""
    db.execute("UPDATE batch_rows SET stale = 1 WHERE batch_id = ? AND outcome IS NOT NULL", (batch_id,))


def refresh_some(db: Database) -> bool:
    """Refresh a few rows, so that answers go on being saved. Return whether there may be more."""
    query = "SELECT conversation_id, state FROM batch_rows WHERE stale LIMIT ?"
    stale = db.execute(query, (_ROWS_AT_ONCE,)).fetchall()
    for conversation_id, state in stale:
        try:
            conversation = conversations.load(db, conversation_id)
        except NotInLibrary:
            db.execute(
                "UPDATE batch_rows SET stale = 0, state = ? WHERE conversation_id = ?",
                (state if state in _NOT_FROM_A_TURN else State.HIDDEN, conversation_id),
            )
            continue
        turn, cost = conversation.branch()[0], row_cost(conversation)
        versions = conversation.versions(turn)
        if read_request(versions[0].question):
            asked = _columns_of(db, conversation)
            turn = next((each for each in reversed(versions) if _bears_on(each, asked)), versions[-1])
            outcome = _table_outcome(db, conversation, turn, asked)
            conversations.set_row_doubts(db, conversation_id, outcome.doubted)  # Less the removed columns.
        else:
            outcome = _outcome(db, conversation, turn)
        db.execute(
            "UPDATE batch_rows SET stale = 0, state = ?, usd = ?, exact = ?, outcome = ?"
            " WHERE conversation_id = ?",
            (
                state if state in _NOT_FROM_A_TURN else turn.status,
                *(cost.usd, cost.exact, msgspec.json.encode(outcome)),
                conversation_id,
            ),
        )
    return len(stale) == _ROWS_AT_ONCE


def row_cost(conversation: Conversation) -> Cost:
    """Add up every attempt at the row's question that has ended, with its opinions, but no follow-ups."""
    attempts = (turn for turn in conversation.turns.values() if turn.parent_id is None)
    ended = [turn for turn in attempts if turn.status is not Status.ANSWERING]
    return total_cost(cost for turn in ended for cost in (turn.cost, turn.opinions_cost))


def conversation_or_none(db: Database, conversation_id: str | None) -> Conversation | None:
    with suppress(NotInLibrary):
        return conversations.load(db, conversation_id or "")
    return None


def _columns_of(db: Database, row: Conversation) -> set[str]:
    (terms,) = db.execute("SELECT terms FROM batches WHERE id = ?", (row.batch_id,)).fetchone()
    return {column.name for column in msgspec.json.decode(terms, type=Terms).asked}


def _bears_on(turn: Turn, asked: set[str]) -> bool:
    """Say whether a version of the question asks for more than columns that have been removed."""
    request = read_request(turn.question)
    return request is None or any(column.name in asked for column in request.columns)


def _table_outcome(db: Database, conversation: Conversation, latest: Turn, asked: set[str]) -> RowSummary:
    from desktop_app.model.batch.row_cells import cells_of  # It is slow to import.

    earlier = conversation_or_none(db, conversation.again_of[0]) if conversation.again_of else None
    cells = {name: cell for name, cell in cells_of(conversation, earlier).items() if name in asked}
    changed = {name: cell for name, cell in cells.items() if cell.before is not None}
    return RowSummary(
        problem=str(latest.problem or ""),
        doubted=sum(cell.is_doubted for cell in cells.values()),
        changes=" · ".join(f"{name}: {c.before} → {c.replaced or c.text}" for name, c in changed.items()),
        figures_changed=bool(changed),
        values=cells,
    )


def _outcome(db: Database, conversation: Conversation, turn: Turn) -> RowSummary:
    if turn.status is Status.ANSWERING:
        return RowSummary()
    answer, earlier_answer, comparison = conversation.answer(turn), "", None
    if conversation.again_of and turn.status is Status.COMPLETE:
        from desktop_app.model.comparison import compare

        with suppress(NotInLibrary, KeyError):
            original = conversations.load(db, conversation.again_of[0])
            old_turn = original.turns[conversation.again_of[1]]
            old = original.answer(old_turn)
            earlier_answer = _short(CitedAnswer(original, old_turn))
            comparison = compare(old_turn, old, turn, answer) if earlier_answer else None
    return RowSummary(
        answer=_short(CitedAnswer(conversation, turn)),
        problem=str(turn.problem or ""),
        sites=tuple(dict.fromkeys(citation.source.site for citation in answer.citations)),
        remarks=tuple(tally(CitedAnswer(conversation, turn))),
        doubted=ReviewCounts.of(CitedAnswer(conversation, turn)).doubts,
        earlier_answer=earlier_answer,
        changes=comparison.summary() if comparison else "",
        figures_changed=bool(comparison and (comparison.figures or comparison.words)),
    )


def _short(text: CitedAnswer) -> str:
    """Return how the answer starts, without its narration and with its corrections."""
    from desktop_app.text.markdown.parse import one_line_of

    return shorten(one_line_of(text.document), _ANSWER_CHARACTERS)
