"""A batch as a table: the user's own columns, then each row's answer, sources and verdicts."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from desktop_app.formats.cells import cost_cell, source_lines, status_cell, write_cells
from desktop_app.formats.evidence import by_source
from desktop_app.formats.plain import document_text, source_line
from desktop_app.formats.report import build_section
from desktop_app.formats.tables.sheet import Sheet
from desktop_app.formats.tables.writing import TABLE_SUFFIXES, write_table
from desktop_app.library import conversations
from desktop_app.library.batch import row_summaries
from desktop_app.library.database import Database
from desktop_app.library.library import Library
from desktop_app.model.batch.batch import Batch, Row, RowSummary, Terms
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.errors import InvalidInput, NotInLibrary
from desktop_app.model.standing import Standing
from desktop_app.office.rows import column_key
from desktop_app.system.files import ensure_writable, write_atomically
from desktop_app.system.threads import in_thread

_COLUMNS = ("Answer", "Sources", "Verdicts", "Status", "Cost (USD)", "Question", "Conversation")
_AGAIN_COLUMNS = ("What changed", "Earlier answer")


class _Written(Struct, frozen=True):
    question: str
    answer: str = ""
    sources: str = ""
    verdicts: str = ""


def check_destination(path: Path, *, overwrite: bool) -> None:
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise InvalidInput(f"A batch is saved as {' or '.join(TABLE_SUFFIXES)}.")
    ensure_writable(path, overwrite=overwrite)


async def export_batch(
    library: Library, batch: Batch, rows: Sequence[Row], path: Path, *, overwrite: bool
) -> None:
    check_destination(path, overwrite=overwrite)
    if batch.terms.asked:
        sources = [line for row in rows for line in await library.read(_source_lines, batch.terms, row)]
        write = partial(write_cells, path.suffix, batch.terms, rows, sources)
    else:
        write = partial(write_table, path.suffix, await results_sheet(library, batch, rows))
    await in_thread(lambda: write_atomically(path, write(), overwrite=overwrite))


def _source_lines(db: Database, terms: Terms, row: Row) -> list[tuple[str, ...]]:
    conversation = row_summaries.conversation_or_none(db, row.conversation_id)
    return list(source_lines(terms, row, conversation)) if conversation else []


async def results_sheet(library: Library, batch: Batch, rows: Sequence[Row]) -> Sheet:
    terms = batch.terms
    theirs = set(map(column_key, terms.columns))
    ours = (*_COLUMNS, *(_AGAIN_COLUMNS if terms.again_of else ()))
    columns = (
        *terms.columns,
        *(f"{name} (Quotetrail)" if column_key(name) in theirs else name for name in ours),
    )
    # A job for each row, so that the window's own reading never waits long.
    cells = [await library.read(_cells, terms, row) for row in rows]
    return Sheet(columns, tuple(cells))


def _cells(db: Database, terms: Terms, row: Row) -> tuple[str, ...]:
    written, outcome = _Written(terms.question(row.cells) or ""), row.outcome or RowSummary()
    with suppress(NotInLibrary):
        written = _written(db, row.conversation_id)
    return (
        *row.cells,
        *(written.answer, written.sources, written.verdicts),
        status_cell(row),
        str(cost_cell(row)),
        written.question,
        row.conversation_id if row.outcome else "",
        *((outcome.changes, outcome.earlier_answer) if terms.again_of else ()),
    )


def _written(db: Database, conversation_id: str) -> _Written:
    conversation = conversations.load(db, conversation_id)
    turn = conversation.branch()[0]
    section = build_section(CitedAnswer(conversation, turn))
    doubts = dict.fromkeys(
        f"[{each.number}] {remark.text}"
        for each in section.evidence
        for remark in each.checks
        if remark.standing in (Standing.DOUBTED, Standing.UNCHECKED)
    )
    return _Written(
        turn.question,
        document_text(section.document, section),
        "\n".join(source_line(group[0]) for group in by_source(section.evidence)),
        "\n".join(filter(None, [section.tally, *doubts])),
    )
