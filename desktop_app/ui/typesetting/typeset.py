"""Lays a document out as a stack of bands: one for each paragraph, heading, code block or table row.

A `QTextDocument` lays out a whole table again for each new row. Here a band whose plan is unchanged is
kept, so an update costs what was added, however long the answer or the table. Of many new bands, only
the first are laid out at once. The others wait, with guessed heights, until their owner asks for more.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QRectF

from desktop_app.model.changes import changed_keys
from desktop_app.text.markdown.runs import words_of
from desktop_app.text.markdown.tree import (
    Alignment,
    Code,
    Document,
    Heading,
    Inlines,
    Listing,
    Node,
    Paragraph,
    Quote,
    Table,
)
from desktop_app.text.plain import is_right_to_left
from desktop_app.ui.theme import px
from desktop_app.ui.typesetting.claim_look import ClaimLook
from desktop_app.ui.typesetting.columns import CELL_PADDING, column_widths
from desktop_app.ui.typesetting.run_layout import Face, RunLayout

_PARAGRAPH_GAP, _ITEM_GAP, _HEADING_GAP = 12, 5, 18
_QUOTE_INDENT, _NARROWEST, _THIN_BAND = 16, 120, 12
_GUESSED_HEIGHT, _RUNS_AT_ONCE = 40, 60
_PADDING = {"code": (12, 10), "header": (CELL_PADDING, 6), "row": (CELL_PADDING, 6)}
_HEADING_GROWTH = {1: 3, 2: 2}


class BandPlan(Struct, frozen=True):
    """All that decides how a band looks, besides its claims."""

    kind: Literal["text", "code", "header", "row", "rule", "blank", "scroll bar"]
    cells: tuple[Inlines, ...]
    face: Face
    gap: int = 0
    """Above it."""
    indent: int = 0
    bullets: tuple[tuple[int, str], ...] = ()
    """Each with the indent of its item."""
    bars: tuple[int, ...] = ()
    """The indent of each quote that it is in."""
    table: int | None = None
    widths: tuple[int, ...] = ()
    alignments: tuple[Alignment, ...] = ("left",)


class Band:
    """Its coordinates count from its own top left corner. It is laid out when its runs or box are needed."""

    def __init__(
        self, plan: BandPlan, width: int, looks: Mapping[int, ClaimLook], kept: Mapping[int, RunLayout]
    ) -> None:
        """`kept` has the cells that are laid out already, by their columns."""
        self.plan, self._looks, self._kept = plan, looks, kept
        self.claims = {part.claim for cell in plan.cells for part in cell}
        self._widths = plan.widths or (width - plan.indent,)

    @cached_property
    def mirrored(self) -> bool:
        return self.plan.kind == "text" and is_right_to_left(words_of(self.plan.cells[0]))

    @cached_property
    def runs(self) -> list[RunLayout]:
        plan, runs = self.plan, dict(self._kept)
        across, down = map(px, _PADDING.get(plan.kind, (0, 0)))
        x = 0 if self.mirrored else plan.indent
        for at, (cell, room, alignment) in enumerate(
            zip(plan.cells, self._widths, plan.alignments, strict=False)
        ):
            if at not in runs:
                area = QRectF(x + across, plan.gap + down, room - 2 * across, 0)
                runs[at] = RunLayout(cell, plan.face, area, alignment, self._looks)
            x += room
        self._looks, self._kept = {}, runs  # Or each band of a stream would keep the looks of its day.
        return [runs[at] for at in range(len(runs))]

    @cached_property
    def box(self) -> QRectF:
        plan = self.plan
        empty = plan.face.line_height if plan.kind == "blank" else px(_THIN_BAND)
        content = max((run.area.height() for run in self.runs), default=empty)
        height = content + 2 * px(_PADDING.get(plan.kind, (0, 0))[1])
        return QRectF(0 if self.mirrored else plan.indent, plan.gap, sum(self._widths), height)

    @property
    def height(self) -> int:
        return round(self.box.bottom())

    def runs_without(self, claims: set[int]) -> dict[int, RunLayout]:
        """Return the cells that are laid out and hold none of `claims`, by their columns."""
        runs = self._kept.items()
        return {at: run for at, run in runs if claims.isdisjoint(part.claim for part in run.inlines)}


class Typesetter:
    def __init__(self, face: Face) -> None:
        self.bands: list[Band] = []
        self.tables: list[Table] = []
        self.tops = [0]
        self.first_runs = [0]
        """Both have an entry for each band, and then the total."""
        self.waiting: list[int] = []
        """The indexes of the bands whose heights are still guesses, in order."""
        self.looks: Mapping[int, ClaimLook] = {}
        self._face = face
        self._width = 0
        self._heights: list[int] = []

    def lay_out(self, document: Document, looks: Mapping[int, ClaimLook], width: int) -> None:
        old = self.bands if width == self._width else []
        restyled, waiting = set(changed_keys(self.looks, looks)), set(self.waiting)
        self.looks, self._width, self.bands, self.tables = looks, width, [], []
        for index, plan in enumerate(self._plans(document, BandPlan("text", (), self._face), _PARAGRAPH_GAP)):
            is_same = index < len(old) and old[index].plan == plan
            if is_same and old[index].claims.isdisjoint(restyled):
                self.bands.append(old[index])
            else:
                self.bands.append(
                    Band(plan, width, looks, old[index].runs_without(restyled) if is_same else {})
                )
                waiting.add(index)
        count = len(self.bands)
        self._heights = self._heights[:count] + [px(_GUESSED_HEIGHT)] * (count - len(self._heights))
        self.waiting = sorted(index for index in waiting if index < count)
        self.first_runs = list(accumulate((len(band.plan.cells) for band in self.bands), initial=0))
        self.lay_out_more()

    def lay_out_more(self, through: int = 0) -> None:
        """Lay out the next few bands that wait, and any others up to the one with that index."""
        runs, done = 0, 0
        for index in self.waiting:
            if runs >= _RUNS_AT_ONCE and index > through:
                break
            self._heights[index] = self.bands[index].height
            runs, done = runs + len(self.bands[index].runs), done + 1
        del self.waiting[:done]
        self.tops = list(accumulate(self._heights, initial=0))

    def band_at(self, y: float) -> int:
        return max(0, min(bisect_right(self.tops, y), len(self.bands)) - 1)

    def find_run(self, run: int) -> tuple[int, RunLayout] | None:
        """The run with this index, and the index of its band."""
        band = bisect_right(self.first_runs, run) - 1
        return (band, self.bands[band].runs[run - self.first_runs[band]]) if band < len(self.bands) else None

    def _plans(self, nodes: Document, place: BandPlan, gap: int) -> Iterator[BandPlan]:
        """`place` says where the first of `nodes` goes."""
        for index, node in enumerate(nodes):
            if index:
                above = _HEADING_GAP if isinstance(node, Heading) else gap
                above = 6 if isinstance(nodes[index - 1], Heading) else above
                place = replace(place, gap=px(above), bullets=())
            yield from self._plans_of(node, place)

    def _plans_of(self, node: Node, place: BandPlan) -> Iterator[BandPlan]:
        face = place.face
        match node:
            case Paragraph():
                yield replace(place, cells=(node.inlines,))
            case Heading():
                face = replace(face, size=face.size + _HEADING_GROWTH.get(node.level, 0), bold=True)
                yield replace(place, cells=(node.inlines,), face=face)
            case Code():
                yield replace(place, kind="code", cells=(node.inlines,), face=replace(face, leading=1.35))
            case Quote():
                inside = replace(self._indented(place, _QUOTE_INDENT), bars=(*place.bars, place.indent))
                yield from self._plans(node.children, replace(inside, face=replace(face, muted=True)), 8)
            case Listing():
                yield from self._items(node, place)
            case Table():
                yield from self._rows(node, place)
            case _:
                yield replace(place, kind="rule")

    def _items(self, listing: Listing, place: BandPlan) -> Iterator[BandPlan]:
        digits = len(str((listing.start or 0) + len(listing.items) - 1)) if listing.start is not None else 1
        inside = self._indented(place, 15 + 9 * digits)
        for index, item in enumerate(listing.items):
            dot = "◦" if place.indent > len(place.bars) * px(_QUOTE_INDENT) else "•"
            bullet = (inside.indent, dot if listing.start is None else f"{listing.start + index}.")
            if item:
                yield from self._plans(item, replace(inside, bullets=(*inside.bullets, bullet)), _ITEM_GAP)
            else:
                yield replace(inside, kind="blank", bullets=(*inside.bullets, bullet))
            inside = replace(inside, gap=px(_ITEM_GAP), bullets=())

    def _rows(self, table: Table, place: BandPlan) -> Iterator[BandPlan]:
        face = replace(place.face, size=place.face.size - 1, leading=1.45)
        widths = column_widths(table, face.size, self._width - place.indent)
        place = replace(place, table=len(self.tables), widths=widths, alignments=table.alignments)
        self.tables.append(table)
        heading = replace(face, size=face.size - 1, bold=True, muted=True)
        yield replace(place, kind="header", cells=table.rows[0], face=heading)
        place = replace(place, kind="row", face=face, gap=0, bullets=())
        yield from (replace(place, cells=row) for row in table.rows[1:])
        if place.indent + sum(widths) > self._width:
            yield replace(place, kind="scroll bar")

    def _indented(self, place: BandPlan, by: int) -> BandPlan:
        return replace(place, indent=min(place.indent + px(by), max(0, self._width - px(_NARROWEST))))
