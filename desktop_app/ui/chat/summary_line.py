"""The quiet line under an answer that sums up its claims."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from desktop_app.model.claim_summary import TO_FIX, ClaimSummary
from desktop_app.ui.icons import ICON_SIZE, icon
from desktop_app.ui.theme import colours, px
from desktop_app.ui.widgets.basic import button, label, row


class SummaryLine(QFrame):
    """Shows a `ClaimSummary`, with a button for each action that it is given."""

    def __init__(
        self, review: Callable[[], object] | None = None, fix: Callable[[], object] | None = None
    ) -> None:
        super().__init__()
        self.setProperty("role", "summary")
        self.summary: ClaimSummary | None = None
        self._sign, self._total = label(), label(role="strong")
        self._details = label(role="muted", wrap=True)
        layout = row(self._sign, self._total, self._details, spacing=px(6))
        layout.setContentsMargins(px(12), px(6), px(6), px(6))
        layout.setStretch(2, 1)
        if review:
            layout.addWidget(button("Review", review, "action"))
        if fix:
            fixes = button("Fix these", fix, "small")
            fixes.setToolTip(
                "Send Claude the doubted, rejected and unsourced claims. Your notes are not sent."
            )
            layout.addWidget(fixes)
        self.setLayout(layout)

    def show_summary(self, summary: ClaimSummary | None) -> None:
        if summary is not None and summary != self.summary:
            needs_a_look = summary.standing in TO_FIX
            sign = icon("circle-alert", colours().warning) if needs_a_look else icon("circle-dot")
            self._sign.setPixmap(sign.pixmap(px(ICON_SIZE)))
            self._total.setText(f"{summary.total}:")
            self._details.setText(summary.details)
            self.setAccessibleName(str(summary))
        self.summary = summary
