"""The lines of the library list, and their order."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal

from msgspec import Struct
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from desktop_app.model.conversation import Hit, Summary
from desktop_app.text.plain import counted, month_label, one_line
from desktop_app.ui.theme import NORMAL, SMALL, colours, font, px
from desktop_app.ui.widgets.painting import draw_box, draw_line
from desktop_app.ui.widgets.rows import Look

Kind = Literal["heading", "conversation", "project", "batch", "more"]
_INSET, _INDENT = 10, 14


class Entry(Struct, frozen=True):
    kind: Kind
    id: str
    title: str
    detail: str = ""
    is_open: bool = False
    """It is in sight or, for a project, unfolded."""
    indented: bool = False
    summary: Summary | None = None
    hit: Hit | None = None

    @property
    def key(self) -> object:
        return self.kind, self.id

    def describe(self) -> str:
        state = (
            {True: "Open project", False: "Closed project"}[self.is_open] if self.kind == "project" else ""
        )
        return "\n".join(filter(None, (self.title, self.detail, state)))

    def height(self, width: int) -> int:
        return px(50 if self.detail else 34)

    def paint(self, painter: QPainter, area: QRect, look: Look) -> None:
        named = colours()
        box = area.adjusted(_INSET + px(_INDENT) * self.indented, 1, -_INSET, -1)
        text = box.adjusted(8, 0, -6, 0)
        if self.kind == "heading":
            draw_line(painter, text.adjusted(0, px(8), 0, 0), self.title, font(SMALL, bold=True), named.muted)
            return
        is_chosen = self.is_open and self.kind != "project"
        if is_chosen or look.hovered or look.focused:
            fill = named.accent_wash if is_chosen else named.hover
            draw_box(painter, box, 7, fill, named.accent if look.focused else None)
        title = f"{'▾' if self.is_open else '▸'} {self.title}" if self.kind == "project" else self.title
        first = text.adjusted(0, px(5), 0, -px(22)) if self.detail else text
        draw_line(painter, first, title, font(NORMAL), named.accent if self.kind == "more" else named.text)
        if self.detail:
            draw_line(painter, text.adjusted(0, px(25), 0, -px(5)), self.detail, font(SMALL), named.muted)


def listed_entries(summaries: Sequence[Summary], groups: Sequence[Entry], open_id: str) -> Iterator[Entry]:
    """Pins and `groups`, which are projects and batches, come first, since the dates go on without end."""
    if pinned := [each for each in summaries if each.pinned]:
        yield heading("Pinned")
        yield from (conversation_entry(each, open_id) for each in pinned)
    yield from groups
    today, period = date.today(), ""  # noqa: DTZ011
    for summary in summaries[len(pinned) :]:
        if period != (period := _period(summary.updated_at.astimezone().date(), today)):
            yield heading(period)
        yield conversation_entry(summary, open_id)


def found_entries(hits: Sequence[Hit], open_id: str) -> Iterator[Entry]:
    yield heading("Found, newest first" if hits else "Nothing matches")
    for hit in hits:
        summary, detail = hit.summary, f"Page: {hit.snippet}" if hit.page_sha256 else hit.snippet
        yield Entry(
            "conversation",
            summary.id,
            one_line(summary.title),
            detail,
            summary.id == open_id,
            summary=summary,
            hit=hit,
        )


def heading(title: str) -> Entry:
    return Entry("heading", title, title)


def conversation_entry(summary: Summary, open_id: str, *, indented: bool = False) -> Entry:
    detail = counted(summary.sources, "source") if summary.sources else "No sources"
    if summary.answering:
        detail = "Answering…"
    elif summary.doubts:
        detail += f" · {summary.doubts} to look at"
    elif summary.claims and summary.reviewed == summary.claims:
        detail += " · reviewed"
    if summary.pinned and indented:
        detail = f"Pinned · {detail}"
    return Entry(
        "conversation", summary.id, one_line(summary.title), detail, summary.id == open_id, indented, summary
    )


def _period(day: date, today: date) -> str:
    age = (today - day).days
    if age < 2:
        return "Yesterday" if age == 1 else "Today"
    return "Last 7 days" if age < 8 else month_label(day.year, day.month)
