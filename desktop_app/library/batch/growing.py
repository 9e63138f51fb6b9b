"""Changes a saved batch: its columns, more rows, or one cell again. Each call is one transaction.

A row that is put back in line notes the columns that are due, so that only those are paid for.
"""

import json
from collections.abc import Sequence

import msgspec
from msgspec import structs

from desktop_app.library import jobs
from desktop_app.library.batch import batches, row_summaries
from desktop_app.library.database import Database
from desktop_app.model.batch.batch import Row
from desktop_app.model.checks import Review
from desktop_app.model.errors import InvalidInput
from desktop_app.model.jobs import MOST_PARTS, State
from desktop_app.model.table.columns import CellRequest, Column, check_columns, name_key, new_column

_ANSWERED = (State.COMPLETE, State.CUT_SHORT, State.REFUSED)
_UNDER_WAY = (State.ANSWERING, State.QUEUED)


def add_columns(db: Database, batch_id: str, columns: Sequence[Column]) -> None:
    batch = batches.load(db, batch_id)
    if not batch.terms.asked:
        raise InvalidInput("This batch has no columns. Start a new one that has.")
    batch.check_idle()
    terms = structs.replace(batch.terms, asked=(*batch.terms.asked, *columns))
    check_columns(terms.asked)
    jobs.change(db, batch_id, terms=msgspec.json.encode(terms))
    for row in batches.rows(db, batch_id):
        if row.state is not State.SKIPPED:
            state = State.WAITING if row.state in _ANSWERED else row.state
            _make_due(db, row, [column.name for column in columns], state)


def rename_column(db: Database, batch_id: str, name: str, typed: str) -> None:
    """Change a heading. Claude is asked as before, so that all of the column's cells answer one question."""
    terms, heading = batches.load(db, batch_id).terms, new_column(typed).name
    asked = tuple(
        structs.replace(each, renamed="" if heading == name else heading) if each.name == name else each
        for each in terms.asked
    )
    check_columns(asked)
    jobs.change(db, batch_id, terms=msgspec.json.encode(structs.replace(terms, asked=asked)))


def remove_column(db: Database, batch_id: str, name: str) -> None:
    """Take a column off the table and out of all that is due. Its answers stay in the rows' conversations."""
    batch = batches.load(db, batch_id)
    batch.check_idle()
    if not (asked := tuple(each for each in batch.terms.asked if each.name != name)):
        raise InvalidInput("A table needs at least one column.")
    jobs.change(db, batch_id, terms=msgspec.json.encode(structs.replace(batch.terms, asked=asked)))
    for row in batches.rows(db, batch_id):
        if row.due and name in row.due:
            due = [each for each in row.due if each != name]
            state = State.COMPLETE if row.state is State.WAITING and not due else row.state
            query = "UPDATE batch_rows SET state = ?, due = ? WHERE conversation_id = ?"
            db.execute(query, (state, json.dumps(due) if due else None, row.conversation_id))
    row_summaries.outdate(db, batch_id)


def add_rows(db: Database, batch_id: str, rows: Sequence[Row]) -> None:
    query = "SELECT count(*), coalesce(max(position) + 1, 0) FROM batch_rows WHERE batch_id = ?"
    count, first = db.execute(query, (batch_id,)).fetchone()
    if count + len(rows) > MOST_PARTS:
        raise InvalidInput(
            f"A batch has at most {MOST_PARTS:,} rows, and this would have {count + len(rows):,}."
        )
    batches.add_rows(db, batch_id, (structs.replace(row, position=at) for at, row in enumerate(rows, first)))


def ask_cell(db: Database, batch_id: str, position: int, name: str) -> None:
    row, asked = batches.row_at(db, batch_id, position), batches.load(db, batch_id).terms.asked
    names = [column.name for column in asked if name_key(column.name) == name_key(name)]
    if not names:
        raise InvalidInput(f"The batch has no column “{name}”.")
    if row is None or row.state in (State.SKIPPED, State.HIDDEN):
        raise InvalidInput(f"The batch has no row {position + 1:,} to ask.")
    if row.state in _UNDER_WAY:
        raise InvalidInput("This row is being answered. Ask again when it is done.")
    _make_due(db, row, names, State.WAITING)


def corrections(db: Database, row: Row, request: CellRequest) -> dict[int, Review]:
    """Return the corrections that the answer to `request` must start with."""
    from desktop_app.model.batch.row_cells import kept_corrections  # It is slow to import.

    own, earlier = (
        row_summaries.conversation_or_none(db, each) for each in (row.conversation_id, row.earlier_id)
    )
    return kept_corrections(request, own, earlier)


def _make_due(db: Database, row: Row, names: Sequence[str], state: State) -> None:
    """Add `names` to what the row still has to be asked."""
    owed = () if row.state in _ANSWERED else row.due
    due = None if owed is None else json.dumps(list(dict.fromkeys([*owed, *names])))
    query = "UPDATE batch_rows SET state = ?, due = ?, tranche_id = NULL WHERE conversation_id = ?"
    db.execute(query, (state, due, row.conversation_id))
