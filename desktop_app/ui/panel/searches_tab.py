"""Every search and fetch of the turn being read, as it happens."""

from collections.abc import Callable
from functools import cache, partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.claims import Citation
from desktop_app.model.searches import Result, Search
from desktop_app.model.turn import Status
from desktop_app.text.plain import web_link
from desktop_app.ui.panel.claim_order import most_doubtful
from desktop_app.ui.panel.parts import Notice
from desktop_app.ui.panel.ports import Requests
from desktop_app.ui.panel.search_rows import QueryRow, ResultRow, card_of, citations_by_address
from desktop_app.ui.widgets.links import open_link
from desktop_app.ui.widgets.menus import passing_menu
from desktop_app.ui.widgets.rows import RowList

SearchRow = QueryRow | ResultRow


class SearchesTab(QStackedWidget):
    """Lists the searches of a turn, each with its results."""

    citation_opened = Signal(object)
    result_opened = Signal(object, object)
    """Search and result, for a result that the answer does not cite."""

    def __init__(self, requests: Requests) -> None:
        super().__init__()
        self._requests = requests
        self._answer: CitedAnswer | None = None
        self._cited: dict[str, list[Citation]] = {}
        self._find_earlier: Callable[[str], tuple[Search, Result] | None] = lambda url: None
        self._notice = Notice()
        self.results: RowList[SearchRow] = RowList("Searches and their results")
        self.results.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.results.customContextMenuRequested.connect(self._on_menu_requested)
        self.results.clicked.connect(lambda: self._open(self.results.current))
        self.results.entered_row.connect(self._open)
        self.addWidget(self._notice)
        self.addWidget(self.results)

    def show_text(self, text: CitedText | None) -> None:
        """List the searches behind an answer. Any other text has none."""
        answer = text if isinstance(text, CitedAnswer) else None
        if answer != self._answer:
            self._answer = answer
            self.results.set_rows([])
            self.results.scrollToTop()
            if answer:
                # Earlier turns no longer change, so each address is looked for once, not at each delta.
                self._find_earlier = cache(answer.find_result)
        rows = self._rows(answer) if answer else []
        self.results.set_rows(rows)
        self._notice.say(*_why_empty(text))
        self.setCurrentWidget(self.results if rows else self._notice)

    def show_instead(self, searches: QWidget) -> None:
        if self.indexOf(searches) < 0:
            self.addWidget(searches)
        self.setCurrentWidget(searches)

    def reveal(self, url: str | None) -> None:
        for row in self.results.rows:
            if isinstance(row, ResultRow) and row.result.url == url:
                self.results.set_current(row.key)
                self.results.scrollToItem(self.results.currentItem())
                return

    def _rows(self, text: CitedAnswer) -> list[SearchRow]:
        turn, answer = text.turn, text.answer
        self._cited = citations_by_address(answer.citations)

        own = {result.url for search in answer.searches for result in search.results}
        earlier: dict[Search, set[str]] = {}
        for url in self._cited:
            if url not in own and (found := self._find_earlier(url)):
                earlier.setdefault(found[0], set()).add(url)

        cards = [*((search, own) for search in answer.searches), *earlier.items()]
        return [
            row
            for search, urls in cards
            for row in card_of(turn, search, urls, self._cited, earlier=search.turn_id != turn.id)
        ]

    def _open(self, row: SearchRow | None) -> None:
        if not isinstance(row, ResultRow) or self._answer is None:
            return
        if citations := self._cited.get(row.result.url):
            self.citation_opened.emit(most_doubtful(self._answer.turn, citations))
        else:
            self.result_opened.emit(row.search, row.result)

    def _on_menu_requested(self, point: QPoint) -> None:
        row, answer = self.results.current, self._answer
        if not isinstance(row, ResultRow):
            return
        url = row.result.url
        actions: dict[str, Callable[[], object]] = {}
        if row.pill or row.saved:
            actions["Show the quote" if row.pill else "Read the saved copy"] = partial(self._open, row)
        elif web_link(url):
            actions["Save a copy"] = partial(self._requests.save_result_requested.emit, answer, url)
        if web_link(url):
            actions["Open live page"] = partial(open_link, url)
        actions["Copy address"] = partial(QApplication.clipboard().setText, url)
        passing_menu(self, actions).popup(self.results.viewport().mapToGlobal(point))


def _why_empty(text: CitedText | None) -> tuple[str, str]:
    if text is None:
        return "Searches appear here", "Ask a question to watch each query and its results as they come."
    if not isinstance(text, CitedAnswer):
        return "No searches", "Only an answer from Claude has searches of its own."
    turn = text.turn
    if not turn.options.search:
        return "Search was off", "This question was asked without web search."
    if turn.status is Status.ANSWERING:
        return "No searches yet", "Each query appears here as Claude writes it."
    if turn.status is Status.COMPLETE:
        return "No searches", "Claude answered this question without searching the web."
    return "No searches", "The answer ended before Claude ran a search."
