"""The rows of the Searches tab. A query and its results are painted as slices of one card."""

from collections.abc import Iterable

from msgspec import Struct
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from desktop_app.model.claims import Citation
from desktop_app.model.ids import today
from desktop_app.model.searches import Result, Search, SearchState
from desktop_app.model.turn import Turn
from desktop_app.text.plain import shorten
from desktop_app.ui.panel.claim_order import most_doubtful
from desktop_app.ui.panel.parts import MARGIN
from desktop_app.ui.theme import NORMAL, SMALL, colours, font, px
from desktop_app.ui.widgets.painting import (
    Pill,
    WrappedText,
    draw_box,
    draw_centred,
    draw_line,
    paragraph,
    text_width,
)
from desktop_app.ui.widgets.rows import RowState

_RADIUS = 10
_PADDING = 12
_FOOT = 6
_SIGNS = {
    SearchState.RUNNING: "◌ ",
    SearchState.DONE: "",
    SearchState.EMPTY: "∅ ",
    SearchState.FAILED: "✕ ",
    SearchState.INTERRUPTED: "‖ ",
}


class QueryRow(Struct, frozen=True):
    search: Search
    cited: int
    earlier: bool = False
    """From an earlier question. Only the results that this answer cites follow it."""

    @property
    def key(self) -> object:
        return self.search.turn_id, self.search.id

    @property
    def heading(self) -> str:
        if self.search.query:
            return f"Fetch {self.search.query}" if self.search.is_fetch else self.search.query
        if self.search.state is SearchState.RUNNING:
            return "…"
        return "A fetch with no address" if self.search.is_fetch else "A search with no query"

    @property
    def outcome(self) -> str:
        parts = (
            "From an earlier question" if self.earlier else self.search.outcome(),
            f"{self.cited} cited" if self.cited else "",
            "run by Claude's filtering code" if self.search.nested else "",
        )
        return " · ".join(filter(None, parts))

    def describe(self) -> str:
        return f"{shorten(self.heading, 1000)}\n{self.outcome}"

    def height(self, width: int) -> int:
        heading, outcome = self._paragraphs(width)
        return MARGIN + 10 + heading.height + outcome.height + (4 if self.search.results else 11)

    def paint(self, painter: QPainter, area: QRect, look: RowState) -> None:
        named = colours()
        ink = {
            SearchState.RUNNING: named.accent,
            SearchState.FAILED: named.rejected,
            SearchState.INTERRUPTED: named.warning,
        }.get(self.search.state, named.muted)
        card = area.adjusted(MARGIN, MARGIN, -MARGIN, 0)
        _draw_slice(painter, card, first=True, last=not self.search.results)
        if look.focused:
            draw_box(
                painter,
                card.adjusted(4, 4, -4, 0 if self.search.results else -4),
                7,
                named.page,
                named.accent,
            )
        heading, outcome = self._paragraphs(area.width())
        top = heading.paint(painter, card.left() + _PADDING, card.top() + 10, named.text)
        outcome.paint(painter, card.left() + _PADDING, top, ink)

    def _paragraphs(self, width: int) -> tuple[WrappedText, WrappedText]:
        inner = width - 2 * (MARGIN + _PADDING)
        return (
            paragraph(shorten(self.heading, 200), font(NORMAL + 1, bold=True), inner),
            paragraph(_SIGNS[self.search.state] + shorten(self.outcome, 200), font(SMALL), inner),
        )


class ResultRow(Struct, frozen=True):
    search: Search
    position: int
    pill: Pill | None
    saved: bool
    last: bool

    @property
    def result(self) -> Result:
        return self.search.results[self.position]

    @property
    def key(self) -> object:
        return self.search.turn_id, self.search.id, self.position

    def describe(self) -> str:
        result = self.result
        facts = (
            result.site,
            age_label(result),
            f"cited as source {self.pill.number}" if self.pill else "not cited",
            "saved" if self.saved else "",
        )
        return f"{shorten(result.title, 300)}\n{' · '.join(filter(None, facts))}"

    def height(self, width: int) -> int:
        return px(46) + (_FOOT if self.last else 0)

    def paint(self, painter: QPainter, area: QRect, look: RowState) -> None:
        named = colours()
        card = area.adjusted(MARGIN, 0, -MARGIN, 0)
        _draw_slice(painter, card, first=False, last=self.last)
        body = QRect(card.left() + 4, card.top(), card.width() - 8, px(46))
        if look.current or look.hovered:
            draw_box(painter, body, 7, named.hover, named.accent if look.focused else None)

        badge = QRect(card.left() + _PADDING, body.center().y() - px(12), px(24), px(24))
        draw_box(painter, badge, px(6), named.neutral_wash)
        draw_centred(painter, badge, self.result.site[:1].upper(), font(SMALL, bold=True), named.muted)

        left = badge.right() + px(11)
        line = QRect(left, body.top() + px(5), card.right() - _PADDING - left, px(19))
        self._paint_title(painter, line)
        self._paint_facts(painter, line.translated(0, px(17)))

    def _paint_title(self, painter: QPainter, line: QRect) -> None:
        room = line.adjusted(0, 0, -self.pill.width - px(6) if self.pill else 0, 0)
        width = draw_line(painter, room, self.result.title[:300], font(), colours().text)
        if self.pill:
            self.pill.paint(painter, line.left() + width + px(6), line.center().y())

    def _paint_facts(self, painter: QPainter, line: QRect) -> None:
        named, face, age, day = colours(), font(SMALL), self.result.age, today()
        width = text_width(age.label(day), face)
        ink = named.warning if age.is_old(day) else named.muted
        draw_line(painter, line.adjusted(line.width() - width, 0, 0, 0), age.label(day), face, ink)
        site = f"Saved · {self.result.site}" if self.saved else self.result.site
        draw_line(painter, line.adjusted(0, 0, -width - px(8), 0), site, face, named.muted)


def citations_by_address(citations: Iterable[Citation]) -> dict[str, list[Citation]]:
    cited: dict[str, list[Citation]] = {}
    for citation in citations:
        if citation.source.url:
            cited.setdefault(citation.source.url, []).append(citation)
    return cited


def card_of(
    turn: Turn, search: Search, urls: set[str], cited: dict[str, list[Citation]], *, earlier: bool = False
) -> list[QueryRow | ResultRow]:
    """Return the rows for a search and those of its results that are in `urls`, as `turn` cites them."""
    shown = [(position, result.url) for position, result in enumerate(search.results) if result.url in urls]
    rows: list[QueryRow | ResultRow] = [QueryRow(search, sum(url in cited for _, url in shown), earlier)]
    for position, url in shown:
        pill = Pill.of(turn, most_doubtful(turn, cited[url])) if url in cited else None
        rows.append(ResultRow(search, position, pill, url in turn.saved_pages, position == shown[-1][0]))
    return rows


def age_label(result: Result) -> str:
    """Word a result's age as a page age, so that it is not taken for a publication date."""
    return f"page age {result.age.label(today())}" if result.age.day else "page age unknown"


def _draw_slice(painter: QPainter, card: QRect, *, first: bool, last: bool) -> None:
    """Draw this row's slice of the card. Corners that do not belong to this row fall outside its clip."""
    whole = card.adjusted(0, 0 if first else -2 * _RADIUS, 0, 0 if last else 2 * _RADIUS)
    draw_box(painter, whole, _RADIUS, colours().page, colours().line)
