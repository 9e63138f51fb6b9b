"""The rows of labels and buttons around an answer. Each is built whole, and built again when it changes."""

import math
import time
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from desktop_app.model.answer import Answer
from desktop_app.model.catalog import model_name
from desktop_app.model.check_wording import unfinished_label
from desktop_app.model.claim_summary import ClaimSummary
from desktop_app.model.problems import Remedy
from desktop_app.model.turn import Turn
from desktop_app.text.plain import printable, shorten
from desktop_app.ui.chat.signals import TranscriptSignals
from desktop_app.ui.chat.summary_line import SummaryLine
from desktop_app.ui.icons import prepare_small_icons, with_icon
from desktop_app.ui.theme import colours, px
from desktop_app.ui.widgets.basic import STRETCH, button, column, frame, label, row
from desktop_app.ui.widgets.flow import Flow

_REMEDIES = {
    Remedy.KEY: "Set the API key…",
    Remedy.ACCOUNT: "Open the Claude Console",
    Remedy.CONNECTION: "Connection settings…",
    Remedy.SEARCH_OFF: "Ask without search",
    Remedy.REMOVE_SITES: "Remove the blocked sites and retry",
    Remedy.OPTIONS: "Change the options…",
    Remedy.NEW_CONVERSATION: "Ask in a new conversation",
}


class Controls:
    """Builds the actions and notices that stand around a turn."""

    def __init__(self, turn: Turn, signals: TranscriptSignals) -> None:
        self._turn, self._signals = turn, signals

    def attachments(self) -> QWidget:
        turn, activated = self._turn, self._signals.attachment_activated

        def opens(index: int) -> QPushButton:
            file = turn.attachments[index]
            made = button(
                shorten(file.name, 40), lambda: activated.emit(turn, file), "small", name=f"Open {file.name}"
            )
            return with_icon(made, "paperclip")

        return _holder(Flow(*map(opens, range(len(turn.attachments)))))

    def byline(self, toggle: Callable[[], None], versions: list[Turn], can_redo: bool) -> QWidget:
        """Build the line under the question. `TurnView` keeps its first button, the activity, current."""
        turn, signals = self._turn, self._signals
        activity = button("", toggle, "quiet")
        activity.setObjectName("activity")
        activity.setStyleSheet("text-align: left; padding-left: 1px; color: " + colours().muted)
        activity.setMinimumWidth(1)
        parts: list[QWidget] = []
        if len(versions) > 1:
            index = [version.id for version in versions].index(turn.id)
            parts += [
                self._version("‹", "Previous version", versions[index - 1] if index else None),
                label(f"{index + 1} of {len(versions)}", "muted"),
                self._version("›", "Next version", versions[index + 1] if versions[index + 1 :] else None),
            ]
        if can_redo:
            parts += [
                button("Edit", lambda: signals.edit_requested.emit(turn), "quiet", name="Edit the question"),
                button(
                    "Retry", lambda: signals.retry_requested.emit(turn), "quiet", name="Retry the question"
                ),
            ]
        return _holder(row(activity, STRETCH, *parts, spacing=0))

    def notes(self) -> QWidget:
        return _holder(
            column(*(label(printable(n), "muted", wrap=True) for n in self._turn.notes), spacing=2)
        )

    def countdown(self, message: str, until: float) -> QWidget:
        text = label(wrap=True)
        cancel = button("Cancel", lambda: self._signals.stop_requested.emit(self._turn))
        layout = row(text, cancel, margin=px(12))
        layout.setStretch(0, 1)
        notice = frame("notice", layout)

        def tick() -> None:
            left = math.ceil(until - time.monotonic())
            text.setText(f"{printable(message)} Trying again{f' in {left} s.' if left > 0 else '…'}")

        tick()
        timer = QTimer(notice, interval=250)
        timer.timeout.connect(tick)
        timer.start()
        return notice

    def problem(self, can_continue: bool) -> QWidget:
        turn, signals, problem = self._turn, self._signals, self._turn.problem
        lines = [label(unfinished_label(turn) or "", "strong", wrap=True)] if unfinished_label(turn) else []
        if problem:
            lines.append(label(printable(problem.message), wrap=True, selectable=True))
        if problem and problem.request_id:
            lines.append(label(f"Request {problem.request_id}", "muted", wrap=True, selectable=True))
        choices: list[tuple[str, Callable[[], object]]] = []
        if problem and problem.remedy in _REMEDIES:
            choices.append(
                (_REMEDIES[problem.remedy], lambda: signals.remedy_requested.emit(turn, problem.remedy))
            )
        if can_continue:
            choices.append(("Continue", lambda: signals.remedy_requested.emit(turn, Remedy.CONTINUE)))
        choices.append(("Retry", lambda: signals.retry_requested.emit(turn)))
        buttons = Flow(*(button(*choice, "" if index else "primary") for index, choice in enumerate(choices)))
        layout = column(column(*lines, spacing=3), buttons, spacing=px(10), margin=px(14))
        return frame("problem" if problem else "notice", layout)

    def summary(self, summary: ClaimSummary | None, is_last: bool) -> QWidget:
        turn, signals = self._turn, self._signals
        can_fix = is_last and summary is not None and summary.to_fix > 0
        fix = (lambda: signals.fix_requested.emit(turn)) if can_fix else None
        line = SummaryLine(lambda: signals.review_requested.emit(turn), fix)
        line.show_summary(summary)
        return line

    def actions(self, answer: Answer, cost: str, is_narrow: bool) -> QWidget:
        turn, signals = self._turn, self._signals
        buttons = []
        if answer.body:
            export = _action(
                "upload",
                "Export ▾",
                lambda: signals.export_requested.emit(turn, export.mapToGlobal(export.rect().bottomLeft())),
            )
            export.setAccessibleName("Export this answer")
            copy = "Copy with sources" if answer.claims else "Copy"
            buttons += [
                _action("file-plus", "Add to memo", lambda: signals.memo_requested.emit(turn, None)),
                _action("copy", copy, lambda: signals.copy_requested.emit(turn, None)),
                export,
                _action("rotate-cw", "Ask again", lambda: signals.again_requested.emit(turn)),
            ]
            buttons[-1].setToolTip("Ask afresh, and see what has changed")
        if answer.claims:
            buttons.append(_action("blend", "Second opinion", lambda: signals.opinion_requested.emit(turn)))
            buttons[-1].setToolTip("Ask a small model whether each passage supports its claim")
        price = label(cost, "muted")
        if is_narrow:
            return _holder(Flow(*buttons, price, spacing=2))
        price.setFixedHeight(buttons[0].sizeHint().height() if buttons else px(20))
        layout = row(Flow(*buttons, spacing=0), price)
        layout.setStretch(0, 1)
        layout.setAlignment(price, Qt.AlignmentFlag.AlignTop)
        return _holder(layout)

    def suggestions(self, questions: list[str]) -> QWidget:
        def asks(question: str) -> QPushButton:
            made = button(
                question, lambda: self._signals.suggestion_chosen.emit(question), "link", name=question
            )
            return with_icon(made, "corner-down-right", "accent")

        return _holder(
            column(label("Try a follow-up", "muted"), Flow(*map(asks, questions), spacing=2), spacing=2)
        )

    def _version(self, sign: str, name: str, version: Turn | None) -> QPushButton:
        made = button(sign, lambda: self._signals.version_chosen.emit(version), "quiet", name=name)
        made.setEnabled(version is not None)
        return made


def prepare_actions() -> None:
    prepare_small_icons("file-plus", "copy", "upload", "rotate-cw", "blend")


def cost_line(turn: Turn) -> str:
    cost = "cost unknown" if turn.cost.is_unknown else str(turn.cost)
    return f"{shorten(model_name(turn.model), 30)} · {cost}"


def _action(icon: str, text: str, clicked: Callable[[], object]) -> QPushButton:
    """Make a button that looks quiet. It takes a double click as one, since some of these cost money."""
    return with_icon(button(text, clicked, "action"), icon)


def _holder(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made
