"""The lines and tables of a Word file, with its raised and struck text marked."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from desktop_app.evidence.reading.grid import GridCell, TextLine
from desktop_app.evidence.reading.word.content import (
    Block,
    Note,
    WordDocument,
    WordParagraph,
    WordRun,
    WordTable,
    paragraphs_in,
)
from desktop_app.model.pages.page import LineKind
from desktop_app.text import marks
from desktop_app.text.plain import one_line

TableRows = list[list[GridCell]]


def word_parts(document: WordDocument) -> list[TextLine | TableRows]:
    """Return the page headers, the body, the notes and the page footers, each once."""
    notes = document.notes
    parts = [*_margin(document.headers, notes), *_parts(document.blocks, notes)]
    for note in notes.values():
        parts.append((LineKind.PARAGRAPH, one_line(f"{_mark(note)} {_flat(note.blocks, notes)}")))
    return parts + _margin(document.footers, notes)


def paragraph_text(paragraph: WordParagraph, notes: Mapping[str, Note]) -> str:
    """Return the paragraph with its number. Line breaks within it stay."""
    pieces = []
    for is_struck, runs in groupby(paragraph.runs, key=lambda run: run.look.struck):
        text = _runs_text(list(runs), notes)
        pieces.append(marks.struck(text) if is_struck else text)
    return f"{paragraph.number} {''.join(pieces)}".strip()


def _runs_text(runs: Sequence[WordRun], notes: Mapping[str, Note]) -> str:
    text, was_equation = "", False
    for (is_raised, is_lowered, is_equation, note), alike in groupby(runs, key=_setting):
        piece = _mark(notes[note]) if note else "".join(run.text for run in alike)
        if is_raised or is_lowered:
            piece = marks.raised(piece) if is_raised else marks.lowered(piece)
        if (is_equation or was_equation) and text[-1:].isdigit() and piece[:1].isdigit():
            text += " "  # 2 and 3/8 are not 23/8.
        text, was_equation = text + piece, is_equation
    return text


def _setting(run: WordRun) -> tuple[bool, bool, bool, str]:
    return run.look.raised, run.look.lowered, run.is_equation, run.note


def _mark(note: Note) -> str:
    return f"[{note.mark}]" if note.mark else ""


def _parts(blocks: Sequence[Block], notes: Mapping[str, Note]) -> Iterator[TextLine | TableRows]:
    for block in blocks:
        if isinstance(block, WordParagraph):
            lines = filter(None, map(one_line, paragraph_text(block, notes).split("\n")))
            yield from ((_kind(block), line) for line in lines)
        elif _is_layout(block):
            yield from _parts([inner for row in block.rows for cell in row for inner in cell.blocks], notes)
        else:
            yield [
                [GridCell(_flat(cell.blocks, notes), cell.columns, cell.rows, cell.is_header) for cell in row]
                for row in block.rows
            ]


def _is_layout(table: WordTable) -> bool:
    """Tell whether it frames another table, which would lose its shape inside a cell."""
    return any(
        isinstance(block, WordTable) for row in table.rows for cell in row for block in cell.blocks
    ) and (len(table.rows) == 1 or all(len(row) == 1 for row in table.rows))


def _flat(blocks: Sequence[Block], notes: Mapping[str, Note]) -> str:
    """Put paragraphs on one line. The cells of an inner table are kept apart, and so are its rows."""
    pieces = []
    for block in blocks:
        if isinstance(block, WordParagraph):
            pieces.append(paragraph_text(block, notes))
        else:
            rows = ("; ".join(_flat(cell.blocks, notes) for cell in row) for row in block.rows)
            pieces += [f"({row})" for row in rows if row.strip("; ")]
    return one_line(" ".join(pieces))


def _margin(blocks: Sequence[Block], notes: Mapping[str, Note]) -> list[TextLine | TableRows]:
    """Return each line once, without page numbers that stand alone."""
    lines = dict.fromkeys(one_line(paragraph_text(each, notes)) for each in paragraphs_in(blocks))
    return [(LineKind.PARAGRAPH, line) for line in lines if line and not (line.isdigit() and len(line) < 4)]


def _kind(paragraph: WordParagraph) -> LineKind:
    if paragraph.heading_level:
        return LineKind.HEADING
    if paragraph.list_level is not None and not paragraph.number:
        return LineKind.LIST_ITEM
    return LineKind.QUOTE if "quote" in paragraph.style else LineKind.PARAGRAPH
