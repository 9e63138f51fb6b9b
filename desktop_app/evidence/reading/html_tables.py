"""Tells an HTML table of data from one that only lays out the page, and gives the first its shape."""

from itertools import groupby

from selectolax.lexbor import LexborNode

from desktop_app.evidence.reading.grid import Grid, GridCell, TextLine, build_grid
from desktop_app.evidence.reading.html_lists import integer_in

Block = TextLine | Grid

_BREAK_IN_CELL = "\xa0"  # Reads as a space, but still tells the matcher that a block ended.
_LONGEST_CELL = 600


class _Row:
    def __init__(self, group: str) -> None:
        self.group = group
        self.blocks: list[Block] = []
        self.cells: list[GridCell] = []
        self.is_long = False
        self.is_layout = False


class OpenTable:
    """Takes the blocks that have been read within a table, as each cell ends."""

    def __init__(self, start: int) -> None:
        self.start = start
        """How many blocks of the page come before it."""
        self._before: list[Block] = []
        self._rows: list[_Row] = []

    def begin_row(self, node: LexborNode, loose: list[Block]) -> None:
        """Start a row. `loose` is what stood outside any cell since the last one, such as the caption."""
        self._before += loose
        self._rows.append(_Row((node.parent.tag or "") if node.parent else ""))

    def add_cell(self, node: LexborNode, is_header: bool, blocks: list[Block]) -> None:
        given = node.attributes
        if not self._rows:
            self._before += blocks
            return
        if not blocks and "display:none" in (given.get("style") or "").replace(" ", ""):
            return
        row = self._rows[-1]
        row.blocks += blocks
        texts = [block[1] for block in blocks if not isinstance(block, Grid)]
        text = _BREAK_IN_CELL.join(texts)
        row.is_layout |= len(texts) < len(blocks)
        row.is_long |= len(text) > _LONGEST_CELL and len(texts) > 1
        cell = GridCell(text, is_header=is_header or row.group == "thead")
        if "colspan" in given or "rowspan" in given:
            cell.columns, cell.rows = integer_in(given.get("colspan"), 1), integer_in(given.get("rowspan"), 1)
        row.cells.append(cell)

    def finish(self, loose: list[Block]) -> list[Block]:
        blocks = self._before + loose
        caption = " ".join(block[1] for block in blocks if not isinstance(block, Grid))[:_LONGEST_CELL]
        rows = sorted(self._rows, key=lambda row: (row.group != "thead", row.group == "tfoot"))
        has_header = any(len(row.cells) > 1 and row.cells[-1].is_header for row in rows[:3])

        def holds_data(row: _Row) -> bool:
            return not row.is_layout and (has_header or not row.is_long)

        for is_data, grouped in groupby(rows, holds_data):
            run = list(grouped)
            if is_data and any(len(row.cells) > 1 and row.blocks for row in run):
                blocks.append(build_grid((row.cells for row in run), caption))
            else:
                blocks += [block for row in run for block in row.blocks]
        return blocks
