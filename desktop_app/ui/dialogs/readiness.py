"""Asks whether a memo with open doubts should go out as it stands."""

from enum import Enum, auto

from PySide6.QtWidgets import QDialog, QWidget

from desktop_app.model.claim_summary import left_to_review
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.text.plain import shorten
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, label, row
from desktop_app.ui.widgets.prompts import accepted, default_button


class Readiness(Enum):
    EXPORT = auto()
    REVIEW = auto()


async def ask_if_ready(parent: QWidget, text: CitedMemo, *, is_alone: bool) -> Readiness | None:
    """Say what still stands against a memo, if anything, and offer to review it first."""
    listed = left_to_review(text)
    if not listed:
        return Readiness.EXPORT
    dialog, choice = QDialog(parent), Readiness.REVIEW

    def export_anyway() -> None:
        nonlocal choice
        choice = Readiness.EXPORT
        dialog.accept()

    title = "Review before it goes out?"
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(px(460))
    which = "This memo" if is_alone else f"The memo “{shorten(text.memo.title, 60)}”"
    outcome = "The exported text does not point them out."
    if is_alone and text.memo.original:
        outcome = "A Word file can point them out in comments."
    body = label(f"{which} has {listed}. {outcome}", wrap=True)
    buttons = button("Cancel", dialog.reject), button("Export anyway", export_anyway)
    choices = row(STRETCH, *buttons, default_button("Review them", dialog))
    dialog.setLayout(column(label(title, "heading"), body, choices, spacing=12, margin=20))
    return choice if await accepted(dialog) else None
