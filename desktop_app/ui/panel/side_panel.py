"""The panel's three tabs, and what they share: the text being read and the chosen citation."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from desktop_app.model.check_wording import review_of
from desktop_app.model.checks import Copy, Review
from desktop_app.model.cited_text import CitedAnswer, CitedText, Filed
from desktop_app.model.claims import Citation, Claim
from desktop_app.model.searches import Result, Search
from desktop_app.system.tasks import Tasks
from desktop_app.ui.panel.claim_order import ClaimOrder, most_doubtful
from desktop_app.ui.panel.ports import CopyReader, Requests
from desktop_app.ui.panel.subject import Subject
from desktop_app.ui.widgets.basic import column, frame
from desktop_app.ui.widgets.soon import Soon

if TYPE_CHECKING:
    from desktop_app.ui.panel.review_tab import ReviewTab
    from desktop_app.ui.panel.searches_tab import SearchesTab
    from desktop_app.ui.panel.source_tab import SourceTab

_TITLES = ("Searches", "Source", "Review")
_SEARCHES, _SOURCE, _REVIEW = range(3)
_REFRESH_MS = 50
_IDLE_MS = 500


class SidePanel(Requests):
    """A passive view of a `CitedText`. Only the tab in sight works, and each is built when first seen."""

    def __init__(self, pages: CopyReader, tasks: Tasks) -> None:
        super().__init__()
        self._pages, self._tasks = pages, tasks
        self._filed_in: Filed | None = None
        self._text: CitedText | None = None
        self._subject: Subject | None = None
        self._orders: dict[str, ClaimOrder] = {}
        self._busy: dict[str, set[str]] = {}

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

    def text_changed(self, text: CitedText) -> None:
        """Show the text's new words, checks or reviews soon, if it is in sight."""
        if text == self._text or (self._subject is not None and text == self._subject.text):
            self._refresh_soon.request()

    def show_citation(self, text: CitedText, citation: Citation, *, focus: bool = False) -> None:
        """Open the Source tab at one of the text's citations."""
        self._select(text, citation)
        self._open(_SOURCE)
        if focus:
            self.source.take_focus()

    def show_copy(self, title: str, url: str | None, copy: Copy, words: str = "") -> None:
        self._subject = Subject(title, url, stored=copy, words=words)
        self._open(_SOURCE)

    def show_searches(self, *, focus: bool = True) -> None:
        self._open(_SEARCHES)
        if focus:
            self.searches.results.setFocus()

    def show_source(self) -> None:
        self._open(_SOURCE)
        self.source.take_focus()

    def show_review(self) -> None:
        self._open(_REVIEW)
        self.review.claims.setFocus()

    def set_busy(self, text: CitedText, citation_keys: set[str]) -> None:
        """Name the citations whose pages are being downloaded or checked."""
        self._busy[text.id] = set(citation_keys)
        if not citation_keys:
            del self._busy[text.id]
        self.text_changed(text)

    def step_claim(self, delta: int) -> None:
        """Go on through the claims in review order, round from the last to the first."""
        tab = self.tabs.currentIndex()
        text = self._subject.text if tab == _SOURCE and self._subject and self._subject.text else self._text
        if text is None or not (claims := self._claims(text)):
            return
        claim_ids = [claim.id for claim in claims]
        current = self._chosen_claim(text)
        if tab == _REVIEW and self.review.claims.current:
            current = self.review.claims.current.claim_id
        index = claim_ids.index(current) + delta if current in claim_ids else min(delta, 0)
        self._hold_order(text)
        self._choose(text, most_doubtful(text.holder, claims[index % len(claims)].citations))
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

        tab = SourceTab(self, self._pages, self._tasks)
        tab.decision.changed.connect(self._on_reviewed)
        tab.stepped.connect(self.step_claim)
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
        tab.citation_chosen.connect(self._on_claim_chosen)
        tab.citation_opened.connect(self._on_citation_opened)
        self._install(_REVIEW, tab)
        return tab

    def showEvent(self, event: QShowEvent) -> None:
        if self._text or self._subject:
            self._refresh()
        else:  # At start-up, a notice that there is nothing to show can wait until the window is up.
            self._refresh_soon.start()

    def event(self, event: QEvent) -> bool:
        """With the focus in here, Esc and Find are the panel's, whatever they do elsewhere in the window."""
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
        if not self.isVisible():
            return
        self._when_idle.start()
        self._count_in_titles()
        index, text, subject = self.tabs.currentIndex(), self._text, self._subject
        if index == _SEARCHES:
            self.searches.show_text(text)
        elif index == _REVIEW:
            self.review.show_claims(text, self._claims(text), self._chosen_claim(text), self._busy_in(text))
        else:
            text = subject.text if subject else None
            self.source.show_subject(subject, self._claims(text), self._busy_in(text))

    def _prepare_for_a_click(self) -> None:
        """Build the Source tab once there are markers and a quiet moment, so the first click is quick too."""
        if self._claims(self._text):
            self.source.ensurePolished()

    def _count_in_titles(self) -> None:
        searches = undecided = 0
        if text := self._text:
            searches = len(text.answer.searches) if isinstance(text, CitedAnswer) else 0
            undecided = sum(
                review_of(text.holder, claim_id).decision is None for claim_id in text.cited_claims
            )
        for index, count in ((_SEARCHES, searches), (_REVIEW, undecided)):
            title = f"{_TITLES[index]} {count}" if count else _TITLES[index]
            if title != self.tabs.tabText(index):
                self.tabs.setTabText(index, title)

    def _order(self, text: CitedText) -> ClaimOrder:
        return self._orders.setdefault(text.id, ClaimOrder())

    def _hold_order(self, text: CitedText) -> None:
        self._order(text).hold(text)

    def _claims(self, text: CitedText | None) -> list[Claim]:
        return self._order(text).claims(text) if text else []

    def _follow(self, text: CitedText | None) -> bool:
        """Make `text` the one being read, and say whether that has left another entry of the library."""
        filed_in = text.filed_in if text else None
        is_another = filed_in is not self._filed_in
        if is_another:
            self._subject, self._orders = None, {}
            if "source" in vars(self):  # With no source open, there would be no button to do it.
                self.source.narrow()
        self._filed_in, self._text = filed_in, text
        return is_another

    def _busy_in(self, text: CitedText | None) -> set[str]:
        return self._busy.get(text.id, set()) if text else set()

    def _chosen_claim(self, text: CitedText | None) -> int | None:
        subject = self._subject
        return subject.citation.claim_id if subject and subject.citation and subject.text == text else None

    def _select(self, text: CitedText, citation: Citation) -> None:
        source = citation.source
        found = text.find_result(source.url)
        self._follow(text)
        self._subject = Subject(source.title, source.url, text=text, citation=citation, found=found)

    def _choose(self, text: CitedText, citation: Citation) -> None:
        self._select(text, citation)
        self.citation_chosen.emit(text, citation)

    def _on_tab_changed(self, index: int) -> None:
        if index == _REVIEW and self._text:
            self._order(self._text).release_if_stale(self._text.holder)
        self._refresh()

    def _on_claim_chosen(self, citation: Citation) -> None:
        if self._text:
            self._hold_order(self._text)
            self._choose(self._text, citation)
            self._refresh()

    def _on_citation_opened(self, citation: Citation) -> None:
        if self._text:
            self._choose(self._text, citation)
            self.show_source()

    def _on_other_citation_opened(self, text: CitedText, citation: Citation) -> None:
        self._choose(text, citation)
        self._refresh()

    def _on_result_opened(self, search: Search, result: Result) -> None:
        self._subject = Subject(result.title, result.url, text=self._text, found=(search, result))
        self.show_source()

    def _on_result_wanted(self) -> None:
        if subject := self._subject:
            self._text = subject.text
            self.show_searches()
            self.searches.reveal(subject.url)

    def _on_reviewed(self, text: CitedText, claim_id: int, review: Review) -> None:
        self._hold_order(text)
        self.review_changed.emit(text, claim_id, review)
        self._refresh()
