"""The claims of a text or of a whole conversation, to be signed off one by one."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

from msgspec import structs
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QProgressBar, QStackedWidget

from desktop_app.model.cited_text import CitedText
from desktop_app.ui.panel.claim_findings import ClaimFindings
from desktop_app.ui.panel.claim_list import ClaimList
from desktop_app.ui.panel.claim_order import ClaimKey, ListedClaim, Sorting
from desktop_app.ui.panel.claim_row import ClaimRow
from desktop_app.ui.panel.decision_bar import DecisionBar
from desktop_app.ui.panel.parts import MARGIN, Notice, holds_focus
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, frame, label, row
from desktop_app.ui.widgets.menus import add_item, passing_menu
from desktop_app.ui.widgets.shortcuts import bind

_KEYS = {"A": "Accept", "R": "Reject", "J": "Next"}
_ROOM_FOR_KEYS = 360
_SCOPES = {False: "This answer", True: "Whole conversation"}


class ReviewTab(QStackedWidget):
    """Lists claims under “To look at” and “Signed off”. One changes section only when it is left."""

    claim_chosen = Signal(object)
    claim_opened = Signal(object)
    """Both carry a `ListedClaim`."""
    stepped = Signal(int)
    scope_chosen = Signal(bool)
    """Carries whether the review covers the whole conversation."""
    sorting_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._rows: dict[ClaimKey, ClaimRow] = {}
        self._rows_from: tuple[Sequence[ListedClaim], set[ClaimKey]] = [], set()
        self._decided: set[ClaimKey] = set()
        self._signed_off: set[ClaimKey] = set()
        self._opened: ClaimKey | None = None
        self._folded: set[bool] = set()
        """The sections that are folded away, each named by whether it is the signed-off one."""

        self._review_all = button("Review the whole conversation", lambda: self.scope_chosen.emit(True))
        self._notice = Notice(self._review_all)
        self._progress = label(role="strong")
        self._scope = button("", self._show_scopes, "quiet")
        self._sorted_by = Sorting.DOUBTFUL
        self._sorting = button("", self._show_sortings, "quiet")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Claims signed off")
        self._bar.setProperty("role", "accepted")

        self.findings, self.decision = ClaimFindings(), DecisionBar()
        self.claims = ClaimList(frame("bare", column(self.findings, self.decision)))
        self.claims.currentRowChanged.connect(self._on_row_changed)
        self.claims.entered_row.connect(self._open)
        self.claims.doubleClicked.connect(self._open)
        self.claims.heading_clicked.connect(lambda clicked: self._fold(clicked, not clicked.is_folded))
        bind(self.claims, "Left", lambda: self._fold(self.claims.current, True))
        bind(self.claims, "Right", lambda: self._fold(self.claims.current, False))
        self.decision.take_keys(self, self.stepped.emit, self.claims.setFocus)

        top = row(self._progress, STRETCH, self._sorting, spacing=0)
        head = column(top, self._bar, self._scope, spacing=6)
        head.setAlignment(self._scope, Qt.AlignmentFlag.AlignRight)
        head.setContentsMargins(MARGIN + 4, 8, MARGIN, 4)
        self._source = button("Open the source ›", self._open, "quiet", name="Open the source (Enter)")
        self._hints = [
            frame("bare", row(label(key, "key"), label(words, "muted"), spacing=4))
            for key, words in _KEYS.items()
        ]
        hints = row(*self._hints, STRETCH, self._source, spacing=8)
        for hint in self._hints:
            hints.setAlignment(hint, Qt.AlignmentFlag.AlignVCenter)
        hints.setContentsMargins(MARGIN + 2, 5, MARGIN - 4, 5)
        foot = frame("footer", hints)
        layout = column(head, self.claims, foot, spacing=0)
        layout.setStretchFactor(self.claims, 1)
        self._body = frame("bare", layout)
        self.addWidget(self._notice)
        self.addWidget(self._body)
        self.setMinimumWidth(240)

    @property
    def current(self) -> ListedClaim | None:
        return self.claims.current.listed if self.claims.current else None

    def show_scope(self, sorting: Sorting, *, is_whole: bool, has_choice: bool) -> None:
        self._sorted_by = sorting
        self._sorting.setText(f"{sorting} ▾")
        self._sorting.setAccessibleName(f"Order of the claims: {sorting}")
        self._scope.setText(f"{_SCOPES[is_whole]} ▾")
        self._scope.setAccessibleName(f"What to review: {_SCOPES[is_whole]}")
        self._scope.setVisible(has_choice)
        self._review_all.setVisible(has_choice and not is_whole)

    def show_claims(
        self,
        text: CitedText | None,
        claims: Sequence[ListedClaim],
        chosen: ClaimKey | None,
        busy: set[ClaimKey],
    ) -> None:
        """List the claims. The pages of those in `busy` are being downloaded or checked."""
        earlier = self._opened
        if (claims, busy) != self._rows_from:
            self._rows = {each.key: self._row(each, each.key in busy) for each in claims}
            self._decided = {key for key, each in self._rows.items() if each.review.decision}
            self._rows_from = claims, busy
        if not claims:
            self.claims.set_rows([])
            self.decision.show_claim(None)
            self._notice.say(*_why_empty(text))
            self.setCurrentWidget(self._notice)
            return

        rows, decided = self._rows, self._decided
        # The row being worked on stays current even if a late check sorts another above it.
        wanted = chain(
            (chosen, earlier if holds_focus(self) else None), (k for k in rows if k not in decided)
        )
        current = next((rows[key].listed for key in wanted if key in rows), claims[0])
        self._opened = current.key
        if current.key == earlier:
            self._signed_off = (decided - {earlier}) | (self._signed_off & {earlier})
        else:
            self._signed_off = decided

        self._progress.setText(f"{len(decided):,} of {len(claims):,} signed off")
        self._bar.setRange(0, len(claims))
        self._bar.setValue(len(decided))
        self._source.setVisible(bool(current.claim.citations))
        self.findings.show_claim(current, current.citation, is_busy=current.key in busy)
        self.decision.show_claim(current)
        self.setCurrentWidget(self._body)
        self._show_rows(current.key)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._hints[-1].setVisible(self.width() >= px(_ROOM_FOR_KEYS))

    def _show_rows(self, current: ClaimKey) -> None:
        rows = dict(self._rows)
        opened = rows[current] = structs.replace(rows[current], card_height=self.claims.card_height)
        to_look_at = [each for key, each in rows.items() if key not in self._signed_off]
        signed_off = [each for key, each in rows.items() if key in self._signed_off]
        decided = len(self._decided)
        shown = [
            *_section(to_look_at, f"To look at  {len(rows) - decided:,}", is_folded=False in self._folded),
            *_section(signed_off, f"Signed off  {decided:,}", is_folded=True in self._folded),
        ]
        self.claims.show_rows(shown, opened)

    def _fold(self, member: ClaimRow | None, is_folded: bool) -> None:
        if member and self._opened and member.is_folded != is_folded:
            self._folded ^= {member.key in self._signed_off}
            self._show_rows(self._opened)

    def _row(self, listed: ListedClaim, is_busy: bool) -> ClaimRow:
        """Return the claim's row, which is made anew only if what it shows may have changed."""
        known = self._rows.get(listed.key)
        if known and known.listed is listed and known.is_busy == is_busy:
            return known
        return ClaimRow(listed.key, listed, listed.review, is_busy)

    def _show_scopes(self) -> None:
        actions: dict[str, Callable[[], object]] = {
            _SCOPES[False]: lambda: self.scope_chosen.emit(False),
            _SCOPES[True]: lambda: self.scope_chosen.emit(True),
        }
        passing_menu(self, actions).popup(self._scope.mapToGlobal(self._scope.rect().bottomLeft()))

    def _show_sortings(self) -> None:
        menu = passing_menu(self)
        for each in Sorting:
            add_item(menu, each, partial(self.sorting_chosen.emit, each), checked=each is self._sorted_by)
        menu.popup(self._sorting.mapToGlobal(self._sorting.rect().bottomLeft()))

    def _on_row_changed(self) -> None:
        if current := self.current:
            self.claim_chosen.emit(current)

    def _open(self) -> None:
        if current := self.current:
            self.claim_opened.emit(current)


def _section(rows: list[ClaimRow], heading: str, *, is_folded: bool) -> list[ClaimRow]:
    """Put the heading on the first row, and the rows in boxes. The open one has a box to itself."""
    opened = [at for at, each in enumerate(rows) if each.card_height]
    breaks = {0, len(rows), *opened, *(at + 1 for at in opened)}
    edges = {edge for at in breaks for edge in (at - 1, at) if 0 <= edge < len(rows)}
    boxed = rows.copy()
    for at in range(len(rows)) if is_folded else edges:
        boxed[at] = structs.replace(
            rows[at],
            heading="" if at else heading,
            is_folded=is_folded,
            begins_box=at in breaks,
            ends_box=at + 1 in breaks,
        )
    return boxed


def _why_empty(text: CitedText | None) -> tuple[str, str]:
    if text is None:
        return "Nothing to review yet", "The claims of an answer, a memo or a chosen cell appear here."
    if text.is_arriving:
        return "No claims yet", "Each claim appears here as Claude cites a source for it."
    return (
        "No citations",
        "Nothing in this answer points to a source, so there is nothing to check it against.",
    )
