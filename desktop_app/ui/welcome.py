"""What stands above the composer before there is a conversation."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from desktop_app.ui.icons import with_icon
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, discard, frame, label, row
from desktop_app.ui.widgets.scrolling import scrolling

_PROMISE = (
    "Claude searches {} and answers with citations. Quotetrail keeps each cited page, "
    "finds the quote in it, and flags figures that are not there."
)
_AUDIT = "Or drop someone's Word, PDF, Markdown or HTML report here, to check its citations. It needs no key."


class Welcome(QWidget):
    audit_requested = Signal()
    paste_requested = Signal()
    demo_report_requested = Signal()
    demo_run_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._card: QWidget | None = None
        self._place = row(STRETCH, STRETCH, margin=24)
        self.setLayout(column(scrolling(column(STRETCH, self._place, STRETCH), fills=True)))

    def invite(self, place: str = "") -> None:
        """Invite a question. `place` is the project that the question will be saved in."""
        where = [label(f"It will be saved in “{place}”.", "muted", wrap=True)] if place else []
        searched = "the web or this project's sources" if place else "the web"
        self._show("What do you need to know?", *where, self._audit_offer(), searched=searched)

    def first_start(self, key_form: QWidget, open_demo: Callable[[], object]) -> None:
        demo = row(
            button("Try the demo", open_demo), label("It needs no key and no network.", "muted", wrap=True)
        )
        demo.setStretch(1, 1)
        self._show(
            "Welcome to Quotetrail", frame("card", column(key_form, margin=16)), demo, self._audit_offer()
        )

    def demo(
        self, questions: Sequence[str], ask: Callable[[str], object], new_batch: Callable[[], object]
    ) -> None:
        about = "Everything here is invented, and nothing leaves this computer. Pick a question:"
        offers = [
            *(_offer("message-square", each, partial(ask, each), each) for each in questions),
            _offer("table", "Or ask one question of five companies, as a batch…", new_batch),
            _offer("list-tree", "Or research a whole brief, and get a report…", self.demo_run_requested.emit),
            _offer("file-text", "Or audit a colleague's flawed report", self.demo_report_requested.emit),
        ]
        for each in offers:
            each.setMinimumWidth(1)
        self._show("This is the demo", label(about, wrap=True), column(*offers, spacing=4))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.StyleChange:
            self._limit_width()

    def _audit_offer(self) -> QLayout:
        choose, paste = (
            _offer("file-text", "Audit a report…", self.audit_requested.emit),
            _offer("copy", "Paste one", self.paste_requested.emit, "Audit the report on the clipboard"),
        )
        return column(row(choose, paste, STRETCH), label(_AUDIT, "muted", wrap=True), spacing=6)

    def _show(self, title: str, *parts: QWidget | QLayout, searched: str = "the web") -> None:
        if self._card:
            discard(self._card)
        promise = label(_PROMISE.format(searched), "lead", wrap=True)
        self._card = frame("bare", column(label(title, "title", wrap=True), promise, *parts, spacing=14))
        self._place.insertWidget(1, self._card, 100)
        self._limit_width()

    def _limit_width(self) -> None:
        if self._card:
            self._card.setMaximumWidth(px(520))


def _offer(icon: str, text: str, clicked: Callable[[], object], name: str = "") -> QPushButton:
    return with_icon(button(text, clicked, "link", name=name), icon, "accent")
