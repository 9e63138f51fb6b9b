"""The panel's three tabs, and what they share: the turn being read and the chosen citation."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from desktop_app.model.check_wording import review_of
from desktop_app.model.checks import Copy, Review
from desktop_app.model.claims import Citation, Claim
from desktop_app.model.conversation import Conversation
from desktop_app.model.searches import Result, Search
from desktop_app.model.turn import Turn
from desktop_app.system.tasks import Tasks
from desktop_app.ui.panel.claim_order import ClaimOrder, most_doubtful
from desktop_app.ui.panel.ports import Pages, Requests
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
    """A passive view. Only the tab in sight does any work, and each is built when it is first seen."""

    def __init__(self, pages: Pages, tasks: Tasks) -> None:
        super().__init__()
        self._pages, self._tasks = pages, tasks
        self._conversation: Conversation | None = None
        self._turn: Turn | None = None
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

    def show_turn(self, conversation: Conversation | None, turn: Turn | None) -> None:
        """Follow the turn being read. An open source stays open while its conversation does."""
        if is_another := conversation is not self._conversation:
            self._subject, self._orders = None, {}
            if "source" in vars(self):  # With no source open, there would be no button to do it.
                self.source.narrow()
        self._conversation, self._turn = conversation, turn
        has_emptied = is_another and self.tabs.currentIndex() == _SOURCE
        self._open(_SEARCHES if has_emptied else self.tabs.currentIndex())

    def turn_changed(self, turn: Turn) -> None:
        shown = turn is self._turn or (self._subject is not None and turn is self._subject.turn)
        if shown:
            self._refresh_soon.request()

    def show_citation(self, turn: Turn, citation: Citation, *, focus: bool = False) -> None:
        """`turn` belongs to the conversation last given to `show_turn`."""
        self._select(turn, citation)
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

    def set_busy(self, turn: Turn, citation_keys: set[str]) -> None:
        """Name the citations whose pages are being downloaded or checked."""
        self._busy[turn.id] = set(citation_keys)
        if not citation_keys:
            del self._busy[turn.id]
        self.turn_changed(turn)

    def step_claim(self, delta: int) -> None:
        """Go on through the claims in review order, round from the last to the first."""
        tab = self.tabs.currentIndex()
        turn = self._subject.turn if tab == _SOURCE and self._subject and self._subject.turn else self._turn
        if turn is None or not (claims := self._claims(turn)):
            return
        blocks = [claim.block for claim in claims]
        current = self._chosen_block(turn)
        if tab == _REVIEW and self.review.claims.current:
            current = self.review.claims.current.block
        index = blocks.index(current) + delta if current in blocks else min(delta, 0)
        self._hold_order(turn)
        self._choose(turn, most_doubtful(turn, claims[index % len(claims)].citations))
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
        if self._turn or self._subject:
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
        index, turn, subject = self.tabs.currentIndex(), self._turn, self._subject
        if index == _SEARCHES:
            self.searches.show_turn(self._conversation, turn)
        elif index == _REVIEW:
            self.review.show_claims(turn, self._claims(turn), self._chosen_block(turn), self._busy_in(turn))
        else:
            turn = subject.turn if subject else None
            self.source.show_subject(subject, self._claims(turn), self._busy_in(turn))

    def _prepare_for_a_click(self) -> None:
        """Build the Source tab once there are markers and a quiet moment, so the first click is quick too."""
        if self._claims(self._turn):
            self.source.ensurePolished()

    def _count_in_titles(self) -> None:
        searches = undecided = 0
        if self._conversation and (turn := self._turn):
            answer = self._conversation.answer(turn)
            searches = len(answer.searches)
            undecided = sum(review_of(turn, block).decision is None for block in answer.claims)
        for index, count in ((_SEARCHES, searches), (_REVIEW, undecided)):
            title = f"{_TITLES[index]} {count}" if count else _TITLES[index]
            if title != self.tabs.tabText(index):
                self.tabs.setTabText(index, title)

    def _order(self, turn: Turn) -> ClaimOrder:
        return self._orders.setdefault(turn.id, ClaimOrder())

    def _hold_order(self, turn: Turn) -> None:
        if self._conversation:
            self._order(turn).hold(turn, self._conversation.answer(turn))

    def _claims(self, turn: Turn | None) -> list[Claim]:
        if self._conversation is None or turn is None:
            return []
        return self._order(turn).claims(turn, self._conversation.answer(turn))

    def _busy_in(self, turn: Turn | None) -> set[str]:
        return self._busy.get(turn.id, set()) if turn else set()

    def _chosen_block(self, turn: Turn | None) -> int | None:
        subject = self._subject
        return subject.citation.block if subject and subject.citation and subject.turn is turn else None

    def _select(self, turn: Turn, citation: Citation) -> None:
        source = citation.source
        found = self._conversation.find_result(turn, source.url) if self._conversation else None
        self._turn = turn
        self._subject = Subject(source.title, source.url, turn=turn, citation=citation, found=found)

    def _choose(self, turn: Turn, citation: Citation) -> None:
        self._select(turn, citation)
        self.citation_chosen.emit(turn, citation)

    def _on_tab_changed(self, index: int) -> None:
        if index == _REVIEW and self._turn:
            self._order(self._turn).release_if_stale(self._turn)
        self._refresh()

    def _on_claim_chosen(self, citation: Citation) -> None:
        if self._turn:
            self._hold_order(self._turn)
            self._choose(self._turn, citation)
            self._refresh()

    def _on_citation_opened(self, citation: Citation) -> None:
        if self._turn:
            self._choose(self._turn, citation)
            self.show_source()

    def _on_other_citation_opened(self, turn: Turn, citation: Citation) -> None:
        self._choose(turn, citation)
        self._refresh()

    def _on_result_opened(self, search: Search, result: Result) -> None:
        self._subject = Subject(result.title, result.url, turn=self._turn, found=(search, result))
        self.show_source()

    def _on_result_wanted(self) -> None:
        if subject := self._subject:
            self._turn = subject.turn
            self.show_searches()
            self.searches.reveal(subject.url)

    def _on_reviewed(self, turn: Turn, block: int, review: Review) -> None:
        self._hold_order(turn)
        self.review_changed.emit(turn, block, review)
        self._refresh()
