"""What a memo asks in a dialog: which earlier version to bring back, and what Claude should draft."""

from collections.abc import Awaitable, Callable

from PySide6.QtWidgets import QComboBox, QDialog, QListWidget, QPlainTextEdit, QWidget

from desktop_app.model.memos.memo import Version
from desktop_app.system.tasks import Tasks
from desktop_app.text.markdown.runs import runs_of, words_of
from desktop_app.text.markdown.tree import Document
from desktop_app.text.plain import day_label, shorten
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, label, row
from desktop_app.ui.widgets.prompts import accepted, default_button, fit


async def choose_version(
    parent: QWidget, tasks: Tasks, versions: list[Version], body_of: Callable[[Version], Awaitable[Document]]
) -> Version | None:
    dialog, listed, preview = QDialog(parent), QListWidget(), QPlainTextEdit(readOnly=True)
    dialog.setWindowTitle("Earlier versions")
    listed.setAccessibleName("Earlier versions")
    listed.setFixedWidth(px(230))
    listed.setWordWrap(True)
    listed.setSpacing(px(3))
    preview.setAccessibleName("Text of the chosen version")
    for version in versions:
        listed.addItem(f"{day_label(version.at)}, {version.at.astimezone():%H:%M}\n{version.reason}".strip())

    async def show(index: int) -> None:
        body = await body_of(versions[index])
        if is_open and listed.currentRow() == index:
            preview.setPlainText("\n\n".join(filter(None, map(words_of, runs_of(body)))))

    is_open = True
    listed.currentRowChanged.connect(lambda index: tasks.start(show(index)))
    listed.setCurrentRow(0)
    note = label("Today's text is kept as a version too.", "muted")
    buttons = row(note, STRETCH, button("Cancel", dialog.reject), default_button("Go back to this", dialog))
    dialog.setLayout(
        column(label("Earlier versions", "heading"), row(listed, preview), buttons, spacing=12, margin=20)
    )
    fit(dialog, 820, 520)
    is_chosen, is_open = await accepted(dialog), False
    return versions[listed.currentRow()] if is_chosen else None


async def ask_for_draft(parent: QWidget, section: tuple[str, slice] | None) -> tuple[str, bool] | None:
    """Ask what Claude should write. Return the instruction, and whether it is only for the named section."""
    dialog, field, scope = QDialog(parent), QPlainTextEdit(), QComboBox()
    dialog.setWindowTitle("Draft with Claude")
    dialog.setMinimumWidth(px(480))
    field.setAccessibleName("Instruction")
    field.setPlaceholderText("What should it say? For example: a one-page credit memo with a recommendation.")
    field.setTabChangesFocus(True)
    field.setFixedHeight(px(90))
    scope.setAccessibleName("What to draft")
    scope.addItems(["The whole memo", *([f"The section “{shorten(section[0], 50)}”"] if section else [])])
    note = (
        "The memo, the project's claims and passages of its saved pages go to Claude. Your notes do not. "
        "Undo brings back your text."
    )
    buttons = row(STRETCH, button("Cancel", dialog.reject), default_button("Draft", dialog))
    parts = label("Draft with Claude", "heading"), field, scope, label(note, "muted", wrap=True), buttons
    dialog.setLayout(column(*parts, spacing=12, margin=20))
    scope.setVisible(section is not None)
    return (field.toPlainText().strip(), scope.currentIndex() == 1) if await accepted(dialog) else None
