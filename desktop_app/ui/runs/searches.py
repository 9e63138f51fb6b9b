"""The Searches tab while a run is open: every query and result, under the section that it belongs to."""

from collections.abc import Sequence

from msgspec import Struct
from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QPainter

from desktop_app.model.cited_text import CitedAnswer
from desktop_app.text.plain import counted
from desktop_app.ui.icons import draw_icon
from desktop_app.ui.panel.claim_order import most_doubtful
from desktop_app.ui.panel.parts import MARGIN
from desktop_app.ui.panel.search_rows import QueryRow, ResultRow, card_of, citations_by_address
from desktop_app.ui.runs.wording import SectionView
from desktop_app.ui.theme import NORMAL, SMALL, colours, font, px
from desktop_app.ui.widgets.painting import draw_box, draw_line, text_width
from desktop_app.ui.widgets.rows import RowList, RowState


class SectionHeading(Struct, frozen=True):
    key: str
    title: str
    state: str
    is_busy: bool
    is_folded: bool

    def describe(self) -> str:
        return f"{self.title}\n{self.state}{', folded' if self.is_folded else ''}"

    def height(self, width: int) -> int:
        return px(26) + MARGIN

    def paint(self, painter: QPainter, area: QRect, look: RowState) -> None:
        named, line = colours(), area.adjusted(MARGIN, MARGIN, -MARGIN, 0)
        if look.focused or look.hovered:
            draw_box(painter, line, 7, named.hover, named.accent if look.focused else None)
        chevron = "chevron-right" if self.is_folded else "chevron-down"
        draw_icon(painter, chevron, line.left() + 2, line.center().y(), named.muted, 14)
        width = text_width(self.state, font(SMALL)) + 4
        ink = named.accent if self.is_busy else named.muted
        draw_line(painter, line.adjusted(line.width() - width, 0, 0, 0), self.state, font(SMALL), ink)
        room = line.adjusted(px(20), 0, -width - px(8), 0)
        draw_line(painter, room, self.title, font(NORMAL, bold=True), named.text)


Row = SectionHeading | QueryRow | ResultRow


class SectionSearches(RowList[Row]):
    citation_opened = Signal(object, object)
    """A section's answer, and one of its citations."""
    result_opened = Signal(object, object, object)
    """A section's answer, and a search and a result that it does not cite."""

    def __init__(self) -> None:
        super().__init__("Searches and their results, by section")
        self._sections: Sequence[SectionView] = ()
        self._folded: set[str] = set()
        self._answers: dict[str, CitedAnswer] = {}
        """The answer that stands for a section, by the id of each turn that searched for it."""
        self.clicked.connect(lambda: self._open(self.current))
        self.entered_row.connect(self._open)

    def show_sections(self, sections: Sequence[SectionView]) -> None:
        self._sections, self._answers = sections, {}
        self.set_rows([row for number, each in enumerate(sections, 1) for row in self._rows(number, each)])

    def _rows(self, number: int, view: SectionView) -> list[Row]:
        section, searches = view.progress.section, view.progress.searches
        state = f"{view.state.lower()} {view.sign}"
        if searches and not view.is_busy:
            state = f"{counted(len(searches), 'search', 'searches')} · {state}"
        is_folded = section.id in self._folded or not searches
        rows: list[Row] = [
            SectionHeading(section.id, f"{number}  {section.title}", state, view.is_busy, is_folded)
        ]
        if not is_folded:
            answer = view.progress.evidence or view.progress.answers[0]
            cited = citations_by_address(answer.citations)
            for search in searches:
                self._answers[search.turn_id] = answer
                rows += card_of(answer.turn, search, {each.url for each in search.results}, cited)
        return rows

    def _open(self, row: Row | None) -> None:
        if isinstance(row, SectionHeading):
            self._folded ^= {row.key}
            self.show_sections(self._sections)
        elif isinstance(row, ResultRow):
            answer = self._answers[row.search.turn_id]
            if citations := citations_by_address(answer.citations).get(row.result.url):
                self.citation_opened.emit(answer, most_doubtful(answer.turn, citations))
            else:
                self.result_opened.emit(answer, row.search, row.result)
