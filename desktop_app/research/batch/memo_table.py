"""Sets a table out for a memo."""

from collections.abc import Sequence

from desktop_app.model.batch.batch import Row, Terms
from desktop_app.model.batch.cells import Cell
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.errors import InvalidInput
from desktop_app.model.memos.memo import Memo
from desktop_app.model.standing import Standing
from desktop_app.model.table.columns import ColumnType
from desktop_app.research.batch.batches import Batches
from desktop_app.research.memos.memos import Memos
from desktop_app.text.markdown.runs import runs_of
from desktop_app.text.markdown.tree import Alignment, Document, Inlines, Paragraph, Table, Text


async def table_for_memo(
    batches: Batches, memos: Memos, memo: Memo, terms: Terms, rows: Sequence[Row]
) -> Document:
    """Return the answered rows as a table for this memo. Each cell brings its sources, check and review."""
    if not terms.asked:
        raise InvalidInput("Only a batch with columns can go into a memo as a table.")
    corner = ", ".join(terms.columns[at] for at in dict.fromkeys(terms.positions.values()))
    lines: list[tuple[Inlines, ...]] = [
        tuple((Text(each),) for each in (corner, *(c.heading for c in terms.asked)))
    ]
    for row in (row for row in rows if row.values):
        line: list[Inlines] = [(Text(terms.subject(row.cells)),)]
        for cell in (row.values.get(column.name) for column in terms.asked):
            if cell is None or cell.standing is Standing.REJECTED:
                line.append(())
            elif cell.is_found:
                text = await batches.answer_of(row, cell)
                line += runs_of(memos.take(memo, text, (Paragraph(_run_of(text, cell)),)))
            else:
                line.append((Text(cell.text),))
        lines.append(tuple(line))
    amounts = (ColumnType.NUMBER, ColumnType.MONEY)
    alignments: list[Alignment] = ["right" if column.type in amounts else "left" for column in terms.asked]
    return (Table(("left", *alignments), tuple(lines)),)


def _run_of(text: CitedAnswer, cell: Cell) -> Inlines:
    return tuple(part for run in runs_of(text.document) for part in run if part.claim == cell.claim_id)
