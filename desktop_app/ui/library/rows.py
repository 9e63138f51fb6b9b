"""The lines of the library list, and their order."""

from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import Struct
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from desktop_app.model.conversation import Hit, Summary
from desktop_app.model.ids import today
from desktop_app.text.plain import counted, month_label, one_line
from desktop_app.ui.icons import draw_icon
from desktop_app.ui.theme import NORMAL, SMALL, colours, font, px
from desktop_app.ui.widgets.painting import draw_box, draw_line, text_width
from desktop_app.ui.widgets.rows import RowState

HEADING, MORE = "heading", "more"
"""The two kinds of line that stand for no entry."""
_INSET, _INDENT, _LINE = 10, 14, 30


class Entry(Struct, frozen=True):
    """One line of the list."""

    kind: str
    id: str
    title: str
    icon: str = ""
    detail: str = ""
    """A second line, such as the words around a search's match."""
    is_open: bool = False
    indented: bool = False
    summary: Summary | None = None
    hit: Hit | None = None

    @property
    def key(self) -> object:
        return self.kind, self.id, self.hit and self.hit.page_sha256

    def describe(self) -> str:
        state = progress_of(self.summary) if self.summary and not self._is_source else ""
        return "\n".join(filter(None, (self.title, self.detail, self._also, state)))

    def height(self, width: int) -> int:
        if self.kind == HEADING:
            return px(40)
        return px(_LINE + 18 * (bool(self.detail) + bool(self._also)))

    def paint(self, painter: QPainter, area: QRect, look: RowState) -> None:
        named = colours()
        box = area.adjusted(_INSET, 1, -_INSET, -1)
        line = QRect(box.left() + 8, area.top(), box.width() - 16, px(_LINE))
        if self.kind == HEADING:
            draw_line(painter, line.translated(0, px(11)), self.title, font(SMALL, bold=True), named.muted)
            return
        is_chosen = self.is_open or look.selected
        if is_chosen or look.hovered or look.focused:
            fill = named.accent_wash if is_chosen else named.hover
            draw_box(painter, box, 7, fill, named.accent if look.focused else None)
        line.adjust(px(_INDENT) * self.indented, 0, 0, 0)
        if self.icon:
            ink = named.accent if self.is_open else named.muted
            draw_icon(painter, self.icon, line.left(), line.center().y() + 1, ink)
        line.adjust(px(24), 0, 0, 0)
        title = line.adjusted(0, 0, -self._paint_state(painter, line), 0)
        ink = named.accent if self.kind == MORE else named.text
        draw_line(painter, title, self.title, font(NORMAL), ink)
        below = QRect(line.left(), line.bottom() - px(5), line.width(), px(18))
        if self.detail:
            _paint_snippet(painter, below, self.detail, self.hit.match if self.hit else "")
        if self._also:
            draw_line(painter, below.translated(0, px(18)), self._also, font(SMALL), named.muted)

    @property
    def _is_source(self) -> bool:
        return bool(self.hit and self.hit.source)

    @property
    def _also(self) -> str:
        if self.hit and self.hit.source:
            places = f"in {counted(self.hit.others + 1, 'place')}" if self.hit.others else ""
            return " · ".join(filter(None, (self.hit.source.site, places)))
        return f"and {counted(self.hit.others, 'more row')}" if self.hit and self.hit.others else ""

    def _paint_state(self, painter: QPainter, line: QRect) -> int:
        """Draw the count of doubts, or that work is going on, at the right. Return the width taken."""
        summary = self.summary
        if summary is None or self._is_source or not (summary.answering or summary.doubts):
            return 0
        text, ink = (
            ("…", colours().accent) if summary.answering else (f"{summary.doubts:,} !", colours().warning)
        )
        width = text_width(text, face := font(SMALL, bold=True))
        draw_line(painter, QRect(line.right() - width + 2, line.top(), width, line.height()), text, face, ink)
        return width + px(4)


def progress_of(summary: Summary) -> str:
    """Say how far an entry has come, as in `6 sources · 2 to look at`."""
    if summary.answering:
        return "Answering…"
    facts = [counted(summary.sources, "source")] if summary.sources else []
    if summary.doubts:
        facts.append(f"{summary.doubts:,} to look at")
    elif summary.claims and summary.reviewed == summary.claims:
        facts.append("reviewed")
    return " · ".join(facts)


def heading(title: str) -> Entry:
    return Entry(HEADING, title, title)


def under_dates(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Put a heading before each day, week or month of entries, which come newest first."""
    this_day, last = today(), ""
    for entry in entries:
        period = _period(entry.summary.updated_at.astimezone().date(), this_day) if entry.summary else last
        if period != last:
            yield heading(period)
        last = period
        yield entry


def entry_of(summary: Summary, icon: str, open_id: str, *, indented: bool = False) -> Entry:
    icon = "pin" if summary.pinned and indented else icon
    title, is_open = one_line(summary.title), summary.id == open_id
    return Entry(summary.kind, summary.id, title, icon, "", is_open, indented, summary)


def found_entry(hit: Hit, icon: str, open_id: str) -> Entry:
    summary, source = hit.summary, hit.source
    if source:  # It has no summary, so that nothing is done to the entry that happens to keep it.
        return Entry(summary.kind, summary.id, source.title, source_icon(source.url), hit.snippet, hit=hit)
    title, is_open = one_line(summary.title), summary.id == open_id
    return Entry(summary.kind, summary.id, title, icon, hit.snippet, is_open, False, summary, hit)


def source_icon(url: str | None) -> str:
    return "globe" if url else "paperclip"


def _paint_snippet(painter: QPainter, area: QRect, snippet: str, match: str) -> None:
    """Draw one line with the match marked, cutting what leads up to it so that it is always in sight."""
    named, face = colours(), font(SMALL)
    lead, match, rest = snippet.partition(match) if match and match in snippet else ("", "", snippet)
    room = max(area.width() // 3, area.width() - text_width(match + rest, face))
    room = min(room, area.width() - text_width(match, face))
    lead = QFontMetrics(face).elidedText(lead, Qt.TextElideMode.ElideLeft, max(room, 0))
    area = QRect(area)
    for text, is_match in ((lead, False), (match, True), (rest, False)):
        if text and is_match:
            wash = QRect(
                area.left() - 1, area.top(), min(text_width(text, face), area.width()), area.height()
            )
            draw_box(painter, wash, 3, named.highlight)
        area.setLeft(
            area.left() + draw_line(painter, area, text, face, named.text if is_match else named.muted)
        )


def _period(day: date, this_day: date) -> str:
    age = (this_day - day).days
    if age < 2:
        return "Yesterday" if age == 1 else "Today"
    return "Last 7 days" if age < 8 else month_label(day.year, day.month)
