"""Dialogs that are awaited. `exec()` and Qt's static helpers would kill the tasks that are streaming."""

import asyncio
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QPushButton, QWidget
from shiboken6 import isValid

from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, discard, label, row


async def accepted(dialog: QDialog, *, is_modal: bool = True) -> bool:
    """Show `dialog` until it is closed. Read its fields before the next `await`: then it is deleted."""
    closed: asyncio.Future[int] = asyncio.get_running_loop().create_future()
    dialog.finished.connect(lambda result: None if closed.done() else closed.set_result(result))
    grow(dialog)
    if is_modal:
        dialog.open()
    else:
        dialog.show()
    try:
        return await closed == QDialog.DialogCode.Accepted
    finally:
        if isValid(dialog):  # It may have gone with the dialog that opened it.
            discard(dialog)


def default_button(text: str, dialog: QDialog) -> QPushButton:
    """Make the button that accepts `dialog`, which Enter presses."""
    made = button(text, dialog.accept, "primary")
    made.setDefault(True)
    return made


def fit(dialog: QDialog, width: int, height: int) -> None:
    """Make a dialog this large, where the screen has room."""
    _resize(dialog, px(width), px(height))


def grow(dialog: QDialog) -> None:
    """Make room for wrapped text, which Qt leaves out of a window's least height."""
    if (layout := dialog.layout()) is None or not layout.hasHeightForWidth():
        return
    if not dialog.testAttribute(Qt.WidgetAttribute.WA_Resized):
        dialog.adjustSize()
    if (needed := layout.minimumHeightForWidth(dialog.width())) > dialog.height():
        _resize(dialog, dialog.width(), needed)


async def present(
    parent: QWidget, title: str, size: tuple[int, int], *parts: QWidget, extra: QWidget | None = None
) -> None:
    """Show something to read and close. `extra` is a button that goes beside Close."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    buttons = row(STRETCH, *([extra] if extra else ()), default_button("Close", dialog))
    dialog.setLayout(column(label(title, "heading", wrap=True), *parts, buttons, spacing=12, margin=20))
    fit(dialog, *size)
    await accepted(dialog)


async def tell(parent: QWidget, title: str, message: str) -> None:
    await accepted(_prompt(parent, title, message, "Close", can_cancel=False))


async def confirm(parent: QWidget, title: str, message: str, action: str) -> bool:
    return await accepted(_prompt(parent, title, message, action))


async def ask_text(parent: QWidget, title: str, message: str, action: str, text: str = "") -> str | None:
    field = QLineEdit(text)
    field.setAccessibleName(message)
    field.selectAll()
    return field.text().strip() if await accepted(_prompt(parent, title, message, action, field)) else None


async def choose_files(parent: QWidget, title: str, kinds: str, *, many: bool = False) -> list[Path]:
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if many else QFileDialog.FileMode.ExistingFile)
    return [Path(name) for name in dialog.selectedFiles()] if await accepted(dialog) else []


async def choose_destination(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """Ask where to save. The dialog itself asks before replacing a file."""
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    return Path(dialog.selectedFiles()[0]) if await accepted(dialog) else None


def _resize(dialog: QDialog, width: int, height: int) -> None:
    dialog.resize(QSize(width, height).boundedTo(dialog.screen().availableSize() - QSize(20, 50)))


def _prompt(
    parent: QWidget, title: str, message: str, action: str, *fields: QWidget, can_cancel: bool = True
) -> QDialog:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(px(440))
    cancel = [button("Cancel", dialog.reject)] if can_cancel else []
    body = label(message, wrap=True, selectable=True)
    buttons = row(STRETCH, *cancel, default_button(action, dialog))
    dialog.setLayout(
        column(label(title, "heading", wrap=True), body, *fields, buttons, spacing=12, margin=20)
    )
    return dialog
