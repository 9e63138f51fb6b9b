"""What `quotetrail batch` does with columns and cells."""

from argparse import Namespace

from msgspec import structs

from desktop_app.cli.as_json import Json, citation_json
from desktop_app.cli.terminal import note
from desktop_app.formats.tables import MOST_BYTES
from desktop_app.model.batch.batch import Batch, Row, Terms
from desktop_app.model.batch.cells import Cell
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import InvalidInput
from desktop_app.model.memos.memo import Memo
from desktop_app.model.standing import Standing
from desktop_app.model.table.columns import Column, find_column, read_column
from desktop_app.research.batch.planning import read_rows
from desktop_app.research.research import Research
from desktop_app.system.files import read_file
from desktop_app.text.plain import one_line


def check_usage(arguments: Namespace) -> None:
    if arguments.correct is not None and not (arguments.show and arguments.cell):
        raise InvalidInput("--correct goes with --show ID --cell ROW:COLUMN.")
    if not arguments.resume and (arguments.add_rows or (arguments.cell and arguments.correct is None)):
        raise InvalidInput("--add-rows and --cell go with --resume ID.")
    if arguments.column and (arguments.show or arguments.cancel):
        raise InvalidInput("To add a column to a saved batch, use --resume ID.")
    if sum(map(bool, (arguments.column, arguments.add_rows, arguments.cell))) > 1:
        raise InvalidInput("Give one of --column, --add-rows and --cell at a time.")


def chosen_columns(arguments: Namespace) -> list[Column]:
    return [read_column(each) for each in arguments.column or ()]


async def ask_more(research: Research, arguments: Namespace, saved: Batch) -> None:
    """Add what the command names. A column that is there already is not, so the command can be run again."""
    there = [structs.replace(each, renamed="") for each in saved.terms.asked]
    if columns := [each for each in chosen_columns(arguments) if each not in there]:
        await research.batches.add_columns(saved.id, columns)
    elif path := arguments.add_rows:
        sheet = read_rows(path.name, read_file(path, limit=MOST_BYTES), saved.terms.template)
        await research.batches.add_rows(saved.id, sheet)
    elif arguments.cell:
        await research.batches.ask_cell(saved.id, *_chosen_cell(arguments, saved))


async def correct(research: Research, arguments: Namespace, saved: Batch) -> None:
    position, name = _chosen_cell(arguments, saved)
    row = next((row for row in await research.batches.rows(saved.id) if row.position == position), None)
    if row is None or name not in row.values:
        raise InvalidInput("That cell has no answer to correct.")
    text = await research.batches.answer_of(row, row.values[name])
    await research.corrections.correct(text, row.values[name].claim_id, arguments.correct)


async def add_to_memo(research: Research, batch: Batch, memo: Memo) -> None:
    from desktop_app.research.batch.memo_table import table_for_memo  # It is slow to import.

    rows = await research.batches.rows(batch.id)
    research.memos.append(
        memo, await table_for_memo(research.batches, research.memos, memo, batch.terms, rows)
    )
    await research.memos.settled(memo)
    note(f"Added the table to “{one_line(memo.title)}”.")


def _chosen_cell(arguments: Namespace, saved: Batch) -> tuple[int, str]:
    number, _, typed = arguments.cell.partition(":")
    column = find_column(saved.terms.asked, typed)
    if not (number.strip().isdecimal() and len(number) < 10 and column):
        raise InvalidInput("Name a cell by its row's number and one of the batch's columns, as in 3:Revenue.")
    return int(number) - 1, column.name


def cell_lines(terms: Terms, row: Row) -> list[str]:
    lines = []
    for name in (column.name for column in terms.asked if column.name in row.values):
        cell = row.values[name]
        marker = f"[{cell.number}]" if cell.number else ""
        notes = [
            f"! {cell.remark}" if cell.is_doubted else "",
            "Rejected." if cell.standing is Standing.REJECTED else "",
            cell.change or ("Corrected by you." if cell.replaced else ""),
        ]
        lines.append("  ".join(filter(None, [f"{terms.heading_of(name)}: {cell.text}{marker}", *notes])))
    return lines


def values_json(terms: Terms, row: Row, conversation: Conversation | None) -> Json:
    """Give every column an entry. One that has no answer yet has no text."""
    values: Json = {}
    for column in terms.asked:
        cell, citations = row.values.get(column.name, Cell("", 0, "")), []
        if conversation and (turn := conversation.turns.get(cell.turn_id)):
            claim = CitedAnswer(conversation, turn).claims.get(cell.claim_id)
            citations = [citation_json(turn, claim, each) for each in claim.citations] if claim else []
        values[column.name] = {
            "text": cell.text,
            "value": cell.value,
            "citations": citations,
            "type": column.type,
            "unit": cell.unit or None,
            "fits": cell.fits,
            "doubted": cell.is_doubted,
            "remark": cell.remark or None,
            "before": cell.before,
            "corrected_from": cell.replaced,
        }
    return values
