"""The list of watches. It shows what it is given, and asks for changes through its signal."""

from collections.abc import Sequence
from enum import StrEnum
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from desktop_app.model.watch import Watch
from desktop_app.text.plain import one_line
from desktop_app.ui.icons import with_icon
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, frame, label, row
from desktop_app.ui.widgets.flow import Flow
from desktop_app.ui.widgets.refill import refill

_ABOUT = "These are asked again while Quotetrail is open. You hear only of real changes."
_NOTHING = "Nothing is watched. Open an answer or a table, and choose Research › Watch this."


class WatchAction(StrEnum):
    SEE_NEWS = "See what changed"
    OPEN = "Open"
    RUN = "Run now"
    CANCEL = "Cancel this run"
    EDIT = "Change…"
    RESUME = "Resume…"
    REMOVE = "Stop watching"


_ICONS = {
    WatchAction.SEE_NEWS: "eye",
    WatchAction.OPEN: "message-square",
    WatchAction.RUN: "play",
    WatchAction.CANCEL: "square",
    WatchAction.EDIT: "pencil",
    WatchAction.RESUME: "rotate-cw",
    WatchAction.REMOVE: "eye-off",
}


class WatchesPane(QWidget):
    """Shows a card for each watch, with what can be done with it."""

    requested = Signal(Watch, str)

    def __init__(self) -> None:
        super().__init__()
        self._shown: Sequence[Watch] | None = None
        self._cards = column(spacing=px(10))
        scroll = QScrollArea(widgetResizable=True)
        scroll.setAccessibleName("Watches")
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        head = column(label("Watching", "title"), label(_ABOUT, "muted", wrap=True), spacing=2)
        body = frame("bare", column(head, self._cards, STRETCH, spacing=px(14)))
        body.setMaximumWidth(px(720))
        centred = row(STRETCH, body, STRETCH, margin=px(24))
        centred.setStretchFactor(body, 100)
        scroll.setWidget(frame("page", centred))
        self.setWindowTitle("Watching")
        self.setLayout(column(frame("page", column(scroll))))
        self.setFocusProxy(scroll)

    def show_watches(self, watches: Sequence[Watch]) -> None:
        if watches != self._shown:
            self._shown = watches
            cards: list[QWidget] = list(map(self._card, watches))
            refill(self._cards, *cards or [label(_NOTHING, "muted", wrap=True)])

    def _card(self, watch: Watch) -> QFrame:
        actions = [WatchAction.SEE_NEWS] if watch.news_id else []
        actions += [WatchAction.OPEN, WatchAction.CANCEL if watch.running else WatchAction.RUN]
        actions += [WatchAction.EDIT if watch.due_on else WatchAction.RESUME, WatchAction.REMOVE]
        buttons = [
            button(
                each,
                partial(self.requested.emit, watch, each),
                "primary" if each is WatchAction.SEE_NEWS else "action",
            )
            for each in actions
        ]
        for control, action in zip(buttons, actions, strict=True):
            with_icon(control, "table" if action is WatchAction.OPEN and watch.table_id else _ICONS[action])
        lines = [
            label(one_line(watch.title), "strong", wrap=True),
            label(f"Asked {watch.detail}", "muted", wrap=True),
        ]
        if watch.problem:
            lines.append(label(watch.problem, "warning", wrap=True, selectable=True))
        return frame("card", column(*lines, Flow(*buttons, spacing=2), spacing=px(6), margin=px(14)))
