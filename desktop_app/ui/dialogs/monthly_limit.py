"""Asks before spending past the monthly limit."""

from PySide6.QtWidgets import QApplication, QWidget

from desktop_app.ui.widgets.prompts import confirm


async def go_over_limit(window: QWidget, warning: str) -> bool:
    """Put the spending guard's warning to the user, above any dialog that is open."""
    parent = QApplication.activeModalWidget() or window
    return await confirm(parent, "Go over your monthly limit?", warning, "Go on")
