"""The card that a marker shows when it is pointed at or has the focus."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from desktop_app.model.check_wording import NO_SOURCE, Remark, brief_remarks, finding_remarks
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation
from desktop_app.model.ids import today
from desktop_app.model.quotes import display_quote
from desktop_app.model.standing import check_of
from desktop_app.text.plain import shorten
from desktop_app.ui.theme import colours, px
from desktop_app.ui.typesetting.claim_look import NoSource
from desktop_app.ui.widgets.basic import column, label

_WIDTH, _CLEARANCE = 380, 8


class SourceCard(QFrame):
    """Shows a citation's source, its quote and what the check found."""

    def __init__(self, parent: QWidget, text: CitedText, citation: Citation) -> None:
        super().__init__(parent)
        self.setObjectName("source-card")
        self.setProperty("role", "card")
        self.setStyleSheet(
            f"#source-card {{ background: {colours().panel}; border-color: {colours().muted}; }}"
        )
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        source = citation.source
        details = [source.site]
        if found := text.find_result(source.url):
            age = found[1].age
            details.append(("page age " if age.day else "") + age.label(today()))
        if citation.pdf_page is not None:
            details.append(f"page {citation.pdf_page + 1}")
        remarks = brief_remarks(text.holder, citation)
        quote = shorten(
            display_quote(check_of(text.holder, citation).finding.whole_quote or citation.quote), 320
        )
        heading = column(
            label(shorten(source.title, 120), "strong", wrap=True),
            label(" · ".join(details), "muted", wrap=True),
            spacing=2,
        )
        quoted = [label(f"“{quote}”", wrap=True)] if quote else []
        self.setLayout(column(heading, *quoted, column(*map(_remark, remarks), spacing=2), margin=px(12)))

    def show_beside(self, pill: QRect, room: QRect) -> None:
        """Show the card under the pill where it fits, so that the claim stays in sight."""
        clear = px(_CLEARANCE)
        width = min(px(_WIDTH), room.width() - 2 * clear)
        self.ensurePolished()
        height = self.heightForWidth(width)
        x = max(clear, min(pill.left() - px(40), room.right() - width - clear))
        below = pill.bottom() + clear
        y = below if below + height <= room.bottom() else max(0, pill.top() - clear - height)
        self.setGeometry(x, y, width, height)
        self.show()


def spoken(text: CitedText, citation: Citation | NoSource) -> str:
    """Say what a marker's card shows, for screen readers."""
    if isinstance(citation, NoSource):
        return NO_SOURCE.text
    remarks = " ".join(each.text for each in finding_remarks(check_of(text.holder, citation).finding))
    source = citation.source
    return (
        f"Source {citation.number}: {source.title}, {source.site}. {remarks} {display_quote(citation.quote)}"
    )


def _remark(remark: Remark) -> QLabel:
    made = label(shorten(f"{remark.standing.sign} {remark.text}", 200), wrap=True)
    made.setStyleSheet(f"color: {colours().of_standing(remark.standing)[0]}")
    return made
