"""The panel's three tabs, and the ways from one to another."""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from msgspec import structs
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from desktop_app.model.checks import Copy, Review
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.claims import Citation
from desktop_app.model.searches import Result, Search
from desktop_app.system.tasks import Tasks
from desktop_app.ui.panel.claim_order import ListedClaim, Sorting
from desktop_app.ui.panel.in_view import InView
from desktop_app.ui.panel.ports import CopyReader, Requests
from desktop_app.ui.panel.subject import OpenSource
from desktop_app.ui.widgets.basic import column, frame
from desktop_app.ui.widgets.soon import Soon, run_in_turn

if TYPE_CHECKING:
    from desktop_app.ui.panel.copy_view import CopyView
    from desktop_app.ui.panel.review_tab import ReviewTab
    from desktop_app.ui.panel.searches_tab import SearchesTab
    from desktop_app.ui.panel.source_tab import SourceTab
    from desktop_app.ui.panel.stepper import Stepper
    from desktop_app.ui.panel.wordings import FigurePlace

_TITLES = ("Searches", "Source", "Review")
_SEARCHES, _SOURCE, _REVIEW = range(3)
_REFRESH_MS = 50
_IDLE_MS = 500


class SidePanel(Requests):
    """A passive view of a `CitedText`. Only the tab in sight works, and each is built when first seen."""

    def __init__(self, pages: CopyReader, tasks: Tasks) -> None:
        super().__init__()
        self._pages, self._tasks = pages, tasks
        self._view = InView()
        self._lent: QWidget | None = None
        self._lent_count = 0
        self._is_building = False
        self.step_elsewhere: Callable[[int], None] | None = None
        """Set by a page whose claims stand in many texts, as a table's do. It then chooses the next one."""

        self._slots = [column() for _ in _TITLES]
        self.tabs = QTabWidget(usesScrollButtons=False, elideMode=Qt.TextElideMode.ElideRight)
        self.tabs.tabBar().setAccessibleName("Side panel tabs")
        for title, slot in zip(_TITLES, self._slots, strict=True):
            self.tabs.addTab(frame("panel", slot), title)
        self.tabs.currentChanged.connect(self._on_tab_changed)
        self.setLayout(column(frame("panel", column(self.tabs))))
        self.setFocusProxy(self.tabs)

        self._refresh_soon = Soon(self, _REFRESH_MS, self._refresh)
        self._when_idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._when_idle.timeout.connect(self._prepare_for_a_click)

    def show_text(self, text: CitedText | None) -> None:
        """Follow the text being read. An open source stays open while its entry of the library does."""
        has_emptied = self._follow(text) and self.tabs.currentIndex() == _SOURCE
        self._open(_SEARCHES if has_emptied else self.tabs.currentIndex())

    def scroll_to_text(self, text: CitedText) -> None:
        """Follow the text that has scrolled into view. The tab catches up in a frame of its own."""
        if text.filed_in is (self._view.text.filed_in if self._view.text else None):
            self._follow(text)
            self._refresh_soon.request()

    def review_text(self, text: CitedText) -> None:
        """Open Review beside a text. The first time, the tab is built in steps once the text has appeared."""
        self._follow(text)
        if "review" not in vars(self):
            self._is_building = True
            run_in_turn(
                self,
                lambda: import_module("desktop_app.ui.panel.review_tab"),
                lambda: self.review,
                lambda: self.review.ensurePolished(),
                self._end_building,
            )
        self._open(_REVIEW)

    def text_changed(self, text: CitedText) -> None:
        """Show the text's new words, checks or reviews soon, if it is in sight."""
        if self._view.shows(text):
            self._refresh_soon.request()

    def show_citation(self, text: CitedText, citation: Citation, *, focus: bool = False) -> None:
        """Open the Source tab at one of the text's citations."""
        self._select(text, citation.claim_id, citation)
        self._open(_SOURCE)
        if focus:
            self.source.take_focus()

    def show_claim(self, text: CitedText, claim_id: int) -> None:
        """Show a claim in the Source tab, or in Review if that is open. The focus stays where it is."""
        self._select(text, claim_id, ListedClaim.of(text, text.claims[claim_id]).citation)
        self._open(_REVIEW if self.tabs.currentIndex() == _REVIEW else _SOURCE)

    def press_review_key(self, key: str) -> None:
        """Act on the claim that is shown, for a page that takes the review keys itself."""
        tab = self.review if self.tabs.currentIndex() == _REVIEW else self.source
        tab.decision.keys()[key]()

    def show_copy(self, title: str, url: str | None, copy: Copy, words: str = "") -> None:
        self._view.subject = OpenSource(title, url, stored=copy, words=words)
        self._open(_SOURCE)

    def show_result(self, text: CitedText | None, search: Search, result: Result) -> None:
        """Open the Source tab at a result that the text does not cite."""
        self._view.subject = OpenSource(result.title, result.url, text=text, found=(search, result))
        self.show_source()

    def lend_searches(self, searches: QWidget | None, count: int) -> None:
        """Let a page whose searches stand in many answers fill the Searches tab. None takes it back."""
        if (searches, count) != (self._lent, self._lent_count):
            self._lent, self._lent_count = searches, count
            self._refresh()

    def show_searches(self, *, focus: bool = True) -> None:
        self._open(_SEARCHES)
        if focus:
            (self._lent or self.searches.results).setFocus()

    def show_source(self) -> None:
        self._open(_SOURCE)
        self.source.take_focus()

    def show_review(self) -> None:
        self._open(_REVIEW)
        self.review.claims.setFocus()

    def review_claim(self, text: CitedText, claim_id: int) -> None:
        """Open the Review tab at one of the text's claims."""
        self._select(text, claim_id, ListedClaim.of(text, text.claims[claim_id]).citation)
        self.show_review()

    def set_review_scope(self, is_whole: bool) -> None:
        """Review the whole conversation, or only the answer that is being read."""
        self._view.scope.is_whole = is_whole
        self.show_review()

    def set_busy(self, text: CitedText, citation_keys: set[str]) -> None:
        """Name the citations whose pages are being downloaded or checked."""
        self._view.set_busy(text, citation_keys)
        self.text_changed(text)

    def step_claim(self, delta: int) -> None:
        """Go on through the claims in review order, round from the last to the first."""
        if self.step_elsewhere:
            self.step_elsewhere(delta)
            return
        tab, view = self.tabs.currentIndex(), self._view
        text = (view.text_of_subject if tab == _SOURCE else None) or view.text
        current = self.review.current.key if tab == _REVIEW and self.review.current else view.chosen_key
        if listed := view.step_from(text, current, delta):
            self._choose_claim(listed)
            self._open(_REVIEW if tab == _REVIEW else _SOURCE)

    @cached_property
    def searches(self) -> "SearchesTab":
        from desktop_app.ui.panel.searches_tab import SearchesTab

        tab = SearchesTab(self)
        tab.citation_opened.connect(self._on_citation_opened)
        tab.result_opened.connect(self._on_result_opened)
        self._install(_SEARCHES, tab)
        return tab

    @cached_property
    def source(self) -> "SourceTab":
        from desktop_app.ui.panel.source_tab import SourceTab

        tab = SourceTab(self, self._pages, self._tasks, self._reader)
        tab.decision.changed.connect(self._on_reviewed)
        tab.decision.corrected.connect(self._on_corrected)
        tab.decision.memo_requested.connect(self.memo_requested)
        tab.reader.citer.cited.connect(self.cite_requested)
        tab.stepped.connect(self.step_claim)
        tab.details.findings.figure_chosen.connect(self._on_figure_chosen)
        tab.details.citation_opened.connect(self._on_other_citation_opened)
        tab.details.result_wanted.connect(self._on_result_wanted)
        self._install(_SOURCE, tab)
        return tab

    @cached_property
    def review(self) -> "ReviewTab":
        from desktop_app.ui.panel.review_tab import ReviewTab

        tab = ReviewTab()
        tab.decision.changed.connect(self._on_reviewed)
        tab.stepped.connect(self.step_claim)
        tab.decision.corrected.connect(self._on_corrected)
        tab.decision.memo_requested.connect(self.memo_requested)
        tab.claim_chosen.connect(self._on_claim_chosen)
        tab.claim_opened.connect(self._on_claim_opened)
        tab.scope_chosen.connect(self.set_review_scope)
        tab.sorting_chosen.connect(self._on_sorting_chosen)
        tab.findings.figure_chosen.connect(self._on_figure_chosen)
        self._install(_REVIEW, tab)
        return tab

    @cached_property
    def _reader(self) -> "CopyView":
        from desktop_app.ui.panel.copy_view import CopyView

        return CopyView(self._pages, self._tasks)

    @cached_property
    def _stepper(self) -> "Stepper":
        from desktop_app.ui.panel.stepper import Stepper

        return Stepper(self.step_claim)

    def showEvent(self, event: QShowEvent) -> None:
        if self._view.text or self._view.subject:
            self._refresh()
        else:  # At start-up, a notice that there is nothing to show can wait until the window is up.
            self._refresh_soon.start()

    def event(self, event: QEvent) -> bool:
        """Take Esc and Find while the focus is in here, whatever they do elsewhere in the window."""
        if (
            event.type() is QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self._action_for(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if action := self._action_for(event):
            action()
        else:
            super().keyPressEvent(event)

    def _action_for(self, key: QKeyEvent) -> Callable[[], object] | None:
        if key.key() == Qt.Key.Key_Escape:
            return self.return_requested.emit
        reading = self.tabs.currentIndex() == _SOURCE and self.source.reader.bookmark is not None
        return (
            self.source.reader.begin_find if reading and key.matches(QKeySequence.StandardKey.Find) else None
        )

    def _install(self, index: int, tab: QWidget) -> None:
        self._slots[index].addWidget(tab)
        tab.show()

    def _open(self, index: int) -> None:
        if self.tabs.currentIndex() == index:
            self._refresh()
        else:
            self.tabs.setCurrentIndex(index)

    def _refresh(self) -> None:
        if not self.isVisible() or self._is_building:
            return
        self._when_idle.start()
        self._count_in_titles()
        index, view = self.tabs.currentIndex(), self._view
        text, scope = view.text, view.scope
        claims: list[ListedClaim] = []
        opened = None
        if index == _SEARCHES and self._lent:
            self.searches.show_instead(self._lent)
        elif index == _SEARCHES:
            self.searches.show_text(text)
        elif index == _REVIEW:
            claims = scope.claims(text)
            self.review.show_scope(scope.sorting, is_whole=scope.is_whole, has_choice=scope.can_widen(text))
            self.review.show_claims(text, claims, view.chosen_key, view.busy_claims())
            opened = self.review.current
        else:
            text, chosen = view.text_of_subject, view.chosen_key
            claims = scope.claims(text)
            opened = next((listed for listed in claims if listed.key == chosen), None)
            self.source.show_subject(view.subject, opened, view.busy_in(text))
        self._show_place(opened, claims)

    def _show_place(self, opened: ListedClaim | None, claims: list[ListedClaim]) -> None:
        if opened and len(claims) > 1:
            self._stepper.show_place(claims.index(opened), len(claims))
            self.tabs.setCornerWidget(self._stepper)
            self._stepper.show()
        elif stepper := self.tabs.cornerWidget():
            stepper.hide()

    def _prepare_for_a_click(self) -> None:
        """Build the Source tab once there are markers and a quiet moment, so the first click is quick too."""
        if self._view.text and self._view.text.claims:
            run_in_turn(
                self,
                lambda: import_module("desktop_app.ui.panel.copy_view"),
                lambda: import_module("desktop_app.ui.panel.source_tab"),
                lambda: self._reader,
                lambda: self.source,
                lambda: self._reader.ensurePolished(),
                lambda: self.source.ensurePolished(),
            )

    def _end_building(self) -> None:
        self._is_building = False
        self._refresh()

    def _count_in_titles(self) -> None:
        text = self._view.text
        searches = len(text.answer.searches) if isinstance(text, CitedAnswer) else 0
        searches = self._lent_count if self._lent else searches
        undecided = self._view.scope.undecided(text)
        for index, count in ((_SEARCHES, searches), (_REVIEW, undecided)):
            title = f"{_TITLES[index]} {count}" if count else _TITLES[index]
            if title != self.tabs.tabText(index):
                self.tabs.setTabText(index, title)

    def _follow(self, text: CitedText | None) -> bool:
        is_another = self._view.follow(text)
        if is_another and "source" in vars(self):  # With no source open, there would be no button to do it.
            self.source.narrow()
        return is_another

    def _select(self, text: CitedText, claim_id: int, citation: Citation | None) -> None:
        self._follow(text)
        self._view.subject = OpenSource.of_claim(text, claim_id, citation)

    def _choose(self, text: CitedText, citation: Citation) -> None:
        self._select(text, citation.claim_id, citation)
        self.citation_chosen.emit(text, citation)

    def _choose_claim(self, listed: ListedClaim) -> None:
        self._view.scope.hold(listed.text)
        if citation := listed.citation:
            self._choose(listed.text, citation)
        else:
            self._select(listed.text, listed.claim.id, None)
            self.unsourced_chosen.emit(listed.text, listed.claim.id)

    def _on_tab_changed(self, index: int) -> None:
        if index == _REVIEW and self._view.text:
            self._view.scope.release_if_stale(self._view.text)
        self._refresh()

    def _on_sorting_chosen(self, sorting: Sorting) -> None:
        self._view.scope.sort(sorting)
        self.show_review()

    def _on_claim_chosen(self, listed: ListedClaim) -> None:
        self._choose_claim(listed)
        self._refresh()

    def _on_claim_opened(self, listed: ListedClaim) -> None:
        self._choose_claim(listed)
        self.show_source()

    def _on_citation_opened(self, citation: Citation) -> None:
        if self._view.text:
            self._choose(self._view.text, citation)
            self.show_source()

    def _on_other_citation_opened(self, text: CitedText, citation: Citation) -> None:
        self._choose(text, citation)
        self._refresh()

    def _on_figure_chosen(self, text: CitedText, place: "FigurePlace") -> None:
        self._choose(text, place.citation)
        if self._view.subject:
            self._view.subject = structs.replace(self._view.subject, place=place.on_page)
        self.show_source()

    def _on_result_opened(self, search: Search, result: Result) -> None:
        self.show_result(self._view.text, search, result)

    def _on_result_wanted(self) -> None:
        if subject := self._view.subject:
            self._view.text = subject.text
            self.show_searches()
            self.searches.reveal(subject.url)

    def _on_reviewed(self, text: CitedText, claim_id: int, review: Review) -> None:
        self._view.scope.hold(text)
        self.review_changed.emit(text, claim_id, review)
        self._refresh()

    def _on_corrected(self, text: CitedText, claim_id: int, wording: str) -> None:
        self._view.scope.hold(text)
        self.claim_corrected.emit(text, claim_id, wording)
