"""A label in several colours, whose text still stays text."""

import html
from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLabel

from desktop_app.text.plain import isolated


class RichLabel(QLabel):
    def __init__(self) -> None:
        super().__init__()
        self._write: Callable[[], str] = str
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setWordWrap(True)
        self.setMinimumWidth(1)

    def show_html(self, write: Callable[[], str]) -> None:
        """Show the HTML that `write` returns.

        `write` builds on `styled`. It is called again when the theme or zoom changes.
        """
        self._write = write
        self.setText(write())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.StyleChange:
            self.setText(self._write())


def styled(text: str, style: str = "") -> str:
    return f'<span style="{style}">{html.escape(isolated(text))}</span>'


def block(inner: str, above: int = 0) -> str:
    return f'<p style="margin: {above}px 0 0 0">{inner}</p>'
