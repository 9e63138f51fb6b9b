"""The claims of a text, to be signed off one by one."""

import re
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QStackedWidget

from desktop_app.model.check_wording import check_of
from desktop_app.model.checks import Finding
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation, Claim
from desktop_app.model.quotes import display_quote
from desktop_app.text.plain import printable, shorten
from desktop_app.ui.panel.claim_row import ClaimRow
from desktop_app.ui.panel.decision_bar import DecisionBar
from desktop_app.ui.panel.parts import MARGIN, Notice, holds_focus
from desktop_app.ui.panel.rich_label import RichLabel, styled
from desktop_app.ui.theme import colours
from desktop_app.ui.widgets.basic import STRETCH, button, column, frame, label, row
from desktop_app.ui.widgets.rows import RowList
from desktop_app.ui.widgets.scrolling import scrolling

_KEYS = ("J next", "K previous", "A accept", "R reject", "N note", "Enter source")
_CONTEXT = 40


class ReviewTab(QStackedWidget):
    citation_chosen = Signal(object)
    citation_opened = Signal(object)
    stepped = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._text: CitedText | None = None
        self._notice = Notice()
        self._progress = label(role="strong")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Claims reviewed")
        self.claims: RowList[ClaimRow] = RowList("Claims, doubtful ones first")
        self.claims.currentRowChanged.connect(self._on_row_changed)
        self.claims.entered_row.connect(self._open)
        self.claims.doubleClicked.connect(self._open)
        self._caption, self._passage = label(role="muted"), RichLabel()
        self.decision = DecisionBar()
        self.decision.take_keys(self, self.stepped.emit, self.claims.setFocus)

        previous = button("‹ Previous", partial(self.stepped.emit, -1), "quiet", name="Previous claim (K)")
        following = button("Next ›", partial(self.stepped.emit, 1), "quiet", name="Next claim (J)")
        head = column(row(self._progress, STRETCH, previous, following, spacing=0), self._bar, margin=MARGIN)
        keys = label(" · ".join(key.replace(" ", "\xa0") for key in _KEYS), "muted", wrap=True)
        keys.setIndent(4)
        source = button("Read the source ›", self._open, "quiet", name="Read the source (Enter)")
        evidence = column(row(self._caption, STRETCH, source, spacing=0), self._passage, spacing=0)
        card = column(evidence, self.decision)
        card.setContentsMargins(MARGIN, 6, MARGIN, MARGIN)
        foot = column(frame("card", card), keys, spacing=6)
        foot.setContentsMargins(MARGIN, 8, MARGIN, 8)
        layout = column(head, self.claims, foot, spacing=0)
        layout.setStretchFactor(self.claims, 1)
        self._body = scrolling(layout, fills=True)
        self.addWidget(self._notice)
        self.addWidget(self._body)

    def show_claims(
        self, text: CitedText | None, claims: list[Claim], chosen: int | None, busy: set[str]
    ) -> None:
        if text != self._text:
            self._text = text
            self.claims.set_rows([])
        if text is None or not claims:
            self.claims.set_rows([])
            self.decision.show_claim(None, None)
            self._notice.say(*_why_empty(text))
            self.setCurrentWidget(self._notice)
            return

        rows = [ClaimRow.of(text.holder, claim, busy) for claim in claims]
        # The row being worked on stays current even if a late check sorts another above it.
        if chosen is None and holds_focus(self) and self.claims.current:
            chosen = self.claims.current.claim_id
        current = next((each for each in rows if each.claim_id == chosen), rows[0])
        self.claims.set_rows(rows)
        self.claims.set_current(current.key)

        reviewed = sum(each.review.decision is not None for each in rows)
        self._progress.setText(f"{reviewed} of {len(rows)} reviewed")
        self._bar.setRange(0, len(rows))
        self._bar.setValue(reviewed)
        finding = check_of(text.holder, current.citation).finding
        self._caption.setText("On the page" if finding.passage else "As quoted")
        self._passage.show_html(partial(_evidence, current.citation, finding))
        self.decision.show_claim(text, current.claim_id)
        self.setCurrentWidget(self._body)

    def _on_row_changed(self) -> None:
        if current := self.claims.current:
            self.citation_chosen.emit(current.citation)

    def _open(self) -> None:
        if current := self.claims.current:
            self.citation_opened.emit(current.citation)


def _evidence(citation: Citation, finding: Finding) -> str:
    """Show the page's own words where we have them, so that most claims can be judged from the list."""
    if not finding.passage:
        quote = shorten(display_quote(citation.quote), 220) or "The citation has no quote."
        return styled(quote)
    muted = f"color: {colours().muted}"
    before, after = (printable(re.sub(r"\s+", " ", each)) for each in (finding.before, finding.after))
    if len(before) > _CONTEXT:
        before = "…" + before[-_CONTEXT:].split(" ", 1)[-1]
    if len(after) > _CONTEXT:
        after = (after[:_CONTEXT].rpartition(" ")[0] or after[:_CONTEXT]) + "…"
    passage = styled(shorten(finding.passage, 220), f"background-color: {colours().highlight}")
    return f"{styled(before, muted)}{passage}{styled(after, muted)}"


def _why_empty(text: CitedText | None) -> tuple[str, str]:
    if text is None:
        return "Nothing to review yet", "The cited claims of an answer appear here, doubtful ones first."
    if text.is_arriving:
        return "No claims yet", "Each claim appears here as Claude cites a source for it."
    return (
        "No citations",
        "Nothing in this answer points to a source, so there is nothing to check it against.",
    )
