"""Word files, workbooks and CSV: as a page to check quotes in, and as the text that Claude is sent."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from desktop_app.evidence.reading.grid import GridCell, TextLine, build_grid
from desktop_app.evidence.reading.plain import page_of
from desktop_app.evidence.reading.publication import publication_of_file
from desktop_app.evidence.reading.word.runs import PICTURE
from desktop_app.evidence.reading.word.text import TableRows, word_parts
from desktop_app.evidence.reading.word.walk import INSERTED_FILE, read_word
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.pages.page import LineKind, Page
from desktop_app.model.pages.publication import Publication
from desktop_app.office.delimited import split_delimited
from desktop_app.office.package import open_package
from desktop_app.office.rows import MOST_CELLS, NO_RESULT
from desktop_app.office.workbook import Workbook, Worksheet, WorksheetRow
from desktop_app.text import marks
from desktop_app.text.plain import counted, one_line

Part = TextLine | TableRows

_PREFIXES = {LineKind.HEADING: "# ", LineKind.LIST_ITEM: "- "}


def office_parts(body: bytes) -> list[Part]:
    """Return the lines and tables of a Word file or a workbook. Raises `Unreadable`."""
    with open_package(body) as package:
        if package.is_workbook():
            return list(_workbook_parts(Workbook(package)))
        parts = word_parts(read_word(package))
    if parts and all(isinstance(part, tuple) and not part[1].replace(PICTURE, "").strip() for part in parts):
        raise Unreadable(Reason.SCANNED)
    return parts


def read_office(body: bytes) -> tuple[Page, Reason | None]:
    """Return a Word file or a workbook as a page, and why its text may not be all there is."""
    parts = office_parts(body)
    headings = (part[1] for part in parts if isinstance(part, tuple) and part[0] is LineKind.HEADING)
    page = page_of(
        next(headings, ""), (part if isinstance(part, tuple) else build_grid(part) for part in parts)
    )
    page = replace(page, publication=_publication(body, page.text))
    return page, Reason.UNREADABLE if NO_RESULT in page.text or INSERTED_FILE in page.text else None


def _publication(body: bytes, text: str) -> Publication:
    stated: dict[str, str] = {}
    with suppress(Unreadable), open_package(body) as package:  # Damaged properties do not spoil the text.
        for part in filter(package.has, ("docProps/core.xml", "docProps/app.xml")):
            stated |= {each.tag: each.text or "" for each in package.tree(part)}
    author, company, created = (stated.get(name, "") for name in ("creator", "Company", "created"))
    return publication_of_file(text, author=author, company=company, created=created)


def delimited_parts(text: str) -> list[Part]:
    """Return CSV as a table, so that the cells `100` and `200` are not read as `100,200`."""
    _, rows = split_delimited(text)
    return [[[GridCell(one_line(cell)) for cell in row.cells] for row in rows]]


def text_from(parts: Sequence[Part]) -> str:
    """Write the parts as Markdown would have them, each cell in its own column."""
    blocks = (
        _PREFIXES.get(part[0], "") + part[1] if isinstance(part, tuple) else "\n".join(_table_lines(part))
        for part in parts
    )
    return "\n\n".join(filter(None, blocks))


def _table_lines(rows: TableRows) -> Iterator[str]:
    """Yield the rows. A cell that is merged downwards is repeated, and one merged across leaves blanks."""
    hanging: dict[int, tuple[GridCell, int]] = {}  # By column: a cell from above, and its last row.
    for number, row in enumerate(rows):
        hanging = {column: held for column, held in hanging.items() if held[1] >= number}
        waiting, texts = row[::-1], list[str]()
        while waiting or len(texts) in hanging:
            if len(texts) in hanging:
                cell = hanging[len(texts)][0]
            elif (cell := waiting.pop()).rows > 1:
                hanging[len(texts)] = cell, number + cell.rows - 1
            texts += [cell.text.replace("|", "¦"), *[""] * (cell.columns - 1)]
        if any(cell.text for cell in row):
            yield f"| {' | '.join(texts)} |"


def _workbook_parts(book: Workbook) -> Iterator[Part]:
    room = MOST_CELLS
    for sheet in book.sheets:
        if sheet.is_hidden:
            yield LineKind.PARAGRAPH, marks.unreadable("a hidden worksheet")
            continue
        hidden_columns: set[int] = set()
        rows = []
        for row in book.rows(sheet, hidden_columns=hidden_columns):
            room -= len(row.cells)
            if room < 0:
                raise Unreadable(Reason.TOO_LARGE)
            rows.append(row)
        if rows:
            yield from _sheet_parts(sheet, rows, hidden_columns)


def _sheet_parts(sheet: Worksheet, rows: list[WorksheetRow], hidden_columns: set[int]) -> Iterator[Part]:
    """Yield the sheet's name and its table, and then what it hides."""
    used = {column for row in rows for column, text in enumerate(row.cells) if text}
    columns = sorted(used - hidden_columns)
    yield LineKind.HEADING, one_line(sheet.name)
    yield [_cells(row, columns) for row in rows if not row.is_hidden]
    hidden = {"hidden row": sum(row.is_hidden for row in rows), "hidden column": len(used & hidden_columns)}
    for name, count in hidden.items():
        if count:
            yield LineKind.PARAGRAPH, marks.unreadable(counted(count, name))


def _cells(row: WorksheetRow, columns: Sequence[int]) -> list[GridCell]:
    cells: list[GridCell] = []
    covered_until = 0
    for column in columns:
        if column < covered_until:
            cells[-1].columns += 1
        elif column < len(row.cells):
            cells.append(GridCell(one_line(row.cells[column])))
            covered_until = column + row.widths.get(column, 1)
        else:
            break
    return cells
