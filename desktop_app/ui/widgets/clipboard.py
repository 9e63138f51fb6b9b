"""The system's clipboard."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

if TYPE_CHECKING:
    from desktop_app.formats.clipboard import Clip


def put_on_clipboard(clip: "Clip") -> None:
    content = QMimeData()
    content.setText(clip.text)
    content.setHtml(clip.html)
    QApplication.clipboard().setMimeData(content)
