"""Everything about a source but its text: where it came from, what was claimed, what the checks say."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QPushButton, QScrollArea, QSizePolicy, QWidget

from desktop_app.model.checks import Copy
from desktop_app.model.claims import Citation, Claim
from desktop_app.model.pages.page import Page
from desktop_app.model.pages.publication import NOT_STATED
from desktop_app.text.plain import isolated, one_line, shorten
from desktop_app.ui.panel.claim_findings import ClaimFindings
from desktop_app.ui.panel.claim_order import ListedClaim
from desktop_app.ui.panel.parts import MARGIN
from desktop_app.ui.panel.search_rows import age_label
from desktop_app.ui.panel.source_facts import SourceFacts
from desktop_app.ui.panel.subject import OpenSource
from desktop_app.ui.theme import SMALL, font
from desktop_app.ui.widgets.basic import (
    STRETCH,
    button,
    column,
    frame,
    label,
    literal,
    restyle,
    row,
    tooltip,
)
from desktop_app.ui.widgets.flow import Flow
from desktop_app.ui.widgets.painting import Pill


class SourceDetails(QWidget):
    """Shows what is known of the open source, and what its check found."""

    citation_opened = Signal(object, object)
    """Carries the `CitedText` and another citation of the same claim."""
    result_wanted = Signal()

    def __init__(self, actions: QWidget, *tools: QWidget) -> None:
        """`actions` go at the foot of the claim's card, and `tools` beside the title."""
        super().__init__()
        self._subject: OpenSource | None = None
        self._title = label(role="heading", wrap=True, selectable=True)
        self._address, self._age = label(role="muted"), label(role="muted")
        self._address.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._facts = SourceFacts()
        self._copy: Copy | None = None
        self._stated = NOT_STATED
        self._found_by = button("", self.result_wanted.emit, "action")
        self._unfold = button("", self._toggle_facts, "quiet")
        for each in (self._found_by, self._unfold):
            each.setStyleSheet("QPushButton { text-align: left; padding: 2px 0 }")
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._is_low = self._is_unfolded = False
        self.findings = ClaimFindings()
        self._others = Flow(label("Sources", "muted"), spacing=4)
        self._other_buttons: list[QPushButton] = []
        self._others_row = frame("bare", self._others)
        self._claim: Claim | None = None
        self._scroll = _SnugScroll(frame("bare", column(self.findings, self._others_row, STRETCH, spacing=6)))

        address_line = row(self._address, self._age)
        address_line.setStretch(0, 1)
        first_line = row(self._title, *tools, spacing=0)
        first_line.setStretch(0, 1)
        for tool in tools:
            first_line.setAlignment(tool, Qt.AlignmentFlag.AlignTop)
        head = column(first_line, address_line, self._unfold, self._facts, self._found_by, spacing=1)
        head.setContentsMargins(4, 0, 0, 0)
        self._card = frame("card", column(self._scroll, actions, margin=MARGIN))
        self.setLayout(column(head, self._card, STRETCH, spacing=6))

    def show_subject(
        self, subject: OpenSource, listed: ListedClaim | None, copy: Copy | None, *, is_busy: bool
    ) -> None:
        if subject is not self._subject and subject.place is None:
            self._scroll.verticalScrollBar().setValue(0)  # The verdict is at the top.
        self._subject, self._claim = subject, listed.claim if listed else None
        citation = subject.citation
        self._title.setToolTip(
            tooltip(f"{shorten(subject.title, 400)}\n{shorten(subject.url or '', 400)}".strip())
        )
        self._stated = subject.check.finding.publication or (
            self._stated if copy == self._copy else NOT_STATED
        )
        self._copy = copy
        self._facts.show_facts(self._stated, copy)
        self._age.setText(age_label(subject.found[1]) if subject.found else "")
        self._fit_address()
        self._age.setVisible(subject.found is not None)
        self._show_head()
        if subject.found:
            search = subject.found[0]
            query = isolated(shorten(search.query, 500))
            words = "Read whole by Claude" if search.is_fetch else f"Found by “{query}”"
            self._found_by.setText(literal(f"‹ {words}"))
            self._found_by.setAccessibleName(f"{words}. Show this result.")
            self._found_by.setToolTip(tooltip(self._found_by.accessibleName()))

        self._card.setVisible(listed is not None)
        if listed:
            self.findings.show_claim(listed, citation, is_busy=is_busy)
            others = [(Pill.of(listed.text.holder, each), each) for each in listed.claim.citations]
            self._show_others(others, citation)

    def show_stated(self, page: Page) -> None:
        """Add what the copy states about itself. A copy that nothing cites has no finding to say it."""
        self._stated = page.publication
        self._facts.show_facts(self._stated, self._copy)
        self._show_head()

    def set_low(self, is_low: bool) -> None:
        """Fold the facts into one line in a low panel, so that the page stays in sight."""
        if is_low != self._is_low:
            self._is_low = is_low
            restyle(self._title, role="strong" if is_low else "heading")
            self._show_head()

    def _toggle_facts(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self._show_head()

    def _show_head(self) -> None:
        if (subject := self._subject) is None:
            return
        is_open, brief = self._is_unfolded or not self._is_low, self._facts.in_brief()
        self._title.setText(shorten(subject.title, 110 if is_open else 60))
        self._unfold.setText("▾ Details" if is_open else f"▸ {literal(brief) or 'Details'}")
        self._unfold.setAccessibleName(f"{'Hide' if is_open else 'Show'} the details of this source")
        self._unfold.setVisible(self._is_low and bool(brief or subject.found))
        self._facts.setVisible(is_open and bool(brief))
        self._found_by.setVisible(is_open and subject.found is not None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_address()

    def _fit_address(self) -> None:
        subject = self._subject
        address = one_line(subject.url or "") if subject else ""
        if subject and subject.citation and not address:
            address = subject.citation.source.site
        short = shorten(address.partition("://")[2].removeprefix("www.") or address, 300)
        metrics = QFontMetrics(font(SMALL))
        room = self.width() - 16 - metrics.horizontalAdvance(self._age.text())
        self._address.setText(metrics.elidedText(short, Qt.TextElideMode.ElideRight, room))
        self._address.setVisible(bool(address))

    def limit_findings(self, height: int) -> None:
        """Make the findings scroll beyond this height, so that the page below keeps its room."""
        self._scroll.setMaximumHeight(height)

    def _show_others(self, others: list[tuple[Pill, Citation]], shown: Citation | None) -> None:
        self._others_row.setVisible(len(others) > 1)
        for position in range(len(self._other_buttons), len(others)):
            made = button("", partial(self._open_other, position), "quiet")
            made.setCheckable(True)
            made.setStyleSheet("QPushButton:checked { font-weight: 600; text-decoration: underline }")
            self._other_buttons.append(made)
            self._others.addWidget(made)
        for position, each in enumerate(self._other_buttons):
            each.setVisible(position < len(others))
        for each, (pill, citation) in zip(self._other_buttons, others, strict=False):
            each.setText(pill.text)
            each.setChecked(shown is not None and citation.key == shown.key)
            each.setAccessibleName(f"Source {citation.number}: {shorten(citation.source.title, 200)}")
            each.setToolTip(tooltip(each.accessibleName()))

    def _open_other(self, position: int) -> None:
        if self._subject and self._claim:
            self.citation_opened.emit(self._subject.text, self._claim.citations[position])


class _SnugScroll(QScrollArea):
    """As tall as its content, up to its maximum height."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self._content = content
        self.setAccessibleName("Checks, claim and quote")
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return self._content.heightForWidth(width)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
            # A bar that is showing would narrow the text, and so stay needed.
            fits, policy = self.heightForWidth(self.width()) <= self.height(), Qt.ScrollBarPolicy
            self.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOff if fits else policy.ScrollBarAsNeeded)
        return super().event(event)
